/* refactor.c: the methods rename and move. */
#include "analysis/navigate/name_uses.h"
#include "analysis/refactor/diff.h"
#include "analysis/refactor/move.h"
#include "analysis/refactor/rename.h"
#include "api/results.h"
#include "system/file.h"

/* Fills the plan, or leaves it unfinished after writing the result's `ambiguous`. */
typedef cg_status planner(request *rq, plan *out);

static void write_remarks(request *rq, const char *key, const remark_vec *list, uint32_t unlisted)
{
    in_object(rq->out, key) {
        jw_int(rq->out, "total", list->len + unlisted);
        write_each_in(each, rq->out, "places", list, ((window){0, MIN(list->len, rq->limit)})) {
            jw_string(rq->out, "path", each->path);
            jw_int(rq->out, "line", each->line);
            jw_int(rq->out, "column", each->column);
            jw_string(rq->out, "reason", each->reason);
        }
    }
}

static void write_plan(request *rq, const plan *made)
{
    strbuf diff = {0};
    jw_bool(rq->out, "written", param_bool(rq, "write"));
    if (made->new_name.len)
        jw_slice(rq->out, "newName", made->new_name);
    jw_int(rq->out, "edits", made->edits.len);
    in_array(rq->out, "files")
        vec_each(file, &made->files) {
            plan_append_diff(&diff, file);
            if (file->edits.len)
                jw_string(rq->out, NULL, file->new_path);
        }
    write_each(move, rq->out, "moves", &made->moves) {
        jw_string(rq->out, "from", move->from);
        jw_string(rq->out, "to", move->to);
    }
    jw_slice(rq->out, "diff", strbuf_slice(&diff));
    write_remarks(rq, "doubts", &made->doubts, 0);
    write_remarks(rq, "mentions", &made->mentions, made->unlisted_mentions);
    strbuf_free(&diff);
}

static cg_status carry_out(request *rq, const plan *made)
{
    VEC(file_rewrite) files = {0};
    vec_each(file, &made->files)
        if (file->edits.len)
            pool_push(&rq->pool, &files, (file_rewrite){file->path, file->text, file->new_text});
    worktree_change change = {files.items, files.len, made->moves.items, made->moves.len};
    return workspace_rewrite(rq->base, &change, rq->err);
}

/* Once the files are written, neither a cancellation nor a changed file may bring a second try. */
static cg_status refactor(request *rq, planner *make_plan, bool *is_written)
{
    plan made = {rq->view, rq->who.cancelled};
    cg_status status = make_plan(rq, &made);
    if (status == CG_OK && made.is_finished) {
        status = plan_verdict(
            &made, param_bool(rq, "force") ? NULL : "`force` goes on without them", rq->err);
        if (status == CG_OK)
            write_plan(rq, &made);
        if (status == CG_OK && param_bool(rq, "write"))
            *is_written = (status = carry_out(rq, &made)) == CG_OK;
    }
    plan_free(&made);
    return status;
}

/* A plan that rests on half of an earlier change would be wrong. */
static cg_status recover(request *rq)
{
    bool is_finished = false;
    if (!workspace_has_unfinished_rewrite(rq->base))
        return CG_OK;
    if (!param_bool(rq, "write"))
        return cg_fail(
            rq->err, CG_EREFUSED,
            "an earlier rename or move was interrupted: any call with `write` finishes it");
    cg_status status = workspace_recover_rewrite(rq->base, &is_finished, rq->err);
    return is_finished && status == CG_OK ? cg_fail(rq->err, CG_EREFUSED,
                                                    "an earlier rename or move was interrupted. It "
                                                    "is now finished, and nothing else was done")
                                          : status;
}

static cg_status run_refactoring(request *rq, planner *make_plan)
{
    bool is_written = false;
    cg_status status = recover(rq);
    view_loop loop = {.who = &rq->who, .err = rq->err};
    for (size_t start = rq->out->len; status == CG_OK && request_next_view(rq, &loop, start);) {
        loop.status = refactor(rq, make_plan, &is_written);
        if (is_written) {
            view_close(loop.current);
            break;
        }
    }
    return status == CG_OK ? loop.status : status;
}

/* Whether `typed` is "path:line:column", and what is named there. That may be a local. */
static bool find_at_place(request *rq, slice typed, symbol *out)
{
    const char *last = slice_find_last(typed, ':');
    const char *first = last ? slice_find_last(slice_cut(typed, 0, last - typed.ptr), ':') : NULL;
    position at = {first ? strtoul(first + 1, NULL, 10) : 0,
                   first ? strtoul(last + 1, NULL, 10) : 0};
    file_id file;
    if (!at.line-- || !at.column-- ||
        lookup_file(LOOKUP(rq), arena_strdup(&rq->pool, slice_cut(typed, 0, first - typed.ptr)),
                    &file) != CG_OK)
        return false;
    span name;
    uint32_t offset = lines_offset(&graph_facts(rq->graph, file)->lines, at, COLUMNS_CODE_POINTS);
    *out = name_meant_at(rq->graph, view_texts(rq->view), file, offset, &name);
    return true;
}

static cg_status plan_rename(request *rq, plan *out)
{
    symbol s;
    const char *typed = param_text(rq, "symbol");
    bool is_place = find_at_place(rq, slice_of(typed), &s);
    if (is_place && !s.file)
        return cg_fail(rq->err, CG_ENOTFOUND, "no name of the project is known at %s", typed);
    cg_status status = is_place ? CG_OK : param_symbol(rq, "symbol", &s);
    if (status != CG_OK || !s.file)
        return status;
    return rename_plan(out, s, slice_of(param_text(rq, "newName")), rq->err);
}

/* As `mv` does, it takes a folder as the place to move into. */
static cg_status plan_move(request *rq, plan *out)
{
    path_move move;
    cg_status status = param_path(rq, "from", &move.from);
    if (status == CG_OK)
        status = param_path(rq, "to", &move.to);
    if (status != CG_OK)
        return status;
    slice root = slice_of(workspace_root(rq->base));
    if (slice_ends_with(slice_of(param_text(rq, "to")), "/") ||
        file_stat(path_seen_from(&rq->pool, root, move.to)).kind == PATH_FOLDER)
        move.to = path_join(&rq->pool, slice_of(move.to), path_name(slice_of(move.from)));
    status = workspace_check_move(rq->base, move, rq->err);
    return status == CG_OK ? move_plan(out, &move, 1, rq->err) : status;
}

static void show_diff(page *out, slice diff)
{
    for (slice line; slice_next(&diff, '\n', &line);) {
        line.len -= slice_ends_with(line, "\r");
        bool is_header = slice_starts_with(line, "--- a/") || slice_starts_with(line, "+++ b/");
        page_style style = is_header                      ? STYLE_PLACE
                           : slice_starts_with(line, "+") ? STYLE_GOOD
                           : slice_starts_with(line, "-") ? STYLE_BAD
                           : slice_starts_with(line, " ") ? STYLE_PLAIN
                                                          : STYLE_FAINT;
        page_write(out, style, "%.*s", SLICE_ARGS(line));
        page_write(out, STYLE_PLAIN, "\n");
    }
}

static void show_remarks(page *out, json_object *list, const char *title)
{
    show_list_heading(out, title, list);
    show_table(out, member(list, "places"), {STYLE_PLACE, "{path}:{line}:{column}"},
               {STYLE_PLAIN, "{reason}"});
    show_more(out, member_int(list, "total"), member(list, "places"));
}

/* What matters most comes first, since a long answer is cut in its middle. */
static void render(page *out, json_object *result)
{
    bool is_written = member_bool(result, "written");
    show(out, STYLE_PLAIN, result,
         is_written ? "Wrote {edits edit} in {files file}.\n"
                    : "{edits edit} in {files file}. Nothing is written without `write`.\n");
    show(out, STYLE_PLAIN, result, "The new name is {?newName}.\n");
    show_each(out, NULL, STYLE_PLAIN, member(result, "moves"),
              is_written ? "Moved {from} to {to}\n" : "Moves {from} to {to}\n");
    show_remarks(out, member(result, "doubts"), "Not edited, though they may need it");
    show_remarks(out, member(result, "mentions"), "Mentions that are left alone");
    page_write(out, STYLE_PLAIN, "\n");
    show_diff(out, slice_of(member_text(result, "diff")));
}

METHOD_VIA(rename, NEEDS_NOTHING, run_refactoring, plan_rename, render);
METHOD_VIA(move, NEEDS_NOTHING, run_refactoring, plan_move, render);
