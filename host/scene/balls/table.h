/* A scene's pool table. */
#pragma once

#include <stdint.h>

/* "7ft", "8ft", ...; NULL past the last. */
const char *table_preset_name(uint32_t index);
