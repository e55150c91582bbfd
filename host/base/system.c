#include "base/system.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

/* The first two numbers in a file of the kernel's; 0 for one that is missing or says "max". */
static void read_limits(const char *path, uint64_t limits[2])
{
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (file != NULL) {
        if (fgets(line, sizeof line, file) == NULL) {
            line[0] = '\0';
        }
        fclose(file);
    }
    char *rest = line;
    limits[0] = strtoull(rest, &rest, 10);
    limits[1] = strtoull(rest, &rest, 10);
}

uint32_t system_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cores = CPU_COUNT(&allowed);
    }
#endif
    uint64_t quota[2]; /* microseconds of CPU time, and of the period they are granted in */
    read_limits("/sys/fs/cgroup/cpu.max", quota);
    if (quota[0] > 0 && quota[1] > 0 && quota[0] / quota[1] < (uint64_t)cores) {
        cores = (long)((quota[0] + quota[1] - 1) / quota[1]);
    }
    return cores > 0 ? (uint32_t)cores : 1;
}

uint64_t system_memory_bytes(void)
{
    long pages = sysconf(_SC_PHYS_PAGES);
    uint64_t bytes = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
    uint64_t limit[2];
    read_limits("/sys/fs/cgroup/memory.max", limit);
    return limit[0] > 0 && limit[0] < bytes ? limit[0] : bytes;
}

uint64_t system_peak_memory_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage); /* It fails only for bad arguments. */
    return (uint64_t)usage.ru_maxrss * 1024;
}

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

char *system_processor_name(void)
{
    char line[256];
    const char *name = "unknown processor";
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (file != NULL) {
        while (fgets(line, sizeof line, file) != NULL) {
            const char *colon = strstr(line, ": ");
            if (strncmp(line, "model name", strlen("model name")) == 0 && colon != NULL) {
                name = colon + 2;
                break;
            }
        }
        fclose(file);
    }
    return text_format("%.*s", (int)strcspn(name, "\n"), name);
}

char *system_cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    if (cache != NULL && cache[0] == '/') {
        return text_format("%s/baize", cache);
    }
    const char *home = getenv("HOME");
    return home != NULL && home[0] == '/' ? text_format("%s/.cache/baize", home) : NULL;
}
