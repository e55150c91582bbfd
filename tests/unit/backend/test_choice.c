/* The choice of a device, from made-up lists. tests/cli/test_auto.py makes it with a driver. */
#include "support/io_checks.h"

#include "backend/choice.h"
#include "model/size.h"

#define GB (1ULL << 30)
#define ARGUMENT_BYTES 600

/* It meets every limit that OpenCL 1.2 promises, and no more. */
static Candidate discrete(const char *name, uint32_t compute_units)
{
    return (Candidate){.info = {.name = name,
                                .platform = "Made Up",
                                .is_gpu = true,
                                .compute_units = compute_units,
                                .memory_bytes = 8 * GB,
                                .max_buffer_bytes = 2 * GB,
                                .local_memory_bytes = 32768,
                                .max_argument_bytes = 1024,
                                .max_group_items = 256,
                                .opencl_version = 120,
                                .is_available = true,
                                .has_compiler = true},
                       .self_test = SELF_TEST_EXACT};
}

static Candidate integrated(const char *name, uint32_t compute_units)
{
    Candidate device = discrete(name, compute_units);
    device.info.is_integrated = true;
    device.info.memory_bytes = 64 * GB;
    device.info.max_buffer_bytes = 16 * GB;
    return device;
}

static Candidate processor(void)
{
    Candidate device = discrete("cores", 128);
    device.info.is_gpu = false;
    device.info.platform = "Portable Computing Language";
    return device;
}

static ChoiceRequest request_for(const Candidate *devices, uint32_t count, bool may_use_cpu,
                                 const char *name)
{
    return (ChoiceRequest){.devices = devices,
                           .device_count = count,
                           .name = name,
                           .may_use_cpu = may_use_cpu,
                           .gain = 100,
                           .argument_bytes = ARGUMENT_BYTES,
                           .most_devices = 1};
}

#define AUTO(devices) request_for(devices, COUNT_OF(devices), true, NULL)
#define OPENCL(devices, name) request_for(devices, COUNT_OF(devices), false, name)
#define CPU (-1)

static BaizeBackendChoice choice;
static int to_test;

static BaizeStatus choose(ChoiceRequest request)
{
    return choice_make(&request, &choice, &to_test, &error);
}

/* The best device's number, or CPU. */
static int chosen(ChoiceRequest request)
{
    assert_succeeds(choose(request));
    assert_int_equal(choice.backend,
                     choice.device_count > 0 ? BAIZE_BACKEND_OPENCL : BAIZE_BACKEND_CPU);
    return choice.device_count > 0 ? (int)choice.devices[0] : CPU;
}

static void a_discrete_gpu_beats_an_integrated_one_that_is_first_and_larger(void **state)
{
    (void)state;
    const Candidate devices[] = {integrated("built in", 96), processor(), discrete("card", 20)};
    assert_int_equal(chosen(AUTO(devices)), 2);
    assert_string_equal(choice.reason, "it is the only suitable discrete GPU");
    assert_int_equal(chosen(OPENCL(devices, NULL)), 2);
    assert_int_equal(chosen(request_for(devices, 2, true, NULL)), 0);
    assert_string_equal(choice.reason, "it is the only suitable integrated GPU");
}

static void the_larger_wins_by_units_then_memory_then_order(void **state)
{
    (void)state;
    Candidate devices[] = {discrete("a", 28), discrete("b", 68), discrete("c", 68)};
    devices[0].info.memory_bytes = 24 * GB;
    assert_int_equal(chosen(AUTO(devices)), 1);
    assert_string_equal(choice.reason, "it is the largest of 3 suitable discrete GPUs");
    devices[2].info.memory_bytes = 12 * GB;
    assert_int_equal(chosen(AUTO(devices)), 2);
    /* Intel's execution units are far smaller than other vendors' compute units. */
    devices[0].info.compute_units = 128;
    assert_int_equal(chosen(AUTO(devices)), 0);
    devices[0].info.vendor_id = 0x8086;
    assert_int_equal(chosen(AUTO(devices)), 2);
}

static void with_no_gpu_auto_takes_the_cpu(void **state)
{
    (void)state;
    Candidate devices[] = {processor(), processor()};
    devices[1].info.compute_units *= 4;
    for (uint32_t count = 0; count <= 2; ++count) {
        assert_int_equal(chosen(request_for(devices, count, true, NULL)), CPU);
        assert_string_equal(choice.reason, "there is no OpenCL GPU");
    }
    assert_int_equal(chosen(OPENCL(devices, NULL)), 0);
    assert_refused(choose(request_for(devices, 0, false, NULL)), BAIZE_NO_DEVICE, "has none");
}

/* `faulty` would be the best but for its fault, which the reason must name. */
static void check_passed_over(Candidate faulty, Workload workload, const char *fault, bool runs)
{
    const Candidate devices[] = {faulty, integrated("built in", 8)};
    ChoiceRequest request = AUTO(devices);
    request.workload = workload;
    assert_int_equal(chosen(request), 1);
    assert_contains(choice.reason, "integrated GPU; opencl:0 (card) ");
    assert_contains(choice.reason, fault);
    request.may_use_cpu = false;
    assert_int_equal(chosen(request), 1);

    request.device_count = 1;
    assert_int_equal(choose(request), runs ? BAIZE_OK : BAIZE_NO_DEVICE);
    assert_contains(runs ? choice.reason : error.message, fault);
    request.name = "0";
    assert_int_equal(choose(request), runs ? BAIZE_OK : BAIZE_NO_DEVICE);

    request.name = NULL;
    request.may_use_cpu = true;
    assert_int_equal(chosen(request), CPU);
    assert_contains(choice.reason, "no GPU is suitable; opencl:0 (card) ");
    assert_contains(choice.reason, fault);
}

static void a_device_that_cannot_run_the_kernels_is_passed_over_or_refused(void **state)
{
    (void)state;
    const char *const faults[] = {"has OpenCL 1.1, and baize needs 1.2",
                                  "has no OpenCL C compiler",
                                  "unavailable",
                                  "allows 599 bytes of kernel arguments, and baize needs 600",
                                  "allows 16384 bytes of local memory, and baize needs 32768",
                                  "allows 16 items in a work-group"};
    Candidate devices[COUNT_OF(faults)];
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        devices[i] = discrete("card", 80);
    }
    devices[0].info.opencl_version = 110;
    devices[1].info.has_compiler = false;
    devices[2].info.is_available = false;
    devices[3].info.max_argument_bytes = ARGUMENT_BYTES - 1;
    devices[4].info.local_memory_bytes = 16384;
    devices[5].info.max_group_items = 16;
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        check_passed_over(devices[i], (Workload){0}, faults[i], false);
    }
    devices[3].info.max_argument_bytes = ARGUMENT_BYTES;
    assert_int_equal(chosen(AUTO(devices)), 3);
}

static void a_device_that_fails_its_self_test_is_a_last_resort(void **state)
{
    (void)state;
    Candidate device = discrete("card", 80);
    device.self_test = SELF_TEST_INEXACT;
    check_passed_over(device, (Workload){0}, "fails the arithmetic self-test", true);
    device.self_test = SELF_TEST_BROKEN;
    strcpy(device.failure, "no context");
    check_passed_over(device, (Workload){0}, "cannot run the self-test (no context)", true);
}

static void a_device_with_too_little_memory_is_a_last_resort(void **state)
{
    (void)state;
    const Candidate devices[] = {discrete("card", 80)};
    check_passed_over(devices[0], (Workload){.buffer_bytes = 7 * GB}, "has 8.6 GB of memory", true);
    check_passed_over(devices[0], (Workload){.largest_buffer_bytes = 2 * GB + 1},
                      "allows 2.1 GB in one buffer", true);
    ChoiceRequest request = AUTO(devices);
    request.workload = (Workload){.buffer_bytes = 2 * GB, .largest_buffer_bytes = 2 * GB};
    assert_int_equal(chosen(request), 0);
}

static void only_devices_about_to_be_chosen_are_tested(void **state)
{
    (void)state;
    Candidate devices[] = {integrated("a", 8), discrete("b", 20), discrete("c", 80)};
    for (size_t i = 0; i < COUNT_OF(devices); ++i) {
        devices[i].self_test = SELF_TEST_NOT_RUN;
    }
    assert_int_equal(chosen(OPENCL(devices, "2")), 2);
    assert_int_equal(to_test, -1); /* No result could change that choice. */
    assert_int_equal(chosen(OPENCL(devices, NULL)), 2);
    assert_int_equal(to_test, 2);
    devices[2].self_test = SELF_TEST_INEXACT;
    assert_int_equal(chosen(AUTO(devices)), 1);
    assert_int_equal(to_test, 1);
    devices[1].self_test = SELF_TEST_EXACT;
    assert_int_equal(chosen(AUTO(devices)), 1);
    assert_int_equal(to_test, -1);
    assert_int_equal(chosen(request_for(devices, 1, true, NULL)), 0);
    assert_int_equal(to_test, 0);
}

static void a_name_selects_the_best_device_that_it_matches(void **state)
{
    (void)state;
    const Candidate devices[] = {integrated("Acme Thin", 8), discrete("Acme Wide", 20),
                                 discrete("Other", 80), processor()};
    assert_int_equal(chosen(OPENCL(devices, "acme")), 1);
    assert_string_equal(choice.reason, "it is the only suitable discrete GPU of that name");
    assert_int_equal(chosen(OPENCL(devices, "0")), 0);
    assert_string_equal(choice.reason, "");
    assert_int_equal(chosen(OPENCL(devices, "PoCL")), 3);
    assert_refused(choose(OPENCL(devices, "4")), BAIZE_NO_DEVICE,
                   "no OpenCL device '4'; this machine has 0: Acme Thin; 1: Acme Wide; 2: ");
}

static void many_worlds_get_the_suitable_gpus_of_the_best_kind(void **state)
{
    (void)state;
    Candidate devices[] = {integrated("a", 8), discrete("b", 20), discrete("c", 99),
                           discrete("d", 80),  processor(),       processor()};
    devices[1].self_test = SELF_TEST_NOT_RUN;
    devices[2].self_test = SELF_TEST_INEXACT;
    ChoiceRequest request = AUTO(devices);
    request.most_devices = BAIZE_MAX_CHOSEN_DEVICES;
    assert_succeeds(choose(request));
    assert_indices(choice.devices, choice.device_count, 3, 1);
    assert_int_equal(to_test, 1);
    request.may_use_cpu = false;
    request.name = "cores";
    assert_succeeds(choose(request));
    assert_indices(choice.devices, choice.device_count, 4);
}

static void a_long_list_of_faults_is_cut_short(void **state)
{
    (void)state;
    Candidate devices[100];
    for (size_t i = 0; i < COUNT_OF(devices); ++i) {
        devices[i] = discrete("card", 80);
        devices[i].info.has_compiler = i == 99;
    }
    assert_int_equal(chosen(AUTO(devices)), 99);
    assert_int_equal(strlen(choice.reason), BAIZE_REASON_BYTES - 1);
}

static Workload workload_of(const char *yaml, uint32_t copies)
{
    BaizeScene *scene = NULL;
    write_text("scene.yaml", yaml);
    assert_succeeds(baize_scene_load("scene.yaml", NULL, 0, &scene, &error));
    Workload workload = model_workload((const BaizeScene *const *)&scene, 1, copies);
    baize_scene_destroy(scene);
    return workload;
}

static void a_workload_counts_the_whole_batch(void **state)
{
    (void)state;
    Workload workload = workload_of("cloths:\n"
                                    "- {grid: {particles: [5, 4]}, self_collision: true}\n"
                                    "- {grid: {particles: [3, 3]}, self_collision: false}\n"
                                    "balls: [{position: [0, 5, 0]}]\n",
                                    10);
    assert_int_equal(workload.scenes, 10);
    assert_int_equal(workload.particles, 290);
    assert_int_equal(workload.colliding_particles, 200);
    assert_int_equal(workload.balls, 10);
}

static void work_near_the_threshold_needs_a_gpu_that_fuses_passes(void **state)
{
    (void)state;
    Candidate devices[] = {discrete("card", 60)};
    ChoiceRequest request = AUTO(devices);
    request.gain = 1.1;
    assert_int_equal(chosen(request), CPU);
    assert_string_equal(choice.reason, "the scene is too small to gain from opencl:0 (card)");
    devices[0].info.vendor_id = 0x10DE;
    assert_int_equal(chosen(request), 0);
    devices[0].info.is_integrated = true;
    assert_int_equal(chosen(request), CPU);
    request.may_use_cpu = false;
    assert_int_equal(chosen(request), 0);
}

/* The cases are far from the threshold, which is a matter of tuning. */
static void only_large_work_gains_from_a_gpu(void **state)
{
    (void)state;
    const struct {
        const char *yaml;
        uint32_t copies;
        bool gains;
    } cases[] = {{"cloths: [{grid: {particles: [8, 8]}}]", 1, false},
                 {"cloths: [{grid: {particles: [8, 8]}}]", 10000, true},
                 {"cloths: [{grid: {particles: [1024, 1024]}}]", 1, true},
                 {"{table: 9ft, rack: {}}", 1, false},
                 {"{table: 9ft, rack: {}}", 100000, true}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        Workload workload = workload_of(cases[i].yaml, cases[i].copies);
        for (uint32_t threads = 1; threads <= 64; threads *= 4) {
            require((choice_gain_from_gpu(&workload, threads) >= 1) == cases[i].gains,
                    "case %zu, on %u threads", i, threads);
        }
    }
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    BaizeStatus bad = BAIZE_INVALID_ARGUMENT;
    choice = (BaizeBackendChoice)BAIZE_BACKEND_CHOICE_INIT;
    assert_refused(baize_backend_choose(NULL, 0, NULL, 1, &choice, &error), bad, "copies is 0");
    assert_refused(baize_backend_choose(NULL, 1, NULL, 0, &choice, &error), bad, "devices is 0");
    assert_refused(baize_backend_choose(NULL, 1, NULL, 65, &choice, &error), bad, "at most 64");
    assert_refused(baize_backend_choose(NULL, 1, NULL, 1, NULL, &error), bad, "choice is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_discrete_gpu_beats_an_integrated_one_that_is_first_and_larger),
        cmocka_unit_test(the_larger_wins_by_units_then_memory_then_order),
        cmocka_unit_test(with_no_gpu_auto_takes_the_cpu),
        cmocka_unit_test(a_device_that_cannot_run_the_kernels_is_passed_over_or_refused),
        cmocka_unit_test(a_device_that_fails_its_self_test_is_a_last_resort),
        cmocka_unit_test(a_device_with_too_little_memory_is_a_last_resort),
        cmocka_unit_test(only_devices_about_to_be_chosen_are_tested),
        cmocka_unit_test(a_name_selects_the_best_device_that_it_matches),
        cmocka_unit_test(many_worlds_get_the_suitable_gpus_of_the_best_kind),
        cmocka_unit_test(a_long_list_of_faults_is_cut_short),
        cmocka_unit_test(work_near_the_threshold_needs_a_gpu_that_fuses_passes),
        scratch_test(a_workload_counts_the_whole_batch),
        scratch_test(only_large_work_gains_from_a_gpu),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
