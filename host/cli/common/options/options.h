/* A command's options, declared once for both parsing and --help.
 *
 * getopt_long is not used: it accepts abbreviations, so every new option could break a script, and
 * it has neither typed values nor help. */
#pragma once

#include "base/array.h"

/* The words belong to argv. */
typedef ARRAY(const char *) WordList;

/* Stores `text` in `target`. `name` is the option's, for messages. */
typedef BaizeStatus OptionReader(const char *name, const char *text, void *target,
                                 BaizeError *error);

OptionReader option_switch;   /* bool; the option takes no value */
OptionReader option_text;     /* const char *; the last one given counts */
OptionReader option_list;     /* WordList; every one given counts */
OptionReader option_count;    /* uint32_t, 0 or more */
OptionReader option_positive; /* uint32_t, 1 or more */
OptionReader option_distance; /* double, finite and 0 or more */

typedef struct Option {
    const char *name;       /* "--frames" */
    const char *value_name; /* "N"; NULL for a switch; "A B" for two values, each read in turn */
    const char *help;       /* lines of at most 54 characters */
    OptionReader *read;
    void *target;
    bool given;
} Option;

typedef struct CommandHelp {
    const char *name;
    const char *summary;  /* one line, for `baize --help` */
    const char *synopsis; /* usage and description, above the options */
    const char *examples; /* below them */
} CommandHelp;

enum {
    OPTION_LIMIT = 32
};

/* Start with only `help` set. */
typedef struct Options {
    const CommandHelp *help;
    Option items[OPTION_LIMIT];
    size_t count;
    WordList operands;
    bool helped; /* --help was asked for and printed, so the command has nothing left to do */
} Options;

void options_add(Options *options, const char *name, const char *value_name, OptionReader *read,
                 void *target, const char *help);

/* `arguments` follow the command's name and end with NULL. Takes "--name value" and
 * "--name=value", anywhere among at most `operand_limit` operands; "--" ends the options. */
BaizeStatus options_parse(Options *options, char *const *arguments, size_t operand_limit,
                          BaizeError *error);

bool options_given(const Options *options, const char *name);

/* Frees the operands and every option_list's target. */
void options_free(Options *options);

/* Whether `typed` is one typo away from `known`, or either is a prefix of the other. */
bool options_resemble(const char *typed, const char *known);
