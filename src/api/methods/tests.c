/* tests.c: the method tests. */
#include "analysis/tests/commands.h"
#include "api/methods/methods.h"
#include "system/file.h"

enum {
    MAX_BUILD_FILE_BYTES = 1 << 20
};

typedef struct {
    request *rq;
    map texts; /* By the hash of the path: the text, or `missing`. */
} file_reader;

static const char *read_file(void *context, const char *path)
{
    static const char missing[] = "";
    file_reader *self = context;
    const char *text = map_get_pointer(&self->texts, hash_text(slice_of(path)));
    if (!text) {
        strbuf bytes = {0};
        const char *absolute =
            path_seen_from(&self->rq->pool, slice_of(workspace_root(self->rq->base)), path);
        char *real = NULL;
        bool is_read = file_exists(absolute) &&
                       workspace_confine(self->rq->base, &real, path, NULL) == CG_OK &&
                       file_read(&bytes, absolute, MAX_BUILD_FILE_BYTES, NULL) == CG_OK;
        free(real);
        text = is_read ? arena_strdup(&self->rq->pool, strbuf_slice(&bytes)) : missing;
        map_put_pointer(&self->texts, hash_text(slice_of(path)), text);
        strbuf_free(&bytes);
    }
    return text == missing ? NULL : text;
}

static void write_commands(request *rq, const test_selection *chosen)
{
    file_reader reader = {rq};
    test_commands found =
        test_commands_for(chosen->graph, chosen, &(runner_files){&rq->pool, read_file, &reader});
    write_each(each, rq->out, "commands", &found.commands) {
        jw_string(rq->out, "runner", each->runner);
        jw_string(rq->out, "command", each->line);
        jw_bool(rq->out, "wider", each->is_wider);
    }
    in_array(rq->out, "withoutCommand")
        vec_each(file, &found.files_left)
            jw_string(rq->out, NULL, graph_path(chosen->graph, *file));
    map_free(&reader.texts);
}

static void write_test(request *rq, const test_selection *chosen, const chosen_test *test)
{
    test_hop_vec path = {0};
    confidence weakest = test_path(chosen, test, &path);
    write_symbol_members(rq, symbol_counterpart(chosen->graph, test->test, rq->graph));
    jw_int(rq->out, "distance", path.len);
    jw_string(rq->out, "confidence", confidence_name(weakest));
    if (param_bool(rq, "why"))
        write_each(each, rq->out, "why", &path) {
            jw_string(rq->out, "use", each->use);
            write_place(rq, each->file, each->at);
            if (each->to.file)
                write_symbol(rq, "symbol", each->to);
        }
    vec_free(&path);
}

static void write_selection(request *rq, const test_subjects *changed)
{
    test_selection chosen = {0};
    tests_select(changed, rq->who.cancelled, &chosen);
    map files = {0};
    vec_each(each, &chosen.tests)
        map_add(&files, each->test.file);
    jw_int(rq->out, "suite", chosen.all.len);
    jw_int(rq->out, "files", files.len);
    write_page(each, rq, "tests", &chosen.tests)
        write_test(rq, &chosen, each);
    write_commands(rq, &chosen);

    symbol_vec untested = {0};
    vec_each(s, &changed->symbols)
        if (symbol_lacks_test(changed->graph, *s, rq->who.cancelled))
            pool_push(&rq->pool, &untested, symbol_counterpart(changed->graph, *s, rq->graph));
    in_object(rq->out, "untested")
        write_page(s, rq, "items", &untested)
            write_symbol_members(rq, *s);
    in_array(rq->out, "unplaced")
        vec_each(path, &changed->unplaced)
            jw_string(rq->out, NULL, *path);
    write_blind_spots_of(rq, rq->graph, "", BLIND_ALL & ~(1 << BLIND_FRAMEWORK));
    map_free(&files);
    test_selection_free(&chosen);
}

static void add_whole(test_subjects *out, symbol whole)
{
    each_listed(s, symbol_vec, impact_subjects, out->graph, whole)
        subjects_add_symbol(out, *s);
}

/* A name that several symbols have stands for them all, and a folder for its files. */
static cg_status add_target(request *rq, const char *typed, test_subjects *out)
{
    const graph *g = rq->graph;
    const char *path = NULL;
    bool is_path = lookup_path(LOOKUP(rq), typed, &path) == CG_OK;
    if (is_path && holds_sources(g, path)) {

        each_of(file, graph_sources(g))
            if (path_is_within(slice_of(graph_path(g, *file)), slice_of(path)))
                add_whole(out, (symbol){*file, 0});
        return CG_OK;
    }
    if (is_path &&
        file_exists(path_seen_from(&rq->pool, slice_of(workspace_root(rq->base)), path))) {
        subjects_add_file(out, rq->view, path, rq->who.cancelled);
        return CG_OK;
    }
    symbol_vec matches = {0};
    cg_status status = lookup_symbols(LOOKUP(rq), typed, 0, 0, &matches);
    vec_each(s, &matches)
        add_whole(out, *s);
    vec_free(&matches);
    return status;
}

static cg_status write_for_targets(request *rq, text_vec targets)
{
    test_subjects changed = {rq->graph};
    cg_status status = CG_OK;
    for (uint32_t i = 0; i < targets.len && status == CG_OK; i++)
        status = add_target(rq, targets.items[i], &changed);
    if (status == CG_OK)
        write_selection(rq, &changed);
    subjects_free(&changed);
    return status;
}

/* The writers read the request's graph, which is for now that of the later side. */
static cg_status write_for_change(request *rq, const review_target *target)
{
    change_review change;
    cg_status status = change_review_open(&change, &rq->who, rq->view, target, rq->err);
    if (status == CG_OK) {
        const graph *own = rq->graph;
        test_subjects changed = {0};
        change.asked.wants_paths = param_bool(rq, "why");
        review_subjects(&change.asked, &changed);
        jw_int(rq->out, "changedFiles", change.asked.files->list.len);
        rq->graph = change.asked.after;
        write_selection(rq, &changed);
        rq->graph = own;
        subjects_free(&changed);
    }
    change_review_close(&change);
    return status;
}

static cg_status run(request *rq)
{
    review_target target;
    text_vec targets = param_texts(rq, "targets");
    cg_status status = param_review_target(rq, &target);
    if (status == CG_OK && targets.len && (target.base || target.range || target.is_staged))
        return cg_fail(
            rq->err, CG_EINVAL,
            "`targets` take the place of a change: leave out `base`, `range` and `staged`");
    if (status != CG_OK)
        return status;
    return targets.len ? write_for_targets(rq, targets) : write_for_change(rq, &target);
}

static void show_summary(page *out, json_object *result)
{
    bool is_unchanged = member(result, "changedFiles") && !member_int(result, "changedFiles");
    show(out, STYLE_PLAIN, result,
         is_unchanged                   ? "No changes, so no tests to run.\n"
         : !member_int(result, "suite") ? "No tests were found in the project.\n"
         : !member_int(result, "total") ? "None of the {suite test} can reach this.\n"
                                        : "{total} of {suite test} to run, in {files file}.\n");
}

static void show_test(page *out, json_object *test)
{
    show_row(out, test, PLACE_COLUMN, NAME_COLUMN);
    each_item(each, member(test, "why"))
        show_row(
            out, each, {STYLE_FAINT, "  {path}:{line}"},
            {STYLE_FAINT, member(each, "symbol") ? "  {use} {symbol.qualifiedName}" : "  {use}"});
}

static void render(page *out, json_object *result)
{
    show_summary(out, result);
    each_item(command, member(result, "commands")) {
        show_heading(out, command,
                     member_bool(command, "wider") ? "{runner}, with more tests to keep it short"
                                                   : "{runner}");
        show(out, STYLE_PLAIN, command, "  {command}\n");
    }
    show_each(out, "No runner is known for", STYLE_PLACE, member(result, "withoutCommand"),
              "  {}\n");
    show_each(out, "Nothing leads to these, so judge them yourself", STYLE_PLACE,
              member(result, "unplaced"), "  {}\n");
    json_object *untested = member(result, "untested");
    show_list_heading(out, "Reached by no test", untested);
    show_table(out, member(untested, "items"), PLACE_COLUMN, NAME_COLUMN);
    show_window(out, untested, "items");
    show_heading(out, result, "{if total}Likeliest first");
    each_item(test, member(result, "tests"))
        show_test(out, test);
    show_window(out, result, "tests");
    show_blind_spots(out, result);
}

METHOD(tests, NEEDS_GRAPH, run, render);
