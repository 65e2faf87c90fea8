/* arity.h: whether a call's arguments fit a function's parameters, by number and by name. */
#pragma once

#include "base/strbuf.h"
#include "graph/meaning.h"

/* Equal for two functions that take the same calls. For a class, it covers the constructor that is
 * generated from its fields, and whether one is written. */
uint64_t arity_digest(const facts *file, decl_id called);

typedef struct {
    strbuf problem; /* "the argument `limit` is missing" */
    op_id keyword;  /* The argument at fault, if it is a keyword; else 0. */
} arity_error;

/* Whether `call`, an OP_CALL in `file`, surely fits nothing that it may mean. If so, replaces the
 * content of `why`. `linked` is the target of its edge, if any. */
bool arity_is_wrong(const graph *g, file_id file, op_id call, const call_meaning *found,
                    symbol linked, arity_error *why);
