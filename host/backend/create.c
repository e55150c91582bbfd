#include "backend/create.h"

#include "backend/cpu/cpu.h"
#include "backend/opencl/devices.h"
#include "backend/opencl/opencl.h"

const char *baize_backend_name(BaizeBackend backend)
{
    static const char *const names[] = {"auto", "opencl", "cpu", "reference"};
    return (unsigned)backend <= BAIZE_BACKEND_REFERENCE ? names[backend] : NULL;
}

BaizeStatus backend_create(const BaizeWorldDef *given, Backend **backend, BaizeError *error)
{
    *backend = NULL;
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    TRY(def_adopt(&def, given, "BaizeWorldDef", error));
    if (baize_backend_name(def.backend) == NULL || (unsigned)def.shape > BAIZE_KERNEL_SHAPE_GPU ||
        (unsigned)def.gl_system > BAIZE_GL_CGL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "back end %d, kernel shape %d or OpenGL system %d does not exist", def.backend,
                    def.shape, def.gl_system);
    }
    if (def.backend == BAIZE_BACKEND_AUTO) {
        bool opencl = def.device != NULL || opencl_has_gpu();
        def.backend = opencl ? BAIZE_BACKEND_OPENCL : BAIZE_BACKEND_CPU;
    }
    BaizeStatus status = def.backend == BAIZE_BACKEND_OPENCL
                             ? opencl_backend_create(&def, backend, error)
                             : cpu_backend_create(&def, backend, error);
    if (status == BAIZE_OK &&
        ((*backend)->device == NULL || (*backend)->driver == NULL || (*backend)->layout == NULL)) {
        status = FAIL_MEMORY(error);
    }
    if (status != BAIZE_OK) {
        backend_destroy(*backend);
        *backend = NULL;
    }
    return status;
}
