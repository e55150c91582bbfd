/* The parts of a checkpoint. docs/formats.md has the layout.
 *
 * Every release must open every earlier format. So a change to what these write takes a new
 * CHECKPOINT_FORMAT, and they go on reading the old by `codec->format`. */
#ifndef BAIZE_IO_CHECKPOINT_H
#define BAIZE_IO_CHECKPOINT_H

#include "io/codec.h"
#include "sim/world.h"

#define CHECKPOINT_FORMAT 1
#define NO_PARTICLE UINT32_MAX

/* A file counts particles in the input's order, whatever their slots: the vertices; one for each
 * corner of cloth that can tear, which may be torn off there; and the vertices of hulls. */
typedef struct Roll {
    ARRAY(int) slots;        /* of each */
    ARRAY(uint32_t) numbers; /* per slot: the first that has it, or NO_PARTICLE */
    ARRAY(int) wedges;       /* per corner of all triangles: its wedge if it can tear, or else -1 */
} Roll;

/* A snapshot on its way to or from a file. */
typedef struct Passage {
    Codec *codec;
    BaizeWorld *world;
    BaizeSnapshot *snapshot;
    Roll roll;
} Passage;

/* checkpoint_state.c. The roll needs freeing also after a failure. */
BaizeStatus roll_create(Passage *passage, BaizeError *error);
void roll_free(Roll *roll);
/* As its number. A reader checks that it is of this cloth. */
void code_slot(const Passage *passage, size_t cloth, int *slot);
void code_state(const Passage *passage);

/* checkpoint_tears.c */
BaizeStatus code_tears(const Passage *passage, BaizeError *error);

/* checkpoint_rig.c */
void code_rig(const Passage *passage);

/* checkpoint_history.c. A reader fills the history, for history_restore, and frees its warnings. */
typedef struct History {
    uint32_t calm; /* frames, plus 1; or 0 if nobody has asked whether it has settled */
    bool has_torn;
    TextList warnings;
} History;

BaizeStatus code_history(const Passage *passage, History *history, BaizeError *error);
BaizeStatus history_restore(BaizeWorld *world, const History *history, BaizeError *error);

#endif
