#include "io/scene/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/text/number.h"

#define MAX_COMPARED 40

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from one word to the other: a letter added, dropped or changed, or two swapped. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, MAX_COMPARED);
    size_t columns = strnlen(b, MAX_COMPARED);
    size_t cost[MAX_COMPARED + 1][MAX_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= MAX_COMPARED; ++i) {
        cost[i][0] = cost[0][i] = i;
    }
    for (size_t i = 1; i <= rows; ++i) {
        for (size_t j = 1; j <= columns; ++j) {
            size_t changed = cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            cost[i][j] = smaller(changed, 1 + smaller(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = smaller(cost[i][j], 1 + cost[i - 2][j - 2]);
            }
        }
    }
    return cost[rows][columns];
}

static void append_word(NodeText *list, const char *separator, const char *word)
{
    size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, "%s%s", used > 0 ? separator : "",
                   word);
}

static BaizeStatus fail_unknown(const Node *entry, const Field *fields, BaizeError *error)
{
    /* YAML reads {density: 0,2} as a density of 0 and a key "2". */
    if (entry->kind == NODE_NULL && isdigit((unsigned char)entry->key[0])) {
        return FAIL_NODE(entry, error,
                         "unknown key '%.60s' in %s; write numbers with a decimal point and no "
                         "commas",
                         entry->key, node_path(entry->parent).text);
    }
    const char *nearest = "";
    size_t minimum = SIZE_MAX;
    NodeText known = {""};
    for (const Field *field = fields; field->key != NULL; ++field) {
        size_t distance = edit_distance(entry->key, field->key);
        if (distance < minimum) {
            minimum = distance;
            nearest = field->key;
        }
        append_word(&known, ", ", field->key);
    }
    return FAIL_NODE(entry, error, "unknown key '%.60s' in %s; %s '%s' (it takes %s)", entry->key,
                     node_path(entry->parent).text,
                     strchr(entry->key, ':') != NULL
                         ? "put a space after the colon; the nearest known key is"
                         : "the nearest known key is",
                     nearest, known.text);
}

static BaizeStatus read_entry(const Node *entry, const Field *field, void *target,
                              BaizeError *error)
{
    const Node *first = node_child(entry->parent, entry->key);
    if (first != entry) {
        return FAIL_NODE(entry, error, "the key '%s' is repeated in %s; the first is at %s",
                         entry->key, node_path(entry->parent).text, node_place(first).text);
    }
    if (field->read != NULL) {
        TRY(field->read(entry, (char *)target + field->offset, error));
    }
    /* `table:` may mean the default table, or none, or that the next lines lack their indent. A
     * list whose items are all commented out is plainly empty. */
    if (entry->kind == NODE_NULL && entry->is_blank && field->read != field_list) {
        return FAIL_NODE(
            entry, error, "%s has nothing after it; %s, or remove it", node_path(entry).text,
            field->read == field_text ? "give it a value"
            : field->read == NULL     ? "indent its keys under it, write {} for their defaults"
                                      : "give it a value, indent its keys under it");
    }
    return field->read != NULL || entry->kind == NODE_NULL
               ? BAIZE_OK
               : fields_read(entry, field->fields, target, error);
}

BaizeStatus fields_read(const Node *map, const Field *fields, void *target, BaizeError *error)
{
    if (map->kind != NODE_MAP) {
        return field_mismatch(map, "a map of 'key: value' entries", error);
    }
    for (const Node *entry = map->first; entry != NULL; entry = entry->next) {
        const Field *field = fields;
        while (field->key != NULL && strcmp(field->key, entry->key) != 0) {
            ++field;
        }
        TRY(field->key != NULL ? read_entry(entry, field, target, error)
                               : fail_unknown(entry, fields, error));
    }
    for (const Field *field = fields; field->key != NULL; ++field) {
        if (field->required && fields_find(map, field->key) == NULL) {
            return FAIL_NODE(map, error, "%s needs '%s'", node_path(map).text, field->key);
        }
    }
    return BAIZE_OK;
}

const Node *fields_find(const Node *map, const char *key)
{
    const Node *entry = map->kind == NODE_MAP ? node_child(map, key) : NULL;
    return entry != NULL && entry->kind != NODE_NULL ? entry : NULL;
}

BaizeStatus fields_choose(const Node *map, const char *const *keys, size_t count, size_t *chosen,
                          BaizeError *error)
{
    const Node *found = NULL;
    NodeText choices = {""};
    for (size_t i = 0; i < count; ++i) {
        const Node *entry = fields_find(map, keys[i]);
        if (entry != NULL && found != NULL) {
            const Node *blamed = found->source.is_override ? found : entry;
            return FAIL_NODE(blamed, error, "%s has both '%s' and '%s'; %s", node_path(map).text,
                             found->key, entry->key,
                             blamed->source.is_override ? "set the other to null" : "keep one");
        }
        if (entry != NULL) {
            found = entry;
            *chosen = i;
        }
        append_word(&choices, i + 1 < count ? ", " : " or ", keys[i]);
    }
    if (found == NULL) {
        return FAIL_NODE(map, error, "%s needs one of %s", node_path(map).text, choices.text);
    }
    return BAIZE_OK;
}

BaizeStatus field_mismatch(const Node *node, const char *expected, BaizeError *error)
{
    NodeText path = node_path(node);
    switch (node->kind) {
    case NODE_SCALAR:
        return FAIL_NODE(node, error, "%s must be %s, but is '%.*s'%s", path.text, expected,
                         (int)strnlen(node->text, 60), node->text, number_advice(node->text));
    case NODE_LIST:
        return FAIL_NODE(node, error, "%s must be %s, but is a list of %zu", path.text, expected,
                         node->count);
    case NODE_MAP:
        return FAIL_NODE(node, error, "%s must be %s, but is a map", path.text, expected);
    case NODE_NULL:
        break;
    }
    return FAIL_NODE(node, error, "%s must be %s, but is empty", path.text, expected);
}

/* YAML reads [0, -9,81, 0] as four whole numbers. */
static bool may_have_decimal_commas(const Node *list)
{
    for (const Node *item = list->first; item != NULL; item = item->next) {
        if (item->kind != NODE_SCALAR || strchr(item->text, '.') != NULL) {
            return false;
        }
    }
    return true;
}

BaizeStatus field_array(const Node *node, size_t count, const char *expected, FieldReader *read,
                        void *items, size_t item_size, BaizeError *error)
{
    if (node->kind != NODE_LIST || node->count != count) {
        /* An override that adds an item is to blame for the length. */
        if (node->last != NULL && node->last->source.is_override && node->count > count) {
            return FAIL_NODE(node->last, error, "%s must be %s, with no more items",
                             node_path(node).text, expected);
        }
        if (node->kind == NODE_LIST && node->count > count && may_have_decimal_commas(node)) {
            return FAIL_NODE(node, error,
                             "%s must be %s, but is a list of %zu; a comma parts items, so write "
                             "numbers with a decimal point",
                             node_path(node).text, expected, node->count);
        }
        return field_mismatch(node, expected, error);
    }
    char *value = items;
    for (const Node *item = node->first; item != NULL; item = item->next) {
        TRY(read(item, value, error));
        value += item_size;
    }
    return BAIZE_OK;
}

BaizeStatus field_number(const Node *node, void *value, BaizeError *error)
{
    double *number = value;
    if (!number_parse(node->text, number)) {
        return field_mismatch(node, "a number", error);
    }
    return isfinite(*number) ? BAIZE_OK : field_mismatch(node, "a finite number", error);
}

BaizeStatus field_pair(const Node *node, void *value, BaizeError *error)
{
    return field_array(node, 2, "a list of 2 numbers", field_number, value, sizeof(double), error);
}

BaizeStatus field_one_or_pair(const Node *node, const char *expected, double pair[2],
                              BaizeError *error)
{
    if (node->kind == NODE_LIST) {
        return field_array(node, 2, expected, field_number, pair, sizeof *pair, error);
    }
    if (field_number(node, pair, NULL) != BAIZE_OK) {
        return field_mismatch(node, expected, error);
    }
    pair[1] = pair[0];
    return BAIZE_OK;
}

BaizeStatus field_vector(const Node *node, void *value, BaizeError *error)
{
    return field_array(node, 3, "a list of 3 numbers, [x, y, z]", field_number, value,
                       sizeof(double), error);
}

BaizeStatus field_color(const Node *node, void *value, BaizeError *error)
{
    /* Without its quotes, YAML takes #rrggbb for a comment. */
    static const char expected[] = "\"#rrggbb\", in quotes, or [red, green, blue] from 0 to 1";
    if (node->kind != NODE_SCALAR) {
        return field_array(node, 3, expected, field_number, value, sizeof(double), error);
    }
    const char *text = node->text;
    if (text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        return field_mismatch(node, expected, error);
    }
    unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int i = 0; i < 3; ++i) {
        ((double *)value)[i] = (double)((bits >> (16 - 8 * i)) & 255) / 255;
    }
    return BAIZE_OK;
}

/* Programs that write scenes may spell 120 as 120.0 or 1.2e2. */
static BaizeStatus read_whole(const Node *node, uint64_t maximum, uint64_t *value,
                              BaizeError *error)
{
    if (!number_parse_digits(node->text, value)) {
        double number = 0;
        if (!number_parse(node->text, &number) || !(number >= 0) || number != floor(number)) {
            return field_mismatch(node, "a whole number, 0 or more", error);
        }
        if (number >= 0x1p53) { /* Beyond this, the text may have been rounded. */
            return FAIL_NODE(node, error, "%s is %.60s, which is too large", node_path(node).text,
                             node->text);
        }
        *value = (uint64_t)number;
    }
    if (*value > maximum) {
        return FAIL_NODE(node, error, "%s is %" PRIu64 ", which is too large", node_path(node).text,
                         *value);
    }
    return BAIZE_OK;
}

BaizeStatus field_count(const Node *node, void *value, BaizeError *error)
{
    uint64_t whole = 0;
    TRY(read_whole(node, UINT32_MAX, &whole, error));
    *(uint32_t *)value = (uint32_t)whole;
    return BAIZE_OK;
}

BaizeStatus field_integer(const Node *node, void *value, BaizeError *error)
{
    return read_whole(node, UINT64_MAX, value, error);
}

BaizeStatus field_flag(const Node *node, void *value, BaizeError *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); ++i) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *(bool *)value = i % 2 == 1;
            return BAIZE_OK;
        }
    }
    return field_mismatch(node, "true or false", error);
}

BaizeStatus field_either(const Node *node, const char *first, const char *second, bool *is_second,
                         BaizeError *error)
{
    *is_second = strcasecmp(node->text, second) == 0;
    if (*is_second || strcasecmp(node->text, first) == 0) {
        return BAIZE_OK;
    }
    char expected[64];
    snprintf(expected, sizeof expected, "%s or %s", first, second);
    return field_mismatch(node, expected, error);
}

BaizeStatus field_text(const Node *node, void *value, BaizeError *error)
{
    if (node->kind == NODE_SCALAR) {
        *(const char **)value = node->text;
    } else if (node->kind != NODE_NULL) {
        return field_mismatch(node, "text", error);
    }
    return BAIZE_OK;
}

BaizeStatus field_list(const Node *node, void *value, BaizeError *error)
{
    if (node->kind != NODE_LIST && node->kind != NODE_NULL) {
        return field_mismatch(node, "a list, in [ ] or with '- ' before each item", error);
    }
    *(const Node **)value = node->first;
    return BAIZE_OK;
}

BaizeStatus field_later(const Node *node, void *value, BaizeError *error)
{
    (void)node;
    (void)value;
    (void)error;
    return BAIZE_OK;
}
