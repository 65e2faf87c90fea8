/* rewrite_heads.c: takes the macros out of the head of a declaration.
 *
 * The head is what precedes the initialiser or body, as in `API size_t CALL size(void) PURE`. A
 * grammar allows one type and one declarator there. So the head is cut into parts, the likeliest
 * declarator and the likeliest type are chosen, and every other word is blanked. */
#include "lang/c/rewrite.h"

enum {
    MAX_PARTS = 24,
    MAX_ANGLE_TOKENS = 400, /* Keeps the search for a `>` that never comes linear. */
};

typedef enum {
    PART_NAME,   /* Perhaps qualified, or with template arguments. */
    PART_CALL,   /* A name and parentheses. */
    PART_TYPE,   /* A type keyword, or a tag and its name. */
    PART_STAR,   /* Also `&`. */
    PART_NESTED, /* A declarator in parentheses, and its parameters. */
} part_kind;

typedef struct {
    part_kind kind;
    uint32_t first, end;
    uint32_t word;   /* The last word of its name. */
    uint32_t open;   /* Its parentheses. */
    bool is_certain; /* It can only be the declarator. */
    bool is_untyped; /* A constructor, destructor or conversion. */
} part;

typedef struct {
    rewriter *r;
    head_context context;
    part parts[MAX_PARTS];
    int count;
    head result;
} splitter;

static bool is_in_capitals(slice word)
{
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] >= 'a' && word.ptr[i] <= 'z')
            return false;
    return word.len > 1;
}

bool c_looks_like_macro(slice word)
{
    bool is_reserved = word.len > 2 && word.ptr[0] == '_' &&
                       (word.ptr[1] == '_' || (word.ptr[1] >= 'A' && word.ptr[1] <= 'Z'));
    return is_reserved || is_in_capitals(word);
}

uint32_t c_skip_angles(const rewriter *r, uint32_t at)
{
    if (!r->is_cpp || kind_at(r, at) != '<')
        return at;
    for (uint32_t i = at, depth = 0, steps = 0; steps < MAX_ANGLE_TOKENS; steps++) {
        int kind = kind_at(r, i);
        if (kind == TOKEN_END || kind == ';' || kind == ')' || kind == '}' || kind == ']')
            break;
        depth += (kind == '<') - (kind == '>');
        i = step_over(r, i);
        if (!depth)
            return i;
    }
    return at;
}

contents c_contents(const rewriter *r, uint32_t open)
{
    uint32_t close = closer_of(r, open);
    contents most = close == open + 1 ? HOLDS_PARAMETERS : HOLDS_NAMES;
    int last = ',';
    for (uint32_t at = open + 1; at < close; at = c_skip_angles(r, step_over(r, at))) {
        int kind = kind_at(r, at);
        bool converts =
            kind == KEY_TYPE && r->is_cpp && kind_at(r, at + 1) == '(' && kind_at(r, at + 2) != '*';
        if ((is_type_keyword(kind) && !converts) || (kind == TOKEN_WORD && last == TOKEN_WORD))
            return HOLDS_PARAMETERS;
        if (kind == '=' && most == HOLDS_POINTERS)
            break;
        if ((kind == '*' || kind == '&') && last != ',')
            most = HOLDS_POINTERS;
        else if (kind != TOKEN_WORD && kind != TOKEN_SCOPE && kind != TOKEN_ELLIPSIS &&
                 kind != KEY_DECLTYPE && kind != ',' && (last == ',' || !closer_of(r, at)))
            return HOLDS_ARGUMENTS;
        last = kind;
    }
    return most;
}

/* Cutting the head into parts. */

static uint32_t skip_operator(const rewriter *r, uint32_t at)
{
    at += kind_at(r, at + 1) == '(' ? step_over(r, at + 1) - at : 1;
    for (int kind; (kind = kind_at(r, at)) && kind != '(' && kind != ';' && kind != '{' &&
                   kind != '}' && kind != ')';)
        at++;
    return at;
}

static part read_name(const splitter *s, uint32_t at)
{
    const rewriter *r = s->r;
    part name = {.kind = PART_NAME, .first = at};
    uint32_t owner = s->context.class_name;
    for (at += kind_at(r, at) == TOKEN_SCOPE;; at++) {
        at += kind_at(r, at) == KEY_TEMPLATE;
        if (kind_at(r, at) == KEY_OPERATOR) {
            name.is_certain = true;
            name.is_untyped = kind_at(r, at + 1) >= TOKEN_WORD && kind_at(r, at + 1) != KEY_OTHER;
            name.word = at;
            at = skip_operator(r, at);
            break;
        }
        if (kind_at(r, at) == '~') {
            name.is_certain = name.is_untyped = true;
            at++;
        }
        if (kind_at(r, at) != TOKEN_WORD)
            break;
        owner = name.word ? name.word : owner;
        name.word = at;
        at = c_skip_angles(r, at + 1);
        if (kind_at(r, at) != TOKEN_SCOPE)
            break;
    }
    name.end = at;
    if (r->is_cpp && owner && slice_equals(text_at(r, owner), text_at(r, name.word)))
        name.is_untyped |= kind_at(r, at) == '(';
    return name;
}

/* Whether the parentheses at `open` hold a declarator, as in `(*f)(void)` or `(CALL *p)[2]`. */
static bool nests_declarator(const rewriter *r, uint32_t open)
{
    int after = kind_at(r, closer_of(r, open) + 1);
    uint32_t at = open + 1;
    while (kind_at(r, at) == TOKEN_WORD)
        at++;
    return (after == '(' || after == '[') && (kind_at(r, at) == '*' || kind_at(r, at) == '&');
}

static part read_nested(const rewriter *r, uint32_t first, uint32_t open)
{
    part nested = {PART_NESTED, first, step_over(r, open), .open = open, .is_certain = true};
    if (opens_parentheses(r, nested.end))
        nested.end = step_over(r, nested.end);
    return nested;
}

static part read_name_or_call(const splitter *s, uint32_t at)
{
    const rewriter *r = s->r;
    part p = read_name(s, at);
    if (!opens_parentheses(r, p.end) || nests_declarator(r, p.end)) {
        p.is_untyped = false;
        return p;
    }
    bool wraps_name = closer_of(r, p.end) == p.end + 2 && kind_at(r, p.end + 3) == '(';
    if (wraps_name && !p.is_certain && (s->count || s->context.has_type))
        return read_nested(r, at, p.end);
    p.kind = PART_CALL;
    p.open = p.end;
    p.end = step_over(r, p.open);
    p.is_certain |= p.is_untyped;
    return p;
}

static bool is_plain(const part *p)
{
    return p->word == p->first && (p->kind == PART_CALL ? p->open : p->end) == p->first + 1;
}

static bool is_macro(const splitter *s, const part *p)
{
    return is_plain(p) && c_looks_like_macro(text_at(s->r, p->word));
}

static bool is_virtual_specifier(const splitter *s, const part *p)
{
    return s->r->is_cpp && p->kind == PART_NAME && is_plain(p) &&
           slice_among(text_at(s->r, p->word), "final override");
}

/* Reads `struct API name` if bases or a body follow it, or if it only declares a class. */
static bool read_class_head(splitter *s, uint32_t tag)
{
    rewriter *r = s->r;
    uint32_t first = tag + 1 + (kind_at(r, tag + 1) == KEY_TAG), at = first;
    part name = {0}, last = {0};
    for (int i = 0; i < MAX_PARTS && kind_at(r, at) == TOKEN_WORD; i++, at = last.end) {
        last = read_name_or_call(s, at);
        bool is_worse = name.word && is_macro(s, &last) && !is_macro(s, &name);
        if (last.kind == PART_NAME && !is_worse && !(name.word && is_virtual_specifier(s, &last)))
            name = last;
    }
    bool is_function = last.kind != PART_NAME && last.first != first;
    bool has_bases = r->is_cpp && kind_at(r, at) == ':' && kind_at(r, at + 1) != TOKEN_NUMBER;
    bool only_declares = kind_at(r, at) == ';' && slice_is(text_at(r, tag), "class");
    if (is_function || !(kind_at(r, at) == '{' || has_bases || only_declares))
        return false;

    c_blank(r, first, name.word ? name.first : at);
    c_blank(r, name.word ? name.end : at, at);
    s->result.shape = slice_is(text_at(r, tag), "enum") ? HEAD_ENUM : HEAD_CLASS;
    s->result.name = name.word;
    s->result.end = at;
    return true;
}

static part read_tagged_type(splitter *s, uint32_t tag)
{
    part type = {PART_TYPE, tag, .end = tag + 1};
    if (read_class_head(s, tag))
        type.end = s->result.end;
    else if (kind_at(s->r, tag + 1) == TOKEN_WORD)
        type.end = read_name(s, tag + 1).end;
    if (opens_parentheses(s->r, type.end) &&
        kind_at(s->r, step_over(s->r, type.end)) == TOKEN_WORD) {
        c_blank(s->r, type.end, step_over(s->r, type.end)); /* `struct HEADER(2) header` */
        type.end = step_over(s->r, type.end);
    }
    return type;
}

/* The part at `at`. Its end is 0 if there is none. */
static part read_part(splitter *s, uint32_t at)
{
    rewriter *r = s->r;
    switch (kind_at(r, at)) {
    case TOKEN_WORD:
    case TOKEN_SCOPE:
    case KEY_OPERATOR:
    case '~':
        return read_name_or_call(s, at);
    case KEY_TYPE:
        return (part){PART_TYPE, at, .end = at + 1};
    case KEY_TAG:
        return read_tagged_type(s, at);
    case KEY_TYPEOF:
    case KEY_DECLTYPE:
        if (!opens_parentheses(r, at + 1))
            return (part){0};
        uint32_t end = step_over(r, at + 1);
        if (kind_at(r, at) == KEY_TYPEOF)
            c_blank(r, at + 1, end); /* The grammars know it only as the name of a type. */
        return (part){PART_TYPE, at,
                      .end = kind_at(r, end) == TOKEN_SCOPE ? read_name(s, end).end : end};
    case '*':
    case '&':
        return (part){PART_STAR, at, .end = at + 1};
    case '(':
        return closer_of(r, at) ? read_nested(r, at, at) : (part){0};
    default:
        return (part){0};
    }
}

/* Skips the specifiers and brackets that do not help to tell the type from the declarator. */
static uint32_t skip_neutral(splitter *s, uint32_t at)
{
    const rewriter *r = s->r;
    for (;; at = step_over(r, at)) {
        int kind = kind_at(r, at);
        if (kind == KEY_SPECIFIER)
            s->result.is_typedef |= slice_is(text_at(r, at), "typedef");
        else if (kind == KEY_EXCEPTIONS)
            at += opens_parentheses(r, at + 1);
        else if (kind == '[' && s->count && s->parts[s->count - 1].end == at)
            s->parts[s->count - 1].is_certain = s->parts[s->count - 1].kind == PART_NAME;
        else if (kind != '[' && kind != TOKEN_ELLIPSIS)
            return at;
    }
}

static void split(splitter *s, uint32_t at)
{
    while (s->result.shape == HEAD_OTHER && s->count < MAX_PARTS) {
        at = skip_neutral(s, at);
        part p = read_part(s, at);
        if (!p.end)
            break;
        s->parts[s->count++] = p;
        at = p.end;
    }
    s->result.end = at;
}

/* Choosing among the parts. */

/* Whether the parentheses of a call could hold a type and nothing else, as in `API(char *)`. */
static bool wraps_type(const rewriter *r, const part *p)
{
    for (uint32_t at = p->open + 1; at < p->end - 1; at = c_skip_angles(r, at + 1)) {
        int kind = kind_at(r, at);
        bool is_pointer = (kind == '*' || kind == '&') && at > p->open + 1;
        if (kind != TOKEN_WORD && kind != TOKEN_SCOPE && !is_type_keyword(kind) && !is_pointer)
            return false;
    }
    return p->end - p->open > 2;
}

/* How much a part looks like the declarator; 0 if it cannot be. */
static int declarator_score(const splitter *s, const part *p, bool follows_name)
{
    if ((p->kind != PART_NAME && p->kind != PART_CALL) || is_virtual_specifier(s, p))
        return 0;
    int spelling = !is_macro(s, p) ? 4 : !is_in_capitals(text_at(s->r, p->word));
    if (p->kind == PART_NAME)
        return spelling + 1;
    contents held = c_contents(s->r, p->open);
    if (held >= HOLDS_POINTERS)
        return spelling + 6;
    if (held == HOLDS_ARGUMENTS && (!s->r->is_cpp || is_macro(s, p)))
        return 0;
    return follows_name || spelling ? spelling + 2 : 0;
}

/* The declarator's index, or `count`. A declarator has a type before it and no part of one
 * after. */
static int choose_declarator(const splitter *s)
{
    if (s->context.place == IN_CAST)
        return s->count;
    int best = s->count, best_score = 0;
    bool follows_name = s->context.has_type;
    for (int i = 0; i < s->count; i++) {
        const part *p = &s->parts[i];
        if (p->is_certain && (i || p->kind != PART_NAME || s->context.has_type))
            return i;
        bool qualifies_method = p->kind == PART_STAR && kind_at(s->r, p->first) == '&' &&
                                best < s->count && s->parts[best].kind == PART_CALL;
        if (p->kind == PART_TYPE || (p->kind == PART_STAR && !qualifies_method)) {
            best = s->count;
            best_score = 0;
        }
        int score = i || s->context.has_type ? declarator_score(s, p, follows_name) : 0;
        bool wins_tie = p->kind == PART_NAME && !is_macro(s, p);
        if (score > best_score || (score && score == best_score && wins_tie)) {
            best = i;
            best_score = score;
        }
        follows_name |= p->kind != PART_CALL;
    }
    return best;
}

static int type_score(const splitter *s, const part *p)
{
    if (p->kind == PART_TYPE)
        return 8;
    if (p->kind == PART_CALL)
        return wraps_type(s->r, p) && !slice_starts_with(text_at(s->r, p->word), "__") ? 3 : 1;
    if (!is_plain(p))
        return 7;
    slice word = text_at(s->r, p->word);
    char last = word.ptr[word.len - 1];
    if (slice_ends_with(word, "_t") || (last >= '0' && last <= '9'))
        return 6;
    if (!is_macro(s, p))
        return 5;
    return memchr(word.ptr, '_', word.len) ? 2 : 4;
}

/* The index of the part that is the type, or -1. */
static int choose_type(const splitter *s, int declarator)
{
    if (s->context.has_type || (declarator < s->count && s->parts[declarator].is_untyped))
        return -1;
    int best = -1, best_score = 0;
    for (int i = 0; i < declarator && s->parts[i].kind <= PART_TYPE; i++) {
        int score = type_score(s, &s->parts[i]);
        if (score >= best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* Rewriting. */

static void unwrap(rewriter *r, const part *call)
{
    c_blank(r, call->first, call->open + 1);
    c_blank(r, call->end - 1, call->end);
}

static void rewrite_parameters(rewriter *r, uint32_t open)
{
    uint32_t close = closer_of(r, open);
    for (uint32_t at = open + 1; at < close; at++) {
        at = c_rewrite_head(r, at, (head_context){.place = IN_PARAMETERS}).end;
        while (at < close && kind_at(r, at) != ',')
            at = c_skip_angles(r, step_over(r, at));
    }
}

static void rewrite_nested(rewriter *r, const part *p)
{
    c_blank(r, p->first, p->open);
    c_rewrite_head(r, p->open + 1, (head_context){IN_PARAMETERS, .has_type = true});
    if (step_over(r, p->open) < p->end)
        rewrite_parameters(r, step_over(r, p->open));
}

static void rewrite_declarator(splitter *s, const part *p)
{
    rewriter *r = s->r;
    if (p->kind == PART_NESTED)
        rewrite_nested(r, p);
    if (p->kind != PART_CALL)
        return;
    contents held = c_contents(r, p->open);
    if (s->context.place == IN_PARAMETERS && held == HOLDS_NAMES && is_macro(s, p)) {
        unwrap(r, p); /* `int UNUSED(x)` */
    } else if (s->context.place == IN_BLOCK && r->is_cpp && held != HOLDS_PARAMETERS &&
               kind_at(r, s->result.end) != '{' && !s->result.is_typedef) {
        /* `Lock lock(mutex)` gets braces, or the grammar would take it for a function. */
        c_replace(r, p->open, p->open + 1, "{");
        c_replace(r, p->end - 1, p->end, "}");
        s->result.end = p->open;
    } else if (held == HOLDS_ARGUMENTS) {
        s->result.end = p->open;
    } else {
        rewrite_parameters(r, p->open);
        s->result.shape = HEAD_FUNCTION;
    }
}

/* `API(int) f(void)` returns what the macro wraps, but `LIST(int) numbers` is no int. */
static void rewrite_macro_type(splitter *s, int type, int declarator)
{
    const part *p = &s->parts[type];
    bool is_result = declarator < s->count && s->parts[declarator].kind == PART_CALL &&
                     s->parts[type + 1].kind != PART_STAR;
    if (is_result && wraps_type(s->r, p)) {
        c_rewrite_head(s->r, p->open + 1, (head_context){.place = IN_CAST});
        unwrap(s->r, p);
    } else {
        c_blank(s->r, p->open, p->end);
    }
}

/* Turns `f PROTO((int a))` and `NOTHROW(f(int a))` into `f(int a)`. */
static void unwrap_prototype(splitter *s)
{
    rewriter *r = s->r;
    for (int i = 1; i < s->count; i++) {
        part macro = s->parts[i];
        if (macro.kind != PART_CALL || !is_macro(s, &macro))
            continue;
        bool holds_name = kind_at(r, macro.open + 1) == TOKEN_WORD;
        uint32_t open = macro.open + 1 + holds_name;
        if (kind_at(r, open) != '(' || closer_of(r, open) != macro.end - 2 ||
            c_contents(r, open) < HOLDS_POINTERS ||
            (!holds_name && (i < 2 || s->parts[i - 1].kind != PART_NAME)))
            continue;
        unwrap(r, &macro);
        s->count = i + holds_name;
        uint32_t name = holds_name ? open - 1 : s->parts[i - 1].word;
        s->parts[s->count - 1] = (part){PART_CALL, name, macro.end, name, open, .is_certain = true};
    }
}

/* Whether there are only macros, as in `static DEFINE_LOCK(lock)` or `} PACKED`. */
static bool declares_nothing(const splitter *s, int declarator)
{
    if (s->context.place >= IN_PARAMETERS || s->result.shape != HEAD_OTHER || !s->count)
        return false;
    if (declarator < s->count)
        return s->context.needs_no_name && s->count == 1 && is_macro(s, &s->parts[0]) &&
               kind_at(s->r, s->result.end) == ';';
    return s->parts[s->count - 1].kind == PART_CALL ||
           (s->count == 1 && s->parts[0].kind == PART_NAME);
}

head c_rewrite_head(rewriter *r, uint32_t at, head_context context)
{
    splitter s; /* Zeroing the parts would cost more than reading most heads. */
    s.r = r;
    s.context = context;
    s.count = 0;
    s.result = (head){0};
    split(&s, at);
    if (s.count == MAX_PARTS)
        return s.result;
    unwrap_prototype(&s);

    int declarator = choose_declarator(&s);
    if (declares_nothing(&s, declarator))
        return (head){HEAD_MACRO, s.parts[s.count - 1].word, s.result.end, false};
    int type = choose_type(&s, declarator);
    for (int i = 0; i < s.count; i++) {
        const part *p = &s.parts[i];
        if (i == type && p->kind == PART_CALL)
            rewrite_macro_type(&s, type, declarator);
        else if (i == declarator)
            rewrite_declarator(&s, p);
        else if (i != type && p->kind <= PART_CALL && !is_virtual_specifier(&s, p))
            c_blank(r, p->first, p->end);
    }
    return s.result;
}
