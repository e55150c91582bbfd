#include "io/write/usd_samples.h"

#include <stdlib.h>
#include <string.h>

#include "baize/control.h"

static void put_points(FILE *out, UsdFrame *frame, const double *xyz, uint32_t count)
{
    usd_put_tuples(out, xyz, count, 3);
    frame->extent = usd_extent_of(xyz, count);
}

static BaizeStatus put_own_points(FILE *out, UsdFrame *frame, UsdTrack track, BaizeError *error)
{
    double *xyz = calloc(track.points, 3 * sizeof *xyz);
    BaizeStatus status = xyz != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK && track.kind == TRACK_COLLIDER_POINTS) {
        status = baize_world_read_collider_positions(frame->sample->world, track.index, xyz,
                                                     track.points, error);
    } else if (status == BAIZE_OK) {
        const float *own = frame->sample->xyz +
                           3 * (size_t)baize_scene_cloth_first_vertex(frame->cloths, track.index);
        for (size_t i = 0; i < 3 * (size_t)track.points; ++i) {
            xyz[i] = own[i];
        }
    }
    if (status == BAIZE_OK) {
        put_points(out, frame, xyz, track.points);
    }
    free(xyz);
    return status;
}

static BaizeStatus put_cloth_points(FILE *out, UsdFrame *frame, UsdTrack track, BaizeError *error)
{
    baize_mesh_destroy(frame->torn);
    frame->torn = NULL;
    BaizeWorld *world = frame->sample->world;
    TRY(world != NULL ? baize_world_read_torn_mesh(world, frame->first_cloth + track.index,
                                                   &frame->torn, error)
                      : BAIZE_OK);
    if (frame->torn == NULL) {
        return put_own_points(out, frame, track, error);
    }
    const BaizeMeshDef *torn = baize_mesh_def(frame->torn);
    put_points(out, frame, torn->positions, torn->vertex_count);
    return BAIZE_OK;
}

static BaizeStatus put_pose(FILE *out, const UsdFrame *frame, UsdTrack track, BaizeError *error)
{
    BaizePose pose = {0};
    if (track.kind <= TRACK_COLLIDER_TURN) {
        TRY(baize_world_read_collider(frame->sample->world, track.index, &pose, error));
    } else {
        memcpy(pose.position, frame->balls[track.index].position, sizeof pose.position);
        memcpy(pose.orientation, frame->balls[track.index].orientation, sizeof pose.orientation);
    }
    const double *q = pose.orientation;
    bool is_place = track.kind == TRACK_COLLIDER_PLACE || track.kind == TRACK_BALL_PLACE;
    usd_put_tuple(out, is_place ? pose.position : (const double[]){q[3], q[0], q[1], q[2]},
                  is_place ? 3 : 4);
    return BAIZE_OK;
}

BaizeStatus usd_put_value(FILE *out, UsdFrame *frame, UsdTrack track, BaizeError *error)
{
    switch (track.kind) {
    case TRACK_CLOTH_POINTS:
        return put_cloth_points(out, frame, track, error);
    case TRACK_COLLIDER_POINTS:
        return put_own_points(out, frame, track, error);
    case TRACK_CLOTH_EXTENT:
    case TRACK_COLLIDER_EXTENT:
        usd_put_tuples(out, frame->extent.corners, 2, 3);
        return BAIZE_OK;
    case TRACK_CLOTH_CORNERS:
        if (frame->torn == NULL) {
            return usd_put_whole_corners(out, frame->cloths, track.index, error);
        }
        usd_put_corners(out, baize_mesh_def(frame->torn));
        return BAIZE_OK;
    default:
        return put_pose(out, frame, track, error);
    }
}
