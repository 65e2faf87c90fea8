#include "lang/templates.h"

#include <ctype.h>

#include "lang/common/lower.h"
#include "lang/common/spelling.h"

enum {
    MAX_ALIASES = 64,
    MAX_INCLUDE_DEPTH = 4,
    MAX_MAPPER_STEPS = 1000000,
};

/* The names that a loop gives to the elements of something. */
typedef struct {
    slice names[MAX_ALIASES], paths[MAX_ALIASES];
    uint32_t len;
} aliases;

static void add_alias(aliases *self, slice name, slice path)
{
    if (name.len && self->len < MAX_ALIASES) {
        self->names[self->len] = name;
        self->paths[self->len++] = path;
    }
}

/* The members that start a text. */
static slice leading_path(slice text)
{
    text = slice_trim(text);
    size_t end = 0;
    while (end < text.len &&
           (isalnum((unsigned char)text.ptr[end]) || char_is_among(text.ptr[end], "_.")))
        end++;
    return slice_cut(text, 0, end);
}

static void add_place(lowering *lx, slice key, slice path, const aliases *known)
{
    if (!path.len)
        return;
    size_t at = path.ptr - lx->text.ptr;
    for (uint32_t i = known->len; i--;) {
        slice rest = path, first;
        slice_next(&rest, '.', &first);
        if (slice_equals(first, known->names[i]))
            path = FORMAT_SLICE(lx->pool, "%.*s%s%.*s", SLICE_ARGS(known->paths[i]),
                                rest.len ? "." : "", SLICE_ARGS(rest));
    }
    builder_add_metadata(lx->out, key, FORMAT_SLICE(lx->pool, "%zu %.*s", at, SLICE_ARGS(path)));
}

/* Takes what lies between the next `open` and the `close` after it. */
static bool next_between(slice *rest, const char *open, const char *close, slice *inside)
{
    const char *start = slice_find(*rest, slice_of(open));
    if (!start)
        return false;
    *rest = slice_cut(*rest, start - rest->ptr + strlen(open), rest->len);
    const char *end = slice_find(*rest, slice_of(close));
    *inside = slice_cut(*rest, 0, end ? (size_t)(end - rest->ptr) : rest->len);
    *rest = slice_cut(*rest, inside->len + strlen(close), rest->len);
    return true;
}

bool template_next_substitution(slice *rest, slice *path)
{
    bool found = next_between(rest, "${", "}", path);
    *path = found ? leading_path(*path) : *rest;
    return found;
}

static slice after(slice text, const char *word)
{
    const char *found = slice_find(text, slice_of(word));
    return slice_cut(text, found ? found - text.ptr + strlen(word) : text.len, text.len);
}

static slice quoted(slice text)
{
    text = slice_trim(text);
    slice inside = {0};
    if (text.len && char_is_among(*text.ptr, "\"'"))
        next_between(&text, (char[]){*text.ptr, 0}, (char[]){*text.ptr, 0}, &inside);
    return inside;
}

/* Pages. */

/* `x|safe` after a filter that escapes, or gives no text of its operand's, is harmless. */
static bool is_raw(slice output, bool escapes)
{
    slice filter;
    slice_next(&output, '|', &filter);
    while (slice_next(&output, '|', &filter)) {
        slice name = leading_path(filter);
        if (slice_among(name, "safe safeseq raw"))
            return true;
        if (!slice_among(name, "default lower upper title trim join capfirst truncate"))
            return false;
    }
    return !escapes;
}

static void read_statement(lowering *lx, slice inside, aliases *known, bool *escapes)
{
    inside = slice_cut(inside, slice_starts_with(inside, "-"), inside.len);
    slice word = leading_path(inside),
          rest = slice_cut(inside, word.ptr + word.len - inside.ptr, inside.len);
    if (slice_is(word, "for"))
        add_alias(known, leading_path(rest), leading_path(after(rest, " in ")));
    else if (slice_among(word, "autoescape endautoescape"))
        *escapes = !slice_among(leading_path(rest), "off false False");
    else if (slice_among(word, "include extends") && quoted(rest).len)
        add_metadata(lx, TEMPLATE_META_USES, quoted(rest));
}

static void lower_page(lowering *lx, const node *root)
{
    (void)root;
    aliases known = {.len = 0};
    bool escapes = true;
    slice rest = lx->text, inside, key = SLICE(TEMPLATE_META_RAW);
    for (; rest.len; rest = slice_cut(rest, 1, rest.len)) {
        while (rest.len > 2 && char_is_among(*rest.ptr, "{<")) {
            if (slice_starts_with(rest, "{{{") && next_between(&rest, "{{{", "}}}", &inside))
                add_place(lx, key, leading_path(inside), &known);
            else if (slice_starts_with(rest, "<%-") && next_between(&rest, "<%-", "%>", &inside))
                add_place(lx, key, slice_contains(inside, "(") ? SLICE("") : leading_path(inside),
                          &known);
            else if (slice_starts_with(rest, "{#") && next_between(&rest, "{#", "#}", &inside))
                continue;
            else if (slice_starts_with(rest, "{%") && next_between(&rest, "{%", "%}", &inside))
                read_statement(lx, inside, &known, &escapes);
            else if (!slice_starts_with(rest, "{{") || !next_between(&rest, "{{", "}}", &inside))
                break;
            else if (is_raw(inside, escapes))
                add_place(lx, key, leading_path(inside), &known);
        }
    }
}

static bool looks_like_page(slice start)
{
    return slice_contains(start, "{{") || slice_contains(start, "{%") ||
           slice_contains(start, "<%");
}

const language language_template = {
    .name = "template",
    .ecosystem = &no_ecosystem,
    .is_manifest = true,
    .extensions = ".jinja .jinja2 .j2 .njk .hbs .handlebars .ejs .tera",
    .shared_extensions = ".html",
    .recognizes = looks_like_page,
    .lower = lower_page,
};

/* MyBatis's mappers. */

typedef struct {
    lowering *lx;
    map fragments; /* The body of each `<sql>`, by its id. */
    int64_t steps_left;
} mapper;

static slice attribute(slice tag, const char *name)
{
    return quoted(after(after(tag, name), "="));
}

/* Takes the next tag that is no comment, and gives the text before it. */
static bool next_tag(slice *rest, slice *text, slice *tag)
{
    const char *start = slice_find(*rest, SLICE("<"));
    *text = slice_cut(*rest, 0, start ? (size_t)(start - rest->ptr) : rest->len);
    *rest = slice_cut(*rest, text->len, rest->len);
    *tag = SLICE("");
    if (slice_starts_with(*rest, "<![CDATA["))
        *rest = slice_cut(*rest, 1, rest->len);
    else if (slice_starts_with(*rest, "<!--"))
        *rest = after(*rest, "-->");
    else if (rest->len > 1 && (isalpha((unsigned char)rest->ptr[1]) || rest->ptr[1] == '/'))
        next_between(rest, "<", ">", tag);
    else
        *rest = slice_cut(*rest, 1, rest->len);
    return start || text->len;
}

static void read_body(mapper *m, slice id, slice body, uint32_t depth)
{
    aliases known = {.len = 0};
    for (slice text, tag; --m->steps_left > 0 && next_tag(&body, &text, &tag);) {
        for (slice path; template_next_substitution(&text, &path);)
            add_place(m->lx, id, path, &known);
        if (slice_is(leading_path(tag), "foreach"))
            add_alias(&known, attribute(tag, " item"), attribute(tag, " collection"));
        const slice *fragment =
            slice_is(leading_path(tag), "include")
                ? map_get_pointer(&m->fragments, hash_text(attribute(tag, "refid")))
                : NULL;
        if (fragment && depth < MAX_INCLUDE_DEPTH)
            read_body(m, id, *fragment, depth + 1);
    }
}

/* Reads the elements of those names: the first time fragments, and then statements. */
static void read_elements(mapper *m, const char *names)
{
    lowering *lx = m->lx;
    for (slice rest = lx->text, text, tag; next_tag(&rest, &text, &tag);) {
        slice name = leading_path(tag), id = attribute(tag, " id"), body;
        if (slice_is(name, "mapper") && slice_among(name, names))
            add_metadata(
                lx, META_PROVIDES,
                FORMAT_SLICE(lx->pool, MAPPER_LABEL, SLICE_ARGS(attribute(tag, "namespace"))));
        if (!id.len || !slice_among(name, names) || slice_ends_with(tag, "/") ||
            !next_between(&rest, "", arena_format(lx->pool, "</%.*s>", SLICE_ARGS(name)), &body))
            continue;
        if (slice_is(name, "sql"))
            map_put_pointer(&m->fragments, hash_text(id),
                            arena_memdup(lx->pool, &body, sizeof body));
        else
            read_body(m, id, body, 0);
    }
}

static void lower_mapper(lowering *lx, const node *root)
{
    (void)root;
    mapper m = {lx, .steps_left = MAX_MAPPER_STEPS};
    read_elements(&m, "mapper sql");
    read_elements(&m, "select insert update delete");
    map_free(&m.fragments);
}

static bool looks_like_mapper(slice start)
{
    return slice_contains(start, "<mapper") && slice_contains(start, "namespace");
}

const language language_mapper = {
    .name = "mapper",
    .ecosystem = &no_ecosystem,
    .is_manifest = true,
    .shared_extensions = ".xml",
    .recognizes = looks_like_mapper,
    .lower = lower_mapper,
};
