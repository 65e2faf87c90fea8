#include "lang/extract.h"

#include <ctype.h>
#include <uv.h>

#include "base/map.h"
#include "base/text.h"
#include "base/utf8.h"
#include "lang/common/lower.h"
#include "lang/common/recover.h"
#include "lang/frameworks.h"

enum {
    MAX_PARSE_SECONDS = 30,
    MAX_TOKENS = 4000000, /* Bounds memory: a syntax tree takes about 200 bytes a token. */
};

/* A text as the parser got it, and its tree. */
typedef struct {
    strbuf text;
    syntax tree;
} parse_result;

struct extractor {
    TSParser *parser;
    syntax_table **tables; /* Per language, made on first use. */
    parse_result chosen, trial;
    repair_plan plan;
    builder *out;
    uint32_t first_error; /* As in facts, over all parts of the file. */
    arena pool;
};

struct parse_cache {
    const language *lang;
    TSTree *tree;
    strbuf text; /* What `tree` was parsed from. */
};

extractor *extractor_new(void)
{
    extractor *self = cg_calloc(1, sizeof *self);
    self->parser = ts_parser_new();
    self->tables = cg_calloc(language_count(), sizeof *self->tables);
    self->out = builder_new();
    return self;
}

void extractor_free(extractor *self)
{
    if (!self)
        return;
    ts_parser_delete(self->parser);
    for (uint32_t i = 0; i < language_count(); i++)
        syntax_table_free(self->tables[i]);
    free(self->tables);
    strbuf_free(&self->chosen.text);
    syntax_free(&self->chosen.tree);
    strbuf_free(&self->trial.text);
    syntax_free(&self->trial.tree);
    repair_plan_free(&self->plan);
    builder_free(self->out);
    arena_free(&self->pool);
    free(self);
}

parse_cache *parse_cache_new(void)
{
    return cg_calloc(1, sizeof(parse_cache));
}

void parse_cache_free(parse_cache *cache)
{
    if (!cache)
        return;
    ts_tree_delete(cache->tree);
    strbuf_free(&cache->text);
    free(cache);
}

content_key facts_key(const language *lang, slice text)
{
    return hash_content(text, hash_text(slice_of(lang->name)));
}

size_t extract_count_tokens(slice text)
{
    size_t count = 0;
    bool in_word = false;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = text.ptr[i];
        bool is_letter = isalnum(c) || c == '_' || c & 0x80;
        count += is_letter ? !in_word : c > ' ';
        in_word = is_letter;
    }
    return count;
}

static TSPoint point_at(slice text, size_t offset)
{
    TSPoint point = {0, offset};
    for (const char *at = text.ptr; (at = memchr(at, '\n', text.ptr + offset - at));)
        point = (TSPoint){point.row + 1, text.ptr + offset - ++at};
    return point;
}

/* All edits as one replacement of what lies between the common prefix and suffix of both texts. */
static TSInputEdit edit_between(slice before, slice after)
{
    size_t shortest = MIN(before.len, after.len), head = 0, tail = 0;
    while (head < shortest && before.ptr[head] == after.ptr[head])
        head++;
    while (head + tail < shortest &&
           before.ptr[before.len - 1 - tail] == after.ptr[after.len - 1 - tail])
        tail++;
    return (TSInputEdit){head,
                         before.len - tail,
                         after.len - tail,
                         point_at(before, head),
                         point_at(before, before.len - tail),
                         point_at(after, after.len - tail)};
}

static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *len)
{
    (void)point;
    const slice *text = payload;
    slice rest = slice_cut(*text, offset, text->len);
    *len = rest.len;
    return rest.ptr;
}

/* UTF-8, except that a run of spaces is one character, which the lexer then skips in one step.
 * A malformed byte is U+FFFD, which any grammar admits in a comment. */
static uint32_t decode_squeezing_spaces(const uint8_t *bytes, uint32_t len, int32_t *code_point)
{
    uint32_t width = 1;
    *code_point = bytes[0];
    if (bytes[0] == ' ') {
        while (width < len && bytes[width] == ' ')
            width++;
    } else if (bytes[0] & 0x80) {
        width = utf8_width((slice){(const char *)bytes, len});
        *code_point = width ? bytes[0] & 0x7F >> width : 0xFFFD;
        for (uint32_t i = 1; i < width; i++)
            *code_point = *code_point << 6 | (bytes[i] & 0x3F);
    }
    return MAX(width, 1);
}

static bool is_past_deadline(TSParseState *state)
{
    return uv_hrtime() > *(const uint64_t *)state->payload;
}

static TSTree *run_parser(extractor *self, const language *lang, slice text, const TSTree *old)
{
    uint64_t deadline = uv_hrtime() + MAX_PARSE_SECONDS * (uint64_t)1e9;
    TSInput input = {.payload = &text, .read = read_text, .encoding = TSInputEncodingUTF8};
    if (!lang->lexical.indented_blocks) {
        input.encoding = TSInputEncodingCustom;
        input.decode = decode_squeezing_spaces;
    }
    TSTree *tree = ts_parser_parse_with_options(self->parser, old, input,
                                                (TSParseOptions){&deadline, is_past_deadline});
    if (!tree)
        ts_parser_reset(self->parser); /* Without this, the next parse would resume this one. */
    return tree;
}

static bool has_errors(const TSTree *tree)
{
    return ts_node_has_error(ts_tree_root_node(tree));
}

/* A parser that reuses a tree with errors may keep a structure that a cold parse would not choose.
 * So code without errors is parsed only from a tree without errors, or from none. */
static TSTree *reparse(extractor *self, slice text, const parse_cache *cache)
{
    TSTree *old = ts_tree_copy(cache->tree);
    TSInputEdit edit = edit_between(strbuf_slice(&cache->text), text);
    ts_tree_edit(old, &edit);
    TSTree *tree = run_parser(self, cache->lang, text, old);
    ts_tree_delete(old);
    if (!tree || has_errors(tree) || !has_errors(cache->tree))
        return tree;
    ts_tree_delete(tree);
    return run_parser(self, cache->lang, text, NULL);
}

/* Takes `tree`. A cached tree without errors is replaced only by another such. */
static void cache_tree(parse_cache *cache, const language *lang, slice text, TSTree *tree)
{
    if (!cache || !tree || (cache->lang == lang && has_errors(tree) && !has_errors(cache->tree))) {
        ts_tree_delete(tree);
        return;
    }
    ts_tree_delete(cache->tree);
    cache->lang = lang;
    cache->tree = tree;
    strbuf_splice(&cache->text, 0, cache->text.len, text);
}

/* Parses `out->text` into `out->tree`. `cache` may be NULL. */
static cg_status parse(extractor *self, const language *lang, parse_result *out, parse_cache *cache,
                       cg_error *err)
{
    if (!ts_parser_set_language(self->parser, lang->grammar()))
        return cg_fail(err, CG_EIO, "the tree-sitter runtime cannot load the %s grammar",
                       lang->name);
    syntax_table **table = &self->tables[language_index(lang)];
    if (!*table)
        *table = syntax_table_new(lang->grammar(), lang->vocabulary);

    slice text = strbuf_slice(&out->text);
    TSTree *tree = cache && cache->lang == lang ? reparse(self, text, cache)
                                                : run_parser(self, lang, text, NULL);
    cg_status status =
        tree ? syntax_flatten(&out->tree, tree, *table, err)
             : cg_fail(err, CG_ETOOBIG, "parsing took over the limit of %d s", MAX_PARSE_SECONDS);
    cache_tree(cache, lang, text, tree);
    return status;
}

static cg_status prepare(const language *lang, strbuf *text, cg_error *err)
{
    text_end_lines_in_lf(text);
    return lang->prepare ? lang->prepare(text->data, text->len, err) : CG_OK;
}

/* Parses the repaired text, and keeps the tree if it misreads fewer nodes than `limit`. Gives the
 * lesser. */
static uint32_t try_plan(extractor *self, const language *lang, slice text, parse_cache *cache,
                         uint32_t limit)
{
    parse_result *trial = &self->trial;
    recover_apply(&self->plan, text, &trial->text);
    if (prepare(lang, &trial->text, NULL) != CG_OK ||
        parse(self, lang, trial, cache, NULL) != CG_OK)
        return limit;
    recover_undo(&self->plan, &trial->text, &trial->tree);
    uint32_t misread = recover_count_misread(&self->plan, &trial->tree);
    if (misread >= limit)
        return limit;
    parse_result replaced = self->chosen;
    self->chosen = *trial;
    *trial = replaced;
    return misread;
}

/* Errors are sought in the prepared text, where a language has already balanced the brackets that
 * only look unbalanced, such as those in the branches of an `#if`. */
static void recover(extractor *self, const language *lang, slice text, parse_cache *cache)
{
    repair_plan *plan = &self->plan;
    syntax *tree = &self->chosen.tree;
    repair_plan_make(plan, strbuf_slice(&self->chosen.text), tree, &lang->lexical);
    if (!plan->repairs.len && !plan->damage.len)
        return;

    /* The parser silently closes a brace at the end of the file, so a tie goes to the repairs. */
    uint32_t first_error = tree->first_error, misread = recover_count_misread(plan, tree);
    if (plan->repairs.len) {
        uint32_t repaired = try_plan(self, lang, text, cache, misread + 1);
        misread = MIN(misread, repaired);
    }
    if (misread && plan->damage.len) {
        repair_plan_blank_damage(plan);
        try_plan(self, lang, text, cache, misread);
    }
    tree->first_error = first_error;
}

/* Adds the code of `text` to the builder. */
static cg_status parse_and_lower(extractor *self, const language *lang, slice text,
                                 parse_cache *cache, cg_error *err)
{
    syntax *tree = &self->chosen.tree;
    strbuf *prepared = &self->chosen.text;
    tree->nodes.len = tree->comments.len = tree->first_error = 0;
    strbuf_splice(prepared, 0, prepared->len, text);
    cg_status status = prepare(lang, prepared, err);
    if (status == CG_OK && lang->grammar)
        status = parse(self, lang, &self->chosen, cache, err);
    if (status != CG_OK)
        return status;
    if (lang->grammar && tree->first_error) {
        recover(self, lang, text, cache);
        if (!self->first_error || tree->first_error < self->first_error)
            self->first_error = tree->first_error;
    }
    lowering lx = {self->out, lang, tree, text, strbuf_slice(prepared), &self->pool, NULL};
    lang->lower(&lx, lang->grammar ? tree->nodes.items : NULL);
    return CG_OK;
}

/* `text` with all but the regions of `lang` made white space, so that no offset moves.
 * Tree-sitter's included ranges would hide the rest from the parser alone, and not from prepare()
 * or the repairs. */
static slice isolate(arena *pool, slice text, const region_vec *regions, const language *lang)
{
    char *copy = arena_alloc(pool, text.len + 1);
    for (size_t i = 0; i < text.len; i++)
        copy[i] = text.ptr[i] == '\n' || text.ptr[i] == '\r' ? text.ptr[i] : ' ';
    vec_each(each, regions) {
        slice part = slice_cut(text, each->range.start, each->range.end);
        if (each->lang == lang)
            memcpy(copy + (part.ptr - text.ptr), part.ptr, part.len);
    }
    return (slice){copy, text.len};
}

static cg_status lower_regions(extractor *self, const language *host, slice text, cg_error *err)
{
    region_vec regions = {0};
    map lowered = {0};
    cg_status status = CG_OK;
    host->find_regions(text, &regions);
    vec_each(each, &regions)
        if (status == CG_OK && map_add(&lowered, (uintptr_t)each->lang))
            status = parse_and_lower(self, each->lang,
                                     isolate(&self->pool, text, &regions, each->lang), NULL, err);
    map_free(&lowered);
    vec_free(&regions);
    return status;
}

static cg_status check_text(slice text, cg_error *err)
{
    if (text.len >= LINES_MAX_TEXT)
        return cg_fail(err, CG_ETOOBIG, "%zu bytes is over the limit of %u", text.len,
                       LINES_MAX_TEXT - 1);
    cg_status status = text_check(text, err);
    if (status != CG_OK)
        return status;
    if (text.len > MAX_TOKENS && extract_count_tokens(text) > MAX_TOKENS)
        return cg_fail(err, CG_ETOOBIG, "more words and punctuation marks than the limit of %d",
                       MAX_TOKENS);
    return CG_OK;
}

cg_status extract_facts(facts **out, extractor *self, const language *lang, slice text,
                        parse_cache *cache, cg_error *err)
{
    *out = NULL;
    cg_status status = check_text(text, err);
    if (status != CG_OK)
        return status;
    if (lang->refine)
        lang = lang->refine(text);

    self->first_error = 0;
    builder_start(self->out, text, &lang->semantics.scopes);
    if (lang->find_regions)
        status = lower_regions(self, lang, text, err);
    if (status == CG_OK && lang->lower)
        status = parse_and_lower(self, lang, text, cache, err);
    if (status == CG_OK) {
        lowering labeller = {self->out, lang, .pool = &self->pool};
        frameworks_label_imports(&labeller);
        frameworks_label_relations(&labeller);
        *out = builder_finish(self->out, language_index(lang), self->first_error);
    }
    arena_reset(&self->pool);
    return status;
}

static uint32_t count_written_bodies(const facts *f)
{
    uint32_t count = 0;
    for (decl_id id = 1; id < f->decl_count; id++)
        count += f->decls[id].name && facts_detail(f, id)->cyclomatic;
    return count;
}

/* An error that only the expansion has is not the author's, and one that it mends was none. */
cg_status extract_expanded(facts **out, extractor *self, const facts *plain, slice text,
                           const expansion *expanded, cg_error *err)
{
    *out = NULL;
    const language *lang = languages[plain->language];
    cg_status status = check_text(strbuf_slice(&expanded->text), err);
    self->first_error = 0;
    builder_start_expanded(self->out, expanded, text, plain, &lang->semantics.scopes);
    if (status == CG_OK)
        status = parse_and_lower(self, lang, strbuf_slice(&expanded->text), NULL, err);
    if (status == CG_OK)
        *out =
            builder_finish(self->out, plain->language, self->first_error ? plain->first_error : 0);
    if (*out && self->first_error && !plain->first_error &&
        count_written_bodies(*out) < count_written_bodies(plain)) {
        facts_free(*out);
        *out = NULL;
        status = cg_fail(err, CG_EREFUSED, "expanding its macros hides written functions");
    }
    arena_reset(&self->pool);
    return status;
}
