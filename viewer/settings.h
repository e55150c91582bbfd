/* The options that `view` and `render` share. */
#pragma once

#include "cli/common/options/backend_options.h"
#include "cli/common/options/scene_options.h"
#include "draw/draw_options.h"
#include "gl/target.h"

/* It holds pointers into itself, so it must not be copied. */
typedef struct Settings {
    Options options;
    SceneOptions scene;
    BackendChoice backend;
    BackendChoice compared[MAX_WORLDS];
    uint32_t compared_count;
    BaizeWorldDef backend_settings;
    int sharing;
    Size size;
    DrawOptions draw_options;
    StageDef stage;
} Settings;

/* Start with `options.help` and the default overlays set, and the command's own options added. */
BaizeStatus settings_parse(Settings *settings, char *const *arguments, BaizeError *error);

/* If the stage has a pool table, switches to the default overlays for one. */
void settings_adapt_to_stage(Settings *settings, const Stage *stage);

/* Warns of options that the stage's back ends do not use. */
void settings_warn_unused(const Settings *settings, const Stage *stage);
