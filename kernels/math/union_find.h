/* Lock-free union-find. A set's leader (root) is its lowest member, whatever the order of the
 * unions. Member i's parent link is links[i * stride], and starts as i. */
#pragma once

#include "kernels/portable.h"

typedef struct Sets {
    GLOBAL int *links;
    size_t stride;
} Sets;

/* For links that are the field `leader` of some records. */
#define SETS_OF(records) ((Sets){&(records)->leader, sizeof *(records) / sizeof(int)})

/* Find, with path splitting. Links only decrease, so that is safe during concurrent unions. */
INLINE int leader_of(Sets sets, int i)
{
    int leader = ATOMIC_READ(sets.links + (size_t)i * sets.stride);
    while (leader != i) {
        int further = ATOMIC_READ(sets.links + (size_t)leader * sets.stride);
        if (further != leader) {
            ATOMIC_MIN(sets.links + (size_t)i * sets.stride, further);
        }
        i = leader;
        leader = further;
    }
    return i;
}

/* Union. Returns whether the sets were distinct. */
INLINE bool join_sets(Sets sets, int a, int b)
{
    bool were_apart = false;
    /* If another work-item has linked the higher root elsewhere, retry with its new parent. */
    while (a != b) {
        a = leader_of(sets, a);
        b = leader_of(sets, b);
        were_apart = were_apart || a != b;
        int higher = a > b ? a : b;
        a = a > b ? b : a;
        b = ATOMIC_MIN(sets.links + (size_t)higher * sets.stride, a);
        b = b == higher ? a : b;
    }
    return were_apart;
}
