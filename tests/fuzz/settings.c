/* settings.c: the files by which a cloned repository steers the program. */
#include <stdio.h>

#include "analysis/taint/findings.h"
#include "config/config.h"
#include "fuzz/fuzz.h"
#include "vcs/conversion.h"
#include "vcs/ignore.h"
#include "vcs/tracked.h"

static void write_file(const char *path, slice text)
{
    FILE *file = fopen(path, "w");
    if (!file || fwrite(text.ptr, 1, text.len, file) != text.len || fclose(file) != 0)
        abort();
}

static void read_as_config(slice text)
{
    config settings;
    string_vec problems = {0};
    strbuf json = {0};
    write_file(CONFIG_PROJECT_FILE, text);
    config_load(&settings, ".", &problems);
    config_write_json(&settings, &json, NULL);
    arena pool = {0};
    vec_each(line, &settings.security_rules) {
        table_row row;
        if (row_read(&row, &pool, slice_of(*line), NULL) == CG_OK)
            taint_check_row(&row, &(cg_error){0});
    }
    arena_free(&pool);
    strbuf_free(&json);
    string_vec_free(&problems);
    config_free(&settings);
}

static void read_as_ignore_file(slice text)
{
    arena pool = {0};
    const ignore_rules *rules = ignore_parse(&pool, text, 0, NULL);
    ignore_matches(rules, SLICE("src/deep/er/main.c"), false);
    ignore_matches(rules, SLICE("build"), true);
    arena_free(&pool);
}

static void read_as_git_index(slice bytes)
{
    tracked_set tracked;
    write_file("index", bytes);
    tracked_load(&tracked, &(worktree){".", ".", "."}, &(gitconfig){0}, &(cg_error){0});
    tracked_free(&tracked);
}

static void read_as_git_settings(slice text)
{
    const worktree tree = {".", ".", "."};
    write_file("config", text);
    write_file(ATTRIBUTES_FILE, text);
    gitconfig settings;
    gitconfig_load(&settings, &tree, NULL);
    attributes *rules = attributes_new(NULL, &tree, &settings);
    conversion_of(rules, &settings, "src/deep/er/main.c");
    attributes_free(rules);
    gitconfig_free(&settings);
}

void fuzz_settings(slice text)
{
    read_as_config(text);
    read_as_ignore_file(text);
    read_as_git_index(text);
    read_as_git_settings(text);
}
