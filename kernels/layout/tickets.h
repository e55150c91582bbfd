/* Records for running several passes in one launch: see kernels/tickets.h and kernels/fused.h. */
#pragma once

/* Each count has a cache line, since idle work-groups poll one of them. */
typedef struct Tickets {
    unsigned taken;
    unsigned after_taken[31];
    unsigned finished;
    unsigned after_finished[31];
} Tickets;

/* A pass of a fused launch. Its tickets divide its tasks among them. */
typedef struct FusedPass {
    int index; /* of its kernel, among the program's */
    int first_task;
    int tasks;
    int round;
    int first_ticket;
    int tickets;
} FusedPass;

/* Of a fused kernel's local memory, before the tasks' own. */
#define TURN_WORDS 8
