/* Whatever kernels/buffer_table.h calls state is compared, kept by snapshots, hashed and saved.
 * Each test goes through the whole table, so a new row is covered as soon as the scene has a use
 * for it. */
#include "sim/state/state_view.h"
#include "support/resuming.h"

#define FOR_STATE(buffer)                                                                          \
    for (BufferId buffer = 0; (buffer) < BUFFER_COUNT; ++(buffer))                                 \
        if (BUFFER_INFO[buffer].life == LIFE_STATE)

static Sim start_scene(int frames)
{
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load(BAIZE_SOURCE_DIR "/tests/support/all_state.yaml", NULL, 0,
                                     &scene, &error));
    Sim sim = sim_of_scene(scene);
    sim_run(&sim, frames);
    return sim;
}

/* Flips the lowest bit of the last item's last number. */
static void flip_bit(const Sim *sim, BufferId buffer)
{
    StateView view = state_view(sim->world, buffer);
    require(view.items > 0, "all_state.yaml has no use for %s", BUFFER_INFO[buffer].name);
    Backend *backend = sim->world->backend;
    void *data = NULL;
    assert_succeeds(backend->ops->map(backend, buffer, ACCESS_CHANGE, &data, &error));
    ((uint32_t *)data)[state_index(&view, view.items - 1, view.numbers - 1)] ^= 1;
    assert_succeeds(backend->ops->unmap(backend, buffer, data, &error));
}

static const char *differing_buffer(const Sim *a, const Sim *b)
{
    const BaizeDifference *difference = NULL;
    assert_succeeds(baize_world_compare(a->world, b->world, &difference, &error));
    return difference != NULL ? difference->field : "none";
}

static void one_flipped_bit_is_named_and_a_snapshot_undoes_it(void **state)
{
    (void)state;
    Sim a = start_scene(4);
    Sim b = start_scene(4);
    BaizeSnapshot *snapshot = NULL;
    assert_succeeds(baize_world_snapshot(a.world, &snapshot, &error));
    assert_succeeds(baize_world_restore(a.world, snapshot, &error));
    FOR_STATE (buffer) {
        assert_succeeds(baize_world_restore(b.world, snapshot, &error));
        assert_string_equal(differing_buffer(&a, &b), "none");
        flip_bit(&b, buffer);
        assert_string_equal(differing_buffer(&a, &b), BUFFER_INFO[buffer].name);
    }
    assert_succeeds(baize_world_restore(b.world, snapshot, &error));
    b.world->host_state.environment.items[0].gravity[0] = 1;
    assert_string_equal(differing_buffer(&a, &b), "host_state");
    baize_snapshot_destroy(snapshot);
    sim_end(&a);
    sim_end(&b);
}

static void the_hash_covers_state_that_has_no_code_of_its_own(void **state)
{
    (void)state;
    Sim sim = start_scene(1);
    int covered = 0;
    FOR_STATE (buffer) {
        if ((BUFFER_INFO[buffer].flags & (DERIVED | OWN_HASH)) == 0) {
            uint64_t before = hash_of(sim.world);
            flip_bit(&sim, buffer);
            require(hash_of(sim.world) != before, "%s is not hashed", BUFFER_INFO[buffer].name);
            ++covered;
        }
    }
    assert_true(covered > 0);
    sim_end(&sim);
}

/* Of ball_sums and sleep_state, only a part lasts from one frame to the next. */
static void a_resumed_world_has_all_the_state_of_the_one_that_was_saved(void **state)
{
    (void)state;
    Sim saved = start_scene(0);
    Sim resumed = start_scene(0);
    run_and_save(&saved, 6);
    assert_succeeds(resume_from(&resumed, "a.ckpt"));
    FOR_STATE (buffer) {
        StateView view = state_view(saved.world, buffer);
        bool is_whole = (BUFFER_INFO[buffer].flags & DERIVED) == 0 && buffer != BUFFER_ball_sums &&
                        buffer != BUFFER_sleep_state;
        void *data[2] = {NULL, NULL};
        for (int side = 0; side < 2; ++side) {
            Backend *backend = (side == 0 ? saved : resumed).world->backend;
            assert_succeeds(backend->ops->map(backend, buffer, ACCESS_READ, &data[side], &error));
        }
        for (size_t n = 0; is_whole && n < view.items * view.numbers; ++n) {
            size_t at = state_index(&view, n / view.numbers, n % view.numbers);
            require(((uint32_t *)data[0])[at] == ((uint32_t *)data[1])[at], "%s is not saved",
                    BUFFER_INFO[buffer].name);
        }
    }
    sim_end(&saved);
    sim_end(&resumed);
}

/* The worlds have gone their own ways before they are taken back, as in `baize compare`. */
static void what_snapshots_leave_out_is_not_blamed(void **state)
{
    (void)state;
    Sim a = start_scene(2);
    Sim b = start_scene(5);
    BaizeSnapshot *snapshot = NULL;
    assert_succeeds(baize_world_snapshot(a.world, &snapshot, &error));
    assert_succeeds(baize_world_restore(a.world, snapshot, &error));
    assert_succeeds(baize_world_restore(b.world, snapshot, &error));
    const BaizeDifference *difference = NULL;
    assert_succeeds(baize_world_find_difference(a.world, b.world, &difference, &error));
    require(difference == NULL, "%s after %s", difference->field, difference->kernel);
    assert_int_equal(baize_world_info(b.world)->frame, 3);
    baize_snapshot_destroy(snapshot);
    sim_end(&a);
    sim_end(&b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(one_flipped_bit_is_named_and_a_snapshot_undoes_it),
        scratch_test(the_hash_covers_state_that_has_no_code_of_its_own),
        scratch_test(a_resumed_world_has_all_the_state_of_the_one_that_was_saved),
        scratch_test(what_snapshots_leave_out_is_not_blamed),
    };
    backend_under_test = on_cpu(1, NULL); /* The host does all this, whatever the back end. */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
