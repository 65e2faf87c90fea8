#include "analysis/web/reader.h"

#include <ctype.h>

#include "analysis/web/routes.h"

static const char *const http_methods[] = {"GET",    "POST", "PUT",    "PATCH",
                                           "DELETE", "HEAD", "OPTIONS"};

static void add_words(map *set, const char *words)
{
    for (slice rest = slice_of(words), word; slice_next(&rest, ' ', &word);)
        map_add(set, hash_text(word));
}

void web_reader_open(web_reader *self, file_id file)
{
    const framework *frameworks = graph_ecosystem(self->graph, file)->frameworks;
    if (frameworks != self->frameworks) {
        self->frameworks = frameworks;
        map_clear(&self->names);
        map_clear(&self->modules);
        for (const framework *each = frameworks; each->name; each++) {
            if (each->rules != unknown_framework)
                add_words(&self->modules, each->modules);
            for (const web_rule *rule = each->rules; rule->names; rule++)
                add_words(&self->names, rule->names);
        }
    }
    resolver_start(self->resolver, file);
}

bool web_names_framework(const web_reader *self, const facts *f)
{
    for (string_id id = 1; id < f->string_count; id++)
        if (map_get(&self->modules, f->string_hashes[id]))
            return true;
    return false;
}

void web_reader_free(web_reader *self)
{
    map_free(&self->names);
    map_free(&self->modules);
    strbuf_free(&self->text);
}

static op_id callee_of(const facts *f, op_id id)
{
    return facts_unapplied(f, f->ops[id].kind == OP_CALL ? f->ops[id].a : id);
}

static bool has_slash(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    each_of(part, facts_list(f, o->kind == OP_MIX ? o->b : 0))
        if (f->ops[*part].kind == OP_CONST && has_slash(f, *part))
            return true;
    return o->kind == OP_CONST && slice_contains(facts_string(f, o->b), "/");
}

bool web_may_read(const web_reader *self, op_ref at, bool names_framework)
{
    const facts *f = graph_facts(self->graph, at.file);
    const op *o = &f->ops[at.op], *callee = &f->ops[callee_of(f, at.op)];

    /* A plain name may be an alias of anything. */
    if (callee->kind != OP_MEMBER)
        return names_framework && (callee->kind == OP_NAME || callee->kind == OP_LOCAL);
    if (!map_get(&self->names, f->string_hashes[callee->b]))
        return false;
    op_list arguments = facts_list(f, o->kind == OP_CALL ? o->b : 0);
    return names_framework || (arguments.len && has_slash(f, arguments.items[0]));
}

static bool fits(web_reader *self, const web_rule *rule, op_ref callee, slice name)
{
    if (!slice_among(name, rule->names))
        return false;
    strbuf *patterns = &self->text;
    strbuf_truncate(patterns, 0);
    for (slice rest = slice_of(rule->owners ? rule->owners : ""), owner;
         slice_next(&rest, ' ', &owner);)
        strbuf_printf(patterns, "%.*s.%.*s ", SLICE_ARGS(owner), SLICE_ARGS(name));
    if (!rule->owners)
        strbuf_add(patterns, name);
    return origin_matches(self->resolver, callee, strbuf_text(patterns));
}

web_call web_read(web_reader *self, op_ref at, const decl *decorated)
{
    const facts *f = graph_facts(self->graph, at.file);
    op_ref callee = {at.file, callee_of(f, at.op)};
    const op *o = &f->ops[at.op], *named = &f->ops[callee.op];
    if (o->kind != OP_CALL && !decorated)
        return (web_call){.at = at};

    const char *dotted = origin_name(self->resolver, callee), *dot = strrchr(dotted, '.');
    web_call call = {.at = at,
                     .receiver = {at.file, named->kind == OP_MEMBER ? named->a : 0},
                     .arguments = facts_list(f, o->kind == OP_CALL ? o->b : 0),
                     .name = slice_of(dot ? dot + 1 : dotted),
                     .name_at = named->at};
    if (!map_get(&self->names, hash_text(call.name)))
        return call;
    for (call.framework = self->frameworks; call.framework->name; call.framework++) {
        for (call.rule = call.framework->rules; call.rule->names; call.rule++) {
            bool is_placed =
                !decorated || decl_is_class(decorated) == (call.rule->role == WEB_GROUP);
            if (is_placed && fits(self, call.rule, callee, call.name))
                return call;
        }
    }
    return (web_call){.at = at};
}

static op_ref argument_at(const facts *f, const web_call *call, slice where)
{
    uint32_t wanted = slice_is(where, "last")              ? call->arguments.len - 1
                      : isdigit((unsigned char)*where.ptr) ? (uint32_t)(*where.ptr - '0')
                                                           : UINT32_MAX;
    for (uint32_t i = 0; i < call->arguments.len; i++) {
        const op *o = &f->ops[call->arguments.items[i]];
        if (o->kind != OP_ARGUMENT && i == wanted)
            return (op_ref){call->at.file, call->arguments.items[i]};
        if (o->kind == OP_ARGUMENT && slice_equals(facts_string(f, o->b), where))
            return (op_ref){call->at.file, o->a};
    }
    return (op_ref){0};
}

static op_ref field_of(web_reader *self, op_ref object, slice name)
{
    object = origin_value(self->resolver, object);
    const facts *f = graph_facts(self->graph, object.file);
    const op *o = &f->ops[object.op];
    decl_id field = o->kind == OP_DECL ? facts_find(f, o->a, hash_text(name)) : 0;
    op_list values = facts_list(f, f->decls[field].values);
    if (field && f->decls[field].kind == DECL_IMPORT)
        return (op_ref){object.file, f->decls[field].type};
    return field && values.len ? (op_ref){object.file, values.items[0]} : (op_ref){0};
}

op_ref web_argument(web_reader *self, const web_call *call, const char *where)
{
    const facts *f = graph_facts(self->graph, call->at.file);
    for (slice rest = slice_of(where ? where : ""), field, place; slice_next(&rest, ' ', &field);) {
        slice_next(&field, '.', &place);
        op_ref found = argument_at(f, call, place);
        if (found.op && field.len)
            found = field_of(self, found, field);
        if (found.op)
            return found;
    }
    return (op_ref){0};
}

op_list web_elements(const web_reader *self, const op_ref *value)
{
    const op *o = web_op(self, *value);
    bool is_list = o->kind == OP_TUPLE || (o->kind == OP_MIX && o->sub == MIX_COLLECTION);
    return is_list ? facts_list(graph_facts(self->graph, value->file), o->b)
                   : (op_list){&value->op, 1};
}

const char *web_text(web_reader *self, op_ref at)
{
    if (!at.op)
        return "";
    web_call format = web_read(self, origin_value(self->resolver, at), NULL);
    if (format.rule && format.rule->role == WEB_FORMAT)
        at = format.rule->path ? web_argument(self, &format, format.rule->path) : format.receiver;
    strbuf_truncate(&self->text, 0);
    if (at.op)
        origin_text(self->resolver, at, &self->text);
    return arena_strdup(self->pool, strbuf_slice(&self->text));
}

const char *web_method_starting(slice text)
{
    for (size_t i = 0; i < COUNT_OF(http_methods); i++) {
        size_t len = strlen(http_methods[i]);
        if (slice_is_any_case(slice_cut(text, 0, len), http_methods[i]))
            return http_methods[i];
    }
    return NULL;
}

/* The HTTP method that an op gives: a string, or a library's constant whose name ends in it. */
static const char *method_in(web_reader *self, op_ref at)
{
    const char *text = web_text(self, at);
    slice name = slice_of(strcmp(text, ORIGIN_HOLE) != 0 ? text : origin_name(self->resolver, at));
    for (size_t i = 0; i < COUNT_OF(http_methods); i++) {
        size_t len = strlen(http_methods[i]);
        if (slice_is_any_case(slice_cut(name, name.len - len, name.len), http_methods[i]))
            return http_methods[i];
    }
    return HTTP_ANY;
}

method_list web_methods(web_reader *self, const web_call *call)
{
    method_list methods = {.len = 0};
    op_ref given = web_argument(self, call, call->rule->method);
    if (given.op) {
        given = origin_value(self->resolver, given);
        op_list each = web_elements(self, &given);
        self->cut_short += each.len > MAX_WEB_METHODS;
        for (; methods.len < MIN(each.len, MAX_WEB_METHODS); methods.len++)
            methods.items[methods.len] =
                method_in(self, (op_ref){given.file, each.items[methods.len]});
    }
    if (methods.len)
        return methods;
    const char *implied =
        call->rule->default_method ? call->rule->default_method : web_method_starting(call->name);
    return (method_list){{implied ? implied : HTTP_ANY}, 1};
}
