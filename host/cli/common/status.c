#include "cli/common/status.h"

#include <stdarg.h>
#include <stdio.h>

#include "cli/common/output/format.h"
#include "cli/common/signals.h"

BaizeError *error_unless_failed(BaizeStatus status, BaizeError *error)
{
    return status == BAIZE_OK ? error : NULL;
}

BaizeStatus status_first(BaizeStatus earlier, BaizeStatus later)
{
    return earlier != BAIZE_OK ? earlier : later;
}

static void print_message(const char *kind, const char *text)
{
    fprintf(stderr, "baize: %s: ", kind);
    print_sanitized(stderr, text, "\n\t");
    fputc('\n', stderr);
}

void status_warn(const char *format, ...)
{
    fflush(stdout); /* Keeps the two streams in order where they share a file. */
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_message("warning", text);
}

int status_conclude(BaizeStatus status, const BaizeError *error)
{
    bool printed = fflush(stdout) == 0 && !ferror(stdout);
    if (status != BAIZE_OK) {
        print_message("error", error->message);
        bool bad_input = status == BAIZE_INVALID_ARGUMENT || status == BAIZE_BAD_FILE;
        return bad_input ? STATUS_BAD_INPUT : STATUS_RUN_FAILED;
    }
    if (signals_caught()) {
        return STATUS_SIGNAL_BASE + signals_caught();
    }
    if (!printed) {
        fputs("baize: error: cannot write to standard output\n", stderr);
        return STATUS_RUN_FAILED;
    }
    return STATUS_SUCCESS;
}

const char *status_outcome(const char *failure)
{
    if (failure) {
        return "failed";
    }
    return signals_caught() ? "interrupted" : "finished";
}
