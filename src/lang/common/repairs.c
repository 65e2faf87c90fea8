/* repairs.c: plans the repairs of a text from its layout. */
#include "lang/common/layout.h"
#include "lang/common/recover.h"

enum {
    MAX_ERRORS = 64,
    MAX_SUSPECTS = 6, /* Trying one scans the whole text again. */
};

typedef struct {
    repair_plan *out;
    const layout *code;
    const code_line *lines;
    const bracket *brackets;
    uint32_t *repaired_until; /* Per line: where the bracket that was repaired in it ends. */
} planner;

/* At one place a string is closed first, then brackets from the inside out, and then comes what
 * ends the statement or starts its block. */
typedef enum {
    CLOSES_LITERAL,
    CLOSES_BRACKET,
    ENDS_LINE,
    BLANKS,
} repair_stage;

/* Within a stage, the higher `rank` comes first. */
static void insert(repair_plan *plan, uint32_t at, char mark, repair_stage stage, uint32_t rank)
{
    vec_push(&plan->repairs, (repair){at, 0, mark, (uint64_t)stage << 32 | (UINT32_MAX - rank)});
}

static void blank(repair_plan *plan, span bytes)
{
    vec_push(&plan->repairs,
             (repair){bytes.start, bytes.end - bytes.start, 0, (uint64_t)BLANKS << 32});
}

/* Choosing a layout. */

static uint32_t count_errors(layout *code, slice text, const lexical_rules *rules,
                             uint32_t unclosed)
{
    layout_scan(code, text, rules, unclosed);
    return layout_pair(code) + code->open_literals.len;
}

/* Makes the layout, and counts its errors. A string that lacks its closer takes the next string's
 * opener for it, which swaps code and strings from there on. So each suspect string is tried as the
 * unclosed one, and the layout with the fewest errors wins. */
static uint32_t choose_layout(layout *code, slice text, const lexical_rules *rules)
{
    uint32_t errors = count_errors(code, text, rules, LAYOUT_NONE);
    uint32_t suspects[MAX_SUSPECTS], count = errors ? MIN(code->suspects.len, MAX_SUSPECTS) : 0;
    for (uint32_t i = 0; i < count; i++)
        suspects[i] = code->suspects.items[i];

    layout other = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other_errors = count_errors(&other, text, rules, suspects[i]);
        if (other_errors + other.suspects.len < errors + code->suspects.len) {
            layout worse = *code;
            *code = other;
            other = worse;
            errors = other_errors;
        }
    }
    layout_free(&other);
    return errors;
}

/* Statements. */

static uint32_t brackets_end(const planner *p, uint32_t line)
{
    return line + 1 < p->code->lines.len ? p->lines[line + 1].first_bracket : p->code->brackets.len;
}

static bool starts_with(const planner *p, uint32_t line, const char *marks)
{
    return strchr(marks, p->code->text.ptr[p->lines[line].start]);
}

static bool ends_with(const planner *p, uint32_t line, const char *marks)
{
    return strchr(marks, p->lines[line].last);
}

static bool continues_statement(const planner *p, uint32_t line, uint32_t indent)
{
    if (p->lines[line].indent != indent)
        return p->lines[line].indent > indent;
    slice word = layout_first_word(p->code, line);
    return starts_with(p, line, "{") ||
           (word.len && slice_among(word, "else elif except catch finally"));
}

/* Marks the lines from `first` to `last` as damaged, with those that brackets or an `else` join to
 * them. */
static void note_damage(const planner *p, uint32_t first, uint32_t last)
{
    uint32_t indent = MIN(p->lines[first].indent, p->lines[last].indent);
    for (uint32_t low = first, high = first; low > first || high <= last;) {
        uint32_t line = high <= last ? high++ : --low;
        for (uint32_t i = p->lines[line].first_bracket; i < brackets_end(p, line); i++) {
            uint32_t partner = p->brackets[i].partner;
            first = MIN(first, partner == LAYOUT_NONE ? line : p->brackets[partner].line);
            last = MAX(last, partner == LAYOUT_NONE ? line : p->brackets[partner].line);
        }
        last += high > last && high < p->code->lines.len && continues_statement(p, high, indent);
    }
    vec_push(&p->out->damage, (span){p->lines[first].start, p->lines[last].end});
}

/* A walk over the code at one depth of brackets. */
typedef struct {
    uint32_t line;
    uint32_t next;  /* The first bracket not yet passed. */
    bool is_at_end; /* `next` closes the brackets around the walk. */
} walk;

/* Goes to the end of the line, and on to the ends of any pairs that open in it. */
static void finish_line(const planner *p, walk *w)
{
    for (; w->next < brackets_end(p, w->line); w->next++) {
        const bracket *b = &p->brackets[w->next];
        if (b->partner == LAYOUT_NONE)
            continue;
        w->is_at_end = !b->opens;
        if (w->is_at_end)
            return;
        w->next = b->partner;
        w->line = p->brackets[w->next].line;
    }
}

/* Brackets. */

/* Whether the line after `line` is still inside `opener`. Deeper lines are, unless they are the
 * body of a header whose parenthesis was left open. */
static bool holds_next_line(const planner *p, const bracket *opener, uint32_t line)
{
    uint32_t next = line + 1;
    if (next == p->code->lines.len)
        return false;
    if (opener->is_flat)
        return true;
    if (next >= opener->block_end)
        return false;
    return opener->mark == '{' || ends_with(p, next, ",") ||
           (line > opener->line && ends_with(p, line, ",") && !ends_with(p, next, ":;"));
}

static void repair_opener(const planner *p, uint32_t index)
{
    const bracket *opener = &p->brackets[index];
    walk w = {opener->line, index + 1, false};
    for (finish_line(p, &w); !w.is_at_end && holds_next_line(p, opener, w.line);) {
        w.line++;
        finish_line(p, &w);
    }
    uint32_t at = w.is_at_end
                      ? p->brackets[w.next].at
                      : p->lines[w.line].end - (opener->mark != '{' && ends_with(p, w.line, ";:"));
    insert(p->out, at, layout_opposite(opener->mark), CLOSES_BRACKET, index);
    p->repaired_until[opener->line] = MAX(p->repaired_until[opener->line], w.line);
    note_damage(p, opener->line, w.line - (w.is_at_end && w.line > opener->line));
}

/* Goes back from an unpaired closer over the deeper lines that it ends. Sets *body to the first of
 * them, and *header to the start of the statement before, if there is one at the closer's depth. */
static bool find_body(const planner *p, uint32_t index, uint32_t *body, uint32_t *header)
{
    const bracket *closer = &p->brackets[index];
    uint32_t body_indent = p->lines[closer->line].indent + layout_leads_line(p->code, closer);
    *body = closer->line;
    for (uint32_t line = closer->line, next = index;; line--) {
        bool is_own_line = line == closer->line;
        while (next > p->lines[line].first_bracket) {
            const bracket *b = &p->brackets[--next];
            if (b->partner == LAYOUT_NONE)
                continue;
            if (b->opens)
                return false;
            next = b->partner;
            line = p->brackets[next].line;
        }
        *header = line;
        if (!is_own_line && p->lines[line].indent < body_indent && !p->lines[line].is_label)
            return true;
        *body = line;
        if (!line)
            return false;
    }
}

/* An unpaired closer gets its opener back if a header lacks one. Otherwise it is blanked. */
static void repair_closer(const planner *p, uint32_t index)
{
    const bracket *closer = &p->brackets[index];
    bool leads = layout_leads_line(p->code, closer);
    uint32_t body, header;
    if (!find_body(p, index, &body, &header) || (leads && body == closer->line) ||
        ends_with(p, body - 1, ";:}")) {
        blank(p->out, (span){closer->at, closer->at + 1});
        note_damage(p, leads ? body : closer->line, closer->line);
        return;
    }
    uint32_t last = MAX(body - 1, MIN(p->repaired_until[header], closer->line - 1));
    insert(p->out, p->lines[last].end, layout_opposite(closer->mark), ENDS_LINE, index);
    p->repaired_until[header] = closer->line;
    note_damage(p, header, closer->line);
}

/* The ends of lines. */

/* Where blocks are indented, a statement that deeper lines follow needs its colon. */
static void repair_colons(const planner *p)
{
    for (walk w = {0}; w.line < p->code->lines.len && p->out->damage.len < MAX_ERRORS; w.line++) {
        uint32_t first = w.line;
        for (uint32_t last = first;; w.line++) {
            last = MAX(last, p->repaired_until[w.line]);
            finish_line(p, &w);
            last = MAX(last, p->repaired_until[w.line]);
            if (w.line >= last)
                break;
        }
        if (w.line + 1 < p->code->lines.len &&
            p->lines[w.line + 1].indent > p->lines[first].indent && !ends_with(p, w.line, ":")) {
            insert(p->out, p->lines[w.line].end, ':', ENDS_LINE, 0);
            note_damage(p, first, w.line);
        }
    }
}

/* The comma or semicolon that a line lacks, going by its neighbours; else 0. An annotation needs
 * none. */
static char missing_separator(const planner *p, uint32_t line, bool has_semicolons)
{
    uint32_t next = line + 1, indent = p->lines[line].indent;
    if (ends_with(p, line, ";,:{}") || starts_with(p, line, "@#") || p->lines[next].indent > indent)
        return 0;
    if (ends_with(p, next, ",") && p->lines[next].indent == indent &&
        ends_with(p, line - 1, ",([{"))
        return ',';
    bool statement_follows = starts_with(p, next, "}@#") || layout_first_word(p->code, next).len;
    return has_semicolons && statement_follows && ends_with(p, line - 1, ";{}") ? ';' : 0;
}

static bool uses_semicolons(const planner *p)
{
    uint32_t count = 0;
    for (uint32_t line = 0; line < p->code->lines.len; line++)
        count += ends_with(p, line, ";");
    return count > p->code->lines.len / 8;
}

static span first_error_of(const syntax *tree)
{
    span error = {tree->first_error - 1, tree->first_error};
    for (uint32_t i = 0; i < tree->nodes.len; i++)
        if (tree->nodes.items[i].is_error && tree->nodes.items[i].start == error.start)
            error.end = MAX(error.end, tree->nodes.items[i].end);
    return error;
}

/* Whether the layout shows the line to be a statement of its own. */
static bool stands_alone(const planner *p, uint32_t line)
{
    for (uint32_t i = p->lines[line].first_bracket; i < brackets_end(p, line); i++)
        if (p->brackets[p->brackets[i].partner].line != line)
            return false;
    uint32_t indent = p->lines[line].indent;
    return !ends_with(p, line, ";,:") && layout_first_word(p->code, line).len &&
           !continues_statement(p, line + 1, indent) &&
           (p->lines[line - 1].indent >= indent || ends_with(p, line - 1, "{:"));
}

/* Whether the parser made one node of the line; a lone word counts only as the value of a block.
 * *at moves on to the first node that starts in the line. */
static bool is_parsed_whole(const planner *p, uint32_t nth, const syntax *tree, uint32_t *at)
{
    const code_line *line = &p->lines[nth];
    bool ends_block = starts_with(p, nth + 1, "}");
    const node *nodes = tree->nodes.items;
    while (*at < tree->nodes.len && nodes[*at].start < line->start)
        ++*at;
    for (const node *n = nodes + *at; n < nodes + tree->nodes.len && n->start == line->start; n++)
        if (!n->is_error && (n->size > 1 || ends_block) && n->end == line->end)
            return true;
    return false;
}

/* For an error where brackets and quotes balance, so that some line must be unfinished. The parser
 * notices that only in what follows, so the line is in the first error or just before it. A line
 * that did not parse is likelier than one that only lacks a separator: that may be a block's
 * value. */
static void repair_unfinished_line(const planner *p, const syntax *tree)
{
    span error = first_error_of(tree);
    bool has_semicolons = uses_semicolons(p);
    uint32_t suspect = 0;
    for (uint32_t line = 1, at = 0; line + 1 < p->code->lines.len; line++) {
        const code_line *own = &p->lines[line];
        if (own->start > error.end || own[1].end < error.start)
            continue;
        if (stands_alone(p, line) && !is_parsed_whole(p, line, tree, &at)) {
            suspect = line;
            break;
        }
        if (!suspect && missing_separator(p, line, has_semicolons))
            suspect = line;
    }
    if (!suspect)
        return;
    char mark = missing_separator(p, suspect, has_semicolons);
    if (mark)
        insert(p->out, p->lines[suspect].end, mark, ENDS_LINE, 0);
    note_damage(p, suspect, suspect);
}

/* Closes a literal, and blanks its content, which may end in half an escape or interpolation. */
static void repair_literal(const planner *p, const open_literal *literal)
{
    blank(p->out, literal->content);
    for (uint32_t i = 0; i < literal->closer.len; i++)
        insert(p->out, literal->content.end, literal->closer.ptr[i], CLOSES_LITERAL,
               literal->closer.len - i);
    if (literal->line != LAYOUT_NONE)
        note_damage(p, literal->line, literal->line);
}

static void repair_all(const planner *p, const syntax *tree, const lexical_rules *rules)
{
    for (uint32_t i = 0; i < p->code->open_literals.len; i++)
        repair_literal(p, &p->code->open_literals.items[i]);
    for (uint32_t i = 0; i < p->code->brackets.len; i++)
        if (p->brackets[i].partner == LAYOUT_NONE)
            (p->brackets[i].opens ? repair_opener : repair_closer)(p, i);
    if (rules->indented_blocks)
        repair_colons(p);
    if (!p->out->repairs.len)
        repair_unfinished_line(p, tree);
}

/* Plans. */

static int compare_repairs(const void *a, const void *b)
{
    const repair *x = a, *y = b;
    return x->at != y->at ? COMPARE(x->at, y->at) : COMPARE(x->order, y->order);
}

static int compare_spans(const void *a, const void *b)
{
    return COMPARE(((const span *)a)->start, ((const span *)b)->start);
}

static void merge_damage(repair_plan *plan)
{
    vec_sort(&plan->damage, compare_spans);
    span *items = plan->damage.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < plan->damage.len; i++) {
        if (kept && items[i].start <= items[kept - 1].end)
            items[kept - 1].end = MAX(items[kept - 1].end, items[i].end);
        else
            items[kept++] = items[i];
    }
    plan->damage.len = kept;
}

void repair_plan_make(repair_plan *out, slice text, const syntax *tree, const lexical_rules *rules)
{
    out->repairs.len = out->damage.len = 0;
    layout code = {0};
    if (choose_layout(&code, text, rules) <= MAX_ERRORS) {
        uint32_t *repaired_until = cg_calloc(code.lines.len + 1, sizeof *repaired_until);
        repair_all(&(planner){out, &code, code.lines.items, code.brackets.items, repaired_until},
                   tree, rules);
        free(repaired_until);
    }
    layout_free(&code);
    vec_sort(&out->repairs, compare_repairs);
    merge_damage(out);
}

void repair_plan_blank_damage(repair_plan *self)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->repairs.len; i++) {
        repair r = self->repairs.items[i];
        bool is_damaged = false;
        vec_each(statement, &self->damage)
            is_damaged |= statement->start <= r.at && r.at <= statement->end;
        if (!is_damaged)
            self->repairs.items[kept++] = r;
    }
    self->repairs.len = kept;
    vec_each(statement, &self->damage)
        blank(self, *statement);
    vec_sort(&self->repairs, compare_repairs);
}

void repair_plan_free(repair_plan *self)
{
    vec_free(&self->repairs);
    vec_free(&self->damage);
}
