/* lombok_members.c: declares the accessors, constructors and other members that Lombok generates.
 */
#include "lang/java/lombok.h"

/* Accessors. */

/* Whether the field gets an accessor by its own annotation, the class's, or the one that implies
 * that. Sets *site. */
static bool wants_accessor(const lombok_class *self, const lombok_field *field, lombok_kind kind,
                           bool is_implied, lombok_site *site)
{
    const node *own = field->has->of[kind], *annotation = own ? own : self->has->of[kind];
    *site = (lombok_site){self->id, field->place};
    if (!own && (field->is_static || !(annotation || is_implied)))
        return false;
    bool is_wanted = lombok_access(self->lx, annotation, "value", &site->flags);
    site->flags |= field->is_static ? DECL_STATIC : 0;
    return is_wanted;
}

/* The accessors of `boolean isOpen` are those of `open`. */
static slice accessor_name(lowering *lx, const lombok_field *field, const char *verb)
{
    slice rest = lombok_without_prefix(field->property, SLICE("is"));
    return lombok_prefixed(lx, slice_of(verb),
                           field->is_boolean && rest.len && *verb ? rest : field->property);
}

/* Whether the class has the accessor under any of the names that one of a boolean may have. */
static bool has_accessor(const lombok_class *self, const lombok_field *field, const char *verb,
                         int arity)
{
    slice whole = lombok_prefixed(self->lx, slice_of(verb), field->property);
    return lombok_has_method(self, self->id, whole, arity) ||
           lombok_has_method(self, self->id, accessor_name(self->lx, field, verb), arity);
}

static bool is_fluent(const lombok_class *self, const lombok_field *field)
{
    return node_kind(lombok_accessor_option(self, field, "fluent")) == N_true;
}

static void declare_getter(lombok_class *self, const lombok_field *field)
{
    lowering *lx = self->lx;
    const char *verb = is_fluent(self, field) ? "" : field->is_boolean ? "is" : "get";
    bool is_implied = self->has->of[LOMBOK_DATA] || self->has->of[LOMBOK_VALUE];
    lombok_site site;
    if (!wants_accessor(self, field, LOMBOK_GETTER, is_implied, &site) ||
        has_accessor(self, field, verb, 0) || (*verb && has_accessor(self, field, "get", 0)) ||
        !lombok_open_method(self, site, accessor_name(lx, field, verb), 0, field->type))
        return;
    emit_on(lx, OP_RETURN, 0, lombok_read(lx, field), 0);
    builder_leave(lx->out);
}

static void declare_writer(lombok_class *self, const lombok_field *field, lombok_site site,
                           const char *verb, bool returns_object)
{
    lowering *lx = self->lx;
    op_id result =
        returns_object ? lombok_applied(lx, self->id, self->id) : shared_builtin(lx, SLICE("void"));
    if (has_accessor(self, field, verb, 1) ||
        !lombok_open_method(self, site, accessor_name(lx, field, verb), 1, result))
        return;
    lombok_write(lx, field, lombok_parameter(lx, field->name, field->type));
    builder_leave(lx->out);
}

static void declare_accessors(lombok_class *self, const lombok_field *field)
{
    declare_getter(self, field);
    const node *chain = lombok_accessor_option(self, field, "chain");
    bool chains = !field->is_static && (chain ? chain->kind == N_true : is_fluent(self, field));
    lombok_site site;
    if (!field->is_final &&
        wants_accessor(self, field, LOMBOK_SETTER, self->has->of[LOMBOK_DATA], &site))
        declare_writer(self, field, site, is_fluent(self, field) ? "" : "set", chains);
    if (lombok_is_assignable(field) && wants_accessor(self, field, LOMBOK_WITH, false, &site))
        declare_writer(self, field, site, "with", true);
}

/* Constructors. `kind` says which fields one takes. */

static bool takes(lombok_kind kind, const lombok_field *field)
{
    if (kind != LOMBOK_REQUIRED_ARGS)
        return kind == LOMBOK_ALL_ARGS && lombok_is_assignable(field);
    return !field->is_static && !field->is_initialised &&
           (field->is_final || field->has->of[LOMBOK_NON_NULL]);
}

static void declare_factory(lombok_class *self, lombok_site site, lombok_kind kind, slice name)
{
    lowering *lx = self->lx;
    site.flags |= DECL_STATIC;
    builder_enter(lx->out, lombok_declare(lx, site, DECL_METHOD, name, emit_decl(lx, self->id)));
    uint32_t mark = list_open(lx);
    vec_each(field, &self->fields)
        if (takes(kind, field))
            list_add(lx, lombok_parameter(lx, field->name, field->type));
    lombok_return_call(lx, self->id, list_close(lx, mark));
    builder_leave(lx->out);
}

static void declare_constructor(lombok_class *self, lombok_site site, lombok_kind kind,
                                slice factory)
{
    lowering *lx = self->lx;
    if (factory.len)
        declare_factory(self, site, kind, factory);
    if (factory.len || self->syntax->kind == N_enum_declaration)
        site.flags = DECL_INTERNAL;
    slice name = text_of(lx, node_field(self->syntax, F_name));
    builder_enter(lx->out, lombok_declare(lx, site, DECL_CONSTRUCTOR, name, 0));
    vec_each(field, &self->fields)
        if (takes(kind, field))
            lombok_write(lx, field, lombok_parameter(lx, field->name, field->type));
    builder_leave(lx->out);
}

/* @Builder, else @Value, else @Data, gives a constructor to a class that has no other. */
static void declare_implied_constructor(lombok_class *self)
{
    const node *builds = self->has->of[LOMBOK_BUILDER], *value = self->has->of[LOMBOK_VALUE];
    const node *cause = builds ? builds : value ? value : self->has->of[LOMBOK_DATA];
    if (!cause || self->has->of[LOMBOK_SUPER_BUILDER])
        return;
    lombok_site site = lombok_site_at(self, cause);
    site.flags = builds ? 0 : site.flags;
    declare_constructor(self, site, builds || value ? LOMBOK_ALL_ARGS : LOMBOK_REQUIRED_ARGS,
                        lombok_text(self->lx, cause, "staticConstructor", SLICE("")));
}

static void declare_constructors(lombok_class *self)
{
    static const lombok_kind kinds[] = {LOMBOK_NO_ARGS, LOMBOK_REQUIRED_ARGS, LOMBOK_ALL_ARGS};
    bool has_any = self->has_constructor;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const node *annotation = self->has->of[kinds[i]];
        lombok_site site = lombok_site_at(self, annotation);
        has_any |= annotation != NULL;
        if (annotation && lombok_access(self->lx, annotation, "access", &site.flags))
            declare_constructor(self, site, kinds[i],
                                lombok_text(self->lx, annotation, "staticName", SLICE("")));
    }
    if (!has_any)
        declare_implied_constructor(self);
}

/* Members made from a choice of fields. */

typedef struct {
    lombok_kind whole, include, exclude;
} field_choice;

static const field_choice printed = {LOMBOK_TO_STRING, LOMBOK_TO_STRING_INCLUDE,
                                     LOMBOK_TO_STRING_EXCLUDE},
                          compared = {LOMBOK_EQUALS, LOMBOK_EQUALS_INCLUDE, LOMBOK_EQUALS_EXCLUDE},
                          named = {LOMBOK_NAMES, LOMBOK_NAMES_INCLUDE, LOMBOK_NAMES_EXCLUDE};

static bool lists(const lowering *lx, const node *option, slice name)
{
    for (const node *each = lombok_first_string(option); each; each = node_next_named(each))
        if (slice_equals(unquoted(lx, each), name))
            return true;
    return false;
}

static bool is_chosen(const lombok_class *self, const field_choice *choice,
                      const lombok_field *field)
{
    const lowering *lx = self->lx;
    const node *annotation = self->has->of[choice->whole];
    const node *only = lombok_option(lx, annotation, "of");
    if (field->has->of[choice->exclude] ||
        lists(lx, lombok_option(lx, annotation, "exclude"), field->name))
        return false;
    if (field->has->of[choice->include] || lists(lx, only, field->name))
        return true;
    return !only && !lombok_is_set(lx, annotation, "onlyExplicitlyIncluded") && !field->is_static &&
           (!field->is_transient || choice != &compared);
}

static void declare_object_method(lombok_class *self, const field_choice *choice, const char *name,
                                  int arity, const char *result)
{
    lowering *lx = self->lx;
    const node *cause = self->has->of[choice->whole];
    cause = cause ? cause : self->has->of[LOMBOK_DATA];
    cause = cause ? cause : self->has->of[LOMBOK_VALUE];
    lombok_site site = lombok_site_at(self, cause);
    site.flags |= DECL_OVERRIDE;
    if (!cause || !lombok_open_method(self, site, slice_of(name), arity,
                                      shared_builtin(lx, slice_of(result))))
        return;
    if (arity)
        lombok_parameter(lx, SLICE("other"), shared_builtin(lx, SLICE("Object")));
    vec_each(field, &self->fields)
        if (is_chosen(self, choice, field))
            lombok_read(lx, field);
    builder_leave(lx->out);
}

static void declare_object_methods(lombok_class *self)
{
    declare_object_method(self, &printed, "toString", 0, "String");

    /* These two must agree, so Lombok writes both or neither. */
    if (lombok_has_method(self, self->id, SLICE("equals"), 1) ||
        lombok_has_method(self, self->id, SLICE("hashCode"), 0))
        return;
    declare_object_method(self, &compared, "equals", 1, "boolean");
    declare_object_method(self, &compared, "hashCode", 0, "int");
}

/* Each constant uses its field, which code that has the name reaches by reflection. */
static void declare_field_names(lombok_class *self, const node *annotation)
{
    lowering *lx = self->lx;
    lombok_site site = lombok_site_at(self, annotation);
    if (!lombok_access(lx, annotation, "level", &site.flags))
        return;
    site.flags |= DECL_STATIC;
    bool is_enum = lombok_is_set(lx, annotation, "asEnum");
    slice name = lombok_text(lx, annotation, "innerTypeName", SLICE("Fields"));
    decl_id holder = lombok_nested_class(self, name);
    if (!holder)
        holder = lombok_declare(lx, site, is_enum ? DECL_ENUM : DECL_CLASS, name, 0);
    vec_each(field, &self->fields) {
        if (!is_chosen(self, &named, field) || builder_find_member(lx->out, holder, field->name))
            continue;
        lombok_site constant = {holder, field->place, DECL_PUBLIC | DECL_STATIC | DECL_CONSTANT};
        builder_enter(lx->out,
                      lombok_declare(lx, constant, is_enum ? DECL_VARIANT : DECL_FIELD, field->name,
                                     is_enum ? 0 : shared_builtin(lx, SLICE("String"))));
        lombok_read(lx, field);
        builder_leave(lx->out);
    }
}

static void declare_logger(lombok_class *self, const node *annotation)
{
    lowering *lx = self->lx;
    vec_each(field, &self->fields)
        if (slice_is(field->name, "log"))
            return;
    lombok_site site = lombok_site_at(self, annotation);
    site.flags = DECL_INTERNAL | DECL_STATIC | DECL_CONSTANT;
    const char *class = lombok_logger_class(lx, annotation);
    op_id type = 0;
    if (class) {
        const char *dot = strrchr(class, '.');
        type = hidden(lx, emit_import(lx, (slice){class, dot - class}, site.place.start, false));
        type = hidden(lx, emit_member_at(lx, type, slice_of(dot + 1), site.place.start, ROLE_TYPE));
    }
    lombok_declare(lx, site, DECL_FIELD, SLICE("log"), type);
}

static void make_members_static(lowering *lx, decl_id class)
{
    each_declared(id, lx, class) {
        decl *member = decl_at(lx, id);
        if (member->kind == DECL_METHOD || member->kind == DECL_FIELD || decl_is_class(member))
            member->flags |= DECL_STATIC;
    }
}

void lombok_declare_members(lowering *lx, const node *class)
{
    if (!java_state_of(lx)->may_use_lombok)
        return;
    op_id first = builder_next_op(lx->out);
    lombok_class self = lombok_class_read(lx, class);
    if (self.has->of[LOMBOK_UTILITY_CLASS])
        make_members_static(lx, self.id);
    vec_each(field, &self.fields)
        declare_accessors(&self, field);
    declare_constructors(&self);
    declare_object_methods(&self);
    lombok_declare_builders(&self);
    if (self.has->of[LOMBOK_NAMES])
        declare_field_names(&self, self.has->of[LOMBOK_NAMES]);
    if (self.has->of[LOMBOK_LOGGER])
        declare_logger(&self, self.has->of[LOMBOK_LOGGER]);
    mark_ops(lx, first, OP_GENERATED);
    lombok_class_free(&self);
}
