#include "analysis/web/url.h"

#include "graph/origin.h"

static slice without_anchors(slice path)
{
    if (slice_starts_with(path, "^"))
        path = slice_cut(path, 1, path.len);
    return slice_ends_with(path, "$") ? slice_cut(path, 0, path.len - 1) : path;
}

const char *url_join(arena *pool, const char *prefix, const char *path)
{
    slice head = without_anchors(slice_of(prefix)), tail = without_anchors(slice_of(path));
    if (!tail.len)
        return arena_strdup(pool, head);
    if (!head.len || slice_contains(tail, "://"))
        return arena_strdup(pool, tail);
    head.len -= slice_ends_with(head, "/");
    return arena_format(pool, "%.*s%s%.*s", SLICE_ARGS(head), *tail.ptr == '/' ? "" : "/",
                        SLICE_ARGS(tail));
}

/* Takes the next segment that is not empty. A slash in a pattern's brackets ends none. */
static bool next_segment(slice *rest, slice *segment)
{
    while (slice_starts_with(*rest, "/"))
        *rest = slice_cut(*rest, 1, rest->len);
    size_t end = 0;
    for (int depth = 0; end < rest->len && (depth > 0 || rest->ptr[end] != '/'); end++)
        depth += (rest->ptr[end] == '[' || rest->ptr[end] == '(') -
                 (rest->ptr[end] == ']' || rest->ptr[end] == ')');
    *segment = slice_cut(*rest, 0, end);
    *rest = slice_cut(*rest, end, rest->len);
    return end > 0;
}

static bool has_any_of(slice text, const char *characters)
{
    return strcspn(text.ptr, characters) < text.len;
}

static bool takes_rest(slice segment)
{
    return slice_contains(segment, "*") || slice_contains(segment, "...") ||
           slice_starts_with(segment, "<path:") || slice_ends_with(segment, ":path}");
}

/* A colon inside a word starts a custom verb, as in `ai:transcribe`. */
static bool is_literal_segment(slice segment)
{
    return !takes_rest(segment) && !has_any_of(segment, "<{([") &&
           !slice_starts_with(segment, ":") && !slice_contains(segment, ".:") &&
           !slice_contains(segment, "-:");
}

const char *url_without_base(const char *path)
{
    slice rest = slice_of(path), first, second;
    if (!next_segment(&rest, &first) || !is_literal_segment(first))
        return NULL;
    const char *tail = rest.ptr;
    return next_segment(&rest, &second) && is_literal_segment(second) ? tail : NULL;
}

bool url_is_excepted(const char *path, const char *exception)
{
    slice own = slice_of(path), other = slice_of(exception), segment, wanted;
    while (next_segment(&other, &wanted)) {
        if (takes_rest(wanted))
            return true;
        if (!next_segment(&own, &segment) ||
            (is_literal_segment(wanted) && !slice_equals(segment, wanted)))
            return false;
    }
    return !next_segment(&own, &segment);
}

bool url_constrains(const char *path, const char *parameter)
{
    static const char *const forms[][2] = {
        {"<int:", ">"},  {"<float:", ">"}, {"<uuid:", ">"}, {"<slug:", ">"}, {"{", ":int}"},
        {"{", ":uuid}"}, {"{", ":\\d"},    {"{", ":[0-9]"}, {"<", ">\\d+)"}, {"<", ">[0-9]+)"},
    };
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(forms) && !found; i++) {
        char *part = cg_format("%s%s%s", forms[i][0], parameter, forms[i][1]);
        found = strstr(path, part);
        free(part);
    }
    return found;
}

/* Without its host, or the unknown base that stands for one, and without its query. */
static slice path_of_url(const char *url)
{
    slice path = {url, strcspn(url, "?#")};
    const char *scheme = slice_find(path, SLICE("://"));
    size_t start = scheme ? scheme + 3 - url : 0;
    if (scheme || slice_starts_with(path, ORIGIN_HOLE) || slice_starts_with(path, "%s"))
        start += strcspn(url + start, "/");
    return slice_cut(path, start, path.len);
}

#define ROOT 1      /* The name of the node of no segments. */
#define PARAMETER 0 /* In place of a segment's hash: any one fits. */

static url_node *find_node(const url_index *self, uint64_t name)
{
    uint64_t place = map_get(&self->places, name);
    return place ? &self->nodes.items[place - 1] : NULL;
}

static void make_node(url_index *self, uint64_t name)
{
    if (!find_node(self, name)) {
        vec_push(&self->nodes, (url_node){0});
        map_put(&self->places, name, self->nodes.len);
    }
}

void url_index_add(url_index *self, const char *route_path, uint32_t route)
{
    slice rest = slice_of(route_path), pattern;
    if (slice_is(rest, "/"))
        vec_push(&self->roots, route);
    uint64_t name = ROOT;
    make_node(self, name);
    bool has_literal = false, is_open = false;
    while (!is_open && next_segment(&rest, &pattern)) {
        is_open = takes_rest(pattern);
        bool is_literal = is_literal_segment(pattern);
        has_literal |= is_literal;
        name = hash_mix(name, is_literal ? hash_text(pattern) : PARAMETER);
        make_node(self, name);
    }

    /* Parameters alone would fit any URL of that length, to any host. */
    if (has_literal) {
        url_node *last = find_node(self, name);
        vec_push(is_open ? &last->open : &last->closed, route);
    }
}

/* A node that fits the URL up to `rest`. */
typedef struct {
    uint64_t name;
    slice rest;
    uint32_t literals;
} partial_fit;

void url_index_find(const url_index *self, const char *url, url_fit_vec *out)
{
    slice path = path_of_url(url), segment;
    if (slice_is(path, "/")) {
        vec_push(out, (url_fit){&self->roots, 1});
        return;
    }
    VEC(partial_fit) pending = {0};
    vec_push(&pending, (partial_fit){ROOT, path, 0});
    while (pending.len) {
        partial_fit at = vec_pop(&pending);
        const url_node *here = find_node(self, at.name);
        if (!here)
            continue;
        vec_push(out, (url_fit){&here->open, 2 * at.literals});
        if (next_segment(&at.rest, &segment)) {
            vec_push(&pending, (partial_fit){hash_mix(at.name, PARAMETER), at.rest, at.literals});
            vec_push(&pending, (partial_fit){hash_mix(at.name, hash_text(segment)), at.rest,
                                             at.literals + 1});
        } else {
            vec_push(out, (url_fit){&here->closed, 2 * at.literals + 1});
        }
    }
    vec_free(&pending);
}

void url_index_free(url_index *self)
{
    vec_each(here, &self->nodes) {
        vec_free(&here->closed);
        vec_free(&here->open);
    }
    vec_free(&self->nodes);
    vec_free(&self->roots);
    map_free(&self->places);
}
