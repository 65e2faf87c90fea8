/* files.c: the routes that the paths of files spell. */
#include "analysis/web/collector.h"

#include "analysis/web/url.h"
#include "base/text.h"

/* What follows the first folder `under` in the path; its pointer is NULL if there is none. */
static slice path_below(slice path, const char *under)
{
    for (slice rest = path, part; rest.len; slice_next(&rest, '/', &part))
        if (path_is_within(rest, slice_of(under)) && rest.len > strlen(under))
            return slice_cut(rest, strlen(under) + 1, rest.len);
    return (slice){0};
}

/* A folder in parentheses, or after "@", only groups files. NULL under a private one. */
static const char *route_spelled(arena *pool, const char *before, slice folders)
{
    const char *path = before ? before : "";
    for (slice part; slice_next(&folders, '/', &part);) {
        if (slice_starts_with(part, "_"))
            return NULL;
        if (!char_is_among(*part.ptr, "(@") && (folders.len || !slice_is(part, "index")))
            path = url_join(pool, path, arena_strdup(pool, part));
    }
    return path;
}

static symbol exported_handler(web_reader *reader, file_id file, decl_id id)
{
    const facts *f = graph_facts(reader->graph, file);
    const decl *d = &f->decls[id];
    op_list values = facts_list(f, d->values);
    op_id given = d->kind == DECL_IMPORT ? d->type : values.len ? *values.items : 0;
    if (decl_is_callable(d))
        return (symbol){file, id};
    reader->steps = 0;
    return web_handler(reader, (web_value){{file, given}});
}

static bool is_exported(const decl *d)
{
    return d->flags & (DECL_EXPORTED | DECL_EXPORT_ONLY);
}

/* With a `handler`, that export takes every method, and the file's name is a part of the path.
 * Without, each export that is named as a method takes that. */
static void collect_exports(collector *c, file_id file, const web_rule *rule, slice below)
{
    const facts *f = graph_facts(c->reader.graph, file);
    const char *path =
        route_spelled(&c->reader.pool, rule->before,
                      rule->handler ? path_without_extension(below) : path_folder(below));
    for (decl_id id = path ? f->decls->child : 0; id; id = f->decls[id].sibling) {
        slice name = facts_string(f, f->decls[id].name);
        const char *method = rule->handler ? HTTP_ANY : web_method_starting(name);
        if (!is_exported(&f->decls[id]) || !method ||
            !slice_is(name, rule->handler ? rule->handler : method))
            continue;
        route found = {rule->owner, .file = file, .at = f->decls[id].at,
                       .handler = exported_handler(&c->reader, file, id)};
        collect_route(c, (local_route){found, router_in((symbol){file, id})}, path,
                      (method_list){{method}, 1});
    }
}

void collect_file(collector *c, file_id file)
{
    slice path = slice_of(graph_path(c->reader.graph, file));
    vec_each(each, &c->reader.table->file_rules) {
        slice below = path_below(path, (*each)->under);
        if (!below.ptr || !web_is_in_use(&c->reader, (*each)->owner))
            continue;
        vec_each(name, &(*each)->names) {
            if (wildcard_matches(*name, path_name(path).ptr)) {
                collect_exports(c, file, *each, below);
                return;
            }
        }
    }
}

bool add_folder_scopes(web_reader *reader, const web_call *call)
{
    const graph *g = reader->graph;
    const char *given = web_text_at(reader, call, call->rule->folder).text;
    const char *hole = given ? strstr(given, ORIGIN_HOLE "/") : NULL;
    if (!given || (hole && hole != given))
        return false;
    slice own = path_folder(slice_of(graph_path(g, call->value.at.file)));
    slice folder = slice_of(path_join(&reader->pool, own, slice_of(given + (hole ? 3 : 0))));
    const ecosystem *rules = graph_ecosystem(g, call->value.at.file);
    const char *names[] = {rules->module_default, rules->module_value};
    bool has_grown = false;
    each_of(file, graph_sources(g)) {
        slice path = slice_of(graph_path(g, *file));
        if (!folder.len || !path_is_within(path, folder) || graph_ecosystem(g, *file) != rules)
            continue;
        char *below =
            arena_strdup(&reader->pool, path_folder(slice_cut(path, folder.len, path.len)));
        for (char *mark; (mark = strstr(below, "/_"));)
            mark[1] = ':';
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            decl_id id =
                names[i] ? facts_find(graph_facts(g, *file), 0, hash_text(slice_of(names[i]))) : 0;
            symbol function = id ? exported_handler(reader, *file, id) : (symbol){0};
            has_grown |= function.file && web_add_scope(reader, function, call->value.at, below);
        }
    }
    return has_grown;
}
