#include "config/config.h"
#include "support/sandbox.h"
#include "support/suite.h"
#include "system/file.h"

#define USER_FILE "../home/.config/codegraph-ls/config.json"

static config settings;
static string_vec problems;

static void load(void)
{
    config_free(&settings);
    string_vec_free(&problems);
    config_load(&settings, sandbox_path("project"), &problems);
}

static void apply(const char *json)
{
    json_object *object = json_tokener_parse(json);
    ck_assert_ptr_nonnull(object);
    config_apply_from(&settings, NULL, object, "editor", &problems);
    json_object_put(object);
}

START_TEST(every_default_is_a_valid_value)
{
    config_init(&settings);
    for (const config_key *key = config_keys; key->name; key++)
        ck_assert_msg(config_set(&settings, key->name, key->initial, NULL) == CG_OK, "%s",
                      key->name);
    ck_assert_uint_eq(settings.index.debounce_ms, 600);
    ck_assert_uint_eq(settings.index_mode, INDEX_MODERATE);
}
END_TEST

START_TEST(each_layer_overrides_the_one_before)
{
    sandbox_write(USER_FILE, "{\"maxFiles\": 1, \"maxWorkers\": 7}");
    load();
    ck_assert_uint_eq(settings.index.max_files, 1);
    sandbox_write(CONFIG_PROJECT_FILE, "{\"maxFiles\": 2}");
    load();
    ck_assert_uint_eq(settings.index.max_files, 2);
    setenv("CODEGRAPH_LS_MAX_FILES", "3", true);
    setenv("CODEGRAPH_LS_DAEMON", "0", true);
    setenv("CODEGRAPH_LS_EXCLUDE", "a/, *.min.js", true);
    load();
    ck_assert_uint_eq(settings.index.max_files, 3);
    apply("{\"maxFiles\": 4.0, \"maxWorkers\": null, \"include\": {}}");
    ck_assert_uint_eq(settings.index.max_files, 4);

    ck_assert_uint_eq(settings.index.max_workers, 7);
    ck_assert(!settings.daemon);
    ck_assert_str_eq(settings.index.exclude.items[1], "*.min.js");
    ck_assert_str_eq(settings.index.store, sandbox_path("store"));
    ck_assert_uint_eq(problems.len, 0);
}
END_TEST

static const char *const as_typed[] = {
    "\xEF\xBB\xBF{\r\n\t\"maxFiles\": 9\r\n}",
    "// Ours.\n{\"maxFiles\": 9, /* enough */ \"exclude\": [\"a\",],} // end",
    "{\"$schema\": \"schema.json\", \"maxFiles\": 9}\n\n",
};

START_TEST(takes_a_file_as_people_type_it)
{
    sandbox_write(USER_FILE, _i ? "" : "// Nothing yet.");
    sandbox_write(CONFIG_PROJECT_FILE, as_typed[_i]);
    load();
    ck_assert_msg(!problems.len, "%s", problems.items[0]);
    ck_assert_uint_eq(settings.index.max_files, 9);
}
END_TEST

static const struct {
    const char *file, *problem;
} faults[] = {
    {"{\"colour\": 1}", "unknown key \"colour\""},
    {"{\"maxfiles\": 1}", "it is spelled maxFiles"},
    {"{\"maxFiles\": \"many\"}", "maxFiles must be a whole number from 1 to"},
    {"{\"maxFiles\": -1}", "not -1"},
    {"{\"maxFiles\": 1.5}", "not 1.5"},
    {"{\"indexMode\": \"slow\"}", "indexMode must be one of (fast moderate full)"},
    {"{\"navigation\": 0}", "navigation must be true or false"},
    {"{\"exclude\": [1]}", "exclude must be a list of strings"},
    {"{\"indexStore\": \"here\"}", "a project may not set indexStore"},
    {"{\"allowedProjectRoots\": [\"/\"]}", "a project may not set allowedProjectRoots"},
    {"{\n\n\"maxFiles\" 1}", "line 3 is not valid JSON"},
    {"{\"maxFiles\": 9} /* open", "not valid JSON: unexpected end of data"},
    {"{\"exclude\": [\"a\" /* open ]}", "not valid JSON: unexpected end of data"},
    {"3", "must be a JSON object"},
};

START_TEST(a_fault_names_itself_and_changes_nothing)
{
    strbuf before = {0}, after = {0};
    load();
    config_write_json(&settings, &before, NULL);
    sandbox_write(CONFIG_PROJECT_FILE, faults[_i].file);
    load();
    config_write_json(&settings, &after, NULL);
    ck_assert_uint_eq(problems.len, 1);
    ck_assert_msg(strstr(problems.items[0], faults[_i].problem), "%s", problems.items[0]);
    ck_assert_ptr_nonnull(strstr(problems.items[0], CONFIG_PROJECT_FILE));
    ck_assert_str_eq(before.data, after.data);
    strbuf_free(&before);
    strbuf_free(&after);
}
END_TEST

START_TEST(bad_variables_name_themselves)
{
    setenv("CODEGRAPH_LS_MAX_FILES", "3x", true);
    setenv("CODEGRAPH_LS_MAXFILES", "3", true);
    load();
    ck_assert_uint_eq(problems.len, 2);
    ck_assert_ptr_nonnull(strstr(problems.items[0], "CODEGRAPH_LS_MAX_FILES: maxFiles must be"));
    ck_assert_ptr_nonnull(strstr(problems.items[1], "CODEGRAPH_LS_MAXFILES"));
}
END_TEST

START_TEST(survives_a_copy_and_a_trip_through_json)
{
    sandbox_write(USER_FILE, "{\"allowedProjectRoots\": [\"~/work\"], \"indexMode\": \"full\"}");
    load();
    config copy;
    config_copy(&copy, &settings);
    config_free(&settings);
    strbuf json = {0};
    config_write_json(&copy, &json, NULL);
    config_init(&settings);
    apply(json.data);
    ck_assert_uint_eq(problems.len, 0);
    ck_assert_uint_eq(settings.index_mode, INDEX_FULL);
    ck_assert_str_eq(settings.index.allowed_project_roots.items[0], sandbox_path("home/work"));
    config_free(&copy);
    strbuf_free(&json);
}
END_TEST

START_TEST(the_schema_and_the_manual_have_every_key)
{
    strbuf text = {0};
    config_write_schema(&text, NULL);
    json_object *schema = json_tokener_parse(text.data);
    ck_assert(file_read(&text, TESTS_DIR "/../docs/reference/configuration.md", SIZE_MAX, NULL) ==
              CG_OK);
    for (const config_key *key = config_keys; key->name; key++) {
        ck_assert(json_object_object_get(json_object_object_get(schema, "properties"), key->name));
        char *row = cg_format("| `%s` | %s | %s |", key->name,
                              *key->initial ? key->initial : "none", key->description);
        ck_assert_msg(strstr(text.data, row), "the manual lacks: %s", row);
        free(row);
    }
    json_object_put(schema);
    strbuf_free(&text);
}
END_TEST

SUITE(config)
{
    tcase_add_checked_fixture(tests, sandbox_enter, sandbox_leave);
    tcase_add_test(tests, every_default_is_a_valid_value);
    tcase_add_test(tests, each_layer_overrides_the_one_before);
    tcase_add_loop_test(tests, takes_a_file_as_people_type_it, 0, COUNT_OF(as_typed));
    tcase_add_loop_test(tests, a_fault_names_itself_and_changes_nothing, 0, COUNT_OF(faults));
    tcase_add_test(tests, bad_variables_name_themselves);
    tcase_add_test(tests, survives_a_copy_and_a_trip_through_json);
    tcase_add_test(tests, the_schema_and_the_manual_have_every_key);
}
