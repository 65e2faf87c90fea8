/* pairing.c: which brackets of a layout belong together.
 *
 * The best pairing leaves the fewest brackets unpaired and, among those that do, agrees best with
 * the indentation. So code that balances is paired as a compiler would, however it is indented.
 *
 * It is a beam search. A candidate is a stack of open brackets and the cost of reaching it.
 * Candidates fork only at a closer that fits badly, and merge again when their stacks agree. */
#include "lang/common/layout.h"

enum {
    MAX_CANDIDATES = 8,
    MAX_CELLS = 4 << 20,
    MAX_SKIPPED = 6,   /* How many openers one closer may pass over. */
    UNPAIRED_COST = 8, /* A pair that fits the indentation badly costs only 1 or 2. */
};

/* Lists of brackets that share their tails. Cell 0 is the empty list. */
typedef struct {
    uint32_t bracket, rest, length;
} cell;

typedef struct {
    uint32_t open, unpaired; /* Each is a list of cells. */
    uint32_t cost;
} candidate;

typedef struct {
    candidate items[MAX_CANDIDATES];
    uint32_t len;
} candidate_set;

typedef struct {
    const layout *code;
    VEC(cell) cells;
} search;

static uint32_t prepend(search *s, uint32_t index, uint32_t list)
{
    vec_push(&s->cells, (cell){index, list, s->cells.items[list].length + 1});
    return s->cells.len - 1;
}

static bool ends_deeper_lines(const layout *code, const bracket *closer)
{
    const code_line *line = &code->lines.items[closer->line];
    return closer->line && line[-1].indent > line->indent;
}

static uint32_t pair_cost(const layout *code, const bracket *opener, const bracket *closer)
{
    if (opener->line == closer->line)
        return 0;
    bool is_misaligned =
        layout_leads_line(code, closer) && code->lines.items[closer->line].indent != opener->indent;
    return is_misaligned +
           (opener->is_flat ? ends_deeper_lines(code, closer) : closer->line > opener->block_end);
}

/* Adds a candidate. The cheaper of two with one stack is kept, and a full set drops its
 * costliest. */
static void add_candidate(candidate_set *next, candidate added)
{
    candidate *costliest = next->items;
    for (candidate *g = next->items; g < next->items + next->len; g++) {
        if (g->open == added.open) {
            *g = added.cost < g->cost ? added : *g;
            return;
        }
        costliest = g->cost > costliest->cost ? g : costliest;
    }
    if (next->len < MAX_CANDIDATES)
        next->items[next->len++] = added;
    else if (added.cost < costliest->cost)
        *costliest = added;
}

static void try_closer(search *s, candidate from, uint32_t index, candidate_set *next)
{
    const bracket *brackets = s->code->brackets.items, *closer = &brackets[index];
    candidate g = from;
    for (int skipped = 0; g.open && skipped <= MAX_SKIPPED; skipped++) {
        cell top = s->cells.items[g.open];
        g.open = top.rest;
        if (brackets[top.bracket].mark == layout_opposite(closer->mark)) {
            uint32_t cost = pair_cost(s->code, &brackets[top.bracket], closer);
            add_candidate(next, (candidate){g.open, g.unpaired, g.cost + cost});
            if (!cost && !skipped)
                return;
            if (!cost)
                break;
        }
        g.unpaired = prepend(s, top.bracket, g.unpaired);
        g.cost += UNPAIRED_COST;
    }
    uint32_t cost = UNPAIRED_COST + !ends_deeper_lines(s->code, closer);
    add_candidate(next, (candidate){from.open, prepend(s, index, from.unpaired), from.cost + cost});
}

static uint32_t final_cost(const search *s, candidate g)
{
    return g.cost + UNPAIRED_COST * s->cells.items[g.open].length;
}

static candidate best_candidate(search *s)
{
    candidate_set now = {.len = 1};
    for (uint32_t i = 0; i < s->code->brackets.len && s->cells.len < MAX_CELLS; i++) {
        candidate_set next = {.len = 0};
        for (candidate *g = now.items; g < now.items + now.len; g++) {
            if (s->code->brackets.items[i].opens)
                next.items[next.len++] = (candidate){prepend(s, i, g->open), g->unpaired, g->cost};
            else
                try_closer(s, *g, i, &next);
        }
        now = next;
    }
    candidate best = now.items[0];
    for (uint32_t i = 1; i < now.len; i++)
        if (final_cost(s, now.items[i]) < final_cost(s, best))
            best = now.items[i];
    return best;
}

static uint32_t leave_unpaired(const search *s, bracket *brackets, uint32_t list)
{
    for (uint32_t at = list; at; at = s->cells.items[at].rest)
        brackets[s->cells.items[at].bracket].partner = LAYOUT_NONE;
    return s->cells.items[list].length;
}

uint32_t layout_pair(layout *self)
{
    bracket *brackets = self->brackets.items;
    search s = {.code = self};
    vec_zero(&s.cells, 1);
    candidate best = best_candidate(&s);
    if (s.cells.len >= MAX_CELLS) {
        vec_free(&s.cells);
        return self->brackets.len;
    }
    uint32_t unpaired =
        leave_unpaired(&s, brackets, best.unpaired) + leave_unpaired(&s, brackets, best.open);
    vec_free(&s.cells);

    u32_vec open = {0};
    for (uint32_t i = 0; i < self->brackets.len; i++) {
        if (brackets[i].partner == LAYOUT_NONE)
            continue;
        if (brackets[i].opens) {
            vec_push(&open, i);
        } else if (open.len) {
            brackets[i].partner = vec_pop(&open);
            brackets[brackets[i].partner].partner = i;
        }
    }
    vec_free(&open);
    return unpaired;
}
