/* Text fields of CSV files. This is written by hand, since all it needs is quoting and a guard
 * against formula injection. */
#pragma once

#include <stdio.h>

/* Writes one field, in quotes if it needs them, as RFC 4180 has it. Control characters become
 * spaces, so a row is always one line. What a spreadsheet would run as a formula gets a ' first. */
void csv_text(FILE *stream, const char *text);
