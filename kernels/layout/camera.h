/* Records for taking pictures. kernels/layout.h has the conventions.
 *
 * Camera space is OpenCV's: x right, y down and z forward. The ray of a pixel is (x, y, 1), so the
 * parameter of a point along it is that point's depth. */
#pragma once

/* A cluster is this many neighbouring triangles of one scene. A tile is a square of pixels. */
#define CLUSTER_TRIANGLES 64
#define IMAGE_TILE_SIDE 32
#define IMAGE_TILE_PIXELS (IMAGE_TILE_SIDE * IMAGE_TILE_SIDE)

/* Of the kernels that take a vertex, an object or a cluster for each work-item. */
#define CAMERA_ITEMS 64

/* The units of a checker coordinate in one square. */
#define CHECKER_UNITS 4096

/* What is being rendered. The images of the scenes follow each other, row by row. */
typedef struct RenderJob {
    int width;
    int height;
    int tiles_across;
    int scene_tiles;
    int vertex_count;
    int object_count;
    int cluster_count;
    int wants_depth;
    int wants_mask;
    int wants_color;
} RenderJob;

typedef struct Pinhole {
    Real position[3];
    Real low[3];
    Real axes[3][3];   /* of camera space, in the world */
    Real principal[2]; /* the pixel on the optical axis */
    Real focal;        /* in pixels */
    Real pixel_size;   /* 1 / focal */
    Real near_plane;
    Real far_plane;
    Real sky[3]; /* in camera space: the world's up, */
    Real sun[3]; /* and the direction to the light */
} Pinhole;

typedef struct RenderScene {
    int first_object; /* the one whose id is 1 */
    int object_end;
    int first_cluster;
    int cluster_end;
} RenderScene;

/* The kinds of RenderObject. */
enum {
    RENDER_CLOTH,
    RENDER_COLLIDER,
    RENDER_BALL,
    RENDER_TABLE
};

typedef struct RenderObject {
    int scene;
    int kind;
    int index; /* in `colliders` or `balls`. A table's: that of its bed's size in render_reals. */
    int color; /* 0xRRGGBB */
} RenderObject;

/* Where a vertex's position comes from. */
enum {
    FROM_SLOT,   /* slots[0] */
    FROM_LINK,   /* Cloth that can tear: slots[0] is the index of the slot in triangle_links. */
    FROM_DETAIL, /* `lod`: three slots, and its DetailReals in render_reals */
    FROM_POINT   /* x, y and z in render_reals */
};

typedef struct RenderVertex {
    int scene;
    int source;
    int slots[3];
    int first_real;
    /* In render_fans, which lists corners as 3 * triangle + k: those of this vertex, and of any
     * that is welded to it or may be torn from it. */
    int first_corner;
    int corner_end;
} RenderVertex;

typedef struct RenderTriangle {
    int object; /* -1 for the padding of a scene's last cluster */
    int vertices[3];
    int checker[3][2]; /* each corner's place on the pattern, in CHECKER_UNITS */
} RenderTriangle;

/* A vertex in camera space. */
typedef struct ViewVertex {
    Real position[3];
    Real normal[3];
} ViewVertex;

/* An analytic shape, as the camera sees it. */
typedef struct ViewShape {
    Real shape;      /* a Shape: see colliders/shapes.h */
    Real eye[3];     /* the camera's position, in the shape's own axes */
    Real axes[3][3]; /* those axes, in camera space */
    Real half_size[3];
    Real radius;
} ViewShape;

/* The pixels whose centres something may cover, both ends included. */
typedef struct PixelBox {
    short left;
    short top;
    short right;
    short bottom;
    int outcode; /* a bit for each plane of the frustum that all of it is outside */
} PixelBox;
