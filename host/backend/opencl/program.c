#include "backend/opencl/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"

/* A cache entry is named by a hash of everything that the binary depends on. It starts with a
 * checksum, because some drivers crash on a damaged binary. */
static char *entry_path(const ProgramRequest *request)
{
    if (request->cache_folder == NULL) {
        return NULL;
    }
    const BaizeDeviceInfo *info = &request->device->info;
    const char *parts[] = {request->source, request->options, info->name, info->platform,
                           info->driver};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); ++i) {
        key = XXH3_64bits_withSeed(parts[i], strlen(parts[i]), key);
    }
    return text_format("%s/%016" PRIx64 ".bin", request->cache_folder, key);
}

static cl_program load_entry(const ProgramRequest *request, const char *path)
{
    char *data = NULL;
    size_t size = 0;
    uint64_t hash = 0;
    if (file_read_all(path, &data, &size, NULL) != BAIZE_OK || size <= sizeof hash) {
        free(data);
        return NULL;
    }
    memcpy(&hash, data, sizeof hash);
    const unsigned char *binary = (const unsigned char *)data + sizeof hash;
    size -= sizeof hash;
    cl_program program = NULL;
    if (hash == XXH3_64bits(binary, size)) {
        program = opencl.clCreateProgramWithBinary(request->context, 1, &request->device->id, &size,
                                                   &binary, NULL, NULL);
    }
    free(data);
    if (program != NULL && opencl.clBuildProgram(program, 1, &request->device->id, request->options,
                                                 NULL, NULL) != CL_SUCCESS) {
        opencl.clReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* Writes a temporary file and renames it, so that no other process reads half a file. */
static bool replace_file(const char *path, const void *data, size_t size)
{
    char *temporary = text_format("%s.XXXXXX", path);
    int descriptor = -1;
    if (temporary != NULL && file_make_folders(path, NULL) == BAIZE_OK) {
        descriptor = mkstemp(temporary);
    }
    bool written = false;
    if (descriptor >= 0) {
        written = file_write_at(descriptor, data, size, 0) == 0;
        written = close(descriptor) == 0 && written && rename(temporary, path) == 0;
        if (!written) {
            unlink(temporary);
        }
    }
    free(temporary);
    return written;
}

static void save_entry(cl_program program, const char *path)
{
    size_t size = 0;
    if (opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) !=
            CL_SUCCESS ||
        size == 0) {
        return;
    }
    uint64_t hash = 0;
    unsigned char *data = malloc(sizeof hash + size);
    if (data == NULL) {
        return;
    }
    unsigned char *binary = data + sizeof hash;
    if (opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
        CL_SUCCESS) {
        hash = XXH3_64bits(binary, size);
        memcpy(data, &hash, sizeof hash);
        replace_file(path, data, sizeof hash + size);
    }
    free(data);
}

/* The message gets the start of the compiler's log, and a file in the cache all of it. */
static BaizeStatus report_failure(const ProgramRequest *request, cl_program program,
                                  const char *path, BaizeError *error)
{
    size_t size = 0;
    cl_device_id id = request->device->id;
    if (opencl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) !=
        CL_SUCCESS) {
        size = 0;
    }
    char *log = calloc(size + 1, 1);
    if (log == NULL) {
        return FAIL_MEMORY(error);
    }
    if (opencl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL) !=
        CL_SUCCESS) {
        log[0] = '\0';
    }
    char *log_path = path != NULL ? text_format("%s.log", path) : NULL;
    bool saved = log_path != NULL && replace_file(log_path, log, strlen(log));
    error_set(error, BAIZE_DEVICE_FAILED, "", "%s cannot compile the kernels%s%s:\n%s",
              request->device->info.name, saved ? "; its whole log is in " : "",
              saved ? log_path : "", log);
    free(log_path);
    free(log);
    return BAIZE_DEVICE_FAILED;
}

static BaizeStatus compile(const ProgramRequest *request, const char *path, cl_program *program,
                           BaizeError *error)
{
    cl_int code = CL_SUCCESS;
    const char *source = request->source;
    *program = opencl.clCreateProgramWithSource(request->context, 1, &source, NULL, &code);
    TRY(cl_check(code, "clCreateProgramWithSource", error));
    code = opencl.clBuildProgram(*program, 1, &request->device->id, request->options, NULL, NULL);
    if (code == CL_SUCCESS) {
        if (path != NULL) {
            save_entry(*program, path);
        }
        return BAIZE_OK;
    }
    BaizeStatus status = code == CL_BUILD_PROGRAM_FAILURE
                             ? report_failure(request, *program, path, error)
                             : cl_check(code, "clBuildProgram", error);
    opencl.clReleaseProgram(*program);
    *program = NULL;
    return status;
}

BaizeStatus program_build(const ProgramRequest *request, cl_program *program, BaizeError *error)
{
    char *path = entry_path(request);
    *program = path != NULL ? load_entry(request, path) : NULL;
    BaizeStatus status = *program != NULL ? BAIZE_OK : compile(request, path, program, error);
    free(path);
    return status;
}
