/* jsdoc.h: the tags of doc comments, and the types written in them.
 *
 * Every slice here is a part of the file's text, so its address gives its place. */
#pragma once

#include "lang/common/control_flow.h"

typedef enum {
    TAG_OTHER,
    TAG_PARAM,
    TAG_RETURNS,
    TAG_TYPE,
    TAG_TYPEDEF,
    TAG_CALLBACK,
    TAG_PROPERTY,
    TAG_TEMPLATE,
    TAG_EXTENDS,
    TAG_IMPLEMENTS,
    TAG_THIS,
    TAG_IMPORT,
    TAG_CONSTRUCTOR,
    TAG_PRIVATE,
    TAG_OVERRIDE,
} js_tag_kind;

/* `@kind {type} name`, or with `[name=default]`. */
typedef struct {
    js_tag_kind kind;
    slice type, name;
    slice rest; /* The comment's text from the name on, perhaps into later tags. */
} js_tag;

/* The tags of one comment. They last until the file is lowered. */
typedef struct {
    const js_tag *tags;
    uint32_t count;
} js_doc;

/* The comment that documents what starts at `offset`. Empty in TypeScript. */
js_doc js_doc_before(lowering *lx, uint32_t offset);
const js_tag *js_doc_tag(const js_doc *doc, js_tag_kind kind);

/* The type in the first tag of that kind, or 0. */
op_id js_doc_type_of(lowering *lx, const js_doc *doc, js_tag_kind kind);

/* The tag of the parameter with that name, or for a pattern, which has none, of the `nth`. */
const js_tag *js_doc_parameter(const js_doc *doc, slice name, uint32_t nth);
op_id js_doc_parameter_type(lowering *lx, const js_doc *doc, const js_tag *parameter);
void js_doc_type_parameters(lowering *lx, const js_doc *doc);

/* Declares every `@typedef`, `@callback` and `@import` of the file, at its top. */
void js_doc_declarations(lowering *lx);

/* jsdoc_types.c */
op_id js_doc_type(lowering *lx, slice text);

/* Steps over white space and the stars that start a comment's lines. */
void js_doc_skip_space(slice *rest);

/* Each takes something off *rest, after any space: an identifier, a string's content, a token. */
slice js_doc_take_word(slice *rest);
slice js_doc_take_string(slice *rest);
bool js_doc_take(slice *rest, const char *token);

/* Takes what lies between the bracket that starts *rest and its match, or the end. */
slice js_doc_take_bracketed(slice *rest);
