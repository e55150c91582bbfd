#include "io/yaml/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/text/number.h"

static void *tree_allocate(Tree *tree, size_t size)
{
    if (ARRAY_GROW(tree->blocks, 1, NULL) != BAIZE_OK) {
        return NULL;
    }
    return ARRAY_LAST(tree->blocks) = calloc(1, size);
}

BaizeStatus tree_add_node(Tree *tree, NodeKind kind, Source source, uint32_t line, Node **node,
                          BaizeError *error)
{
    *node = tree_allocate(tree, sizeof **node);
    if (*node == NULL) {
        return FAIL_MEMORY(error);
    }
    **node = (Node){.kind = kind, .line = line, .source = source, .text = ""};
    return BAIZE_OK;
}

BaizeStatus tree_add_text(Tree *tree, const char *text, size_t length, char **kept,
                          BaizeError *error)
{
    *kept = tree_allocate(tree, length + 1);
    if (*kept == NULL) {
        return FAIL_MEMORY(error);
    }
    memcpy(*kept, text, length);
    return BAIZE_OK;
}

void tree_free(Tree *tree)
{
    for (size_t i = 0; i < tree->blocks.count; ++i) {
        free(tree->blocks.items[i]);
    }
    free(tree->blocks.items);
    *tree = (Tree){0};
}

void node_append(Node *parent, Node *child)
{
    *(parent->last != NULL ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    ++parent->count;
    child->parent = parent;
    child->next = NULL;
}

Node *node_child(const Node *parent, const char *key)
{
    uint64_t index = 0;
    bool by_number = parent->kind == NODE_LIST && number_parse_digits(key, &index);
    for (Node *child = parent->first; child != NULL; child = child->next) {
        if (by_number) {
            if (index-- == 0) {
                return child;
            }
        } else if (parent->kind == NODE_MAP) {
            if (strcmp(child->key, key) == 0) {
                return child;
            }
        } else if (child->kind == NODE_MAP) {
            const Node *name = node_child(child, "name");
            if (name != NULL && strcmp(name->text, key) == 0) {
                return child;
            }
        }
    }
    return NULL;
}

const Node *node_nearest(const Node *node, const char *path)
{
    while (*path != '\0') {
        char key[64];
        size_t length = strcspn(path, ".");
        (void)snprintf(key, sizeof key, "%.*s", (int)length, path);
        const Node *child = node_child(node, key);
        if (child == NULL) {
            break;
        }
        node = child;
        path += length + (path[length] == '.');
    }
    return node;
}

static void append_path(const Node *node, NodeText *path)
{
    if (node->parent == NULL) {
        return;
    }
    append_path(node->parent, path);
    size_t used = strlen(path->text);
    const char *dot = used > 0 ? "." : "";
    if (node->key != NULL) {
        (void)snprintf(path->text + used, sizeof path->text - used, "%s%.60s", dot, node->key);
        return;
    }
    size_t index = 0;
    for (const Node *item = node->parent->first; item != node; item = item->next) {
        ++index;
    }
    (void)snprintf(path->text + used, sizeof path->text - used, "%s%zu", dot, index);
}

NodeText node_path(const Node *node)
{
    if (node->parent == NULL) {
        return (NodeText){"the scene"};
    }
    NodeText path = {""};
    append_path(node, &path);
    return path;
}

NodeText node_location(const Node *node)
{
    NodeText location;
    if (node->source.is_override) {
        (void)snprintf(location.text, sizeof location.text, "--set %.200s", node->source.name);
    } else {
        (void)snprintf(location.text, sizeof location.text, "%.1000s:%u", node->source.name,
                       node->line);
    }
    return location;
}

void node_report(const Node *node, BaizeStatus status, BaizeError *error, const char *format, ...)
{
    char problem[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    NodeText key = {""};
    append_path(node, &key);
    if (node->source.is_unnamed) {
        error_set(error, status, key.text, "%s", problem);
        return;
    }
    error_set(error, status, key.text, "%s: %s", node_location(node).text, problem);
}
