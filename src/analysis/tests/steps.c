#include "analysis/tests/steps.h"

#include "analysis/structure/roles.h"
#include "graph/derived.h"

uint64_t key_of_symbol(term_role role, file_id file, uint32_t decl_key)
{
    return hash_mix(role, (uint64_t)file << 32 | decl_key);
}

uint64_t key_of_hash(term_role role, const ecosystem *rules, uint64_t hash)
{
    return hash_mix(role + (role < TERM_PATH_PART ? (uintptr_t)rules << 8 : 0), hash);
}

static term_id intern(step_maker *self, term made)
{
    uint64_t *id = map_slot(&self->term_ids, made.key);
    if (!*id) {
        *id = self->out->terms.len;
        vec_push(&self->out->terms, made);
    }
    self->out->terms.items[*id].own |= made.own;
    return *id;
}

term_id own_term(step_maker *self, term_role role, decl_id id)
{
    uint64_t key = key_of_symbol(role, self->file, self->f->decls[id].key);
    return intern(self,
                  (term){key, role == TERM_RUNS || role == TERM_INHERITED ? id + 1 : 0, role});
}

term_id target_term(step_maker *self, term_role role, const ref *edge)
{
    if (edge->target_file != self->file)
        vec_push(&self->out->files, edge->target_file);
    return intern(self, (term){key_of_symbol(role, edge->target_file, edge->target_key), 0, role});
}

term_id hash_term(step_maker *self, term_role role, uint64_t hash)
{
    return intern(self, (term){key_of_hash(role, self->rules, hash), 0, role});
}

void add_step(step_maker *self, step made)
{
    uint64_t ends =
        hash_mix((uint64_t)made.from << 32 | made.to, (uint64_t)made.gate << 8 | made.kind);
    if (made.from != made.to && map_add(&self->taken, ends))
        vec_push(&self->out->steps, made);
}

void join_terms(step_maker *self, term_id from, term_id gate, term_id to, step_kind kind)
{
    bool is_guess = kind == STEP_NAME || kind == STEP_LIBRARY;
    add_step(self, (step){from, to, gate, .kind = kind,
                          .confidence = is_guess ? CONFIDENCE_POSSIBLE : CONFIDENCE_INFERRED});
}

void add_fallback(step_maker *self, term_id from, term_id gate, term_id to)
{
    add_step(self, (step){from, to, gate, 0, STEP_LIBRARY, CONFIDENCE_POSSIBLE, true});
}

static void *make_steps(const graph *g, void *context)
{
    file_id file = *(file_id *)context;
    step_maker self = {g,
                       file,
                       graph_facts(g, file),
                       graph_ecosystem(g, file),
                       &graph_frameworks(g, file)->runtime,
                       graph_semantics(g, file),
                       file_is_test(g, file),
                       cg_calloc(1, sizeof(file_steps))};
    self.parts = cg_calloc(self.f->op_count, sizeof *self.parts);
    self.calls = cg_calloc(self.f->op_count, sizeof *self.calls);
    vec_push(&self.out->terms, (term){0});
    self.out->module = own_term(&self, TERM_RUNS, 0);
    add_code_steps(&self);
    add_declaration_steps(&self);
    add_module_steps(&self);
    u32_vec_sort_unique(&self.out->files);
    map_free(&self.term_ids);
    map_free(&self.taken);
    map_free(&self.member_names);
    free(self.parts);
    free(self.calls);
    return self.out;
}

static void free_steps(void *data)
{
    file_steps *self = data;
    vec_free(&self->terms);
    vec_free(&self->steps);
    vec_free(&self->tests);
    vec_free(&self->files);
    vec_free(&self->indirect_calls);
    free(self);
}

const file_steps *steps_of(const graph *g, file_id file)
{
    static const derivation steps = {make_steps, free_steps};
    return graph_file_derived(g, file, &steps, &file);
}
