#include "analysis/tests/commands.h"

#include <ctype.h>

/* The tests of one runner in one folder. */
typedef struct {
    const test_runner *runner;
    test_plan plan;
    uint32_t left_out;
} batch;

typedef VEC(batch) batch_vec;

static void add_quoted(strbuf *out, slice word)
{
    bool is_plain = word.len;
    for (size_t i = 0; i < word.len; i++)
        is_plain &= isalnum((unsigned char)word.ptr[i]) || char_is_among(word.ptr[i], "_-./:=,+");
    strbuf_puts(out, is_plain ? "" : "'");
    for (size_t i = 0; i < word.len; i++)
        strbuf_add(out, word.ptr[i] == '\'' ? SLICE("'\\''") : slice_cut(word, i, i + 1));
    strbuf_puts(out, is_plain ? "" : "'");
}

static const char *line_of(const test_plan *plan, const word_vec *words)
{
    strbuf line = {0};
    if (plan->folder.len) {
        strbuf_puts(&line, "(cd ");
        add_quoted(&line,
                   slice_of(arena_format(plan->files->pool, "./%.*s", SLICE_ARGS(plan->folder))));
        strbuf_puts(&line, " && ");
    }
    vec_each(word, words) {
        strbuf_puts(&line, word == words->items ? "" : " ");
        add_quoted(&line, slice_of(*word));
    }
    strbuf_puts(&line, plan->folder.len ? ")" : "");
    return pool_take(plan->files->pool, &line);
}

/* False, having added nothing, if the commands are too long. */
static bool add_commands(test_commands *out, batch *self, plan_breadth breadth)
{
    bool is_wider = breadth != PLAN_TESTS && self->left_out;
    test_plan *plan = &self->plan;
    uint32_t before = out->commands.len;
    size_t bytes = 0;
    plan->breadth = breadth;
    plan->commands.len = 0;
    self->runner->write(plan);
    vec_each(words, &plan->commands) {
        pool_push(plan->files->pool, &out->commands,
                  (test_command){self->runner->name, line_of(plan, words), is_wider});
        bytes += strlen(vec_last(&out->commands).line);
    }
    if (bytes > TEST_COMMANDS_MAX_BYTES && breadth != PLAN_ALL)
        out->commands.len = before;
    return out->commands.len > before;
}

static void write_batch(test_commands *out, batch *self)
{
    if (!self->plan.tests.len || add_commands(out, self, PLAN_TESTS))
        return;
    vec_each(each, &self->plan.tests)
        each->whole = 0;
    if (!add_commands(out, self, PLAN_FILES))
        add_commands(out, self, PLAN_ALL);
}

static batch *batch_for(batch_vec *batches, const graph *g, file_id file, const runner_files *files)
{
    test_runner_finder *find = graph_ecosystem(g, file)->testing.runner_of;
    slice folder = {0};
    const test_runner *runner = find ? find(files, slice_of(graph_path(g, file)), &folder) : NULL;
    vec_each(each, batches)
        if (each->runner == runner && slice_equals(each->plan.folder, folder))
            return each;
    if (!runner)
        return NULL;
    pool_push(files->pool, batches, (batch){runner, {files, folder}});
    return &vec_last(batches);
}

/* Picks the chosen ones among all the tests of one file. */
static void pick_tests(batch *into, const graph *g, const symbol *all, const bool *is_chosen,
                       uint32_t count)
{
    const facts *f = graph_facts(g, all->file);
    slice path = slice_of(graph_path(g, all->file));
    path = slice_cut(path, into->plan.folder.len + (into->plan.folder.len > 0), path.len);
    map partial = {0};
    uint32_t before = into->plan.tests.len;
    for (uint32_t i = 0; i < count; i++) {
        into->left_out += !is_chosen[i];
        for (decl_id id = all[i].decl; !is_chosen[i] && map_add(&partial, id) && id;)
            id = f->decls[id].parent;
    }
    for (uint32_t i = 0; i < count; i++) {
        decl_id whole = all[i].decl;
        while (whole && !map_get(&partial, f->decls[whole].parent))
            whole = f->decls[whole].parent;
        if (is_chosen[i])
            pool_push(into->plan.files->pool, &into->plan.tests,
                      (picked_test){path, f, all[i].decl, whole});
    }
    map_free(&partial);

    /* A class that stands for inherited tests is asked for whole, and so are its own. */
    for (uint32_t i = before + 1; i < into->plan.tests.len; i++) {
        picked_test *each = &into->plan.tests.items[i];
        for (decl_id id = each->whole; id; id = f->decls[id].parent)
            if (id == each[-1].whole)
                each->whole = id;
    }
}

test_commands test_commands_for(const graph *g, const test_selection *chosen,
                                const runner_files *files)
{
    test_commands out = {0};
    batch_vec batches = {0};
    const symbol *all = chosen->all.items;
    bool *is_chosen = arena_alloc(files->pool, chosen->all.len);
    vec_each(each, &chosen->tests)
        is_chosen[each->place] = true;
    for (uint32_t first = 0, end; first < chosen->all.len; first = end) {
        bool has_any = false;
        for (end = first; end < chosen->all.len && all[end].file == all[first].file; end++)
            has_any |= is_chosen[end];
        batch *into = batch_for(&batches, g, all[first].file, files);
        if (into)
            pick_tests(into, g, all + first, is_chosen + first, end - first);
        else if (has_any)
            pool_push(files->pool, &out.files_left, all[first].file);
    }
    vec_each(each, &batches)
        write_batch(&out, each);
    return out;
}
