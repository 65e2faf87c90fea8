/* go_test.c: what a marker fixture cannot say of Go: flags, and who implements an interface. */
#include "base/strbuf.h"
#include "graph/hierarchy.h"
#include "support/project.h"
#include "support/suite.h"

static const char program[] = "package main\n"
                              "import \"testing\"\n"
                              "type Reader interface{ Read(n int) }\n"
                              "type Stream interface { Reader; Close() }\n"
                              "type File struct{}\n"
                              "func (*File) Read(int) {}\n"
                              "func (*File) Close() {}\n"
                              "type Pipe struct{ *File }\n"
                              "type Book struct{}\n"
                              "func (Book) Read(title string) {}\n"
                              "type Tap struct{}\n"
                              "func (Tap) Read(n int) {}\n"
                              "func main() {}\n"
                              "func init() {}\n"
                              "func Helper() {}\n"
                              "//export callback\n"
                              "func callback() {}\n"
                              "func TestRead(t *testing.T) {}\n"
                              "func Testament(t *testing.T) {}\n"
                              "func ExampleFile() {}\n";

static graph *linked;

static void link_program(void)
{
    test_project files = {0};
    project_put(&files, SLICE("main.go"), slice_of(program));
    linked = project_graph(&files, 1);
    project_free(&files);
}

static void release_program(void)
{
    graph_release(linked);
}

/* The first declaration of that name. */
static symbol named(const char *name)
{
    symbol_vec found = {0};
    graph_named(linked, slice_of(name), &found);
    ck_assert_uint_ge(found.len, 1);
    symbol first = found.items[0];
    vec_free(&found);
    return first;
}

typedef void relation(const graph *self, symbol subject, symbol_vec *out);

/* A method stands for its type. */
static void assert_related(relation *related, const char *subject, const char *expected)
{
    symbol_vec found = {0};
    related(linked, named(subject), &found);
    strbuf names = {0};
    vec_each(each, &found) {
        bool is_method = graph_decl(linked, *each)->kind == DECL_METHOD;
        slice name = graph_name(linked, is_method ? graph_owner(linked, *each) : *each);
        strbuf_printf(&names, "%s%.*s", names.len ? " " : "", SLICE_ARGS(name));
    }
    ck_assert_str_eq(strbuf_text(&names), expected);
    strbuf_free(&names);
    vec_free(&found);
}

START_TEST(types_implement_interfaces_by_their_methods)
{
    assert_related(graph_supertypes, "File", "Reader Stream");
    assert_related(graph_supertypes, "Pipe", "File Reader Stream");
    assert_related(graph_supertypes, "Tap", "Reader");
    assert_related(graph_supertypes, "Book", "");
    assert_related(graph_subtypes, "Stream", "File");
    assert_related(graph_overriders, "Read", "File Tap");
}
END_TEST

static const struct {
    const char *name;
    decl_flags flags;
} roles[] = {
    {"main", DECL_ENTRY},    {"init", DECL_ENTRY},       {"callback", DECL_ENTRY},
    {"TestRead", DECL_TEST}, {"ExampleFile", DECL_TEST}, {"Testament", 0},
    {"Helper", 0},           {"Close", DECL_PUBLIC},
};

START_TEST(marks_what_is_called_from_outside)
{
    decl_flags flags = graph_decl(linked, named(roles[_i].name))->flags;
    ck_assert_uint_eq(flags & (DECL_ENTRY | DECL_TEST | DECL_PUBLIC), roles[_i].flags);
}
END_TEST

SUITE(go)
{
    tcase_add_checked_fixture(tests, link_program, release_program);
    tcase_add_test(tests, types_implement_interfaces_by_their_methods);
    tcase_add_loop_test(tests, marks_what_is_called_from_outside, 0, COUNT_OF(roles));
}
