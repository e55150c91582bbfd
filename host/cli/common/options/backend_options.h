/* Choosing a back end on the command line: --backend NAME[:DEVICE][,KEY=VALUE]... and the options
 * that give the same settings one by one. */
#pragma once

#include <stdio.h>

#include "baize/world.h"

#include "cli/common/options/options.h"

/* Zeroed, it is `auto`. `def` points into `words`, so a choice must not be copied. */
typedef struct BackendChoice {
    BaizeWorldDef def; /* only what the text said; the rest is zero */
    char words[256];
} BackendChoice;

OptionReader option_backend; /* BackendChoice */

/* Adds --backend. */
void backend_add_choice(Options *options, BackendChoice *choice);
/* Adds --device, --threads, --shape and --simd, which fill `settings`. */
void backend_add_settings(Options *options, BaizeWorldDef *settings);

/* The chosen back end, with `settings` for whatever the choice left open. */
BaizeWorldDef backend_world_def(const BackendChoice *choice, const BaizeWorldDef *settings);
/* Creates a world on that back end. */
BaizeStatus backend_create_world(const BackendChoice *choice, const BaizeWorldDef *settings,
                                 const BaizeScene *scene, BaizeWorld **world, BaizeError *error);

typedef struct DeviceNumber {
    char text[12];
} DeviceNumber;

/* Makes `def` name a back end and device that have been chosen. It points into `number`. */
void backend_fix(BaizeWorldDef *def, BaizeBackend backend, uint32_t device, DeviceNumber *number);

/* Warns of each option that neither back end has a use for. With one world, pass it twice. */
void backend_warn_unused(const Options *options, BaizeBackend a, BaizeBackend b);

typedef struct BackendLabel {
    char text[256];
} BackendLabel;

/* "cpu (avx2, 2 threads) on PROCESSOR". */
BackendLabel backend_label(const BaizeWorld *world);

/* Prints the reason for a choice of back end as a line, unless it is empty. */
void backend_print_reason(FILE *stream, const char *reason);
