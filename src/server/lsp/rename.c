/* rename.c: renames and moves, as edits for the client to make. */
#include "analysis/refactor/rename.h"
#include "analysis/navigate/name_uses.h"
#include "analysis/refactor/move.h"
#include "config/root.h"
#include "server/lsp/params.h"
#include "server/lsp/request.h"
#include "server/lsp/uri.h"

/* No name starts with it. */
#define FORCE_MARK "!"

enum {
    MAX_SHOWN_PLACES = 5
};

/* Writing. */

static void write_edits(lsp_request *self, const char *key, const planned_file *file)
{
    write_each(each, &self->out, key, &file->edits) {
        request_write_range(self, "range", file->file, each->where);
        jw_slice(&self->out, "newText", each->text);
    }
}

static void write_path(lsp_request *self, const char *key, const char *path)
{
    strbuf uri = {0};
    uri_write(&uri, self->folder->root, path);
    jw_slice(&self->out, key, strbuf_slice(&uri));
    strbuf_free(&uri);
}

/* `made` of the plan's moves are the client's own. */
static void write_changes(lsp_request *self, const plan *changes, uint32_t made, bool with_moves)
{
    vec_each(file, &changes->files) {
        if (!file->edits.len || !settings_navigate(&self->context->client_settings,
                                                   graph_language(self->graph, file->file)))
            continue;
        if (!with_moves) {
            write_edits(self, request_uri(self, file->file), file);
            continue;
        }
        in_object(&self->out, NULL) {
            in_object(&self->out, "textDocument") {
                request_write_uri(self, "uri", file->file);
                jw_raw(&self->out, "version", SLICE("null"));
            }
            write_edits(self, "edits", file);
        }
    }
    for (uint32_t i = made; i < changes->moves.len; i++)
        in_object(&self->out, NULL) {
            jw_string(&self->out, "kind", "rename");
            write_path(self, "oldUri", changes->moves.items[i].from);
            write_path(self, "newUri", changes->moves.items[i].to);
        }
}

static cg_status write_plan(lsp_request *self, const plan *changes, uint32_t made)
{
    bool with_moves = changes->moves.len > made;
    if (with_moves && !(self->server->client.renames_files && self->folder))
        return cg_fail(&self->error, CG_EREFUSED,
                       "%s must become %s too, and the editor cannot rename files",
                       changes->moves.items[made].from, changes->moves.items[made].to);
    in_object(&self->out, NULL) {
        if (with_moves)
            in_array(&self->out, "documentChanges")
                write_changes(self, changes, made, true);
        else
            in_object(&self->out, "changes")
                write_changes(self, changes, made, false);
    }
    return CG_OK;
}

static void tell_places(lsp_request *self, const remark_vec *list, uint32_t unlisted,
                        const char *what)
{
    strbuf text = {0};
    uint32_t total = list->len + unlisted;
    strbuf_printf(&text, "%u place%s %s: ", total, plural(total), what);
    for (uint32_t i = 0; i < MIN(list->len, MAX_SHOWN_PLACES); i++)
        strbuf_printf(&text, "%s%s:%u", i ? ", " : "", list->items[i].path, list->items[i].line);
    if (total > MAX_SHOWN_PLACES)
        strbuf_printf(&text, " and %u more", total - MAX_SHOWN_PLACES);
    if (list->len)
        events_inform(self->server, strbuf_text(&text));
    strbuf_free(&text);
}

static cg_status finish(lsp_request *self, plan *changes, uint32_t made, const char *how_to_force)
{
    cg_status status = plan_verdict(changes, how_to_force, &self->error);
    if (status == CG_OK)
        status = write_plan(self, changes, made);
    if (status == CG_OK) {
        tell_places(self, &changes->doubts, 0, "may still need an edit");
        tell_places(self, &changes->mentions, changes->unlisted_mentions,
                    "that may only mention it kept the old name");
    }
    return status;
}

/* Names. */

static cg_status find_subject(lsp_request *self, symbol *out, span *name)
{
    uint32_t offset;
    cg_status status = request_offset(&offset, self, "position");
    if (status != CG_OK)
        return status;
    if (!self->view)
        return cg_fail(&self->error, CG_EREFUSED,
                       "the file is in no project, so its users are not known");
    *out = name_meant_at(self->graph, request_texts(self), self->file, offset, name);
    if (out->file)
        return rename_check_symbol(self->graph, *out, &self->error);
    return name->end ? cg_fail(&self->error, CG_EREFUSED,
                               "this is no name that the project is known to declare")
                     : CG_OK;
}

cg_status lsp_prepare_rename(lsp_request *self)
{
    symbol subject = {0};
    span name;
    cg_status status = find_subject(self, &subject, &name);
    if (status == CG_OK && subject.file)
        request_write_range(self, NULL, self->file, name);
    return status;
}

cg_status lsp_rename(lsp_request *self)
{
    symbol subject = {0};
    span name;
    slice new_name;
    cg_status status = param_string(&new_name, self->params, "newName", &self->error);
    if (status == CG_OK)
        status = find_subject(self, &subject, &name);
    if (status != CG_OK || !subject.file)
        return status;

    new_name = slice_trim(new_name);
    bool is_forced = slice_starts_with(new_name, FORCE_MARK);
    plan changes = {self->view, self->cancelled, .may_leave_root = true};
    status =
        rename_plan(&changes, subject, slice_cut(new_name, is_forced, new_name.len), &self->error);
    if (status == CG_OK)
        status = finish(self, &changes, 0,
                        is_forced ? NULL : "To go on, start the new name with " FORCE_MARK);
    if (status == CG_OK && !slice_ends_with(new_name, changes.new_name.ptr))
        events_inform(self->server, arena_format(&changes.pool,
                                                 "it must be spelled `%s`, and was given that name",
                                                 changes.new_name.ptr));
    plan_free(&changes);
    return status;
}

/* Files. */

static const char *path_in(arena *pool, const folder_context *folder, json_object *file,
                           const char *key)
{
    const char *uri = json_string_at(file, key);
    char *name = uri ? uri_to_name(uri) : NULL, *path = NULL;
    bool is_inside = name && path_is_absolute(name) &&
                     root_confine_file(&path, workspace_root(folder->base), name, NULL) == CG_OK &&
                     *path;
    const char *kept = is_inside ? arena_strdup(pool, slice_of(path)) : NULL;
    free(path);
    free(name);
    return kept;
}

/* The editor moves the files whatever the answer, so it gets all that can be mended, and the user
 * is told of the rest. */
static cg_status mend_moves(lsp_request *self, const path_move *moves, uint32_t count)
{
    plan changes = {self->view, self->cancelled, .may_leave_root = true};
    cg_status status = move_plan(&changes, moves, count, &self->error);
    changes.mentions.len = 0;
    bool is_ours = false;
    vec_each(file, &changes.files)
        is_ours |= settings_navigate(&self->context->client_settings,
                                     graph_language(self->graph, file->file));
    if (status == CG_OK && is_ours)
        status = finish(self, &changes, count, NULL);
    if (status == CG_EREFUSED || status == CG_EINVAL)
        events_inform(self->server,
                      arena_format(&changes.pool, "no import was mended: %s", self->error.message));
    plan_free(&changes);
    return status == CG_ECANCELLED ? status : CG_OK;
}

cg_status lsp_will_rename_files(lsp_request *self)
{
    json_object *files;
    cg_status status = param_typed(&files, self->params, "files", json_type_array, &self->error);
    arena pool = {0};
    vec_each(folder, &self->context->folders) {
        VEC(path_move) moves = {0};
        each_item(file, status == CG_OK && !self->out.len ? files : NULL) {
            path_move move = {path_in(&pool, folder, file, "oldUri"),
                              path_in(&pool, folder, file, "newUri")};
            if (move.from && move.to && !path_is_within(slice_of(move.to), slice_of(move.from)))
                pool_push(&pool, &moves, move);
        }
        if (!moves.len || (status = request_enter_folder(self, folder, NEEDS_GRAPH)) != CG_OK)
            continue;
        status = mend_moves(self, moves.items, moves.len);
        view_close(self->view);
        self->view = NULL;
    }
    arena_free(&pool);
    return status;
}
