/* blind_spots.c: what an answer could not see. */
#include "api/results.h"

/* How many the message of one kind of blind spot lists. */
enum {
    MAX_NAMES = 4,
    MAX_PATHS = 2,
};

static const struct {
    const char *id, *one, *many;
} wordings[] = {
    [BLIND_SKIPPED] = {"skipped", "skipped file", "skipped files"},
    [BLIND_ABSENT] = {"notCheckedOut", "path outside the sparse checkout",
                      "paths outside the sparse checkout"},
    [BLIND_SUBMODULE] = {"submodule", "submodule", "submodules"},
    [BLIND_REPOSITORY] = {"repository", "missing repository", "missing repositories"},
    [BLIND_LINK] = {"linkedFolder", "linked folder", "linked folders"},
    [BLIND_LANGUAGE] = {"language", "file in an unread language", "files in unread languages"},
    [BLIND_PARTLY_PARSED] = {"partlyParsed", "partly parsed file", "partly parsed files"},
    [BLIND_FRAMEWORK] = {"framework", "file that uses unknown frameworks",
                         "files that use unknown frameworks"},
    [BLIND_UNSEARCHED_FILE] = {"unsearched", "file not searched for mentions",
                               "files not searched for mentions"},
    [BLIND_LIMIT] = {"limit", NULL, NULL},
};

static void list_names(strbuf *out, const blind_spot *spot, bool with_counts)
{
    for (uint32_t i = 0; i < MIN(spot->names.len, MAX_NAMES); i++) {
        strbuf_puts(out, i ? ", " : "");
        if (with_counts)
            strbuf_printf(out, "%u ", spot->names.items[i].count);
        strbuf_puts(out, spot->names.items[i].name);
    }
    strbuf_puts(out, spot->names.len > MAX_NAMES ? ", ..." : "");
}

static void list_paths(strbuf *out, const blind_spot *spot)
{
    for (uint32_t i = 0; i < MIN(spot->path_count, MAX_PATHS); i++)
        strbuf_printf(out, "%s%s", i ? ", " : "", spot->paths[i].path);
    strbuf_puts(out, spot->count > MIN(spot->path_count, MAX_PATHS) ? ", ..." : "");
}

const char *blind_spot_message(arena *pool, blind_kind kind, const blind_spot *spot)
{
    strbuf list = {0};
    if (kind == BLIND_LIMIT) {
        vec_each(each, &spot->names)
            strbuf_printf(&list, "%s%s (%u)", list.len ? ", " : "", each->name, each->count);
        return pool_take(pool, &list);
    }
    if (!spot->names.len || (kind == BLIND_LANGUAGE && spot->count <= MAX_PATHS))
        list_paths(&list, spot);
    else
        list_names(&list, spot, kind == BLIND_LANGUAGE && spot->names.len > 1);
    const char *noun = spot->count == 1 ? wordings[kind].one : wordings[kind].many;
    return arena_format(pool, "%u %s (%s)", spot->count, noun, pool_take(pool, &list));
}

static void write_spot(request *rq, blind_kind kind, const blind_spot *spot)
{
    strbuf *out = rq->out;
    jw_object(out, NULL);
    jw_string(out, "kind", wordings[kind].id);
    jw_int(out, "count", spot->count);
    write_each(each, out, "names", &spot->names) {
        jw_string(out, "name", each->name);
        jw_int(out, "count", each->count);
    }
    in_array(out, "paths")
        for (uint32_t i = 0; i < spot->path_count; i++)
            jw_string(out, NULL, spot->paths[i].path);
    jw_string(out, "message", blind_spot_message(&rq->pool, kind, spot));
    jw_end_object(out);
}

void write_blind_spots_of(request *rq, const graph *g, const char *scope, unsigned kinds)
{
    blind_spots_find(&rq->unseen, rq->view, g, slice_of(scope), kinds);
    bool has_any = false;
    for (blind_kind kind = 0; kind < BLIND_KIND_COUNT; kind++)
        has_any |= rq->unseen.kinds[kind].count != 0;
    if (has_any)
        in_array(rq->out, "blindSpots")
            for (blind_kind kind = 0; kind < BLIND_KIND_COUNT; kind++)
                if (rq->unseen.kinds[kind].count)
                    write_spot(rq, kind, &rq->unseen.kinds[kind]);
}

void write_blind_spots(request *rq, const char *scope, unsigned kinds)
{
    vec_each(file, &rq->shown)
        blind_spots_prefer(&rq->unseen, slice_of(graph_path(rq->graph, *file)));
    write_blind_spots_of(rq, rq->graph, scope, kinds);
}

void show_blind_spots_but(page *out, json_object *result, const char *except)
{
    strbuf line = {0};
    each_item(spot, member(result, "blindSpots"))
        if (!slice_among(slice_of(member_text(spot, "kind")), except))
            strbuf_printf(&line, "%s%s", line.len ? "; " : "", member_text(spot, "message"));
    if (line.len)
        page_write(out, STYLE_WARNING, "\nNot seen: %s.\n", line.data);
    strbuf_free(&line);
}

void note_cut_flow(request *rq, bool is_cut)
{
    blind_spots_add(&rq->unseen, BLIND_LIMIT, "callbacks past the limit of work", NULL, is_cut);
}
