#include "analysis/refactor/plan.h"

#include "workspace/mentions.h"

enum {
    MAX_UNREAD_MENTIONS = 200,
    MAX_PLACES_BYTES = 370, /* Of a cg_error, this leaves room for the words around them. */
};

void plan_remark(plan *self, remark_vec *list, file_id file, uint32_t offset, const char *format,
                 ...)
{
    const graph *g = plan_graph(self);
    position at = lines_position(&graph_facts(g, file)->lines, offset, COLUMNS_CODE_POINTS);
    strbuf reason = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&reason, format, args);
    va_end(args);
    remark made = {graph_path(g, file), at.line + 1, at.column + 1,
                   pool_take(&self->pool, &reason)};
    pool_push(&self->pool, list, made);
}

void plan_edit(plan *self, file_id file, span where, slice text)
{
    const graph *g = plan_graph(self);
    if (graph_is_library(g, file) ||
        (!self->may_leave_root && path_leaves_root(slice_of(graph_path(g, file))))) {
        plan_remark(self, &self->doubts, file, where.start, "outside the root, so not edited");
        return;
    }
    text_edit made = {file, where, {arena_strdup(&self->pool, text), text.len}};
    pool_push(&self->pool, &self->edits, made);
}

void plan_seek_unread(plan *self, slice word, const ecosystem *rules)
{
    mention_set found;
    mentions_find(&found, self->view, &word, 1, MAX_UNREAD_MENTIONS, self->cancelled);
    for (uint32_t i = 0; i < found.names->place_count; i++) {
        const mention *place = &found.names->places[i];
        const language *lang = language_for_path(slice_of(place->path));
        bool is_source = lang && lang->ecosystem == rules && !lang->is_manifest;
        remark made = {arena_strdup(&self->pool, slice_of(place->path)), place->line, place->column,
                       is_source ? "in a source file that was skipped"
                                 : "in a file that is not indexed"};
        pool_push(&self->pool, is_source ? &self->doubts : &self->mentions, made);
    }
    self->unlisted_mentions += found.names->files - found.names->place_count;
    if (found.unsearched) {
        remark made = {arena_strdup(&self->pool, slice_of(found.first_unsearched)), 1, 1,
                       arena_format(&self->pool,
                                    "the first of %u file%s that could not be searched",
                                    found.unsearched, plural(found.unsearched))};
        pool_push(&self->pool, &self->mentions, made);
    }
    mention_set_free(&found);
}

slice plan_new_path(plan *self, slice path)
{
    vec_each(move, &self->moves)
        if (path_is_within(path, slice_of(move->from))) {
            slice rest = slice_cut(path, strlen(move->from), path.len);
            return slice_of(arena_format(&self->pool, "%s%.*s", move->to, SLICE_ARGS(rest)));
        }
    return path;
}

/* Files. */

static int compare_edits(const void *left, const void *right)
{
    const text_edit *a = left, *b = right;
    int order = COMPARE(a->file, b->file);
    order = order ? order : COMPARE(a->where.start, b->where.start);
    order = order ? order : COMPARE(a->where.end, b->where.end);
    return order ? order : strcmp(a->text.ptr, b->text.ptr);
}

/* Drops repeats, and any edit that overlaps the one before it. */
static void sort_edits(plan *self)
{
    vec_sort(&self->edits, compare_edits);
    text_edit *edits = self->edits.items;
    uint32_t count = self->edits.len, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const text_edit *each = &edits[i], *last = kept ? &edits[kept - 1] : NULL;
        if (last && compare_edits(last, each) == 0)
            continue;
        if (last && last->file == each->file && last->where.end > each->where.start)
            plan_remark(self, &self->conflicts, each->file, each->where.start,
                        "this needs two edits at once");
        else
            edits[kept++] = *each;
    }
    self->edits.len = kept;
}

static slice edited_text(arena *pool, slice text, edit_list edits)
{
    strbuf out = {0};
    uint32_t copied = 0;
    vec_each(each, &edits) {
        strbuf_add(&out, slice_cut(text, copied, each->where.start));
        strbuf_add(&out, each->text);
        copied = each->where.end;
    }
    strbuf_add(&out, slice_cut(text, copied, text.len));
    size_t len = out.len;
    return (slice){pool_take(pool, &out), len};
}

static void add_file(plan *self, file_id file, edit_list edits)
{
    const char *path = graph_path(plan_graph(self), file);
    const char *new_path = plan_new_path(self, slice_of(path)).ptr;
    slice text = edits.len || new_path != path ? view_text(self->view, file) : (slice){0};
    if (!text.ptr)
        return;
    planned_file made = {file, path, new_path, text, edited_text(&self->pool, text, edits), edits};
    pool_push(&self->pool, &self->files, made);
}

void plan_finish(plan *self)
{
    const graph *g = plan_graph(self);
    self->is_finished = true;
    sort_edits(self);
    uint32_t next = 0;
    for (file_id file = 1; file < graph_file_limit(g); file++) {
        uint32_t first = next;
        while (next < self->edits.len && self->edits.items[next].file == file)
            next++;
        if (next > first)
            add_file(self, file, (edit_list){self->edits.items + first, next - first});
        else if (self->moves.len && graph_path(g, file) && !graph_is_library(g, file))
            add_file(self, file, (edit_list){0});
    }
    vec_sort_by_text(&self->files, path);
    for (uint32_t i = 0; i < self->files.len; i++)
        map_put(&self->file_indexes, self->files.items[i].file, i + 1);
}

const planned_file *plan_file(const plan *self, file_id file)
{
    uint64_t nth = map_get(&self->file_indexes, file);
    return nth ? &self->files.items[nth - 1] : NULL;
}

/* A path may be left by one file and taken by another. */
graph *plan_apply(const plan *self)
{
    VEC(file_draft) drafts = {0};
    map taken = {0};
    vec_each(each, &self->files)
        if (map_add(&taken, hash_text(slice_of(each->new_path))))
            vec_push(&drafts, (file_draft){each->new_path, each->new_text});
    vec_each(each, &self->files)
        if (map_add(&taken, hash_text(slice_of(each->path))))
            vec_push(&drafts, (file_draft){each->path});
    graph *after = view_with_drafts(self->view, drafts.items, drafts.len);
    vec_free(&drafts);
    map_free(&taken);
    return after;
}

/* The verdict. */

static int compare_places(const remark *a, const remark *b)
{
    int order = strcmp(a->path, b->path);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : COMPARE(a->column, b->column);
}

/* Of the remarks on one place, the first that was made stands. */
static int compare_remarks(const void *left, const void *right)
{
    const remark *const *a = left, *const *b = right;
    int order = compare_places(*a, *b);
    return order ? order : COMPARE(*a, *b);
}

static void sort_remarks(arena *pool, remark_vec *list)
{
    VEC(const remark *) order = {0};
    vec_each(each, list)
        vec_push(&order, each);
    vec_sort(&order, compare_remarks);
    *list = (remark_vec){0};
    vec_each(each, &order)
        if (!list->len || compare_places(&vec_last(list), *each) != 0)
            pool_push(pool, list, **each);
    vec_free(&order);
}

static const char *list_places(arena *pool, const remark_vec *list)
{
    strbuf out = {0};
    uint32_t shown = 0;
    for (; shown < list->len; shown++) {
        const remark *each = &list->items[shown];
        bool repeats = shown && strcmp(each->reason, each[-1].reason) == 0;
        const char *text = arena_format(pool, "%s%s:%u:%u%s%s%s", shown ? ", " : "", each->path,
                                        each->line, each->column, repeats ? "" : " (",
                                        repeats ? "" : each->reason, repeats ? "" : ")");
        if (shown && out.len + strlen(text) > MAX_PLACES_BYTES)
            break;
        strbuf_puts(&out, text);
    }
    if (shown < list->len)
        strbuf_printf(&out, " and %u more", list->len - shown);
    return pool_take(pool, &out);
}

cg_status plan_verdict(plan *self, const char *how_to_force, cg_error *err)
{
    sort_remarks(&self->pool, &self->conflicts);
    sort_remarks(&self->pool, &self->doubts);
    sort_remarks(&self->pool, &self->mentions);
    if (must_stop(self->cancelled))
        return cg_fail(err, CG_ECANCELLED, "cancelled");
    if (view_is_outdated(self->view))
        return cg_fail(err, CG_EREFUSED, "a file changed while it was being read");
    if (self->conflicts.len)
        return cg_fail(err, CG_EREFUSED, "that would break the code: %s",
                       list_places(&self->pool, &self->conflicts));
    if (self->doubts.len && how_to_force)
        return cg_fail(err, CG_EREFUSED, "that may be incomplete: %s. %s",
                       list_places(&self->pool, &self->doubts), how_to_force);
    return CG_OK;
}

void plan_free(plan *self)
{
    map_free(&self->file_indexes);
    arena_free(&self->pool);
}
