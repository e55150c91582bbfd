/* A world: one or more scenes being simulated on one back end. */
#ifndef BAIZE_WORLD_H
#define BAIZE_WORLD_H

#include "baize/base.h"
#include "baize/device.h"
#include "baize/scene.h"

BAIZE_BEGIN_C

typedef struct BaizeWorld BaizeWorld;
typedef struct BaizeSnapshot BaizeSnapshot;

/* The window system that an OpenGL context belongs to. */
typedef enum BaizeGlSystem {
    BAIZE_GL_NONE = 0,
    BAIZE_GL_GLX = 1, /* a GLXContext and its Display */
    BAIZE_GL_EGL = 2, /* an EGLContext and its EGLDisplay */
    BAIZE_GL_WGL = 3, /* an HGLRC and its HDC; untested */
    BAIZE_GL_CGL = 4, /* a CGLShareGroupObj as the context, and no display; untested */
} BaizeGlSystem;

/* Where and how to run. On the float back ends, none of these changes a bit of the result. */
typedef struct BaizeWorldDef {
    uint32_t size;
    BaizeBackend backend;
    /* OpenCL: a device's number, or part of its name or its platform's. Of those that match, or
     * of all if it is NULL, the best is taken, as baize_backend_choose describes. */
    const char *device;
    BaizeKernelShape shape; /* OpenCL */
    uint32_t threads;       /* CPU and reference; 0: one per core */
    const char *simd;       /* CPU: one of baize_cpu_simd(); NULL: the fastest */
    /* OpenCL: where compiled programs are kept. NULL: baize in the user's cache folder; "": off. */
    const char *cache_dir;
    bool display; /* Keeps what display.h needs, about 170 bytes a vertex. */
    bool forces;  /* Measures the forces on pins and colliders, which takes time. */
    bool events;  /* Records the events of pool.h, at the cost of a state copy per frame. */
    /* Leaves the preroll to the caller: while BaizeWorldInfo.preroll_frames is above 0, each step
     * runs one preroll frame, and the world cannot be changed. By default, creation runs them
     * all. */
    bool defers_preroll;
    bool profile; /* Times each launch, which makes OpenCL wait after every one. */
    /* OpenCL: the OpenGL context to share buffers with. If the device cannot share, the world is
     * still created, and baize_display_create gives the reason. */
    BaizeGlSystem gl_system;
    void *gl_context;
    void *gl_display;
} BaizeWorldDef;

#define BAIZE_WORLD_DEF_INIT                                                                       \
    {                                                                                              \
        .size = sizeof(BaizeWorldDef)                                                              \
    }

#define BAIZE_MAX_CHOSEN_DEVICES 64
#define BAIZE_REASON_BYTES 1024

typedef struct BaizeBackendChoice {
    uint32_t size;
    BaizeBackend backend;                       /* never BAIZE_BACKEND_AUTO */
    uint32_t device_count;                      /* 0 unless the back end is OpenCL */
    uint32_t devices[BAIZE_MAX_CHOSEN_DEVICES]; /* their numbers, best first */
    /* Why, and what is wrong with any device that was passed over: "it is the only suitable
     * discrete GPU; opencl:0 (NAME) has no OpenCL C compiler". Empty if the def left no choice. */
    char reason[BAIZE_REASON_BYTES];
} BaizeBackendChoice;

#define BAIZE_BACKEND_CHOICE_INIT                                                                  \
    {                                                                                              \
        .size = sizeof(BaizeBackendChoice)                                                         \
    }

/* Tells where a world with `copies` copies of a scene would run. Creating a world makes the same
 * choice by itself, so this is for planning many worlds. A NULL scene stands for one that gains
 * from a GPU and fits any. Start `choice` from BAIZE_BACKEND_CHOICE_INIT.
 *
 * A device is suitable if it has OpenCL 1.2, a compiler, limits that the kernels fit, memory for
 * the scene, and exact arithmetic. Discrete GPUs rank first, then integrated ones, and then the
 * larger. BAIZE_BACKEND_AUTO with no device takes the CPU if no GPU is suitable, or if the scene is
 * too small to gain; it then loads no driver. Otherwise a device that is short of memory or inexact
 * is a last resort, and one that cannot run the kernels is BAIZE_NO_DEVICE.
 *
 * With `most_devices` above 1, the best GPU is followed by other suitable ones of its kind. */
BAIZE_API BaizeStatus baize_backend_choose(const BaizeScene *scene, uint32_t copies,
                                           const BaizeWorldDef *def, uint32_t most_devices,
                                           BaizeBackendChoice *choice, BaizeError *error);

typedef struct BaizeWorldInfo {
    BaizeBackend backend; /* never BAIZE_BACKEND_AUTO */
    const char *device;   /* the OpenCL device's name, or the processor's */
    const char *driver;   /* the OpenCL platform and driver version, or the compiler */
    const char *layout;   /* "avx2, 2 threads" or "gpu shape" */
    uint32_t threads;     /* 0 on OpenCL */
    uint32_t vertex_count;
    uint32_t ball_count;
    uint32_t pin_count;
    uint32_t collider_count;
    uint64_t spring_count;       /* of the cloths' materials */
    uint64_t buffer_bytes;       /* held by the back end */
    uint32_t substeps;           /* per frame: the highest nominal count of any scene */
    const char *substeps_reason; /* what set them: "the structural springs of cloth 'sheet'" */
    uint32_t launches;           /* kernels per substep */
    uint32_t frame;              /* frames finished */
    uint32_t substep;            /* substeps finished in the frame under way */
    uint32_t display_count;      /* of the vertices that a display gets; 0 without `display` */
    uint64_t start_crossings;    /* what baize_world_count_crossings gives before the first step */
    uint32_t preroll_frames;     /* still to run before frame 0 */
    uint32_t frame_substeps;     /* of the frame under way, or else of the last */
    uint32_t particle_count;     /* simulated vertices: fewer than vertex_count with `lod` */
    uint32_t sleeping_particles; /* how many of those are asleep */
    /* Estimates of a substep's global memory traffic and arithmetic, with all cloth awake. They
     * leave out colliders, contact and balls. */
    uint64_t substep_bytes;
    uint64_t substep_flops;
    uint32_t least_substeps; /* per frame: the minimum count of adaptive substeps */
    uint32_t device_number;  /* on OpenCL: the device's index in baize_device_list_get */
    char backend_reason[BAIZE_REASON_BYTES]; /* see BaizeBackendChoice.reason */
    uint32_t gripper_count;
} BaizeWorldInfo;

/* A NULL def means the defaults. No pointer to the scene is kept. On failure, *world is NULL. */
BAIZE_API BaizeStatus baize_world_create(const BaizeScene *scene, const BaizeWorldDef *def,
                                         BaizeWorld **world, BaizeError *error);

/* Creates a world that steps several scenes in the same launches. The scenes never interact. Each
 * keeps its own frame rate and substeps, and gives the bits that it would give alone. Vertices and
 * balls are numbered through the scenes in order. */
BAIZE_API BaizeStatus baize_world_create_batch(const BaizeScene *const *scenes, uint32_t count,
                                               const BaizeWorldDef *def, BaizeWorld **world,
                                               BaizeError *error);

BAIZE_API void baize_world_destroy(BaizeWorld *world);

/* Lower bounds, for a float back end. Grids come near them, and meshes take several times more. */
typedef struct BaizeMemoryEstimate {
    uint32_t size;
    uint64_t buffer_bytes;  /* held by the back end */
    uint64_t setup_bytes;   /* extra host memory while the world is created */
    uint64_t machine_bytes; /* what the host has, within any container's limit */
} BaizeMemoryEstimate;

#define BAIZE_MEMORY_ESTIMATE_INIT                                                                 \
    {                                                                                              \
        .size = sizeof(BaizeMemoryEstimate)                                                        \
    }

/* Fills an estimate that was started from BAIZE_MEMORY_ESTIMATE_INIT. It builds nothing, so it
 * answers at once for a scene of any size. */
BAIZE_API BaizeStatus baize_world_estimate_memory(const BaizeScene *scene,
                                                  BaizeMemoryEstimate *estimate, BaizeError *error);

/* Valid until the world is destroyed, and kept current. */
BAIZE_API const BaizeWorldInfo *baize_world_info(const BaizeWorld *world);

/* Warnings of where the simulation falls short of the scene, such as springs that are softer than
 * requested. NULL past the last. */
BAIZE_API const char *baize_world_warning(const BaizeWorld *world, uint32_t index);

/* A kernel's total time so far, by the device's clock. Kernel names may change between releases. */
typedef struct BaizeKernelTime {
    const char *kernel;
    uint64_t launches;
    double seconds;
} BaizeKernelTime;

/* Lists the kernels that have run, in a world created with `profile`. NULL past the last. */
BAIZE_API const BaizeKernelTime *baize_world_kernel_time(const BaizeWorld *world, uint32_t index);

/* Runs to the end of the frame, and waits for it. After BAIZE_NOT_FINITE the state can still be
 * read, but only baize_world_restore lets it step again. */
BAIZE_API BaizeStatus baize_world_step(BaizeWorld *world, BaizeError *error);
/* Runs one substep. The last substep of a frame finishes the frame, and BaizeWorldInfo.substep is
 * then 0. The number of substeps may vary between frames. */
BAIZE_API BaizeStatus baize_world_substep(BaizeWorld *world, BaizeError *error);

/* Waits for all queued substeps, which an OpenCL device runs asynchronously. */
BAIZE_API BaizeStatus baize_world_wait(BaizeWorld *world, BaizeError *error);

/* Whether every scene has come to rest. That requires that no ball is busy; that no path, cache,
 * grasp or release is still to come; and that for 0.25 s since the last of those, every vertex has
 * been slower than its scene's rest_speed. A spring path counts as finished once it has begun.
 *
 * Call it after every frame, since it compares each with the previous one. Skipping a frame or
 * restoring a snapshot restarts the 0.25 s. It has no effect on the simulation. */
BAIZE_API BaizeStatus baize_world_has_settled(BaizeWorld *world, bool *settled, BaizeError *error);

/* x, y, z of every vertex, in the scene's order. vertex_count must be the world's. */
BAIZE_API BaizeStatus baize_world_read_positions(BaizeWorld *world, float *xyz,
                                                 uint32_t vertex_count, BaizeError *error);
/* The positions at the solver's full precision, which is more than a float's. */
BAIZE_API BaizeStatus baize_world_read_precise_positions(BaizeWorld *world, double *xyz,
                                                         uint32_t vertex_count, BaizeError *error);
BAIZE_API BaizeStatus baize_world_read_velocities(BaizeWorld *world, float *xyz,
                                                  uint32_t vertex_count, BaizeError *error);

/* Creates a mesh of a tearable cloth in its current state, with the triangles of
 * baize_mesh_triangulate. The original vertices come first, and then the torn-off particles. For
 * any other cloth, *mesh is NULL. In a batch, cloths are numbered through all the scenes. */
BAIZE_API BaizeStatus baize_world_read_torn_mesh(BaizeWorld *world, uint32_t cloth,
                                                 BaizeMesh **mesh, BaizeError *error);
/* How many particles have been torn off their vertices, in all cloths. */
BAIZE_API BaizeStatus baize_world_count_tears(BaizeWorld *world, uint32_t *count,
                                              BaizeError *error);

typedef enum BaizeBallMotion {
    BAIZE_BALL_REST = 0,
    BAIZE_BALL_SPINNING = 1,
    BAIZE_BALL_SLIDING = 2,
    BAIZE_BALL_ROLLING = 3,
    BAIZE_BALL_AIRBORNE = 4,
    BAIZE_BALL_POCKETED = 5, /* or off the table */
} BaizeBallMotion;

/* "rest", "spinning", "sliding", "rolling", "airborne" or "pocketed"; NULL for any other value. */
BAIZE_API const char *baize_ball_motion_name(BaizeBallMotion motion);

typedef struct BaizeBallState {
    double position[3];    /* m */
    double velocity[3];    /* m/s */
    double spin[3];        /* rad/s */
    double orientation[4]; /* unit quaternion x, y, z, w; starts as 0, 0, 0, 1 */
    BaizeBallMotion motion;
    int32_t pocket; /* see pool.h; -1 while it is in play */
} BaizeBallState;

/* ball_count must be the world's. */
BAIZE_API BaizeStatus baize_world_read_balls(BaizeWorld *world, BaizeBallState *balls,
                                             uint32_t ball_count, BaizeError *error);

/* |L / L0 - 1| of the grids' structural springs and the meshes' edges, as fractions. */
typedef struct BaizeStretch {
    double mean;
    double max;
} BaizeStretch;

BAIZE_API BaizeStatus baize_world_measure_stretch(BaizeWorld *world, BaizeStretch *stretch,
                                                  BaizeError *error);

/* A hash of the state, taken in the scene's order. It omits a few solver caches, whose effects
 * reach it within a frame. baize_world_compare covers those too. */
BAIZE_API BaizeStatus baize_world_state_hash(BaizeWorld *world, uint64_t *hash, BaizeError *error);

/* Saves the state in memory. If *snapshot is not NULL, it is one to reuse. */
BAIZE_API BaizeStatus baize_world_snapshot(BaizeWorld *world, BaizeSnapshot **snapshot,
                                           BaizeError *error);
/* Restores a snapshot of the same scenes, taken on any back end of the same precision. */
BAIZE_API BaizeStatus baize_world_restore(BaizeWorld *world, const BaizeSnapshot *snapshot,
                                          BaizeError *error);
/* A snapshot's size in memory. */
BAIZE_API uint64_t baize_snapshot_bytes(const BaizeSnapshot *snapshot);
BAIZE_API void baize_snapshot_destroy(BaizeSnapshot *snapshot);

typedef struct BaizeDifference {
    uint32_t frame;     /* being simulated: 1 is the first frame after the start */
    uint32_t substep;   /* within it, from 0 */
    const char *kernel; /* after which the worlds differ; or the substep's "start" or "end" */
    const char *field;  /* the buffer: "position", "move", ... */
    bool is_ball;
    uint32_t index; /* of the first item that differs, in the scene's order */
    double a;       /* the first number of it that differs, in each world */
    double b;
    const char *item; /* what `index` counts: "particle", "ball", "spring", "stitch", ... */
} BaizeDifference;

/* Compares all the state of two float worlds of the same scenes, at the same substep, without
 * stepping them. *difference is as for baize_world_find_difference. If the buffers agree but pins,
 * paths, gravity, wind, sleep timers or substeps do not, its field is "host_state". */
BAIZE_API BaizeStatus baize_world_compare(BaizeWorld *a, BaizeWorld *b,
                                          const BaizeDifference **difference, BaizeError *error);

/* Steps two float worlds of the same scenes from the same substep to the end of the frame, and
 * compares their buffers after every kernel. *difference is the first one found, or NULL. It is
 * owned by `a`, and valid until the next call. */
BAIZE_API BaizeStatus baize_world_find_difference(BaizeWorld *a, BaizeWorld *b,
                                                  const BaizeDifference **difference,
                                                  BaizeError *error);

typedef enum BaizeTrait {
    BAIZE_TRAIT_SAME_BITS = 1,          /* the solver's arithmetic matches the host's */
    BAIZE_TRAIT_EXACT_FMA = 2,          /* fused multiply-add rounds once; SAME_BITS needs it */
    BAIZE_TRAIT_EXACT_DIVIDE = 4,       /* for information: the solver brings its own */
    BAIZE_TRAIT_EXACT_SQRT = 8,         /* for information too */
    BAIZE_TRAIT_FLUSHES_DENORMALS = 16, /* as the solver asks every back end to */
} BaizeTrait;

/* Runs a short test of a float back end's arithmetic. *traits is a set of BaizeTrait. */
BAIZE_API BaizeStatus baize_backend_self_test(const BaizeWorldDef *def, uint32_t *traits,
                                              BaizeError *error);

typedef struct BaizePeaks {
    uint32_t size;
    double bytes_per_second; /* read and written, of a buffer that no cache holds */
    double flops_per_second; /* A fused multiply-add is two. */
} BaizePeaks;

#define BAIZE_PEAKS_INIT                                                                           \
    {                                                                                              \
        .size = sizeof(BaizePeaks)                                                                 \
    }

/* Measures peak bandwidth and flops. Start `peaks` from BAIZE_PEAKS_INIT. It takes under a second,
 * and 256 MB. */
BAIZE_API BaizeStatus baize_backend_measure_peaks(const BaizeWorldDef *def, BaizePeaks *peaks,
                                                  BaizeError *error);

BAIZE_END_C

#endif
