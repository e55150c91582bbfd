#include "cli/sweep/variation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "cli/common/status.h"

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads a number and the character that must follow it. Returns what is left, or NULL. */
static const char *read_bound(const char *text, char after, double *bound)
{
    char *end = NULL;
    *bound = strtod(text, &end);
    return end != text && isfinite(*bound) && *skip_blanks(end) == after ? skip_blanks(end) + 1
                                                                         : NULL;
}

static BaizeStatus read_range(Variation *variation, const char *values, BaizeError *error)
{
    const char *rest = read_bound(strchr(values, '(') + 1, ',', &variation->low);
    rest = rest ? read_bound(rest, ')', &variation->high) : NULL;
    if (!rest || *skip_blanks(rest) || variation->low > variation->high) {
        return FAIL_USAGE(
            error, "--vary %s: '%s' needs two numbers, the lower first, as in uniform(0.1,0.5)",
            variation->key, values);
    }
    if (variation->is_logarithmic && variation->low <= 0) {
        return FAIL_USAGE(error, "--vary %s: loguniform needs numbers above 0", variation->key);
    }
    return BAIZE_OK;
}

/* The parser counts characters, not bytes. */
static const char *at_mark(const char *text, yaml_mark_t mark)
{
    for (size_t i = 0; i < mark.index && *text; ++i) {
        do {
            ++text;
        } while (((unsigned char)*text & 0xc0) == 0x80);
    }
    return text;
}

static BaizeStatus split_list(Variation *variation, const char *values,
                              const yaml_document_t *document, BaizeError *error)
{
    const yaml_node_t *list = document->nodes.start;
    if (list->type != YAML_SEQUENCE_NODE || *skip_blanks(at_mark(values, list->end_mark))) {
        return FAIL_USAGE(error, "--vary %s: something follows the list", variation->key);
    }
    const yaml_node_item_t *first = list->data.sequence.items.start;
    size_t count = (size_t)(list->data.sequence.items.top - first);
    if (count == 0) {
        return FAIL_USAGE(error, "--vary %s: the list is empty", variation->key);
    }
    variation->items = calloc(count, sizeof *variation->items);
    for (; variation->items && variation->item_count < count; ++variation->item_count) {
        const yaml_node_t *item = &document->nodes.start[first[variation->item_count] - 1];
        const char *start = at_mark(values, item->start_mark);
        char *text = strndup(start, (size_t)(at_mark(values, item->end_mark) - start));
        const char *value =
            item->type == YAML_SCALAR_NODE ? (const char *)item->data.scalar.value : text;
        char *copy = text ? strdup(value) : NULL;
        if (!copy) {
            free(text);
            break;
        }
        variation->items[variation->item_count] = (Item){text, copy};
    }
    return variation->item_count == count ? BAIZE_OK : FAIL_MEMORY(error);
}

static BaizeStatus read_list(Variation *variation, const char *values, BaizeError *error)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return FAIL_MEMORY(error);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)values, strlen(values));
    yaml_document_t document;
    BaizeStatus status = BAIZE_OK;
    if (yaml_parser_load(&parser, &document)) {
        status = split_list(variation, values, &document, error);
        yaml_document_delete(&document);
    } else {
        status = FAIL_USAGE(error, "--vary %s: '%s' is not a YAML list: %s", variation->key, values,
                            parser.problem ? parser.problem : "out of memory");
    }
    yaml_parser_delete(&parser);
    return status;
}

BaizeStatus variation_parse(Variation *variation, const char *text, BaizeError *error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        return FAIL_USAGE(error, "--vary is '%s'; use KEY.PATH=VALUES, as in drag=[0,0.5,1]", text);
    }
    variation->key = strndup(text, (size_t)(equals - text));
    if (!variation->key) {
        return FAIL_MEMORY(error);
    }
    const char *values = skip_blanks(equals + 1);
    if (*values == '[') {
        return read_list(variation, values, error);
    }
    variation->is_logarithmic = strncmp(values, "loguniform(", strlen("loguniform(")) == 0;
    if (variation->is_logarithmic || strncmp(values, "uniform(", strlen("uniform(")) == 0) {
        return read_range(variation, values, error);
    }
    return FAIL_USAGE(error,
                      "--vary %s: the values are '%s'; use a list such as [1,2,5], uniform(a,b) or "
                      "loguniform(a,b)",
                      variation->key, values);
}

double variation_draw(const Variation *variation, uint64_t bits)
{
    double fraction = ldexp((double)(bits >> 11), -53);
    if (variation->is_logarithmic) {
        return exp((1 - fraction) * log(variation->low) + fraction * log(variation->high));
    }
    return (1 - fraction) * variation->low + fraction * variation->high;
}

void variation_free(Variation *variation)
{
    for (uint32_t i = 0; i < variation->item_count; ++i) {
        free(variation->items[i].yaml);
        free(variation->items[i].value);
    }
    free(variation->items);
    free(variation->key);
}
