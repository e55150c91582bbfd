/* The inside of a world. */
#pragma once

#include "backend/backend.h"
#include "baize/pool.h"
#include "model/model.h"
#include "scene/hash.h"
#include "sim/state/host_state.h"
#include "sim/systems/sleep.h"

typedef struct Force {
    double xyz[3];
} Force;

/* An event, and what orders it among those of its time. */
typedef struct Logged {
    BaizeEvent event;
    double substep;
    double island;
    size_t place;
} Logged;

typedef struct Log {
    ARRAY(Logged) events;  /* of the last frame */
    ARRAY(Logged) callers; /* strikes, for the next */
    unsigned room;         /* on the device */
} Log;

/* What baize_world_has_settled has seen. */
typedef struct RestMonitor {
    bool is_on; /* The rest is of this run of frames. */
    uint32_t frame;
    ARRAY(double) positions; /* in that frame */
    uint32_t calm_frames;    /* in a row, up to it */
} RestMonitor;

/* The first try at a frame that was then made again for an overload. */
typedef struct FirstTry {
    uint32_t substeps; /* 0 if there has been none */
    double overload;
} FirstTry;

struct BaizeWorld {
    Backend *backend;
    Identity identity;
    Model model;         /* less its buffers, which the back end has */
    ARRAY(Pass) substep; /* the launches of one, in order */
    HostState host_state;
    Sleep sleep;
    Log log;
    RestMonitor rest_monitor;
    BaizeSnapshot *start; /* to run the frame again from, if it has to be */
    bool has_start;
    ARRAY(FirstTry) trials; /* per scene, in this frame */
    int filter_rounds;      /* the most of any scene, in this frame */
    int relaxations;        /* likewise */
    unsigned pair_capacity;
    bool has_lists;      /* of contact pairs, which fit the state */
    ARRAY(Force) forces; /* of the last frame, as force_sums has them */
    BaizeWorldInfo info;
    BaizeKernelTime times[KERNEL_COUNT];
    uint32_t setup_warnings; /* of the model's; the rest arose in its frames */
    bool not_finite;
    bool has_torn; /* and has said so */
    BaizeDifference difference;
    ARRAY(double) vectors; /* room for one vector a vertex */
    struct {
        double (*offsets)[3]; /* of each held vertex, from the one that was grabbed */
        size_t count;
        size_t cloth;
    } mouse_joint;
};

/* access.c */
BaizeStatus check_index(const char *thing, uint32_t index, size_t count, BaizeError *error);
/* That a caller's array is of the size needed. */
BaizeStatus check_room(const void *out, uint32_t given, uint32_t held, const char *things,
                       BaizeError *error);
/* Also that there is a world, and that it is past its preroll. */
BaizeStatus world_require_frame_end(const BaizeWorld *world, BaizeError *error);
/* For a launch in the substep under way. */
Work world_work(const BaizeWorld *world, const Pass *pass);
/* Launches a pass that is part of stepping, and adds it to the profile. */
BaizeStatus world_launch(BaizeWorld *world, const Pass *pass, Work work, BaizeError *error);
/* Likewise one that is no part of a substep, and may not have been prepared. */
BaizeStatus world_launch_apart(BaizeWorld *world, const Pass *pass, BaizeError *error);
/* Of a kernel that always has exactly one. */
Pass *world_pass(BaizeWorld *world, KernelId kernel);
BaizeStatus world_set_tasks(BaizeWorld *world, KernelId kernel, int first, int end,
                            BaizeError *error);
/* backend_reserve; and then with backend_write, of records or of zeros. They keep the world's count
 * of bytes. */
BaizeStatus world_reserve(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error);
BaizeStatus world_refill(BaizeWorld *world, BufferId buffer, const void *records, size_t count,
                         BaizeError *error);
BaizeStatus world_clear(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error);
/* In mapped buffers. */
Vec3 world_slot_vector(const BaizeWorld *world, const void *planes, int slot);
void world_set_slot_vector(const BaizeWorld *world, void *planes, int slot, Vec3 v);
Ball world_ball(const BaizeWorld *world, const void *balls, size_t index);
/* Of a buffer of Reals. */
void world_set_record(const BaizeWorld *world, BufferId buffer, void *data, size_t index,
                      const void *record);

/* sim/step/step.c */
BaizeStatus step_plan(BaizeWorld *world, BaizeError *error);
/* A grid's filter multiplies what the last substep left in its buffers by zero, so that must be
 * finite. */
BaizeStatus step_clear_filter(BaizeWorld *world, BaizeError *error);
BaizeStatus step_launch(BaizeWorld *world, size_t launch, BaizeError *error);
/* Waits for the launches so far. */
BaizeStatus step_check_finite(BaizeWorld *world, BaizeError *error);
/* Call them before a substep's first launch, and after its last. */
BaizeStatus step_begin_substep(BaizeWorld *world, BaizeError *error);
BaizeStatus step_end_substep(BaizeWorld *world, BaizeError *error);

/* Before a caller changes a scene: wakes its cloth, and gives rigid springs all their substeps. */
BaizeStatus step_disturb(BaizeWorld *world, size_t scene, BaizeError *error);

/* sim/systems/substeps.c */
/* The seconds of a substep, in which a scene's moves now are. */
double substeps_step(const BaizeWorld *world, size_t scene);
BaizeStatus substeps_upload(BaizeWorld *world, BaizeError *error);
/* Whether no scene has a use for a launch, with the substeps that it has. */
bool substeps_skips(const BaizeWorld *world, const Pass *pass);
bool substeps_is_firm(const BaizeWorld *world, size_t scene);
bool substeps_is_possible(const Model *model, size_t scene, uint32_t substeps);
BaizeStatus substeps_change(BaizeWorld *world, size_t scene, uint32_t substeps, BaizeError *error);
BaizeStatus substeps_begin_frame(BaizeWorld *world, BaizeError *error);

/* sim/systems/substeps_review.c: at a frame's end. If it sets *again, the world's `start` now wants
 * more substeps.
 */
BaizeStatus substeps_review(BaizeWorld *world, bool *again, BaizeError *error);

/* sim/systems/loads.c: part of that review. */
/* The root mean square of the strain by which yarns may be too soft. */
#define MAX_EXCESS 0.01
typedef struct Load {
    ContactFlags contact;
    double limit;       /* how far edges are past their limit, in multiples of what is allowed */
    double ball;        /* likewise how deep a substep presses cloth into a ball */
    double softness;    /* likewise for yarns that the substeps keep from stiffening, */
    double with_half;   /* and if there were half as many */
    double overstretch; /* likewise for yarns that have stiffened all that they can */
    size_t cloth;       /* that is stretched worst */
} Load;
/* Fills one for each scene. They start zeroed. */
BaizeStatus loads_measure(BaizeWorld *world, Load *loads, BaizeError *error);
/* Between two substeps of a frame. */
BaizeStatus loads_sample(BaizeWorld *world, BaizeError *error);

/* sim/systems/overload.c: sets *is_light if the scene has room to spare, and no more substeps than
 * ticks. */
BaizeStatus overload_review(BaizeWorld *world, size_t scene, const Load *load, bool *is_light,
                            bool *again, BaizeError *error);

/* sim/systems/yielding.c: for each frame that stands. It warns once cloth has been giving way for a
 * while to what pins and colliders demand, by being crushed or by being stretched. */
BaizeStatus yielding_note(BaizeWorld *world, size_t scene, const Load *load, bool is_crushed,
                          bool is_stretched, BaizeError *error);

/* rescale.c: for a substep that becomes `ratio` times as long. `data` are the RESCALED buffers.
 * They return whether the numbers stayed finite. */
#define RESCALED_COUNT 6
extern const Mapping RESCALED[RESCALED_COUNT];
bool rescale_scene(const BaizeWorld *world, size_t scene, double ratio, void *const *data);
/* Brings the balls from `first` on, which are as the model has them, to their scenes' substeps. */
BaizeStatus rescale_new_balls(BaizeWorld *world, uint32_t first, BaizeError *error);
bool rescale_real(const Backend *backend, void *data, size_t index, double factor);

/* sim/step/preroll.c. The first is the last of making a world. */
BaizeStatus preroll_begin(BaizeWorld *world, bool defers, BaizeError *error);
bool preroll_skips(const BaizeWorld *world, KernelId kernel);
/* Sets the balls and the paths going. */
BaizeStatus preroll_end(BaizeWorld *world, BaizeError *error);

/* sim/api/balls.c: has the next substep look at all of a scene's balls, even if they were still. */
BaizeStatus world_wake_balls(BaizeWorld *world, size_t scene, BaizeError *error);

/* sim/systems/pair_lists.c */
BaizeStatus pair_lists_create(BaizeWorld *world, BaizeError *error);
/* It does nothing while the world has_lists. */
BaizeStatus pair_lists_rebuild(BaizeWorld *world, BaizeError *error);
/* At a frame's end. If they overflowed, it sets *overflowed, and there is more room now. */
BaizeStatus pair_lists_check_capacity(BaizeWorld *world, bool *overflowed, BaizeError *error);

/* sim/systems/events.c. The first forgets all events so far. */
BaizeStatus events_reset(BaizeWorld *world, BaizeError *error);
/* At a frame's end, as pair_lists_check_capacity. It keeps no events once *overflowed is set. */
BaizeStatus events_collect(BaizeWorld *world, bool *overflowed, BaizeError *error);
void events_free(Log *log);

/* snapshot.c: makes the world's `start`, which never leaves the device. */
BaizeStatus snapshot_create_start(BaizeWorld *world, BaizeError *error);
HostState *snapshot_host_state(BaizeSnapshot *snapshot);
bool snapshot_is_between_frames(const BaizeSnapshot *snapshot);
/* In one that the host has; NULL if the buffer is no state of this world. */
void *snapshot_buffer(const BaizeWorld *world, BaizeSnapshot *snapshot, BufferId buffer);
/* To the end of a frame after any preroll. */
void snapshot_set_frame(BaizeSnapshot *snapshot, uint32_t frame);
/* With no checks, and leaving the events. */
BaizeStatus snapshot_restore(BaizeWorld *world, const BaizeSnapshot *snapshot, BaizeError *error);

/* sim/api/read.c: puts the precise positions of the model's vertices in world->vectors. */
BaizeStatus world_read_into_vectors(BaizeWorld *world, BaizeError *error);

/* sim/api/torn.c: the positions of all slots, and the triangles' links. The caller frees both, also
 * after a failure. */
typedef struct Torn {
    double *positions;
    int *links;
} Torn;

BaizeStatus torn_read(BaizeWorld *world, Torn *torn, BaizeError *error);
/* Of a cloth that can tear. With `velocities`, the mesh has those in place of its positions. */
BaizeStatus torn_mesh_read(BaizeWorld *world, uint32_t cloth, bool velocities, BaizeMesh **mesh,
                           BaizeError *error);

/* sim/api/crossings.c: sets start_crossings, and warns of each scene that has any. */
BaizeStatus crossings_count_start(BaizeWorld *world, BaizeError *error);

/* sim/api/display.c */
BaizeStatus world_require_display(const BaizeWorld *world, BaizeError *error);

/* Returns from the calling function if a pointer that it was given is NULL. */
#define REQUIRE(pointer, error)                                                                    \
    TRY((pointer) != NULL                                                                          \
            ? BAIZE_OK                                                                             \
            : FAIL(error, BAIZE_INVALID_ARGUMENT, "%s: " #pointer " is NULL", __func__))
