/* recover_test.c: half-typed code keeps its other declarations, and an edit equals a cold parse. */
#include "base/strbuf.h"
#include "lang/extract.h"
#include "lang/survival.h"
#include "support/suite.h"

/* The text between the marks is yet to be typed. */
#define CUT_START "«"
#define CUT_END "»"

#define PYTHON(line)                                                                   \
    {                                                                                  \
        "a.py", "class A:\n    def first(self):\n        pass\n\n" line "\n\n"         \
                "    def after(self):\n        \"\"\"Doc.\"\"\"\n        return 1\n\n" \
                "def last():\n    pass\n"                                              \
    }
#define TYPESCRIPT(line)                                                                    \
    {                                                                                       \
        "a.ts", "class A {\n  first(): void {}\n" line "\n  after(): void {\n    f(`x`);\n" \
                "  }\n}\nfunction last() {}\n"                                              \
    }
#define JAVA(line)                                                                      \
    {                                                                                   \
        "A.java", "class A {\n    int n;\n" line "\n    void after() {\n        f();\n" \
                  "    }\n    class B {\n        void last() {}\n    }\n}\n"            \
    }
#define GO(line)                                                                                 \
    {                                                                                            \
        "a.go", "package a\n\n" line "\n\nfunc (t T) after() {\n\tf(`x`)\n}\n\nfunc last() {}\n" \
    }
#define RUST(line)                                                                           \
    {                                                                                        \
        "a.rs", "impl A {\n" line "\n    fn after<'a>(&'a self) {\n        f(\"x\", '{');\n" \
                "    }\n}\nfn last() {}\n"                                                   \
    }
#define CPP(line)                                                                       \
    {                                                                                   \
        "a.cc", "namespace n {\n" line "\nclass A {\n public:\n  void after() {}\n};\n" \
                "}  // namespace n\nint last() { return 0; }\n"                         \
    }

static const struct sample {
    const char *path, *text;
} samples[] = {
    PYTHON("    def m(self):\n        x = f(a, [«b])»"),
    PYTHON("    def m(self, «a):»\n        x = 1\n        return x"),
    PYTHON("    def «m(self):»\n        return 1"),
    PYTHON("    def m(self):\n        f(\"a {«b\")»"),
    PYTHON("    def m(self):\n        \"\"\"Says «so.\"\"\"»"),
    PYTHON("    def m(self):\n        x = «f(a,»\n              b)"),
    PYTHON("    def m(self):\n        x = {\n            1: a«,»\n            2: b,\n        }"),
    PYTHON("    def m(self):\n        f(\"a:«\")»"),
    PYTHON("    def na«me(self):\n        pass»"),
    TYPESCRIPT("  m() {\n    if (a) {\n      g();\n    «}»\n  }"),
    TYPESCRIPT("  m() {\n    for (let i = 0; i <« n; i++) {»\n      g(/[(]/);\n    }\n  }"),
    TYPESCRIPT("  m() {\n    g(`a ${«b}`);»\n  }"),
    TYPESCRIPT("  «m() {»\n    g();\n    if (a) {\n      g();\n    }\n  }"),
    TYPESCRIPT("  m() {\n    list.map(x => {\n      g(x);\n    «});»\n  }"),
    JAVA("    void m() {\n        g();\n    «}»"),
    JAVA("    void m() {\n        if (a) «{»\n            g();\n        }\n    }"),
    JAVA("    void m(int a,\n           int «b) {»\n        g();\n    }"),
    JAVA("    Map<K, V> m = «new Map<>();»"),
    JAVA("    /* A note.« */»"),
    GO("func m() {\n\tg(&T{«a: 1})»\n}"),
    GO("func m() {\n\tswitch x {\n\tcase 1:\n\t\tg()\n\t«}»\n}"),
    GO("func m() {\n\tg(`a«`)»\n}"),
    GO("func m() {\n\treturn «g(T{»\n\t\ta: 1,\n\t})\n}"),
    GO("func m() {\r\n\tg(\"a«\")»\r\n}"),
    GO("func (t T) na«me() {}»"),
    RUST("    pub fn na«me() {}»"),
    RUST("    fn m() {\n        g(\"a«\");»\n    }"),
    RUST("    fn m() {\n        if let Some(«x) = y {»\n            g(r#\"\"{\"#);\n        }\n    "
         "}"),
    RUST("    fn m() {\n        assert!(g(«1));»\n    }"),
    CPP("void m() {\n  g();\n«}»"),
    CPP("void m() «{»\n  g(R\"x(\")x\");\n}"),
    CPP("#define OPEN {\nvoid m() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    g(«1);»\n  "
        "}\n}"),
};

typedef struct {
    const language *lang;
    strbuf whole, typed;
    span cut;
} slip;

static slip slip_of(const struct sample *sample)
{
    const char *start = strstr(sample->text, CUT_START), *end = strstr(sample->text, CUT_END);
    slice before = {sample->text, start - sample->text}, after = slice_of(end + strlen(CUT_END));
    slice missing = slice_cut((slice){start, end - start}, strlen(CUT_START), SIZE_MAX);
    slip s = {language_for_path(slice_of(sample->path)),
              .cut = {before.len, before.len + missing.len}};
    strbuf_printf(&s.whole, "%.*s%.*s%s", SLICE_ARGS(before), SLICE_ARGS(missing), after.ptr);
    strbuf_printf(&s.typed, "%.*s%s", SLICE_ARGS(before), after.ptr);
    return s;
}

static void slip_free(slip *s)
{
    strbuf_free(&s->whole);
    strbuf_free(&s->typed);
}

static extractor *ex;

static void make_extractor(void)
{
    ex = extractor_new();
}

static void free_extractor(void)
{
    extractor_free(ex);
}

/* Decoding checks every offset and index in the facts. */
static facts *extract(const language *lang, slice text, parse_cache *cache)
{
    facts *made, *checked;
    cg_error err;
    ck_assert_msg(extract_facts(&made, ex, lang, text, cache, &err) == CG_OK, "%s", err.message);
    void *record = cg_memdup(made->record.ptr, made->record.len);
    ck_assert_msg(facts_decode(&checked, record, made->record.len, &err) == CG_OK, "%s in:\n%.*s",
                  err.message, SLICE_ARGS(text));
    facts_free(made);
    return checked;
}

START_TEST(keeps_the_other_declarations)
{
    slip s = slip_of(&samples[_i]);
    facts *whole = extract(s.lang, strbuf_slice(&s.whole), NULL);
    facts *typed = extract(s.lang, strbuf_slice(&s.typed), NULL);
    ck_assert_uint_eq(whole->first_error, 0);
    ck_assert_uint_ne(typed->first_error, 0);

    u32_vec lost = {0};
    ck_assert_uint_ge(survival_check(whole, typed, s.cut, &lost), 2);
    ck_assert_msg(!lost.len, "%s is lost from:\n%s",
                  facts_string(whole, whole->decls[lost.len ? lost.items[0] : 0].name).ptr,
                  s.typed.data);
    vec_free(&lost);
    facts_free(whole);
    facts_free(typed);
    slip_free(&s);
}
END_TEST

START_TEST(keeps_the_call_that_is_being_typed)
{
    const language *python = language_for_path(SLICE("a.py"));
    facts *file = extract(python, SLICE("def f():\n    g(h(1\n    k()\n"), NULL);
    strbuf calls = {0};
    for (op_id id = 1; id < file->op_count; id++)
        if (file->ops[id].kind == OP_NAME && file->ops[id].sub == ROLE_CALL)
            strbuf_printf(&calls, "%s@%u ", facts_string(file, file->ops[id].b).ptr,
                          file->ops[id].at);
    ck_assert_str_eq(strbuf_text(&calls), "g@13 h@15 k@23 ");
    strbuf_free(&calls);
    facts_free(file);
}
END_TEST

static void assert_equals_cold(const language *lang, slice text, parse_cache *cache)
{
    facts *edited = extract(lang, text, cache), *cold = extract(lang, text, NULL);
    ck_assert_msg(cold->first_error || slice_equals(edited->record, cold->record),
                  "an edit differs from a cold parse of:\n%.*s", SLICE_ARGS(text));
    facts_free(edited);
    facts_free(cold);
}

/* Each byte in turn is deleted and put back, in a document that was broken when it was opened. */
START_TEST(edits_equal_cold_parses)
{
    slip s = slip_of(&samples[_i]);
    parse_cache *cache = parse_cache_new();
    assert_equals_cold(s.lang, strbuf_slice(&s.typed), cache);
    for (size_t at = 0; at < s.whole.len; at++) {
        assert_equals_cold(s.lang, strbuf_slice(&s.whole), cache);
        strbuf_splice(&s.typed, 0, s.typed.len, strbuf_slice(&s.whole));
        strbuf_splice(&s.typed, at, at + 1, SLICE(""));
        assert_equals_cold(s.lang, strbuf_slice(&s.typed), cache);
    }
    parse_cache_free(cache);
    slip_free(&s);
}
END_TEST

/* Beside this error the parser reads `F.class` as a field, and reusing its tree would keep that. */
START_TEST(a_corrected_error_leaves_nothing_behind)
{
    slip s = slip_of(
        &(struct sample){"A.java", "class A {\n enum B {\n  C(1);\n  public String «toString() {»\n"
                                   "   return \"[\" + a + \":\" + b + \"]\";\n  }\n"
                                   "  @Override @D(E.F)\n  public <R, P> R f(V<R, P> v, P p) {\n"
                                   "   return v.g(this, p);\n   v |= f.h;\n  }\n"
                                   "  public B(P p, List<M> m) {\n   this(p, m, E.of(F.class));\n"
                                   "   return \"[\" + s + \"]\";\n  }\n }\n}\n"});
    for (int opened_whole = 0; opened_whole <= 1; opened_whole++) {
        parse_cache *cache = parse_cache_new();
        if (opened_whole)
            assert_equals_cold(s.lang, strbuf_slice(&s.whole), cache);
        assert_equals_cold(s.lang, strbuf_slice(&s.typed), cache);
        assert_equals_cold(s.lang, strbuf_slice(&s.whole), cache);
        parse_cache_free(cache);
    }
    slip_free(&s);
}
END_TEST

START_TEST(gives_sound_facts_for_every_prefix)
{
    slip s = slip_of(&samples[_i]);
    for (size_t len = 0; len < s.whole.len; len++)
        facts_free(extract(s.lang, slice_cut(strbuf_slice(&s.whole), 0, len), NULL));
    slip_free(&s);
}
END_TEST

SUITE(recover)
{
    tcase_add_checked_fixture(tests, make_extractor, free_extractor);
    tcase_add_loop_test(tests, keeps_the_other_declarations, 0, COUNT_OF(samples));
    tcase_add_test(tests, keeps_the_call_that_is_being_typed);
    tcase_add_loop_test(tests, edits_equal_cold_parses, 0, COUNT_OF(samples));
    tcase_add_test(tests, a_corrected_error_leaves_nothing_behind);
    tcase_add_loop_test(tests, gives_sound_facts_for_every_prefix, 0, COUNT_OF(samples));
}
