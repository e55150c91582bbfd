/* The host state: all that holds or drives things in a world, its weather, and how it does less.
 *
 * It is the part of a world's state that the host keeps, and that a caller can change. The device
 * follows paths by itself. The host steps in only between substeps, when something is taken hold of
 * or let go, and then writes the host state's buffers anew. */
#pragma once

#include "baize/control.h"
#include "model/model.h"
#include "motion/trajectory.h"

/* A slot, a collider or a ball that a driver has. */
typedef struct Member {
    int index;
    bool obeys;          /* Another pin may have taken it since. */
    double inverse_mass; /* when it is free */
    Vec3 arm;            /* from the pivot, before the path turns it */
} Member;

/* A pin, or the path of a collider or a ball. Its times are in its scene's ticks. */
typedef struct Attachment {
    BaizeDriven kind;
    uint32_t index; /* among the world's things of that kind */
    int scene;
    BaizePinDef pin; /* without its pointers */
    char name[64];
    Interval life;
    Trajectory trajectory;
    bool is_scenes; /* as the scene gave it, and not a caller */
    bool has_selected;
    bool has_moved; /* It has had a path, so the device places its members. */
    bool is_holding;
    uint64_t rank; /* The highest gets a vertex that several have; 0 until it first takes hold. */
    Vec3 home;     /* the pivot, as it took hold */
    Vec3 lever;    /* from the members' middle to there */
    Vec3 origin;   /* what the path's positions are added to */
    Quaternion orientation; /* of a collider, before the path turns it */
    ARRAY(Member) members;
    ARRAY(uint32_t) vertices; /* of the world */
} Attachment;

typedef struct Weather {
    double gravity[3];
    double wind[3];
} Weather;

/* A scene's substeps, as they follow its load. */
typedef struct AdaptiveSubsteps {
    uint32_t substeps;
    uint32_t wanted;             /* from the next frame on */
    uint32_t frames;             /* since it was last asked whether fewer would do */
    uint32_t max_needed;         /* in those */
    uint32_t extra_round_frames; /* frames for which contact still gets its most rounds */
    uint32_t tolerated;          /* an overload that more substeps did not lessen, in LOAD_UNITS */
    uint32_t yielding;           /* counts the frames of such, as sim/systems/yielding.c has it */
} AdaptiveSubsteps;

/* Fabric starts on its fewest, since a frame that they cannot bear is made again. */
static inline AdaptiveSubsteps first_substeps(const ScenePlan *clock)
{
    return (AdaptiveSubsteps){.substeps = clock->substeps,
                              .wanted =
                                  clock->samples_strain ? clock->substeps : clock->min_substeps};
}

/* Zeroed, it is empty. */
typedef struct HostState {
    ARRAY(Attachment) attachments;
    ARRAY(Weather) weather;                    /* per scene */
    ARRAY(AdaptiveSubsteps) adaptive_substeps; /* likewise */
    ARRAY(uint32_t)
    calms; /* per sleep block: frames in a row that it has lain calm and undisturbed */
    ARRAY(Vec3) ball_places; /* after the last frame, if there are sleep blocks */
    uint32_t pin_count;
    uint64_t last_rank;
    /* When something is next taken hold of or let go. */
    double next_frame;
    uint32_t next_substep;
} HostState;

/* host_state.c. What these make needs freeing also after a failure. */
BaizeStatus host_state_create(BaizeWorld *world, const BaizeScene *const *scenes,
                              BaizeError *error);
BaizeStatus host_state_copy(const HostState *from, HostState *to, BaizeError *error);
BaizeStatus attachment_copy(const Attachment *from, Attachment *to, BaizeError *error);
/* Brings its times from one count of substeps a frame to another. */
void attachment_retime(Attachment *attachment, uint32_t from, uint32_t to);
void host_state_free(HostState *host_state);
void attachments_free(HostState *host_state);
uint64_t host_state_hash(const HostState *host_state);
/* NULL if there is none. */
Attachment *attachments_find(const HostState *host_state, BaizeDriven kind, uint32_t index);
/* These add nothing if they fail. Paths come from path_adopt, and `cloth` is the world's number. */
BaizeStatus attachments_add_pin(BaizeWorld *world, const BaizePinDef *def, uint32_t cloth,
                                BaizeError *error);
BaizeStatus attachments_add_body(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                                 const BaizePathDef *path, BaizeError *error);
/* Of a collider or a ball. */
int body_scene(const Model *model, BaizeDriven kind, uint32_t index);
/* The ticks that a scene has made since frame 0. */
double scene_now(const BaizeWorld *world, int scene);
/* The ticks that a frame spans, counted from frame 0. */
Interval frame_interval(const BaizeWorld *world, size_t scene, uint32_t frame);

/* sim/systems/attachments.c */
/* Whether it takes hold or lets go in a frame, or within a tick of one. */
bool attaches_or_detaches(const Attachment *attachment, Interval frame);
/* Likewise, or moves. */
bool attachment_is_busy(const Attachment *attachment, Interval frame);
/* Of the pivot, in world space. */
Motion attachment_motion(const Attachment *attachment, double now);
/* Takes the course over, and goes on along it from where the driver is. */
void attachment_change_trajectory(Attachment *attachment, Trajectory trajectory, double now);
/* Takes hold and lets go of what is due, and brings the device up to date. */
BaizeStatus attachments_update(BaizeWorld *world, BaizeError *error);
/* Gives every pinned particle its mass back, until the next update. */
BaizeStatus attachments_unpin(BaizeWorld *world, BaizeError *error);

/* sim/systems/attachments_upload.c: the first is enough if no more has changed than paths or the
 * weather. */
BaizeStatus attachments_upload(BaizeWorld *world, BaizeError *error);
BaizeStatus attachments_upload_pins(BaizeWorld *world, BaizeError *error);

/* sim/systems/posing.c: gives pose_mesh_colliders its tasks. Those after the first *moving need
 * running only once. */
BaizeStatus posing_upload(BaizeWorld *world, int *moving, BaizeError *error);

/* sim/systems/forces.c: takes the frame's sums from the device; or with `keeping` false, throws
 * them away. */
BaizeStatus forces_collect(BaizeWorld *world, bool keeping, BaizeError *error);

// NOLINTBEGIN(bugprone-macro-parentheses): they declare the item
#define FOR_ATTACHMENTS(attachment, host_state)                                                    \
    for (Attachment *attachment = (host_state)->attachments.items;                                 \
         attachment != NULL &&                                                                     \
         attachment < (host_state)->attachments.items + (host_state)->attachments.count;           \
         ++attachment)
#define FOR_MEMBERS(member, attachment)                                                            \
    for (Member *member = (attachment)->members.items;                                             \
         member != NULL && member < (attachment)->members.items + (attachment)->members.count;     \
         ++member)
// NOLINTEND(bugprone-macro-parentheses)
