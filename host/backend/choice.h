/* Choosing where a world runs. These are pure functions of descriptions: they call no driver. */
#pragma once

#include "baize/world.h"
#include "base/error.h"

/* What a whole batch of scenes asks of a back end. */
typedef struct Workload {
    uint64_t scenes;
    uint64_t particles;
    uint64_t colliding_particles; /* those of them that collide with cloth or a mesh */
    uint64_t balls;
    uint64_t buffer_bytes;         /* a lower bound */
    uint64_t largest_buffer_bytes; /* a lower bound */
} Workload;

/* The work, over the least at which a fast GPU beats `threads` threads of the `cpu` back end. */
double choice_gain_from_gpu(const Workload *workload, uint32_t threads);

typedef enum SelfTest {
    SELF_TEST_NOT_RUN,
    SELF_TEST_EXACT,
    SELF_TEST_INEXACT,
    SELF_TEST_BROKEN /* The driver failed before there was a result. */
} SelfTest;

typedef struct Candidate {
    BaizeDeviceInfo info;
    SelfTest self_test;
    char failure[128]; /* of a broken test: the start of its message */
} Candidate;

typedef struct ChoiceRequest {
    const Candidate *devices; /* by their numbers */
    uint32_t device_count;
    const char *name;        /* BaizeWorldDef.device */
    bool may_use_cpu;        /* whether `cpu` is the fallback, rather than any device that runs */
    Workload workload;       /* of which only the memory counts here */
    double gain;             /* from choice_gain_from_gpu */
    uint32_t argument_bytes; /* of the kernel that takes most */
    uint32_t most_devices;   /* from 1 to BAIZE_MAX_CHOSEN_DEVICES */
} ChoiceRequest;

/* Chooses on the assumption that untested devices are exact. *to_test is a chosen device whose
 * self-test could change the choice, or -1: record that test's result, and choose again. It fails
 * only if `cpu` may not be used, and no device that matches the name can run the kernels. */
BaizeStatus choice_make(const ChoiceRequest *request, BaizeBackendChoice *choice, int *to_test,
                        BaizeError *error);
