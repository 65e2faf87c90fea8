/* text.c: the paths, URLs and methods that values spell. */
#include <ctype.h>

#include "analysis/web/reader.h"
#include "analysis/web/routes.h"
#include "analysis/web/url.h"
#include "base/text.h"

#define TAG_DEFAULT "efault:\"" /* As in `default:"/"` and `envDefault:"/"`. */

static const char *const http_methods[] = {"GET",    "POST", "PUT",    "PATCH",
                                           "DELETE", "HEAD", "OPTIONS"};

typedef struct {
    strbuf text;
    uint32_t holes;
    uint8_t choice;
} spelled;

static void add_value(web_reader *self, spelled *out, web_value v);

static void add_hole(spelled *out)
{
    if (!slice_ends_with(strbuf_slice(&out->text), ORIGIN_HOLE))
        strbuf_puts(&out->text, ORIGIN_HOLE);
    out->holes++;
}

static void add_constant(spelled *out, slice text, web_value from)
{
    strbuf_add(&out->text, text);
    out->choice = text.len ? from.choice : out->choice;
}

/* The length of the placeholder that starts `rest`, or 0. Sets *nth for one that names a value. */
static size_t placeholder_at(web_reader *self, slice rest, value_vec values, uint32_t *nth)
{
    if (rest.len > 1 && *rest.ptr == '%' && char_is_among(rest.ptr[1], "sdv"))
        return 2;
    const char *close = *rest.ptr == '{' ? slice_find(rest, SLICE("}")) : NULL;
    slice name = slice_cut(rest, 1, close ? close - rest.ptr : 0);
    for (uint32_t i = 0; i < values.len && name.len; i++) {
        web_value each = values.items[i];
        if (each.at.op && slice_equals(op_name(web_facts(self, each), each.at.op), name)) {
            *nth = i;
            return name.len + 2;
        }
    }
    return close && !name.len ? 2 : 0;
}

/* A value that a placeholder names fills no other. False if the text has no placeholder. */
static bool add_format(web_reader *self, spelled *out, web_value from, slice format,
                       value_vec values)
{
    uint32_t next = 0;
    bool has_any = false;
    for (slice rest = format; rest.len; rest = slice_cut(rest, 1, rest.len)) {
        uint32_t named = UINT32_MAX;
        has_any |= placeholder_at(self, rest, values, &named) > 0;
        next += named == next;
    }
    for (slice rest = format; has_any && rest.len;) {
        uint32_t nth = UINT32_MAX;
        bool is_escape = slice_starts_with(rest, "{{") || slice_starts_with(rest, "}}");
        size_t len = is_escape ? 0 : placeholder_at(self, rest, values, &nth);
        nth = len && nth == UINT32_MAX ? next++ : nth;
        if (!len)
            add_constant(out, slice_cut(rest, 0, 1), from);
        else
            add_value(self, out, nth < values.len ? values.items[nth] : (web_value){0});
        rest = slice_cut(rest, len ? len : is_escape ? 2 : 1, rest.len);
    }
    return has_any;
}

static void add_parts(web_reader *self, spelled *out, web_value v)
{
    const facts *f = web_facts(self, v);
    const op *o = web_op(self, v);
    op_list operands = facts_list(f, o->b);
    value_vec later = {0};
    for (uint32_t i = 1; i < operands.len; i++)
        web_elements(self, beside(v, operands.items[i]), &later);
    const op *first = &f->ops[operands.len ? *operands.items : 0];
    if (o->sub == MIX_TEXT && first->kind == OP_CONST &&
        add_format(self, out, v, facts_string(f, first->b), later))
        return;
    vec_each(part, &operands)
        add_value(self, out, beside(v, *part));
}

static bool add_formatted(web_reader *self, spelled *out, web_value v)
{
    web_call call = web_match(self, v, WEB(FORMAT), 0);
    if (!call.rule)
        return false;
    value_vec values = web_arguments(self, v);
    if (call.rule->flags & WEB_JOINS) {
        vec_each(part, &values) {
            if (part > values.items && !slice_ends_with(strbuf_slice(&out->text), "/"))
                strbuf_putc(&out->text, '/');
            add_value(self, out, *part);
        }
        return true;
    }
    web_value format = web_value_at(self, &call, call.rule->path);
    if (values.len && op_key(values.items->at) == op_key(format.at))
        values = (value_vec){values.items + 1, values.len - 1};
    slice text = slice_of(web_text_of(self, format).text);
    if (!add_format(self, out, v, text, values))
        add_constant(out, text, v);
    return true;
}

/* The fewest holes win. A route then has the shortest text, which is the default configuration's,
 * and a request the longest, which has its base. */
static void add_best(web_reader *self, spelled *out, value_vec alternatives)
{
    spelled best = {0};
    vec_each(each, &alternatives) {
        spelled one = {.holes = out->holes, .choice = out->choice};
        strbuf_add(&one.text, strbuf_slice(&out->text));
        add_value(self, &one, *each);
        bool has_better_length =
            self->reads_requests ? one.text.len > best.text.len : one.text.len < best.text.len;
        bool loses_all = self->reads_requests && one.text.len <= out->text.len &&
                         slice_contains(strbuf_slice(&best.text), "/");
        if (each == alternatives.items || (one.holes < best.holes && !loses_all) ||
            (one.holes == best.holes && has_better_length)) {
            strbuf_free(&best.text);
            best = one;
        } else {
            strbuf_free(&one.text);
        }
    }
    strbuf_free(&out->text);
    *out = best;
}

/* In `/users/${id}`, who passes the id does not matter. */
static bool is_url_parameter(web_reader *self, const spelled *out, web_value v)
{
    slice before = strbuf_slice(&out->text);
    const op *o = web_op(self, v);
    if (!self->reads_requests || !op_has_role(o))
        return false;
    const char *name = op_name(web_facts(self, v), v.at.op).ptr;
    bool is_constant = !name || !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    if (is_constant || !(slice_ends_with(before, "/") || slice_contains(before, "?")))
        return false;
    for (slice rest = SLICE("url uri path endpoint route resource prefix base version"), word;
         !slice_contains(before, "?") && slice_next(&rest, ' ', &word);)
        if (text_contains_any_case(name, arena_strdup(&self->pool, word)))
            return false;
    return true;
}

/* A field that a library fills from the settings may have a tag that gives its default. */
static void add_default(web_reader *self, spelled *out, web_value v)
{
    symbol field =
        web_op(self, v)->kind == OP_MEMBER ? origin_holder(self->resolver, v.at) : (symbol){0};
    const facts *f = graph_facts(self->graph, field.file ? field.file : self->site.file);
    const decl *d = &f->decls[field.decl];
    for (op_id id = 1; d->kind == DECL_FIELD && id < f->op_count; id++) {
        const op *o = &f->ops[id];
        bool is_tag = o->kind == OP_CONST && o->at > d->at && o->at < d->extent.end;
        const char *value = is_tag ? strstr(facts_string(f, o->b).ptr, TAG_DEFAULT) : NULL;
        if (value) {
            value += strlen(TAG_DEFAULT);
            add_constant(out, (slice){value, strcspn(value, "\"")}, v);
            return;
        }
    }
    add_hole(out);
}

static void add_value(web_reader *self, spelled *out, web_value v)
{
    const op *o = web_op(self, v);
    value_vec origins = {0};
    if (o->kind == OP_CONST && (o->sub == LITERAL_STRING || o->sub == LITERAL_INT))
        add_constant(out, facts_string(web_facts(self, v), o->b), v);
    else if (o->kind == OP_MIX && (o->sub == MIX_TEXT || o->sub == MIX_ADD) && web_may_step(self))
        add_parts(self, out, v);
    else if (o->kind == OP_CALL && web_may_step(self) && add_formatted(self, out, v))
        return;
    else if (is_url_parameter(self, out, v))
        add_hole(out);
    else if (!(origins = web_origins(self, v, true)).len)
        add_default(self, out, v);
    else if (origins.len == 1)
        add_value(self, out, *origins.items);
    else
        add_best(self, out, origins);
}

web_text web_text_of(web_reader *self, web_value v)
{
    spelled found = {.choice = v.choice};
    add_value(self, &found, v);
    return (web_text){pool_take(&self->pool, &found.text), found.choice,
                      web_op(self, v)->kind == OP_CONST};
}

/* Places that are names. */

/* In `api.post.list.useQuery()`, "post.list". What holds a value of its own starts the chain. */
static const char *members_before(web_reader *self, const web_call *call)
{
    const facts *f = web_facts(self, call->value);
    const char *chain = "";
    for (op_id id = f->ops[call->callee].a;
         f->ops[call->callee].kind == OP_MEMBER && f->ops[id].kind == OP_MEMBER &&
         !graph_refs_between(self->graph, call->value.at.file, id, id).len;
         id = f->ops[id].a)
        chain = arena_format(&self->pool, "%s%s%s", op_name(f, id).ptr, *chain ? "." : "", chain);
    return chain;
}

static const char *name_at(web_reader *self, const web_call *call, slice place)
{
    const facts *f = web_facts(self, call->value);
    if (slice_is(place, "$name"))
        return facts_string(f, f->decls[call->decorated].name).ptr;
    if (slice_is(place, "$members"))
        return members_before(self, call);
    slice name = call->name;
    if (slice_is(place, "$wildcard")) {
        slice glob = last_name(slice_of(*call->rule->names.items)), start = {0};
        slice_next(&glob, '*', &start);
        name = slice_cut(name, start.len, name.len - glob.len);
    } else if (!slice_is(place, "$callee")) {
        const char *other = arena_strdup(&self->pool, slice_cut(place, 1, place.len));
        web_value given = web_value_at(self, call, other);
        name = given.at.op ? web_written_name(f, given.at.op) : SLICE("");
    }
    return arena_strdup(&self->pool, name);
}

/* In the place of a path there may be a handler, middleware or options. */
static bool may_be_text(web_reader *self, const web_call *call, web_value v)
{
    const web_rule *rule = call->rule;
    if (op_key(web_value_at(self, call, rule->handler).at) == op_key(v.at) ||
        (rule->target && !strchr(rule->target, '+') &&
         op_key(web_value_at(self, call, rule->target).at) == op_key(v.at)))
        return false;
    op_kind kind = web_op(self, v)->kind;
    if (kind == OP_CONST || kind == OP_MIX || rule->role == WEB_REQUEST)
        return kind != OP_DECL;
    v = web_settle(self, v);
    kind = web_op(self, v)->kind;
    if (kind == OP_CALL && rule->role == WEB_MOUNT && rule->target && strchr(rule->target, '+'))
        return web_match(self, v, WEB(FORMAT), 0).rule;
    symbol named = op_has_role(web_op(self, v)) ? origin_symbol(self->resolver, v.at) : (symbol){0};
    return kind != OP_DECL && (!named.file || decl_holds_value(graph_decl(self->graph, named)));
}

web_text web_text_at(web_reader *self, const web_call *call, const char *places)
{
    for (slice rest = slice_of(places ? places : ""), place; slice_next(&rest, ' ', &place);) {
        if (slice_starts_with(place, "$"))
            return (web_text){name_at(self, call, place), .is_written = true};
        value_vec found = {0};
        const char *one = arena_strdup(&self->pool, place);
        if (call->rule->role == WEB_REQUEST)
            pool_push(&self->pool, &found, web_value_at(self, call, one));
        else
            web_values_at(self, call, one, &found);
        vec_keep(each, &found, each->at.op && may_be_text(self, call, *each));
        if (found.len)
            return web_text_of(
                self, web_choose(self, hash_mix(op_key(call->value.at), hash_text(place)), found));
    }
    return (web_text){0};
}

/* Settings. */

const char *web_setting(web_reader *self, slice key)
{
    project *files = resolver_project(self->resolver);
    const char *own = graph_path(self->graph, self->site.file), *found = NULL;
    const char *wanted = arena_strdup(&self->pool, key);
    size_t nearest = 0;
    each_of(file, files->providers(files, SLICE(PROVIDES_SETTINGS))) {
        slice folder = path_module_root(files->path(files, *file));
        const char *value = project_metadata(files, *file, wanted, 0);
        if (value && path_is_within(slice_of(own), folder) && (!found || folder.len > nearest)) {
            found = arena_strdup(&self->pool, slice_of(value));
            nearest = folder.len;
        }
    }
    return found;
}

/* Fills each `${key}` and `${key:default}`. */
static const char *with_settings(web_reader *self, const char *text)
{
    enum {
        MAX_PLACEHOLDERS = 8
    };
    const char *open, *close;
    for (int i = 0;
         i < MAX_PLACEHOLDERS && (open = strstr(text, "${")) && (close = strchr(open, '}')); i++) {
        slice inside = {open + 2, close - open - 2}, key = {0};
        bool has_default = slice_contains(inside, ":");
        slice_next(&inside, ':', &key);
        const char *value = web_setting(self, key);
        slice filling = value ? slice_of(value) : has_default ? inside : SLICE(ORIGIN_HOLE);
        text = arena_format(&self->pool, "%.*s%.*s%s", (int)(open - text), text,
                            SLICE_ARGS(filling), close + 1);
    }
    return text;
}

web_text web_path(web_reader *self, const web_call *call)
{
    const web_rule *rule = call->rule;
    web_text path = web_text_at(self, call, rule->path);
    if (!path.text && rule->setting)
        path.text = web_setting(self, slice_of(rule->setting));
    if (path.text && (rule->before || rule->after))
        path.text = arena_format(&self->pool, "%s%s%s", rule->before ? rule->before : "", path.text,
                                 rule->after ? rule->after : "");
    const char *version = web_text_at(self, call, rule->version).text;
    if (version && isdigit((unsigned char)*version))
        path.text = url_join(&self->pool, arena_format(&self->pool, "v%s", version),
                             path.text ? path.text : "");
    if (path.text)
        path.text = with_settings(self, path.text);
    return path;
}

/* Methods. */

const char *web_method_starting(slice text)
{
    for (size_t i = 0; i < COUNT_OF(http_methods); i++)
        if (slice_is_any_case(slice_cut(text, 0, strlen(http_methods[i])), http_methods[i]))
            return http_methods[i];
    return NULL;
}

/* The HTTP method that a value gives: a string, or a library's constant whose name ends in it. */
static const char *method_in(web_reader *self, web_value v)
{
    slice name = slice_of(web_text_of(self, v).text);
    v = slice_is(name, ORIGIN_HOLE) ? web_settle(self, v) : (web_value){0};
    if (v.at.op)
        name = web_written_name(web_facts(self, v), v.at.op);
    for (size_t i = 0; i < COUNT_OF(http_methods); i++) {
        size_t len = strlen(http_methods[i]);
        if (slice_is_any_case(slice_cut(name, name.len - len, name.len), http_methods[i]))
            return http_methods[i];
    }
    return HTTP_ANY;
}

method_list web_given_methods(web_reader *self, const web_call *call)
{
    const char *places = call->rule->method;
    if (places && *places == '$') {
        const char *named = web_method_starting(slice_of(name_at(self, call, slice_of(places))));
        return (method_list){{named}, named != NULL};
    }
    method_list methods = {.len = 0};
    value_vec given = {0};
    web_values_at(self, call, places, &given);
    self->cut_short += given.len > MAX_WEB_METHODS;
    for (; methods.len < MIN(given.len, MAX_WEB_METHODS); methods.len++)
        methods.items[methods.len] = method_in(self, given.items[methods.len]);
    return methods;
}

const char *web_default_method(const web_call *call)
{
    const web_rule *rule = call->rule;
    if (rule->default_method || rule->kind != ROUTE_HTTP)
        return rule->default_method      ? rule->default_method
               : rule->kind == ROUTE_RPC ? "RPC"
                                         : "EVENT";
    const char *named = web_method_starting(call->name);
    return named ? named : HTTP_ANY;
}
