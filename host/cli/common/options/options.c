#include "cli/common/options/options.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/status.h"

BaizeStatus option_switch(const char *name, const char *text, void *target, BaizeError *error)
{
    if (text) {
        return FAIL_USAGE(error, "%s takes no value", name);
    }
    *(bool *)target = true;
    return BAIZE_OK;
}

BaizeStatus option_text(const char *name, const char *text, void *target, BaizeError *error)
{
    if (!*text) {
        return FAIL_USAGE(error, "%s is empty", name);
    }
    *(const char **)target = text;
    return BAIZE_OK;
}

BaizeStatus option_list(const char *name, const char *text, void *target, BaizeError *error)
{
    TRY(option_text(name, text, &text, error));
    return ARRAY_PUSH(*(WordList *)target, text, error);
}

static BaizeStatus read_whole(const char *name, const char *text, uint32_t minimum, uint32_t *value,
                              BaizeError *error)
{
    char *end = NULL;
    unsigned long long number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < minimum) {
        return FAIL_USAGE(error, "%s is '%s'; use a whole number, %u or more", name, text, minimum);
    }
    /* Half the range, so that counting up to and including the value cannot wrap. */
    if (number > INT32_MAX) {
        return FAIL_USAGE(error, "%s is %s; the most is %d", name, text, INT32_MAX);
    }
    *value = (uint32_t)number;
    return BAIZE_OK;
}

BaizeStatus option_count(const char *name, const char *text, void *target, BaizeError *error)
{
    return read_whole(name, text, 0, target, error);
}

BaizeStatus option_positive(const char *name, const char *text, void *target, BaizeError *error)
{
    return read_whole(name, text, 1, target, error);
}

BaizeStatus option_distance(const char *name, const char *text, void *target, BaizeError *error)
{
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < 0) {
        return FAIL_USAGE(error, "%s is '%s'; use a distance in metres, 0 or more", name, text);
    }
    *(double *)target = number;
    return BAIZE_OK;
}

void options_add(Options *options, const char *name, const char *value_name, OptionReader *read,
                 void *target, const char *help)
{
    if (options->count == OPTION_LIMIT) {
        abort(); /* A bug, which any use of the command would show. */
    }
    options->items[options->count++] = (Option){
        .name = name, .value_name = value_name, .help = help, .read = read, .target = target};
}

static void print_option(const char *name, const char *value_name, const char *help)
{
    char left[48];
    snprintf(left, sizeof left, "%s %s", name, value_name ? value_name : "");
    while (*help) {
        int length = (int)strcspn(help, "\n");
        printf("  %-24s%.*s\n", left, length, help);
        left[0] = '\0';
        help += length + (help[length] == '\n');
    }
}

static void print_help(const Options *options)
{
    printf("%s\nOptions:\n", options->help->synopsis);
    for (size_t i = 0; i < options->count; ++i) {
        const Option *option = &options->items[i];
        print_option(option->name, option->value_name, option->help);
    }
    print_option("-h, --help", NULL, "print this help");
    printf("\nExamples:\n%s", options->help->examples);
}

static bool asks_for_help(char *const *arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; ++arguments) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            return true;
        }
    }
    return false;
}

bool options_resemble(const char *typed, const char *known)
{
    typed += strspn(typed, "-");
    known += strspn(known, "-");
    size_t same = 0;
    while (typed[same] && typed[same] == known[same]) {
        ++same;
    }
    const char *a = typed + same;
    const char *b = known + same;
    if (!*a || !*b) {
        return same >= 3;
    }
    bool swapped = a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0;
    bool slipped = strcmp(a + 1, b + 1) == 0 || strcmp(a + 1, b) == 0 || strcmp(a, b + 1) == 0;
    return strlen(known) >= 3 && (swapped || slipped);
}

static BaizeStatus find_option(Options *options, const char *name, Option **found,
                               BaizeError *error)
{
    const char *similar = NULL;
    for (size_t i = 0; i < options->count; ++i) {
        Option *option = &options->items[i];
        if (strcmp(option->name, name) == 0) {
            *found = option;
            return BAIZE_OK;
        }
        if (!similar && options_resemble(name, option->name)) {
            similar = option->name;
        }
    }
    if (similar) {
        return FAIL_USAGE(error, "unknown option '%s'; did you mean '%s'?", name, similar);
    }
    return FAIL_USAGE(error, "unknown option '%s'; see 'baize %s --help'", name,
                      options->help->name);
}

static BaizeStatus next_value(const Option *option, char *const **cursor, const char **value,
                              BaizeError *error)
{
    *value = (*cursor)[1];
    if (!*value || strncmp(*value, "--", 2) == 0) {
        return FAIL_USAGE(error, "%s needs %s: %s %s", option->name,
                          strchr(option->value_name, ' ') ? "two values" : "a value", option->name,
                          option->value_name);
    }
    ++*cursor;
    return BAIZE_OK;
}

/* Reads the option at **cursor, and leaves the cursor on its last word. */
static BaizeStatus read_option(Options *options, char *const **cursor, BaizeError *error)
{
    const char *word = **cursor;
    size_t length = strcspn(word, "=");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    Option *option = NULL;
    TRY(find_option(options, name, &option, error));

    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    if (option->value_name && !value) {
        TRY(next_value(option, cursor, &value, error));
    }
    if (option->value_name && strchr(option->value_name, ' ')) {
        TRY(option->read(option->name, value, option->target, error));
        TRY(next_value(option, cursor, &value, error));
    }
    option->given = true;
    return option->read(option->name, value, option->target, error);
}

BaizeStatus options_parse(Options *options, char *const *arguments, size_t operand_limit,
                          BaizeError *error)
{
    if (asks_for_help(arguments)) {
        print_help(options);
        options->helped = true;
        return BAIZE_OK;
    }
    bool options_ended = false;
    for (; *arguments; ++arguments) {
        const char *word = *arguments;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-') {
            TRY(read_option(options, &arguments, error));
        } else if (options->operands.count < operand_limit) {
            TRY(option_list("a file name", word, &options->operands, error));
        } else {
            return FAIL_USAGE(error, "unexpected argument '%s'; see 'baize %s --help'", word,
                              options->help->name);
        }
    }
    return BAIZE_OK;
}

bool options_given(const Options *options, const char *name)
{
    for (size_t i = 0; i < options->count; ++i) {
        if (strcmp(options->items[i].name, name) == 0) {
            return options->items[i].given;
        }
    }
    return false;
}

void options_free(Options *options)
{
    for (size_t i = 0; i < options->count; ++i) {
        if (options->items[i].read == option_list) {
            free(((WordList *)options->items[i].target)->items);
        }
    }
    free(options->operands.items);
}
