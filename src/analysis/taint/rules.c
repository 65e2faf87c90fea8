/* rules.c: the rules, and the reading of tables. */
#include "analysis/taint/rules.h"

#include <ctype.h>

#define KINDS                                                                                    \
    "source parameter sink clean guard pass type limit schema part test exit error calls inert " \
    "wraps state"
#define FLAGS                                                                                     \
    "self program script assigned returned route bounded replaces argv element substitutes same " \
    "normalizes maps keyed tests denies reports always words from-start to-end raises fills "     \
    "guessed keys"

const taint_rule taint_rules[TAINT_RULE_COUNT] = {
    [RULE_SQL] = {"sql-injection", "SQL injection", 89, "8.8", "an SQL query",
                  "Pass it as a bound parameter.", false},
    [RULE_COMMAND] = {"command-injection", "Command injection", 78, "9.8", "a command",
                      "Run a fixed program with a list of arguments and no shell.", false},
    {"code-injection", "Code injection", 94, "9.3", "code that is evaluated",
     "Parse it as data, or choose among fixed actions.", false},
    [RULE_PATH] = {"path-traversal", "Path traversal", 22, "7.5", "a file's path",
                   "Keep only its base name, or check that it stays in the folder.", true},
    [RULE_XSS] = {"xss", "Cross-site scripting", 79, "6.1", "HTML",
                  "Escape it, or use a template that does.", true},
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

static bool read_place(slice word, int *out)
{
    int place = 0;
    for (size_t i = 0; i < word.len && place <= MAX_PLACE; i++)
        place = isdigit((unsigned char)word.ptr[i]) ? place * 10 + word.ptr[i] - '0' : INT16_MAX;
    place = slice_is(word, "self") ? PLACE_SELF : place;
    if (!word.len || place > MAX_PLACE)
        return false;
    *out = place;
    return true;
}

static bool read_keyed_option(arena *pool, row *out, slice key, slice value)
{
    const char **lists[] = {&out->required, &out->forbidden, &out->fields};
    int list = place_among(key, "if unless field");
    int role = place_among(key, "pattern prefix template with");
    int shape =
        slice_is(key, "built") ? place_among(value, "sql markup location statement text") : -1;
    if (list >= 0) {
        add_word(pool, lists[list], value);
    } else if (role >= 0) {
        out->operand_role = OPERAND_IS_PATTERN + role;
        if (!read_place(value, &out->operand))
            add_word(pool, &out->operand_keywords, value);
    } else if (shape >= 0) {
        out->needs |= TAINT_IN_SQL << shape;
    } else {
        return slice_is(key, "into") && read_place(value, &out->into);
    }
    return value.len;
}

static bool read_option(arena *pool, row *out, slice word)
{
    slice value = word, key;
    if (slice_contains(word, "=") && slice_next(&value, '=', &key))
        return read_keyed_option(pool, out, key, value);

    int flag = place_among(word, FLAGS), from = place_among(word, "none web local"), place;
    const taint_rule *rule = taint_rule_named(word);
    bool is_open = slice_ends_with(word, "+");
    if (flag >= 0)
        out->flags |= 1u << flag;
    else if (from >= 0)
        out->source = from;
    else if (rule || slice_is(word, "all"))
        out->rules |= rule ? 1 << (rule - taint_rules) : TAINT_RULES;
    else if (read_place(slice_cut(word, 0, word.len - is_open), &place) && place >= 0)
        out->arguments |= (is_open ? UINT32_MAX : 1u) << place;
    else if ((out->kind == ROW_SINK && out->rules) || (out->kind == ROW_CALLS && out->arguments))
        add_word(pool, &out->keywords, word);
    else
        return false;
    return true;
}

static cg_status read_row(row *out, arena *pool, const table_row *given, cg_error *err)
{
    int kind = place_among(given->kind, KINDS);
    if (kind < 0)
        return cg_fail(err, CG_ENOTFOUND, "it must start with one of: " KINDS);
    *out = (row){given->owner, kind, .into = PLACE_NONE, .operand = PLACE_NONE};
    for (slice rest = given->options, words; slice_next(&rest, ' ', &words);)
        for (slice word; slice_next(&words, ',', &word);)
            if (!read_option(pool, out, word))
                return cg_fail(err, CG_EINVAL, "\"%.*s\" is no rule or option", SLICE_ARGS(word));

    if (kind == ROW_SOURCE && !out->source)
        return cg_fail(err, CG_EINVAL, "a source must be web or local");
    if (((kind >= ROW_SINK && kind <= ROW_GUARD) || kind == ROW_PART) && !out->rules)
        return cg_fail(err, CG_EINVAL, "it names no rule");
    if (kind == ROW_LIMIT && !out->rules)
        out->rules = TAINT_RULES;
    uint32_t places = ROW_SELF | ROW_PROGRAM | ROW_SCRIPT | ROW_ASSIGNED | ROW_RETURNED |
                      ROW_SUBSTITUTES | ROW_MAPS;
    if (!out->arguments && !(out->flags & places) && !out->keywords)
        out->arguments = UINT32_MAX;
    return CG_OK;
}

cg_status taint_check_row(const table_row *given, cg_error *err)
{
    arena pool = {0};
    cg_status status = given->kind.len ? read_row(&(row){0}, &pool, given, err) : CG_OK;
    arena_free(&pool);
    return status;
}

static void add_row(taint_table *table, const table_row *given)
{
    row read;
    if (read_row(&read, &table->pool, given, NULL) != CG_OK)
        return;
    const row *added = arena_memdup(&table->pool, &read, sizeof read);
    vec_each(name, &given->names) {
        row_pattern *made = pattern_new(&table->pool, added, *name);
        made->is_written |= added->kind == ROW_TYPE;
        if (added->kind == ROW_PARAMETER)
            pattern_append(&table->parameters, made);
        else
            pattern_index_add(&table->patterns, made);
    }
}

const taint_table *taint_table_of(const frameworks *all, const string_vec *project_rules,
                                  const taint_table *model)
{
    static _Atomic(taint_table *) tables;
    uint32_t count = project_rules ? project_rules->len : 0;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, hash_text(slice_of(project_rules->items[i])));
    for (const taint_table *known = tables; known; known = known->next)
        if (known->all == all && known->project_hash == hash)
            return known;

    taint_table *made = cg_memdup(model, sizeof *made);
    made->all = all;
    made->project_hash = hash;
    for (uint32_t i = 0; i < count; i++) {
        table_row given;
        if (row_read(&given, &made->pool, slice_of(project_rules->items[i]), NULL) == CG_OK)
            add_row(made, &given);
    }
    vec_each(given, &all->rows)
        add_row(made, given);

    /* Two threads may each add one. Both then stay, and later callers all find the newer. */
    made->next = tables;
    while (!atomic_compare_exchange_weak(&tables, &made->next, made))
        continue;
    return made;
}
