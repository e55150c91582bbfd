/* Text in the CSV files that the commands write. */
#ifndef BAIZE_CLI_CSV_H
#define BAIZE_CLI_CSV_H

#include <stdio.h>

/* Writes one field, in quotes if it needs them, as RFC 4180 has it. Control characters become
 * spaces, so a row is always one line. What a spreadsheet would run as a formula gets a ' first. */
void csv_text(FILE *stream, const char *text);

#endif
