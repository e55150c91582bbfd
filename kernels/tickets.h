/* A barrier across the work-groups of one launch, which cannot deadlock however few of them the
 * device runs at once.
 *
 * The work is a sequence of phases, and each phase is a run of numbered tickets. A work-group takes
 * the next ticket, waits until those of all earlier phases are finished, does its ticket's work,
 * and takes another. So it only ever waits for work-groups that have started, and one work-group
 * alone would do everything in order.
 *
 * OpenCL 1.2 does not promise that a work-group sees another's stores, or that it keeps running
 * while another spins. So the host lets work-groups share tickets only on devices where both are
 * known to hold, and names their fence. Elsewhere each Tickets has one work-group. */
#pragma once

#include "kernels/buffers.h"

#ifdef CPU_FENCE
#define FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define FENCE() ((void)0)
#endif

/* One work-item calls these three for its work-group, between two GLOBAL_BARRIERs. */

INLINE void finish_ticket(GLOBAL Tickets *tickets)
{
#ifdef PTX_FENCE
    __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(&tickets->finished)
                     : "memory");
#else
    FENCE();
    ATOMIC_ADD(&tickets->finished, 1U);
#endif
}

INLINE int take_ticket(GLOBAL Tickets *tickets)
{
    return (int)ATOMIC_ADD(&tickets->taken, 1U);
}

/* Waits until the first `count` tickets are finished, and their stores can be read. */
INLINE void await_tickets(GLOBAL const Tickets *tickets, int count)
{
    while ((int)*(GLOBAL const volatile unsigned *)&tickets->finished < count) {
    }
#ifdef PTX_FENCE
    /* An acquire empties the cache of the whole compute unit, so the loop above must not be one. */
    __asm__ volatile("{ .reg .b32 t; ld.acquire.gpu.global.u32 t, [%0]; }" ::"l"(&tickets->finished)
                     : "memory");
#else
    FENCE();
#endif
}
