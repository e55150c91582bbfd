/* The message that the window shows, if any. */
#pragma once

#include "base/error.h"

typedef enum Severity {
    NOTICE_NEWS,    /* goes after a few seconds */
    NOTICE_WARNING, /* These two stay until they are replaced or dismissed. */
    NOTICE_ERROR,
} Severity;

/* Zeroed, there is none. */
typedef struct Notice {
    Severity severity;
    char text[sizeof(BaizeError)];
    double posted_ms;
    bool has_changed; /* for whoever draws it to clear */
} Notice;

/* Errors also go to standard error, where they can be copied. */
void notice_post(Notice *notice, Severity severity, const char *format, ...) PRINTF_LIKE(3, 4);
void notice_dismiss(Notice *notice);
/* Dismisses news that is old. */
void notice_age(Notice *notice);
