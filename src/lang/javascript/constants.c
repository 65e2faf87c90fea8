/* constants.c: evaluates the strings, paths and objects of a configuration from its syntax. */
#include "lang/javascript/constants.h"

#include "lang/javascript/aliases.h"

enum {
    MAX_STEPS = 2000 /* Constants may be defined by each other, in a cycle too. */
};

#define UNKNOWN SLICE("")
#define FILE_SCHEME "file://"
#define OWN_PATH JS_CONFIG_FOLDER "/config"

struct js_call {
    const node *function, *arguments;
    const struct js_call *caller;
};

static bool take_step(js_evaluator *e)
{
    return ++e->steps <= MAX_STEPS;
}

/* Names. */

/* Where a name is bound. */
typedef struct {
    const node *name;
    const node *holder; /* A declarator, an import, or a function of that name or parameter. */
} definition;

static bool is_function(const node *n)
{
    return js_is_function(n) || node_kind(n) == N_function_declaration;
}

static const node *parameters_of(const node *function)
{
    const node *only = node_field(function, F_parameter);
    return only ? only : node_field(function, F_parameters);
}

/* Makes `holder` the definition if its `pattern` has the name. */
static void seek_name(const js_evaluator *e, definition *found, slice name, const node *holder,
                      const node *pattern)
{
    for (uint32_t i = 0; pattern && i < pattern->size; i++)
        if (node_is(&pattern[i], N_identifier, N_shorthand_property_identifier_pattern) &&
            slice_equals(text_of(e->lx, &pattern[i]), name))
            *found = (definition){&pattern[i], holder};
}

static void seek_in_statement(const js_evaluator *e, definition *found, slice name, const node *n)
{
    if (n->kind == N_export_statement)
        n = node_field(n, F_declaration);
    if (node_kind(n) == N_import_statement)
        seek_name(e, found, name, n, node_child(n, N_import_clause));
    else if (node_kind(n) == N_function_declaration)
        seek_name(e, found, name, n, node_field(n, F_name));
    else if (node_is(n, N_lexical_declaration, N_variable_declaration))
        each_named(declarator, n)
            seek_name(e, found, name, declarator, node_field(declarator, F_name));
}

/* Descends from the root to the use, so the innermost definition is found last. */
static definition definition_of(const js_evaluator *e, const node *use)
{
    definition found = {0};
    slice name = text_of(e->lx, use);
    for (const node *scope = e->root, *inner = use; scope != use; scope = inner) {
        if (is_function(scope))
            seek_name(e, &found, name, scope, parameters_of(scope));
        each_child(child, scope) {
            seek_in_statement(e, &found, name, child);
            if (child <= use)
                inner = child;
        }
    }
    return found;
}

/* What `n` may change: the target of an assignment, of `delete` or `Object.assign`, or the object
 * whose method it calls. */
static const node *changed_by(const lowering *lx, const node *n)
{
    if (node_is(n, N_assignment_expression, N_augmented_assignment_expression))
        return node_field(n, F_left);
    if (n->kind == N_unary_expression && text_is(lx, node_first(n), "delete"))
        return node_field(n, F_argument);
    if (n->kind != N_call_expression)
        return NULL;
    const node *callee = node_first(n);
    if (js_is_member(lx, callee, "Object", "assign"))
        return node_first_named(node_field(n, F_arguments));
    slice method = text_of(lx, node_field(callee, F_property));
    return slice_among(method, "unshift splice shift pop sort reverse") ? node_first(callee) : NULL;
}

bool js_is_changed(const js_evaluator *e, slice variable, const char *keys, const node *except)
{
    for (const node *n = e->root; n < e->root + e->root->size; n++) {
        const node *target = n == except ? NULL : js_unwrap(changed_by(e->lx, n)), *key = NULL;
        while (node_is(target, N_member_expression, N_subscript_expression) &&
               !slice_equals(text_of(e->lx, target), variable)) {
            key = node_field(target, F_property);
            target = js_unwrap(node_first(target));
        }
        if (slice_equals(text_of(e->lx, target), variable) &&
            (!key || !keys || slice_among(text_of(e->lx, key), keys)))
            return true;
    }
    return false;
}

const node *js_constant(js_evaluator *e, const node *n, const char *keys)
{
    n = take_step(e) ? js_unwrap(n) : NULL;
    if (node_kind(n) == N_member_expression) {
        const char *key = arena_strdup(e->lx->pool, text_of(e->lx, node_field(n, F_property)));
        const node *object = js_constant(e, node_first(n), key);
        if (node_kind(object) != N_object)
            return n;
        const js_property *found = js_property_named(js_constant_object(e, object), key);
        return found ? js_constant(e, found->value, keys) : NULL;
    }
    if (!node_is(n, N_identifier, N_shorthand_property_identifier))
        return n;
    definition found = definition_of(e, n);
    if (js_is_changed(e, text_of(e->lx, n), keys, NULL))
        return NULL;
    if (!found.name || found.name != node_field(found.holder, F_name))
        return n;
    return is_function(found.holder) ? found.holder
                                     : js_constant(e, node_field(found.holder, F_value), keys);
}

const node *js_sole_result(const node *function)
{
    const node *body = is_function(function) ? node_field(function, F_body) : NULL, *result = NULL;
    if (!body || body->kind != N_statement_block)
        return body;
    for (const node *n = body; n < body + body->size; n += is_function(n) ? n->size : 1) {
        if (n->kind == N_return_statement && result)
            return NULL;
        if (n->kind == N_return_statement)
            result = n;
    }
    return result == node_last_named(body) ? node_first_named(result) : NULL;
}

/* Objects. */

typedef struct {
    VEC(js_property) list;
    bool is_open;
} object_draft;

static void set_property(object_draft *object, slice key, const node *value)
{
    vec_each(each, &object->list) {
        if (slice_equals(each->key, key)) {
            each->value = value;
            return;
        }
    }
    vec_push(&object->list, (js_property){key, value});
}

/* A property of unknown name may replace any before it. */
static void set_unknown_property(object_draft *object)
{
    vec_each(each, &object->list)
        each->value = NULL;
    object->is_open = true;
}

static slice key_text(js_evaluator *e, const node *key)
{
    if (node_kind(key) == N_computed_property_name)
        return js_constant_text(e, node_first_named(key));
    return node_kind(key) == N_string ? js_constant_text(e, key) : text_of(e->lx, key);
}

/* Spreads `n` into the object. Under a condition, its keys are known and their values are not. */
static void spread(js_evaluator *e, object_draft *object, const node *n, bool is_conditional)
{
    n = js_constant(e, n, NULL);
    if (node_kind(n) == N_ternary_expression) {
        spread(e, object, node_field(n, F_consequence), true);
        spread(e, object, node_field(n, F_alternative), true);
    } else if (js_operator(n) == T_AND) {
        spread(e, object, node_field(n, F_right), true);
    } else if (node_kind(n) == N_object) {
        each_named(entry, n) {
            slice key = take_step(e) ? key_text(e, js_entry_key(entry)) : UNKNOWN;
            if (entry->kind == N_spread_element)
                spread(e, object, node_first_named(entry), is_conditional);
            else if (key.len)
                set_property(object, key, is_conditional ? NULL : js_entry_value(entry));
            else
                set_unknown_property(object);
        }
    } else if (!node_is(n, N_null, N_undefined)) {
        set_unknown_property(object);
    }
}

js_properties js_constant_object(js_evaluator *e, const node *n)
{
    object_draft object = {0};
    spread(e, &object, n, false);
    js_properties result = {
        arena_memdup(e->lx->pool, object.list.items, object.list.len * sizeof(js_property)),
        object.list.len, object.is_open};
    vec_free(&object.list);
    return result;
}

const js_property *js_property_named(js_properties object, const char *key)
{
    static const js_property unknown;
    vec_each(each, &object)
        if (slice_is(each->key, key))
            return each;
    return object.is_open ? &unknown : NULL;
}

js_properties js_inner_object(js_evaluator *e, js_properties object, const char *key)
{
    const js_property *found = js_property_named(object, key);
    return found ? js_constant_object(e, found->value) : (js_properties){0};
}

/* Strings and paths. */

static slice joined(const js_evaluator *e, slice left, const char *between, slice right)
{
    if (!left.len || !right.len || left.len + right.len > PATH_MAX_BYTES)
        return UNKNOWN;
    return FORMAT_SLICE(e->lx->pool, "%.*s%s%.*s", SLICE_ARGS(left), between, SLICE_ARGS(right));
}

static slice literal_text(js_evaluator *e, const node *n)
{
    if (slice_contains(text_of(e->lx, n), "\\"))
        return UNKNOWN;
    slice text = {0};
    each_named(part, n) {
        slice next = part->kind == N_template_substitution
                         ? js_constant_text(e, node_first_named(part))
                         : text_of(e->lx, part);
        text = text.len ? joined(e, text, "", next) : next;
        if (!text.len)
            break;
    }
    return text.len ? text : UNKNOWN;
}

static slice folder_of(const js_evaluator *e, slice path)
{
    return slice_ends_with(path, OWN_PATH) ? path_folder(path) : joined(e, path, "/", SLICE(".."));
}

static slice path_of_url(slice url)
{
    return slice_starts_with(url, FILE_SCHEME) ? slice_cut(url, strlen(FILE_SCHEME), url.len)
                                               : UNKNOWN;
}

/* `new URL("./src", import.meta.url)`. */
static slice url_text(js_evaluator *e, const node *n)
{
    const node *first = node_first_named(node_field(n, F_arguments));
    slice relative = js_constant_text(e, first), base = js_constant_text(e, node_next_named(first));
    if (!text_is(e->lx, node_field(n, F_constructor), "URL") || !path_of_url(base).len ||
        js_is_absolute(relative))
        return UNKNOWN;
    bool names_folder = slice_among(path_name(relative), ". ..");
    return joined(e, path_folder(base), "/",
                  names_folder ? FORMAT_SLICE(e->lx->pool, "%.*s/", SLICE_ARGS(relative))
                               : relative);
}

/* `path.join(...)`, or `path.resolve(...)`, which starts anew at each absolute part. */
static slice joined_path(js_evaluator *e, const node *arguments, bool resolves)
{
    slice path = resolves ? SLICE(JS_WORKING_FOLDER) : UNKNOWN;
    each_named(argument, arguments) {
        slice part = js_constant_text(e, argument);
        path = !path.len || (resolves && js_is_absolute(part)) ? part : joined(e, path, "/", part);
        if (!path.len)
            return UNKNOWN;
    }
    if (resolves && slice_starts_with(path, "/"))
        return UNKNOWN;
    return resolves && slice_ends_with(path, "/") ? slice_cut(path, 0, path.len - 1) : path;
}

/* Whether `n` is `path` or `url`, or a name that is imported from one of them. */
static bool is_from_path_module(js_evaluator *e, const node *n)
{
    n = js_constant(e, n, NULL);
    if (node_kind(n) == N_member_expression)
        return is_from_path_module(e, node_first(n));
    const node *source = NULL;
    if (node_kind(n) == N_identifier) {
        definition found = definition_of(e, n);
        bool is_renamed = found.name && found.name->field != F_name && found.name->field != F_OTHER;
        source = is_renamed ? NULL : node_field(found.holder, F_source);
        n = is_renamed ? NULL : node_field(found.holder, F_value);
    }
    if (js_is_required(e->lx, n))
        source = node_first_named(node_field(n, F_arguments));
    return source && slice_among(unquoted(e->lx, source), "path node:path pathe url node:url");
}

static slice call_text(js_evaluator *e, const node *n)
{
    const node *callee = node_first(n), *arguments = node_field(n, F_arguments);
    const node *function = js_constant(e, callee, NULL), *first = node_first_named(arguments);
    if (is_function(function)) {
        struct js_call call = {function, arguments, e->call};
        e->call = &call;
        slice result = js_constant_text(e, js_sole_result(function));
        e->call = call.caller;
        return result;
    }
    if (js_is_member(e->lx, callee, "process", "cwd"))
        return SLICE(JS_WORKING_FOLDER);
    if (js_is_member(e->lx, callee, "require", "resolve")) {
        slice module = js_constant_text(e, first);
        return slice_starts_with(module, ".") ? joined(e, SLICE(JS_CONFIG_FOLDER), "/", module)
                                              : module;
    }
    if (!is_from_path_module(e, function))
        return UNKNOWN;
    slice name = text_of(e->lx, node_first(function) ? node_field(function, F_property) : function);
    if (slice_among(name, "resolve join"))
        return joined_path(e, arguments, slice_is(name, "resolve"));
    if (slice_is(name, "dirname"))
        return folder_of(e, js_constant_text(e, first));
    return slice_is(name, "fileURLToPath") ? path_of_url(js_constant_text(e, first)) : UNKNOWN;
}

/* What the call that is being followed gives for a parameter. */
static slice argument_text(js_evaluator *e, definition parameter)
{
    const struct js_call *call = e->call;
    if (!call || call->function != parameter.holder)
        return UNKNOWN;
    const node *list = parameters_of(call->function), *given = node_first_named(call->arguments);
    const node *each = list == parameter.name ? list : node_first_named(list);
    while (each && each != parameter.name && node_field(each, F_pattern) != parameter.name &&
           node_kind(given) != N_spread_element) {
        each = node_next_named(each);
        given = node_next_named(given);
    }
    e->call = call->caller;
    slice text = each ? js_constant_text(e, given) : UNKNOWN;
    e->call = call;
    return text;
}

/* A name or property that is no constant of the file. */
static slice name_text(js_evaluator *e, const node *n)
{
    static const word_pair provided[] = {
        {"__dirname", JS_CONFIG_FOLDER},           {"__filename", OWN_PATH},
        {"import.meta.dirname", JS_CONFIG_FOLDER}, {"import.meta.filename", OWN_PATH},
        {"import.meta.url", FILE_SCHEME OWN_PATH}, {0}};
    if (text_is(e->lx, node_field(n, F_property), "pathname"))
        return path_of_url(js_constant_text(e, node_first(n)));
    definition found = definition_of(e, n);
    if (found.name)
        return argument_text(e, found);
    const char *text = translate_word(provided, text_of(e->lx, n));
    return text ? slice_of(text) : UNKNOWN;
}

slice js_constant_text(js_evaluator *e, const node *n)
{
    n = js_constant(e, n, NULL);
    switch (node_kind(n)) {
    case N_string:
    case N_template_string:
        return literal_text(e, n);
    case N_binary_expression: {
        slice left = js_constant_text(e, node_field(n, F_left));
        return text_is(e->lx, node_field(n, F_operator), "+")
                   ? joined(e, left, "", js_constant_text(e, node_field(n, F_right)))
                   : UNKNOWN;
    }
    case N_call_expression:
        return call_text(e, n);
    case N_new_expression:
        return url_text(e, n);
    case N_identifier:
    case N_member_expression:
        return name_text(e, n);
    default:
        return UNKNOWN;
    }
}
