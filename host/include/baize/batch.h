/* A batch: many scenes that step together, and that can be reset, saved and resumed one by one.
 *
 * A batch has a member for each scene. On `cpu` and `reference` each member has a world of its own,
 * and the batch's threads take whole frames of them. On OpenCL all members share one world. Either
 * way, a member gives the bits that its scene would give alone, whatever happens to the others.
 *
 * Read and control members through their worlds, with world.h, control.h and pool.h. Members are
 * numbered through the worlds in order. Leave stepping, restoring and destroying to the batch. */
#ifndef BAIZE_BATCH_H
#define BAIZE_BATCH_H

#include "baize/base.h"
#include "baize/checkpoint.h"
#include "baize/world.h"

BAIZE_BEGIN_C

typedef struct BaizeBatch BaizeBatch;

/* A NULL def means the defaults. BAIZE_BACKEND_AUTO chooses once, for the work of all members, and
 * `threads` is their total. On failure, *batch is NULL.
 *
 * The batch holds a reference to each member's scene, so the caller may destroy its own at any
 * time. A scene cannot be changed while a batch holds it. */
BAIZE_API BaizeStatus baize_batch_create(const BaizeScene *const *scenes, uint32_t count,
                                         const BaizeWorldDef *def, BaizeBatch **batch,
                                         BaizeError *error);
BAIZE_API void baize_batch_destroy(BaizeBatch *batch);

BAIZE_API uint32_t baize_batch_member_count(const BaizeBatch *batch);
/* One for each member, or one for all. It never changes. */
BAIZE_API uint32_t baize_batch_world_count(const BaizeBatch *batch);
/* NULL past the last. The world, and the numbers of the objects in it, are valid until the next
 * reset or resume. */
BAIZE_API BaizeWorld *baize_batch_world(const BaizeBatch *batch, uint32_t index);

/* For a member that does not exist, these give NULL, 0, false or UINT32_MAX. */

/* A member's world. Unless `scene` is NULL, it receives the member's scene number in that world. */
BAIZE_API BaizeWorld *baize_batch_member_world(const BaizeBatch *batch, uint32_t member,
                                               uint32_t *scene);
/* Frames finished since the member's last reset, or counted on from its checkpoint. Its paths,
 * pins and events go by this clock. A shared world's own `frame` need not be any member's. */
BAIZE_API uint32_t baize_batch_member_frame(const BaizeBatch *batch, uint32_t member);
/* False from the step that gave BAIZE_NOT_FINITE for the member, until it is reset or resumed. */
BAIZE_API bool baize_batch_member_is_finite(const BaizeBatch *batch, uint32_t member);
/* The world's number for a member's pin, or UINT32_MAX. `pin` counts the pins of the member's scene
 * and then those added to it, so it does not change when other members are reset. */
BAIZE_API uint32_t baize_batch_member_pin(const BaizeBatch *batch, uint32_t member, uint32_t pin);
/* As baize_world_warning. A reset drops the member's warnings that came after frame 0. */
BAIZE_API const char *baize_batch_member_warning(const BaizeBatch *batch, uint32_t member,
                                                 uint32_t index);

/* With BaizeWorldDef.defers_preroll: the frames of preroll still to run, in the member that has
 * most. While it is above 0, each step runs one of those in place of an ordinary frame. */
BAIZE_API uint32_t baize_batch_preroll_frames(const BaizeBatch *batch);

/* Runs one frame of every member, or the rest of one that baize_batch_step_for began.
 *
 * If a member fails, the others still finish the frame, and the error names the first that failed.
 * A member that is not finite stands still, and makes every step return BAIZE_NOT_FINITE until it
 * is reset or resumed. */
BAIZE_API BaizeStatus baize_batch_step(BaizeBatch *batch, BaizeError *error);
/* The same, but returns between substeps once `seconds` of wall time have passed, so that a program
 * can show progress and answer Ctrl-C. It runs at least one substep. Call it again until *is_done.
 * A member's failure is returned by the call that sets *is_done. */
BAIZE_API BaizeStatus baize_batch_step_for(BaizeBatch *batch, double seconds, bool *is_done,
                                           BaizeError *error);

/* Puts `count` different members back to frame 0, after the preroll, and undoes every change that
 * was made to them. If `members` is NULL, they are the first `count`.
 *
 * If `scenes` and scenes[i] are not NULL, members[i] starts that scene instead, and keeps it. That
 * builds a new world for the member, which on OpenCL is the world of all members. So give all new
 * scenes in one call. On OpenCL even a plain reset copies the whole state to the host and back,
 * once for each call.
 *
 * Members keep in step: the others first finish any frame under way, and a deferred preroll is run
 * to its end. Apart from that, a failed call changes nothing. */
BAIZE_API BaizeStatus baize_batch_reset(BaizeBatch *batch, const uint32_t *members,
                                        const BaizeScene *const *scenes, uint32_t count,
                                        BaizeError *error);

/* Saves a member between frames, as baize_world_save would save a world of its scene alone. *bytes
 * receives the contents of that file, for baize_checkpoint_read. The caller must free() it. */
BAIZE_API BaizeStatus baize_batch_save(BaizeBatch *batch, uint32_t member, void **bytes,
                                       size_t *size, BaizeError *error);
/* The same for `count` different members, into bytes[i] and sizes[i]. If `members` is NULL, they
 * are the first `count`. It uses all threads, and reads a device only once. */
BAIZE_API BaizeStatus baize_batch_save_members(BaizeBatch *batch, const uint32_t *members,
                                               uint32_t count, void **bytes, size_t *sizes,
                                               BaizeError *error);
/* As baize_batch_reset, but members[i] goes to checkpoints[i], which must be of its current scene.
 * A checkpoint may come from any member, batch or world, and may be given several times. */
BAIZE_API BaizeStatus baize_batch_resume(BaizeBatch *batch, const uint32_t *members,
                                         const BaizeCheckpoint *const *checkpoints, uint32_t count,
                                         BaizeError *error);

/* `index` is the world's, and `error` is never NULL. */
typedef BaizeStatus BaizeWorldTask(BaizeWorld *world, uint32_t index, void *context,
                                   BaizeError *error);

/* Calls `task` once for each world, on the batch's threads, and returns the failure of the first
 * world that has one. A task may use its own world, and the functions that take a const batch. */
BAIZE_API BaizeStatus baize_batch_for_each_world(BaizeBatch *batch, BaizeWorldTask *task,
                                                 void *context, BaizeError *error);

BAIZE_END_C

#endif
