/* Reading pins and springs. */
#include "sim/state/world.h"

static uint32_t attached_vertices(const Attachment *attachment)
{
    return attachment->is_attached ? (uint32_t)attachment->vertices.count : 0;
}

/* A pin that follows a collider has no path, so its pivot is the centroid of its particles. */
static BaizeStatus read_centroid(BaizeWorld *world, const Attachment *attachment, BaizePose *pose,
                                 BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(position), READING(move)));
    Vec3 position = zero3();
    Vec3 move = zero3();
    FOR_MEMBERS (member, attachment) {
        position = add(position, world_slot_vector(world, mapped.position, member->index));
        move = add(move, world_slot_vector(world, mapped.move, member->index));
    }
    double weight = 1 / (double)attachment->members.count;
    vector_put(pose->position, scale(position, weight));
    vector_put(pose->velocity,
               scale(move, weight / world_substep_seconds(world, attachment->scene)));
    return backend_unmap(&mapped, BAIZE_OK, error);
}

BaizeStatus baize_world_read_pin(BaizeWorld *world, uint32_t pin, BaizePinState *state,
                                 BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(state, error);
    TRY(check_index("pin", pin, world->info.pin_count, error));
    const Attachment *attachment = attachments_find(&world->host_state, BAIZE_DRIVEN_PIN, pin);
    BaizePinState found = {.size = sizeof found,
                           .is_holding = attachment->is_attached,
                           .vertex_count = attached_vertices(attachment)};
    if (attachment->priority > 0) {
        vector_put(found.origin, attachment->origin);
        found.pivot = pose_of(attachment_motion(attachment, scene_now(world, attachment->scene)),
                              attachment->trajectory.rate);
    }
    TRY(attachment->pin.follows && attachment->is_attached
            ? read_centroid(world, attachment, &found.pivot, error)
            : BAIZE_OK);
    return result_deliver(state, &found, "BaizePinState", error);
}

BaizeStatus baize_world_read_pin_vertices(BaizeWorld *world, uint32_t pin, uint32_t *vertices,
                                          uint32_t vertex_count, BaizeError *error)
{
    REQUIRE(world, error);
    TRY(check_index("pin", pin, world->info.pin_count, error));
    const Attachment *attachment = attachments_find(&world->host_state, BAIZE_DRIVEN_PIN, pin);
    TRY(check_capacity(vertices, vertex_count, attached_vertices(attachment),
                       "vertices in that pin", error));
    for (uint32_t k = 0; k < vertex_count; ++k) {
        vertices[k] = lod_original(&world->model.lod, attachment->vertices.items[k]);
    }
    return BAIZE_OK;
}

BaizeStatus baize_world_read_spring(BaizeWorld *world, uint32_t spring, BaizeSpringState *state,
                                    BaizeError *error)
{
    REQUIRE(world, error);
    REQUIRE(state, error);
    TRY(check_index("spring", spring, world->model.joint_indices.count, error));
    JointIndex place = world->model.joint_indices.items[spring];
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(joint_states)));
    JointState joint;
    backend_read_record(world->backend, mapped.joint_states, place.index, &joint, sizeof joint);
    TRY(backend_unmap(&mapped, BAIZE_OK, error));
    double step = world_substep_seconds(world, place.scene);
    const BaizeSpringState found = {sizeof found, joint.is_broken != 0,
                                    joint.tension / (step * step)};
    return result_deliver(state, &found, "BaizeSpringState", error);
}
