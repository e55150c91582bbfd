/* Posing and deforming colliders between frames, and reading their poses. */
#include "model/colliders/mesh_colliders.h"
#include "scene/limits.h"
#include "sim/api/pose_checks.h"
#include "sim/systems/collider_motion.h"
#include "sim/systems/sleep.h"
#include "sim/systems/upload.h"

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

static BaizeStatus find_deformable(const BaizeWorld *world, uint32_t collider,
                                   const MeshCollider **mesh, BaizeError *error)
{
    TRY(check_index("collider", collider, world->info.collider_count, error));
    *mesh = mesh_collider_of(&world->model, collider);
    if (*mesh == NULL || !(*mesh)->posed.posing.is_deformable) {
        return FAIL_KEY(error, "deformable",
                        "collider %u is rigid or has a cache; to give its vertices, make it a mesh "
                        "with 'deformable: true'",
                        collider);
    }
    return BAIZE_OK;
}

/* Stores the vertices for the end of the coming frame or, if `at_once`, for all three times. */
static BaizeStatus set_vertices(BaizeWorld *world, uint32_t collider, const float *xyz,
                                uint32_t vertex_count, bool at_once, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    const MeshCollider *mesh = NULL;
    TRY(find_deformable(world, collider, &mesh, error));
    TRY(check_vectors(xyz, vertex_count, mesh->vertex_count, RANGE_COORDINATE, error));
    size_t scene = (size_t)mesh->scene;
    Motion pose =
        collider_motion_after(world, collider, at_once ? 0 : world_scene(world, scene)->substeps);
    Quaternion back = quaternion_inverse(pose.orientation);
    size_t plane_bytes = (size_t)world->model.stride * world->backend->machine.real_bytes;
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(deformations)));
    for (size_t v = 0; v < vertex_count; ++v) {
        Vec3 given = vec3(xyz[3 * v], xyz[3 * v + 1], xyz[3 * v + 2]);
        Vec3 local = flush_tiny3(rotated(back, sub(given, pose.at.high)));
        for (size_t plane = at_once ? DEFORMATION_LAST : DEFORMATION_NEXT;
             plane < DEFORMATION_PLANES; plane += 3) {
            world_set_slot_vector(world, (char *)mapped.deformations + plane * plane_bytes,
                                  mesh->first_slot + (int)v, local);
        }
    }
    TRY(backend_unmap(&mapped, BAIZE_OK, error));
    if (at_once) {
        sleep_wake_scene(world, scene);
        world->rest_monitor.is_on = false;
        TRY(world_wake_balls(world, scene, error));
    }
    return upload_replay(world, KERNEL_pose_mesh_colliders, error);
}

BaizeStatus baize_world_move_collider_vertices(BaizeWorld *world, uint32_t collider,
                                               const float *xyz, uint32_t vertex_count,
                                               BaizeError *error)
{
    return set_vertices(world, collider, xyz, vertex_count, false, error);
}

BaizeStatus baize_world_place_collider_vertices(BaizeWorld *world, uint32_t collider,
                                                const float *xyz, uint32_t vertex_count,
                                                BaizeError *error)
{
    return set_vertices(world, collider, xyz, vertex_count, true, error);
}
