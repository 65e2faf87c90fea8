/* broken_uses.c: errors for the uses that edits since HEAD have broken, at the edited declaration
 * and at each use; and warnings at the uses that they may have broken. */
#include "analysis/review/breakage/breakage.h"
#include "graph/derived.h"
#include "server/lsp/diagnostics.h"
#include "workspace/baseline.h"

enum {
    MAX_RELATED = 100
};

/* Every open document of a revision asks, so the answer is kept with it. */
typedef struct {
    uint64_t baseline; /* The revision that it was compared with. */
    breakage_set found;
} cached_breakages;

static void *find_breakages(const graph *now, void *before)
{
    cached_breakages *self = cg_calloc(1, sizeof *self);
    graph_delta delta = graph_delta_of(before, now);
    self->baseline = graph_revision(before);
    breakages_of(&delta, &self->found);
    graph_delta_free(&delta);
    return self;
}

static void cached_breakages_free(void *data)
{
    breakage_set_free(&((cached_breakages *)data)->found);
    free(data);
}

static void report_definition(lsp_request *self, const breakage *cause)
{
    diagnostic_open(self, cause->where, SEVERITY_ERROR, "broken-callers",
                    breakage_message(self->graph, cause));
    for (uint32_t i = 0; i < MIN(cause->uses.len, MAX_RELATED); i++) {
        const broken_use *each = &cause->uses.items[i];
        diagnostic_relate(self, each->at.file, each->at.name, broken_use_note(each));
    }
    diagnostic_close(self);
}

static void report_uses(lsp_request *self, const breakage *cause, severity level, const char *code)
{
    vec_each(each, &cause->uses) {
        if (each->at.file != self->file)
            continue;
        diagnostic_open(self, each->at.name, level, code, broken_use_message(cause, each));
        if (cause->file)
            diagnostic_relate(self, cause->file, cause->where, cause->summary);
        diagnostic_close(self);
    }
}

void report_broken_uses(lsp_request *self)
{
    static const derivation kind = {find_breakages, cached_breakages_free};
    graph *before = self->view ? (graph *)baseline_graph(self->view) : NULL;
    if (!before)
        return;

    /* A commit moves HEAD and leaves the revision as it is. */
    cached_breakages *kept = graph_derived(self->graph, &kind, before);
    cached_breakages *used =
        kept->baseline == graph_revision(before) ? kept : find_breakages(self->graph, before);
    vec_each(cause, &used->found.list) {
        if (cause->file == self->file)
            report_definition(self, cause);
        report_uses(self, cause, SEVERITY_ERROR, "broken-call");
    }
    vec_each(cause, &used->found.unsure)
        report_uses(self, cause, SEVERITY_WARNING, "possibly-broken");
    if (used != kept)
        cached_breakages_free(used);
    graph_release(before);
}
