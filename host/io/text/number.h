/* Numbers as text, spelled the same whatever locale the program has set. */
#pragma once

#include "baize/base.h"

/* False unless the whole text is a number. It may be NaN or infinite, in C's spelling or YAML's. */
bool number_parse(const char *text, double *value);

/* False unless the whole text is decimal digits whose value fits. */
bool number_parse_digits(const char *text, uint64_t *value);

/* The end of a message about text that is no number: "", or advice that starts with "; ". */
const char *number_advice(const char *text);

#define NUMBER_TEXT_MAX 20

/* Each writes up to NUMBER_TEXT_MAX characters and no NUL, and returns the end. They are written by
 * hand because printf is several times slower, and would cost more than simulating the frame. */
char *number_put_integer(char *out, uint64_t value);
/* Reads back as the same float, whether directly or by way of a double. */
char *number_put_float(char *out, float value);
