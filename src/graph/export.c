#include "graph/export.h"

#include "base/json_writer.h"
#include "graph/query.h"

enum {
    MAX_POSSIBLE_TARGETS = 8
};

static void write_edge(const graph *g, use call, symbol target, confidence level, strbuf *out)
{
    const facts *from = graph_facts(g, call.file);
    position at = lines_position(&from->lines, ref_span(from, call.ref).start, COLUMNS_CODE_POINTS);
    jw_object(out, NULL);
    jw_string(out, "path", graph_path(g, call.file));
    jw_int(out, "line", at.line + 1);
    jw_int(out, "column", at.column + 1);
    jw_slice(out, "name", ref_name(from, call.ref));
    name_place to = symbol_spelling(g, target);
    jw_string(out, "targetPath", graph_path(g, to.file));
    jw_int(out, "targetLine", graph_line(g, to.file, to.name.start));
    jw_string(out, "confidence", confidence_name(level));
    jw_end_object(out);
    strbuf_putc(out, '\n');
}

void graph_export_calls(const graph *self, file_id file, strbuf *out)
{
    const facts *f = graph_facts(self, file);
    ref_list refs = graph_refs(self, file);
    u64_vec by_place = {0};
    for (uint32_t i = 0; i < refs.len; i++) {
        ref_kind kind = refs.items[i].kind;
        if ((kind == REF_CALL || kind == REF_INDIRECT || kind == REF_UNRESOLVED) &&
            !(f->ops[refs.items[i].op].flags & OP_GENERATED))
            vec_push(&by_place, (uint64_t)f->ops[refs.items[i].op].at << 32 | i);
    }
    u64_vec_sort_unique(&by_place);

    symbol_vec targets = {0};
    vec_each(each, &by_place) {
        use call = {file, &refs.items[(uint32_t)*each]};
        bool is_resolved = call.ref->kind == REF_CALL;
        targets.len = 0;
        if (is_resolved)
            vec_push(&targets, graph_target(self, call.ref));
        else
            graph_possible_targets(self, call, &targets);
        for (uint32_t i = 0; i < targets.len && targets.len <= MAX_POSSIBLE_TARGETS; i++)
            if (targets.items[i].file)
                write_edge(self, call, targets.items[i],
                           is_resolved ? call.ref->confidence : CONFIDENCE_POSSIBLE, out);
    }
    vec_free(&targets);
    vec_free(&by_place);
}
