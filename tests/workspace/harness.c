/* harness.c: see harness.h. */
#include "workspace/harness.h"

#include "graph/query.h"

config test_settings;

static strbuf answer;
static workspace_status last_status;

void harness_enter(void)
{
    sandbox_enter();
    config_load(&test_settings, NULL, NULL);
    test_settings.index.max_workers = 3;
}

void harness_leave(void)
{
    config_free(&test_settings);
    strbuf_free(&answer);
    workspace_status_free(&last_status);
    sandbox_leave();
}

static workspace *open_with(const char *folder, const config *settings, workspace_mode mode)
{
    workspace *opened;
    cg_error err;
    ck_assert_msg(workspace_open(&opened, folder, &settings->index, mode, &err) == CG_OK, "%s",
                  err.message);
    return opened;
}

workspace *open_workspace(const char *folder, workspace_mode mode)
{
    return open_with(folder, &test_settings, mode);
}

view *open_view(workspace *base, overlay *buffers)
{
    view *opened;
    cg_error err;
    if (view_open(&opened, base, &(view_options){.buffers = buffers}, &err) != CG_OK)
        ck_abort_msg("%s", err.message);
    return opened;
}

void write_small_project(void)
{
    sandbox_write("lib.py", "def helper():\n    pass\n");
    sandbox_write("app.py", "from lib import helper\ndef main():\n    helper()\n");
}

void write_chain(unsigned count, unsigned functions)
{
    for (unsigned i = 0; i < count; i++) {
        strbuf text = {0};
        strbuf_printf(&text, "import link%u as before\n", (i + count - 1) % count);
        for (unsigned f = 0; f < functions; f++)
            strbuf_printf(&text, "def step%u(x):\n    return before.step%u(x + %u)\n", f, f, i);
        char *path = cg_format("link%u.py", i);
        sandbox_write(path, text.data);
        free(path);
        strbuf_free(&text);
    }
}

static void add_path(const graph *g, file_id file)
{
    strbuf_printf(&answer, "%s\n", graph_path(g, file));
}

static void add_calls(const graph *g, file_id file)
{
    ref_list refs = graph_refs(g, file);
    for (uint32_t i = 0; i < refs.len; i++) {
        if (refs.items[i].kind != REF_CALL)
            continue;
        symbol target = graph_target(g, &refs.items[i]);
        if (target.file)
            strbuf_printf(&answer, "%s:%.*s>%s:%.*s\n", graph_path(g, file),
                          SLICE_ARGS(graph_name(g, (symbol){file, refs.items[i].from})),
                          graph_path(g, target.file), SLICE_ARGS(graph_name(g, target)));
    }
}

/* As a server must, it asks once more if the view turns out to be outdated. */
static const char *describe(workspace *base, overlay *buffers, void (*add)(const graph *, file_id))
{
    bool outdated = true;
    for (int attempt = 0; outdated && attempt < 2; attempt++) {
        view *seen = open_view(base, buffers);
        file_list files = graph_sources(view_graph(seen));
        strbuf_truncate(&answer, 0);
        for (uint32_t i = 0; i < files.len; i++)
            add(view_graph(seen), files.items[i]);
        outdated = view_is_outdated(seen);
        view_close(seen);
    }
    ck_assert(!outdated);
    return strbuf_text(&answer);
}

const char *files_of(workspace *base, overlay *buffers)
{
    return describe(base, buffers, add_path);
}

const char *calls_of(workspace *base, overlay *buffers)
{
    return describe(base, buffers, add_calls);
}

char *cold_calls_of(const char *folder)
{
    config settings;
    config_copy(&settings, &test_settings);
    config_set(&settings, "indexStore", sandbox_path("cold-store"), NULL);
    workspace *cold = open_with(folder, &settings, WORKSPACE_ONE_SHOT);
    char *calls = cg_strdup(calls_of(cold, NULL));
    workspace_release(cold);
    sandbox_run("rm -rf '%s'", settings.index.store);
    config_free(&settings);
    return calls;
}

const workspace_status *status_of(workspace *base)
{
    workspace_status_free(&last_status);
    workspace_get_status(base, &last_status);
    return &last_status;
}
