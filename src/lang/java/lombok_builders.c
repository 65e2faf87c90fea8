/* lombok_builders.c: declares the classes and methods of @Builder and @SuperBuilder. */
#include "lang/java/lombok.h"

typedef struct {
    lombok_class *class;
    const node *annotation;
    decl_id target;      /* What `build()` calls: the class, or a method of it. */
    lombok_fields parts; /* The fields or parameters that it sets. */
    lombok_site site;    /* Of its class. */
    decl_id id;          /* Its class, which may be written in part. */
    bool is_inherited;   /* A @SuperBuilder: its methods return the subclass's builder. */
} builder_plan;

/* The class. */

/* Gives the current declaration type parameters of its own, named as those of `generic`. */
static void copy_type_parameters(lowering *lx, decl_id generic)
{
    span place = current_decl(lx)->extent;
    for (decl_id id = decl_at(lx, generic)->child; id && decl_at(lx, id)->kind == DECL_TYPE_PARAM;
         id = decl_at(lx, id)->sibling) {
        slice name = slice_of(arena_strdup(lx->pool, decl_name(lx, id)));
        decl_spec spec = {DECL_TYPE_PARAM, DECL_HIDDEN | DECL_GENERATED, name, place.start, place};
        decl_id copy = builder_declare(lx->out, &spec);
        set_bases(lx, copy, detail_at(lx, id)->bases);
    }
}

/* "Row" for `a.Row<T>`. */
static slice simple_name(const lowering *lx, const node *type)
{
    type = node_kind(type) == N_generic_type ? node_first_named(type) : type;
    return text_of(lx, node_kind(type) == N_scoped_type_identifier ? node_last_named(type) : type);
}

static slice builder_name(lowering *lx, slice built)
{
    return FORMAT_SLICE(lx->pool, "%.*sBuilder", SLICE_ARGS(built));
}

/* The builder of a subclass extends that of its superclass. */
static void inherit_builder(const builder_plan *plan)
{
    lowering *lx = plan->class->lx;
    const node *super = node_first_named(node_child(plan->class->syntax, N_superclass));
    if (!super || detail_at(lx, plan->id)->bases)
        return;
    op_id base = list_nth(lx, detail_at(lx, plan->class->id)->bases, 0);
    base = op_at(lx, base)->kind == OP_APPLY ? op_at(lx, base)->a : base;
    base = emit_member_at(lx, base, builder_name(lx, simple_name(lx, super)),
                          plan->site.place.start, ROLE_EXTENDS);
    set_bases(lx, plan->id, LIST(lx, hidden(lx, base)));
}

static void declare_class(builder_plan *plan, slice built)
{
    lombok_class *class = plan->class;
    lowering *lx = class->lx;
    slice name = lombok_text(lx, plan->annotation, "builderClassName", SLICE(""));
    name = name.len ? name : builder_name(lx, built);
    plan->id = lombok_nested_class(class, name);
    if (!plan->id) {
        plan->id = lombok_declare(lx, plan->site, DECL_CLASS, name, 0);
        builder_enter(lx->out, plan->id);
        copy_type_parameters(lx, plan->target);
        builder_leave(lx->out);
    }
    each_lombok_member(member, class->syntax) if (node_start(node_field(member, F_name)) ==
                                                  decl_at(lx, plan->id)->at)
        lombok_note_methods(class, plan->id, member);
    if (plan->is_inherited)
        inherit_builder(plan);
}

/* The methods that set its parts. */

/* The singular of an English plural; empty if it is not known. The first ending that fits holds. */
static slice singular_of(lowering *lx, slice plural)
{
    static const word_pair endings[] = {
        {"hildren", "hild"},  {"eople", "erson"},   {"ndices", "ndex"}, {"atrices", "atrix"},
        {"ertices", "ertex"}, {"tatuses", "tatus"}, {"liases", "lias"}, {"ovies", "ovie"},
        {"sses", "ss"},       {"shes", "sh"},       {"ches", "ch"},     {"xes", "x"},
        {"lves", "lf"},       {"ies", "y"},         {"men", "man"},     {"s", ""}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (slice_ends_with(plural, endings[i].from))
            return FORMAT_SLICE(lx->pool, "%.*s%s", (int)(plural.len - strlen(endings[i].from)),
                                plural.ptr, endings[i].to);
    return SLICE("");
}

/* Declares a method that takes values of `types` and stores them in the builder's field `store`. It
 * writes the field of the class too, which is what its callers mean. */
static void declare_step(const builder_plan *plan, const lombok_field *part, decl_id store,
                         slice name, list_id types)
{
    lowering *lx = plan->class->lx;
    lombok_site site = {plan->id, part->place, DECL_PUBLIC};
    if (!lombok_open_method(plan->class, site, name, LOMBOK_ANY_ARITY, 0))
        return;
    op_id result =
        plan->is_inherited
            ? hidden(lx, emit(lx, OP_SELF, ROLE_TYPE, site.place.start, current_id(lx), 0))
            : lombok_applied(lx, plan->id, plan->id);
    set_type(lx, current_id(lx), result);
    op_id value = 0;
    for (uint32_t i = 0; i < list_items(lx, types).len; i++) {
        value = lombok_parameter(lx, i ? SLICE("value") : part->name, list_nth(lx, types, i));
        initialise(lx, store, value);
    }
    if (decl_at(lx, part->id)->kind == DECL_FIELD)
        lombok_write(lx, part, value);
    builder_leave(lx->out);
}

/* Returns the builder's field for the part. */
static decl_id declare_steps(const builder_plan *plan, const lombok_field *part)
{
    lowering *lx = plan->class->lx;
    slice name = part->property.len ? part->property : part->name;
    slice prefix = lombok_text(lx, plan->annotation, "setterPrefix", SLICE(""));
    decl_id store = builder_find_member(lx->out, plan->id, name);
    if (!store || decl_at(lx, store)->kind != DECL_FIELD)
        store =
            lombok_declare(lx, (lombok_site){plan->id, part->place, DECL_INTERNAL | DECL_HIDDEN},
                           DECL_FIELD, name, part->type);

    /* With @Singular it takes any collection, and not just one of the field's type. */
    const node *singular = part->has->of[LOMBOK_SINGULAR];
    declare_step(plan, part, store, lombok_prefixed(lx, prefix, name),
                 LIST(lx, singular ? 0 : part->type));
    if (singular) {
        slice one = lombok_text(lx, singular, "value", singular_of(lx, name));
        op type = *op_at(lx, part->type);
        declare_step(plan, part, store, lombok_prefixed(lx, prefix, one),
                     type.kind == OP_APPLY ? type.b : LIST(lx, 0));
        declare_step(plan, part, store, lombok_prefixed(lx, SLICE("clear"), name), 0);
    }
    return store;
}

/* The methods that start and end it. */

static void declare_build(const builder_plan *plan, list_id arguments)
{
    lowering *lx = plan->class->lx;
    lombok_site site = {plan->id, plan->site.place, DECL_PUBLIC};
    op_id result = plan->target == plan->class->id ? lombok_applied(lx, plan->target, plan->id)
                                                   : decl_at(lx, plan->target)->type;
    slice name = lombok_text(lx, plan->annotation, "buildMethodName", SLICE("build"));
    if (!lombok_open_method(plan->class, site, name, 0, result))
        return;

    /* The constructor that a @SuperBuilder calls takes the builder, and is not declared. */
    if (!plan->is_inherited)
        lombok_return_call(lx, plan->target, arguments);
    builder_leave(lx->out);
}

static void declare_starts(const builder_plan *plan)
{
    lombok_class *class = plan->class;
    lowering *lx = class->lx;
    slice name = lombok_text(lx, plan->annotation, "builderMethodName", SLICE("builder"));
    bool is_abstract = plan->is_inherited && decl_at(lx, class->id)->flags & DECL_ABSTRACT;
    if (!is_abstract && lombok_open_method(class, plan->site, name, LOMBOK_ANY_ARITY, 0)) {
        copy_type_parameters(lx, plan->target);
        set_type(lx, current_id(lx), lombok_applied(lx, plan->id, current_id(lx)));
        builder_leave(lx->out);
    }

    lombok_site site = plan->site;
    site.flags &= ~DECL_STATIC;
    if (!lombok_is_set(lx, plan->annotation, "toBuilder") ||
        !lombok_open_method(class, site, SLICE("toBuilder"), 0,
                            lombok_applied(lx, plan->id, class->id)))
        return;
    vec_each(part, &plan->parts)
        if (decl_at(lx, part->id)->kind == DECL_FIELD)
            lombok_read(lx, part);
    builder_leave(lx->out);
}

/* Declares all of it, and frees the plan. `built` names the type that it builds. */
static void declare_builder(builder_plan *plan, slice built)
{
    lowering *lx = plan->class->lx;
    plan->site = lombok_site_at(plan->class, plan->annotation);
    lombok_access(lx, plan->annotation, "access", &plan->site.flags);
    const decl *target = decl_at(lx, plan->target);
    plan->site.flags |= target->kind == DECL_METHOD ? target->flags & DECL_STATIC : DECL_STATIC;
    declare_class(plan, built);
    uint32_t mark = list_open(lx);
    vec_each(part, &plan->parts)
        list_add(lx, emit_local(lx, declare_steps(plan, part), ROLE_READ));
    declare_build(plan, list_close(lx, mark));
    declare_starts(plan);
    vec_free(&plan->parts);
}

static void take_fields(builder_plan *plan)
{
    vec_each(field, &plan->class->fields)
        if (lombok_is_assignable(field))
            vec_push(&plan->parts, *field);
}

static void declare_builder_of_member(lombok_class *self, const node *member, decl_id id,
                                      const node *annotation)
{
    lowering *lx = self->lx;
    bool is_method = member->kind == N_method_declaration;
    builder_plan plan = {self, annotation, is_method ? id : self->id};
    decl_id cursor = 0;
    each_named(parameter, node_field(member, F_parameters)) {
        const node *name = node_field(java_declarator(parameter), F_name);
        decl_id declared = lombok_find_declared(lx, id, &cursor, name);
        if (declared)
            vec_push(&plan.parts, lombok_variable(lx, declared, parameter, parameter));
    }
    if (member->kind == N_compact_constructor_declaration)
        take_fields(&plan);
    slice built = simple_name(lx, node_field(member, is_method ? F_type : F_name));
    declare_builder(&plan, slice_is(built, "void") ? SLICE("Void") : built);
}

void lombok_declare_builders(lombok_class *self)
{
    lowering *lx = self->lx;
    const node *inherited = self->has->of[LOMBOK_SUPER_BUILDER];
    builder_plan plan = {self, inherited ? inherited : self->has->of[LOMBOK_BUILDER], self->id,
                         .is_inherited = inherited};
    if (plan.annotation) {
        take_fields(&plan);
        declare_builder(&plan, text_of(lx, node_field(self->syntax, F_name)));
    }
    each_lombok_member(member, self->syntax)
    {
        const node *annotation = lombok_annotations_of(lx, member)->of[LOMBOK_BUILDER];
        decl_id id = annotation ? lombok_find_declared(lx, self->id, &(decl_id){0},
                                                       node_field(member, F_name))
                                : 0;
        if (id && decl_is_callable(decl_at(lx, id)))
            declare_builder_of_member(self, member, id, annotation);
    }
}
