/* Changing a world between frames, and reading its pins, colliders and springs.
 *
 * In a batch, objects are numbered through all the scenes, and added pins come last. Snapshots
 * record every change. No change raises the nominal substep count. */
#ifndef BAIZE_CONTROL_H
#define BAIZE_CONTROL_H

#include "baize/base.h"
#include "baize/world.h"

BAIZE_BEGIN_C

/* Adds a pin. It selects vertices by their current positions, or by those at its `begin` if that is
 * later. It cannot select by group or follow a collider. *pin receives its number; `pin` may be
 * NULL. */
BAIZE_API BaizeStatus baize_world_add_pin(BaizeWorld *world, const BaizePinDef *def, uint32_t *pin,
                                          BaizeError *error);
/* Moves a pin's pivot to `position`, in world space, at constant speed over the next frame. */
BAIZE_API BaizeStatus baize_world_move_pin(BaizeWorld *world, uint32_t pin,
                                           const double position[3], BaizeError *error);
/* Releases a pin permanently. Its vertices keep their velocity, and other pins their numbers. */
BAIZE_API BaizeStatus baize_world_release_pin(BaizeWorld *world, uint32_t pin, BaizeError *error);

typedef enum BaizeDriven {
    BAIZE_DRIVEN_PIN = 0,
    BAIZE_DRIVEN_COLLIDER = 1,
    BAIZE_DRIVEN_BALL = 2,
} BaizeDriven;

/* Replaces the path of a pin, a collider or a ball. An offset path continues from the current
 * position, with no jump. A spring path does so in either mode, and keeps the velocity; its offset
 * target is still relative to where the object was attached. A NULL path stops a pin or a collider,
 * and makes a ball dynamic again. */
BAIZE_API BaizeStatus baize_world_set_path(BaizeWorld *world, BaizeDriven kind, uint32_t index,
                                           const BaizePathDef *path, BaizeError *error);

/* Moves colliders from their present poses to these over the next frame, at constant speed and spin
 * and the short way round. They then stay there, and no longer follow their paths.
 *
 * Poses are as baize_world_read_collider reports them: `positions` has x, y and z for each
 * collider, and `orientations` a unit quaternion x, y, z, w, for its rotation from how the scene
 * placed it. Either may be NULL, to keep the present one. A later call for the same collider and
 * frame replaces an earlier one. Each call uploads once, so give all colliders in one. */
BAIZE_API BaizeStatus baize_world_move_colliders(BaizeWorld *world, const uint32_t *colliders,
                                                 const double *positions,
                                                 const double *orientations, uint32_t count,
                                                 BaizeError *error);
/* The same, but the colliders are there at once and at rest, and touch nothing on the way. Pins
 * that follow them jump with them. */
BAIZE_API BaizeStatus baize_world_place_colliders(BaizeWorld *world, const uint32_t *colliders,
                                                  const double *positions,
                                                  const double *orientations, uint32_t count,
                                                  BaizeError *error);

/* Moves the vertices of a mesh collider with `deformable` to `xyz` over the next frame, each at
 * constant speed. They then stay there. `xyz` has x, y and z in world space for each of the mesh's
 * vertices. A collider's pose carries its vertices, so set that first if both change in a frame. */
BAIZE_API BaizeStatus baize_world_move_collider_vertices(BaizeWorld *world, uint32_t collider,
                                                         const float *xyz, uint32_t vertex_count,
                                                         BaizeError *error);
/* The same, but the vertices are there at once and at rest, and touch nothing on the way. */
BAIZE_API BaizeStatus baize_world_place_collider_vertices(BaizeWorld *world, uint32_t collider,
                                                          const float *xyz, uint32_t vertex_count,
                                                          BaizeError *error);

/* Set the cloth's positions or its velocities, laid out as baize_world_read_positions gives them.
 * Each leaves the other as it is, and the rest shape too. A vertex that is given the value just
 * read is left alone, so a scene with no other values keeps every bit of its run.
 *
 * Welded vertices take the mean of their new values. Those that are not simulated, because of `lod`
 * or slivers, follow the others. A hard pin's vertices keep their velocity. In a world that a batch
 * shares, the values for a member that is not finite are ignored.
 *
 * It is an error, and nothing changes, to move a hard pin's vertices, to change cloth that has
 * torn, to make an edge over ten times as long or a cloth ten times as small as at rest, or to give
 * a speed over 1,000 m/s along an axis. docs/bodies.md says how overlaps end. */
BAIZE_API BaizeStatus baize_world_write_positions(BaizeWorld *world, const float *xyz,
                                                  uint32_t vertex_count, BaizeError *error);
BAIZE_API BaizeStatus baize_world_write_velocities(BaizeWorld *world, const float *xyz,
                                                   uint32_t vertex_count, BaizeError *error);

/* `scene` is 0 unless the world is a batch. */
BAIZE_API BaizeStatus baize_world_set_gravity(BaizeWorld *world, uint32_t scene,
                                              const double gravity[3], BaizeError *error);
/* The scene must have air. A wind too strong for the substeps adds a warning. */
BAIZE_API BaizeStatus baize_world_set_wind(BaizeWorld *world, uint32_t scene, const double wind[3],
                                           BaizeError *error);

/* Applies an impulse (N s) to a set of vertices, so that all gain the same velocity. Pinned
 * vertices are ignored. */
BAIZE_API BaizeStatus baize_world_push_vertices(BaizeWorld *world, const uint32_t *vertices,
                                                uint32_t count, const double impulse[3],
                                                BaizeError *error);
/* Applies an impulse (N s) to a ball, at `offset` from its centre, or at the centre if that is
 * NULL. It has no effect on a ball that follows a path. */
BAIZE_API BaizeStatus baize_world_push_ball(BaizeWorld *world, uint32_t ball,
                                            const double impulse[3], const double offset[3],
                                            BaizeError *error);

/* Start each of these states from its INIT macro. They can be read at any substep. */

typedef struct BaizePinState {
    uint32_t size;
    bool is_holding;
    uint32_t vertex_count; /* now pinned, including any that a later pin has taken over */
    /* These are zero until the pin first attaches. */
    double origin[3]; /* m: what its path's positions are added to */
    BaizePose pivot;
} BaizePinState;

#define BAIZE_PIN_STATE_INIT                                                                       \
    {                                                                                              \
        .size = sizeof(BaizePinState)                                                              \
    }

BAIZE_API BaizeStatus baize_world_read_pin(BaizeWorld *world, uint32_t pin, BaizePinState *state,
                                           BaizeError *error);
/* The pinned vertices, in ascending order. vertex_count must be that of the pin's state. */
BAIZE_API BaizeStatus baize_world_read_pin_vertices(BaizeWorld *world, uint32_t pin,
                                                    uint32_t *vertices, uint32_t vertex_count,
                                                    BaizeError *error);

/* A collider's current pose, as baize_scene_collider_pose but with any change made here. */
BAIZE_API BaizeStatus baize_world_read_collider(BaizeWorld *world, uint32_t collider,
                                                BaizePose *pose, BaizeError *error);
/* A mesh collider's current vertices in the solver, as baize_scene_collider_positions. */
BAIZE_API BaizeStatus baize_world_read_collider_positions(BaizeWorld *world, uint32_t collider,
                                                          double *xyz, uint32_t vertex_count,
                                                          BaizeError *error);

typedef struct BaizeSpringState {
    uint32_t size;
    bool is_broken;
    double tension; /* N in the last substep; negative if it pushes */
} BaizeSpringState;

#define BAIZE_SPRING_STATE_INIT                                                                    \
    {                                                                                              \
        .size = sizeof(BaizeSpringState)                                                           \
    }

/* Reads a spring that was added with baize_scene_add_spring. */
BAIZE_API BaizeStatus baize_world_read_spring(BaizeWorld *world, uint32_t spring,
                                              BaizeSpringState *state, BaizeError *error);

/* The force in N that cloth, balls and springs exerted on a pin or a collider, averaged over the
 * last whole frame. A pin's force includes the weight and inertia of its vertices, except where its
 * velocity jumps. Forces are zero before the first frame and after a restore. The world needs
 * BaizeWorldDef.forces. */
BAIZE_API BaizeStatus baize_world_read_pin_force(BaizeWorld *world, uint32_t pin, double force[3],
                                                 BaizeError *error);
BAIZE_API BaizeStatus baize_world_read_collider_force(BaizeWorld *world, uint32_t collider,
                                                      double force[3], BaizeError *error);
/* The torque in N m on a collider, about the position that baize_world_read_collider gives at each
 * substep, and averaged as its force is. It includes the pins that follow the collider, whose
 * forces baize_world_read_pin_force gives separately. */
BAIZE_API BaizeStatus baize_world_read_collider_torque(BaizeWorld *world, uint32_t collider,
                                                       double torque[3], BaizeError *error);

BAIZE_END_C

#endif
