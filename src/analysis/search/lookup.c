#include "analysis/search/lookup.h"

#include "analysis/navigate/locate.h"
#include "analysis/navigate/naming.h"
#include "analysis/navigate/present.h"
#include "config/root.h"
#include "system/file.h"
#include "system/paths.h"

enum {
    MAX_SUGGESTIONS = 5,
    MAX_SUGGESTION_BYTES = 330, /* So that a message is never cut inside a suggestion. */
};

/* Paths. */

cg_status lookup_path(const lookup *self, const char *given, const char **out)
{
    char *expanded = path_expand_home(given), *path;
    cg_status status = workspace_confine(self->base, &path, expanded, self->err);
    free(expanded);
    *out = arena_strdup(self->pool, slice_of(path ? path : ""));
    free(path);
    return status;
}

const char *lookup_skip_cause(const lookup *self, const char *path)
{
    const char *cause = NULL;
    workspace_status now;
    workspace_get_status(self->base, &now);
    vec_each(file, &now.skipped)
        if (!cause && path_is_within(slice_of(file->path), slice_of(path)))
            cause = arena_strdup(self->pool, slice_of(file->cause));
    workspace_status_free(&now);
    return cause;
}

bool holds_sources(const graph *g, const char *path)
{
    each_of(file, graph_sources(g))
        if (path_is_within(slice_of(graph_path(g, *file)), slice_of(path)))
            return true;
    return false;
}

const char *lookup_why_not_indexed(const lookup *self, const char *path)
{
    file_info info = file_stat(arena_format(self->pool, "%s/%s", workspace_root(self->base), path));
    if (info.problem)
        return "it does not exist";
    if (info.kind == PATH_FOLDER)
        return "it holds no source file that is not ignored or excluded";
    const language *lang = language_for_path(slice_of(path));
    return lang && !lang->is_manifest ? "it is ignored or excluded"
                                      : "it is not source in a supported language";
}

static void suggest(strbuf *list, const char *text)
{
    if (list->len + strlen(text) <= MAX_SUGGESTION_BYTES)
        strbuf_printf(list, "%s%s", list->len ? ", " : "; did you mean ", text);
}

static cg_status find_file_by_ending(const lookup *self, const char *path, file_id *out)
{
    const char *ending = arena_format(self->pool, "/%s", path);
    strbuf similar = {0};
    uint32_t count = 0;
    file_list files = graph_sources(self->graph);
    vec_each(file, &files)
        if (slice_ends_with(slice_of(graph_path(self->graph, *file)), ending) && !count++)
            *out = *file;
    for (uint32_t i = 0; i < files.len && count != 1; i++) {
        slice candidate = slice_of(graph_path(self->graph, files.items[i]));
        if (count ? slice_ends_with(candidate, ending)
                  : slice_equals(path_name(candidate), path_name(slice_of(path))))
            suggest(&similar, candidate.ptr);
    }
    if (count > 1)
        cg_error_set(self->err, "%u files end in %.100s%s", count, path, strbuf_text(&similar));
    else if (!count)
        cg_error_set(self->err, "%.100s is not an indexed source file%s", path,
                     strbuf_text(&similar));
    strbuf_free(&similar);
    return count == 1 ? CG_OK : CG_ENOTFOUND;
}

cg_status lookup_file(const lookup *self, const char *given, file_id *out)
{
    const char *path = path_seen_from(self->pool, slice_of(workspace_root(self->base)), given);
    *out = graph_file(self->graph, slice_of(path));
    if (*out && graph_is_dependency(self->graph, *out))
        return CG_OK;
    cg_status status = lookup_path(self, given, &path);
    if (status != CG_OK)
        return status;
    *out = graph_file(self->graph, slice_of(path));
    if (*out && !graph_language(self->graph, *out)->is_manifest)
        return CG_OK;
    if (!*path || (!*out && holds_sources(self->graph, path)))
        return cg_fail(self->err, CG_EINVAL, "%s is a folder, and a file is needed", given);
    const char *cause = lookup_skip_cause(self, path);
    if (cause)
        return cg_fail(self->err, CG_EREFUSED, "%s was skipped (%s): read it directly", path,
                       cause);
    return find_file_by_ending(self, path, out);
}

/* Symbols. */

/* Takes a last ":NUMBER" off *text. */
static bool pop_number(slice *text, uint32_t *number)
{
    const char *colon = slice_find_last(*text, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (!digits || colon + 1 + digits != text->ptr + text->len)
        return false;
    *number = MIN(strtoul(colon + 1, NULL, 10), INT32_MAX);
    text->len = colon - text->ptr;
    return true;
}

/* `line` and `column` count from 1, and are 0 if not given. */
static cg_status symbol_at(const lookup *self, file_id file, uint32_t line, uint32_t column,
                           symbol *out)
{
    const line_map *lines = &graph_facts(self->graph, file)->lines;
    if (line > lines->count)
        return cg_fail(self->err, CG_EINVAL, "line %u is past the end of %s", line,
                       graph_path(self->graph, file));
    *out = line ? naming_at_line(self->graph, file, line - 1) : (symbol){file, 0};
    if (line && column) {
        uint32_t at = lines_offset(lines, (position){line - 1, column - 1}, COLUMNS_CODE_POINTS);
        *out = locate_enclosing(self->graph, file, at);
    }
    *out = graph_definition(self->graph, *out);
    return CG_OK;
}

static cg_status refuse_name(const lookup *self, const char *typed, file_id file, uint32_t line)
{
    symbol_vec near = {0};
    naming_find(self->graph, slice_of(typed), file, &near);
    if (!near.len)
        naming_find(self->graph, slice_of(typed), 0, &near);
    if (!near.len)
        naming_near_misses(self->graph, slice_of(typed), MAX_SUGGESTIONS, &near);

    strbuf list = {0};
    for (uint32_t i = 0; i < MIN(near.len, MAX_SUGGESTIONS); i++) {
        symbol s = near.items[i];
        suggest(&list, arena_format(self->pool, "%s (%s:%u)",
                                    present_full_name(self->pool, self->graph, s),
                                    graph_path(self->graph, s.file), symbol_line(self->graph, s)));
    }
    cg_error_set(self->err, "there is no symbol `%.80s`%s%s%s%s", typed,
                 line ? arena_format(self->pool, " at line %u", line) : "", file ? " in " : "",
                 file ? graph_path(self->graph, file) : "",
                 list.len ? list.data
                 : lookup_skip_cause(self, "")
                     ? "; try search, or status for the files that were skipped"
                     : "; try search");
    strbuf_free(&list);
    vec_free(&near);
    return CG_ENOTFOUND;
}

/* Tries a text that names no symbol as "path", "path:line" or "path:line:column". */
static cg_status find_by_place(const lookup *self, const char *typed, symbol *out)
{
    slice path = slice_of(typed);
    uint32_t line = 0, column = 0, last;
    if (pop_number(&path, &last)) {
        column = pop_number(&path, &line) ? last : 0;
        line = column ? line : last;
    }
    file_id file;
    cg_status status = lookup_file(self, arena_strdup(self->pool, path), &file);
    if (status == CG_OK)
        return symbol_at(self, file, line, column, out);
    bool means_path = line || status == CG_EREFUSED || language_for_path(path);
    return means_path ? status : refuse_name(self, typed, 0, 0);
}

cg_status lookup_symbols(const lookup *self, const char *typed, file_id file, uint32_t line,
                         symbol_vec *out)
{
    if (*typed)
        naming_find(self->graph, slice_of(typed), file, out);
    if (*typed && !out->len && !file && !line && !language_for_path(slice_of(typed)))
        naming_find_outside(self->graph, slice_of(typed), out);
    if (*typed && line)
        naming_keep_at_line(self->graph, file, line - 1, out);
    if (out->len)
        return CG_OK;
    symbol placed = {0};
    cg_status status = !*typed        ? symbol_at(self, file, line, 0, &placed)
                       : file || line ? refuse_name(self, typed, file, line)
                                      : find_by_place(self, typed, &placed);
    if (status == CG_OK)
        vec_push(out, placed);
    return status;
}

symbol lookup_only_symbol(const lookup *self, const char *typed)
{
    symbol_vec found = {0};
    lookup_symbols(self, typed, 0, 0, &found);
    symbol only = found.len == 1 ? found.items[0] : (symbol){0};
    vec_free(&found);
    return only;
}
