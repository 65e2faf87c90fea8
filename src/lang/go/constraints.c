/* constraints.c: chooses among a package's namesakes by the build constraints of their files.
 *
 * A name is resolved for the default build: linux, amd64, the newest Go, no cgo and no other tags.
 * A file that this build leaves out is resolved for a build with the tags that it asks for. */
#include <ctype.h>

#include "base/utf8.h"
#include "lang/go/modules.h"

enum {
    MAX_CONSTRAINT = 1000 /* In bytes. It bounds the depth of an expression, too. */
};

#define UNIX_SYSTEMS \
    "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris"

static const char systems[] = UNIX_SYSTEMS " js nacl plan9 wasip1 windows zos";
static const char processors[] = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 "
                                 "ppc64le riscv64 s390x sparc64 wasm";

/* Translates `+build a,b c` to `(a&&b||c)`, and joins it to the earlier such lines with `&&`. */
static void add_old_constraint(strbuf *out, slice options)
{
    strbuf_puts(out, out->len ? "&&(" : "(");
    for (size_t i = 0; i < options.len; i++) {
        char c = options.ptr[i];
        if (c == ',')
            strbuf_puts(out, "&&");
        else if (!isspace((unsigned char)c))
            strbuf_putc(out, c);
        else if (!isspace((unsigned char)options.ptr[i + 1]))
            strbuf_puts(out, "||");
    }
    strbuf_putc(out, ')');
}

static bool take_prefix(slice *text, const char *prefix)
{
    if (!slice_starts_with(*text, prefix))
        return false;
    *text = slice_trim(slice_cut(*text, strlen(prefix), text->len));
    return true;
}

slice go_find_constraint(arena *pool, slice header)
{
    strbuf old = {0};
    slice line, found = {0};
    take_prefix(&header, UTF8_BOM);
    while (!found.len && slice_next(&header, '\n', &line)) {
        if (take_prefix(&line, "//go:build"))
            found = line;
        else if (take_prefix(&line, "//") && take_prefix(&line, "+build "))
            add_old_constraint(&old, line);
    }
    if (!found.len)
        found = slice_of(arena_strdup(pool, strbuf_slice(&old)));
    strbuf_free(&old);
    return slice_cut(found, 0, MAX_CONSTRAINT);
}

/* The builds that include a file: by its name, as in x_linux_arm.go, and by its constraint. */
typedef struct {
    slice system, processor, expression;
} requirements;

static slice take_name_suffix(slice *stem, const char *words)
{
    const char *mark = slice_find_last(*stem, '_');
    slice word = mark ? slice_cut(*stem, mark + 1 - stem->ptr, stem->len) : SLICE("");
    if (!word.len || !slice_among(word, words))
        return SLICE("");
    stem->len -= word.len + 1;
    return word;
}

static requirements requirements_by(slice name, slice expression)
{
    slice stem = path_without_extension(name);
    take_name_suffix(&stem, "test");
    requirements required = {.expression = expression};
    required.processor = take_name_suffix(&stem, processors);
    required.system = take_name_suffix(&stem, systems);
    return required;
}

static requirements requirements_of(project *p, file_id file)
{
    const char *expression = facts_metadata(p->metadata(p, file), GO_META_BUILD, 0);
    return requirements_by(path_name(p->path(p, file)), slice_of(expression ? expression : ""));
}

static slice take_tag(slice *text)
{
    size_t len = 0;
    while (len < text->len && !strchr("!&|() \t", text->ptr[len]))
        len++;
    slice tag = slice_cut(*text, 0, len);
    *text = slice_trim(slice_cut(*text, len, text->len));
    return tag;
}

typedef struct {
    slice system, processor;
    slice flipped; /* A tag that has the opposite of its default value. */
} build;

static bool has_tag(const build *b, slice tag)
{
    if (slice_equals(tag, b->system) || slice_equals(tag, b->processor))
        return true;
    if (slice_is(tag, "unix"))
        return slice_among(b->system, UNIX_SYSTEMS);
    bool by_default = slice_is(tag, "gc") || slice_starts_with(tag, "go1.");
    return by_default != slice_equals(tag, b->flipped);
}

static bool read_any(const build *b, slice *text);

static bool read_operand(const build *b, slice *text)
{
    if (take_prefix(text, "!"))
        return !read_operand(b, text);
    if (!take_prefix(text, "("))
        return has_tag(b, take_tag(text));
    bool holds = read_any(b, text);
    take_prefix(text, ")");
    return holds;
}

static bool read_all(const build *b, slice *text)
{
    bool holds = read_operand(b, text);
    while (take_prefix(text, "&&"))
        holds &= read_operand(b, text);
    return holds;
}

static bool read_any(const build *b, slice *text)
{
    bool holds = read_all(b, text);
    while (take_prefix(text, "||"))
        holds |= read_all(b, text);
    return holds;
}

static bool satisfies(const build *b, requirements required)
{
    return (!required.system.len || has_tag(b, required.system)) &&
           (!required.processor.len || has_tag(b, required.processor)) &&
           (!required.expression.len || read_any(b, &required.expression));
}

/* The build nearest to the default that includes the file: its name's platform, and one tag
 * changed. */
static build build_for(requirements required)
{
    build nearest = {required.system.len ? required.system : SLICE("linux"),
                     required.processor.len ? required.processor : SLICE("amd64"), SLICE("")};
    build trial = nearest;
    for (slice rest = required.expression; !satisfies(&trial, required);) {
        if (!rest.len)
            return nearest;
        slice tag = take_tag(&rest);
        trial = nearest;
        if (!tag.len)
            rest = slice_cut(rest, 1, rest.len);
        else if (slice_among(tag, systems))
            trial.system = tag;
        else if (slice_among(tag, processors))
            trial.processor = tag;
        else
            trial.flipped = tag;
    }
    return trial;
}

int go_build_rank(project *p, file_id from, file_id definition)
{
    build own = build_for(requirements_of(p, from));
    return 2 * !satisfies(&own, requirements_of(p, definition)) +
           go_is_test_path(p->path(p, definition));
}

static bool is_built_by_default(requirements required)
{
    build usual = build_for((requirements){0});
    return satisfies(&usual, required);
}

bool go_is_built_by_name(slice name)
{
    return slice_ends_with(name, ".go") && !char_is_among(name.ptr[0], "._") &&
           !go_is_test_path(name) && is_built_by_default(requirements_by(name, SLICE("")));
}

bool go_is_built_by_header(slice header)
{
    arena pool = {0};
    bool is_built =
        is_built_by_default((requirements){.expression = go_find_constraint(&pool, header)});
    arena_free(&pool);
    return is_built;
}
