/* Cameras: depth, mask, colour and point images of a world's scenes, on any back end and with no
 * display. Rendering never changes the simulation, and gives equal bits on the float back ends.
 *
 * The conventions are OpenCV's. In camera space x is right, y is down and z is forward. Images are
 * stored row by row from the top left, and the centre of that pixel is (0, 0). */
#ifndef BAIZE_CAMERA_H
#define BAIZE_CAMERA_H

#include "baize/base.h"
#include "baize/batch.h"
#include "baize/world.h"

BAIZE_BEGIN_C

/* A pinhole camera with square pixels. */
typedef struct BaizePinholeDef {
    uint32_t size;
    uint32_t width; /* pixels, 1 to 16384 */
    uint32_t height;
    double position[3]; /* m */
    double target[3];   /* m: a point in the middle of the image */
    /* The direction that is up in the image. If the camera looks along it, -z is used instead, or
     * failing that +y. So a camera that looks straight down has +x to the right. */
    double up[3];
    double fov;        /* degrees, vertical */
    double near_plane; /* m: only depths between these two are seen */
    double far_plane;
} BaizePinholeDef;

#define BAIZE_PINHOLE_DEF_INIT                                                                     \
    {                                                                                              \
        .size = sizeof(BaizePinholeDef), .width = 128, .height = 128, .position = {0, 1, 0},       \
        .up = {0, 1, 0}, .fov = 45, .near_plane = 0.01, .far_plane = 100                           \
    }

/* Sets the position, target and fov of `pinhole` to those of the scene's BaizeCameraDef. What that
 * leaves open is chosen so that the cloths, balls and table fit the image as they start. The far
 * plane is moved out if they need that. */
BAIZE_API BaizeStatus baize_scene_aim_pinhole(const BaizeScene *scene, BaizePinholeDef *pinhole,
                                              BaizeError *error);

/* Checks a camera, and gives its matrices row by row. Either may be NULL. `intrinsics` is the 3 x 3
 * matrix K, and `extrinsics` is the 4 x 4 matrix from world space to camera space. */
BAIZE_API BaizeStatus baize_pinhole_matrices(const BaizePinholeDef *pinhole, double intrinsics[9],
                                             double extrinsics[16], BaizeError *error);

typedef enum BaizeObjectKind {
    BAIZE_OBJECT_CLOTH = 0,
    BAIZE_OBJECT_COLLIDER = 1,
    BAIZE_OBJECT_BALL = 2,
    BAIZE_OBJECT_TABLE = 3,
} BaizeObjectKind;

/* What an id in a mask stands for. */
typedef struct BaizeObject {
    uint32_t size;
    BaizeObjectKind kind;
    uint32_t index;   /* among the scene's objects of that kind */
    const char *name; /* NULL if it has none; valid until the scene changes */
    uint8_t color[3]; /* sRGB: its own, or the one that is chosen for it */
} BaizeObject;

#define BAIZE_OBJECT_INIT                                                                          \
    {                                                                                              \
        .size = sizeof(BaizeObject)                                                                \
    }

/* A scene's ids run from 1 to this: its cloths, then its colliders, its balls and its table. */
BAIZE_API uint32_t baize_scene_object_count(const BaizeScene *scene);
/* Fills an object that was started from BAIZE_OBJECT_INIT. */
BAIZE_API BaizeStatus baize_scene_object(const BaizeScene *scene, uint32_t id, BaizeObject *object,
                                         BaizeError *error);

/* Where to put the images, which follow each other scene by scene. Those left NULL are not
 * computed. A pixel shows the first surface on the ray through its centre. For cloth that is the
 * mid-surface: the triangles of baize_mesh_triangulate, at the positions that the world gives. */
typedef struct BaizeImagesDef {
    uint32_t size;
    uint64_t pixel_count; /* that each array has room for: scenes * height * width */
    float *depth;         /* m along the optical axis; 0 where there is nothing */
    int32_t *mask;        /* the object's id within its scene; 0 where there is nothing */
    uint8_t *color;       /* red, green and blue, in sRGB */
    float *points;        /* x, y, z in world space; NaN where there is nothing */
} BaizeImagesDef;

#define BAIZE_IMAGES_DEF_INIT                                                                      \
    {                                                                                              \
        .size = sizeof(BaizeImagesDef)                                                             \
    }

/* Renders each scene as it is now. `cameras` is an array: one camera for all the scenes, or one for
 * each, all with the same width and height. The first call compiles the kernels and allocates their
 * buffers, which the world keeps. */
BAIZE_API BaizeStatus baize_world_render(BaizeWorld *world, const BaizePinholeDef *cameras,
                                         uint32_t camera_count, const BaizeImagesDef *images,
                                         BaizeError *error);
/* The same for the members of a batch, on its threads. */
BAIZE_API BaizeStatus baize_batch_render(BaizeBatch *batch, const BaizePinholeDef *cameras,
                                         uint32_t camera_count, const BaizeImagesDef *images,
                                         BaizeError *error);

BAIZE_END_C

#endif
