/* pairing.c: which brackets of a layout belong together.
 *
 * The best pairing leaves the fewest brackets alone and, among those that do, agrees best with the
 * indentation. So code that balances is paired as a compiler would, however it is indented.
 *
 * It is a beam search. A guess is a stack of open brackets and what it cost to get there. Guesses
 * fork only at a closer that fits badly, and merge again when their stacks agree. */
#include "lang/common/layout.h"

enum {
    BEAM_WIDTH = 8,
    MAX_CELLS = 4 << 20,
    MAX_SKIPPED = 6, /* How many openers one closer may pass over. */
    LONE_COST = 8,   /* Of a bracket with no partner. A pair that fits badly costs 1 or 2. */
};

/* Lists of brackets that share their tails. Cell 0 is the empty list. */
typedef struct {
    uint32_t bracket, rest, length;
} cell;

typedef struct {
    uint32_t open, lone; /* Lists. */
    uint32_t cost;
} guess;

typedef struct {
    guess items[BEAM_WIDTH];
    uint32_t len;
} beam;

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

static uint32_t misfit(const layout *code, const bracket *opener, const bracket *closer)
{
    if (opener->line == closer->line)
        return 0;
    bool is_misaligned =
        layout_leads_line(code, closer) && code->lines.items[closer->line].indent != opener->indent;
    return is_misaligned +
           (opener->is_flat ? ends_deeper_lines(code, closer) : closer->line > opener->block_end);
}

/* Keeps the cheaper of two guesses with one stack, and drops the dearest from a full beam. */
static void offer(beam *next, guess offered)
{
    guess *rival = next->items;
    for (guess *g = next->items; g < next->items + next->len; g++) {
        if (g->open == offered.open) {
            *g = offered.cost < g->cost ? offered : *g;
            return;
        }
        rival = g->cost > rival->cost ? g : rival;
    }
    if (next->len < BEAM_WIDTH)
        next->items[next->len++] = offered;
    else if (offered.cost < rival->cost)
        *rival = offered;
}

static void try_closer(search *s, guess from, uint32_t index, beam *next)
{
    const bracket *brackets = s->code->brackets.items, *closer = &brackets[index];
    guess g = from;
    for (int skipped = 0; g.open && skipped <= MAX_SKIPPED; skipped++) {
        cell top = s->cells.items[g.open];
        g.open = top.rest;
        if (brackets[top.bracket].mark == layout_opposite(closer->mark)) {
            uint32_t cost = misfit(s->code, &brackets[top.bracket], closer);
            offer(next, (guess){g.open, g.lone, g.cost + cost});
            if (!cost && !skipped)
                return;
            if (!cost)
                break;
        }
        g.lone = prepend(s, top.bracket, g.lone);
        g.cost += LONE_COST;
    }
    uint32_t cost = LONE_COST + !ends_deeper_lines(s->code, closer);
    offer(next, (guess){from.open, prepend(s, index, from.lone), from.cost + cost});
}

static uint32_t final_cost(const search *s, guess g)
{
    return g.cost + LONE_COST * s->cells.items[g.open].length;
}

static guess best_guess(search *s)
{
    beam now = {.len = 1};
    for (uint32_t i = 0; i < s->code->brackets.len && s->cells.len < MAX_CELLS; i++) {
        beam next = {.len = 0};
        for (guess *g = now.items; g < now.items + now.len; g++) {
            if (s->code->brackets.items[i].opens)
                next.items[next.len++] = (guess){prepend(s, i, g->open), g->lone, g->cost};
            else
                try_closer(s, *g, i, &next);
        }
        now = next;
    }
    guess best = now.items[0];
    for (uint32_t i = 1; i < now.len; i++)
        if (final_cost(s, now.items[i]) < final_cost(s, best))
            best = now.items[i];
    return best;
}

static uint32_t leave_alone(const search *s, bracket *brackets, uint32_t list)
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
    guess best = best_guess(&s);
    if (s.cells.len >= MAX_CELLS) {
        vec_free(&s.cells);
        return self->brackets.len;
    }
    uint32_t lone = leave_alone(&s, brackets, best.lone) + leave_alone(&s, brackets, best.open);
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
    return lone;
}
