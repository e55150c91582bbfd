/* The programs that are installed beside this one. */
#pragma once

#include <limits.h>

#include "baize/base.h"

/* Looks beside this program's own file, whatever link or PATH that was found by. If the program is
 * not there, the message ends with `advice`. */
BaizeStatus sibling_find(const char *name, const char *advice, char path[PATH_MAX],
                         BaizeError *error);

/* Replaces this process with `NAME COMMAND ARGUMENTS...`. Returns only if that fails. */
BaizeStatus sibling_become(const char *name, const char *advice, char *command,
                           char *const *arguments, BaizeError *error);
