/* duplication.c: code that repeats earlier code.
 *
 * The ops of all function bodies make one sequence of tokens, which is read once, as a compressor
 * would. Every STRIDE-th window is remembered and every window is looked up, so a repeat of
 * MIN_TOKENS holds a window that is known. It is extended both ways, and then skipped. */
#include "analysis/audit/dimensions.h"
#include "lang/comments.h"

enum {
    MIN_TOKENS = 50,
    STRIDE = 8,
    WINDOW = MIN_TOKENS - STRIDE + 1,
    MIN_LINES = 6,

    MIN_NAMES = 8, /* With fewer, runs of code are alike by chance. */
    MAX_GAP = 100, /* Bytes between an operator and its operand. */
};

typedef struct {
    file_id file;
    uint32_t at : 30; /* The furthest offset in its function so far. */
    uint32_t starts_line : 1;
    uint32_t is_name : 1; /* Or a constant. */
} token_place;

typedef struct {
    const audit *subject;
    u32_vec tokens;
    VEC(token_place) places; /* Per token. */
    uint32_t audited_from;   /* The tokens of the audited files come last. */
    map names;
} sequence;

typedef struct {
    uint32_t original, copy, len;
} repeat;

static bool is_name(const op *o)
{
    return op_shapes[o->kind].b == OPERAND_STRING && o->kind != OP_VIA && !(o->flags & OP_HIDDEN);
}

/* Local variables are all alike, so that a copy may rename them. */
static uint32_t token_of(const facts *f, const op *o)
{
    operand_kind second = op_shapes[o->kind].b;
    uint64_t operand = second == OPERAND_STRING                        ? f->string_hashes[o->b]
                       : second == OPERAND_LIST && o->kind != OP_LOCAL ? facts_list(f, o->b).len
                                                                       : 0;
    return hash_mix(o->kind << 8 | o->sub, operand);
}

/* Ops do not tell operators apart, so each operand is marked with the one written before it. */
static uint32_t operator_before(const facts *f, slice text, uint32_t at)
{
    slice before = slice_cut(text, at - MIN(at, MAX_GAP), at);
    while (before.len && strchr(" \t\r\n(", before.ptr[before.len - 1]))
        before.len--;
    uint32_t marks = 0;
    if (!comment_closer(&languages[f->language]->lexical, before).len)
        while (before.len && strchr("+-*/%<>=!&|^~", before.ptr[--before.len]))
            marks = marks << 8 | (unsigned char)before.ptr[before.len];
    return marks;
}

static void add_function(sequence *all, const facts *f, symbol function)
{
    const decl_detail *detail = facts_detail(f, function.decl);
    uint32_t at = f->decls[function.decl].at, line_end = 0;
    slice text = view_text(all->subject->view, function.file);
    bool in_body = false;
    for (const op *o = f->ops + detail->first_op + 1; o <= f->ops + detail->last_op; o++) {
        in_body |= o->at >= detail->signature_end;
        if (!in_body || o->flags & OP_GENERATED || o->kind == OP_NARROW || o->kind == OP_GUARD ||
            o->kind == OP_TYPEOF)
            continue;
        bool is_operand = is_name(o) || o->kind == OP_LOCAL;
        bool is_written =
            is_operand || o->kind == OP_BRANCH || (o->kind >= OP_RETURN && o->kind <= OP_JUMP);
        at = is_written ? MAX(at, o->at) : at;
        bool starts_line = is_written && at >= line_end;
        if (starts_line)
            line_end = lines_end(&f->lines, lines_line_of(&f->lines, at)) + 1;
        vec_push(&all->tokens,
                 token_of(f, o) + (is_operand && text.ptr ? operator_before(f, text, o->at) : 0));
        vec_push(&all->places, (token_place){function.file, at, starts_line, is_name(o)});
    }
}

static void add_file(sequence *all, file_id file)
{
    const facts *f = graph_facts(all->subject->graph, file);
    for (op_id id = 1; id < f->op_count; id++) {
        symbol s = {file, f->ops[id].a};
        if (f->ops[id].kind != OP_ENTER || !decl_is_callable(&f->decls[s.decl]))
            continue;
        if (!(f->decls[s.decl].flags & (DECL_PROTOTYPE | DECL_ABSTRACT | DECL_HIDDEN)) &&
            audit_covers(all->subject, s))
            add_function(all, f, s);
        id = MAX(id, facts_detail(f, s.decl)->last_op);
    }

    /* No repeat runs on into the next file: this token is like no other. */
    vec_push(&all->tokens, (uint32_t)hash_text(slice_of(graph_path(all->subject->graph, file))));
    vec_push(&all->places, (token_place){.file = file});
}

/* Extends a repeat over equal tokens, but not into itself, nor back before `floor`. */
static void extend_repeat(const sequence *all, repeat *r, uint32_t floor)
{
    const uint32_t *tokens = all->tokens.items;
    uint32_t room = r->copy - r->original;
    while (r->len < room && r->copy + r->len < all->tokens.len &&
           tokens[r->original + r->len] == tokens[r->copy + r->len])
        r->len++;
    while (r->len < room && r->original && r->copy > floor &&
           tokens[r->original - 1] == tokens[r->copy - 1])
        *r = (repeat){r->original - 1, r->copy - 1, r->len + 1};
}

static uint32_t count_lines(const sequence *all, uint32_t start, uint32_t len)
{
    uint32_t count = 0;
    for (uint32_t i = start; i < start + len; i++)
        count += all->places.items[i].starts_line;
    return count;
}

static bool has_enough_names(sequence *all, repeat r)
{
    map_clear(&all->names);
    uint32_t count = 0;
    for (uint32_t i = r.copy; i < r.copy + r.len && count < MIN_NAMES; i++)
        count += all->places.items[i].is_name && map_add(&all->names, all->tokens.items[i]);
    return count == MIN_NAMES;
}

/* From the first line that starts in the tokens, of which there must be one, to the last. */
static span span_of(const sequence *all, uint32_t start, uint32_t len)
{
    const token_place *first = &all->places.items[start], *last = first + len - 1;
    while (!first->starts_line)
        first++;
    while (!last->starts_line)
        last--;
    return (span){first->at, last->at};
}

/* Returns the lines of the copy, or 0 if it is too slight to count. */
static uint32_t report(sequence *all, repeat r, measure *out)
{
    uint32_t lines = count_lines(all, r.copy, r.len);
    if (lines < MIN_LINES || count_lines(all, r.original, r.len) < MIN_LINES ||
        !has_enough_names(all, r))
        return 0;
    const graph *g = all->subject->graph;
    file_id here = all->places.items[r.copy].file, there = all->places.items[r.original].file;
    span copy = span_of(all, r.copy, r.len), original = span_of(all, r.original, r.len);
    measure_add(out, here, copy.start, lines, "lines %u-%u repeat %s:%u-%u",
                graph_line(g, here, copy.start), graph_line(g, here, copy.end),
                graph_path(g, there), graph_line(g, there, original.start),
                graph_line(g, there, original.end));
    return lines;
}

/* Returns how many lines are copies. */
static uint32_t find_repeats(sequence *all, measure *out)
{
    map windows = {0}; /* A window's hash to 1 + where it first stood. */
    uint32_t lines = 0, floor = all->audited_from;
    for (uint32_t i = 0; i + WINDOW <= all->tokens.len && !must_stop(all->subject->cancelled);
         i++) {
        uint64_t window =
            hash_text((slice){(const char *)(all->tokens.items + i), WINDOW * sizeof(uint32_t)});
        uint32_t known = map_get(&windows, window);
        if (!known && i % STRIDE == 0)
            map_put(&windows, window, i + 1);
        if (!known || i < floor)
            continue;
        repeat r = {known - 1, i, 0};
        extend_repeat(all, &r, floor);
        if (r.len >= MIN_TOKENS) {
            lines += report(all, r, out);
            floor = r.copy + r.len;
        }
    }
    map_free(&windows);
    return lines;
}

static void measure_duplication(const audit *subject, measure *out)
{
    sequence all = {.subject = subject};
    vec_each(file, &subject->project) {
        add_file(&all, *file);
        if (!subject->is_audited[*file])
            all.audited_from = all.tokens.len;
    }
    uint32_t copied = find_repeats(&all, out);
    measure_share(out, copied,
                  count_lines(&all, all.audited_from, all.tokens.len - all.audited_from),
                  "lines of code in functions");
    vec_free(&all.tokens);
    vec_free(&all.places);
    map_free(&all.names);
}

const dimension dimension_duplication = {
    .name = "duplication",
    .title = "Duplication",
    .unit = "% of lines copied",
    .rule = "Runs of at least 6 lines and 50 operations that repeat other code, whatever their "
            "layout, comments and names of local variables.",
    .compute = measure_duplication,
};
