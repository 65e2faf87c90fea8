/* The values of lang/semantics.h that show in what an edit breaks. The marker fixtures cover those
 * that show in the edges. */
#include "analysis/review/breakage/breakage.h"
#include "support/project.h"
#include "support/suite.h"

/* The edit deletes the text between the brackets ‹ and ›. */
static const struct {
    const char *rule, *path, *text;
    uint32_t sure, unsure;
} edits[] = {
    {"INTERFACES_DECLARED", "A.java",
     "interface I { void run(); } class A implements I { ‹public void run() {}› }", 1, 0},
    {"INTERFACES_ABSTRACT_BASES", "a.cpp",
     "struct I { virtual void run() = 0; }; struct A : I { ‹void run() {}› };", 0, 0},
    {"INTERFACES_ABSTRACT_BASES", "a.cpp",
     "struct I { virtual void run() = 0; }; struct A : I { ‹void run() {}› };\n"
     "I *make() { return new A(); }",
     1, 0},
    {"INTERFACES_STRUCTURAL", "a.ts",
     "interface I { size: number } class A { ‹size = 1› } const i: I = new A();", 1, 0},
    {"INTERFACES_IMPLICIT", "a.go",
     "package a\ntype I interface{ Run(n int) }\ntype A struct{}\nfunc (A) Run(‹n int›) {}\n"
     "var i I = A{}\n",
     1, 0},
    {"ARGUMENTS_IGNORABLE", "a.ts", "function f(‹a: number›) {} f(1);", 1, 0},
    {"ARGUMENTS_UNCOUNTED", "a.js", "function f(‹a›) {} f(1);", 0, 0},
    {"TYPING_STATIC", "A.java",
     "class A { ‹void saveAll() {}› <T> void f(T any) { any.saveAll(); } }", 0, 0},
    {"TYPING_GRADUAL", "a.ts", "class A { ‹saveAll() {}› } function f(any) { any.saveAll(); }", 0,
     1},
    {"TYPING_DYNAMIC", "a.py", "class A:\n    ‹size = 0›\n    pass\ndef f(a: A): a.size = 1\n", 0,
     1},
    {"TYPING_DYNAMIC", "a.py", "class A:\n    ‹size = 0›\n    pass\ndef f(a: A): return a.size\n",
     1, 0},
    {"TYPING_LOOSE", "a.js", "class A { ‹size = 0;› f() { return this.size; } }", 0, 1},
};

static graph *graph_of(const char *path, const char *text, bool is_edited)
{
    const char *open = strstr(text, "‹"), *close = strstr(text, "›"), *inside = open + strlen("‹");
    char *plain = cg_format("%.*s%.*s%s", (int)(open - text), text,
                            is_edited ? 0 : (int)(close - inside), inside, close + strlen("›"));
    test_project files = {0};
    project_put(&files, slice_of(path), slice_of(plain));
    graph *g = project_graph(&files, 1);
    project_free(&files);
    free(plain);
    return g;
}

START_TEST(an_edit_breaks_what_the_language_says)
{
    graph *before = graph_of(edits[_i].path, edits[_i].text, false);
    graph *after = graph_of(edits[_i].path, edits[_i].text, true);
    graph_delta delta = graph_delta_of(before, after);
    breakage_set found = {0};
    breakages_of(&delta, &found);
    uint32_t sure = breakage_count_uses(&found.list), unsure = breakage_count_uses(&found.unsure);
    ck_assert_msg(sure == edits[_i].sure && unsure == edits[_i].unsure, "%s: %u sure and %u unsure",
                  edits[_i].rule, sure, unsure);

    breakage_set_free(&found);
    graph_delta_free(&delta);
    graph_release(after);
    graph_release(before);
}
END_TEST

SUITE(semantics)
{
    tcase_add_loop_test(tests, an_edit_breaks_what_the_language_says, 0, COUNT_OF(edits));
}
