/* The back end of baize-work-groups, which work_groups.py runs. It is `cpu`, except that it poses
 * as a GPU and launches the kernels' GPU shape, which the script compiles with counters.
 * Work-groups run one after another. Their items are fibers, and a barrier switches to the next.
 *
 * It writes lines of JSON to the script: the counts of each launch, each rewind of a frame, and
 * requests for a program, which the script answers with the path of a shared library. */
#undef _FORTIFY_SOURCE /* which refuses a longjmp to another stack */

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "backend/backend.h"

#define LOCAL_BYTES (48 << 10)
/* Not a power of two, or the tops of all the stacks would compete for the same cache sets. */
#define STACK_BYTES ((256 << 10) + 576)

typedef void Entry(void *const *buffers, const Work *work, void *local);

typedef struct Span {
    uint64_t work;
    uint64_t depth; /* the longest item between each two barriers, summed */
} Span;

/* What work_groups.cl and the counters refer to. */
#pragma GCC visibility push(default)
struct {
    uint64_t work, bytes, atomics;
} counts;
int group_number(void);
int item_number(void);
int item_count(void);
void end_turn(void);
#pragma GCC visibility pop

static const BackendOps *cpu_ops;
static jmp_buf scheduler;
static jmp_buf fibers[GPU_ITEMS];

static struct {
    Entry *entry;
    void *buffers[BUFFER_COUNT];
    Work work;
    int group, item, items;
    int finished; /* items of this group */
    _Alignas(64) char local[LOCAL_BYTES];
} now;

int group_number(void)
{
    return now.group;
}

int item_number(void)
{
    return now.item;
}

int item_count(void)
{
    return now.items;
}

/* swapcontext would make a system call at every switch. */
static void switch_fiber(jmp_buf from, jmp_buf to)
{
    if (_setjmp(from) == 0) {
        _longjmp(to, 1);
    }
}

void end_turn(void)
{
    switch_fiber(fibers[now.item], scheduler);
}

static void run_fiber(void)
{
    for (;;) {
        end_turn();
        now.entry(now.buffers, &now.work, now.local);
        ++now.finished;
    }
}

static void start_fiber(void)
{
    static char stacks[GPU_ITEMS][STACK_BYTES];
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[now.item], .ss_size = STACK_BYTES};
    context.uc_link = NULL;
    makecontext(&context, run_fiber, 0);
    if (_setjmp(scheduler) == 0) {
        setcontext(&context);
    }
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Runs each item up to its next barrier, and adds that to *span. */
static void run_items(Span *span)
{
    uint64_t longest = 0;
    for (now.item = 0; now.item < now.items; ++now.item) {
        uint64_t before = counts.work;
        switch_fiber(scheduler, fibers[now.item]);
        span->work += counts.work - before;
        longest = larger(longest, counts.work - before);
    }
    span->depth += longest;
}

/* Raises *longest to this group's span. If `groups` share tickets, the first takes them all. So
 * each ticket counts as a group, and each phase as a launch, whose longest is added to *earlier. */
static void run_group(const Tickets *tickets, unsigned groups, Span *longest, Span *earlier)
{
    Span span = {0};
    for (now.finished = 0; now.finished == 0;) {
        unsigned next = tickets->taken;
        run_items(&span);
        *longest = (Span){larger(longest->work, span.work), larger(longest->depth, span.depth)};
        if (tickets->taken != next) {
            span = (Span){0};
            if (next % groups == 0) {
                *earlier = (Span){earlier->work + longest->work, earlier->depth + longest->depth};
                *longest = span;
            }
        }
    }
}

static BaizeStatus find_entry(const Backend *backend, KernelInfo kernel, BaizeError *error)
{
#define PROGRAM_NAME(name, on_lanes) #name,
    static const char *const names[] = {PROGRAMS(PROGRAM_NAME)};
    static void *programs[PROGRAM_COUNT];
    char text[PATH_MAX];
    if (programs[kernel.program] == NULL) {
        printf("{\"program\": \"%s\", \"window_reals\": %d}\n", names[kernel.program],
               machine_window_reals(&backend->machine));
        fflush(stdout);
        if (fgets(text, sizeof text, stdin) == NULL) {
            return FAIL(error, BAIZE_DEVICE_FAILED, "work_groups.py sent no program");
        }
        text[strcspn(text, "\n")] = '\0';
        programs[kernel.program] = dlopen(text, RTLD_NOW);
    }
    snprintf(text, sizeof text, "enter_%s", kernel.name);
    now.entry = programs[kernel.program] ? (Entry *)dlsym(programs[kernel.program], text) : NULL;
    return now.entry != NULL ? BAIZE_OK : FAIL(error, BAIZE_DEVICE_FAILED, "%s", dlerror());
}

static BaizeStatus launch(Backend *backend, const Pass *pass, Work work, BaizeError *error)
{
    KernelInfo kernel = KERNEL_INFO[pass->kernel];
    if ((size_t)pass->scratch * sizeof(float) > LOCAL_BYTES || pass->items > GPU_ITEMS) {
        return FAIL(error, BAIZE_DEVICE_FAILED, "a work-group of %s is too large", kernel.name);
    }
    TRY(find_entry(backend, kernel, error));
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        void *data = NULL;
        TRY(cpu_ops->map(backend, buffer, ACCESS_CHANGE, &data, error));
        now.buffers[buffer] = backend->is_unused[buffer] ? NULL : data;
    }
    now.work = work;
    now.items = pass->items;
    memset(&counts, 0, sizeof counts);
    static const Tickets none;
    const Tickets *tickets =
        pass->kernel == KERNEL_move_impact_zones ? now.buffers[BUFFER_zone_tickets] : &none;
    Span longest = {0};
    Span earlier = {0};
    for (now.group = 0; now.group < pass->tasks; ++now.group) {
        run_group(tickets, (unsigned)pass->tasks, &longest, &earlier);
        if (now.finished < now.items) {
            return FAIL(error, BAIZE_DEVICE_FAILED, "items of %s skip a barrier", kernel.name);
        }
    }
    printf("{\"kernel\": \"%s\", \"frame\": %d, \"substep\": %d, \"groups\": %d, \"work\": %" PRIu64
           ", \"longest\": %" PRIu64 ", \"depth\": %" PRIu64 ", \"bytes\": %" PRIu64
           ", \"atomics\": %" PRIu64 "}\n",
           kernel.name, work.frame, work.substep, pass->tasks, counts.work,
           earlier.work + longest.work, earlier.depth + longest.depth, counts.bytes,
           counts.atomics);
    return BAIZE_OK;
}

static BaizeStatus back_up(Backend *backend, BufferId buffer, bool back, BaizeError *error)
{
    if (back) {
        puts("{\"rewound\": true}");
    }
    return cpu_ops->back_up(backend, buffer, back, error);
}

/* The linker's --wrap sends the library's call of cpu_backend_create to the second. */
typedef BaizeStatus Create(const BaizeWorldDef *def, Backend **backend, BaizeError *error);
Create create_cpu __asm__("__real_cpu_backend_create");
Create create_counter __asm__("__wrap_cpu_backend_create");

/* `threads` stands for the compute units. */
BaizeStatus create_counter(const BaizeWorldDef *def, Backend **backend, BaizeError *error)
{
    static BackendOps ops;
    BaizeWorldDef serial = *def;
    serial.threads = 1;
    TRY(create_cpu(&serial, backend, error));
    cpu_ops = (*backend)->ops;
    ops = *cpu_ops;
    ops.launch = launch;
    ops.back_up = back_up;
    (*backend)->ops = &ops;
    (*backend)->machine = (Machine){.gpu_shape = true,
                                    .shares_tickets = getenv("BAIZE_SHARE_TICKETS") != NULL,
                                    .workers = def->threads > 0 ? def->threads : 1,
                                    .real_bytes = sizeof(float),
                                    .scratch_bytes = LOCAL_BYTES};
    for (now.item = 0; now.item < GPU_ITEMS; ++now.item) {
        start_fiber();
    }
    return BAIZE_OK;
}
