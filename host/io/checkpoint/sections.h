/* The parts of a checkpoint. docs/formats.md has the layout.
 *
 * Every release must open every earlier file. So a section never changes its contents or their
 * meaning: other state goes in a section of another name, and needs no new format. */
#pragma once

#include "io/checkpoint/codec.h"
#include "sim/state/snapshot.h"
#include "sim/state/state_view.h"

#define CHECKPOINT_FORMAT 2

/* A scene's substeps a frame, as they were saved. */
typedef struct SavedClock {
    uint32_t ticks;    /* at their most: the unit of times */
    uint32_t substeps; /* in the last frame: the unit of moves */
} SavedClock;

/* A snapshot on its way to or from a file. */
typedef struct Archive {
    Codec *codec;
    BaizeWorld *world;
    BaizeSnapshot *snapshot;
    ARRAY(uint32_t) particles; /* per slot: the first particle that has it, in a file's order */
    ARRAY(SavedClock) clocks;  /* per scene */
} Archive;

/* NULL if it is no state of this world. */
static inline void *archive_buffer(const Archive *archive, BufferId buffer)
{
    return snapshot_buffer(archive->world, archive->snapshot, buffer);
}

/* scene.c. `hash` is the head's. A directory with no sections stands for format 1's. */
void write_identity(Codec *codec, const Identity *identity);
BaizeStatus check_identity(const Directory *directory, uint64_t hash, const Identity *identity,
                           const char *path, BaizeError *error);
void write_slivers(Codec *codec, const Lod *lod);
/* How many vertices its meshes had shed with their slivers. */
uint32_t collapsed_in(const Directory *directory);
BaizeStatus check_slivers(const Directory *directory, const Lod *lod, const char *path,
                          BaizeError *error);

/* format_1.c: cuts what is left for the codec to read into sections. */
void split_format_1(const Archive *archive);

/* state.c */
/* As its number. A reader checks that it is of this cloth. */
void code_slot(const Archive *archive, size_t cloth, int *slot);

void code_state(const Archive *archive);

/* substeps.c: brings a snapshot that has been read to the world's substeps. */
void convert_substeps(const Archive *archive);
/* Multiplies number `index` of a buffer, which must stay finite. */
void convert_real(const Archive *archive, void *data, size_t index, double factor);

/* masses.c. Before reading: takes pins off the snapshot, and gives each cloth's mass. */
void masses_measure(const Archive *archive, double *masses);
/* After: takes the file's pins off. If `masses` is given, each cloth is brought to its own. */
void masses_rescale(const Archive *archive, const double *masses);

/* tears.c */
BaizeStatus code_tears(const Archive *archive, BaizeError *error);

/* history.c. A reader fills the history, for history_restore, and frees its warnings. */
typedef struct History {
    uint32_t calm; /* frames, plus 1; or 0 if nobody has asked whether it has settled */
    bool has_torn;
    TextList warnings;
} History;

BaizeStatus code_history(const Archive *archive, History *history, BaizeError *error);
BaizeStatus history_restore(BaizeWorld *world, const History *history, BaizeError *error);

/* host_state.c. The history ends its last section. */
BaizeStatus code_host_state(const Archive *archive, History *history, BaizeError *error);
