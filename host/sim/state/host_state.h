/* The part of a world's state that lives on the host: attachments, clocks, gravity and wind,
 * adaptive substeps and sleep timers. Snapshots copy it.
 *
 * The device evaluates paths by itself. The host intervenes only between substeps, when something
 * attaches or detaches, and then uploads the buffers that depend on this state. */
#pragma once

#include "backend/backend.h"
#include "sim/state/attachment.h"

typedef struct Environment {
    double gravity[3];
    double wind[3];
} Environment;

/* The state of a scene's substep controller (docs/adaptive.md). */
typedef struct AdaptiveSubsteps {
    uint32_t substeps;               /* per frame, now */
    uint32_t wanted;                 /* from the next frame on */
    uint32_t frames;                 /* counted towards the next change */
    uint32_t max_needed;             /* by rigid springs, in those frames */
    uint32_t extra_iteration_frames; /* for which contact still gets its most iterations */
    uint32_t tolerated;              /* an overload that more substeps did not reduce; LOAD_UNITS */
    uint32_t warning_timer;          /* see sim/systems/overload/overload_warning.c */
} AdaptiveSubsteps;

/* What each scene counts for itself, so that its state is the same in any world. */
typedef struct SceneTally {
    int32_t lag; /* frames by which its clock is behind the world's */
    uint32_t pin_count;
    uint64_t last_priority;
    /* In a shared world: its `not_finite` flags. It stands still unless they are 0. */
    unsigned fault;
} SceneTally;

/* Zero-initialised, it is empty. */
typedef struct HostState {
    ARRAY(Attachment) attachments;
    ARRAY(SceneTally) tallies;                 /* per scene */
    ARRAY(Environment) environment;            /* per scene */
    ARRAY(AdaptiveSubsteps) adaptive_substeps; /* per scene */
    ARRAY(uint32_t) rest_frames;               /* per sleep block: consecutive frames at rest */
    ARRAY(Vec3) ball_positions; /* after the last frame; empty without sleep blocks */
    uint32_t pin_count;
    /* When something next attaches or detaches, by the world's clock. */
    double next_frame;
    uint32_t next_substep;
} HostState;

/* A deep copy, which must be freed even after a failure. */
BaizeStatus host_state_copy(const HostState *from, HostState *to, BaizeError *error);
void host_state_free(HostState *host_state);
/* Moves the masses that hard pins have saved back to `inverse_masses`, which may be NULL. */
void host_state_unpin(HostState *host_state, const Backend *backend, void *inverse_masses);
uint64_t host_state_hash(const HostState *host_state);
/* The attachment of a pin, a collider or a ball; NULL if it has none. */
Attachment *attachments_find(const HostState *host_state, BaizeDriven kind, uint32_t index);

/* The priority for something that attaches now, which is above all others in its scene. */
static inline uint64_t next_priority(HostState *host_state, int scene)
{
    return ++host_state->tallies.items[scene].last_priority;
}

// NOLINTBEGIN(bugprone-macro-parentheses): they declare the item
#define FOR_ATTACHMENTS(attachment, host_state)                                                    \
    for (Attachment *attachment = (host_state)->attachments.items;                                 \
         attachment != NULL &&                                                                     \
         attachment < (host_state)->attachments.items + (host_state)->attachments.count;           \
         ++attachment)
// NOLINTEND(bugprone-macro-parentheses)
