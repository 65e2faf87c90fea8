/* naming.c: matching typed names, exactly and nearly. */
#include "analysis/navigate/naming.h"

#include <ctype.h>

#include "analysis/navigate/locate.h"
#include "analysis/search/fuzzy.h"
#include "base/hash.h"
#include "base/map.h"
#include "graph/hierarchy.h"

enum {
    MAX_OWNERS = 32,
    MAX_COMPARED = 64, /* Bytes of a name, when typing errors are counted. */
    LETTERS_PER_ERROR = 4,
    MAX_ERRORS = 3,
};

static bool is_separator(char c)
{
    return c == '.' || c == ':' || c == '#' || c == '/';
}

static slice without_last_separators(slice text)
{
    while (text.len && is_separator(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

/* Takes the last part off *rest. */
static slice pop_part(slice *rest)
{
    size_t start = rest->len;
    while (start && !is_separator(rest->ptr[start - 1]))
        start--;
    slice part = slice_cut(*rest, start, rest->len);
    *rest = without_last_separators(slice_cut(*rest, 0, start));
    return part;
}

/* The folder of a dependency may be "name@version". */
static bool part_names(slice part, slice wanted)
{
    return slice_equals(slice_cut(part, 0, wanted.len), wanted) &&
           (part.len == wanted.len || part.ptr[wanted.len] == '@');
}

/* Whether the parts of `qualifiers` are among those of the file's path, in order. */
static bool path_has_parts(const graph *g, file_id file, slice qualifiers)
{
    slice path = slice_of(graph_path(g, file));
    while (qualifiers.len) {
        slice wanted = pop_part(&qualifiers);
        bool found = word_is_listed(wanted, graph_ecosystem(g, file)->root_qualifier);
        while (path.len && !found)
            found = part_names(pop_part(&path), wanted);
        if (!found)
            return false;
    }
    return true;
}

typedef enum {
    FIT_NONE,
    FIT_BY_PATH,
    FIT_BY_OWNERS,
} fit;

/* Users know a dependency by the name that they import, and not by the namespace that it exports.
 */
static bool may_go_unnamed(const graph *g, symbol owner)
{
    return graph_is_dependency(g, owner.file) && graph_decl(g, owner)->kind == DECL_NAMESPACE;
}

static fit fit_of(const graph *g, symbol s, slice qualifiers)
{
    symbol owner = graph_owner(g, s);
    for (int n = 0; qualifiers.len && owner.file && owner.decl && n < MAX_OWNERS; n++) {
        slice name = graph_name(g, owner);
        if (name.len) {
            slice rest = slice_cut(qualifiers, 0, qualifiers.len - MIN(name.len, qualifiers.len));
            if (slice_ends_with(qualifiers, name.ptr) &&
                (!rest.len || is_separator(rest.ptr[rest.len - 1])))
                qualifiers = without_last_separators(rest);
            else if (!may_go_unnamed(g, owner))
                return FIT_NONE;
        }
        owner = graph_owner(g, owner);
    }
    if (!qualifiers.len)
        return FIT_BY_OWNERS;
    return path_has_parts(g, s.file, qualifiers) ? FIT_BY_PATH : FIT_NONE;
}

typedef void symbol_lister(const graph *g, slice name, symbol_vec *out);

/* A name may hold separators itself, so every cut is tried. Only the best fits are kept. */
static void add_best_fits(const graph *g, slice typed, file_id only, symbol_lister *list,
                          symbol_vec *out)
{
    fit best = FIT_BY_PATH;
    symbol_vec named = {0};
    for (size_t cut = 0; cut < typed.len; cut++) {
        if (cut && !is_separator(typed.ptr[cut - 1]))
            continue;
        named.len = 0;
        list(g, slice_cut(typed, cut, typed.len), &named);
        slice qualifiers = without_last_separators(slice_cut(typed, 0, cut));
        vec_each(s, &named) {
            fit found = !only || s->file == only ? fit_of(g, *s, qualifiers) : FIT_NONE;
            if (found > best)
                out->len = 0;
            if (found >= best)
                vec_push(out, *s);
            best = MAX(best, found);
        }
    }
    vec_free(&named);
}

static bool is_generated(const graph *g, symbol s)
{
    return graph_decl(g, s)->flags & DECL_GENERATED;
}

/* A field and the members that are generated for it share a place, and may share a name. Then the
 * name means the field, and with parentheses, the methods. */
static void settle_shared_places(const graph *g, bool wants_generated, symbol_vec *fits)
{
    map wanted = {0};
    vec_each(s, fits)
        if (is_generated(g, *s) == wants_generated)
            map_add(&wanted, hash_mix(s->file, graph_decl(g, *s)->at));
    vec_keep(s, fits,
             is_generated(g, *s) == wants_generated ||
                 !map_get(&wanted, hash_mix(s->file, graph_decl(g, *s)->at)));
    map_free(&wanted);
}

static void find_among(const graph *g, slice typed, file_id only, symbol_lister *list,
                       symbol_vec *out)
{
    symbol_vec fits = {0};
    typed = slice_trim(typed);
    add_best_fits(g, typed, only, list, &fits);
    if (!fits.len && slice_ends_with(typed, "()"))
        add_best_fits(g, slice_cut(typed, 0, typed.len - 2), only, list, &fits);
    settle_shared_places(g, slice_ends_with(typed, "()"), &fits);

    map matched = {0}, added = {0};
    vec_each(s, &fits)
        map_add(&matched, symbol_number(*s));
    vec_each(s, &fits) {
        bool has_class = graph_decl(g, *s)->kind == DECL_CONSTRUCTOR &&
                         map_get(&matched, symbol_number(graph_owner(g, *s)));
        symbol definition = graph_definition(g, *s);
        if (!has_class && definition.file && map_add(&added, symbol_number(definition)))
            vec_push(out, definition);
    }
    map_free(&matched);
    map_free(&added);
    vec_free(&fits);
}

void naming_find(const graph *g, slice typed, file_id only, symbol_vec *out)
{
    find_among(g, typed, only, graph_named, out);
}

static bool is_used(const graph *g, symbol s)
{
    use_vec uses = {0};
    graph_uses(g, s, &uses);
    bool has_any = uses.len;
    vec_free(&uses);
    return has_any;
}

void naming_find_outside(const graph *g, slice typed, symbol_vec *out)
{
    find_among(g, typed, 0, graph_named_outside, out);
    bool any_is_used = false;
    vec_each(s, out)
        any_is_used |= is_used(g, *s);
    vec_keep(s, out, !any_is_used || is_used(g, *s));
}

/* Lines. */

/* Lower is nearer: the first name on the line, then the smallest extent around it. */
static uint64_t distance_from_line(const facts *file, decl_id id, uint32_t line)
{
    const decl *d = &file->decls[id];
    if (lines_line_of(&file->lines, d->at) == line)
        return d->at;
    bool is_around = lines_line_of(&file->lines, d->extent.start) <= line &&
                     line <= lines_line_of(&file->lines, d->extent.end);
    return is_around ? (uint64_t)LINES_MAX_TEXT + d->extent.end - d->extent.start : UINT64_MAX;
}

/* The distance of a symbol's nearest declaration. All names on the line are equally near. */
static uint64_t distance_of_symbol(const graph *g, symbol s, file_id only, uint32_t line)
{
    symbol_vec declarations = {0};
    vec_push(&declarations, s);
    locate_prototypes(g, s, &declarations);
    uint64_t nearest = UINT64_MAX;
    vec_each(each, &declarations)
        if (!only || each->file == only)
            nearest =
                MIN(nearest, distance_from_line(graph_facts(g, each->file), each->decl, line));
    vec_free(&declarations);
    return nearest < LINES_MAX_TEXT ? 0 : nearest;
}

void naming_keep_at_line(const graph *g, file_id only, uint32_t line, symbol_vec *symbols)
{
    uint32_t kept = 0;
    uint64_t nearest = UINT64_MAX - 1;
    vec_each(s, symbols) {
        uint64_t distance = distance_of_symbol(g, *s, only, line);
        if (distance < nearest)
            kept = 0;
        if (distance <= nearest)
            symbols->items[kept++] = *s;
        nearest = MIN(nearest, distance);
    }
    symbols->len = kept;
}

symbol naming_at_line(const graph *g, file_id file, uint32_t line)
{
    const facts *f = graph_facts(g, file);
    symbol found = {file, 0};
    uint64_t nearest = UINT64_MAX;
    for (decl_id id = 1; id < f->decl_count; id++) {
        uint64_t distance =
            decl_is_symbol(&f->decls[id]) ? distance_from_line(f, id, line) : UINT64_MAX;
        if (distance < nearest)
            found.decl = id;
        nearest = MIN(nearest, distance);
    }
    return found;
}

/* Near misses. */

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped, ignoring case. */
static uint32_t count_errors(slice a, slice b)
{
    uint8_t cost[MAX_COMPARED + 1][MAX_COMPARED + 1] = {0};
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            int least = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                            cost[i - 1][j - 1] + !same_letter(a.ptr[i - 1], b.ptr[j - 1]));
            bool swapped = i > 1 && j > 1 && same_letter(a.ptr[i - 1], b.ptr[j - 2]) &&
                           same_letter(a.ptr[i - 2], b.ptr[j - 1]);
            cost[i][j] = swapped ? MIN(least, cost[i - 2][j - 2] + 1) : least;
        }
    }
    return cost[a.len][b.len];
}

/* 0 if `name` is not near, and higher for nearer: a typing error beats a part of a name. */
static uint32_t nearness(slice typed, slice name)
{
    size_t allowed = MIN(MAX_ERRORS, (typed.len + 1) / LETTERS_PER_ERROR),
           longer = MAX(typed.len, name.len);
    if (longer <= MAX_COMPARED && longer - MIN(typed.len, name.len) <= allowed) {
        uint32_t errors = count_errors(typed, name);
        if (errors <= allowed)
            return INT32_MAX - errors;
    }
    return fuzzy_score(typed, name);
}

typedef struct {
    symbol symbol;
    uint64_t score;
    uint32_t order;
} near_miss;

static int compare_near_misses(const void *a, const void *b)
{
    const near_miss *x = a, *y = b;
    return x->score != y->score ? COMPARE(y->score, x->score) : COMPARE(x->order, y->order);
}

void naming_near_misses(const graph *g, slice typed, uint32_t limit, symbol_vec *out)
{
    slice qualifiers = without_last_separators(slice_trim(typed)), name = pop_part(&qualifiers),
          owner = pop_part(&qualifiers);
    VEC(near_miss) found = {0};
    map scores = {0}; /* By name, plus 1. */
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len && name.len; i++) {
        const facts *file = graph_facts(g, files.items[i]);
        for (symbol s = {files.items[i], 1}; s.decl < file->decl_count; s.decl++) {
            const decl *d = &file->decls[s.decl];
            if (!decl_is_symbol(d) || d->flags & DECL_PROTOTYPE)
                continue;
            uint64_t *known = map_slot(&scores, file->string_hashes[d->name]);
            if (!*known)
                *known = nearness(name, facts_string(file, d->name)) + 1;
            if (*known == 1)
                continue;
            slice parent = facts_string(file, file->decls[d->parent].name);
            uint64_t by_owner = owner.len ? nearness(owner, parent) : 0;
            vec_push(&found, (near_miss){s, *known + by_owner, found.len});
        }
    }
    vec_sort(&found, compare_near_misses);
    for (uint32_t i = 0; i < MIN(found.len, limit); i++)
        vec_push(out, found.items[i].symbol);
    map_free(&scores);
    vec_free(&found);
}
