#include "api/results.h"
#include "graph/hierarchy.h"

static void write_outline_item(request *rq, symbol s)
{
    in_object(rq->out, NULL)
        write_definition_members(rq, s);
}

/* A page never ends between two symbols of one line, since the next page starts at a line. */
static void write_outline(request *rq, symbol s, uint32_t first_line)
{
    symbol_vec outline = outline_of(rq->graph, s);
    uint32_t written = 0, last_line = 0, next = 0;
    in_array(rq->out, "outline")
        vec_each(each, &outline) {
            uint32_t line = symbol_line(rq->graph, *each) - 1;
            if (line < first_line || next)
                continue;
            if (written++ < rq->limit || line == last_line)
                write_outline_item(rq, *each);
            else
                next = line + 1;
            last_line = line;
        }
    jw_int(rq->out, "total", outline.len);
    if (next)
        jw_int(rq->out, "nextOffset", next);
    vec_free(&outline);
}

/* Methods may be declared apart from their type: in Go, in an impl block, in a C++ source file. */
static void write_members_elsewhere(request *rq, symbol s)
{
    uint32_t total = 0;
    jw_object(rq->out, "elsewhere");
    in_array(rq->out, "members")
        each_listed(each, symbol_vec, graph_members, rq->graph, s)
            if (each->file != s.file && decl_is_symbol(graph_decl(rq->graph, *each)) &&
                total++ < rq->limit)
                write_outline_item(rq, *each);
    jw_int(rq->out, "total", total);
    jw_end_object(rq->out);
}

static cg_status write_lines(request *rq, symbol s, uint32_t first_line)
{
    window all = subject_lines(rq->graph, s);
    if (first_line && first_line >= all.end)
        return cg_fail(rq->err, CG_EINVAL, "`offset` is past line %u, the last of the %s", all.end,
                       s.decl ? "symbol" : "file");
    uint32_t start = MAX(all.start, first_line), end = start + MIN(rq->limit, all.end - start);
    write_source(rq, "source", s.file, start, end);
    jw_int(rq->out, "total", all.end - all.start);
    if (end < all.end)
        jw_int(rq->out, "nextOffset", end + 1);
    return CG_OK;
}

static void write_doc(request *rq, symbol s)
{
    strbuf doc = {0};
    slice text = view_text(rq->view, s.file);
    if (text.ptr)
        present_doc(&doc, graph_facts(rq->graph, s.file), s.decl, text);
    jw_slice(rq->out, "doc", strbuf_slice(&doc));
    strbuf_free(&doc);
}

static cg_status write_node(request *rq, symbol s)
{
    cg_status status = CG_OK;
    uint32_t offset = rq->offset || s.decl ? rq->offset : (uint32_t)param_int(rq, "line");
    uint32_t first_line = offset ? offset - 1 : 0;

    write_doc(rq, s);
    if (param_bool(rq, "includeCode") && !param_bool(rq, "symbolsOnly")) {
        status = write_lines(rq, s, first_line);
    } else {
        write_outline(rq, s, first_line);
        if (decl_is_class(graph_decl(rq->graph, s)))
            write_members_elsewhere(rq, s);
    }
    if (!s.decl)
        write_dependent_files(rq, s.file);
    write_gaps(rq);
    return status;
}

/* Items are nested by their lines. */
static void show_outline(page *out, json_object *outline)
{
    u32_vec open_until = {0};
    each_item(item, outline) {
        uint32_t line = member_int(item, "line"), end = member_int(item, "endLine");
        while (open_until.len && vec_last(&open_until) < MAX(end, line + 1))
            open_until.len--;
        const char *signature = member_text(item, "signature");
        page_cell(out, STYLE_NUMBER, "%u", line);
        show_cell(out, STYLE_FAINT, item,
                  member_bool(item, "generated") ? "{kind}, generated" : "{kind}");
        page_cell(out, STYLE_PLAIN, "%*s%s", (int)open_until.len * 2, "",
                  *signature ? signature : member_text(item, "name"));
        page_end_row(out);
        vec_push(&open_until, end + 1);
    }
    vec_free(&open_until);
}

static void show_members_elsewhere(page *out, json_object *elsewhere)
{
    show_heading(out, elsewhere, "{if total}Members in other files");
    show_table(out, member(elsewhere, "members"), NAME_COLUMN, PLACE_COLUMN);
    show_more(out, member_int(elsewhere, "total"), member(elsewhere, "members"));
}

static void render(page *out, json_object *result)
{
    show_subject(out, result);
    if (!member(result, "source")) {
        show(out, STYLE_PLAIN, result, "{?symbol.signature}\n");
        show(out, STYLE_PLAIN, result, "{?doc}\n");
    }
    show_source(out, member(result, "source"));
    show_outline(out, member(result, "outline"));
    show(out, STYLE_FAINT, result,
         member(result, "source") ? "Of {total} lines; the next are at offset {?nextOffset}, and "
                                    "symbolsOnly gives an outline.\n"
                                  : "Of {total} symbols; the next are at offset {?nextOffset}.\n");
    show_members_elsewhere(out, member(result, "elsewhere"));
    show_dependent_files(out, result);
    show_gaps(out, result);
}

METHOD_VIA(node, NEEDS_GRAPH, run_on_symbol, write_node, render);
