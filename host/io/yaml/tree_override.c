/* Applies "KEY.PATH=VALUE" to a tree. Whoever reads the tree checks the keys. */
#include <string.h>

#include "io/text/number.h"
#include "io/yaml/tree.h"

/* Gives `node` the contents of `value`, and keeps its position in the tree. */
static void replace(Node *node, const Node *value)
{
    Node fresh = *value;
    fresh.key = node->key;
    fresh.parent = node->parent;
    fresh.next = node->next;
    *node = fresh;
    for (Node *child = node->first; child != NULL; child = child->next) {
        child->parent = node;
    }
}

/* `material: cotton` is short for `material: {preset: cotton}`, and so on for `table` and `rack`.
 */
static BaizeStatus expand_shorthand(Tree *tree, Node *node, BaizeError *error)
{
    static const char *const keys[][2] = {
        {"material", "preset"}, {"table", "preset"}, {"rack", "game"}};
    for (size_t i = 0; i < COUNT_OF(keys); ++i) {
        if (node->kind == NODE_SCALAR && node->key != NULL && strcmp(node->key, keys[i][0]) == 0) {
            Node *word = NULL;
            TRY(tree_add_node(tree, NODE_NULL, node->source, node->line, &word, error));
            Node map = *word;
            map.kind = NODE_MAP;
            replace(word, node);
            word->key = keys[i][1];
            replace(node, &map);
            node_append(node, word);
        }
    }
    return BAIZE_OK;
}

/* Moves *node to its child, which is made if a map lacks it or if it is a list's next item.
 * `location` stands for the override in messages. */
static BaizeStatus descend(Tree *tree, Node **node, const char *key, const Node *location,
                           BaizeError *error)
{
    Node *parent = *node;
    uint64_t index = 0;
    bool is_number = number_parse_digits(key, &index);
    if (parent->kind == NODE_NULL) {
        parent->kind = is_number ? NODE_LIST : NODE_MAP;
        parent->source = location->source;
    }
    TRY(expand_shorthand(tree, parent, error));
    if (parent->kind == NODE_SCALAR) {
        return FAIL_NODE(location, error, "%s is the single value '%.60s', so it has no '%.60s'",
                         node_path(parent).text, parent->text, key);
    }
    *node = node_child(parent, key);
    if (*node != NULL) {
        return BAIZE_OK;
    }
    if (parent->kind == NODE_LIST && parent->count == 0 && (!is_number || index > 0)) {
        return FAIL_NODE(location, error, "the scene gives %s no items; set the whole list",
                         node_path(parent).text);
    }
    if (parent->kind == NODE_LIST && (!is_number || index > parent->count)) {
        return FAIL_NODE(location, error, "the list %s has no item '%.60s'; its items are 0 to %zu",
                         node_path(parent).text, key, parent->count - 1);
    }
    TRY(tree_add_node(tree, NODE_NULL, location->source, 0, node, error));
    (*node)->key = parent->kind == NODE_MAP ? key : NULL;
    node_append(parent, *node);
    return BAIZE_OK;
}

BaizeStatus tree_override(Tree *tree, const char *override, BaizeError *error)
{
    const Node location = {.source = {.name = override,
                                      .is_override = true,
                                      .is_unnamed = tree->root->source.is_unnamed}};
    const char *equals = strchr(override, '=');
    if (equals == NULL || equals[1 + strspn(equals + 1, " \t")] == '\0') {
        return FAIL_NODE(&location, error,
                         "expected KEY.PATH=VALUE, as in cloths.0.material.density=0.3");
    }
    Node *value = NULL;
    TRY(tree_parse(tree, equals + 1, location.source, &value, error));

    size_t length = (size_t)(equals - override);
    while (length > 0 && override[length - 1] == ' ') {
        --length;
    }
    char *path = NULL;
    TRY(tree_add_text(tree, override, length, &path, error));
    Node *node = tree->root;
    for (int depth = 1; path != NULL; ++depth) {
        const char *key = strsep(&path, ".");
        if (key[0] == '\0') {
            return FAIL_NODE(&location, error, "the key's path has an empty part");
        }
        if (depth > TREE_MAX_DEPTH) {
            return FAIL_NODE(&location, error, "the key's path has more than %d parts",
                             TREE_MAX_DEPTH);
        }
        TRY(descend(tree, &node, key, &location, error));
    }
    replace(node, value);
    return BAIZE_OK;
}
