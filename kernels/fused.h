/* The one kernel of a fused program, which runs a list of passes in a single launch. A program
 * defines FUSED, includes its kernels, and ends with this file.  */
#pragma once

#include "kernels/tickets.h"

/* cmake/embed.cmake defines PROGRAM_KERNELS. */
#define KERNEL_INDEX(name) INDEX_OF_##name,
enum {
    PROGRAM_KERNELS(KERNEL_INDEX)
};
#define RUN_KERNEL(name)                                                                           \
    case INDEX_OF_##name:                                                                          \
        name##_task(&buffers, work, (LOCAL Real *)scratch + TURN_WORDS);                           \
        break;

/* What a work-group does next, in its local memory. */
typedef struct Turn {
    FusedPass pass;
    int task;
    int number; /* of the pass */
} Turn;
MUST_FIT(Turn, TURN_WORDS);

INLINE void take_turn(CONSTANT FusedPass *passes, GLOBAL Tickets *tickets, LOCAL Turn *turn)
{
    int ticket = take_ticket(tickets);
    int number = turn->number;
    while (passes[number].tasks > 0 && ticket >= passes[number + 1].first_ticket) {
        ++number;
    }
    FusedPass pass = passes[number];
    turn->pass = pass;
    turn->task = ticket - pass.first_ticket;
    turn->number = number;
    if (pass.tasks > 0) {
        await_tickets(tickets, pass.first_ticket);
    }
}

/* `passes` ends with one that has no tasks. Launches take turns with two Tickets, and each clears
 * the next one's. */
__kernel void run_passes(int8 launch, LOCAL float4 *scratch, CONSTANT FusedPass *passes,
                         GLOBAL Tickets *two_tickets PROGRAM_BUFFERS(BUFFER_PARAMETER))
{
    Buffers buffers;
    PROGRAM_BUFFERS(BUFFER_ARGUMENT)
    GLOBAL Tickets *tickets = two_tickets + launch.s0;
    LOCAL Turn *turn = (LOCAL Turn *)scratch;
    if (get_global_id(0) == 0) {
        two_tickets[1 - launch.s0].taken = two_tickets[1 - launch.s0].finished = 0;
    }
    for (bool is_first = true;; is_first = false) {
        if (ITEM == 0 && (is_first || (turn->task += turn->pass.tickets) >= turn->pass.tasks)) {
            if (is_first) {
                turn->number = 0;
            } else {
                finish_ticket(tickets);
            }
            take_turn(passes, tickets, turn);
        }
        GLOBAL_BARRIER();
        if (turn->pass.tasks == 0) {
            return;
        }
        Work work = {turn->pass.first_task + turn->task, launch.s1, launch.s2, launch.s3,
                     turn->pass.round};
        switch (turn->pass.index) {
            PROGRAM_KERNELS(RUN_KERNEL)
        }
        GLOBAL_BARRIER();
    }
}
