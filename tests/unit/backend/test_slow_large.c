/* Cloth at the sizes that people use. These sheets never touch themselves, so they are spared the
 * search for contacts. */
#include "support/strip.h"

static void a_fine_strip_stretches_by_hookes_law(void **state)
{
    (void)state;
    backend_under_test = on_cpu(0, NULL);
    assert_strip_hangs_right("grid: {particles: [256, 256]}, self_collision: false", 256);
}

static void a_million_particles_give_the_same_bits(void **state)
{
    (void)state;
    const char *yaml =
        "fps: 2000\nsolver: {substeps: 3}\ncloths: [{grid: {particles: [1024, 1024]}, "
        "self_collision: false,"
        " material: {springs: {structural: rigid, shear: 1}}, velocity: [0, -1, 0]}]\n"
        "colliders: [{sphere: {center: [0, -0.251, 0], radius: 0.25}}]";
    Sim device = sim_on(on_opencl(BAIZE_KERNEL_SHAPE_AUTO), yaml);
    Sim host = sim_on(on_cpu(0, NULL), yaml);
    sim_run(&device, 2);
    sim_run(&host, 2);
    assert_true(stretch_of(&host).max > 1e-4);
    assert_int_equal(hash_of(device.world), hash_of(host.world));
    sim_end(&device);
    sim_end(&host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_fine_strip_stretches_by_hookes_law),
        scratch_test(a_million_particles_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
