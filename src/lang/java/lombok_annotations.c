/* lombok_annotations.c: which annotations are Lombok's, by the file's imports, and their options.
 */
#include "base/hash.h"
#include "lang/java/lombok.h"

/* The values of `type_origins`: not Lombok's, or else FIRST_KNOWN + an index of known_types. */
enum {
    FOREIGN = 1,
    FIRST_KNOWN,
};

static const struct known_type {
    const char *name;
    lombok_kind kind;
    const char *logger;
} known_types[] = {
    {"lombok.AllArgsConstructor", LOMBOK_ALL_ARGS},
    {"lombok.Builder", LOMBOK_BUILDER},
    {"lombok.Builder.Default", LOMBOK_BUILDER_DEFAULT},
    {"lombok.CustomLog", LOMBOK_LOGGER},
    {"lombok.Data", LOMBOK_DATA},
    {"lombok.EqualsAndHashCode", LOMBOK_EQUALS},
    {"lombok.EqualsAndHashCode.Exclude", LOMBOK_EQUALS_EXCLUDE},
    {"lombok.EqualsAndHashCode.Include", LOMBOK_EQUALS_INCLUDE},
    {"lombok.Getter", LOMBOK_GETTER},
    {"lombok.NoArgsConstructor", LOMBOK_NO_ARGS},
    {"lombok.NonNull", LOMBOK_NON_NULL},
    {"lombok.RequiredArgsConstructor", LOMBOK_REQUIRED_ARGS},
    {"lombok.Setter", LOMBOK_SETTER},
    {"lombok.Singular", LOMBOK_SINGULAR},
    {"lombok.ToString", LOMBOK_TO_STRING},
    {"lombok.ToString.Exclude", LOMBOK_TO_STRING_EXCLUDE},
    {"lombok.ToString.Include", LOMBOK_TO_STRING_INCLUDE},
    {"lombok.Value", LOMBOK_VALUE},
    {"lombok.With", LOMBOK_WITH},
    {"lombok.val", LOMBOK_VAL},
    {"lombok.var", LOMBOK_VAL},
    {"lombok.experimental.Accessors", LOMBOK_ACCESSORS},
    {"lombok.experimental.FieldDefaults", LOMBOK_FIELD_DEFAULTS},
    {"lombok.experimental.FieldNameConstants", LOMBOK_NAMES},
    {"lombok.experimental.FieldNameConstants.Exclude", LOMBOK_NAMES_EXCLUDE},
    {"lombok.experimental.FieldNameConstants.Include", LOMBOK_NAMES_INCLUDE},
    {"lombok.experimental.NonFinal", LOMBOK_NON_FINAL},
    {"lombok.experimental.SuperBuilder", LOMBOK_SUPER_BUILDER},
    {"lombok.experimental.Tolerate", LOMBOK_TOLERATE},
    {"lombok.experimental.UtilityClass", LOMBOK_UTILITY_CLASS},
    {"lombok.experimental.Wither", LOMBOK_WITH},
    {"lombok.extern.apachecommons.CommonsLog", LOMBOK_LOGGER, "org.apache.commons.logging.Log"},
    {"lombok.extern.flogger.Flogger", LOMBOK_LOGGER, "com.google.common.flogger.FluentLogger"},
    {"lombok.extern.java.Log", LOMBOK_LOGGER, "java.util.logging.Logger"},
    {"lombok.extern.jbosslog.JBossLog", LOMBOK_LOGGER, "org.jboss.logging.Logger"},
    {"lombok.extern.log4j.Log4j", LOMBOK_LOGGER, "org.apache.log4j.Logger"},
    {"lombok.extern.log4j.Log4j2", LOMBOK_LOGGER, "org.apache.logging.log4j.Logger"},
    {"lombok.extern.slf4j.Slf4j", LOMBOK_LOGGER, "org.slf4j.Logger"},
    {"lombok.extern.slf4j.XSlf4j", LOMBOK_LOGGER, "org.slf4j.ext.XLogger"},

    /* Lombok takes these for its own @NonNull. */
    {"androidx.annotation.NonNull", LOMBOK_NON_NULL},
    {"jakarta.annotation.Nonnull", LOMBOK_NON_NULL},
    {"javax.annotation.Nonnull", LOMBOK_NON_NULL},
    {"org.checkerframework.checker.nullness.qual.NonNull", LOMBOK_NON_NULL},
    {"org.eclipse.jdt.annotation.NonNull", LOMBOK_NON_NULL},
    {"org.jetbrains.annotations.NotNull", LOMBOK_NON_NULL},
    {"org.jspecify.annotations.NonNull", LOMBOK_NON_NULL},
    {"org.springframework.lang.NonNull", LOMBOK_NON_NULL},
};

/* Whether `full` is `start` and then `rest`. */
static bool is_joined(const char *full, slice start, slice rest)
{
    slice whole = slice_of(full);
    return whole.len == start.len + rest.len &&
           slice_equals(slice_cut(whole, 0, start.len), start) &&
           slice_equals(slice_cut(whole, start.len, whole.len), rest);
}

static const struct known_type *known_as(slice start, slice rest)
{
    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        if (is_joined(known_types[i].name, start, rest))
            return &known_types[i];
    return NULL;
}

void lombok_start(lowering *lx, const node *root)
{
    java_state *state = java_state_of(lx);
    state->may_use_lombok = slice_contains(lx->text, "lombok.");
    for (const node *n = root; state->may_use_lombok && n < root + root->size; n++)
        if (n->kind == N_annotation_type_declaration)
            map_put(&state->type_origins, hash_text(text_of(lx, node_field(n, F_name))), FOREIGN);
}

void lombok_note_import(lowering *lx, slice path, bool is_wildcard)
{
    java_state *state = java_state_of(lx);
    if (!state->may_use_lombok)
        return;
    const char *dot = slice_find_last(path, '.');
    slice simple = slice_cut(path, dot ? dot + 1 - path.ptr : 0, path.len);
    if (!is_wildcard) {
        const struct known_type *type = known_as(path, SLICE(""));
        map_put(&state->type_origins, hash_text(simple),
                type ? type - known_types + FIRST_KNOWN : FOREIGN);
        return;
    }
    const char *prefix = arena_format(lx->pool, "%.*s.", SLICE_ARGS(path));
    for (size_t i = 0; i < COUNT_OF(known_types); i++) {
        slice name = slice_of(known_types[i].name), rest = slice_cut(name, path.len + 1, name.len);
        if (!slice_starts_with(name, prefix) || slice_contains(rest, "."))
            continue;
        uint64_t *origin = map_slot(&state->type_origins, hash_text(rest));
        *origin = *origin ? *origin : i + FIRST_KNOWN;
    }
}

/* What a simple or qualified name means, if it is one of Lombok's. */
static const struct known_type *type_named(lowering *lx, const node *name)
{
    const java_state *state = java_state_of(lx);
    if (!state->may_use_lombok)
        return NULL;
    slice written = text_of(lx, name), rest = written, first = written;
    slice_next(&rest, '.', &first);
    uint64_t origin = map_get(&state->type_origins, hash_text(first));
    if (origin == FOREIGN)
        return NULL;
    return origin ? known_as(slice_of(known_types[origin - FIRST_KNOWN].name),
                             slice_cut(written, first.len, written.len))
                  : known_as(written, SLICE(""));
}

static lombok_kind kind_named(lowering *lx, const node *name)
{
    const struct known_type *type = type_named(lx, name);
    return type ? type->kind : LOMBOK_NONE;
}

bool lombok_infers_type(lowering *lx, const node *type)
{
    return kind_named(lx, type) == LOMBOK_VAL;
}

bool lombok_only_generates(lowering *lx, const node *annotation)
{
    /* `onMethod` and its like put a framework's annotations on what is generated. */
    each_named(element, node_field(annotation, F_arguments))
        if (word_fits(text_of(lx, node_field(element, F_key)), "onMethod* onParam* onConstructor*"))
            return false;

    /* An included member may be a method, whose call is not generated here. */
    lombok_kind kind = kind_named(lx, node_field(annotation, F_name));
    return kind && kind != LOMBOK_NON_NULL && kind != LOMBOK_EQUALS_INCLUDE &&
           kind != LOMBOK_TO_STRING_INCLUDE;
}

const char *lombok_logger_class(lowering *lx, const node *annotation)
{
    return type_named(lx, node_field(annotation, F_name))->logger;
}

const lombok_annotations *lombok_annotations_of(lowering *lx, const node *declaration)
{
    static const lombok_annotations none;
    lombok_annotations *found = NULL;
    each_named(annotation, node_child(declaration, N_modifiers)) {
        lombok_kind kind = kind_named(lx, node_field(annotation, F_name));
        if (!kind)
            continue;
        found = found ? found : arena_alloc(lx->pool, sizeof *found);
        found->of[kind] = annotation;
    }
    return found ? found : &none;
}

/* Options. */

const node *lombok_option(const lowering *lx, const node *annotation, const char *key)
{
    each_named(element, node_field(annotation, F_arguments)) {
        if (element->kind != N_element_value_pair)
            return strcmp(key, "value") == 0 ? element : NULL;
        if (text_is(lx, node_field(element, F_key), key))
            return node_field(element, F_value);
    }
    return NULL;
}

bool lombok_is_set(const lowering *lx, const node *annotation, const char *key)
{
    return node_kind(lombok_option(lx, annotation, key)) == N_true;
}

slice lombok_text(const lowering *lx, const node *annotation, const char *key, slice otherwise)
{
    const node *value = lombok_option(lx, annotation, key);
    return node_kind(value) == N_string_literal ? unquoted(lx, value) : otherwise;
}

bool lombok_access(const lowering *lx, const node *annotation, const char *key, decl_flags *flags)
{
    const node *value = lombok_option(lx, annotation, key);
    slice level = text_of(lx, node_first(value) ? node_field(value, F_field) : value);
    *flags = slice_is(level, "PRIVATE")             ? DECL_INTERNAL
             : slice_among(level, "PACKAGE MODULE") ? 0
                                                    : DECL_PUBLIC;
    return !slice_is(level, "NONE");
}

const node *lombok_first_string(const node *option)
{
    return node_kind(option) == N_element_value_array_initializer ? node_first_named(option)
                                                                  : option;
}
