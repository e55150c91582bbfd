/* The C locale. A program that embeds the library may have set one with a decimal comma, or in
 * which 'I' is not the capital of 'i', and neither may change what the library reads or says. */
#pragma once

#include <locale.h>
#include <stdarg.h>
#include <stddef.h>

#include "base/printf_like.h"

/* (locale_t)0 when out of memory. Passing that to uselocale changes nothing. */
locale_t c_locale(void);

/* snprintf and vsnprintf, in that locale. */
void c_locale_print(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
void c_locale_print_list(char *text, size_t size, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);
