/* Cutting work into chunks, and adding the passes that run them. */
#pragma once

#include "model/model.h"

#define CPU_CHUNK 2048
/* The usual size of a work-group. With GPU_ITEMS, a garment would leave half of a large GPU idle.
 */
#define GROUP_ITEMS 128

/* Leaves out a pass with no tasks. */
BaizeStatus add_pass(Model *model, Pass pass, BaizeError *error);

/* A pass whose tasks will be the chunks that are added next. */
Pass begin_pass(const Model *model, KernelId kernel, int items, int scratch, int round);

/* Adds `pass`, with the chunks from its first_task on as its tasks. */
BaizeStatus end_pass(Model *model, Pass pass, BaizeError *error);

/* Adds a pass with no local memory, whose work-groups have `items` work-items. */
BaizeStatus add_tasks(Model *model, KernelId kernel, int first, int tasks, int items,
                      BaizeError *error);

/* Splits a range into chunks of at most `size`. `scene` goes in Chunk.cloth. */
BaizeStatus add_runs(Model *model, int scene, int first, int count, int size, BaizeError *error);

/* A chunk size that gives every worker equally many tasks. A worker then has the same part of a
 * cloth in every pass, which stays in its cache. To that end, chunks may be as small as `small`. */
int even_size(const Machine *machine, int count, int small, int maximum);

/* The items that a pass iterates over. */
typedef enum Span {
    ALL_SLOTS, /* of cloth */
    UNSTARTED_SLOTS,
    SLOTS_AND_MESH_COLLIDERS,
    PATCHED_AND_MESH_COLLIDERS,
    PATCHED_SLOTS,
    TETHERED_SLOTS,
    GRIPPABLE_SLOTS,
    MESH_FABRIC_SLOTS,
    FILTERED_SLOTS,
    TEARING_SLOTS,
    TRIANGLES,
    BENDING_TRIANGLES,
    STIFFENING_TRIANGLES,
    STRAIN_EDGES,
    SHOWN,
} Span;

/* Adds the chunks of a span in all cloths, and sets a pass's tasks to them. */
BaizeStatus add_chunks(Model *model, const Machine *machine, Span span, Pass *pass,
                       BaizeError *error);
