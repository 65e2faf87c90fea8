/* name_uses.h: the places where one name is written, each with all that it means there.
 *
 * Files are added as they come to matter. All of this needs WORKER_STACK_BYTES. */
#pragma once

#include "analysis/navigate/occurrences.h"
#include "graph/meaning.h"

/* What the uses at one place are to each other. Those of one of the first three parts are tied. */
typedef enum {
    PART_WHOLE,
    PART_KEY,   /* Of a shorthand such as `{ a }`: the member... */
    PART_VALUE, /* ...and the variable. */
    PART_MACRO, /* In the body of a macro: what it means in one expansion. */
    PART_LINK,  /* In documentation. */
} name_part;

/* A place has a use for each thing that it means, or one with no target. */
typedef struct {
    occurrence at;
    op_id op;      /* 0 at a declaration, in a macro's body or in documentation. */
    symbol target; /* Perhaps a library's. For another name than the target's own, the import. */
    name_part part;
} name_use;

typedef struct {
    const name_use *items;
    uint32_t len;
} name_use_list;

typedef struct {
    const graph *graph;
    text_source texts; /* If its function is NULL, what only the text shows is left out. */
    slice name;
    resolver *resolver;
    VEC(name_use) uses; /* Those of a file are together, in order of place. */
    map files;          /* To 1 + the index of the file's first use. */
} name_table;

/* Borrows its arguments. */
name_table name_table_of(const graph *g, text_source texts, slice name);
void name_table_free(name_table *self);

/* Does nothing for a file that it has. */
void name_table_add(name_table *self, file_id file);

/* Valid until a file is added. The first gives the place of the use at that index. */
name_use_list name_table_place(const name_table *self, uint32_t first);
name_use_list name_table_at(const name_table *self, file_id file, uint32_t offset);

/* `item` is each place in turn. The body may add no file. */
#define each_place(item, table)                                     \
    for (name_use_list item = name_table_place(table, 0); item.len; \
         item = name_table_place(table, item.items + item.len - (table)->uses.items))

/* What the name that is written at `offset` means, and where it is written. Of a shorthand that is
 * the variable. The target is none if it is not known, and the span is empty if no use is there. */
symbol name_meant_at(const graph *g, text_source texts, file_id file, uint32_t offset, span *name);
