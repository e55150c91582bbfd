#include "sim/systems/collider_motion.h"

#include "sim/systems/attachments.h"
#include "sim/systems/sleep.h"
#include "sim/systems/upload.h"

/* In metres and in radians. A pose that was read and given back differs by its rounding, which must
 * not count as motion: that would keep cloth awake. */
#define NO_MOTION 1e-9

Motion collider_motion_after(const BaizeWorld *world, uint32_t collider, double ticks)
{
    const RestCollider *rest = &world->model.rest_colliders.items[collider];
    const Attachment *attachment = world_collider_attachment(world, collider);
    if (attachment == NULL) {
        Motion motion = no_motion();
        motion.at.high = splat3(rest->middle);
        return motion;
    }
    return attachment_collider_motion(attachment, scale(collider_center_offset(rest), -1),
                                      scene_now(world, attachment->scene) + ticks);
}

Motion collider_motion(const BaizeWorld *world, uint32_t collider)
{
    return collider_motion_after(world, collider, 0);
}

/* Replaces the collider's path by a standstill at this pose. Each pose is stored afresh, so no
 * error builds up from frame to frame. The tracks keep their memory for the next one. */
static BaizeStatus hold_at(BaizeWorld *world, uint32_t collider, Vec3 position,
                           Quaternion orientation, BaizeError *error)
{
    if (world_collider_attachment(world, collider) == NULL) {
        TRY(attachments_add_body(world, BAIZE_DRIVEN_COLLIDER, collider, NULL, error));
        Attachment *added = world_collider_attachment(world, collider);
        added->priority = next_priority(&world->host_state, added->scene);
    }
    const RestCollider *rest = &world->model.rest_colliders.items[collider];
    Attachment *attachment = world_collider_attachment(world, collider);
    Trajectory *trajectory = &attachment->trajectory;
    Trajectory still = {.rate = trajectory->rate, .intervals = trajectory->intervals};
    still.intervals.count = 0;
    for (int track = 0; track < TRACK_COUNT; ++track) {
        still.tracks[track] = trajectory->tracks[track];
        still.tracks[track].count = 0;
    }
    *trajectory = still;
    attachment->had_path = attachment->is_attached = true;
    attachment->is_from_scene = false;
    attachment->start_pivot = splat3(rest->middle);
    attachment->pivot_offset = zero3();
    attachment->origin = position;
    attachment->orientation = normalised(orientation);
    attachment->members.items->arm = rotated(attachment->orientation, collider_center_offset(rest));
    return BAIZE_OK;
}

/* What takes a collider from one pose to another: a displacement and a rotation vector. */
typedef struct Change {
    Vec3 of[TRACK_COUNT];
    bool has[TRACK_COUNT];
} Change;

static Change change_between(Motion from, Vec3 position, Quaternion orientation)
{
    Change change;
    change.of[TRACK_POSITION] = sub(position, from.at.high);
    change.of[TRACK_ROTATION] =
        rotation_vector(followed_by(quaternion_inverse(from.orientation), orientation));
    for (int track = 0; track < TRACK_COUNT; ++track) {
        change.has[track] = length_of(change.of[track]) > NO_MOTION;
    }
    return change;
}

/* A collider that has never moved stays static. That is cheaper, and moving ones yield to it. */
static bool stays_static(const BaizeWorld *world, uint32_t collider, Change change)
{
    return world_collider_attachment(world, collider) == NULL && !change.has[TRACK_POSITION] &&
           !change.has[TRACK_ROTATION];
}

BaizeStatus collider_aim(BaizeWorld *world, uint32_t collider, Vec3 position,
                         Quaternion orientation, BaizeError *error)
{
    Motion from = collider_motion(world, collider);
    Change change = change_between(from, position, orientation);
    if (stays_static(world, collider, change)) {
        return BAIZE_OK;
    }
    /* Of the two quaternions for the start, this one ends with the sign that was given. */
    Quaternion start = from.orientation;
    if (dot3(start.v, orientation.v) + start.w * orientation.w < 0) {
        start = quaternion(scale(start.v, -1), -start.w);
    }
    TRY(hold_at(world, collider, change.has[TRACK_POSITION] ? from.at.high : position,
                change.has[TRACK_ROTATION] ? start : orientation, error));
    Attachment *attachment = world_collider_attachment(world, collider);
    double now = scene_now(world, attachment->scene);
    Interval frame = {now, now + world_scene(world, (size_t)attachment->scene)->substeps};
    for (int track = 0; track < TRACK_COUNT; ++track) {
        Vec3 whole = change.of[track];
        TRY(change.has[track] ? track_append(&attachment->trajectory.tracks[track],
                                             segment_of_cubic(frame, zero3(), whole, whole, whole),
                                             frame.end, error)
                              : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus collider_place(BaizeWorld *world, uint32_t collider, Vec3 position,
                           Quaternion orientation, BaizeError *error)
{
    Change change = change_between(collider_motion(world, collider), position, orientation);
    if (stays_static(world, collider, change)) {
        return BAIZE_OK;
    }
    TRY(hold_at(world, collider, position, orientation, error));
    /* Sleep and rest detection see only what sweeps. */
    if (change.has[TRACK_POSITION] || change.has[TRACK_ROTATION]) {
        sleep_wake_scene(world, (size_t)world_collider_attachment(world, collider)->scene);
        world->rest_monitor.is_on = false;
    }
    return BAIZE_OK;
}

BaizeStatus colliders_commit(BaizeWorld *world, BaizeError *error)
{
    world->has_pair_lists = false;
    return upload_host_state(world, error);
}
