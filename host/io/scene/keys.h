/* The keys of a scene file, and the structs that each kind of object is read into. */
#pragma once

#include "baize/scene.h"
#include "io/scene/fields.h"

/* A `const Node *` is the first item of a list, or NULL. */

typedef struct SceneEntry {
    BaizeSceneDef def;
    BaizeCameraDef camera;
    BaizeAirDef air;
    uint32_t version;
    const Node *cloths;
    const Node *colliders;
    const Node *balls;
    const Node *springs;
    const Node *shots;
} SceneEntry;

/* `material` points to the forms that the file has given. */
typedef struct MaterialEntry {
    BaizeMaterialDef material;
    BaizeFabricDef fabric;
    BaizeSpringNetworkDef springs;
    const char *preset;
} MaterialEntry;

typedef struct ClothEntry {
    BaizeClothDef def;
    MaterialEntry material;
    const char *mesh;

    const Node *pins;
} ClothEntry;

typedef struct PinEntry {
    BaizePinDef def;
    const Node *vertices;
} PinEntry;

typedef struct CacheEntry {
    BaizeCacheDef def;
    const char *file;
} CacheEntry;

extern const Field scene_keys[];      /* SceneEntry */
extern const Field cloth_keys[];      /* ClothEntry */
extern const Field pin_keys[];        /* PinEntry */
extern const Field collider_keys[];   /* BaizeColliderDef */
extern const Field cache_keys[];      /* CacheEntry */
extern const Field ball_keys[];       /* BaizeBallDef */
extern const Field spring_keys[];     /* BaizeSpringDef */
extern const Field spring_end_keys[]; /* BaizeSpringEnd */
