#include "cli/common/options/backend_options.h"

#include <stdio.h>
#include <string.h>

#include "cli/common/progress.h"
#include "cli/common/status.h"

static BaizeStatus option_shape(const char *name, const char *text, void *target, BaizeError *error)
{
    static const char *const shapes[] = {
        [BAIZE_KERNEL_SHAPE_AUTO] = "auto",
        [BAIZE_KERNEL_SHAPE_CPU] = "cpu",
        [BAIZE_KERNEL_SHAPE_GPU] = "gpu",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
        if (strcmp(text, shapes[i]) == 0) {
            *(BaizeKernelShape *)target = (BaizeKernelShape)i;
            return BAIZE_OK;
        }
    }
    return FAIL_USAGE(error, "%s is '%s'; use auto, cpu or gpu", name, text);
}

/* `--threads 2` and `cpu,threads=2` are the same setting. */
typedef struct Setting {
    const char *option;
    const char *value_name;
    OptionReader *read;
    size_t offset; /* in BaizeWorldDef */
    unsigned backends;
    const char *help;
} Setting;

#define ON(backend) (1U << (backend))

static const Setting settings_table[] = {
    {"--device", "N|NAME", option_text, offsetof(BaizeWorldDef, device), ON(BAIZE_BACKEND_OPENCL),
     "OpenCL device: its number in 'baize devices', or part\nof its name or its platform's"},
    {"--threads", "N", option_positive, offsetof(BaizeWorldDef, threads),
     ON(BAIZE_BACKEND_CPU) | ON(BAIZE_BACKEND_REFERENCE),
     "threads of cpu and reference (default: one per core)"},
    {"--shape", "auto|cpu|gpu", option_shape, offsetof(BaizeWorldDef, shape),
     ON(BAIZE_BACKEND_OPENCL), "shape of the OpenCL kernels (default: by device type)"},
    {"--simd", "NAME", option_text, offsetof(BaizeWorldDef, simd), ON(BAIZE_BACKEND_CPU),
     "SIMD set of cpu, from 'baize devices' (default: the\nfastest)"},
};

static bool applies(const Setting *setting, BaizeBackend backend)
{
    return backend == BAIZE_BACKEND_AUTO || (setting->backends & ON(backend)) != 0;
}

static BaizeStatus read_setting(const char *option, const char *key, const char *value,
                                BaizeWorldDef *def, BaizeError *error)
{
    for (size_t i = 0; value && i < COUNT_OF(settings_table); ++i) {
        const Setting *setting = &settings_table[i];
        if (strcmp(key, setting->option + strlen("--")) != 0) {
            continue;
        }
        if (!applies(setting, def->backend)) {
            return FAIL_USAGE(error, "%s: the %s back end has no '%s' setting", option,
                              baize_backend_name(def->backend), key);
        }
        char name[64];
        snprintf(name, sizeof name, "%s: %s", option, key);
        return setting->read(name, value, (char *)def + setting->offset, error);
    }
    return FAIL_USAGE(error,
                      "%s: cannot read the setting '%s'; use device=N|NAME, threads=N, "
                      "shape=auto|cpu|gpu or simd=NAME",
                      option, key);
}

static BaizeStatus read_backend_name(const char *option, const char *name, BaizeBackend *backend,
                                     BaizeError *error)
{
    for (BaizeBackend known = BAIZE_BACKEND_AUTO; baize_backend_name(known); ++known) {
        if (strcmp(name, baize_backend_name(known)) == 0) {
            *backend = known;
            return BAIZE_OK;
        }
    }
    return FAIL_USAGE(error, "%s: unknown back end '%s'; use auto, opencl, cpu or reference",
                      option, name);
}

BaizeStatus option_backend(const char *name, const char *text, void *target, BaizeError *error)
{
    BackendChoice *choice = target;
    *choice = (BackendChoice){.def = {0}};
    if (strlen(text) >= sizeof choice->words) {
        return FAIL_USAGE(error, "%s is longer than %zu characters", name,
                          sizeof choice->words - 1);
    }
    snprintf(choice->words, sizeof choice->words, "%s", text);
    char *rest = choice->words;
    char *device = strsep(&rest, ",");
    TRY(read_backend_name(name, strsep(&device, ":"), &choice->def.backend, error));
    if (device) {
        TRY(read_setting(name, "device", device, &choice->def, error));
    }
    while (rest) {
        char *value = strsep(&rest, ",");
        const char *key = strsep(&value, "=");
        TRY(read_setting(name, key, value, &choice->def, error));
    }
    return BAIZE_OK;
}

void backend_add_choice(Options *options, BackendChoice *choice)
{
    options_add(options, "--backend", "BACKEND", option_backend, choice,
                "auto (default: the best GPU if the scene gains from\n"
                "it, or else cpu), opencl, cpu or reference. Settings\n"
                "may follow, as in opencl:1, opencl:pocl,shape=gpu or\n"
                "cpu,threads=4");
}

void backend_add_settings(Options *options, BaizeWorldDef *settings)
{
    for (size_t i = 0; i < COUNT_OF(settings_table); ++i) {
        const Setting *setting = &settings_table[i];
        options_add(options, setting->option, setting->value_name, setting->read,
                    (char *)settings + setting->offset, setting->help);
    }
}

BaizeWorldDef backend_world_def(const BackendChoice *choice, const BaizeWorldDef *settings)
{
    const BaizeWorldDef *own = &choice->def;
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = own->backend;
    def.device = own->device ? own->device : settings->device;
    def.threads = own->threads ? own->threads : settings->threads;
    def.shape = own->shape != BAIZE_KERNEL_SHAPE_AUTO ? own->shape : settings->shape;
    def.simd = own->simd ? own->simd : settings->simd;
    def.forces = settings->forces;
    def.events = settings->events;
    def.profile = settings->profile;
    def.defers_preroll = settings->defers_preroll;
    return def;
}

BaizeStatus backend_create_world(const BackendChoice *choice, const BaizeWorldDef *settings,
                                 const BaizeScene *scene, BaizeWorld **world, BaizeError *error)
{
    BaizeWorldDef def = backend_world_def(choice, settings);
    bool may_compile = def.backend == BAIZE_BACKEND_AUTO || def.backend == BAIZE_BACKEND_OPENCL;
    Progress notice = progress_notice(
        may_compile ? "Setting up (the first run on an OpenCL device compiles its kernels)..."
                    : "Setting up...");
    BaizeStatus status = baize_world_create(scene, &def, world, error);
    progress_clear(&notice);
    return status;
}

void backend_fix(BaizeWorldDef *def, BaizeBackend backend, uint32_t device, DeviceNumber *number)
{
    snprintf(number->text, sizeof number->text, "%u", device);
    def->backend = backend;
    def->device = backend == BAIZE_BACKEND_OPENCL ? number->text : NULL;
}

void backend_warn_unused(const Options *options, BaizeBackend a, BaizeBackend b)
{
    for (size_t i = 0; i < COUNT_OF(settings_table); ++i) {
        const Setting *setting = &settings_table[i];
        if (options_given(options, setting->option) && !applies(setting, a) &&
            !applies(setting, b)) {
            status_warn("%s has no effect on %s%s%s", setting->option, baize_backend_name(a),
                        a == b ? "" : " or ", a == b ? "" : baize_backend_name(b));
        }
    }
}

BackendLabel backend_label(const BaizeWorld *world)
{
    const BaizeWorldInfo *info = baize_world_info(world);
    BackendLabel label;
    snprintf(label.text, sizeof label.text, "%s (%s) on %s", baize_backend_name(info->backend),
             info->layout, info->device);
    return label;
}

void backend_print_reason(FILE *stream, const char *reason)
{
    if (*reason) {
        fprintf(stream, "Because:  %s\n", reason);
    }
}
