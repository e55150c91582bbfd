/* Writing the cloth's positions and velocities.
 *
 * The caller's array is compared with what reading gives, and only the particles that differ are
 * touched. Everything is checked before anything is written. */
#include <stdlib.h>

#include "sim/state/forget.h"
#include "sim/systems/substeps.h"

#include "kernels/display/lod_vertex.h"

#define RANGE_CLOTH_VELOCITY ((Range){-1000, 1000, " m/s"})
/* Beyond this ratio to its rest size, an array is in other units or in another order. */
#define MAX_DISTORTION 10
/* A pinned vertex may be given this far from where it is: in metres, and times its distance from
 * the origin. That covers the caller's rounding. */
#define PIN_SLACK 1e-6
/* A coarse grid is fitted to the vertices nearest its particles by damped Gauss-Seidel. */
#define FIT_ITERATIONS 60
#define FIT_RELAXATION 0.9

typedef struct Particle {
    Vec3 present; /* m or m/s */
    Vec3 change;
    uint32_t vertices; /* that have added to `change` */
    uint32_t cloth;
    bool is_pinned;
} Particle;

typedef struct ClothChange {
    bool is_changed;
    /* Of its edges: */
    double lengths;
    double rest_lengths;
    size_t edges;
} ClothChange;

typedef struct Write {
    BaizeWorld *world;
    bool is_position;
    const float *given;
    float *read;
    Particle *particles; /* per slot */
    bool *is_changed;    /* per slot */
    ClothChange *cloths;
} Write;

static Vec3 vector_at(const float *xyz, size_t vertex)
{
    return vec3(xyz[3 * vertex], xyz[3 * vertex + 1], xyz[3 * vertex + 2]);
}

static Vec3 vertex_change(const Write *write, size_t vertex)
{
    return sub(vector_at(write->given, vertex), vector_at(write->read, vertex));
}

static bool is_zero(Vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* Of a vertex in the model's numbering. */
static Particle *particle_of(const Write *write, uint32_t vertex)
{
    return &write->particles[write->world->model.vertex_slots.items[vertex]];
}

/* The embedding of a caller's vertex, or NULL if a particle stands for it exactly. */
static const Detail *embedding_of(const Lod *lod, uint32_t vertex)
{
    const Detail *detail = lod->details.count > 0 ? &lod->details.items[vertex] : NULL;
    return detail != NULL && detail->corners[0] != detail->corners[1] ? detail : NULL;
}

static BaizeStatus read_particles(const Write *write, BaizeError *error)
{
    BaizeWorld *world = write->world;
    const Model *model = &world->model;
    BufferId buffer = write->is_position ? BUFFER_position : BUFFER_move;
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, ((Mapping){buffer, ACCESS_READ}),
                    READING(inverse_mass)));
    for (uint32_t c = 0; c < model->cloth_plans.count; ++c) {
        size_t scene = (size_t)model->cloth_plans.items[c].ints.scene;
        double factor = write->is_position ? 1 : 1 / world_substep_seconds(world, scene);
        for (uint32_t v = cloth_first_vertex(model, c); v < model->cloth_ends.items[c]; ++v) {
            int slot = model->vertex_slots.items[v];
            write->particles[slot] = (Particle){
                .present = scale(world_slot_vector(world, mapped.data[buffer], slot), factor),
                .cloth = c,
                .is_pinned = backend_real(world->backend, mapped.inverse_mass, (size_t)slot) == 0};
        }
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

/* Fails if a pinned particle's vertex is to be `miss` from where the pin has it. */
static BaizeStatus check_pinned(const Write *write, uint32_t vertex, Vec3 miss, BaizeError *error)
{
    if (write->is_position && !is_zero(vertex_change(write, vertex)) &&
        length_of(miss) > PIN_SLACK * (1 + length_of(vector_at(write->read, vertex)))) {
        return FAIL_KEY(error, "xyz",
                        "vertex %u is held by a pin, and xyz moves it by %.3g m; leave it where it "
                        "is, or move or release the pin",
                        vertex, length_of(miss));
    }
    return BAIZE_OK;
}

/* Gives each particle the mean change of the changed vertices that it stands for. */
static BaizeStatus take_vertices(const Write *write, BaizeError *error)
{
    const Lod *lod = &write->world->model.lod;
    for (uint32_t v = 0; v < write->world->info.vertex_count; ++v) {
        if (embedding_of(lod, v) != NULL || is_zero(vertex_change(write, v))) {
            continue;
        }
        Particle *particle =
            particle_of(write, lod->details.count > 0 ? lod->details.items[v].corners[0] : v);
        Vec3 change = sub(vector_at(write->given, v), particle->present);
        if (particle->is_pinned) {
            TRY(check_pinned(write, v, change, error));
        } else {
            particle->change = add_scaled(particle->change, sub(change, particle->change),
                                          1.0 / ++particle->vertices);
        }
    }
    return BAIZE_OK;
}

/* A coarse grid's particles lie between the vertices. They change so that each one's nearest vertex
 * does as it was told, which is exact for whatever the coarse grid can show. */
static BaizeStatus fit_coarse_grid(const Write *write, uint32_t cloth, BaizeError *error)
{
    const Model *model = &write->world->model;
    bool goes_on = true;
    for (int iteration = 0; goes_on && iteration <= FIT_ITERATIONS; ++iteration) {
        goes_on = false;
        for (uint32_t p = cloth_first_vertex(model, cloth); p < model->cloth_ends.items[cloth];
             ++p) {
            uint32_t vertex = lod_original(&model->lod, p);
            const Detail *detail = embedding_of(&model->lod, vertex);
            if (detail == NULL) {
                continue;
            }
            Vec3 miss =
                sub(vertex_change(write, vertex),
                    detail_blend(detail->reals, particle_of(write, detail->corners[0])->change,
                                 particle_of(write, detail->corners[1])->change,
                                 particle_of(write, detail->corners[2])->change));
            Particle *particle = particle_of(write, p);
            goes_on = goes_on || !is_zero(miss);
            if (!particle->is_pinned) {
                particle->change = add_scaled(particle->change, miss, FIT_RELAXATION);
            } else if (iteration == FIT_ITERATIONS) {
                TRY(check_pinned(write, vertex, miss, error));
            }
        }
    }
    return BAIZE_OK;
}

/* The first pass adds up each cloth's edges, and the second tests each against the mean too, since
 * a sliver's length says little. `slots` maps the edges' ends. */
static BaizeStatus visit_edges(const Write *write, const Edge *edges, size_t count,
                               const int *slots, bool is_testing, BaizeError *error)
{
    for (size_t e = 0; e < count; ++e) {
        const Particle *a = &write->particles[slots[edges[e].a]];
        const Particle *b = &write->particles[slots[edges[e].b]];
        ClothChange *cloth = &write->cloths[a->cloth];
        if (is_zero(a->change) && is_zero(b->change)) {
            continue;
        }
        double length = length_of(sub(add(a->present, a->change), add(b->present, b->change)));
        if (!is_testing) {
            cloth->lengths += length;
            cloth->rest_lengths += edges[e].rest;
            ++cloth->edges;
        } else if (length > MAX_DISTORTION *
                                fmax(edges[e].rest, cloth->rest_lengths / (double)cloth->edges)) {
            return FAIL_KEY(error, "xyz",
                            "xyz stretches an edge of cloth '%s' from %.3g m to %.3g m; check its "
                            "units and the order of its vertices",
                            write->world->model.cloth_plans.items[a->cloth].name, edges[e].rest,
                            length);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus check_edges(const Write *write, BaizeError *error)
{
    const Model *model = &write->world->model;
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(write->world->backend, &mapped, error, READING(triangle_links)));
    BaizeStatus status = BAIZE_OK;
    for (int pass = 0; status == BAIZE_OK && pass < 4; ++pass) {
        status = pass % 2 == 0
                     ? visit_edges(write, model->edges.items, model->edges.count,
                                   model->vertex_slots.items, pass >= 2, error)
                     : visit_edges(write, model->torn_edges.items, model->torn_edges.count,
                                   mapped.triangle_links, pass >= 2, error);
    }
    TRY(backend_unmap(&mapped, status, error));
    for (size_t c = 0; c < model->cloth_plans.count; ++c) {
        if (MAX_DISTORTION * write->cloths[c].lengths < write->cloths[c].rest_lengths) {
            return FAIL_KEY(error, "xyz",
                            "xyz shrinks cloth '%s' to %.3g of its size; check its units",
                            model->cloth_plans.items[c].name,
                            write->cloths[c].lengths / write->cloths[c].rest_lengths);
        }
    }
    return BAIZE_OK;
}

/* Cloth that starts inside colliders is shifted out on a schedule, wherever it is put meanwhile.
 * That does no harm if it only lay on one, by less than its thickness. */
static BaizeStatus check_depenetration(const BaizeWorld *world, const MappedBuffers *mapped,
                                       size_t cloth, BaizeError *error)
{
    const ClothPlan *plan = &world->model.cloth_plans.items[cloth];
    const ScenePlan *scene = world_scene(world, (size_t)plan->ints.scene);
    Depenetration exit;
    backend_read_record(world->backend, mapped->depenetrations, cloth, &exit, sizeof exit);
    ClothReals reals;
    backend_read_record(world->backend, mapped->cloth_reals, cloth, &reals, sizeof reals);
    double left = exit.shift_until - scene_now(world, plan->ints.scene) -
                  (double)scene->preroll * scene->substeps;
    if (left * exit.shift > 2 * reals.radius) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "cloth '%s' started inside a collider, and needs %.0f more frames to leave it; "
                    "step those first, or start it clear",
                    plan->name, ceil(left / scene->substeps));
    }
    return BAIZE_OK;
}

static BaizeStatus check_cloths(const Write *write, BaizeError *error)
{
    const Model *model = &write->world->model;
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(write->world->backend, &mapped, error, READING(tear_counts),
                    READING(depenetrations), READING(cloth_reals)));
    BaizeStatus status = BAIZE_OK;
    for (size_t c = 0; status == BAIZE_OK && c < model->cloth_plans.count; ++c) {
        if (write->cloths[c].is_changed && mapped.tear_counts[c] > 0) {
            status = FAIL(error, BAIZE_INVALID_ARGUMENT,
                          "cloth '%s' has torn, so its vertices no longer place all of it; leave "
                          "them as they are, or restore a snapshot",
                          model->cloth_plans.items[c].name);
        } else if (write->cloths[c].is_changed && write->is_position) {
            status = check_depenetration(write->world, &mapped, c, error);
        }
    }
    return backend_unmap(&mapped, status, error);
}

static BaizeStatus store_particles(const Write *write, BaizeError *error)
{
    BaizeWorld *world = write->world;
    MappedBuffers mapped;
    TRY(write->is_position ? MAP_BUFFERS(world->backend, &mapped, error, WRITING(position),
                                         WRITING(low), WRITING(written_cloths))
                           : MAP_BUFFERS(world->backend, &mapped, error, WRITING(move)));
    for (int slot = 0; slot < world->model.stride; ++slot) {
        const Particle *particle = &write->particles[slot];
        Vec3 value = add(particle->present, particle->change);
        if (write->is_changed[slot] && write->is_position) {
            world_set_slot_vector(world, mapped.position, slot, flush_tiny3(value));
            world_set_slot_vector(world, mapped.low, slot, zero3());
            mapped.written_cloths[particle->cloth] = 1;
            world->may_have_written_cloths = true;
        } else if (write->is_changed[slot]) {
            size_t scene = (size_t)world->model.cloth_plans.items[particle->cloth].ints.scene;
            world_set_slot_vector(world, mapped.move, slot,
                                  flush_tiny3(scale(value, world_substep_seconds(world, scene))));
        }
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

/* This may change a scene's substeps, so it comes before velocities become moves. */
static BaizeStatus disturb_scenes(const Write *write, BaizeError *error)
{
    BaizeWorld *world = write->world;
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        const ScenePlan *plan = world_scene(world, s);
        bool is_changed = false;
        for (size_t c = plan->first_cloth; c < plan->cloth_end; ++c) {
            is_changed = is_changed || write->cloths[c].is_changed;
        }
        if (is_changed) {
            world->rest_monitor.is_on = false;
            TRY(world_disturb(world, s, error));
            TRY(plan->ball_end > plan->first_ball ? world_wake_balls(world, s, error) : BAIZE_OK);
        }
    }
    return BAIZE_OK;
}

/* Zeroes the vertices of lost scenes. Done to both arrays, it leaves those scenes alone, and keeps
 * their NaNs from stopping a write to the others. */
static void blank_lost_scenes(const BaizeWorld *world, float *xyz)
{
    const Model *model = &world->model;
    for (uint32_t c = 0; c < model->cloth_plans.count; ++c) {
        size_t first = first_given_vertex(model, c);
        if (scene_is_lost(world, (size_t)model->cloth_plans.items[c].ints.scene)) {
            memset(xyz + 3 * first, 0,
                   3 * (first_given_vertex(model, c + 1) - first) * sizeof *xyz);
        }
    }
}

static BaizeStatus write_particles(const Write *write, BaizeError *error)
{
    BaizeWorld *world = write->world;
    TRY((write->is_position ? baize_world_read_positions : baize_world_read_velocities)(
        world, write->read, world->info.vertex_count, error));
    blank_lost_scenes(world, write->read);
    TRY(read_particles(write, error));
    TRY(take_vertices(write, error));
    for (uint32_t c = 0; c < world->model.cloth_plans.count; ++c) {
        TRY(fit_coarse_grid(write, c, error));
    }
    bool has_changes = false;
    for (int slot = 0; slot < world->model.stride; ++slot) {
        if (!is_zero(write->particles[slot].change)) {
            write->cloths[write->particles[slot].cloth].is_changed = true;
            write->is_changed[slot] = has_changes = true;
        }
    }
    if (!has_changes) {
        return BAIZE_OK;
    }
    TRY(check_cloths(write, error));
    TRY(write->is_position ? check_edges(write, error) : BAIZE_OK);
    TRY(disturb_scenes(write, error));
    TRY(store_particles(write, error));
    world->has_pair_lists = false;
    return forget_history(world, write->is_changed, write->is_position, error);
}

static BaizeStatus check_and_write(BaizeWorld *world, bool is_position, const float *xyz,
                                   uint32_t vertex_count, BaizeError *error)
{
    TRY(check_vectors(xyz, vertex_count, world->info.vertex_count,
                      is_position ? RANGE_COORDINATE : RANGE_CLOTH_VELOCITY, error));
    TRY(world_check_finite(world, error));
    if (vertex_count == 0 || xyz == NULL) {
        return BAIZE_OK;
    }
    size_t slots = (size_t)world->model.stride;
    const Write write = {world,
                         is_position,
                         xyz,
                         calloc(3 * (size_t)vertex_count, sizeof(float)),
                         calloc(slots, sizeof(Particle)),
                         calloc(slots, sizeof(bool)),
                         calloc(world->model.cloth_plans.count, sizeof(ClothChange))};
    BaizeStatus status = write.read != NULL && write.particles != NULL &&
                                 write.is_changed != NULL && write.cloths != NULL
                             ? write_particles(&write, error)
                             : FAIL_MEMORY(error);
    free(write.read);
    free(write.particles);
    free(write.is_changed);
    free(write.cloths);
    return status;
}

static BaizeStatus write_vectors(BaizeWorld *world, bool is_position, const float *xyz,
                                 uint32_t vertex_count, BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    bool fits = xyz != NULL && vertex_count > 0 && vertex_count == world->info.vertex_count;
    if (!world->is_shared || !fits) {
        return check_and_write(world, is_position, xyz, vertex_count, error);
    }
    size_t bytes = 3 * (size_t)vertex_count * sizeof *xyz;
    float *copy = malloc(bytes);
    if (copy == NULL) {
        return FAIL_MEMORY(error);
    }
    blank_lost_scenes(world, memcpy(copy, xyz, bytes));
    BaizeStatus status = check_and_write(world, is_position, copy, vertex_count, error);
    free(copy);
    return status;
}

BaizeStatus baize_world_write_positions(BaizeWorld *world, const float *xyz, uint32_t vertex_count,
                                        BaizeError *error)
{
    return write_vectors(world, true, xyz, vertex_count, error);
}

BaizeStatus baize_world_write_velocities(BaizeWorld *world, const float *xyz, uint32_t vertex_count,
                                         BaizeError *error)
{
    return write_vectors(world, false, xyz, vertex_count, error);
}
