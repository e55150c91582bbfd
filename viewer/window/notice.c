#include "window/notice.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/system.h"

#define NEWS_MS 3000.0

void notice_post(Notice *notice, Severity severity, const char *format, ...)
{
    *notice = (Notice){.severity = severity, .posted_ms = system_ms(), .has_changed = true};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    if (severity == NOTICE_ERROR) {
        fprintf(stderr, "baize: error: %s\n", notice->text);
    }
}

void notice_dismiss(Notice *notice)
{
    *notice = (Notice){.has_changed = notice->has_changed || notice->text[0]};
}

void notice_age(Notice *notice)
{
    if (notice->severity == NOTICE_NEWS && system_ms() - notice->posted_ms > NEWS_MS) {
        notice_dismiss(notice);
    }
}
