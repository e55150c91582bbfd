/* Builds a tree from libyaml's events. Its own document loader has no limit on depth, and shares
 * the nodes that aliases name. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "io/text/text_file.h"
#include "io/yaml/tree.h"

/* Keys and values. It bounds the memory that a file of very short ones takes. */
#define MAX_NODES 10000000
/* A few lines of nested aliases can stand for billions of nodes. */
#define MAX_ALIAS_NODES 1000000
/* These two keep the searches for an anchor and for a merged key short. */
#define MAX_ANCHORS 10000
#define MAX_MAP_KEYS 200

typedef struct Anchor {
    const char *name;
    const Node *node;
} Anchor;

typedef struct Parser {
    yaml_parser_t yaml;
    yaml_event_t event; /* the current one */
    const char *text;
    Tree *tree;
    Source source;
    ARRAY(Anchor) anchors;
    size_t nodes;
    size_t alias_nodes;
    BaizeError *error;
} Parser;

/* A stand-in, for messages about a location that has no node. */
static Node location_at(const Parser *parser, size_t line)
{
    return (Node){.source = parser->source, .line = (uint32_t)line};
}

static Node event_location(const Parser *parser)
{
    return location_at(parser, parser->event.start_mark.line + 1);
}

/* Common mistakes that libyaml's messages obscure. It often stops a line after the cause, so this
 * looks at every line up to the one given. Returns "", or advice that starts with "; ". */
static const char *syntax_advice(const char *text, size_t last_line)
{
    const char *advice = "";
    for (size_t line = 1; line <= last_line && *text != '\0'; ++line) {
        size_t length = strcspn(text, "\n");
        const char *start = text + strspn(text, " \t");
        if (line == last_line && text[strspn(text, " ")] == '\t' && advice[0] == '\0') {
            advice = "; indent with spaces, not tabs";
        } else if (strncmp(start, "```", 3) == 0) {
            advice = "; remove the ``` lines";
        } else if (strncmp(start, "//", 2) == 0 || strncmp(start, "/*", 2) == 0) {
            advice = "; comments start with #";
        } else if (memmem(text, strcspn(text, "#\n"), "\xC2\xA0", 2) != NULL) {
            advice = "; replace the no-break spaces (U+00A0) with plain ones";
        }
        text += length + (text[length] == '\n');
    }
    return advice;
}

static BaizeStatus fail_syntax(const Parser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR) {
        return FAIL_MEMORY(parser->error);
    }
    if (yaml->error == YAML_READER_ERROR) {
        Node location = location_at(parser, text_file_line_at(parser->text, yaml->problem_offset));
        return FAIL_NODE(&location, parser->error, "%s; a scene is YAML, saved as UTF-8 text",
                         yaml->problem);
    }
    /* libyaml puts the end of the text on the line after the last. */
    size_t length = strlen(parser->text);
    size_t last_line = text_file_line_at(parser->text, length > 0 ? length - 1 : 0);
    size_t line = yaml->problem_mark.line < last_line ? yaml->problem_mark.line + 1 : last_line;
    char context[160] = "";
    if (yaml->context != NULL && yaml->context_mark.line + 1 < line) {
        (void)snprintf(context, sizeof context, " (%s that starts on line %zu)", yaml->context,
                       yaml->context_mark.line + 1);
    }
    Node location = location_at(parser, line);
    return FAIL_NODE(&location, parser->error, "not valid YAML: %s%s%s", yaml->problem, context,
                     syntax_advice(parser->text, line));
}

static BaizeStatus advance(Parser *parser)
{
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) ? BAIZE_OK : fail_syntax(parser);
}

static BaizeStatus check_depth(const Parser *parser, int depth)
{
    if (depth <= TREE_MAX_DEPTH) {
        return BAIZE_OK;
    }
    Node location = event_location(parser);
    return FAIL_NODE(&location, parser->error, "lists and maps are nested more than %d deep",
                     TREE_MAX_DEPTH);
}

static BaizeStatus copy_node(Parser *parser, const Node *original, int depth, Node **copy)
{
    TRY(check_depth(parser, depth));
    if (++parser->alias_nodes > MAX_ALIAS_NODES) {
        Node location = event_location(parser);
        return FAIL_NODE(&location, parser->error, "the aliases expand to more than %d values",
                         MAX_ALIAS_NODES);
    }
    TRY(tree_add_node(parser->tree, original->kind, original->source, original->line, copy,
                      parser->error));
    (*copy)->text = original->text;
    (*copy)->is_blank = original->is_blank;
    for (const Node *child = original->first; child != NULL; child = child->next) {
        Node *child_copy = NULL;
        TRY(copy_node(parser, child, depth + 1, &child_copy));
        child_copy->key = child->key;
        node_append(*copy, child_copy);
    }
    return BAIZE_OK;
}

static BaizeStatus parse_alias(Parser *parser, int depth, Node **node)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    Node location = event_location(parser);
    for (size_t i = parser->anchors.count; i-- > 0;) {
        if (strcmp(parser->anchors.items[i].name, name) == 0) {
            TRY(copy_node(parser, parser->anchors.items[i].node, depth, node));
            (*node)->line = location.line;
            return BAIZE_OK;
        }
    }
    return FAIL_NODE(&location, parser->error, "the alias *%.60s has no finished &%.60s before it",
                     name, name);
}

static BaizeStatus parse_scalar(Parser *parser, Node *node)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    const char *value = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    if (strlen(value) != length) {
        return FAIL_NODE(node, parser->error, "a value may not hold a zero character");
    }
    for (size_t i = 0; i < COUNT_OF(nulls); ++i) {
        if (parser->event.data.scalar.plain_implicit && strcmp(value, nulls[i]) == 0) {
            node->is_blank = length == 0;
            return BAIZE_OK;
        }
    }
    char *text = NULL;
    TRY(tree_add_text(parser->tree, value, length, &text, parser->error));
    node->kind = NODE_SCALAR;
    node->text = text;
    return BAIZE_OK;
}

static BaizeStatus parse_node(Parser *parser, int depth, Node **node);

static BaizeStatus parse_list(Parser *parser, int depth, Node *list)
{
    list->kind = NODE_LIST;
    for (;;) {
        TRY(advance(parser));
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) {
            return BAIZE_OK;
        }
        Node *item = NULL;
        TRY(parse_node(parser, depth + 1, &item));
        node_append(list, item);
    }
}

static BaizeStatus add_entry(const Parser *parser, Node *map, Node *entry)
{
    if (map->count == MAX_MAP_KEYS) {
        return FAIL_NODE(entry, parser->error, "a map has more than %d keys", MAX_MAP_KEYS);
    }
    node_append(map, entry);
    return BAIZE_OK;
}

/* `<<: *defaults`, or a list of such maps: gives `map` the keys it lacks, earlier maps first. */
static BaizeStatus merge(Parser *parser, int depth, Node *map, const Node *from)
{
    if (from->kind != NODE_MAP && from->kind != NODE_LIST) {
        return FAIL_NODE(from, parser->error, "'<<' takes a map, or a list of maps");
    }
    for (const Node *child = from->first; child != NULL; child = child->next) {
        if (from->kind == NODE_LIST) {
            TRY(merge(parser, depth, map, child));
        } else if (node_child(from, child->key) != child || node_child(map, child->key) == NULL) {
            /* A key that `from` repeats goes in too, to be reported like any other repeat. */
            Node *copy = NULL;
            TRY(copy_node(parser, child, depth + 1, &copy));
            copy->key = child->key;
            TRY(add_entry(parser, map, copy));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus parse_map(Parser *parser, int depth, Node *map)
{
    map->kind = NODE_MAP;
    Node *merged = NULL;
    TRY(tree_add_node(parser->tree, NODE_LIST, parser->source, map->line, &merged, parser->error));
    for (;;) {
        TRY(advance(parser));
        if (parser->event.type == YAML_MAPPING_END_EVENT) {
            return merge(parser, depth, map, merged);
        }
        Node *key = NULL;
        Node *value = NULL;
        TRY(parse_node(parser, depth + 1, &key));
        if (key->kind != NODE_SCALAR) {
            return FAIL_NODE(key, parser->error, "a key must be a word, as in 'frames: 120'");
        }
        TRY(advance(parser));
        TRY(parse_node(parser, depth + 1, &value));
        value->line = key->line;
        if (strcmp(key->text, "<<") == 0) {
            node_append(merged, value);
        } else {
            value->key = key->text;
            TRY(add_entry(parser, map, value));
        }
    }
}

/* Refuses a tag such as !include, whose meaning would be lost, and copies the event's anchor. */
static BaizeStatus read_properties(Parser *parser, const Node *node, char **anchor_name)
{
    const yaml_event_t *event = &parser->event;
    const yaml_char_t *anchor = event->data.scalar.anchor;
    const yaml_char_t *tag = event->data.scalar.tag;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    }
    static const char standard[] = "tag:yaml.org,2002:";
    if (tag != NULL && strncmp((const char *)tag, standard, sizeof standard - 1) != 0) {
        return FAIL_NODE(node, parser->error, "the tag %.60s means nothing in a scene",
                         (const char *)tag);
    }
    if (anchor == NULL) {
        return BAIZE_OK;
    }
    if (parser->anchors.count >= MAX_ANCHORS) {
        return FAIL_NODE(node, parser->error, "there are more than %d anchors", MAX_ANCHORS);
    }
    const char *name = (const char *)anchor;
    return tree_add_text(parser->tree, name, strlen(name), anchor_name, parser->error);
}

/* From the node's first event to its last. */
static BaizeStatus parse_node(Parser *parser, int depth, Node **node)
{
    yaml_event_type_t type = parser->event.type;
    if (type == YAML_ALIAS_EVENT) {
        return parse_alias(parser, depth, node);
    }
    TRY(check_depth(parser, depth));
    TRY(tree_add_node(parser->tree, NODE_NULL, parser->source, event_location(parser).line, node,
                      parser->error));
    if (++parser->nodes > MAX_NODES) {
        return FAIL_NODE(*node, parser->error, "there are more than %d keys and values", MAX_NODES);
    }
    char *anchor = NULL;
    TRY(read_properties(parser, *node, &anchor));
    if (type == YAML_SEQUENCE_START_EVENT) {
        TRY(parse_list(parser, depth, *node));
    } else if (type == YAML_MAPPING_START_EVENT) {
        TRY(parse_map(parser, depth, *node));
    } else {
        TRY(parse_scalar(parser, *node));
    }
    /* Known only now, so that no node can contain itself. */
    return anchor != NULL ? ARRAY_PUSH(parser->anchors, ((Anchor){anchor, *node}), parser->error)
                          : BAIZE_OK;
}

static BaizeStatus parse_stream(Parser *parser, Node **root)
{
    TRY(tree_add_node(parser->tree, NODE_NULL, parser->source, 1, root, parser->error));
    do {
        TRY(advance(parser));
        if (parser->event.type == YAML_DOCUMENT_START_EVENT) {
            Node *document = NULL;
            TRY(advance(parser));
            TRY(parse_node(parser, 0, &document));
            if (document->kind != NODE_NULL && (*root)->kind != NODE_NULL) {
                return FAIL_NODE(document, parser->error,
                                 "a second YAML document starts here, and a scene is only one");
            }
            *root = document->kind != NODE_NULL ? document : *root;
        }
    } while (parser->event.type != YAML_STREAM_END_EVENT);
    return BAIZE_OK;
}

/* The value of the \uXXXX at `text`, or 0. */
static unsigned long escaped_unit(const char *text)
{
    char digits[5] = "";
    if (strncmp(text, "\\u", 2) == 0 && strspn(text + 2, "0123456789abcdefABCDEF") >= 4) {
        memcpy(digits, text + 2, 4);
    }
    return strtoul(digits, NULL, 16);
}

/* JSON escapes a character beyond U+FFFF as two halves, which YAML refuses; this makes them one
 * \UXXXXXXXX. Only in JSON is every backslash sure to start an escape. */
static void join_surrogates(char *text)
{
    if (text[strspn(text, " \t\n")] != '{') {
        return;
    }
    char *to = text;
    for (const char *from = text; *from != '\0';) {
        unsigned long high = *from == '\\' ? escaped_unit(from) - 0xD800 : ULONG_MAX;
        unsigned long low = high < 0x400 ? escaped_unit(from + 6) - 0xDC00 : ULONG_MAX;
        if (low < 0x400) {
            to += snprintf(to, 11, "\\U%08lX", 0x10000 + (high << 10 | low));
            from += 12;
            continue;
        }
        if (from[0] == '\\' && from[1] == '\\') {
            *to++ = *from++;
        }
        *to++ = *from++;
    }
    *to = '\0';
}

BaizeStatus tree_parse(Tree *tree, const char *given, Source source, Node **root, BaizeError *error)
{
    char *text = NULL;
    TRY(tree_add_text(tree, given, strlen(given), &text, error));
    join_surrogates(text);
    Parser parser = {.text = text, .tree = tree, .source = source, .error = error};
    if (!yaml_parser_initialize(&parser.yaml)) {
        return FAIL_MEMORY(error);
    }
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    BaizeStatus status = parse_stream(&parser, root);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    free(parser.anchors.items);
    return status;
}
