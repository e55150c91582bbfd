/* baize devices: what this machine can run on. */
#include <stdio.h>
#include <stdlib.h>

#include "baize/world.h"
#include "base/system.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common/output/format.h"
#include "cli/common/status.h"

/* A device that fails its test is a finding to show, not a failure of the listing. */
static void print_self_test(const BaizeWorldDef *def)
{
    uint32_t traits = 0;
    BaizeError error;
    fflush(stdout); /* The test compiles kernels, which takes a while. */
    if (baize_backend_self_test(def, &traits, &error) != BAIZE_OK) {
        printf("  exact       unknown, the self-test failed: %s\n", error.message);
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
    printf("  type        %s, %s\n", device->is_gpu ? "GPU" : "not a GPU",
           format_count(device->compute_units, "compute unit").text);
    printf("  platform    %s\n", device->platform);
    printf("  driver      %s\n", device->driver);
    printf("  memory      %s, at most %s in one buffer; %s local\n",
           text_bytes(device->memory_bytes).text, text_bytes(device->max_buffer_bytes).text,
           text_bytes(device->local_memory_bytes).text);
    char number[16];
    snprintf(number, sizeof number, "%u", index);
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_OPENCL;
    def.device = number;
    print_self_test(&def);
}

static BaizeStatus print_devices(BaizeError *error)
{
    TRY(print_cpu(error));
    BaizeDeviceList *list = NULL;
    BaizeError hint;
    if (baize_device_list_create(&list, &hint) != BAIZE_OK) {
        printf("\nopencl: %s\n", hint.message);
    }
    char picked[48] = "";
    for (uint32_t i = 0; list && baize_device_list_get(list, i); ++i) {
        const BaizeDeviceInfo *device = baize_device_list_get(list, i);
        print_opencl_device(i, device);
        if (device->is_gpu && !*picked) {
            snprintf(picked, sizeof picked, "opencl:%u, the first GPU", i);
        }
    }
    printf("\nauto picks %s\n", *picked ? picked : "cpu, as there is no OpenCL GPU");
    baize_device_list_destroy(list);
    return BAIZE_OK;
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
        "bits as the others.\n",
    .help.examples = "  baize devices\n"
                     "  baize run scenes/drape.yaml --backend opencl:0\n",
    .main = devices_main,
};
