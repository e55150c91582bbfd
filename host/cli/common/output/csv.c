#include "cli/common/output/csv.h"

#include <stdbool.h>
#include <string.h>

#include "cli/common/output/format.h"

/* Skips leading blanks, as some spreadsheets do. */
static bool starts_formula(const char *text)
{
    while (*text == ' ' || control_char_length(text) > 0) {
        text += *text == ' ' ? 1 : control_char_length(text);
    }
    return *text != '\0' && strchr("=+-@", *text) != NULL;
}

void csv_text(FILE *stream, const char *text)
{
    /* In locales with a decimal comma, spreadsheets split fields at semicolons. */
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    fprintf(stream, "%s%s", quote, starts_formula(text) ? "'" : "");
    while (*text) {
        int control = control_char_length(text);
        if (*text == '"') {
            fputc('"', stream);
        }
        fputc(control > 0 ? ' ' : *text, stream);
        text += control > 0 ? control : 1;
    }
    fputs(quote, stream);
}
