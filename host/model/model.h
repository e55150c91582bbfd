/* Scenes turned into what the kernels need: buffers, and the passes that make up a substep. */
#pragma once

#include "backend/host_lanes.h"
#include "backend/kernels.h"
#include "baize/world.h"
#include "base/array.h"
#include "base/text.h"
#include "lod/lod.h"
#include "scene/colliders/shapes.h"
#include "scene/scene.h"

/* An edge that stretch is measured on, between two of the world's vertices. */
typedef struct Edge {
    uint32_t a;
    uint32_t b;
    double rest;
} Edge;

/* One of the counts of substeps that a scene's frames may have, and how it is solved with them. */
typedef struct StepLevel {
    uint32_t substeps;
    bool is_filtered;
    bool extra_iterations;
    int first_round;
    int rounds;
    size_t first_cloth; /* in level_cloths */
} StepLevel;

/* What the kernels take for a cloth at one level. */
typedef struct LevelCloth {
    Fabric fabric;
    FilterReals filter;
} LevelCloth;

/* What the host keeps of a scene. */
typedef struct ScenePlan {
    uint32_t vertex_end; /* one past its last vertex */
    uint32_t first_ball;
    uint32_t ball_end;
    uint32_t collider_end;
    uint32_t substeps;      /* its ticks: the most that a frame has, unless it is overloaded */
    uint32_t min_substeps;  /* It is less if they may follow the load. */
    uint32_t firm_substeps; /* for a fabric under load */
    size_t first_level;     /* which has the most substeps; each next one has fewer */
    size_t level_end;
    uint32_t first_cloth;
    uint32_t cloth_end;
    uint32_t particles;   /* its vertices, less those that are welded to another */
    uint32_t preroll;     /* frames */
    uint32_t calm_frames; /* after which a sleep block sleeps */
    int first_sleep_block;
    int sleep_block_end;
    double fps;
    double drag;              /* 1/s */
    double depenetration_end; /* substeps: when no cloth is still led out of a collider */
    double step;              /* h, s */
    double rate;              /* substeps a second */
    double rest_move;         /* m a frame: a vertex that moves less is at rest */
    bool samples_strain; /* Its rigid springs may have any count from the least to its ticks. */
    bool has_air;
    double top_wind;  /* m/s: the fastest that its substeps resolve */
    double seams_end; /* s from frame 0: when the last is shut; -HUGE_VAL with none */
    bool has_table;
    int shot_count;
    int supporter_count; /* colliders and parts of its table, which cloth may rest on */
    double finest_cell;  /* of a crowd's grid */
    Table table;
} ScenePlan;

/* Where the buffers have one of the scenes' springs. */
typedef struct JointPlace {
    size_t index;
    size_t scene;
} JointPlace;

/* A stitch, by the world's vertices. */
typedef struct SeamStitch {
    uint32_t vertices[3];
    double along;
} SeamStitch;

/* A triangle's edge that has a clamp on one side or both, and how it bends without. */
typedef struct ClampedHinge {
    int triangles[2]; /* its own, and the other */
    bool starts_as_clamp[2];
    int edge;
    double share;
    double ease;
} ClampedHinge;

/* A clamp cannot bend, so its neighbour takes the whole angle. */
static inline double clamped_share(bool is_clamp, bool is_beside_clamp, double share)
{
    return is_clamp ? 0 : is_beside_clamp ? 1 : share;
}

/* A tile, until all cloths are in and it can be put with the others of its pass. */
typedef struct PendingTile {
    KernelId kernel;
    int pass;
    Tile tile;
} PendingTile;

/* How a cloth's strain is measured, if it may overload the substeps. */
typedef struct StrainPlan {
    double limit;   /* on its edges */
    double slack;   /* by which they may pass it; 0 if there is none */
    double area;    /* m^2; 0 unless it stiffens */
    int first_edge; /* in strain_edges */
    int edges;
} StrainPlan;

/* What a cloth needs besides its particles and springs. */
typedef struct ClothPlan {
    ClothInts ints;
    char *name;
    bool is_grid_fabric; /* a grid with a fabric, or in air */
    bool is_tethered;
    bool bends;
    bool collides; /* with cloth */
    bool has_patches;
    bool never_sleeps;
    int first_sleep_block;
    int sleep_block_count; /* 0 unless its scene has `sleep` */
    int filter_rounds;     /* at the most */
    StrainPlan strain;
    int first_triangle;
    int triangles;              /* a multiple of MAX_LANES; 0 unless it is a mesh fabric */
    ARRAY(int) triangle_places; /* in the buffers, of each of those in the mesh's order */
    /* Its surface: a grid's columns, or else three of its vertices, as welded, for each triangle.
     */
    uint32_t columns;
    ARRAY(uint32_t) corners;
    bool may_start_crossed;
    /* If it can tear: its triangles as they start, and where triangle_links has each corner. */
    BaizeMesh *torn;
    int first_corner;
    int corner_end;
    ARRAY(int) corner_links;
} ClothPlan;

typedef struct SleepBlockPlan {
    int scene;
    int cloth; /* or a mesh collider's place after them */
    uint32_t particles;
    double margin; /* m: how far the surface may reach beyond them */
} SleepBlockPlan;

/* A cloth that has strain samples. */
typedef struct SampledCloth {
    int scene;
    double rests[STRAIN_SAMPLES];
} SampledCloth;

/* All the points of a mesh collider, or of a pin that follows a collider. The host state cuts it
 * into tasks. */
typedef struct PosedPoints {
    PoseTask posing;
    PoseClock clock;
    double end; /* substeps: when its frames stop changing */
} PosedPoints;

/* A mesh collider, or the proxy of another. Its vertices are pinned slots, after those of every
 * cloth. The proxies come last. */
typedef struct MeshCollider {
    int scene;
    int cloth;    /* its place in cloth_ints and cloth_reals, which is past the plans */
    int collider; /* and in colliders */
    int first_slot;
    uint32_t vertex_count;   /* Vertex v is in slot first_slot + v. */
    ARRAY(uint32_t) corners; /* of the triangles of baize_mesh_triangulate */
    bool is_proxy;
    bool moves; /* as the scene has it; a caller may give any mesh collider a path later */
    PosedPoints posed;
} MeshCollider;

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type and a name
#define MODEL_BUFFER(name, Record, kind, life) ARRAY(Record) name;

typedef struct Model {
    BUFFERS(MODEL_BUFFER)
    bool display; /* whether it has what a viewer needs */
    bool measures_forces;
    bool keeps_events;
    bool can_tear; /* whether any cloth can */
    int stride;
    ARRAY(Pass) passes; /* for one kernel, in the order they run */
    ARRAY(PendingTile) pending_tiles;

    ARRAY(int) vertex_slots;
    ARRAY(uint32_t) cloth_ends; /* one past each cloth's last vertex */
    ARRAY(ClothPlan) cloth_plans;
    ARRAY(uint32_t) triangle_vertices; /* the first of each, to name it by */
    ARRAY(Edge) edges;
    ARRAY(Edge) torn_edges; /* of cloth that can tear; their ends are places in triangle_links */
    ARRAY(ScenePlan) scene_plans;
    ARRAY(StepLevel) levels;
    ARRAY(LevelCloth) level_cloths;
    size_t own_colliders; /* of all the scenes; the parts of tables come after them */
    ARRAY(RestCollider) rest_colliders;
    ARRAY(RestCollider) table_parts;
    ARRAY(MeshCollider) mesh_colliders;
    ARRAY(PosedPoints) followers; /* per pin of the scenes; of no points unless it follows */
    ARRAY(BallBody) free_balls;   /* as they are when no path drives them */
    ARRAY(Ball) first_balls;      /* as they start, if there is a preroll */
    ARRAY(JointPlace) joint_places;
    ARRAY(SeamStitch) seam_stitches;
    ARRAY(uint32_t) stitch_places; /* in `stitches`, in the order of the scenes */
    ARRAY(ClampedHinge) clamped_hinges;
    ARRAY(SleepBlockPlan) sleep_block_plans;
    ARRAY(SampledCloth) sampled_cloths;
    Lod lod;
    size_t linear_spring_reals;
    size_t iterate_reals; /* in each array */
    size_t patch_count;
    int impulse_sum_copies;
    uint64_t spring_count;
    double substep_bytes;
    double substep_flops;
    uint32_t substeps; /* the most of any scene */
    uint32_t preroll;  /* frames; likewise */
    char *substeps_reason;
    TextList warnings;
} Model;

/* Pads an array with zeros to `size` items, which must be at least its count. */
#define GROW_TO(array, size, error) ARRAY_GROW(array, (size_t)(size) - (array).count, error)

void model_free(Model *model);

typedef struct BufferData {
    void *records;
    size_t count;
} BufferData;

/* Hands a buffer over, for the caller to free. */
BufferData model_take_buffer(Model *model, BufferId buffer);

/* For a frame of this many substeps. */
SceneReals scene_reals_at(const ScenePlan *scene_plan, uint32_t substeps, const double gravity[3],
                          const double wind[3]);

/* The last of a scene's levels that has at least this many substeps, or else its first. */
static inline const StepLevel *level_for(const Model *model, size_t scene, uint32_t substeps)
{
    size_t level = model->scene_plans.items[scene].first_level;
    while (level + 1 < model->scene_plans.items[scene].level_end &&
           model->levels.items[level + 1].substeps >= substeps) {
        ++level;
    }
    return &model->levels.items[level];
}

static inline bool has_levels(const ScenePlan *scene_plan)
{
    return scene_plan->level_end > scene_plan->first_level + 1;
}

static inline uint32_t cloth_first_vertex(const Model *model, size_t cloth)
{
    return cloth > 0 ? model->cloth_ends.items[cloth - 1] : 0;
}

/* The slot after those of the cloths and mesh colliders that have been added so far. */
static inline int next_free_slot(const Model *model)
{
    const ClothInts *last = model->cloth_ints.count > 0 ? &ARRAY_LAST(model->cloth_ints) : NULL;
    return last != NULL ? last->first_slot + last->slots : 0;
}
