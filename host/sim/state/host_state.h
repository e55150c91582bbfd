/* The host state: all that holds or drives things in a world, its weather, and how it does less.
 *
 * It is the part of a world's state that the host keeps, and that a caller can change. The device
 * follows paths by itself. The host steps in only between substeps, when something is taken hold of
 * or let go, and then writes the host state's buffers anew. */
#pragma once

#include "model/model.h"
#include "sim/state/attachment.h"

typedef struct Environment {
    double gravity[3];
    double wind[3];
} Environment;

/* A scene's substeps, as they follow its load. */
typedef struct AdaptiveSubsteps {
    uint32_t substeps;
    uint32_t wanted;                 /* from the next frame on */
    uint32_t frames;                 /* since it was last asked whether fewer would do */
    uint32_t max_needed;             /* in those */
    uint32_t extra_iteration_frames; /* frames for which contact still gets its most rounds */
    uint32_t tolerated; /* an overload that more substeps did not lessen, in LOAD_UNITS */
    uint32_t
        warning_timer; /* counts the frames of such, as sim/systems/overload_warning.c has it */
} AdaptiveSubsteps;

/* Fabric starts on its fewest, since a frame that they cannot bear is made again. */
static inline AdaptiveSubsteps first_substeps(const ScenePlan *scene_plan)
{
    return (AdaptiveSubsteps){.substeps = scene_plan->substeps,
                              .wanted = scene_plan->samples_strain ? scene_plan->substeps
                                                                   : scene_plan->min_substeps};
}

/* Zeroed, it is empty. */
typedef struct HostState {
    ARRAY(Attachment) attachments;
    ARRAY(Environment) environment;            /* per scene */
    ARRAY(AdaptiveSubsteps) adaptive_substeps; /* likewise */
    ARRAY(uint32_t)
    rest_frames; /* per sleep block: frames in a row that it has lain calm and undisturbed */
    ARRAY(Vec3) ball_positions; /* after the last frame, if there are sleep blocks */
    uint32_t pin_count;
    uint64_t last_priority;
    /* When something is next taken hold of or let go. */
    double next_frame;
    uint32_t next_substep;
} HostState;

BaizeStatus host_state_copy(const HostState *from, HostState *to, BaizeError *error);
void host_state_free(HostState *host_state);
void attachments_free(HostState *host_state);
uint64_t host_state_hash(const HostState *host_state);
/* NULL if there is none. */
Attachment *attachments_find(const HostState *host_state, BaizeDriven kind, uint32_t index);

// NOLINTBEGIN(bugprone-macro-parentheses): they declare the item
#define FOR_ATTACHMENTS(attachment, host_state)                                                    \
    for (Attachment *attachment = (host_state)->attachments.items;                                 \
         attachment != NULL &&                                                                     \
         attachment < (host_state)->attachments.items + (host_state)->attachments.count;           \
         ++attachment)
// NOLINTEND(bugprone-macro-parentheses)
