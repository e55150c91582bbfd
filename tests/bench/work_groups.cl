/* The program PROGRAM, with OpenCL's built-in functions and an entry to each kernel, so that
 * work_groups.c can run it. Each built-in becomes one instruction of LLVM IR. */

__attribute__((const)) int group_number(void);
__attribute__((const)) int item_number(void);
__attribute__((const)) int item_count(void);
void end_turn(void);

#define __OPENCL_VERSION__ 120
#define get_group_id(axis) group_number()
#define get_local_id(axis) item_number()
#define get_local_size(axis) item_count()
#define barrier(fences) end_turn()

#define fma __builtin_fmaf
#define fabs __builtin_fabsf
#define sqrt __builtin_sqrtf
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define popcount __builtin_popcount
#define clz(bits) ((bits) == 0 ? 32 : __builtin_clz(bits))

#define atomic_add __sync_fetch_and_add
#define atomic_inc(pointer) atomic_add(pointer, 1)
#define atomic_or __sync_fetch_and_or
#define atomic_xchg __sync_swap
/* As in portable.h, minima are signed and maxima unsigned. */
#define atomic_min __sync_fetch_and_min
#define atomic_max __sync_fetch_and_umax

/* A kernel stays apart from its entry, which is not counted. */
#define __kernel __attribute__((noinline))

#include PROGRAM

#define PASS_BUFFER(name) , buffers->name
#define ENTRY(name)                                                                                \
    void enter_##name(const Buffers *buffers, const Work *work, LOCAL float4 *scratch)             \
    {                                                                                              \
        name((int8)(work->task, work->stride, work->frame, work->substep, work->round, 0, 0, 0),   \
             scratch PROGRAM_BUFFERS(PASS_BUFFER));                                                \
    }
PROGRAM_KERNELS(ENTRY)
