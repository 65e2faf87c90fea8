/* angular.c: Angular's templates, as uses of the members of their component.
 *
 * The component is the one in the module of the same name beside it. Only chains of
 * names are lowered: a template has no statements, and its operators call nothing. */
#include <ctype.h>

#include "lang/javascript/javascript.h"
#include "lang/javascript/modules.h"

#define COMPONENT "\"component\"" /* A name that no export can spell. */
#define KEYWORDS "true false null undefined this let of as track else then typeof in trackBy"

typedef struct {
    lowering *lx;
    decl_id component;
    map locals;    /* Per name that the template declares: its declaration. */
    bool declares; /* The first pass only finds those names, as a use may come before one. */
} template_reader;

static bool is_name_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static void skip(slice *rest, size_t count)
{
    *rest = slice_cut(*rest, count, rest->len);
}

static bool take(slice *rest, const char *text)
{
    *rest = slice_trim(*rest);
    bool is_next = slice_starts_with(*rest, text);
    skip(rest, is_next ? strlen(text) : 0);
    return is_next;
}

static slice take_name(slice *rest)
{
    *rest = slice_trim(*rest);
    slice name = {rest->ptr, 0};
    while (name.len < rest->len && is_name_byte(rest->ptr[name.len]))
        name.len++;
    skip(rest, name.len);
    return name;
}

/* Takes all up to the closing mark, and that. */
static slice take_until(slice *rest, slice close)
{
    const char *end = slice_find(*rest, close);
    slice inside = slice_cut(*rest, 0, end ? (size_t)(end - rest->ptr) : rest->len);
    skip(rest, inside.len + close.len);
    return inside;
}

/* Takes all up to the bracket that closes an open one, and that. */
static slice take_bracketed(slice *rest)
{
    size_t end = 0;
    for (int depth = 1; end < rest->len; end++)
        if (!(depth += char_is_among(rest->ptr[end], "([") - char_is_among(rest->ptr[end], ")]")))
            break;
    slice inside = slice_cut(*rest, 0, end);
    skip(rest, end + 1);
    return inside;
}

/* Takes the text up to the next `{{`, and gives what lies between that and its `}}`. */
static slice take_interpolation(slice *rest)
{
    take_until(rest, SLICE("{{"));
    return take_until(rest, SLICE("}}"));
}

/* Expressions. */

static void declare_local(template_reader *self, slice name, op_id value)
{
    uint64_t *id = name.len ? map_slot(&self->locals, hash_text(name)) : NULL;
    if (id && !*id)
        *id = declare_typed(self->lx,
                            spec_at(self->lx, DECL_VARIABLE, name, DECL_HIDDEN | DECL_LOCAL), 0);
    if (id && value)
        emit_assign(self->lx, emit_local(self->lx, *id, ROLE_WRITE), value);
}

static op_id lower_start(template_reader *self, slice name)
{
    lowering *lx = self->lx;
    decl_id local = map_get(&self->locals, hash_text(name));
    if (*name.ptr == '$' || isdigit((unsigned char)*name.ptr))
        return 0;
    op_id start = emit_local(lx, local ? local : self->component, ROLE_READ);
    return local ? start : emit_member_at(lx, start, name, offset_of(lx, name), ROLE_READ);
}

/* Arguments are left in *rest, to be read as chains of their own. */
static op_id lower_chain(template_reader *self, slice name, slice *rest)
{
    lowering *lx = self->lx;
    op_id value = self->declares ? 0 : lower_start(self, name);
    for (;;) {
        slice after = *rest;
        if (take(&after, ".") || take(&after, "?.") || take(&after, "!.")) {
            name = take_name(&after);
            value = value ? emit_member_at(lx, value, name, offset_of(lx, name), ROLE_READ) : 0;
        } else if (take(&after, "(")) {
            bool is_empty = take(&after, ")");
            op_id any = value && !is_empty ? emit_on(lx, OP_ARGUMENT, ARGUMENT_SPREAD, 0, 0) : 0;
            value = value ? emit_call(lx, value, any ? LIST(lx, any) : 0, CALL_PLAIN) : 0;
            if (!is_empty)
                return value;
        } else {
            return value;
        }
        *rest = after;
    }
}

/* A word before a colon is a key or a directive's input, unless a condition leads to it. */
static void lower_expression(template_reader *self, slice rest)
{
    slice element = {0};
    op_id last = 0;
    for (char before = ';'; (rest = slice_trim(rest)).len;) {
        slice name = take_name(&rest), after = rest;
        if (!name.len) {
            slice mark = slice_cut(rest, 0, 1);
            skip(&rest, 1);
            if (char_is_among(*mark.ptr, "'\"`"))
                take_until(&rest, mark);
            else if (*mark.ptr == '.' || (*mark.ptr == '|' && !take(&rest, "|")))
                take_name(&rest);
            before = *mark.ptr;
            continue;
        }
        if (slice_among(name, "let as")) {
            declare_local(self, element = take_name(&rest), slice_is(name, "as") ? last : 0);
            if (take(&rest, "="))
                take_name(&rest);
        } else if (slice_starts_with(slice_trim(after), "of ")) {
            declare_local(self, element = name, 0);
        } else if (slice_is(name, "of") && (name = take_name(&rest)).len) {
            last = lower_chain(self, name, &rest);
            declare_local(self, element, last ? js_element_of(self->lx, last) : 0);
        } else if (name.len && !slice_among(name, KEYWORDS) &&
                   !(char_is_among(before, "{,;") && (take(&after, ":") || take(&after, "as ")))) {
            last = lower_chain(self, name, &rest);
        }
        before = ' ';
    }
}

/* Markup. */

static void lower_tag(template_reader *self, slice *rest)
{
    while ((*rest = slice_trim(*rest)).len && !take(rest, ">")) {
        slice name = {rest->ptr, 1}, value = {0};
        while (name.len < rest->len && !char_is_among(rest->ptr[name.len], "=> \t\r\n"))
            name.len++;
        skip(rest, name.len);
        if (take(rest, "=") && (take(rest, "\"") || take(rest, "'")))
            value = take_until(rest, (slice){rest->ptr - 1, 1});
        if (take(&name, "#") || take(&name, "let-"))
            declare_local(self, take_name(&name), 0);
        else if (char_is_among(*name.ptr, "([*"))
            lower_expression(self, value);
        else
            while (value.len)
                lower_expression(self, take_interpolation(&value));
    }
}

static void lower_block(template_reader *self, slice *rest)
{
    slice word = take_name(rest);
    word = slice_is(word, "else") ? take_name(rest) : word;
    if (slice_is(word, "let")) {
        declare_local(self, take_name(rest), 0);
        lower_expression(self, take_until(rest, SLICE(";")));
    } else if (slice_among(word, "if for switch case") && take(rest, "(")) {
        lower_expression(self, take_bracketed(rest));
    }
}

static void lower_markup(template_reader *self)
{
    for (slice rest = self->lx->text; rest.len;) {
        if (take(&rest, "<!--"))
            take_until(&rest, SLICE("-->"));
        else if (take(&rest, "{{"))
            lower_expression(self, take_until(&rest, SLICE("}}")));
        else if (take(&rest, "<"))
            lower_tag(self, &rest);
        else if (take(&rest, "@"))
            lower_block(self, &rest);
        else
            skip(&rest, 1);
    }
}

void js_lower_template(lowering *lx, const node *root)
{
    (void)root;
    op_id module = hidden(lx, emit_import(lx, SLICE(JS_TEMPLATE_MODULE), 0, false));
    op_id class = hidden(lx, emit_member_at(lx, module, SLICE(COMPONENT), 0, ROLE_TYPE));
    decl_spec spec = {.kind = DECL_VARIABLE, .flags = DECL_HIDDEN | DECL_LOCAL};
    template_reader reader = {lx, declare_typed(lx, spec, class), .declares = true};
    lower_markup(&reader);
    reader.declares = false;
    lower_markup(&reader);
    map_free(&reader.locals);
}

bool js_reads_as_template(slice start)
{
    static const char *const marks[] = {"(click)=", "[(ngModel)]", "*ngIf",
                                        "*ngFor",   "@if (",       "@for ("};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (slice_contains(start, marks[i]))
            return true;
    return false;
}

bool js_is_template(slice path)
{
    return slice_ends_with(path, ".component.html");
}

void js_export_component(lowering *lx, decl_id class)
{
    bool is_component = false;
    each_of(decorator, list_items(lx, detail_at(lx, class)->decorators)) {
        const op *o = op_at(lx, *decorator), *callee = op_at(lx, o->kind == OP_CALL ? o->a : 0);
        is_component |=
            callee->kind == OP_NAME && slice_is(builder_string(lx->out, callee->b), "Component");
    }
    decl_spec spec = {.kind = DECL_IMPORT,
                      .name = SLICE(COMPONENT),
                      .flags = DECL_EXPORT_ONLY | DECL_HIDDEN,
                      .place = PLACE_MODULE};
    if (is_component)
        declare_typed(lx, spec, emit_local(lx, class, ROLE_TYPE));
}
