/* Pool: a table, racks and shots, and the events of a game.
 *
 * The bed is at y = 0, centred on the origin, with its length along x. The head is at -x. */
#ifndef BAIZE_POOL_H
#define BAIZE_POOL_H

#include "baize/base.h"
#include "baize/world.h"

BAIZE_BEGIN_C

/* What becomes of a ball that is pocketed or jumps off. */
typedef enum BaizePockets {
    BAIZE_POCKETS_CLOSED = 0, /* It is put away under the table, and touches nothing more. */
    BAIZE_POCKETS_OPEN = 1,   /* It falls, and collides with whatever is below. */
    BAIZE_POCKETS_NETS = 2,   /* As open; baize_scene_add_nets adds the nets. */
} BaizePockets;

/* A friction between balls: 0.009951 + 0.108 exp(-1.088 s), at a slip of s m/s. */
#define BAIZE_FRICTION_AUTO (-1.0)

typedef struct BaizeTableDef {
    uint32_t size;
    BaizePockets pockets;
    double length; /* m, between the cushions */
    double width;
    double nose_height;  /* m: where a cushion meets a ball */
    double corner_mouth; /* m, between the points of the jaws */
    double side_mouth;
    double corner_jaw; /* degrees, between a cushion's nose and its facing */
    double side_jaw;
    double corner_shelf; /* m, from the mouth to where the bed ends */
    double side_shelf;
    double sliding_friction;
    double rolling_friction;
    double spin_decay;  /* rad/s^2, of a ball's spin about y under Earth's gravity */
    double restitution; /* of the bed */
    double cushion_friction;
    double cushion_restitution;
    double ball_friction; /* between any two balls, or BAIZE_FRICTION_AUTO */
    double color[3];      /* of its cloth */
} BaizeTableDef;

/* A 9-foot table. */
#define BAIZE_TABLE_DEF_INIT                                                                       \
    {                                                                                              \
        .size = sizeof(BaizeTableDef), .length = 2.54, .width = 1.27, .nose_height = 0.03629025,   \
        .corner_mouth = 0.1159, .side_mouth = 0.1286, .corner_jaw = 142, .side_jaw = 104,          \
        .corner_shelf = 0.0413, .side_shelf = 0.0048, .sliding_friction = 0.2,                     \
        .rolling_friction = 0.01, .spin_decay = 10.9, .restitution = 0.5, .cushion_friction = 0.2, \
        .cushion_restitution = 0.85, .ball_friction = BAIZE_FRICTION_AUTO,                         \
        .color = BAIZE_COLOR_AUTO                                                                  \
    }

/* Sets the length and width of "7ft", "8ft" or "9ft". */
BAIZE_API BaizeStatus baize_table_preset_apply(const char *name, BaizeTableDef *table,
                                               BaizeError *error);
/* A scene has one table at most. Set it before adding balls: one that is over the bed with its
 * centre from y = 0 to its radius is then put on the bed. */
BAIZE_API BaizeStatus baize_scene_set_table(BaizeScene *scene, const BaizeTableDef *def,
                                            BaizeError *error);
/* NULL if there is none. */
BAIZE_API const BaizeTableDef *baize_scene_table(const BaizeScene *scene);

#define BAIZE_POCKET_COUNT 6
/* Besides those, a ball's `pocket` can be one of these. */
#define BAIZE_POCKET_NONE (-1)
#define BAIZE_POCKET_OFF BAIZE_POCKET_COUNT /* It jumped off the table. */

/* "head_left", "side_left", "foot_left", "foot_right", "side_right", "head_right" or "off"; NULL
 * for any other number. Left is -z, as seen from the head. */
BAIZE_API const char *baize_pocket_name(int32_t pocket);

/* Where a table's parts are. Points are x and z, in m. */
typedef struct BaizeTableLayout {
    double pockets[BAIZE_POCKET_COUNT][2]; /* the centres of the holes in the bed */
    double pocket_radii[BAIZE_POCKET_COUNT];
    /* Cushion k runs from pocket k to the next: the far end of a facing, the two ends of the nose,
     * and the far end of the other facing. */
    double cushions[BAIZE_POCKET_COUNT][4][2];
    double rail_width;  /* from the nose to the table's edge */
    double rail_height; /* above the bed */
    double bed_thickness;
} BaizeTableLayout;

/* NULL without a table. Valid until the scene changes. */
BAIZE_API const BaizeTableLayout *baize_scene_table_layout(const BaizeScene *scene);

/* Adds six cloths, which hang under the pockets. */
BAIZE_API BaizeStatus baize_scene_add_nets(BaizeScene *scene, BaizeError *error);

typedef enum BaizeGame {
    BAIZE_GAME_EIGHT_BALL = 0,
    BAIZE_GAME_NINE_BALL = 1,
} BaizeGame;

typedef struct BaizeRackDef {
    uint32_t size;
    BaizeGame game;
    double gap;               /* m, between neighbours */
    double noise;             /* m: about how much each gap is wider, by the scene's seed */
    const BaizeBallDef *ball; /* for radius, mass, friction and restitution; NULL: a pool ball */
} BaizeRackDef;

#define BAIZE_RACK_DEF_INIT                                                                        \
    {                                                                                              \
        .size = sizeof(BaizeRackDef)                                                               \
    }

/* Adds the numbered balls in the order of their numbers, with the 1 on the foot spot. A scene that
 * has no ball yet first gets a cue ball, on the head spot. */
BAIZE_API BaizeStatus baize_scene_add_rack(BaizeScene *scene, const BaizeRackDef *def,
                                           BaizeError *error);

/* A shot's time: once every ball in play is at rest. */
#define BAIZE_AT_REST (-1.0)

/* Standard deviations, each in its parameter's unit. The scene's seed draws them. */
typedef struct BaizeShotNoise {
    double speed;
    double aim;
    double elevation;
    double offset[2];
} BaizeShotNoise;

/* Shots are played in the order they are added. */
typedef struct BaizeShotDef {
    uint32_t size;
    uint32_t ball;
    const char *name; /* may be NULL */
    double at;        /* s, or BAIZE_AT_REST */
    double speed;     /* m/s, of the cue */
    double aim;       /* degrees about +y from +x, so 90 is towards -z */
    double elevation; /* degrees that the cue points down */
    double offset[2]; /* radii: the tip from the centre, right and up as the player sees it */
    BaizeShotNoise noise;
    double cue_mass; /* kg */
    double end_mass; /* kg: the cue's effective end mass, which causes squirt */
    double tip_friction;
    double tip_restitution;
} BaizeShotDef;

#define BAIZE_SHOT_DEF_INIT                                                                        \
    {                                                                                              \
        .size = sizeof(BaizeShotDef), .at = BAIZE_AT_REST, .speed = 1, .cue_mass = 0.567,          \
        .end_mass = 0.00567, .tip_friction = 0.6, .tip_restitution = 0.73                          \
    }

BAIZE_API BaizeStatus baize_scene_add_shot(BaizeScene *scene, const BaizeShotDef *def,
                                           BaizeError *error);
BAIZE_API uint32_t baize_scene_shot_count(const BaizeScene *scene);
/* NULL for an index out of range. */
BAIZE_API const BaizeShotDef *baize_scene_shot(const BaizeScene *scene, uint32_t index);

/* Plays a shot at once, ignoring its `at` and its noise. Call this and the next function between
 * frames. Both number balls across the whole batch. */
BAIZE_API BaizeStatus baize_world_strike(BaizeWorld *world, const BaizeShotDef *def,
                                         BaizeError *error);
/* Puts a ball at rest somewhere, and back into play. */
BAIZE_API BaizeStatus baize_world_place_ball(BaizeWorld *world, uint32_t ball,
                                             const double position[3], BaizeError *error);

/* How many of the world's scenes have a ball in play that moves, or a shot still to play. */
BAIZE_API BaizeStatus baize_world_count_busy(BaizeWorld *world, uint32_t *count, BaizeError *error);

typedef enum BaizeEventKind {
    BAIZE_EVENT_STRIKE = 0,  /* other: the shot in its scene, or -1 from baize_world_strike */
    BAIZE_EVENT_MISCUE = 1,  /* a strike whose tip slipped */
    BAIZE_EVENT_SKIP = 2,    /* a shot whose ball was out of play, or driven */
    BAIZE_EVENT_IMPACT = 3,  /* other: a ball with a higher number */
    BAIZE_EVENT_CUSHION = 4, /* other: the cushion */
    BAIZE_EVENT_JAW = 5,     /* other: the cushion whose facing or point was hit */
    BAIZE_EVENT_BOUNCE = 6,  /* other: a collider, or -1 for the bed */
    BAIZE_EVENT_POCKET = 7,  /* other: the pocket */
    BAIZE_EVENT_OFF = 8,     /* It jumped off the table. */
    BAIZE_EVENT_REST = 9,    /* All of a scene's balls in play have stopped; ball is -1. */
} BaizeEventKind;

/* "strike", "miscue", ...; NULL for any other value. */
BAIZE_API const char *baize_event_name(BaizeEventKind kind);

/* Balls and colliders are numbered within their scene, and -1 is none. */
typedef struct BaizeEvent {
    BaizeEventKind kind;
    uint32_t scene;
    int32_t ball;
    int32_t other;
    double time;        /* s */
    double position[3]; /* m, of the ball's centre */
    double
        speed; /* m/s: the closing speed, or the ball's own after a strike or as it leaves play */
} BaizeEvent;

/* The events of the last whole frame, by scene and then by time; NULL past the last, and always
 * without BaizeWorldDef.events. Valid until the next frame ends. */
BAIZE_API const BaizeEvent *baize_world_event(const BaizeWorld *world, uint32_t index);

BAIZE_END_C

#endif
