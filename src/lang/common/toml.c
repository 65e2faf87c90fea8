#include "lang/common/toml.h"

/* clang-format off */
#define KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    NODE(array) NODE(dotted_key) NODE(inline_table) NODE(pair) NODE(table) NODE(table_array_element)
/* clang-format on */
#define FIELDS(FIELD)
SYNTAX_ENUMS(KINDS, FIELDS);

const vocabulary toml_vocabulary = SYNTAX_VOCABULARY(KINDS, FIELDS);

slice toml_text(const lowering *lx, const node *n)
{
    slice text = text_of(lx, n);
    while (text.len >= 2 && strchr("\"'", text.ptr[0]))
        text = slice_cut(text, 1, text.len - 1);
    return text;
}

/* Appends a plain or dotted key to the entry's path. False if that grows too long. */
static bool add_keys(const lowering *lx, toml_entry *entry, const node *key)
{
    if (node_kind(key) == N_dotted_key) {
        each_named(part, key)
            if (!add_keys(lx, entry, part))
                return false;
        return true;
    }
    if (entry->key_count == TOML_MAX_KEYS)
        return false;
    entry->keys[entry->key_count++] = toml_text(lx, key);
    return true;
}

static void walk_table(lowering *lx, const toml_entry *outer, const node *table,
                       toml_visitor *visit);

static void walk_value(lowering *lx, toml_entry *entry, const node *value, toml_visitor *visit)
{
    if (node_kind(value) == N_inline_table) {
        walk_table(lx, entry, value, visit);
    } else if (node_kind(value) == N_array) {
        entry->array = value;
        each_named(item, value)
            walk_value(lx, entry, item, visit);
    } else if (value) {
        entry->value = toml_text(lx, value);
        visit(lx, entry);
    }
}

static void walk_table(lowering *lx, const toml_entry *outer, const node *table,
                       toml_visitor *visit)
{
    each_named(child, table) {
        bool is_table = node_is(child, N_table, N_table_array_element);
        const node *key = node_first_named(child);
        toml_entry entry = *outer;
        entry.array = NULL;
        if (is_table && add_keys(lx, &entry, key))
            walk_table(lx, &entry, child, visit);
        else if (child->kind == N_pair && add_keys(lx, &entry, key))
            walk_value(lx, &entry, node_next_named(key), visit);
    }
}

void toml_walk(lowering *lx, const node *root, toml_visitor *visit)
{
    walk_table(lx, &(toml_entry){0}, root, visit);
}

static bool has_keys(const toml_entry *entry, slice pattern)
{
    uint32_t count = 0;
    for (slice key; slice_next(&pattern, '.', &key); count++)
        if (count == entry->key_count ||
            !(slice_is(key, "*") || slice_equals(key, entry->keys[count])))
            return false;
    return count == entry->key_count;
}

bool toml_is_at(const toml_entry *entry, const char *patterns)
{
    for (slice rest = slice_of(patterns), pattern; slice_next(&rest, ' ', &pattern);)
        if (has_keys(entry, pattern))
            return true;
    return false;
}
