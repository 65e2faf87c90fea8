/* lombok_classes.c: a class as Lombok sees it, and the means to give it members. */
#include <ctype.h>

#include "base/hash.h"
#include "lang/java/lombok.h"

/* Names. */

static slice with_initial(lowering *lx, slice prefix, slice name, int (*change_case)(int))
{
    char *text = arena_format(lx->pool, "%.*s%.*s", SLICE_ARGS(prefix), SLICE_ARGS(name));
    text[prefix.len] = (char)change_case((unsigned char)text[prefix.len]);
    return slice_of(text);
}

slice lombok_prefixed(lowering *lx, slice prefix, slice name)
{
    if (!prefix.len || !name.len)
        return name;

    /* The capital of a letter beyond ASCII is not known here. */
    return name.ptr[0] & 0x80 ? SLICE("") : with_initial(lx, prefix, name, toupper);
}

slice lombok_without_prefix(slice name, slice prefix)
{
    if (name.len <= prefix.len || !slice_equals(slice_cut(name, 0, prefix.len), prefix))
        return SLICE("");
    bool splits_word = prefix.len && isalpha((unsigned char)prefix.ptr[prefix.len - 1]) &&
                       islower((unsigned char)name.ptr[prefix.len]);
    return splits_word ? SLICE("") : slice_cut(name, prefix.len, name.len);
}

static slice property_of(const lombok_class *self, const lombok_field *field)
{
    const node *prefix = lombok_first_string(lombok_accessor_option(self, field, "prefix"));
    if (!prefix)
        return field->name;
    for (; prefix; prefix = node_next_named(prefix)) {
        slice rest = lombok_without_prefix(field->name, unquoted(self->lx, prefix));
        if (rest.len)
            return rest.len < field->name.len ? with_initial(self->lx, SLICE(""), rest, tolower)
                                              : rest;
    }
    return SLICE("");
}

/* Methods. Lombok yields to one of the same name in any case, whatever its parameters' types. */

static uint64_t method_key(decl_id owner, slice name, int arity)
{
    uint64_t key = hash_mix(owner, (uint64_t)arity);
    for (size_t i = 0; i < name.len; i++)
        key = hash_mix(key, (uint64_t)tolower((unsigned char)name.ptr[i]));
    return key;
}

bool lombok_has_method(const lombok_class *self, decl_id owner, slice name, int arity)
{
    return map_get(&self->methods, method_key(owner, name, arity));
}

static bool is_tolerated(lowering *lx, const node *member)
{
    return lombok_annotations_of(lx, member)->of[LOMBOK_TOLERATE];
}

void lombok_note_methods(lombok_class *self, decl_id owner, const node *class)
{
    each_lombok_member(member, class)
    {
        if (member->kind != N_method_declaration || is_tolerated(self->lx, member))
            continue;
        slice name = text_of(self->lx, node_field(member, F_name));
        const node *parameters = node_field(member, F_parameters);
        int arity = 0;
        each_named(parameter, parameters)
            arity += parameter->kind == N_formal_parameter;
        map_add(&self->methods, method_key(owner, name, arity));
        map_add(&self->methods, method_key(owner, name, LOMBOK_ANY_ARITY));
        if (node_child(parameters, N_spread_parameter))
            map_add(&self->methods, method_key(owner, name, arity + 1));
    }
}

/* Reading a class. */

const node *lombok_first_member(const node *class)
{
    const node *body = node_field(class, F_body);
    return node_first_named(
        class->kind == N_enum_declaration ? node_child(body, N_enum_body_declarations) : body);
}

decl_id lombok_find_declared(lowering *lx, decl_id parent, decl_id *cursor, const node *name)
{
    for (decl_id id = *cursor ? *cursor : decl_at(lx, parent)->child; name && id;
         id = decl_at(lx, id)->sibling)
        if (decl_at(lx, id)->at == name->start)
            return *cursor = id;
    return 0;
}

decl_id lombok_nested_class(const lombok_class *self, slice name)
{
    decl_id id = builder_find_member(self->lx->out, self->id, name);
    return id && decl_is_class(decl_at(self->lx, id)) ? id : 0;
}

const node *lombok_accessor_option(const lombok_class *self, const lombok_field *field,
                                   const char *key)
{
    const node *value = lombok_option(self->lx, field->has->of[LOMBOK_ACCESSORS], key);
    for (uint32_t i = self->accessors.len; i-- && !value;)
        value = lombok_option(self->lx, self->accessors.items[i], key);
    return value;
}

bool lombok_is_assignable(const lombok_field *field)
{
    return !field->is_static && !(field->is_final && field->is_initialised);
}

lombok_field lombok_variable(lowering *lx, decl_id id, const node *declaration,
                             const node *declarator)
{
    const decl *d = decl_at(lx, id);
    span place = {d->at, d->at + decl_name(lx, id).len};
    lombok_field field = {
        .id = id,
        .type = d->type,
        .place = place,
        .name = text_in(lx, place),
        .property = text_in(lx, place),
        .is_static = d->flags & DECL_STATIC,
        .is_final = d->flags & DECL_CONSTANT,
        .is_transient = node_child(node_child(declaration, N_modifiers), T_TRANSIENT),
        .is_boolean = node_kind(node_field(declaration, F_type)) == N_boolean_type &&
                      !node_field(declarator, F_dimensions),
    };
    field.has = lombok_annotations_of(lx, declaration);

    /* @Builder.Default moves the value to the builder. */
    field.is_initialised =
        node_field(declarator, F_value) && !field.has->of[LOMBOK_BUILDER_DEFAULT];
    return field;
}

static void add_field(lombok_class *self, decl_id *cursor, const node *declaration,
                      const node *declarator)
{
    lowering *lx = self->lx;
    decl_id id = lombok_find_declared(lx, self->id, cursor, node_field(declarator, F_name));
    if (!id || slice_starts_with(decl_name(lx, id), "$"))
        return;
    lombok_field field = lombok_variable(lx, id, declaration, declarator);
    field.property = property_of(self, &field);
    field.is_static |= self->has->of[LOMBOK_UTILITY_CLASS] != NULL;
    if (!field.is_static && !field.has->of[LOMBOK_NON_FINAL])
        field.is_final |= self->has->of[LOMBOK_VALUE] ||
                          lombok_is_set(lx, self->has->of[LOMBOK_FIELD_DEFAULTS], "makeFinal");
    vec_push(&self->fields, field);
}

lombok_class lombok_class_read(lowering *lx, const node *n)
{
    lombok_class self = {lx, current_id(lx), n, lombok_annotations_of(lx, n)};
    vec_each(class, &java_state_of(lx)->open_classes)
        vec_push(&self.accessors, lombok_annotations_of(lx, *class)->of[LOMBOK_ACCESSORS]);
    decl_id cursor = 0;
    each_named(component, node_field(n, F_parameters))
        add_field(&self, &cursor, component, java_declarator(component));
    each_lombok_member(member, n)
    {
        if (member->kind == N_field_declaration)
            each_field(declarator, member, F_declarator)
                add_field(&self, &cursor, member, declarator);
        self.has_constructor |=
            member->kind == N_constructor_declaration && !is_tolerated(lx, member);
    }
    self.has_constructor |= n->kind == N_record_declaration;
    lombok_note_methods(&self, self.id, n);
    return self;
}

void lombok_class_free(lombok_class *self)
{
    vec_free(&self->fields);
    vec_free(&self->accessors);
    map_free(&self->methods);
}

/* Declaring. */

lombok_site lombok_site_at(const lombok_class *self, const node *annotation)
{
    return (lombok_site){self->id, node_span(node_field(annotation, F_name)), DECL_PUBLIC};
}

decl_id lombok_declare(lowering *lx, lombok_site site, decl_kind kind, slice name, op_id type)
{
    decl_flags flags = java_visibility(decl_at(lx, site.owner), site.flags) | DECL_GENERATED;
    return builder_declare(lx->out, &(decl_spec){kind, flags, name, site.place.start, site.place,
                                                 type, .parent = site.owner});
}

bool lombok_open_method(lombok_class *self, lombok_site site, slice name, int arity, op_id result)
{
    if (!name.len || lombok_has_method(self, site.owner, name, arity))
        return false;
    map_add(&self->methods, method_key(site.owner, name, arity));
    builder_enter(self->lx->out, lombok_declare(self->lx, site, DECL_METHOD, name, result));
    return true;
}

op_id lombok_parameter(lowering *lx, slice name, op_id type)
{
    span place = current_decl(lx)->extent;
    decl_spec spec = {DECL_PARAM, DECL_HIDDEN | DECL_GENERATED, name, place.start, place, type};
    return emit_local(lx, builder_declare(lx->out, &spec), ROLE_READ);
}

op_id lombok_read(lowering *lx, const lombok_field *field)
{
    return emit(lx, OP_LOCAL, ROLE_READ, field->place.start, field->id, 0);
}

void lombok_write(lowering *lx, const lombok_field *field, op_id value)
{
    emit_assign(lx, lombok_read(lx, field), value);
}

void lombok_return_call(lowering *lx, decl_id callee, list_id arguments)
{
    op_id name = emit(lx, OP_LOCAL, ROLE_CALL, current_decl(lx)->at, callee, 0);
    call_kind kind = decl_is_class(decl_at(lx, callee)) ? CALL_NEW : CALL_PLAIN;
    emit_on(lx, OP_RETURN, 0, emit_call(lx, name, arguments, kind), 0);
}

op_id lombok_applied(lowering *lx, decl_id id, decl_id generic)
{
    op_id class = emit_decl(lx, id);
    uint32_t mark = list_open(lx);
    for (decl_id each = decl_at(lx, generic)->child;
         each && decl_at(lx, each)->kind == DECL_TYPE_PARAM; each = decl_at(lx, each)->sibling)
        list_add(lx, emit_local(lx, each, ROLE_TYPE));
    return emit_apply(lx, class, list_close(lx, mark));
}
