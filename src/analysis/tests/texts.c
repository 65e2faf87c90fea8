/* texts.c: a string may name a member, a symbol, a module, a file or a route. */
#include "analysis/tests/steps.h"

#include <ctype.h>

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte & 0x80;
}

static bool starts_word(slice name, size_t at)
{
    return name.ptr[at - 1] == '_'
               ? name.ptr[at] != '_'
               : isupper((unsigned char)name.ptr[at]) && !isupper((unsigned char)name.ptr[at - 1]);
}

static slice without_underscores(slice name)
{
    while (slice_starts_with(name, "_"))
        name = slice_cut(name, 1, name.len);
    while (slice_ends_with(name, "_"))
        name.len--;
    return name;
}

slice first_word(slice name)
{
    name = without_underscores(name);
    size_t end = 1;
    while (end < name.len && !starts_word(name, end))
        end++;
    return without_underscores(slice_cut(name, 0, end));
}

slice last_word(slice name)
{
    name = without_underscores(name);
    size_t start = name.len ? name.len - 1 : 0;
    while (start && !starts_word(name, start))
        start--;
    return slice_cut(name, start, name.len);
}

/* Takes the next run of bytes that are not among `separators`. False at the end. */
static bool next_part(slice *rest, const char *separators, slice *part)
{
    size_t start = 0;
    while (start < rest->len && char_is_among(rest->ptr[start], separators))
        start++;
    size_t end = start;
    while (end < rest->len && !char_is_among(rest->ptr[end], separators))
        end++;
    *part = slice_cut(*rest, start, end);
    *rest = slice_cut(*rest, end, rest->len);
    return part->len;
}

static bool is_dotted_name(slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_name_byte(text.ptr[i]) && !char_is_among(text.ptr[i], ".:#-"))
            return false;
    return true;
}

static void add_names(step_maker *self, step made, slice text)
{
    slice part, last = {0};
    for (slice rest = text; next_part(&rest, ".:#", &part); last = part) {
        made.to = text_term(self, TERM_WORD, part);
        add_step(self, made);
        made.to = part.len < text.len ? text_term(self, TERM_DOTTED, part) : made.to;
        add_step(self, made);
    }
    if (last.len && last.len < text.len) {
        made.to = text_term(self, TERM_GLOBAL, last);
        add_step(self, made);
    }
}

static void add_path(step_maker *self, step made, slice text)
{
    slice part;
    for (slice rest = text; next_part(&rest, "/\\?#", &part);) {
        made.to = text_term(self, TERM_PATH_PART, part);
        add_step(self, made);
        const char *dot = slice_find_last(part, '.');
        if (dot) {
            made.to = text_term(self, TERM_EXTENSION, slice_cut(part, dot - part.ptr, part.len));
            add_step(self, made);
        }
    }
    if (slice_starts_with(text, "/") || slice_starts_with(text, "http")) {
        made.to = lone_term(self, TERM_URL);
        add_step(self, made);
    }
}

/* A path is placed at the call that takes it, so that a route's own is known by its place. */
void add_text_steps(step_maker *self, term_id owner, op_id id)
{
    const op *o = &self->f->ops[id];
    slice text = facts_string(self->f, o->b);
    step made = {owner, .at = o->at, .kind = STEP_NAME, .confidence = CONFIDENCE_POSSIBLE};
    if (!text.len || self->parts[id] & PART_LABEL)
        return;
    slice fixed = slice_cut(text, 0, strcspn(text.ptr, "%{"));
    if (is_dotted_name(fixed) && (fixed.len == text.len || slice_ends_with(fixed, ".")))
        add_names(self, made, fixed);
    made.at = self->calls[id] ? self->f->ops[self->calls[id]].at : o->at;
    const char *space = slice_find_last(text, ' ');
    if (space && slice_starts_with(slice_cut(text, space + 1 - text.ptr, text.len), "/"))
        add_path(self, made, slice_cut(text, space + 1 - text.ptr, text.len));
    else if (strpbrk(text.ptr, "./") && (!space || slice_starts_with(text, "/")))
        add_path(self, made, text);
}
