#include <inttypes.h>
#include <math.h>

#include "analysis/audit/dimensions.h"
#include "analysis/navigate/present.h"
#include "analysis/structure/hotspots.h"
#include "analysis/structure/roles.h"

const dimension *const audit_dimensions[] = {
    &dimension_security,
    &dimension_complexity,
    &dimension_size,
    &dimension_duplication,
    &dimension_dead_code,
    &dimension_coupling,
    &dimension_cycles,
    &dimension_test_reach,
    &dimension_documentation,
    &dimension_churn,
    &dimension_swallowed_errors,
    &dimension_debt_markers,
    NULL,
};

void audit_choose_files(audit *self, const char *scope)
{
    own_files(self->view, scope, &self->files);
    self->is_audited = cg_calloc(graph_file_limit(self->graph) + 1, sizeof *self->is_audited);
    vec_each(file, &self->files) {
        self->is_audited[*file] = true;
        self->lines += graph_counts(self->graph, *file)->lines;
    }
    each_listed(file, u32_vec, own_files, self->view, "")
        if (!self->is_audited[*file])
            vec_push(&self->project, *file);
    vec_append(&self->project, self->files.items, self->files.len);
}

void audit_free(audit *self)
{
    vec_free(&self->files);
    vec_free(&self->project);
    free(self->is_audited);
}

bool audit_covers(const audit *self, symbol s)
{
    const facts *f = graph_facts(self->graph, s.file);
    const decl *decls = f->decls;
    if (decl_is_unwritten(f, s.decl))
        return false;
    for (decl_id id = s.decl; id; id = decls[id].parent)
        if (decls[id].flags & DECL_TEST)
            return file_is_test(self->graph, s.file);
    return true;
}

static bool is_audited_function(const audit *self, symbol s)
{
    return decl_is_measured(graph_facts(self->graph, s.file), s.decl) && audit_covers(self, s);
}

void audit_functions(const audit *self, symbol_vec *out)
{
    vec_each(file, &self->files)
        for (symbol s = {*file, 1}; s.decl < graph_facts(self->graph, *file)->decl_count; s.decl++)
            if (is_audited_function(self, s))
                vec_push(out, s);
}

void audit_outer_functions(const audit *self, file_id file, symbol_vec *out)
{
    const facts *f = graph_facts(self->graph, file);
    for (op_id id = 1; id < f->op_count; id++) {
        symbol s = {file, f->ops[id].a};
        if (f->ops[id].kind == OP_ENTER && is_audited_function(self, s)) {
            vec_push(out, s);
            id = MAX(id, facts_detail(f, s.decl)->last_op);
        }
    }
}

void measure_add(measure *self, file_id file, uint32_t at, uint64_t weight, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = cg_vformat(format, args);
    va_end(args);
    vec_push(&self->places,
             (audit_place){file, at, weight, arena_strdup(&self->pool, slice_of(message))});
    free(message);
}

void measure_add_symbol(measure *self, const graph *g, symbol s, uint64_t weight,
                        const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *predicate = cg_vformat(format, args);
    va_end(args);
    measure_add(self, s.file, graph_decl(g, s)->at, weight, "%s %s",
                present_full_name(&self->pool, g, s), predicate);
    free(predicate);
}

void measure_share(measure *self, uint64_t part, uint64_t whole, const char *things)
{
    if (!whole) {
        self->unmeasured = arena_format(&self->pool, "there are no %s", things);
        return;
    }

    /* Rounding never turns a few into none, or most into all. */
    double tenths = round(1000.0 * part / whole);
    self->figure = MIN(MAX(tenths, part > 0), 1000 - (part < whole)) / 10;
    self->detail = arena_format(&self->pool, "%" PRIu64 " of %" PRIu64 " %s", part, whole, things);
}

static int compare_places(const void *left, const void *right, void *g)
{
    const audit_place *a = left, *b = right;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    if (a->file != b->file)
        return strcmp(graph_path(g, a->file), graph_path(g, b->file));
    return a->at != b->at ? COMPARE(a->at, b->at) : strcmp(a->message, b->message);
}

void audit_measure(const audit *self, const dimension *which, measure *out)
{
    which->compute(self, out);
    vec_sort_with(&out->places, compare_places, (void *)self->graph);
}

void measure_free(measure *self)
{
    vec_free(&self->places);
    arena_free(&self->pool);
}
