/* The buffers as a kernel sees them. One that the world has no records for is NULL. */
#pragma once

#include "kernels/math/vector.h"

#include "kernels/layout.h"

/* IF_##life(x) is x for a fixed buffer, and otherwise nothing. */
#define IF_FIXED(x) x
#define NOTHING(x)
#define IF_SCRATCH NOTHING
#define IF_SIZED_SCRATCH(per, count, when) NOTHING
#define IF_COMPARED_SCRATCH(per, count, when) NOTHING
#define IF_STATE(per, count, when, section, flags) NOTHING

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type and a name
#define BUFFER_FIELD(name, Record, kind, life) GLOBAL IF_##life(const) Record *name;
typedef struct Buffers {
    BUFFERS(BUFFER_FIELD)
} Buffers;

/* Makes a kernel callable from the host. */
#ifdef __OPENCL_VERSION__
/* cmake/embed.cmake defines PROGRAM_BUFFERS. With `restrict`, a compiler may start the loads from a
 * fixed buffer early. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type and a name
#define BUFFER_POINTER(name, Record, kind, life)                                                   \
    typedef GLOBAL IF_##life(const) Record *IF_##life(restrict) name##_pointer;
BUFFERS(BUFFER_POINTER)
#define BUFFER_PARAMETER(name) , name##_pointer name
#define BUFFER_ARGUMENT(name) buffers.name = name;
#ifdef FUSED /* The program's only kernel is in fused.h. */
#define EXPORT_KERNEL(name)
#else
#define EXPORT_KERNEL(name)                                                                        \
    __kernel void name(int8 launch, LOCAL float4 *scratch PROGRAM_BUFFERS(BUFFER_PARAMETER))       \
    {                                                                                              \
        Buffers buffers;                                                                           \
        PROGRAM_BUFFERS(BUFFER_ARGUMENT)                                                           \
        Work work = {launch.s0 + (int)get_group_id(0), launch.s1, launch.s2, launch.s3,            \
                     launch.s4};                                                                   \
        name##_task(&buffers, work, (LOCAL Real *)scratch);                                        \
    }
#endif
#else
#define NATIVE_NAME_NOW(name, build) baize_kernel_##name##_##build
#define NATIVE_NAME(name, build) NATIVE_NAME_NOW(name, build)
#define EXPORT_KERNEL(name)                                                                        \
    void NATIVE_NAME(name, BUILD)(void *const *pointers, Work work, void *scratch);                \
    void NATIVE_NAME(name, BUILD)(void *const *pointers, Work work, void *scratch)                 \
    {                                                                                              \
        Buffers buffers;                                                                           \
        memcpy(&buffers, pointers, sizeof buffers);                                                \
        name##_task(&buffers, work, scratch);                                                      \
    }
#endif

/* Starts a kernel: what one work-group does for its task. `scratch` is its local memory. */
#define KERNEL(name)                                                                               \
    INLINE void name##_task(const Buffers *buffers, Work work, LOCAL Real *scratch);               \
    EXPORT_KERNEL(name)                                                                            \
    INLINE void name##_task(const Buffers *buffers, Work work,                                     \
                            __attribute__((unused)) LOCAL Real *scratch)

/* Stands for a kernel that only the GPU shape has. */
#define NO_KERNEL(name)                                                                            \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        (void)buffers, (void)work;                                                                 \
    }

/* A scene has its own clock, since a batch resets its members one by one. In a preroll, every
 * scene's is the world's. */
INLINE int scene_frame(const Buffers *buffers, Work work, int scene)
{
    return work.frame - buffers->scene_ints[scene].lag;
}

/* A batch runs as many substeps as its busiest scene; the others sit out the rest. So it is
 * with the frames of a preroll, which all end together. */
INLINE bool is_idle(const Buffers *buffers, Work work, int scene)
{
    return work.substep >= buffers->scene_ints[scene].substeps ||
           work.frame < -buffers->scene_ints[scene].preroll;
}

/* In ticks, with those of the scene's preroll. */
INLINE Real cloth_age(const Buffers *buffers, Work work, int scene)
{
    GLOBAL const SceneInts *ints = buffers->scene_ints + scene;
    return ((Real)scene_frame(buffers, work, scene) + (Real)ints->preroll) * (Real)ints->ticks +
           (Real)work.substep * buffers->scene_reals[scene].ticks;
}

INLINE bool has_bvh(const Buffers *buffers, int scene)
{
    return buffers->bvhs[scene].patch_count > 0;
}

/* The host has all contact pairs listed anew, between substeps, by launching with a substep of -1.
 */
INLINE bool is_rebuilding_pairs(Work work)
{
    return work.substep < 0;
}

/* A static mesh collider, which is refitted only when the pair lists are rebuilt. */
INLINE bool is_fixed_mesh_collider(const Buffers *buffers, int cloth)
{
    GLOBAL const ClothInts *ints = buffers->cloth_ints + cloth;
    return ints->collider >= 0 && ints->has_cache == 0 &&
           buffers->colliders[ints->collider].is_driven == 0;
}

/* Cloth meets a scene's own colliders, and then the parts of its table. */
INLINE int cloth_collider(SceneInts scene, int c)
{
    return c < scene.collider_count ? scene.first_collider + c
                                    : scene.first_table_part + (c - scene.collider_count);
}

INLINE Real travel_of(unsigned units)
{
    return units < ANY_TRAVEL ? (Real)(int)units * REAL(0x1p-24) : REAL(1e9);
}

/* Rounded up, to a number that a float holds. */
INLINE unsigned travel_units(Real travel)
{
    return travel == 0           ? 0
           : travel < REAL(0.99) ? (unsigned)(int)(travel * REAL(0x1p24)) + 1
                                 : ANY_TRAVEL;
}

INLINE Point load_point(const Buffers *buffers, Work work, int slot)
{
    return point(load3(buffers->position + slot, work.stride),
                 load3(buffers->low + slot, work.stride));
}

INLINE Point gather_point(const Buffers *buffers, Work work, GLOBAL const int *slots)
{
    return point(gather3(buffers->position, work.stride, slots),
                 gather3(buffers->low, work.stride, slots));
}

/* Goes through the corners of the particle in a slot. */
// NOLINTBEGIN(bugprone-macro-parentheses): declares the corner
#define FOR_CORNERS(corner, buffers, slot)                                                         \
    for (int corner = (buffers)->corner_ranges[slot].first;                                        \
         corner < (buffers)->corner_ranges[slot].end; ++corner)                                    \
        if ((buffers)->corners[corner].own == (slot))
// NOLINTEND(bugprone-macro-parentheses)

/* Projection cannot work in place, as windows overlap. If it follows another kernel, it reads
 * `next` and writes over the old `move`. */
INLINE bool overwrites_move(ClothInts cloth)
{
    return cloth.rigid != 0 && cloth.starter != STARTER_PROJECT;
}

/* Where the springs leave a cloth's move. */
INLINE GLOBAL Real *sprung_move(const Buffers *buffers, ClothInts cloth)
{
    return overwrites_move(cloth) ? buffers->move : buffers->next;
}
