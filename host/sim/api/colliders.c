/* Posing colliders between frames, and reading their poses. */
#include "sim/api/pose_checks.h"
#include "sim/systems/collider_motion.h"

BaizeStatus baize_world_read_collider(BaizeWorld *world, uint32_t collider, BaizePose *pose,
                                      BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(pose, error);
    TRY(check_index("collider", collider, world->info.collider_count, error));
    const Attachment *attachment = world_collider_attachment(world, collider);
    *pose = pose_of(collider_motion(world, collider),
                    attachment != NULL ? attachment->trajectory.rate : 0);
    return BAIZE_OK;
}

/* The arguments of baize_world_move_colliders. */
typedef struct Poses {
    const uint32_t *colliders;
    const double *positions;
    const double *orientations;
    uint32_t count;
} Poses;

typedef BaizeStatus PoseSetter(BaizeWorld *world, uint32_t collider, Vec3 position,
                               Quaternion orientation, BaizeError *error);

static BaizeStatus set_poses(BaizeWorld *world, Poses poses, PoseSetter *set, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    if (poses.count == 0) {
        return BAIZE_OK;
    }
    if (poses.colliders == NULL) {
        return FAIL_KEY(error, "colliders", "colliders is NULL");
    }
    for (size_t k = 0; k < poses.count; ++k) {
        TRY(check_movable(world, poses.colliders[k], error));
        TRY(check_pose(poses.positions, poses.orientations, k, "collider", poses.colliders[k],
                       error));
    }
    BaizeStatus status = BAIZE_OK;
    for (size_t k = 0; status == BAIZE_OK && k < poses.count; ++k) {
        Motion now = collider_motion(world, poses.colliders[k]);
        status =
            set(world, poses.colliders[k],
                poses.positions != NULL ? splat3(poses.positions + 3 * k) : now.at.high,
                poses.orientations != NULL ? normalised(quaternion_at(poses.orientations + 4 * k))
                                           : now.orientation,
                error);
    }
    /* If memory ran out, the device must still agree with the host about the earlier ones. */
    TRY(colliders_commit(world, error));
    return status;
}

BaizeStatus baize_world_move_colliders(BaizeWorld *world, const uint32_t *colliders,
                                       const double *positions, const double *orientations,
                                       uint32_t count, BaizeError *error)
{
    return set_poses(world, (Poses){colliders, positions, orientations, count}, collider_aim,
                     error);
}

BaizeStatus baize_world_place_colliders(BaizeWorld *world, const uint32_t *colliders,
                                        const double *positions, const double *orientations,
                                        uint32_t count, BaizeError *error)
{
    return set_poses(world, (Poses){colliders, positions, orientations, count}, collider_place,
                     error);
}
