/* Scenes turned into what the kernels need: buffers, and the passes that make up a substep. */
#ifndef BAIZE_MODEL_MODEL_H
#define BAIZE_MODEL_MODEL_H

#include "baize/scene.h"
#include "base/array.h"
#include "base/text.h"
#include "model/buffers.h"

/* An edge that stretch is measured on, between two of the world's vertices. */
typedef struct Edge {
    uint32_t a;
    uint32_t b;
    double rest;
} Edge;

/* What turns a scene's moves into velocities. */
typedef struct SceneClock {
    uint32_t vertex_end; /* one past its last vertex */
    uint32_t ball_end;
    double step; /* h, s */
} SceneClock;

/* A tile, until all cloths are in and it can be put with the others of its pass. */
typedef struct PendingTile {
    KernelId kernel;
    int pass;
    Tile tile;
} PendingTile;

/* What a cloth needs besides its particles and springs. */
typedef struct ClothPlan {
    bool is_woven; /* a grid with a fabric, or in air */
    bool is_tethered;
    bool bends;
    int first_triangle;
    int triangles; /* a multiple of MAX_LANES; 0 unless it is a shell */
    /* If it can tear: its triangles as they start, and where triangle_links has each corner. */
    BaizeMesh *torn;
    ARRAY(int) corner_links;
} ClothPlan;

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type and a name
#define MODEL_BUFFER(name, Record, kind, life) ARRAY(Record) name;

typedef struct Model {
    BUFFERS(MODEL_BUFFER)
    bool display;  /* whether it has what a viewer needs */
    bool can_tear; /* whether any cloth can */
    int stride;
    ARRAY(Pass) passes; /* for one kernel, in the order they run */
    ARRAY(PendingTile) pending_tiles;

    ARRAY(int) vertex_slots;
    ARRAY(uint32_t) cloth_ends; /* one past each cloth's last vertex */
    ARRAY(ClothPlan) plans;
    ARRAY(uint32_t) triangle_vertices; /* the first of each, to name it by */
    ARRAY(Edge) edges;
    ARRAY(Edge) torn_edges; /* of cloth that can tear; their ends are places in triangle_links */
    ARRAY(SceneClock) clocks;
    ARRAY(double) ball_radii;
    uint64_t spring_count;
    uint32_t substeps; /* the most of any scene */
    char *substeps_reason;
    TextList warnings;
    uint64_t hash; /* of the scenes */
} Model;

/* A lower bound on what scenes need, found without building anything. */
typedef struct ModelSize {
    uint64_t vertices;
    uint64_t slots;
    uint64_t buffer_bytes;
    uint64_t largest_buffer_bytes;
    uint64_t host_bytes; /* while building */
    bool has_balls;
    bool tears;
} ModelSize;

ModelSize model_size(const BaizeScene *const *scenes, uint32_t count, size_t real_bytes);

/* `model` starts zeroed, and needs model_free also after a failure. */
BaizeStatus model_build(const BaizeScene *const *scenes, uint32_t count, const Machine *machine,
                        bool display, Model *model, BaizeError *error);
void model_free(Model *model);

typedef struct BufferData {
    void *records;
    size_t count;
} BufferData;

/* Hands a buffer over, for the caller to free. */
BufferData model_take_buffer(Model *model, BufferId buffer);

/* Splits a coordinate into a float and what that leaves out. */
static inline void split_coordinate(double x, Real *high, Real *low)
{
    *high = (float)x;
    *low = x - *high;
}

#endif
