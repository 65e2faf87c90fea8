/* builder.h: makes facts, one file after another, reusing its memory.
 *
 * A lowering declares things and emits ops as it meets them. Names are bound only when the file is
 * finished, so a use may precede a hoisted declaration. A local is otherwise in scope from the op
 * that follows its declaration, so `let x = x + 1` lowers its value first.
 *
 * Pointers that the builder returns are valid until the next call that adds something. */
#pragma once

#include "facts/expansion.h"

typedef struct builder builder;

/* Where a class's members are in scope without a receiver. */
typedef enum {
    MEMBERS_QUALIFIED,     /* Nowhere: `this.size`. */
    MEMBERS_IN_CLASS_BODY, /* In its body, but not in its methods: `class A: n = 1; m = n`. */
    MEMBERS_IMPLICIT,      /* In its methods too: `int area() { return size; }`. */
} member_scope;

/* The part of a language's semantics that binds names within one file. */
typedef struct {
    member_scope members;
    bool fields_by_assignment; /* `self.x = v` declares the field x. */
    bool locals_hide_calls;    /* A local variable hides a function of its name, even in a call. */
} scope_rules;

typedef enum {
    PLACE_BLOCK,    /* In the innermost scope. */
    PLACE_FUNCTION, /* In the innermost entered declaration, past any blocks: JavaScript's `var`. */
    PLACE_MODULE,   /* At the top of the file. */
} decl_place;

typedef struct {
    decl_kind kind;
    decl_flags flags;
    slice name;
    uint32_t at;
    span extent;
    op_id type;
    decl_place place;
    decl_id parent; /* If not 0, it becomes a member of this class, whatever the current scope. */
} decl_spec;

builder *builder_new(void);
void builder_free(builder *self);

/* `text` is borrowed until builder_finish(), whose result the caller owns. */
void builder_start(builder *self, slice text, const scope_rules *rules);

/* For a lowering of `expanded`, whose facts are to have places in `file_text`, and the metadata of
 * `plain`. All three are borrowed. */
void builder_start_expanded(builder *self, const expansion *expanded, slice file_text,
                            const facts *plain, const scope_rules *rules);
facts *builder_finish(builder *self, uint32_t language, uint32_t first_error);

string_id builder_intern(builder *self, slice text);
slice builder_string(const builder *self, string_id id);
void builder_add_metadata(builder *self, slice key, slice value);

/* The operand of an OP_IMPORT. Equal specifiers share one. */
uint32_t builder_add_import(builder *self, slice specifier, inclusion textual);

/* Fills an empty `out` with the specifiers imported so far. A file with none, as in a language that
 * reaches modules by path, gives the names that its paths start with. */
void builder_list_modules(const builder *self, u32_vec *out);

decl_id builder_declare(builder *self, const decl_spec *spec);
decl *builder_decl(builder *self, decl_id id);
decl_detail *builder_detail(builder *self, decl_id id);

/* The latest declaration of `name` in exactly that place, or 0. */
decl_id builder_find(builder *self, decl_place place, slice name);

/* The latest member `name` of `parent`, or 0. */
decl_id builder_find_member(builder *self, decl_id parent, slice name);

/* Makes `id` the parent and scope of what follows. A declaration may be entered again. */
void builder_enter(builder *self, decl_id id);
void builder_leave(builder *self);
decl_id builder_current(const builder *self);

/* A scope for locals within the current declaration. */
void builder_open_block(builder *self);
void builder_close_block(builder *self);

op_id builder_emit(builder *self, op new_op);
op *builder_op(builder *self, op_id id);

/* The id that the next op will have. */
op_id builder_next_op(const builder *self);

/* Lists nest: take a mark, push the items, and close from the mark. */
uint32_t builder_list_mark(const builder *self);
void builder_list_push(builder *self, op_id item);
list_id builder_list_close(builder *self, uint32_t mark);
op_list builder_list(const builder *self, list_id id);
