/* Incremental equals rebuilt: every fixture and case is edited at random, and after each batch of
 * edits the graph must be the one that a cold link gives, with other threads and another order of
 * files. INCREMENTAL_SEED and INCREMENTAL_STEPS make longer runs, and FIXTURE picks by path. */
#include <ctype.h>

#include "analysis/navigate/calls.h"
#include "analysis/tests/selection.h"
#include "base/map.h"
#include "base/path.h"
#include "graph/query.h"
#include "graph/stored.h"
#include "support/fixture.h"
#include "support/suite.h"

enum {
    DEFAULT_STEPS = 25
};

static string_vec seeds;

typedef struct {
    uint64_t random;
    test_project original, files;
    string_vec touched;
    strbuf history;
} trial;

static uint32_t below(trial *t, size_t limit)
{
    t->random = hash_mix(t->random, 1);
    return limit ? t->random % limit : 0;
}

static const test_file *any_of(trial *t, const test_project *files)
{
    return &files->items[below(t, files->len)];
}

static span line_at(const char *text, uint32_t at)
{
    span line = {at, at + strcspn(text + at, "\n")};
    while (line.start && text[line.start - 1] != '\n')
        line.start--;
    line.end += text[line.end] != '\0';
    return line;
}

static span word_at(const char *text, uint32_t at)
{
    while (text[at] && !isalpha((unsigned char)text[at]))
        at++;
    span word = {at, at};
    while (word.start &&
           (isalnum((unsigned char)text[word.start - 1]) || text[word.start - 1] == '_'))
        word.start--;
    while (isalnum((unsigned char)text[word.end]) || text[word.end] == '_')
        word.end++;
    return word;
}

static void write_file(trial *t, const char *path, slice text)
{
    strbuf_printf(&t->history, "\n//- %s\n%.*s", path, SLICE_ARGS(text));
    vec_push(&t->touched, cg_strdup(path));
    project_put(&t->files, slice_of(vec_last(&t->touched)), text);
}

static void remove_file(trial *t, uint32_t index)
{
    test_file gone = t->files.items[index];
    strbuf_printf(&t->history, "\n//- %s is removed", gone.path);
    vec_push(&t->touched, gone.path);
    free(gone.text);
    t->files.items[index] = vec_last(&t->files);
    t->files.len--;
}

/* Replaces a line or a word with nothing, or with one from anywhere in the project. */
static void edit_text(trial *t)
{
    const test_file *file = any_of(t, &t->files),
                    *donor = below(t, 2) ? file : any_of(t, &t->original);
    span (*piece_at)(const char *, uint32_t) = below(t, 2) ? line_at : word_at;
    span cut = piece_at(file->text, below(t, strlen(file->text)));
    span pasted = piece_at(donor->text, below(t, strlen(donor->text)));
    if (piece_at == line_at && below(t, 2))
        cut.end = cut.start;
    else if (piece_at == line_at)
        pasted.end = pasted.start;

    strbuf text = {0};
    strbuf_puts(&text, file->text);
    strbuf_splice(&text, cut.start, cut.end,
                  slice_cut(slice_of(donor->text), pasted.start, pasted.end));
    write_file(t, file->path, strbuf_slice(&text));
    strbuf_free(&text);
}

/* To a folder and a name that the project already uses, so that imports may find it. */
static void copy_file(trial *t, bool remove_original)
{
    uint32_t index = below(t, t->files.len);
    slice folder = path_folder(slice_of(any_of(t, &t->original)->path));
    slice name = path_name(slice_of(any_of(t, &t->original)->path));
    char *path = cg_format("%.*s%s%s%.*s", SLICE_ARGS(folder), folder.len ? "/" : "",
                           below(t, 4) ? "" : "more/", SLICE_ARGS(name));
    char *text = cg_strdup(t->files.items[index].text);
    if (remove_original)
        remove_file(t, index);
    write_file(t, path, slice_of(text));
    free(path);
    free(text);
}

static void mutate(trial *t)
{
    uint32_t choice = below(t, 12);
    if (choice < 3 || !t->files.len) {
        const test_file *pristine = any_of(t, &t->original);
        write_file(t, pristine->path, slice_of(pristine->text));
    } else if (choice == 3) {
        remove_file(t, below(t, t->files.len));
    } else if (choice < 6) {
        copy_file(t, choice == 4);
    } else {
        edit_text(t);
    }
}

static graph *apply_touched(trial *t, const graph *base)
{
    VEC(graph_change) changes = {0};
    map listed = {0};
    vec_each(path, &t->touched) {
        if (!map_add(&listed, hash_text(slice_of(*path))))
            continue;
        graph_change change = {*path, NULL};
        vec_each(file, &t->files)
            if (strcmp(file->path, *path) == 0)
                change.content = project_source(file);
        vec_push(&changes, change);
    }
    graph *next = graph_apply(base, changes.items, changes.len, NULL);
    vec_each(change, &changes)
        source_release(change->content);
    vec_free(&changes);
    map_free(&listed);
    string_vec_free(&t->touched);
    return next;
}

/* What is derived from edges, of which each file's part outlives a revision. */
static void describe_function(const graph *g, symbol s, strbuf *out)
{
    call_set calls = {0};
    calls_to(g, s, &calls);
    vec_each(site, &calls.sites)
        if (site->via)
            strbuf_printf(out, "%s #%u is called via %s by %s %u\n", graph_path(g, s.file), s.decl,
                          ref_via_name(site->via), graph_path(g, site->use.file),
                          site->use.ref->op);
    call_set_free(&calls);

    test_selection chosen = {0};
    tests_select(&(test_subjects){g, {&s, 1}}, NULL, &chosen);
    vec_each(each, &chosen.tests)
        strbuf_printf(out, "%s #%u is tested by %s #%u\n", graph_path(g, s.file), s.decl,
                      graph_path(g, each->test.file), each->test.decl);
    test_selection_free(&chosen);
}

static void describe_file(const graph *g, file_id file, strbuf *out)
{
    const facts *f = graph_facts(g, file);
    strbuf_printf(out, "%s: %u calls\n", graph_path(g, file), graph_counts(g, file)->calls);
    module_list imports = graph_imports(g, file);
    for (uint32_t i = 0; i < imports.len; i++)
        strbuf_printf(out, "%s imports %d %s %s\n", graph_path(g, file), imports.items[i].kind,
                      imports.items[i].file ? graph_path(g, imports.items[i].file) : "",
                      imports.items[i].name);

    ref_list refs = graph_refs(g, file);
    for (const ref *edge = refs.items; edge < refs.items + refs.len; edge++) {
        symbol target = graph_target(g, edge);
        ck_assert(target.file || edge->kind == REF_UNRESOLVED);
        strbuf_printf(out, "%s:%u %s %s %s -> %s #%u\n", graph_path(g, file),
                      lines_line_of(&f->lines, ref_span(f, edge).start) + 1, ref_name(f, edge).ptr,
                      ref_kind_name(edge->kind), confidence_name(edge->confidence),
                      target.file ? graph_path(g, target.file) : "", target.decl);
    }
    for (decl_id id = 0; id < f->decl_count; id++) {
        use_vec uses = {0};
        if (f->decls[id].key)
            graph_uses(g, (symbol){file, id}, &uses);
        vec_each(each, &uses)
            strbuf_printf(out, "%s #%u is used by %s %u\n", graph_path(g, file), id,
                          graph_path(g, each->file), each->ref->op);
        vec_free(&uses);
        if (decl_is_callable(&f->decls[id]))
            describe_function(g, (symbol){file, id}, out);
    }
}

static char *describe(const graph *g)
{
    strbuf text = {0};
    for (uint32_t i = 0; i < graph_sources(g).len; i++)
        describe_file(g, graph_sources(g).items[i], &text);
    return strbuf_take(&text);
}

static void assert_same_graph(const graph *got, const graph *wanted, const char *seed,
                              const trial *t)
{
    char *a = describe(got), *b = describe(wanted);
    uint32_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    span x = line_at(a, at), y = line_at(b, at);
    ck_assert_msg(a[at] == b[at], "%s:\ngot    %.*s\nwanted %.*s\nafter%.2500s", seed,
                  (int)(x.end - x.start), a + x.start, (int)(y.end - y.start), b + y.start,
                  strbuf_text(&t->history));
    free(a);
    free(b);
}

static graph *rebuild(trial *t)
{
    for (uint32_t i = t->files.len; i > 1; i--) {
        test_file *other = &t->files.items[below(t, i)], last = t->files.items[i - 1];
        t->files.items[i - 1] = *other;
        *other = last;
    }
    return project_graph(&t->files, 1 + below(t, 3));
}

/* Serves the blobs of a graph in memory, as a store would. */
typedef struct {
    blob_reader reader;
    const graph *saved;
} graph_reader;

static void *read_blob(blob_reader *reader, blob_kind kind, content_key key, size_t *size)
{
    const graph *saved = ((graph_reader *)reader)->saved;
    for (file_id file = 1; file < graph_file_limit(saved); file++) {
        if (!graph_path(saved, file) ||
            !content_key_equals(graph_stored_file(saved, file).keys[kind], key))
            continue;
        slice bytes = graph_blob(saved, file, kind);
        *size = bytes.len;
        return cg_memdup(bytes.ptr, bytes.len);
    }
    return NULL;
}

/* Gives a restored graph the texts that it has not kept, as the disk would. */
typedef struct {
    supplier base;
    const test_project *files;
} text_supplier;

static bool read_text(supplier *self, const char *path, content_key key, strbuf *out)
{
    (void)key;
    vec_each(file, ((text_supplier *)self)->files)
        if (strcmp(file->path, path) == 0)
            strbuf_splice(out, 0, out->len, slice_of(file->text));
    return true;
}

static graph *restore(graph_reader *from, text_supplier *texts)
{
    VEC(stored_file) files = {0};
    for (file_id file = 1; file < graph_file_limit(from->saved); file++)
        if (graph_path(from->saved, file))
            vec_push(&files, graph_stored_file(from->saved, file));
    graph *restored;
    ck_assert_int_eq(graph_restore(&restored, files.items, files.len, &from->reader, NULL, NULL),
                     CG_OK);
    graph_set_supplier(restored, &texts->base);
    vec_free(&files);
    return restored;
}

static unsigned long setting_or(const char *variable, unsigned long fallback)
{
    const char *text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : fallback;
}

START_TEST(edits_give_the_graph_of_a_cold_link)
{
    const char *seed = seeds.items[_i];
    trial t = {.random = hash_mix(hash_text(path_name(slice_of(seed))),
                                  setting_or("INCREMENTAL_SEED", 1))};
    fixture marked = {0};
    if (slice_ends_with(slice_of(seed), ".txt"))
        fixture_read(&marked, seed);
    else
        project_read_folder(&marked.files, seed);
    t.original = marked.files;
    ck_assert_uint_gt(t.original.len, 0);
    vec_each(file, &t.original)
        project_put(&t.files, slice_of(file->path), slice_of(file->text));

    /* Starting from a restored graph puts its lazy loads under the same test. */
    graph_reader first = {{read_blob}, project_graph(&t.files, 1)};
    text_supplier texts = {project_supplier, &t.files};
    texts.base.read = read_text;
    graph *current = restore(&first, &texts);
    for (unsigned long step = setting_or("INCREMENTAL_STEPS", DEFAULT_STEPS); step--;) {
        strbuf_truncate(&t.history, 0);
        do
            mutate(&t);
        while (!below(&t, 4));
        graph *next = apply_touched(&t, current), *cold = rebuild(&t);
        assert_same_graph(next, cold, seed, &t);
        graph_release(cold);
        graph_release(current);
        current = next;
    }
    ck_assert(!graph_is_damaged(current));

    graph_release(current);
    graph_release(first.saved);
    project_free(&t.files);
    strbuf_free(&t.history);
    fixture_free(&marked);
}
END_TEST

SUITE(incremental)
{
    seeds = test_paths("fixtures/*/*.txt");
    string_vec cases = test_paths("cases/*");
    vec_append(&seeds, cases.items, cases.len);
    vec_free(&cases);
    const char *wanted = getenv("FIXTURE");
    vec_keep(path, &seeds, !wanted || strstr(*path, wanted) || (free(*path), false));
    tcase_add_loop_test(tests, edits_give_the_graph_of_a_cold_link, 0, seeds.len);
}
