/* architecture_diagram.c: packages and their dependencies, in the notations of drawing tools. */
#include <ctype.h>

#include "api/methods/methods.h"

/* Mermaid 11 refuses over 500 edges or 50,000 characters, and layout is slow well before that.
 * These limits also keep a diagram under the default maxOutputChars, which would cut it. */
enum {
    MAX_EDGES = 200,
    MAX_LABEL_BYTES = 160,
};

typedef struct {
    const char *name, *start, *end;
    const char *label_start, *label_end;
    const char *entity;    /* What starts a character's number. */
    const char *backslash; /* Graphviz reads escapes after it has put in the numbered characters. */
    const char *down, *up, *up_end;
} notation;

static const notation mermaid = {
    .name = "mermaid",
    .start = "flowchart TD\n",
    .end = "",
    .label_start = "[\"",
    .label_end = "\"]",
    .entity = "#",
    .backslash = "#92;",
    .down = "-->",
    .up = "-.->",
    .up_end = "",
};

static const notation dot = {
    .name = "dot",
    .start = "digraph packages {\n",
    .end = "}\n",
    .label_start = " [shape=box, label=\"",
    .label_end = "\"]",
    .entity = "&#",
    .backslash = "\\\\",
    .down = "->",
    .up = "->",
    .up_end = " [style=dashed]",
};

/* Mermaid may read a label as Markdown, in which even `_` means something. */
static bool is_plain(unsigned char c)
{
    return isalnum(c) || c & 0x80 || c == '/' || c == '.' || c == '-';
}

/* The longest end of `name` that fits a label, in whole characters. */
static slice end_that_fits(slice name)
{
    size_t start = name.len, bytes = 0;
    for (size_t at = name.len; at--;) {
        bytes += is_plain(name.ptr[at]) ? 1 : strlen("&#127;");
        if (bytes > MAX_LABEL_BYTES)
            break;
        if ((name.ptr[at] & 0xC0) != 0x80)
            start = at;
    }
    return slice_cut(name, start, name.len);
}

static void write_package(strbuf *text, const notation *in, uint32_t index, slice name)
{
    slice shown = end_that_fits(name);
    strbuf_printf(text, "  p%u%s%s", index, in->label_start, shown.len < name.len ? "…" : "");
    for (size_t at = 0; at < shown.len; at++) {
        if (is_plain(shown.ptr[at]))
            strbuf_putc(text, shown.ptr[at]);
        else if (shown.ptr[at] == '\\')
            strbuf_puts(text, in->backslash);
        else
            strbuf_printf(text, "%s%d;", in->entity, shown.ptr[at]);
    }
    strbuf_printf(text, "%s\n", in->label_end);
}

static void write_omission(strbuf *text, const notation *in, const char *what, uint32_t count)
{
    if (count)
        strbuf_printf(text, "  %s%s%u more %s%s\n", what, in->label_start, count, what,
                      in->label_end);
}

static void write_diagram(strbuf *out, const structure *s, const notation *in)
{
    strbuf text = {0};
    strbuf_puts(&text, in->start);
    for (uint32_t i = 0; i < s->count; i++)
        write_package(&text, in, i, structure_name(s, i));
    write_omission(&text, in, "packages", s->omitted);

    dependency_vec edges = structure_dependencies(s);
    write_omission(&text, in, "dependencies", edges.len - MIN(edges.len, MAX_EDGES));
    edges.len = MIN(edges.len, MAX_EDGES);
    vec_each(edge, &edges)
        strbuf_printf(&text, "  p%u %s p%u%s\n", edge->from, edge->is_upward ? in->up : in->down,
                      edge->to, edge->is_upward ? in->up_end : "");
    strbuf_puts(&text, in->end);
    jw_slice(out, in->name, strbuf_slice(&text));
    vec_free(&edges);
    strbuf_free(&text);
}

void write_diagrams(request *rq, const structure *s)
{
    if (param_selects(rq, "aspects", mermaid.name, false))
        write_diagram(rq->out, s, &mermaid);
    if (param_selects(rq, "aspects", dot.name, false))
        write_diagram(rq->out, s, &dot);
}
