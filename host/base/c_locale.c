#include "base/c_locale.h"

#include <pthread.h>
#include <stdio.h>

static locale_t made;

static void make_locale(void)
{
    made = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, make_locale);
    return made;
}

void c_locale_print_list(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t callers = uselocale(c_locale());
    (void)vsnprintf(text, size, format, arguments);
    (void)uselocale(callers);
}

void c_locale_print(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    c_locale_print_list(text, size, format, arguments);
    va_end(arguments);
}
