#include "cli/bench/jobs.h"

#include <math.h>
#include <stdlib.h>

#include "baize/seam.h"
#include "cli/bench/shapes.h"
#include "cli/common/status.h"

#define FIGURE_RINGS 28
#define SMALLEST_DRESS 16
#define LARGEST_DRESS 2048
#define FEWEST_BODY_RINGS 32
#define MAX_BODY_RINGS 112
#define DANCE_SECONDS 10

static BaizeStatus add_air(BaizeScene *scene, BaizeError *error)
{
    BaizeAirDef air = BAIZE_AIR_DEF_INIT;
    return baize_scene_set_air(scene, &air, error);
}

/* A preset with a bending stiffness of its own, so that timings compare from release to release. */
typedef struct BenchFabric {
    const char *preset;
    double bend[2];
} BenchFabric;

static const BenchFabric COTTON = {"cotton", {2.3e-6, 2.3e-6}};
static const BenchFabric TABLECLOTH = {"tablecloth", {13e-6, 7.8e-6}};

static BaizeStatus add_cloth(BaizeScene *scene, BaizeClothDef cloth, BenchFabric kind,
                             BaizeError *error)
{
    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    BaizeFabricDef fabric = BAIZE_FABRIC_DEF_INIT;
    TRY(baize_preset_apply(kind.preset, &material, &fabric, error));
    fabric.bend[0] = kind.bend[0];
    fabric.bend[1] = kind.bend[1];
    cloth.material = &material;
    return baize_scene_add_cloth(scene, &cloth, error);
}

static BaizeStatus add_mesh_cloth(BaizeScene *scene, uint32_t size, BenchDeform *deform,
                                  const void *context, BenchFabric kind, BaizeError *error)
{
    BaizeMesh *mesh = NULL;
    TRY(bench_sheet_create(size, deform, context, &mesh, error));
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.mesh = mesh;
    BaizeStatus status = add_cloth(scene, cloth, kind, error);
    baize_mesh_destroy(mesh);
    return status;
}

static BaizeStatus add_mesh_collider(BaizeScene *scene, const BaizeMesh *mesh,
                                     const BaizeCacheDef *cache, BaizeError *error)
{
    BaizeColliderDef collider = BAIZE_COLLIDER_DEF_INIT;
    collider.shape = BAIZE_SHAPE_MESH;
    collider.mesh = mesh;
    collider.cache = cache;
    return baize_scene_add_collider(scene, &collider, error);
}

BaizeStatus bench_build_cotton(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    TRY(add_air(scene, error));
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.grid_particles[0] = cloth.grid_particles[1] = size;
    cloth.translate[1] = 0.35;
    TRY(add_cloth(scene, cloth, COTTON, error));
    BaizeColliderDef ball = BAIZE_COLLIDER_DEF_INIT;
    ball.shape = BAIZE_SHAPE_SPHERE;
    ball.radius = 0.25;
    TRY(baize_scene_add_collider(scene, &ball, error));
    BaizeColliderDef ground = BAIZE_COLLIDER_DEF_INIT;
    ground.shape = BAIZE_SHAPE_PLANE;
    ground.center[1] = -ball.radius;
    return baize_scene_add_collider(scene, &ground, error);
}

static void deform_cover(const void *context, double point[3])
{
    (void)context;
    point[0] *= 2;
    point[1] = 0.75;
    point[2] *= 2;
}

/* An ellipsoid with lumps and hollows of up to a quarter of its radius. */
static void deform_figure(const void *context, double point[3])
{
    (void)context;
    static const double radii[3] = {0.4, 0.5, 0.6};
    double lump = 0.15 * bench_wave(1.1 * point[2] - 0.2) * bench_wave(0.6 * point[0] + 0.2) +
                  0.1 * bench_wave(1.3 * point[0] + 0.9 * point[1]);
    for (int k = 0; k < 3; ++k) {
        point[k] *= radii[k] * (1 + lump);
    }
}

BaizeStatus bench_build_cover(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    TRY(add_air(scene, error));
    TRY(add_mesh_cloth(scene, size, deform_cover, NULL, TABLECLOTH, error));
    BaizeMesh *figure = NULL;
    TRY(bench_sphere_create(FIGURE_RINGS, deform_figure, NULL, &figure, error));
    BaizeStatus status = add_mesh_collider(scene, figure, NULL, error);
    baize_mesh_destroy(figure);
    return status;
}

/* A dressmaker's form that faces +z: a stack of ellipses about the y axis. */
static void deform_body(const void *context, double point[3])
{
    (void)context;
    /* Half the width, the height and half the depth, in m: legs, hips, waist, chest, shoulders,
     * neck and head. They are the control points of a quadratic B-spline. */
    static const double outline[][3] = {
        {-0.08, 0.30, -0.05}, {0.08, 0.30, 0.05},    {0.11, 0.42, 0.06},   {0.13, 0.54, 0.07},
        {0.15, 0.66, 0.08},   {0.17, 0.78, 0.10},    {0.19, 0.90, 0.125},  {0.15, 1.00, 0.10},
        {0.12, 1.08, 0.085},  {0.15, 1.18, 0.11},    {0.16, 1.28, 0.115},  {0.23, 1.36, 0.08},
        {0.21, 1.42, 0.06},   {0.05, 1.44, 0.05},    {0.045, 1.51, 0.045}, {0.08, 1.58, 0.095},
        {0.065, 1.69, 0.075}, {-0.065, 1.69, -0.075}};
    const size_t spans = COUNT_OF(outline) - 2;
    double radius = sqrt(point[0] * point[0] + point[2] * point[2]);
    /* From 0 to 1, and nearly in step with the latitude, so that the rings are evenly spread. */
    double along = (1 + point[1] / (fabs(point[1]) + radius)) / 2 * (double)spans;
    size_t span = along < (double)spans ? (size_t)along : spans - 1;
    double t = along - (double)span;
    const double direction[3] = {radius > 0 ? point[0] / radius : 0, 1,
                                 radius > 0 ? point[2] / radius : 0};
    for (int k = 0; k < 3; ++k) {
        point[k] = direction[k] *
                   ((1 - t) * (1 - t) / 2 * outline[span][k] +
                    (0.5 + t * (1 - t)) * outline[span + 1][k] + t * t / 2 * outline[span + 2][k]);
    }
}

/* The body sways, bobs and twists, with the shoulders lagging behind the hips. It starts gently. */
static void dance(const double rest[3], double time, float posed[3])
{
    double ramp = fmin(2 * time, 1);
    double strength = ramp * ramp * (3 - 2 * ramp);
    double lagged = time - 0.25 * rest[1];
    /* The tangent of half the angle, in which the cosine and the sine are rational. */
    double twist = 0.3 * strength * bench_wave(lagged / 1.9);
    double cosine = (1 - twist * twist) / (1 + twist * twist);
    double sine = 2 * twist / (1 + twist * twist);
    const double shift[3] = {0.16 * bench_wave(lagged / 1.2), 0.02 * bench_wave(time / 0.6),
                             0.08 * bench_wave(time / 2.4)};
    posed[0] = (float)(cosine * rest[0] + sine * rest[2] + strength * shift[0]);
    posed[1] = (float)(rest[1] + strength * shift[1]);
    posed[2] = (float)(cosine * rest[2] - sine * rest[0] + strength * shift[2]);
}

static BaizeStatus add_dancer(BaizeScene *scene, const BaizeMesh *body, BaizeError *error)
{
    const BaizeMeshDef *rest = baize_mesh_def(body);
    BaizeCacheDef cache = BAIZE_CACHE_DEF_INIT;
    cache.fps = BENCH_DRESS_FPS;
    cache.frame_count = DANCE_SECONDS * BENCH_DRESS_FPS + 1;
    cache.vertex_count = rest->vertex_count;
    float *poses = calloc((size_t)cache.frame_count * cache.vertex_count, 3 * sizeof *poses);
    if (!poses) {
        return FAIL_MEMORY(error);
    }
    for (size_t frame = 0; frame < cache.frame_count; ++frame) {
        for (size_t v = 0; v < cache.vertex_count; ++v) {
            dance(&rest->positions[3 * v], (double)frame / cache.fps,
                  &poses[3 * (frame * cache.vertex_count + v)]);
        }
    }
    cache.positions = poses;
    BaizeStatus status = add_mesh_collider(scene, body, &cache, error);
    free(poses);
    return status;
}

/* A flat trapezium that hangs before or behind the body. Row 0 is its top, and in every panel the
 * columns run the same way round the body. Lengths are in m. */
typedef struct Panel {
    double facing; /* along z: 1 or -1 */
    double heights[2];
    double widths[2];
    uint32_t cells; /* along each side; set when it is cut */
} Panel;

enum {
    FRONT_BODICE,
    BACK_BODICE,
    FRONT_SKIRT,
    BACK_SKIRT,
    PANEL_COUNT
};

static const Panel PANELS[PANEL_COUNT] = {
    [FRONT_BODICE] = {.facing = 1, .heights = {1.47, 1.05}, .widths = {0.48, 0.5}},
    [BACK_BODICE] = {.facing = -1, .heights = {1.47, 1.05}, .widths = {0.48, 0.5}},
    [FRONT_SKIRT] = {.facing = 1, .heights = {1.03, 0.48}, .widths = {0.5, 0.95}},
    [BACK_SKIRT] = {.facing = -1, .heights = {1.03, 0.48}, .widths = {0.5, 0.95}},
};

static void deform_panel(const void *context, double point[3])
{
    const Panel *panel = context;
    double across = point[0] + 0.5;
    double down = point[2] + 0.5;
    /* The outline is evenly spaced, so that edges that are sewn together are equally long. */
    if (across == 0 || across == 1 || down == 0 || down == 1) {
        across = round(across * panel->cells) / panel->cells;
        down = round(down * panel->cells) / panel->cells;
    }
    point[0] = (across - 0.5) * panel->facing *
               (panel->widths[0] + down * (panel->widths[1] - panel->widths[0]));
    point[1] = panel->heights[0] + down * (panel->heights[1] - panel->heights[0]);
    point[2] = panel->facing * 0.15;
}

/* Evenly spaced vertices of a panel. */
typedef struct SeamSide {
    uint32_t panel;
    int first;
    int step;
} SeamSide;

typedef struct Seam {
    SeamSide a;
    SeamSide b;
    int count;
} Seam;

static BaizeStatus add_seam(BaizeScene *scene, const Seam *seam, BaizeError *error)
{
    BaizeStitch *stitches = calloc((size_t)seam->count, sizeof *stitches);
    if (!stitches) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < seam->count; ++i) {
        stitches[i].vertex = (uint32_t)(seam->a.first + i * seam->a.step);
        stitches[i].to[0] = stitches[i].to[1] = (uint32_t)(seam->b.first + i * seam->b.step);
    }
    BaizeSeamDef def = BAIZE_SEAM_DEF_INIT;
    def.cloth = seam->a.panel;
    def.to_cloth = seam->b.panel;
    def.stitches = stitches;
    def.stitch_count = (uint32_t)seam->count;
    BaizeStatus status = baize_scene_add_seam(scene, &def, error);
    free(stitches);
    return status;
}

/* Each panel has n x n vertices. Each half of the dress is sewn at its waist, and to the other half
 * along one shoulder and down one side, which leaves a neck and two armholes open. */
static BaizeStatus sew_dress(BaizeScene *scene, int n, BaizeError *error)
{
    int last = n - 1;
    int shoulder = 1 + last * 3 / 10; /* vertices */
    int armhole = n / 2;              /* rows */
    for (uint32_t half = 0; half < 2; ++half) {
        uint32_t bodice = FRONT_BODICE + half;
        uint32_t skirt = FRONT_SKIRT + half;
        uint32_t other_bodice = BACK_BODICE - half;
        uint32_t other_skirt = BACK_SKIRT - half;
        const Seam seams[] = {
            {{bodice, last * n, 1}, {skirt, 0, 1}, n},
            {{bodice, 0, 1}, {other_bodice, last, -1}, shoulder},
            {{bodice, armhole * n, n}, {other_bodice, armhole * n + last, n}, n - armhole},
            {{skirt, 0, n}, {other_skirt, last, n}, n},
        };
        for (size_t s = 0; s < COUNT_OF(seams); ++s) {
            TRY(add_seam(scene, &seams[s], error));
        }
    }
    return BAIZE_OK;
}

BaizeStatus bench_build_dress(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    if (size < SMALLEST_DRESS || size > LARGEST_DRESS) {
        return FAIL_USAGE(error, "--size is %u; the dress needs %d to %d", size, SMALLEST_DRESS,
                          LARGEST_DRESS);
    }
    TRY(add_air(scene, error));
    uint32_t panel_size = (size + 1) / 2;
    for (size_t p = 0; p < PANEL_COUNT; ++p) {
        Panel panel = PANELS[p];
        panel.cells = panel_size - 1;
        TRY(add_mesh_cloth(scene, panel_size, deform_panel, &panel, COTTON, error));
    }
    TRY(sew_dress(scene, (int)panel_size, error));
    /* As in a real job, the body has about as many vertices as the dress. */
    uint32_t rings = (uint32_t)fmin(fmax(size, FEWEST_BODY_RINGS), MAX_BODY_RINGS);
    BaizeMesh *body = NULL;
    TRY(bench_sphere_create(rings, deform_body, NULL, &body, error));
    BaizeStatus status = add_dancer(scene, body, error);
    baize_mesh_destroy(body);
    return status;
}
