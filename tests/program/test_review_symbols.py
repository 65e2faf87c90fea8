"""`review` reports all the code that changed, and no other."""
import pytest
from project import Project
from test_review import changes, review

# Per language: what a file starts with, then a pattern for a function, and what it ends with.
NEIGHBOURS = {
    "a.go": (
        "package a\n\ntype S struct{}\n",
        "\nfunc (s *S) NAME(a string) (n int, err error) {\n\tn = 1\n\treturn n, nil\n}\n",
        "",
    ),
    "b.go": ("package a\n", "\n// NAME is one.\nconst NAME = 1\n", ""),
    "c.go": ("package a\n\nconst (\n", "\tNAME = 1\n", ")\n"),
    "a.py": ("class A:\n    x = 1\n", "    @cached\n    def NAME(self):\n        yield 1\n", ""),
    "b.py": ("", "NAME = [\n    1,\n]\n", ""),
    "a.js": ("", "export const NAME = async (a) => {\n  await a;\n};\n", ""),
    "b.js": ("export const a = {\n  b() {},\n", "  NAME() { return 1 },\n", "};\n"),
    "a.ts": ("export class A {\n", "  @tag()\n  private NAME(a?: number): void {}\n", "}\n"),
    "b.ts": ("export interface A {\n", "  NAME?: string;\n", "}\n"),
    "a.tsx": ("", "export function NAME() {\n  return <p>It's at http://a</p>;\n}\n", ""),
    "A.java": ("class A {\n", "  @Override\n  public int NAME() { return 1; }\n", "}\n"),
    "B.java": ("class B {\n", "  private static final int NAME = 1;\n", "}\n"),
    "a.rs": ("struct S;\nimpl S {\n", "    #[inline]\n    pub fn NAME(&self) -> u8 { 1 }\n", "}\n"),
    "b.rs": ("pub enum E {\n", "    #[default]\n    NAME(u8),\n", "}\n"),
    "a.c": ("", "static int\nNAME(void)\n{\n\treturn (1);\n}\n", ""),
    "b.c": ("struct s {\n", "\tconst char *NAME;\n", "};\n"),
    "a.cpp": ("class A {\n", "  template <class T> int NAME(T a) const { return a; }\n", "};\n"),
}

# A text in which «this|that» is a small change of meaning.
EDITS = {
    "regex.js": "function f(s) { return s.split(/[/*]/)[«0|1»] }",
    "regex_slashes.js": r"function f(s) { if (s) /[//]/.test(«0|1») }",
    "regex_space.js": "function f(s) { return s + /a« |  »b/.source }",
    "regex_quote.ts": "function f(s) { g(/'/, '«a b|a  b»') }",
    "template.js": "function f(s) { return `${s ? `//` : 'a{'}` + `// «0|1»` }",
    "backtick.js": "function f(s) { return «`${s}`|'${s}'» }",
    "return.js": "function f(s) { return« |\n»s }",
    "arrow.js": "function f(s) { return () => «s|{ s }» }",
    "empty_body.js": "function f(s) { while (s())«;|» g() }",
    "continued.js": "function f(s) { s = g«;|»\n(s) }",
    "holes.js": "function f(s) { const [«|,»a] = s }",
    "url.jsx": "function f() { return <a>http://«a|b».org</a> }",
    "star.tsx": "function f() { return <b><i>/*</i>{«0|1»}<i>*/</i></b> }",
    "prose.tsx": "function f() { return <p>Hello«,|» world</p> }",
    "generic.tsx": "function f() { const g: <T>(a: T) => T = h('«a b|a  b»') }",
    "field.py": 'def f(a):\n    return f"{a["#"]}" + «a|b»',
    "tuple.py": "def f(a):\n    return g((a«,|»))",
    "subscript.py": "def f(a):\n    return a[0«,|»]",
    "pass.py": "def f(a):\n    for b in a:\n        if b:\n            g()\n«    |»        pass",
    "else.py": "def f(a):\n  for b in a:\n    if b: g()\n«  |    »else: h()",
    "line.py": "def f(a):\n    if a: g()«; |\n    »h()",
    "assert.py": "def f(a):\n    assert «(a, 'b')|a, 'b'»",
    "bytes.py": "def f(a):\n    return «b|»'a'",
    "raw.go": 'package a\nfunc f() string { return «`\\n`|"\\n"» }',
    "rune.go": "package a\nfunc f() { g(«'a'|\"a\"») }",
    "Sign.java": "class A { int f(int a) { return -« |»-a; } }",
    "Block.java": 'class A { String f() { return """\n  // «a|b»\n  """; } }',
    "raw.rs": 'fn f() { g(r#"" // «a|b»"#) }',
    "value.rs": "fn f() -> T { g()«;|» }",
    "tuple.rs": "fn f() { g((1«,|»)) }",
    "macro.rs": "fn f() { vec![1«;|,» 2] }",
    "loop.c": "void f(int a) { for (;«a--;|;a--») g(); }",
    "inactive.c": "void f(void) {\n#if 0\n  g(«0|1»);\n#endif\n}",
    "define.c": "#define f«| »(a) -a",
    "raw.cpp": 'void f() { g(R"x(" // «a|b»)x"); }',
}

ORDERS = {
    "a.c": ("enum E { «A, B|B, A» };", "E"),
    "a.py": ("class E:\n    «a: int\n    b: int|b: int\n    a: int»", "E"),
    "a.go": ("package a\nconst (\n\tA = iota\n\t«B\n\tC|C\n\tB»\n)", "a.go"),
    "a.rs": ("enum E { «A, B|B, A» }", "E"),
}

# A text in which «this|that» is formatting.
STYLES = {
    "a.py": "def f(a):\n    if a:« |\n        »g(«a|\n a,\n»)«; |\n        »h()",
    "a.rs": "fn f() { g(|a| «a|{ a }») «|/* a /* b */ it's */» }",
    "a.tsx": "const f = () => «<p>a b</p>|(\n  <p>\n    a\n    b {/* c */}\n  </p>\n)»;",
    "a.ts": "function f(a: { b: 1«,|;» c: 2 }) { do { g() } while (a)«|;» }",
    "a.js": "function f(a) { return a++ / 2 «|/* half */» }",
    "a.c": "#define f(a) «|\\\n  »g(a) «|// why»",
}


def review_edit(project: Project, name: str, marked: str) -> set[str]:
    first, *rest = marked.split("«")
    for side in 0, 1:
        parts = (part.split("»") for part in rest)
        project.write({name: first + "".join(a.split("|")[side] + b for a, b in parts) + "\n"})
        if not side:
            project.commit()
    return changes(review(project, "--preview"))


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_new_symbol_leaves_its_neighbours_unchanged(project: Project, name: str) -> None:
    head, pattern, tail = NEIGHBOURS[name]

    def write(*names: str) -> None:
        project.write({name: head + "".join(pattern.replace("NAME", n) for n in names) + tail})

    write("One", "Two")
    project.commit()
    for names in ("New", "One", "Two"), ("One", "New", "Two"), ("One", "Two", "New"):
        write(*names)
        (change,) = changes(review(project, "--preview"))
        assert change.startswith("added") and change.endswith("New")


@pytest.mark.parametrize("name", EDITS)
def test_a_small_change_of_meaning_is_seen(project: Project, name: str) -> None:
    found = review_edit(project, name, EDITS[name])
    assert {change.split()[1].split(".")[-1] for change in found} == {"f"}


@pytest.mark.parametrize("name", ORDERS)
def test_the_order_of_data_members_counts(project: Project, name: str) -> None:
    text, parent = ORDERS[name]
    assert review_edit(project, name, text) == {f"changed {parent} body"}


@pytest.mark.parametrize("name", STYLES)
def test_what_a_formatter_does_is_no_change(project: Project, name: str) -> None:
    assert review_edit(project, name, STYLES[name]) == set()


def test_a_comment_that_the_compiler_reads_is_code(project: Project) -> None:
    assert review_edit(project, "a.go", "package a\n//go:embed «a|b».txt\nvar f string")
