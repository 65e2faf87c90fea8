#include "lang/common/syntax.h"

typedef struct {
    node traits;
    bool is_comment;
} symbol_entry;

struct syntax_table {
    symbol_entry *symbols;
    uint8_t *fields;
    uint32_t symbol_count;
};

syntax_table *syntax_table_new(const TSLanguage *grammar, const vocabulary *words)
{
    syntax_table *table = cg_calloc(1, sizeof *table);
    table->symbol_count = ts_language_symbol_count(grammar);
    table->symbols = cg_calloc(table->symbol_count, sizeof *table->symbols);
    for (uint32_t symbol = 0; symbol < table->symbol_count; symbol++) {
        const char *name = ts_language_symbol_name(grammar, symbol);
        symbol_entry *entry = &table->symbols[symbol];
        bool named = ts_language_symbol_type(grammar, symbol) == TSSymbolTypeRegular;
        *entry =
            (symbol_entry){{.named = named}, named && slice_ends_with(slice_of(name), "comment")};
        for (uint16_t i = 0; words->kinds[i].name && !entry->traits.kind; i++) {
            if (words->kinds[i].traits.named == named && strcmp(words->kinds[i].name, name) == 0) {
                entry->traits = words->kinds[i].traits;
                entry->traits.kind = i + 1;
            }
        }
    }

    table->fields = cg_calloc(ts_language_field_count(grammar) + 1, sizeof *table->fields);
    for (uint8_t i = 0; words->fields[i]; i++) {
        TSFieldId id =
            ts_language_field_id_for_name(grammar, words->fields[i], strlen(words->fields[i]));
        if (id)
            table->fields[id] = i + 1;
    }
    return table;
}

void syntax_table_free(syntax_table *table)
{
    if (!table)
        return;
    free(table->symbols);
    free(table->fields);
    free(table);
}

/* Appends the cursor's node. False if it is left out, and its children with it. */
static bool add_node(syntax *self, const TSTreeCursor *cursor, const syntax_table *table)
{
    TSNode source = ts_tree_cursor_current_node(cursor);
    TSSymbol symbol = ts_node_symbol(source);
    bool is_error = symbol >= table->symbol_count;
    static const symbol_entry error = {{.named = true, .is_error = true}};
    const symbol_entry *entry = is_error ? &error : &table->symbols[symbol];
    span extent = {ts_node_start_byte(source), ts_node_end_byte(source)};
    if (entry->is_comment) {
        vec_push(&self->comments, extent);
        return false;
    }

    /* Extras such as a line continuation may stand anywhere, and would pass for operands. */
    if (entry->traits.named && !entry->traits.kind && !is_error && ts_node_is_extra(source))
        return false;

    bool is_missing = extent.start == extent.end && self->nodes.len && ts_node_is_missing(source);
    if ((is_error || is_missing) && !self->first_error)
        self->first_error = extent.start + 1;
    if (is_missing)
        return false;
    vec_push(&self->nodes, entry->traits);
    node *added = &vec_last(&self->nodes);
    added->field = table->fields[ts_tree_cursor_current_field_id(cursor)];
    added->start = extent.start;
    added->end = extent.end;
    added->size = 1;

    /* Marks the ancestors too, up to one that is marked already. */
    for (uint32_t i = added->has_effects ? self->open.len : 0; i--;) {
        if (self->nodes.items[self->open.items[i]].has_effects)
            break;
        self->nodes.items[self->open.items[i]].has_effects = true;
    }
    return true;
}

/* `last` is the index of the node that was completed last: the parent's last child, if it has any.
 * Returns the parent's index. */
static uint32_t close_node(syntax *self, uint32_t last)
{
    uint32_t parent = vec_pop(&self->open);
    self->nodes.items[parent].size = self->nodes.len - parent;
    if (last > parent)
        self->nodes.items[last].is_last = true;
    return parent;
}

cg_status syntax_flatten(syntax *self, const TSTree *tree, const syntax_table *table, cg_error *err)
{
    self->nodes.len = self->comments.len = self->open.len = self->first_error = 0;
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    uint32_t last = 0;
    do {
        if (add_node(self, &cursor, table)) {
            last = self->nodes.len - 1;
            if (ts_tree_cursor_goto_first_child(&cursor)) {
                vec_push(&self->open, last);
                continue;
            }
        }
        while (self->open.len && !ts_tree_cursor_goto_next_sibling(&cursor)) {
            ts_tree_cursor_goto_parent(&cursor);
            last = close_node(self, last);
        }
    } while (self->open.len && self->open.len <= SYNTAX_MAX_DEPTH);
    ts_tree_cursor_delete(&cursor);

    if (self->open.len)
        return cg_fail(err, CG_ETOOBIG, "nested deeper than the limit of %d", SYNTAX_MAX_DEPTH);
    self->nodes.items[0].is_last = true;
    return CG_OK;
}

void syntax_free(syntax *self)
{
    vec_free(&self->nodes);
    vec_free(&self->comments);
    vec_free(&self->open);
}

uint32_t count_keys_up_to(const uint32_t *keys, uint32_t count, size_t stride, uint32_t limit)
{
    uint32_t at;
    lower_bound(at, count, keys[at * (stride / sizeof *keys)] <= limit);
    return at;
}
