#include "lang/common/complexity.h"

typedef struct {
    construct_classifier *classify;
    uint32_t cyclomatic, cognitive, nesting;
} counts;

typedef struct {
    uint32_t depth;
    bool in_nested_function;
    construct *run; /* The last operator of the logical expression around the node, or NULL. */
} context;

static void count_children(counts *t, const node *parent, context inner, uint32_t head_depth);

static void count_node(counts *t, const node *n, construct kind, context at)
{
    bool decides = kind == CONSTRUCT_IF || kind == CONSTRUCT_ELSE_IF || kind == CONSTRUCT_LOOP ||
                   kind == CONSTRUCT_CASE || kind == CONSTRUCT_CATCH || kind == CONSTRUCT_AND ||
                   kind == CONSTRUCT_OR;
    t->cyclomatic += decides && !at.in_nested_function;

    construct new_run = CONSTRUCT_NONE;
    context inner = {at.depth, at.in_nested_function || kind == CONSTRUCT_FUNCTION, NULL};
    switch (kind) {
    case CONSTRUCT_IF:
    case CONSTRUCT_LOOP:
    case CONSTRUCT_SWITCH:
    case CONSTRUCT_CATCH:
        t->cognitive += ++inner.depth;
        t->nesting = MAX(t->nesting, inner.depth);
        break;
    case CONSTRUCT_ELSE_IF:
        t->cognitive++;
        at.depth -= at.depth > 0;
        break;
    case CONSTRUCT_ELSE:
    case CONSTRUCT_JUMP:
        t->cognitive++;
        break;
    case CONSTRUCT_AND:
    case CONSTRUCT_OR:
        t->cognitive += !at.run || *at.run != kind;
        if (at.run)
            *at.run = kind;
        break;
    case CONSTRUCT_LOGICAL:
        inner.run = at.run ? at.run : &new_run;
        break;
    case CONSTRUCT_LAMBDA:
    case CONSTRUCT_FUNCTION:
        inner.depth++;
        break;
    default:
        break;
    }
    if (n->size > 1)
        count_children(t, n, inner, at.depth);
}

static void count_children(counts *t, const node *parent, context inner, uint32_t head_depth)
{
    each_child(child, parent) {
        int class = t->classify(child, parent);
        construct kind = class & ~CONSTRUCT_HEAD;
        if (kind == CONSTRUCT_NONE && child->size == 1)
            continue;
        context at = inner;
        if (class & CONSTRUCT_HEAD)
            at.depth = head_depth;
        count_node(t, child, kind, at);
    }
}

void complexity_measure(const node *function, construct_classifier *classify, decl_detail *out)
{
    counts t = {.classify = classify, .cyclomatic = 1};
    count_children(&t, function, (context){0}, 0);
    out->cyclomatic = MIN(t.cyclomatic, UINT16_MAX);
    out->cognitive = MIN(t.cognitive, UINT16_MAX);
    out->nesting = MIN(t.nesting, UINT16_MAX);
}
