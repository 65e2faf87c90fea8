/* mentions.c: the places in unread files that have a symbol's name. */
#include "api/results.h"
#include "graph/hierarchy.h"

enum {
    MAX_PLACES = 200 /* In one result, whatever `limit` is. */
};

typedef VEC(slice) name_vec;

/* Lists the names by which other files would mention the symbols: a constructor by its class, and
 * a local not at all. */
static void list_names(name_vec *out, const graph *g, const symbol_vec *symbols)
{
    map seen = {0};
    vec_each(each, symbols) {
        symbol s = graph_decl(g, *each)->kind == DECL_CONSTRUCTOR ? graph_owner(g, *each) : *each;
        if (s.file && s.decl && !(graph_decl(g, s)->flags & DECL_LOCAL) &&
            map_add(&seen, hash_text(graph_name(g, s))))
            vec_push(out, graph_name(g, s));
    }
    map_free(&seen);
}

static void write_mention(strbuf *out, slice name, const mention *place, bool doubtful)
{
    jw_object(out, NULL);
    jw_slice(out, "name", name);
    jw_string(out, "path", place->path);
    jw_int(out, "line", place->line);
    jw_int(out, "column", place->column);
    jw_int(out, "count", place->count);
    jw_string(out, "text", place->text);
    jw_bool(out, "doubtful", doubtful);
    jw_end_object(out);
}

/* Each name gets a place before any gets a second, so that a common one cannot hide the rest. */
static void write_places(request *rq, const graph *g, const name_vec *names,
                         const mention_set *found, uint32_t max_each)
{
    uint32_t room = MIN(rq->limit, MAX_PLACES);
    in_array(rq->out, "places")
        for (int doubtful = false; doubtful <= true; doubtful++) {
            for (uint32_t nth = 0; nth < max_each; nth++) {
                for (uint32_t i = 0; i < names->len && room; i++) {
                    const name_mentions *each = &found->names[i];
                    if (nth >= each->place_count ||
                        may_be_coincidence(g, names->items[i], &each->places[nth]) != doubtful)
                        continue;
                    write_mention(rq->out, names->items[i], &each->places[nth], doubtful);
                    room--;
                }
            }
        }
}

void write_mentions(request *rq, const graph *g, const symbol_vec *symbols, uint32_t max_each)
{
    name_vec names = {0};
    list_names(&names, g, symbols);
    mention_set found;
    mentions_find(&found, rq->view, names.items, names.len, max_each, rq->who.cancelled);
    int64_t total = 0;
    for (uint32_t i = 0; i < names.len; i++)
        total += found.names[i].files;
    if (total)
        in_object(rq->out, "mentions") {
            jw_int(rq->out, "total", total);
            write_places(rq, g, &names, &found, max_each);
        }
    blind_spots_add(&rq->unseen, BLIND_UNSEARCHED_FILE, NULL, found.first_unsearched,
                    found.unsearched);
    mention_set_free(&found);
    vec_free(&names);
}

void write_mentions_of(request *rq, symbol s)
{
    uint32_t limit = MIN(rq->limit, MAX_PLACES);
    write_mentions(rq, rq->graph, &(symbol_vec){&s, 1, 1}, MAX(limit, 1));
    write_blind_spots(rq, "", BLIND_OUT_OF_REACH);
}

static void show_mention(page *out, json_object *place)
{
    show_row(out, place, PLACE_COLUMN, {STYLE_NAME, "{name}"},
             {STYLE_FAINT, member_int(place, "count") > 1 ? "{count} times" : "once"},
             {STYLE_PLAIN, "{text}"});
}

void show_likely_mentions(page *out, json_object *result, const char *title)
{
    json_object *mentions = member(result, "mentions");
    int shown = 0, total = member_int(mentions, "total");
    each_item(place, member(mentions, "places")) {
        if (member_bool(place, "doubtful"))
            continue;
        if (!shown++)
            page_heading(out, "%s (%d)", title, total);
        show_mention(out, place);
    }
    if (total > shown && shown)
        page_write(out, STYLE_FAINT, "  and %d more\n", total - shown);
    else if (total > shown)
        page_write(out, STYLE_FAINT, "%s: %d, perhaps by chance; --json has the places.\n", title,
                   total);
}

void show_mention_count(page *out, json_object *result)
{
    int files = member_int(member(result, "mentions"), "total");
    if (files)
        page_write(out, STYLE_WARNING, "; mentioned in %d file%s not indexed", files,
                   files == 1 ? " that is" : "s that are");
}

void show_mentions_of(page *out, json_object *result)
{
    json_object *mentions = member(result, "mentions");
    show_list_heading(out, "Mentions in files that are not indexed", mentions);
    each_item(place, member(mentions, "places"))
        show_mention(out, place);
    show_more(out, member_int(mentions, "total"), member(mentions, "places"));
    show_blind_spots(out, result);
}
