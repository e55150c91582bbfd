/* Formats numbers and names for people to read. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* Returned by value, so that several fit in one printf. */
typedef struct ShortText {
    char text[64];
} ShortText;

/* "0:07", "12:30", "3:05:00". */
ShortText format_duration(double seconds);
/* "1 ball", "65,536 particles". */
ShortText format_count(uint64_t count, const char *noun);
/* "1 vertex", "2 vertices". */
ShortText format_count_irregular(uint64_t count, const char *one, const char *many);
/* "20", or "20 to 59". */
ShortText format_range(uint32_t minimum, uint32_t maximum);
/* 16 hexadecimal digits. */
ShortText format_hash(uint64_t hash);

/* Replaces each byte that is not valid UTF-8 with '?'. File and device names may be in any
 * encoding, but JSON and SVG may not. */
void utf8_sanitize(char *text);

/* The bytes in the control character that `text` starts with, or 0. */
int control_char_length(const char *text);
/* Prints text from a file with '?' for each control character not in `kept`, so that it cannot send
 * escape codes to a terminal. */
void print_sanitized(FILE *stream, const char *text, const char *kept);
