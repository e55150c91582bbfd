/* A YAML document as a tree in which every node knows where it came from. */
#pragma once

#include "base/array.h"

#define TREE_MAX_DEPTH 32

typedef enum NodeKind {
    NODE_NULL, /* `null`, `~`, or nothing at all */
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} NodeKind;

/* What a document was read from. */
typedef struct Source {
    const char *name; /* a file's path, or an override's "KEY.PATH=VALUE" */
    bool is_override;
    bool is_unnamed; /* Generated text, whose lines mean nothing to the user. */
} Source;

typedef struct Node {
    NodeKind kind;
    bool is_blank; /* a NODE_NULL that is written as nothing at all */
    uint32_t line; /* of its key, if it has one */
    Source source;
    const char *key;  /* NULL unless the parent is a map, where it may be a repeat */
    const char *text; /* "" unless it is a scalar */
    size_t count;     /* of children */
    struct Node *parent;
    struct Node *first;
    struct Node *last;
    struct Node *next;
} Node;

/* Owns every node and string, attached or not. Zeroed, it is empty. */
typedef struct Tree {
    Node *root;
    ARRAY(void *) blocks;
} Tree;

BaizeStatus tree_add_node(Tree *tree, NodeKind kind, Source source, uint32_t line, Node **node,
                          BaizeError *error);
BaizeStatus tree_add_text(Tree *tree, const char *text, size_t length, char **kept,
                          BaizeError *error);
void tree_free(Tree *tree);

/* Parses one document into nodes that `tree` owns; tree->root is left alone. An alias becomes a
 * copy, so that an override changes one place only. An empty document gives a NODE_NULL. */
BaizeStatus tree_parse(Tree *tree, const char *given, Source source, Node **root,
                       BaizeError *error);

/* Applies "KEY.PATH=VALUE" to tree->root. `override` must outlive the tree. */
BaizeStatus tree_override(Tree *tree, const char *override, BaizeError *error);

void node_append(Node *parent, Node *child);

/* A map's entry by its key, or a list's item by its number or its `name`. NULL if there is none. */
Node *node_child(const Node *parent, const char *key);

/* Follows "a.b.0" down as far as it exists. */
const Node *node_nearest(const Node *node, const char *path);

typedef struct NodeText {
    char text[1024];
} NodeText;

/* "cloths.0.grid"; "the scene" for the root. */
NodeText node_path(const Node *node);
/* "FILE:LINE" or "--set KEY.PATH=VALUE". */
NodeText node_location(const Node *node);

/* Sets the message "LOCATION: ..." and, as the key, the node's path. An unnamed source has no
 * location. */
void node_report(const Node *node, BaizeStatus status, BaizeError *error, const char *format, ...)
    PRINTF_LIKE(4, 5);

#define NODE_STATUS(node) ((node)->source.is_override ? BAIZE_INVALID_ARGUMENT : BAIZE_BAD_FILE)
#define FAIL_NODE(node, error, ...)                                                                \
    (node_report(node, NODE_STATUS(node), error, __VA_ARGS__), NODE_STATUS(node))
