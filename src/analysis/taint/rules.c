/* rules.c: the rules, and the reading of tables. */
#include "analysis/taint/rules.h"

#include <ctype.h>

enum {
    MAX_EXPANSIONS = 256 /* Of one word. Braces multiply, so a short one could mean millions. */
};

const taint_rule taint_rules[TAINT_RULE_COUNT] = {
    {"sql-injection", "SQL injection", 89, "8.8", "an SQL query", "Pass it as a bound parameter.",
     false},
    {"command-injection", "Command injection", 78, "9.8", "a command",
     "Run a fixed program with a list of arguments and no shell.", false},
    {"code-injection", "Code injection", 94, "9.3", "code that is evaluated",
     "Parse it as data, or choose among fixed actions.", false},
    [RULE_PATH] = {"path-traversal", "Path traversal", 22, "7.5", "a file's path",
                   "Keep only its base name, or check that it stays in the folder.", true},
    {"xss", "Cross-site scripting", 79, "6.1", "HTML", "Escape it, or use a template that does.",
     true},
    [RULE_SSRF] = {"ssrf", "Server-side request forgery", 918, "9.1", "the address of a request",
                   "Fix the host, or check it against a list.", true},
    {"unsafe-deserialization", "Unsafe deserialisation", 502, "9.8",
     "a deserialiser that can run code", "Use a format that holds data alone, such as JSON.",
     false},
    [RULE_REDIRECT] = {"open-redirect", "Open redirect", 601, "6.1", "the target of a redirect",
                       "Fix the host, or check it against a list.", true},
    {"format-string", "Uncontrolled format string", 134, "9.3", "a format string",
     "Pass it as an argument of a constant format.", false},
    [RULE_COPY] = {"unbounded-copy", "Unbounded copy", 120, "9.3", "a copy with no bound",
                   "Check its length, or use a call that takes the buffer's size.", false},
};

static const taint_rule *taint_rule_named(slice id)
{
    for (int i = 0; i < TAINT_RULE_COUNT; i++)
        if (slice_is(id, taint_rules[i].id))
            return &taint_rules[i];
    return NULL;
}

/* The place of `word` among the space-separated `words`, or -1. */
static int place_among(slice word, const char *words)
{
    int place = 0;
    for (slice rest = slice_of(words), next; slice_next(&rest, ' ', &next); place++)
        if (slice_equals(word, next))
            return place;
    return -1;
}

static void add_word(arena *pool, const char **words, slice word)
{
    *words = arena_format(pool, "%s%s%.*s", *words, **words ? " " : "", SLICE_ARGS(word));
}

static bool read_place(slice word, int *out)
{
    *out = 0;
    for (size_t i = 0; i < word.len; i++) {
        if (!isdigit((unsigned char)word.ptr[i]) || *out > MAX_PLACE)
            return false;
        *out = *out * 10 + word.ptr[i] - '0';
    }
    return word.len && *out <= MAX_PLACE;
}

static bool read_keyed_option(arena *pool, row *out, slice key, slice value)
{
    if (slice_is(key, "if") || slice_is(key, "unless")) {
        add_word(pool, slice_is(key, "if") ? &out->required : &out->forbidden, value);
        return value.len;
    }
    if (slice_is(key, "built")) {
        int shape = place_among(value, "sql markup location");
        out->needs |= shape < 0 ? 0 : TAINT_IN_SQL << shape;
        return shape >= 0;
    }
    out->into = INTO_SELF;
    return slice_is(key, "into") && (slice_is(value, "self") || read_place(value, &out->into));
}

static bool read_option(arena *pool, row *out, slice word)
{
    slice value = word, key;
    if (slice_contains(word, "=") && slice_next(&value, '=', &key))
        return read_keyed_option(pool, out, key, value);

    int flag = place_among(
        word, "self program script assigned returned route bounded replaces argv element");
    int from = place_among(word, "none web local"), place;
    const taint_rule *rule = taint_rule_named(word);
    bool is_open = slice_ends_with(word, "+");
    if (flag >= 0)
        out->flags |= 1u << flag;
    else if (from >= 0)
        out->source = from;
    else if (rule || slice_is(word, "all"))
        out->rules |= rule ? 1 << (rule - taint_rules) : TAINT_RULES;
    else if (read_place(slice_cut(word, 0, word.len - is_open), &place))
        out->arguments |= (is_open ? UINT32_MAX : 1u) << place;
    else if (out->kind == ROW_SINK && out->rules)
        add_word(pool, &out->keywords, word);
    else
        return false;
    return true;
}

/* Reads what precedes the colon. */
static cg_status read_head(arena *pool, row *out, slice head, cg_error *err)
{
    slice verb = {0};
    slice_next(&head, ' ', &verb);
    int kind = place_among(verb, "source parameter sink clean guard pass type");
    if (kind < 0)
        return cg_fail(err, CG_EINVAL,
                       "it must start with source, parameter, sink, clean, guard, pass or type");
    *out = (row){kind, .keywords = "", .required = "", .forbidden = "", .into = INTO_NOTHING};
    for (slice words; slice_next(&head, ' ', &words);)
        for (slice word; slice_next(&words, ',', &word);)
            if (!read_option(pool, out, word))
                return cg_fail(err, CG_EINVAL, "\"%.*s\" is no rule or option", SLICE_ARGS(word));

    if (kind == ROW_SOURCE && !out->source)
        return cg_fail(err, CG_EINVAL, "a source must be web or local");
    if (kind >= ROW_SINK && kind <= ROW_GUARD && !out->rules)
        return cg_fail(err, CG_EINVAL, "it names no rule");
    if (!out->arguments && !out->flags && !*out->keywords)
        out->arguments = UINT32_MAX;
    return CG_OK;
}

static pattern *append(pattern *list, pattern *added)
{
    pattern **end = &list;
    while (*end)
        end = &(*end)->next;
    *end = added;
    return list;
}

static void add_pattern(taint_table *table, const row *owner, slice text)
{
    pattern *added = arena_alloc(&table->pool, sizeof *added);
    added->owner = owner;
    added->is_written = slice_starts_with(text, "~") || owner->kind == ROW_TYPE;
    text = slice_cut(text, slice_starts_with(text, "~"), text.len);
    added->glob = arena_strdup(&table->pool, text);

    slice name = last_name(text);
    slice qualifier = last_name(slice_cut(text, 0, text.len - name.len - (name.len < text.len)));
    if (added->is_written && qualifier.len && isalpha((unsigned char)*qualifier.ptr))
        added->qualifier = hash_text(qualifier);

    uint64_t key = hash_text(name);
    if (owner->kind == ROW_PARAMETER)
        table->parameters = append(table->parameters, added);
    else if (slice_contains(name, "*"))
        table->open_ended = append(table->open_ended, added);
    else
        map_put_pointer(&table->by_name, key, append(map_get_pointer(&table->by_name, key), added));
}

/* Adds each pattern that the braces in `word` stand for. False if they are unpaired or too many. */
static bool expand(taint_table *table, const row *owner, const char *word, int *room)
{
    const char *open = strchr(word, '{'), *close = open ? strchr(open, '}') : NULL;
    if (--*room < 0 || (open && !close))
        return false;
    if (!open) {
        add_pattern(table, owner, slice_of(word));
        return true;
    }
    for (const char *start = open + 1; start <= close; start += strcspn(start, ",}") + 1) {
        char *one = cg_format("%.*s%.*s%s", (int)(open - word), word, (int)strcspn(start, ",}"),
                              start, close + 1);
        bool is_added = expand(table, owner, one, room);
        free(one);
        if (!is_added)
            return false;
    }
    return true;
}

static cg_status add_row(taint_table *table, slice line, cg_error *err)
{
    line = slice_trim(line);
    if (!line.len || *line.ptr == '#')
        return CG_OK;
    slice head;
    slice_next(&line, ':', &head);
    if (!line.len)
        return cg_fail(err, CG_EINVAL, "it needs a colon and then names");
    row *added = arena_alloc(&table->pool, sizeof *added);
    cg_status status = read_head(&table->pool, added, head, err);
    for (slice word; status == CG_OK && slice_next(&line, ' ', &word);) {
        int room = MAX_EXPANSIONS;
        if (word.len && !expand(table, added, arena_strdup(&table->pool, word), &room))
            return cg_fail(err, CG_EINVAL, "braces must be paired and give under %d names",
                           MAX_EXPANSIONS);
    }
    return status;
}

cg_status taint_check_row(const char *text, cg_error *err)
{
    taint_table scratch = {0};
    cg_status status = add_row(&scratch, slice_of(text), err);
    map_free(&scratch.by_name);
    arena_free(&scratch.pool);
    return status;
}

const taint_table *taint_table_of(const ecosystem *rules, const string_vec *project_rules,
                                  const taint_table *model)
{
    static _Atomic(taint_table *) tables;
    uint32_t count = project_rules ? project_rules->len : 0;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, hash_text(slice_of(project_rules->items[i])));
    for (const taint_table *known = tables; known; known = known->next)
        if (known->rules == rules && known->project_hash == hash)
            return known;

    taint_table *made = cg_memdup(model, sizeof *made);
    made->rules = rules;
    made->project_hash = hash;
    for (uint32_t i = 0; i < count; i++)
        add_row(made, slice_of(project_rules->items[i]), NULL);
    slice rest = slice_of(rules->taint_table ? rules->taint_table : "");
    for (slice line; slice_next(&rest, '\n', &line);)
        add_row(made, line, NULL);

    /* Two threads may each add one. Both then stay, and later callers all find the newer. */
    made->next = tables;
    while (!atomic_compare_exchange_weak(&tables, &made->next, made))
        continue;
    return made;
}
