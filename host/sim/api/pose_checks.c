#include "sim/api/pose_checks.h"

#include "scene/limits.h"

/* Digits that a caller dropped are made up for, but three angles or a zero are no quaternion. */
#define NORM_TOLERANCE 0.1

BaizeStatus check_pose(const double *positions, const double *orientations, size_t k,
                       const char *thing, uint32_t index, BaizeError *error)
{
    for (size_t axis = 0; positions != NULL && axis < 3; ++axis) {
        double value = positions[3 * k + axis];
        if (!(fabs(value) <= SCENE_MAX_COORDINATE)) {
            return FAIL_KEY(error, "positions",
                            "positions has %.12g for %s %u; use %.10g to %.10g m", value, thing,
                            index, -SCENE_MAX_COORDINATE, SCENE_MAX_COORDINATE);
        }
    }
    if (orientations != NULL) {
        Quaternion q = quaternion_at(orientations + 4 * k);
        double norm = sqrt(dot3(q.v, q.v) + q.w * q.w);
        if (!(fabs(norm - 1) <= NORM_TOLERANCE)) {
            return FAIL_KEY(error, "orientations",
                            "orientations has a quaternion of length %.6g for %s %u; use a "
                            "unit quaternion x, y, z, w",
                            norm, thing, index);
        }
    }
    return BAIZE_OK;
}

BaizeStatus check_movable(const BaizeWorld *world, uint32_t collider, BaizeError *error)
{
    TRY(check_index("collider", collider, world->info.collider_count, error));
    if (world->model.rest_colliders.items[collider].collider.is_finger != 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "collider %u is a finger; move its gripper instead", collider);
    }
    return BAIZE_OK;
}
