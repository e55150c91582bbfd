/* Files with other sections than this release writes, made by the layout in docs/formats.md. */
#include <xxhash.h>

#include "support/resuming.h"

#define ENTRY_BYTES 32
#define NAME_BYTES 24

/* The cloth lies on the plane, so every particle has nonzero `supports`. */
static const char SCENE[] = "cloths: [{grid: {particles: [3, 3]}, translate: [0, 0.001, 0]}]\n"
                            "colliders: [{plane: {}}]\nballs: [{position: [5, 1, 0]}]";

/* Saves the scene with `bytes` written into the directory's entry for a section. */
static Sim save_edited(const char *section, size_t offset, const void *bytes, size_t count)
{
    Sim saved = sim_of_scene(scene_from(SCENE));
    run_and_save(&saved, 3);
    char *data = NULL;
    size_t size = 0;
    assert_succeeds(file_read_all("a.ckpt", &data, &size, &error));
    uint64_t sections = 0;
    char *entry = data + size - 16;
    memcpy(&sections, entry, sizeof sections);
    do {
        require(sections-- > 0, "there is no section %s", section);
        entry -= ENTRY_BYTES;
    } while (strcmp(entry, section) != 0);
    memcpy(entry + offset, bytes, count);
    uint64_t checksum = XXH3_64bits(data, size - 8);
    memcpy(data + size - 8, &checksum, sizeof checksum);
    write_bytes("a.ckpt", data, size);
    free(data);
    return saved;
}

static double support_normal_y(const Sim *sim)
{
    const Model *model = &sim->world->model;
    return buffer_real(sim, BUFFER_supports, (size_t)model->stride + model->vertex_slots.items[4]);
}

static void an_unknown_section_is_skipped_and_a_missing_one_is_zero(void **state)
{
    (void)state;
    Sim saved = save_edited("backing", 0, "unknown", 7);
    BaizeScene *scene = scene_from(SCENE);
    Sim resumed = sim_of_scene(scene);
    /* As a preroll would leave it. */
    sim_run(&resumed, 1);
    resumed.world->info.frame = 0;
    assert_near(support_normal_y(&resumed), 1, 1e-6);
    assert_succeeds(resume_from(&resumed, "a.ckpt"));
    assert_near(support_normal_y(&resumed), 0, 0);
    assert_vector(resumed.balls[0].velocity, 0, saved.balls[0].velocity[1], 0);
    sim_end(&saved);
    sim_end(&resumed);
}

static void assert_edit_is_refused(Sim saved, const char *message)
{
    Sim resumed = sim_of_scene(scene_from(SCENE));
    uint64_t before = hash_of(resumed.world);
    assert_refused(resume_from(&resumed, "a.ckpt"), BAIZE_BAD_FILE, message);
    assert_int_equal(hash_of(resumed.world), before);
    sim_end(&saved);
    sim_end(&resumed);
}

static void state_that_cannot_start_at_zero_must_be_there(void **state)
{
    (void)state;
    const char *const needed[] = {"position", "move", "balls", "clocks", "rig"};
    for (size_t i = 0; i < COUNT_OF(needed); ++i) {
        assert_edit_is_refused(save_edited(needed[i], 0, "?", 1), "a part of the state is missing");
    }
}

static void a_directory_that_does_not_fit_the_file_is_refused(void **state)
{
    (void)state;
    const uint64_t numbers[] = {0, 200, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        assert_edit_is_refused(save_edited("low", NAME_BYTES, &numbers[i], 8), "list of sections");
        /* The count follows the last entry. */
        assert_edit_is_refused(save_edited("rig", ENTRY_BYTES, &numbers[i], 8), "list of sections");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_unknown_section_is_skipped_and_a_missing_one_is_zero),
        scratch_test(state_that_cannot_start_at_zero_must_be_there),
        scratch_test(a_directory_that_does_not_fit_the_file_is_refused),
    };
    backend_under_test = on_cpu(1, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
