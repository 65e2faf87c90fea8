/* params.c: paths, symbols and pages, from what a client sent. */
#include "api/params.h"

#include "analysis/navigate/locate.h"
#include "analysis/navigate/naming.h"
#include "analysis/navigate/present.h"
#include "analysis/structure/roles.h"
#include "api/symbols.h"
#include "base/path.h"
#include "config/root.h"

enum {
    MAX_MATCHES = 30,
    FEW_MATCHES = 12, /* Their signatures fit on a page. */
    MAX_SUGGESTIONS = 5,
    MAX_SUGGESTION_BYTES = 330, /* So that a message is never cut inside one. */
};

/* Paths. */

static cg_status confine(request *rq, const char *given, const char **out)
{
    if (strcmp(given, "~") == 0 || slice_starts_with(slice_of(given), "~/")) {
        char *home = config_home_folder();
        given = arena_format(&rq->pool, "%s%s", home, given + 1);
        free(home);
    }
    char *path;
    cg_status status = root_confine_file(&path, workspace_root(rq->base), given, rq->err);
    *out = arena_strdup(&rq->pool, slice_of(path ? path : ""));
    free(path);
    return status;
}

cg_status param_path(request *rq, const char *key, const char **out)
{
    return confine(rq, member_text(rq->params, key), out);
}

/* Why the first skipped file at or under `path` was skipped, or NULL. */
static const char *skip_cause(request *rq, const char *path)
{
    const char *cause = NULL;
    workspace_status now;
    workspace_get_status(rq->base, &now);
    vec_each(file, &now.skipped)
        if (!cause && path_is_within(slice_of(file->path), slice_of(path)))
            cause = arena_strdup(&rq->pool, slice_of(file->cause));
    workspace_status_free(&now);
    return cause;
}

bool holds_sources(const graph *g, const char *path)
{
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len; i++)
        if (path_is_within(slice_of(graph_path(g, files.items[i])), slice_of(path)))
            return true;
    return false;
}

cg_status param_scope(request *rq, const char *key, const char **out)
{
    cg_status status = param_path(rq, key, out);
    if (status != CG_OK || !**out || holds_sources(rq->graph, *out) || skip_cause(rq, *out))
        return status;
    return cg_fail(rq->err, CG_ENOTFOUND, "`%s`: no indexed file lies at or under %s", key, *out);
}

static void suggest(strbuf *list, const char *text)
{
    if (list->len + strlen(text) <= MAX_SUGGESTION_BYTES)
        strbuf_printf(list, "%s%s", list->len ? ", " : "; did you mean ", text);
}

static cg_status find_file_by_ending(request *rq, const char *path, file_id *out)
{
    const char *ending = arena_format(&rq->pool, "/%s", path);
    strbuf namesakes = {0};
    uint32_t count = 0;
    file_list files = graph_sources(rq->graph);
    for (uint32_t i = 0; i < files.len; i++) {
        slice candidate = slice_of(graph_path(rq->graph, files.items[i]));
        bool fits = slice_ends_with(candidate, ending);
        if (fits && !count++)
            *out = files.items[i];
    }
    for (uint32_t i = 0; i < files.len && count != 1; i++) {
        slice candidate = slice_of(graph_path(rq->graph, files.items[i]));
        if (count ? slice_ends_with(candidate, ending)
                  : slice_equals(path_name(candidate), path_name(slice_of(path))))
            suggest(&namesakes, candidate.ptr);
    }
    if (count > 1)
        cg_error_set(rq->err, "%u files end in %.100s%s", count, path, strbuf_text(&namesakes));
    else if (!count)
        cg_error_set(rq->err, "%.100s is not an indexed source file%s", path,
                     strbuf_text(&namesakes));
    strbuf_free(&namesakes);
    return count == 1 ? CG_OK : CG_ENOTFOUND;
}

static cg_status find_file(request *rq, const char *given, file_id *out)
{
    const char *path;
    cg_status status = confine(rq, given, &path);
    if (status != CG_OK)
        return status;
    *out = graph_file(rq->graph, slice_of(path));
    if (*out && !graph_language(rq->graph, *out)->is_manifest)
        return CG_OK;
    if (!*path || (!*out && holds_sources(rq->graph, path)))
        return cg_fail(rq->err, CG_EINVAL, "%s is a folder, and a file is needed", given);
    const char *cause = skip_cause(rq, path);
    if (cause)
        return cg_fail(rq->err, CG_EREFUSED, "%s was skipped (%s): read it directly", path, cause);
    return find_file_by_ending(rq, path, out);
}

cg_status param_file(request *rq, const char *key, file_id *out)
{
    *out = 0;
    const char *given = member_text(rq->params, key);
    return *given ? find_file(rq, given, out) : CG_OK;
}

/* Symbols. */

/* Takes a last ":NUMBER" off *text. */
static bool pop_number(slice *text, uint32_t *number)
{
    const char *colon = memrchr(text->ptr, ':', text->len);
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (!digits || colon + 1 + digits != text->ptr + text->len)
        return false;
    *number = MIN(strtoul(colon + 1, NULL, 10), INT32_MAX);
    text->len = colon - text->ptr;
    return true;
}

/* `line` and `column` count from 1, and are 0 if not given. */
static cg_status symbol_at(request *rq, file_id file, uint32_t line, uint32_t column, symbol *out)
{
    const line_map *lines = &graph_facts(rq->graph, file)->lines;
    if (line > lines->count)
        return cg_fail(rq->err, CG_EINVAL, "line %u is past the end of %s", line,
                       graph_path(rq->graph, file));
    *out = line ? naming_at_line(rq->graph, file, line - 1) : (symbol){file, 0};
    if (line && column) {
        uint32_t at = lines_offset(lines, (position){line - 1, column - 1}, COLUMNS_CODE_POINTS);
        *out = locate_enclosing(rq->graph, file, at);
    }
    *out = locate_definition(rq->graph, *out);
    return CG_OK;
}

static cg_status refuse_name(request *rq, const char *typed, file_id file, uint32_t line)
{
    symbol_vec near = {0};
    naming_find(rq->graph, slice_of(typed), file, &near);
    if (!near.len)
        naming_find(rq->graph, slice_of(typed), 0, &near);
    if (!near.len)
        naming_near_misses(rq->graph, slice_of(typed), MAX_SUGGESTIONS, &near);

    strbuf list = {0}, one = {0};
    for (uint32_t i = 0; i < MIN(near.len, MAX_SUGGESTIONS); i++) {
        symbol s = near.items[i];
        const facts *home = graph_facts(rq->graph, s.file);
        strbuf_truncate(&one, 0);
        present_qualified_name(&one, rq->graph, s);
        strbuf_printf(&one, " (%s:%u)", graph_path(rq->graph, s.file),
                      lines_line_of(&home->lines, home->decls[s.decl].at) + 1);
        suggest(&list, one.data);
    }
    cg_error_set(rq->err, "there is no symbol `%.80s`%s%s%s%s", typed,
                 line ? arena_format(&rq->pool, " at line %u", line) : "", file ? " in " : "",
                 file ? graph_path(rq->graph, file) : "",
                 list.len             ? list.data
                 : skip_cause(rq, "") ? "; try search, or status for the files that were skipped"
                                      : "; try search");
    strbuf_free(&list);
    strbuf_free(&one);
    vec_free(&near);
    return CG_ENOTFOUND;
}

/* For what names no symbol, but may be "path", "path:line" or "path:line:column". */
static cg_status find_by_place(request *rq, const char *typed, symbol *out)
{
    slice path = slice_of(typed);
    uint32_t line = 0, column = 0, last;
    if (pop_number(&path, &last)) {
        column = pop_number(&path, &line) ? last : 0;
        line = column ? line : last;
    }
    file_id file;
    cg_status status = find_file(rq, arena_strdup(&rq->pool, path), &file);
    if (status == CG_OK)
        return symbol_at(rq, file, line, column, out);
    bool means_path = line || status == CG_EREFUSED || language_for_path(path);
    return means_path ? status : refuse_name(rq, typed, 0, 0);
}

/* Lower for what is likelier meant: the project's own code, and then a name with no owner. */
static uint64_t unlikeliness(const graph *g, symbol s)
{
    bool is_aside = file_is_test(g, s.file) || file_is_generated(g, s.file, SLICE(""));
    return 2 * is_aside + (graph_decl(g, s)->parent != 0);
}

static void write_ambiguous(request *rq, const char *key, const symbol_vec *matches)
{
    u64_vec ranked = {0};
    for (uint32_t i = 0; i < matches->len; i++)
        vec_push(&ranked, unlikeliness(rq->graph, matches->items[i]) << 32 | i);
    u64_vec_sort_unique(&ranked);

    jw_object(rq->out, "ambiguous");
    jw_string(rq->out, "parameter", key);
    jw_string(rq->out, "given", member_text(rq->params, key));
    jw_int(rq->out, "total", matches->len);
    jw_array(rq->out, "matches");
    for (uint32_t i = 0; i < MIN(ranked.len, MAX_MATCHES); i++) {
        symbol match = matches->items[(uint32_t)ranked.items[i]];
        jw_object(rq->out, NULL);
        write_symbol_members(rq, match);
        write_signature(rq, match);
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);
    jw_end_object(rq->out);
    vec_free(&ranked);
}

cg_status param_symbol(request *rq, const char *key, symbol *out)
{
    *out = (symbol){0};
    const char *typed = member_text(rq->params, key);
    bool is_narrowed = strcmp(key, "symbol") == 0;
    uint32_t line = is_narrowed ? member_int(rq->params, "line") : 0;
    file_id file = 0;
    cg_status status = is_narrowed ? param_file(rq, "file", &file) : CG_OK;
    if (status != CG_OK)
        return status;
    if (!*typed)
        return file ? symbol_at(rq, file, line, 0, out)
                    : cg_fail(rq->err, CG_EINVAL, "`%s`%s is required", key,
                              is_narrowed ? " or `file`" : "");

    symbol_vec matches = {0};
    naming_find(rq->graph, slice_of(typed), file, &matches);
    if (line)
        naming_keep_at_line(rq->graph, file, line - 1, &matches);
    if (matches.len == 1)
        *out = matches.items[0];
    else if (matches.len)
        write_ambiguous(rq, key, &matches);
    else
        status = file || line ? refuse_name(rq, typed, file, line) : find_by_place(rq, typed, out);
    vec_free(&matches);
    return status;
}

bool show_ambiguous(page *out, json_object *result)
{
    json_object *ambiguous = member(result, "ambiguous"), *matches = member(ambiguous, "matches");
    if (!ambiguous)
        return false;
    int total = member_int(ambiguous, "total");
    page_heading(out, "%d symbols are named %s", total, member_text(ambiguous, "given"));
    each_item(match, matches) {
        show_symbol_cells(out, match);
        page_cell(out, STYLE_FAINT, "%s",
                  member_text(match, total <= FEW_MATCHES ? "signature" : "kind"));
        page_end_row(out);
    }
    show_more(out, total, matches);
    page_write(out, STYLE_PLAIN, "Ask again with a qualified name or a path:line as `%s`.\n",
               member_text(ambiguous, "parameter"));
    return true;
}

/* Pages. */

window param_window(const request *rq, uint32_t total)
{
    uint32_t offset = member_int(rq->params, "offset"), limit = member_int(rq->params, "limit"),
             start = MIN(offset, total);
    return (window){start, limit ? start + MIN(limit, total - start) : total};
}

window write_window(request *rq, uint32_t total)
{
    jw_int(rq->out, "total", total);
    jw_int(rq->out, "offset", member_int(rq->params, "offset"));
    return param_window(rq, total);
}

window write_list(request *rq, const char *key, uint32_t total)
{
    jw_object(rq->out, key);
    window part = write_window(rq, total);
    jw_array(rq->out, "items");
    return part;
}

void write_list_end(request *rq)
{
    jw_end_array(rq->out);
    jw_end_object(rq->out);
}

void show_window(page *out, json_object *result, const char *key)
{
    int total = member_int(result, "total"), offset = member_int(result, "offset"),
        shown = item_count(member(result, key));
    if (!shown && total)
        page_write(out, STYLE_FAINT, "Offset %d is past the last of %d.\n", offset, total);
    else if (shown && offset + shown < total)
        page_write(out, STYLE_FAINT, "Showing %d-%d of %d; the next are at offset %d.\n",
                   offset + 1, offset + shown, total, offset + shown);
    else if (shown && offset)
        page_write(out, STYLE_FAINT, "Showing %d-%d of %d.\n", offset + 1, total, total);
}
