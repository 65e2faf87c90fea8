/* definitions.c: which definition of a macro is in force.
 *
 * The file's own directives are followed in order. Headers are not read: their definitions come
 * from their facts, each with its condition, and count as if all came before the file's first line.
 */
#include "base/hash.h"
#include "base/path.h"
#include "lang/c/commands.h"
#include "lang/c/modules.h"
#include "lang/c/preprocessor.h"
#include "lang/c/rewrite.h"

/* What the usual build, a recent GCC or Clang on Linux, defines. */
#define PREDEFINED "__GNUC__ __STDC__ __STDC_VERSION__ __linux__ __unix__ __ELF__ __LP64__"

enum {
    MAX_DEFINITIONS = 64, /* Of one name, that are compared. */
    MAX_PARAMETERS = 256,
    MAX_CONDITION_DEPTH = 16, /* Of conditions that rest on other macros' conditions. */
    RECENT_VERSION = 999999,
};

static const estimate surely = {1, true};

/* Reading a definition. */

typedef struct {
    slice names[MAX_PARAMETERS];
} parameter_list;

static void read_parameters(definition *d, lexer *in, parameter_list *out)
{
    int before = c_next_token(in).kind;
    for (token t; (t = c_next_token(in)).kind != TOKEN_END && t.kind != ')'; before = t.kind) {
        d->is_variadic = t.kind == TOKEN_ELLIPSIS;
        bool is_unnamed = d->is_variadic && before < TOKEN_WORD;
        if ((t.kind >= TOKEN_WORD || is_unnamed) && d->parameter_count < MAX_PARAMETERS)
            out->names[d->parameter_count++] =
                is_unnamed ? SLICE("__VA_ARGS__") : token_text(in->text, t);
    }
    d->is_variadic &= d->parameter_count > 0;
}

static void read_definition(macro_table *self, definition *d)
{
    parameter_list parameters = {0};
    lexer in = {d->text, .is_cpp = self->is_cpp, .in_directive = true};
    d->is_read = true;
    d->is_function = slice_starts_with(d->text, "(");
    if (d->is_function)
        read_parameters(d, &in, &parameters);

    int optional_depth = 0;
    uint32_t last_end = 0;
    for (token t; (t = c_next_token(&in)).kind != TOKEN_END; last_end = t.end) {
        macro_token next = {token_text(d->text, t), .kind = t.kind, .has_space = t.start > last_end,
                            .is_optional = optional_depth > 0};
        if (optional_depth && !(optional_depth += (t.kind == '(') - (t.kind == ')')))
            continue;
        if (slice_is(next.text, "__VA_OPT__") && d->is_variadic) {
            optional_depth = c_next_token(&in).kind == '(';
        } else if (t.kind == '#' && !next.has_space && d->body.len &&
                   vec_last(&d->body).kind == '#') {
            vec_last(&d->body).kind = TOKEN_PASTE;
        } else {
            for (uint16_t i = 0; t.kind >= TOKEN_WORD && i < d->parameter_count; i++)
                next.parameter =
                    slice_equals(next.text, parameters.names[i]) ? i + 1 : next.parameter;
            pool_push(&self->pool, &d->body, next);
        }
    }
}

/* Finding definitions. */

static void add_definition(macro_table *self, macro_name *macro, definition d)
{
    d.next = d.is_own && !d.condition.len ? NULL : macro->first;
    macro->first = arena_memdup(&self->pool, &d, sizeof d);
    macro->epoch = 0;
}

static macro_name *name_in_table(macro_table *self, slice name)
{
    macro_name *macro = map_get_pointer(&self->names, hash_text(name));
    if (macro)
        return macro;
    macro = arena_memdup(&self->pool, &(macro_name){name}, sizeof *macro);
    macro->text.ptr = arena_strdup(&self->pool, name);
    map_put_pointer(&self->names, hash_text(name), macro);

    macro_list found = self->scope->macros_named(self->scope, name, true);
    for (uint32_t i = MIN(found.len, MAX_DEFINITIONS); i--;) {
        const macro_definition *each = &found.items[i];
        if (each->file != self->scope->file)
            add_definition(self, macro,
                           (definition){each->text, each->condition, {1, each->is_included}});
    }
    return macro;
}

/* Takes the definitions with parameters that one header alone has. */
static void borrow(macro_table *self, macro_name *macro)
{
    macro_scope *scope = self->scope;
    macro->has_sought_afar = true;
    if (!scope->may_see_more(scope))
        return;
    macro_list found = scope->macros_named(scope, macro->text, false);
    file_id lender = found.len ? found.items[0].file : 0;
    if (!lender || found.items[found.len - 1].file != lender || lender == scope->file ||
        !c_is_header_path(scope->project->path(scope->project, lender)))
        return;
    macro->is_borrowed = true;
    for (uint32_t i = MIN(found.len, MAX_DEFINITIONS); i--;)
        if (slice_starts_with(found.items[i].text, "("))
            add_definition(self, macro,
                           (definition){found.items[i].text, found.items[i].condition, {1, false}});
}

/* Choosing among them. */

static c_name_reader read_name;

static estimate is_in_force(macro_table *self, const definition *d)
{
    slice assumed = c_condition_from(&self->conditions, 0);
    self->steps_left -= (int32_t)(1 + d->condition.len * (1 + assumed.len / 64) / 8);
    if (!d->is_own)
        return c_both(d->is_reached, c_judge_condition(d->condition, assumed, read_name, self));
    estimate here = c_judge_condition(d->condition, assumed, NULL, NULL);
    return here.is_sure ? here : d->is_reached;
}

/* The first that the usual build has wins, or else the first that any build may have. */
static void choose(macro_table *self, macro_name *macro)
{
    definition *chosen = NULL, *d = macro->first;
    estimate best = {0};
    bool has_rival = false;
    for (int seen = 0; d && seen < MAX_DEFINITIONS; d = d->next, seen++) {
        estimate holds = is_in_force(self, d);
        if (holds.is_sure && !holds.value)
            continue;
        has_rival |= chosen && !slice_equals(chosen->text, d->text);
        if (!chosen || (holds.value && !best.value)) {
            chosen = d;
            best = holds;
        }
        if (holds.is_sure && d->is_own)
            break;
    }
    bool is_undefined = !chosen || !chosen->text.len;
    macro->chosen = is_undefined ? NULL : chosen;
    macro->has_rival = has_rival;
    macro->is_defined = (estimate){best.value && !is_undefined, best.is_sure && !has_rival};
}

/* False if the choice rests on itself, as that of `#ifndef A`, `#define A` does. */
static bool settle(macro_table *self, macro_name *macro)
{
    if (macro->epoch == self->epoch || !macro->first)
        return true;
    if (macro->is_being_chosen || self->depth == MAX_CONDITION_DEPTH || self->steps_left < 0)
        return false;
    macro->is_being_chosen = true;
    self->depth++;
    choose(self, macro);
    self->depth--;
    macro->is_being_chosen = false;
    macro->epoch = self->epoch;
    return true;
}

static estimate read_name(void *context, slice name, bool is_tested)
{
    macro_table *self = context;
    if (slice_is(name, "__cplusplus")) /* A header that reads as C may be either. */
        return (estimate){self->is_cpp ? RECENT_VERSION : 0, self->is_cpp && is_tested};
    if (slice_among(name, PREDEFINED))
        return (estimate){RECENT_VERSION, false};
    macro_name *macro = name_in_table(self, name);
    if (!settle(self, macro))
        return (estimate){0};
    if (is_tested || !macro->is_defined.value)
        return macro->is_defined;

    /* A NUL follows a definition's text. */
    char *end;
    int64_t number = strtoll(macro->chosen->text.ptr, &end, 0);
    return (estimate){*end ? 1 : number, macro->is_defined.is_sure && !*end};
}

macro_name *c_find_macro(macro_table *self, slice name, bool may_borrow)
{
    macro_name *macro = name_in_table(self, name);
    if (!macro->first && may_borrow && !macro->has_sought_afar)
        borrow(self, macro);
    if ((macro->is_borrowed && !may_borrow) || !settle(self, macro) || !macro->chosen)
        return NULL;

    /* Where a macro in lower case is not defined, a function usually has its name. */
    if (!macro->is_defined.value && !c_looks_like_macro(name))
        return NULL;
    if (!macro->chosen->is_read)
        read_definition(self, macro->chosen);
    return macro;
}

bool c_macro_is_sure(const macro_name *macro)
{
    return macro->is_defined.is_sure || (macro->is_defined.value && !macro->has_rival &&
                                         !macro->is_borrowed && c_looks_like_macro(macro->text));
}

/* Following the file. */

estimate c_table_is_reached(const macro_table *self)
{
    return self->branches.len ? vec_last(&self->branches) : surely;
}

/* `line` stands before the macro's name. */
static void define(macro_table *self, lexer line, bool is_undefined)
{
    token name = c_next_token(&line);
    if (name.kind != TOKEN_WORD)
        return;
    slice condition = c_condition_from(&self->conditions, 0);
    condition.ptr = arena_strdup(&self->pool, condition);
    slice text = is_undefined ? SLICE("") : c_definition_text(&self->pool, line);
    macro_name *macro = name_in_table(self, token_text(line.text, name));
    macro->first = macro->is_borrowed ? NULL : macro->first;
    macro->is_borrowed = false;
    add_definition(self, macro, (definition){text, condition, c_table_is_reached(self), true});
}

directive_kind c_table_follow(macro_table *self, lexer file, token directive, lexer *line)
{
    *line = c_directive_lexer(&file, directive);
    directive_kind kind = c_read_directive(line);
    if (kind == DIRECTIVE_DEFINE || kind == DIRECTIVE_UNDEFINE)
        define(self, *line, kind == DIRECTIVE_UNDEFINE);
    self->epoch++;
    if (kind < DIRECTIVE_IF)
        return kind;

    self->branches.len -= kind >= DIRECTIVE_ELSE && self->branches.len;
    c_follow_conditions(&self->conditions, kind, *line, file);
    if (self->branches.len < self->conditions.open.len) {
        slice own = c_condition_from(&self->conditions, vec_last(&self->conditions.open).first);
        estimate holds = c_judge_condition(own, SLICE(""), read_name, self);
        holds = c_both(c_table_is_reached(self), holds);
        vec_push(&self->branches, holds);
    }
    return kind;
}

void c_table_forget_headers(macro_table *self, lexer file, token directive)
{
    lexer line = c_directive_lexer(&file, directive);
    if (c_read_directive(&line) != DIRECTIVE_UNDEFINE)
        return;
    macro_name *macro = name_in_table(self, token_text(line.text, c_next_token(&line)));
    definition **rest = &macro->first;
    for (int seen = 0; *rest && (*rest)->is_own && seen < MAX_DEFINITIONS; seen++)
        rest = &(*rest)->next;
    *rest = NULL;
    *macro = (macro_name){macro->text, macro->first, .has_sought_afar = true};
}

void c_table_start(macro_table *self, macro_scope *scope, bool is_cpp)
{
    *self = (macro_table){scope, .is_cpp = is_cpp, .epoch = 1, .steps_left = MAX_FILE_STEPS};
    slice options = c_options_of(scope->project, scope->file).list;
    for (slice option; slice_next(&options, '\n', &option);)
        if (option.len && (option.ptr[0] == OPTION_DEFINE || option.ptr[0] == OPTION_UNDEFINE))
            define(self, (lexer){option, 1, is_cpp, true}, option.ptr[0] == OPTION_UNDEFINE);
}

void c_table_free(macro_table *self)
{
    arena_free(&self->pool);
    map_free(&self->names);
    c_conditions_free(&self->conditions);
    vec_free(&self->branches);
}
