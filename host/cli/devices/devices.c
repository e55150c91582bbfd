/* baize devices: what this machine can run on. */
#include <stdio.h>
#include <stdlib.h>

#include "baize/world.h"
#include "base/system.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/output/format.h"
#include "cli/common/status.h"

/* A device that fails its test is a finding to show, not a failure of the listing. */
static void print_self_test(const BaizeWorldDef *def)
{
    uint32_t traits = 0;
    BaizeError error;
    fflush(stdout); /* The test compiles kernels, which takes a while. */
    BaizeStatus status = baize_backend_self_test(def, &traits, &error);
    if (status != BAIZE_OK) {
        printf(status == BAIZE_NO_DEVICE ? "  usable      NO: %s\n"
                                         : "  exact       unknown, the self-test failed: %s\n",
               error.message);
        return;
    }
    printf("  exact       %s\n", traits & BAIZE_TRAIT_SAME_BITS
                                     ? "yes: the same bits as every other exact back end"
                                     : "NO: results will drift from those of other back ends");
    printf("  arithmetic  fma %s, divide %s, square root %s, denormals %s\n",
           traits & BAIZE_TRAIT_EXACT_FMA ? "exact" : "inexact",
           traits & BAIZE_TRAIT_EXACT_DIVIDE ? "exact" : "inexact",
           traits & BAIZE_TRAIT_EXACT_SQRT ? "exact" : "inexact",
           traits & BAIZE_TRAIT_FLUSHES_DENORMALS ? "flushed" : "kept");
}

static BaizeStatus print_cpu(BaizeError *error)
{
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_CPU;
    char *name = system_processor_name();
    if (!name) {
        return FAIL_MEMORY(error);
    }
    printf("cpu: %s\n", name);
    free(name);
    printf("  cores       %u\n  SIMD        ", baize_cpu_cores());
    for (uint32_t i = 0; baize_cpu_simd(i); ++i) {
        printf("%s%s", i ? ", " : "", baize_cpu_simd(i));
    }
    putchar('\n');
    print_self_test(&def);
    return BAIZE_OK;
}

static void print_opencl_device(uint32_t index, const BaizeDeviceInfo *device)
{
    printf("\nopencl:%u: %s\n", index, device->name);
    const char *gpu = device->is_integrated ? "integrated GPU" : "discrete GPU";
    printf("  type        %s, %s\n", device->is_gpu ? gpu : "not a GPU",
           format_count(device->compute_units, "compute unit").text);
    printf("  platform    %s\n", device->platform);
    printf("  driver      %s\n", device->driver);
    printf("  memory      %s, at most %s in one buffer; %s local\n",
           text_bytes(device->memory_bytes).text, text_bytes(device->max_buffer_bytes).text,
           text_bytes(device->local_memory_bytes).text);
    printf("  limits      OpenCL %u.%u, %llu items in a work-group, %llu bytes of arguments\n",
           device->opencl_version / 100, device->opencl_version / 10 % 10,
           (unsigned long long)device->max_group_items,
           (unsigned long long)device->max_argument_bytes);
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    DeviceNumber number;
    backend_fix(&def, BAIZE_BACKEND_OPENCL, index, &number);
    print_self_test(&def);
}

static BaizeStatus print_choice(BaizeError *error)
{
    BaizeBackendChoice choice = BAIZE_BACKEND_CHOICE_INIT;
    TRY(baize_backend_choose(NULL, 1, NULL, 1, &choice, error));
    if (choice.backend == BAIZE_BACKEND_OPENCL) {
        printf("\nauto picks opencl:%u, as %s\n", choice.devices[0], choice.reason);
        puts("A scene that is too small to gain from a GPU stays on cpu.");
    } else {
        printf("\nauto picks cpu, as %s\n", choice.reason);
    }
    return BAIZE_OK;
}

static BaizeStatus print_devices(BaizeError *error)
{
    TRY(print_cpu(error));
    BaizeDeviceList *list = NULL;
    BaizeError hint;
    if (baize_device_list_create(&list, &hint) != BAIZE_OK) {
        printf("\nopencl: %s\n", hint.message);
    }
    for (uint32_t i = 0; list && baize_device_list_get(list, i); ++i) {
        print_opencl_device(i, baize_device_list_get(list, i));
    }
    baize_device_list_destroy(list);
    return print_choice(error);
}

static int devices_main(char *const *arguments)
{
    Options options = {.help = &devices_command.help};
    BaizeError error;
    BaizeStatus status = options_parse(&options, arguments, 0, &error);
    if (status == BAIZE_OK && !options.helped) {
        status = print_devices(&error);
    }
    options_free(&options);
    return status_conclude(status, &error);
}

const Command devices_command = {
    .help.name = "devices",
    .help.summary = "list the back ends and devices, and test their arithmetic",
    .help.synopsis =
        "Usage: baize devices\n"
        "\n"
        "Lists the CPU back end and every OpenCL device, under the names that --backend\n"
        "takes. A short self-test says whether each is exact: whether it gives the same\n"
        "bits as the others. It ends with what --backend auto picks, and why.\n",
    .help.examples = "  baize devices\n"
                     "  baize run scenes/drape.yaml --backend opencl:0\n",
    .main = devices_main,
};
