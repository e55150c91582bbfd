/* Checkpoints: a world's whole state in a file, from which a run can resume on any back end. Every
 * later release can open them. */
#ifndef BAIZE_CHECKPOINT_H
#define BAIZE_CHECKPOINT_H

#include "baize/base.h"
#include "baize/world.h"

BAIZE_BEGIN_C

typedef struct BaizeCheckpoint BaizeCheckpoint;

typedef struct BaizeCheckpointInfo {
    uint32_t format;
    uint32_t frame;      /* frames finished */
    const char *version; /* of the library that saved it */
    uint64_t scene_hash; /* baize_scene_hash as it was then, if the world had one scene */
    const char *note;    /* never NULL */
} BaizeCheckpointInfo;

/* Saves a world between frames, including all changes made through the API. `note` is any text, or
 * NULL. The file is written as PATH.part, synced and renamed, so `path` is always either the old
 * checkpoint or the new one. A state that is not finite is refused. */
BAIZE_API BaizeStatus baize_world_save(BaizeWorld *world, const char *path, const char *note,
                                       BaizeError *error);

/* Reads a checkpoint into memory. One that is damaged or too new gives BAIZE_BAD_FILE. */
BAIZE_API BaizeStatus baize_checkpoint_open(const char *path, BaizeCheckpoint **checkpoint,
                                            BaizeError *error);
/* The same for the contents of such a file, which it copies. */
BAIZE_API BaizeStatus baize_checkpoint_read(const void *bytes, size_t size,
                                            BaizeCheckpoint **checkpoint, BaizeError *error);
/* The result is valid until the checkpoint is closed. */
BAIZE_API const BaizeCheckpointInfo *baize_checkpoint_info(const BaizeCheckpoint *checkpoint);
/* Fails with BAIZE_BAD_FILE, as baize_world_resume would, unless the checkpoint is of this one
 * scene. It is if baize_scene_hash or baize_scene_lasting_hash is unchanged, and the cloths are
 * welded in the same way. */
BAIZE_API BaizeStatus baize_checkpoint_check(const BaizeCheckpoint *checkpoint,
                                             const BaizeScene *scene, BaizeError *error);
/* Like baize_checkpoint_check, but adapts the scene to the checkpoint. A cloth that has
 * BAIZE_WELD_SPLITS but was saved unwelded gets a `weld` of 0 and a warning, since its parts may be
 * far apart by now. A cloth that was saved with its slivers keeps them. Call it before creating the
 * world. */
BAIZE_API BaizeStatus baize_checkpoint_fit_scene(const BaizeCheckpoint *checkpoint,
                                                 BaizeScene *scene, BaizeError *error);
BAIZE_API void baize_checkpoint_close(BaizeCheckpoint *checkpoint);

/* Loads the saved state into a new world of the same scenes. Create that world with
 * `defers_preroll`, to skip a preroll that would be thrown away. Within a release, the run
 * continues bit-identically on any float back end. A state from another release is converted to
 * this release's substeps, and continues with its presets and defaults. */
BAIZE_API BaizeStatus baize_world_resume(BaizeWorld *world, const BaizeCheckpoint *checkpoint,
                                         BaizeError *error);

BAIZE_END_C

#endif
