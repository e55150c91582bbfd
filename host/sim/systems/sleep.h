/* Sleeping. A sleep block that has lain calm and undisturbed for long enough is frozen while a
 * frame lasts, and the tasks that have nothing else are left out. If something that moved in the
 * frame may have touched it, it wakes, and the frame is made again. Between frames nothing is
 * frozen. */
#pragma once

#include "model/adaptive/sleep_blocks.h"

/* Zeroed, it is that of a world in which nothing can sleep. */
typedef struct Sleep {
    /* The model's tasks, from which those with work to do are picked. */
    ARRAY(Pass) passes;
    ARRAY(Chunk) chunks;
    ARRAY(Window) windows;
    ARRAY(Tile) tiles;
    ARRAY(int) tile_slots;
    ARRAY(SleepBlock) sleep_blocks;
    ARRAY(Bvh) bvhs;

    ARRAY(bool) left_out; /* per sleep block, as the tasks now are */
    int frozen_blocks;    /* how many those are */
    bool is_frozen;
    uint32_t wakings; /* times that the frame under way has been begun again */
} Sleep;

/* sleep.c */
bool block_sleeps(const BaizeWorld *world, int block);
/* Particles that are asleep. The second brings the world's info up to date. */
uint32_t sleep_count_scene(const BaizeWorld *world, size_t scene);
void sleep_count(BaizeWorld *world);
void sleep_wake_scene(BaizeWorld *world, size_t scene);
/* Wakes the cloths that pins or a hand will disturb. */
void sleep_begin_frame(BaizeWorld *world);
/* At a frame's end. If it sets *again, the world's `start` has had some sleep blocks woken. */
BaizeStatus sleep_review(BaizeWorld *world, bool *again, BaizeError *error);

/* freeze.c. The first comes before the model's buffers are handed over. */
BaizeStatus sleep_create(BaizeWorld *world, BaizeError *error);
void sleep_free(Sleep *sleep);
/* Each does nothing if it has been done. */
BaizeStatus sleep_freeze(BaizeWorld *world, BaizeError *error);
BaizeStatus sleep_thaw(BaizeWorld *world, BaizeError *error);
