/* The inside of a world. */
#pragma once

#include "backend/backend.h"
#include "baize/pool.h"
#include "model/model.h"
#include "scene/hash.h"
#include "sim/state/host_state.h"

typedef struct Force {
    double xyz[3];
} Force;

/* An event, and what orders it among those of its time. */
typedef struct LoggedEvent {
    BaizeEvent event;
    double substep;
    double island;
    size_t place;
} LoggedEvent;

typedef struct EventLog {
    ARRAY(LoggedEvent) events;  /* of the last frame */
    ARRAY(LoggedEvent) pending; /* strikes, for the next */
    unsigned capacity;          /* on the device */
} EventLog;

/* What baize_world_has_settled has seen. */
typedef struct RestMonitor {
    bool is_on; /* The rest is of this run of frames. */
    uint32_t frame;
    ARRAY(double) positions; /* in that frame */
    uint32_t calm_frames;    /* in a row, up to it */
} RestMonitor;

/* The first try at a frame that was then made again for an overload. */
typedef struct FirstAttempt {
    uint32_t substeps; /* 0 if there has been none */
    double overload;
} FirstAttempt;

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

    ARRAY(bool) skipped; /* per sleep block, as the tasks now are */
    int frozen_blocks;   /* how many those are */
    bool is_frozen;
    uint32_t wake_retries; /* times that the frame under way has been begun again */
} Sleep;

/* Where the buffers have things, in the order of the scenes: see state_view.h. */
typedef struct StateOrder {
    ARRAY(int) slots;
    ARRAY(int) triangles;
    ARRAY(int) springs;
    ARRAY(int) stitches;
    ARRAY(int) corners; /* for each corner of each triangle: its Corner if it can tear, or -1 */
} StateOrder;

struct BaizeWorld {
    Backend *backend;
    Identity identity;
    Model model;         /* less its buffers, which the back end has */
    ARRAY(Pass) substep; /* the launches of one, in order */
    StateOrder order;
    HostState host_state;
    Sleep sleep;
    EventLog log;
    RestMonitor rest_monitor;
    BaizeSnapshot *frame_start; /* to run the frame again from, if it has to be */
    bool has_frame_start;
    ARRAY(FirstAttempt) first_attempts; /* per scene, in this frame */
    int filter_rounds;                  /* the most of any scene, in this frame */
    int contact_iterations;             /* likewise */
    unsigned pair_capacity;
    bool has_pair_lists; /* of contact pairs, which fit the state */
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

/* Whether a buffer is state in this world, which snapshots then hold. */
bool world_has_state(const BaizeWorld *world, BufferId buffer);
BaizeStatus check_index(const char *thing, uint32_t index, size_t count, BaizeError *error);
/* That a caller's array is of the size needed. */
BaizeStatus check_capacity(const void *out, uint32_t given, uint32_t held, const char *things,
                           BaizeError *error);
/* Also that there is a world, and that it is past its preroll. */
BaizeStatus world_require_frame_end(const BaizeWorld *world, BaizeError *error);
/* For a launch in the substep under way. */
Work world_work(const BaizeWorld *world, const Pass *pass);
/* Launches a pass that is part of stepping, and adds it to the profile. */
BaizeStatus world_launch(BaizeWorld *world, const Pass *pass, Work work, BaizeError *error);
/* Likewise one that is no part of a substep, and may not have been prepared. */
BaizeStatus world_launch_on_demand(BaizeWorld *world, const Pass *pass, BaizeError *error);
/* Of a kernel that always has exactly one. */
Pass *world_pass(BaizeWorld *world, KernelId kernel);
BaizeStatus world_set_tasks(BaizeWorld *world, KernelId kernel, int first, int end,
                            BaizeError *error);
/* backend_reserve; and then with backend_write, of records or of zeros. They keep the world's count
 * of bytes. */
BaizeStatus world_reserve(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error);
BaizeStatus world_write(BaizeWorld *world, BufferId buffer, const void *records, size_t count,
                        BaizeError *error);
BaizeStatus world_clear(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error);
/* In mapped buffers. */
Vec3 world_slot_vector(const BaizeWorld *world, const void *planes, int slot);
void world_set_slot_vector(const BaizeWorld *world, void *planes, int slot, Vec3 v);
Ball world_ball(const BaizeWorld *world, const void *balls, size_t index);
/* Of a buffer of Reals. */
void world_set_record(const BaizeWorld *world, BufferId buffer, void *data, size_t index,
                      const void *record);

/* A grid's filter multiplies what the last substep left in its buffers by zero, so that must be
 * finite. */
BaizeStatus world_clear_filter(BaizeWorld *world, BaizeError *error);
/* Waits for the launches so far. */
BaizeStatus world_check_finite(BaizeWorld *world, BaizeError *error);

/* The seconds of a substep, in which a scene's moves now are. */
double world_substep_seconds(const BaizeWorld *world, size_t scene);

/* Has the next substep look at all of a scene's balls, even if they were still. */
BaizeStatus world_wake_balls(BaizeWorld *world, size_t scene, BaizeError *error);

/* Puts the precise positions of the model's vertices in world->vectors. */
BaizeStatus world_read_positions(BaizeWorld *world, BaizeError *error);
/* Puts three planes of a buffer there instead. */
BaizeStatus world_read_vectors(BaizeWorld *world, BufferId buffer, int first_plane,
                               BaizeError *error);
/* Puts them in the caller's array, or adds them to it. */
BaizeStatus world_read_planes(BaizeWorld *world, BufferId buffer, int first_plane, bool adding,
                              double *xyz, BaizeError *error);

/* The ticks that a scene has made since frame 0. */
double scene_now(const BaizeWorld *world, int scene);
/* The ticks that a frame spans, counted from frame 0. */
Interval frame_interval(const BaizeWorld *world, size_t scene, uint32_t frame);
/* Of a collider or a ball. */
int body_scene(const Model *model, BaizeDriven kind, uint32_t index);

/* Returns from the calling function if a pointer that it was given is NULL. */
#define REQUIRE(pointer, error)                                                                    \
    TRY((pointer) != NULL                                                                          \
            ? BAIZE_OK                                                                             \
            : FAIL(error, BAIZE_INVALID_ARGUMENT, "%s: " #pointer " is NULL", __func__))
