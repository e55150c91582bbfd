/* The sections of a checkpoint. docs/formats.md has the layout.
 *
 * Every release must open all earlier files, so a section never changes its name, contents or
 * meaning. New state goes in a new section, and needs no new format number. */
#pragma once

#include "io/checkpoint/codec.h"
#include "sim/state/scene_state.h"
#include "sim/state/state_view.h"

#define CHECKPOINT_FORMAT 2

/* A scene's substeps per frame, as they were saved. */
typedef struct SavedClock {
    uint32_t ticks;    /* the nominal count, which is the unit of times */
    uint32_t substeps; /* in the last frame, which is the unit of moves */
} SavedClock;

/* A snapshot that is being written to a file, or read from one. The file has the scenes of `order`,
 * and numbers everything from their first. */
typedef struct Archive {
    Codec *codec;
    BaizeWorld *world;
    const StateOrder *order;
    BaizeSnapshot *snapshot;
    MappedBuffers buffers; /* the snapshot's, less those that the scenes cannot change */
    ARRAY(uint32_t)
    particles; /* per slot of their cloths: its first particle, in the file's order */
    ARRAY(SavedClock) clocks; /* per scene of the file */
} Archive;

/* Whether the file has all scenes of the world. */
static inline bool archive_is_whole(const Archive *archive)
{
    return range_count(archive->order->scenes) == world_scene_count(archive->world);
}

/* scene.c */
/* Writes the hashes that identify the scenes. */
void write_identity(Codec *codec, const Identity *identity);
/* Fails, naming the first difference, unless the file is of these scenes. `hash` is from its
 * header. For format 1, the directory is empty. */
BaizeStatus check_identity(const Directory *directory, uint64_t hash, const Identity *identity,
                           const char *path, BaizeError *error);
/* Write, read and check the number of vertices that were collapsed to remove slivers. */
void write_slivers(const Archive *archive);
uint32_t read_slivers(const Directory *directory);
BaizeStatus check_slivers(const Archive *archive, const char *path, BaizeError *error);

/* format_1.c: builds a directory for the rest of a file of format 1. */
void split_format_1(const Archive *archive);

/* state.c */
/* Codes the state buffers. */
void code_state(const Archive *archive);
/* Codes an index in `range`, counted from its first. */
void code_index_in(Codec *codec, uint32_t *index, IndexRange range);
/* Codes a slot as its particle's number. A reader checks that it belongs to `cloth`. */
void code_slot(const Archive *archive, size_t cloth, int *slot);

/* tears.c: codes the topology of tearable cloth. */
BaizeStatus code_tears(const Archive *archive, BaizeError *error);

/* substeps.c: converts a snapshot that has been read to the world's substeps. */
void convert_substeps(const Archive *archive);

/* masses.c */
/* Before reading: unpins the snapshot's particles, and stores the total mass of each cloth. */
void masses_measure(const Archive *archive, double *masses);
/* After reading: unpins the file's particles. If `masses` is given, scales each cloth to match. */
void masses_rescale(const Archive *archive, const double *masses);

/* history.c */
typedef struct History {
    uint32_t rest_frames; /* plus 1; or 0 if baize_world_has_settled was not in use */
    bool has_torn;
    TextList warnings;
} History;

/* A reader fills `history`, passes it to history_restore, and frees its warnings. */
BaizeStatus code_history(const Archive *archive, History *history, BaizeError *error);
BaizeStatus history_restore(BaizeWorld *world, IndexRange scenes, const History *history,
                            BaizeError *error);

/* host_state.c: codes the host state. Its last section ends with the history. */
BaizeStatus code_host_state(const Archive *archive, History *history, BaizeError *error);
