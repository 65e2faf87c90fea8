"""The audit's dimensions, on small projects whose right answers can be counted by eye."""
import json

import pytest
from daemons import ask, run
from lsp_client import Json
from project import Project
from protocol import DESCRIPTIONS, check_result


def audit(project: Project, name: str, *args: str) -> Json:
    result = ask("audit", "--dimensions", name, "--limit=99", *args, cwd=project.root)
    check_result("audit", result)
    [dimension] = result["dimensions"]
    return dimension


def places(dimension: Json) -> list[str]:
    return [f"{place['path']}:{place['line']}" for place in dimension["worst"]]


def names(dimension: Json) -> list[str]:
    return [place["message"].split()[0] for place in dimension["worst"]]


def branches(name: str, count: int) -> str:
    return f"def {name}(x):\n" + "".join(f"    if x == {i}: x += 1\n" for i in range(count))


def test_an_empty_project_has_all_twelve_dimensions(project: Project) -> None:
    result = ask("audit", cwd=project.root)
    check_result("audit", result)
    offered = DESCRIPTIONS["audit"]["params"]["properties"]["dimensions"]["items"]["enum"]
    assert [each["name"] for each in result["dimensions"]] == offered and len(offered) == 12
    assert all(each["figure"] == 0 and each["worst"] == [] for each in result["dimensions"])
    assert "not measured: there are no functions" in run("audit", cwd=project.root).stdout


@pytest.mark.parametrize(
    "words, cause", [(["--dimensions=beauty"], "must be one of: security"), (["absent"], "absent")]
)
def test_a_bad_argument_is_named(project: Project, words: list[str], cause: str) -> None:
    done = run("audit", *words, cwd=project.root)
    assert done.returncode and cause in done.stderr and not done.stdout


def test_security_lists_errors_first(project: Project) -> None:
    web = "import os\nfrom flask import request\ndef f(): os.system(request.args['x'])\n"
    project.write({"a.py": "eval(input())\n", "b.py": web, "tests/test_c.py": web})
    assert places(audit(project, "security")) == ["b.py:3", "a.py:1"]


def test_complexity_and_size_at_their_limits(project: Project) -> None:
    counts = {"a": 15, "b": 16, "c": 99, "d": 100}
    project.write({"m.py": "".join(branches(*each) for each in counts.items())})
    project.write({"tests/test_m.py": branches("e", 200), "vendor/v.py": branches("f", 200)})
    complexity, size = audit(project, "complexity"), audit(project, "size")
    assert (complexity["figure"], names(complexity)) == (75, ["d", "c", "b"])
    assert (size["figure"], names(size)) == (25, ["d"])
    assert names(audit(project, "complexity", "--cognitive-threshold=99")) == ["d"]
    assert names(audit(project, "complexity", "--offset=2")) == ["b"]
    assert names(audit(project, "size", "tests")) == ["e"]


BRANCHES = "if (a) { if (a) { if (a) { a(); } } }"
UNNAMED = {
    "a.js": (f'app.get("/x", (a) => {{ {BRANCHES} }});', 'app.get("/x") callback'),
    "b.js": (f"window.onload = function (a) {{ {BRANCHES} }};", "window.onload"),
    "c.ts": (f"(function (a) {{ {BRANCHES} }})();", "unnamed function"),
    "d.js": (
        f'function serve(io) {{ io.on("join", (a) => {{ {BRANCHES} }}); }}',
        'io.on("join") callback in serve',
    ),
    "a.go": (
        "package p; var _ = run(func(a bool) { if a { if a { if a { } } } })",
        "run callback",
    ),
    "b.go": (
        'package p; func serve() { mux.Handle("/x", func(a bool) { if a { if a { if a { } } } }) }',
        'mux.Handle("/x") callback in serve',
    ),
    "A.java": (
        f'class A {{ void serve() {{ app.get("/x", a -> {{ {BRANCHES} }}); }} }}',
        'app.get("/x") callback in A.serve',
    ),
    "a.rs": (
        'fn serve() { app.route("/x", |a| { if a { if a { if a { } } } }); }',
        'app.route("/x") callback in serve',
    ),
    "a.cpp": (
        f'void serve() {{ app.Get("/x", [](int a) {{ {BRANCHES} }}); }}',
        'app.Get("/x") callback in serve',
    ),
    "a.py": (
        'bus.on("x", lambda a: ((1 if a else 2) if a else 3) if a else 4)',
        'bus.on("x") callback',
    ),
}


@pytest.mark.parametrize("path", UNNAMED)
def test_an_unnamed_function_is_named_by_its_context(project: Project, path: str) -> None:
    text, name = UNNAMED[path]
    project.write({path: text + "\n"})
    result = ask("hotspots", cwd=project.root)
    check_result("hotspots", result)
    assert name in [each["qualifiedName"] for each in result["hotspots"] if each["cognitive"] > 2]
    worst = audit(project, "complexity", "--cognitive-threshold=2")["worst"]
    assert name in [each["message"].split(" has cognitive")[0] for each in worst]


def test_an_unnamed_function_counts_in_size_churn_and_the_treemap(project: Project) -> None:
    body = "  items.forEach((b) => b && b());\n" + "  if (a) a();\n" * 100
    project.write({"a.js": f'app.get("/x", (a) => {{\n{body}}});\n'})
    project.commit()
    project.write({"a.js": f'app.get("/x", (a) => {{\n{body}}}); \n'})
    project.commit()
    name = 'app.get("/x") callback'
    size = audit(project, "size")
    assert size["detail"] == "1 of 1 functions"
    assert size["worst"][0]["message"] == f"{name} is 103 lines long"
    assert audit(project, "churn")["worst"][0]["message"].endswith(f"the hardest part is {name}")
    [tile] = ask("call", "audit", '{"charts": true}', cwd=project.root)["treemap"]
    assert [(each["name"], each["cognitive"]) for each in tile["functions"]] == [(name, 101)]


def test_dead_code(project: Project) -> None:
    project.write({"m.py": "def _used(): pass\ndef _unused(): pass\ndef api(): _used()\n"})
    dead = audit(project, "deadCode")
    assert (dead["figure"], dead["unit"], names(dead)) == (1, "unreachable symbol", ["_unused"])


def test_what_a_macro_calls_by_a_pasted_name_is_not_dead(project: Project) -> None:
    text = """
        #define WRAP(T) static void T##_out(void) { T##_in(); }
        static void a_in(void) {}
        static void idle(void) {}
        WRAP(a)
        int main(void) { a_out(); }
        """
    project.write({"m.c": text})
    assert names(audit(project, "deadCode")) == ["idle"]


FUNCTIONS = {
    "py": ("def NAME(V):\n", ""),
    "js": ("function NAME(V) {\n", "}\n"),
    "ts": ("function NAME(V: number) {\n", "}\n"),
    "c": ("void NAME(int V) {\n", "}\n"),
    "cpp": ("void NAME(int V) {\n", "}\n"),
    "go": ("package p; func NAME(V int) {\n", "}\n"),
    "java": ("class NAME { void f(int V) {\n", "} }\n"),
    "rs": ("fn NAME(mut V: i32) {\n", "}\n"),
}


def steps(kind: str, name: str, local: str = "v", operator: str = "+", count: int = 10) -> str:
    head, tail = FUNCTIONS[kind]
    body = "".join(f"    V = step{i}(V {operator} {i}, V);\n" for i in range(count))
    return (head + body + tail).replace("NAME", name).replace("V", local)


@pytest.mark.parametrize("kind", FUNCTIONS)
def test_a_copy_may_rename_locals_but_not_change_operators(project: Project, kind: str) -> None:
    project.write(
        {
            f"a.{kind}": steps(kind, "a"),
            f"b.{kind}": steps(kind, "b", local="total").replace(", ", " ,  "),
            f"c.{kind}": steps(kind, "c", operator="-"),
            f"d.{kind}": steps(kind, "d", count=5),
        }
    )
    found = audit(project, "duplication")
    assert places(found) == [f"b.{kind}:2"]
    assert found["worst"][0]["message"] == f"lines 2-11 repeat a.{kind}:2-11"
    assert found["detail"].startswith("10 of 35 ")
    assert places(audit(project, "duplication", f"a.{kind}")) == [f"a.{kind}:2"]


@pytest.mark.parametrize(
    "source, twin",
    [
        ("a.ts", "a.js"),
        ("a.mts", "a.mjs"),
        ("p/src/b/a.tsx", "p/dist/cjs/b/a.js"),
        ("src/a.js", "lib/a.js"),
    ],
)
def test_a_compiled_twin_is_no_copy(project: Project, source: str, twin: str) -> None:
    project.write({source: steps("js", "a"), twin: steps("js", "a")})
    assert audit(project, "duplication")["worst"] == []
    project.write({twin: steps("js", "another")})
    assert len(audit(project, "duplication")["worst"]) == 1


def test_monotony_is_no_copy(project: Project) -> None:
    project.write({"a.py": "def f(x):\n" + "    x = g(x, 1)\n" * 20000})
    assert audit(project, "duplication")["worst"] == []


def test_coupling(project: Project) -> None:
    def user(count: int) -> str:
        return "".join(f"from m{i} import f{i}\nf{i}(); f{i}()\n" for i in range(count))

    project.write({f"m{i}.py": f"def f{i}(): pass\n" for i in range(21)})
    barrel = "".join(f"from m{i} import f{i}\n" for i in range(21))
    project.write({"twenty.py": user(20), "more.py": user(21), "barrel.py": barrel})
    [worst] = audit(project, "coupling")["worst"]
    assert (worst["path"], worst["message"]) == ("more.py", "uses 21 other files, and is used by 0")


CYCLES = {
    "at its weakest link": (
        {
            "a.py": "import b\ndef f(): b.g(); b.g()\n",
            "b.py": "import c\ndef g(): c.h(); c.h()\n",
            "c.py": "def h():\n    from a import f\n    f()\n",
            "d.py": "import a\na.f()\n",
        },
        ["c.py:3 c.py → a.py → b.py → c.py"],
    ),
    "not through types": (
        {
            "a.ts": "import type { B } from './b';\nexport function f(b: B) { b.m(); }\n",
            "b.ts": "import { f } from './a';\nexport class B { m() { f(this); } }\n",
        },
        [],
    ),
    "through static methods": (
        {
            "a.js": "import { B } from './b.js';\nexport class A { static f() { B.g(); } }\n",
            "b.js": "import { A } from './a.js';\nexport class B { static g() { A.f(); } }\n",
        },
        ["b.js:2 b.js → a.js → b.js"],
    ),
    "through class methods": (
        {
            "a.py": "import b\nclass A:\n    @classmethod\n    def f(cls): b.B.g()\n",
            "b.py": "import a\nclass B:\n    @staticmethod\n    def g(): a.A.f()\n",
        },
        ["b.py:4 b.py → a.py → b.py"],
    ),
    "through static methods of packages": (
        {
            "p/A.java": "package p;\npublic class A { public static void f() { q.B.g(); } }\n",
            "q/B.java": "package q;\npublic class B { public static void g() { p.A.f(); } }\n",
        },
        ["q/B.java:2 q → p → q"],
    ),
    "through associated functions": (
        {
            "lib.rs": "mod a;\nmod b;\n",
            "a.rs": "use crate::b::B;\npub struct A;\nimpl A { pub fn f() { B::g() } }\n",
            "b.rs": "use crate::a::A;\npub struct B;\nimpl B { pub fn g() { A::f() } }\n",
        },
        ["b.rs:3 b.rs → a.rs → b.rs"],
    ),
    "not under TYPE_CHECKING": (
        {
            "a.py": "import typing\nif typing.TYPE_CHECKING:\n    from b import B, make\n"
            "    Made = make()\nclass Bs(list[B]): pass\ndef f(): pass\n",
            "b.py": "import a\nclass B: pass\ndef make(): a.f()\n",
        },
        [],
    ),
    "not through import type": (
        {
            "a.ts": "import type { b } from './b';\nexport function a(f: typeof b) {}\n",
            "b.ts": "import { a } from './a';\nexport function b() { a(b); }\n",
        },
        [],
    ),
    "not within a package": (
        {"a.go": "package p\nfunc f() { g() }\n", "b.go": "package p\nfunc g() { f() }\n"},
        [],
    ),
    "between packages": (
        {
            "p/A.java": "package p;\npublic class A { void f() { new q.B(); new q.B(); } }\n",
            "q/B.java": "package q;\npublic class B { void g() { new p.A(); } }\n",
        },
        ["q/B.java:2 q → p → q"],
    ),
    "not with one's own header": (
        {
            "a.h": "#define N 1\nint f(void);\nstatic inline int g(void) { return f(); }\n",
            "a.c": '#include "a.h"\nint f(void) { return N + g(); }\n',
        },
        [],
    ),
}


@pytest.mark.parametrize("case", CYCLES)
def test_cycles(project: Project, case: str) -> None:
    files, expected = CYCLES[case]
    project.write(files)
    worst = audit(project, "cycles")["worst"]
    assert [f"{each['path']}:{each['line']} {each['message']}" for each in worst] == expected


def test_a_long_cycle_is_abridged(project: Project) -> None:
    text = "import m{0}\ndef f(): m{0}.f()\n"
    project.write({f"m{i}.py": text.format((i + 1) % 300) for i in range(300)})
    found = audit(project, "cycles")
    assert found["figure"] == 100 and found["worst"][0]["message"].endswith("… (300 in all)")


TESTED = {
    "python": {
        "m.py": "def inner(): pass\ndef outer(): inner()\ndef lonely(): pass\n",
        "test_m.py": "from m import outer, lonely\ndef test_it(): outer()\n",
    },
    "javascript": {
        "m.js": "function inner() {}\nfunction outer() { inner(); }\nfunction lonely() {}\n"
        "module.exports = { outer, lonely };\n",
        "m.test.js": "const { outer } = require('./m');\ntest('it', () => outer());\n",
    },
    "typescript": {
        "m.ts": "function inner() {}\nexport function outer() { inner(); }\n"
        "export function lonely() {}\n",
        "m.test.ts": "import { outer } from './m';\ntest('it', () => outer());\n",
    },
    "c": {
        "m.h": "void outer(void);\nvoid lonely(void);\n",
        "m.c": "static void inner(void) {}\nvoid outer(void) { inner(); }\nvoid lonely(void) {}\n",
        "tests/m.c": '#include "../m.h"\nint main(void) { outer(); }\n',
    },
    "cpp": {
        "m.hpp": "struct A { virtual void f() {} };\nstruct B : A { void f() override {} };\n"
        "inline void lonely() {}\n",
        "m_test.cpp": '#include "m.hpp"\nvoid check(A &a) { a.f(); }\nvoid all() { B b; }\n',
    },
    "go": {
        "m.go": "package m\nfunc inner() {}\nfunc Outer() { inner() }\nfunc lonely() {}\n",
        "m_test.go": "package m\nfunc TestIt(t *testing.T) { Outer() }\n",
    },
    "java": {
        "M.java": "class M { void inner() {} void outer() { inner(); } void lonely() {} }\n",
        "MTest.java": "class MTest { @Test void it() { new M().outer(); } }\n",
    },
    "rust": {
        "src/lib.rs": "fn inner() {}\npub fn outer() { inner() }\npub fn lonely() {}\n"
        "#[cfg(test)]\nmod tests { fn help() {}\n#[test]\nfn it() { super::outer() } }\n",
    },
}


@pytest.mark.parametrize("language", TESTED)
def test_test_reach(project: Project, language: str) -> None:
    project.write(TESTED[language])
    found = audit(project, "testReach")
    assert found["figure"] == 66.7
    assert [name.split(".")[-1] for name in names(found)] == ["lonely"]


def test_a_guess_neither_counts_as_reach_nor_accuses(project: Project) -> None:
    project.write({"m.py": "class A:\n    def fly(self): pass\n"})
    assert audit(project, "testReach")["detail"] == "no tests were found"
    project.write({"test_m.py": "from m import A\ndef test_it(cage): cage.put(A).fly()\n"})
    found = audit(project, "testReach")
    assert (found["figure"], found["worst"]) == (0, []) and "perhaps 1 more" in found["detail"]


DOCUMENTED = {
    "py": 'def told():\n    "Doc."\ndef bare(): pass\ndef _own(): pass\n',
    "js": "/** Doc. */\nexport function told() {}\nexport function bare() {}\nfunction own() {}\n",
    "ts": "/** Doc. */\nexport function told(a: string): void;\nexport function told(a: any) {}\n"
    "export class bare { constructor() {} private own() {} }\n",
    "c": "/* Doc. */\nint told(void);\n\nint bare(void);\nstatic int own(void) { return 0; }\n"
    "int told(void) { return 0; }\nint bare(void) { return 0; }\n",
    "cpp": "// Doc.\nclass Told { void own(); public:\n void bare(); };\nvoid Told::bare() {}\n",
    "go": "package p\n// Doc.\nfunc Told() {}\nfunc Bare() {}\ntype own int\nfunc (own) M() {}\n",
    "java": "/** Doc. */\npublic class Told {\npublic void bare() {}\nvoid own() {}\n"
    "@Override public String toString() { return null; } }\n",
    "rs": "/// Doc.\n#[inline]\npub fn told() {}\npub fn bare() {}\nfn own() {}\n",
}


@pytest.mark.parametrize("kind", DOCUMENTED)
def test_documentation(project: Project, kind: str) -> None:
    project.write({f"m.{kind}": DOCUMENTED[kind]})
    found = audit(project, "documentation")
    assert found["detail"].startswith("1 of 2 ")
    assert [name.split(".")[-1].lower() for name in names(found)] == ["bare"]


# The lines to be found hold "lost(" with no space, or follow one that holds "risky(".
SWALLOWING = {
    "py": """
        def f():
            try: risky()
            except Exception as e: pass
            try: risky()
            except: ...
            try: g()
            except KeyError: pass
            try: g()
            except Exception: log()
            try: x = g()
            except Exception: x = y
            try: g()
            except Exception:
                pass  # It is optional.
        """,
    "js": """
        function f() {
          try { risky(); }
          catch {}
          risky()
            .catch(() => {});
          g().catch((e) => log(e));
          g().catch(report);
          try { g(); } catch (e) { throw e; }
          try { g(); } catch (e) { /* It is optional. */ }
        }
        """,
    "ts": """
        async function f() {
          try { await risky(); }
          catch (e: unknown) {}
          try { g(); } catch { return; }
        }
        """,
    "java": """
        class A { void f() {
          try { risky(); }
          catch (java.io.IOException | Error e) {}
          try { g(); } catch (Exception ignored) {}
          try { g(); } catch (Exception e) { failed = true; }
        } }
        """,
    "cpp": """
        Status lost (), save();
        Status f() {
          try { risky(); }
          catch (const std::exception &) {}
          lost();
          (void)save();
          if (!save().ok()) throw 1;
          return save();
        }
        Status lost () { return Status(); }
        Status save() { return Status(); }
        """,
    "c": "int lost (void) { return -1; }\nint rare(void) { return -1; }\nint f(void) {\nint e;\n"
    + "if (lost () < 0) return 1;\n" * 5
    + "e = lost ();\nif (e) return e;\n" * 2
    + "{ int code = lost ();\nif (code < 0) return code; }\n" * 2
    + "lost();\n(void)lost ();\ne =\n  lost () ? 1 : 2;\nrare();\nreturn rare() < 0; }\n",
    "go": """
        package p
        func lost (n int) (int, error) { return n, fail }
        func save() error { return fail }
        func never() error { return nil }
        func f() error {
            lost(1)
            v, _ := lost(2)
            _, err := lost (v)
            risky()
            if err != nil {
            }
            never()
            defer save()
            go save()
            use(
                save(),
            )
            // It is optional.
            save()
            return save()
        }
        """,
    "rs": """
        fn lost () -> Result<u8, E> { Err(E) }
        fn save() -> io::Result<()> { Ok(()) }
        fn f() -> io::Result<()> {
            let _ = lost();
            lost().ok();
            match risky() { Ok(v) => show(v),
                Err(_) => {} }
            let v = match save() { Ok(v) => Some(v), Err(_) => None };
            let kept = save().ok();
            save()?;
            save()
        }
        """,
}


@pytest.mark.parametrize("kind", SWALLOWING)
def test_swallowed_errors(project: Project, kind: str) -> None:
    project.write({f"m.{kind}": SWALLOWING[kind]})
    lines = ["", *project.read(f"m.{kind}").splitlines()]
    expected = [i for i, line in enumerate(lines) if "lost(" in line or "risky(" in lines[i - 1]]
    found = audit(project, "swallowedErrors")
    assert sorted(place["line"] for place in found["worst"]) == expected != []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_debt_markers(project: Project, line_end: str) -> None:
    c = [
        '\ufeff#define URL "a//TODO: no" // HACK: in a directive',
        "/* The TODO list, TODOS and \\uXXXX are no markers.",
        " * FIXME é */",
        'const char *s = "// TODO: no";',
    ]
    python = ["x = '# TODO: no'  # Slow. TODO(me): mend", f"# XXX {'語' * 50}"]
    project.write({"a.c": line_end.join(c), "b.py": line_end.join(python)})
    found = audit(project, "debtMarkers")
    assert list(zip(places(found), (place["message"] for place in found["worst"]))) == [
        ("a.c:3", "FIXME é"),
        ("a.c:1", "HACK: in a directive"),
        ("b.py:2", f"XXX {'語' * 39}…"),
        ("b.py:1", "TODO(me): mend"),
    ]


def edit(project: Project, *paths: str) -> None:
    project.write({path: project.read(path) + "x = 1\n" for path in paths})
    project.commit()


def products(project: Project, *args: str) -> list[str]:
    worst = audit(project, "churn", *args)["worst"]
    return [f"{place['path']} {place['message'].split(';')[0]}" for place in worst]


def test_churn_needs_history(project: Project) -> None:
    project.write({"a.py": branches("a", 3)})
    assert "git" in audit(project, "churn")["unmeasured"]
    project.git("init")
    assert audit(project, "churn")["unmeasured"] == "there are no commits"
    project.commit()
    assert audit(project, "churn")["unmeasured"] == "the history has only one commit"


def test_churn_follows_moves_and_merges(project: Project) -> None:
    project.write({"a.py": branches("a", 3), "lib/b.py": branches("b", 10), "flat.py": ""})
    project.commit()
    edit(project, "a.py", "lib/b.py", "flat.py")
    project.git("mv", "a.py", "lib/renamed.py")
    project.commit()
    project.write({"a.py": branches("newcomer", 50)})
    edit(project, "lib/renamed.py")
    project.git("checkout", "-b", "side")
    for _ in range(3):
        edit(project, "lib/renamed.py")
    project.git("checkout", "-")
    project.git("merge", "--no-ff", "side", "-m", "merge")
    project.git("mv", "lib", "src")
    edit(project, "src/b.py")
    project.git("checkout", "--detach")

    expected = ["b.py 2 changes × complexity 10 = 20", "renamed.py 3 changes × complexity 3 = 9"]
    assert products(project) == [f"src/{each}" for each in expected]
    assert audit(project, "churn")["figure"] == 20
    edit(project, "src/b.py")
    assert products(project, "--root=src") == ["b.py 1 change × complexity 10 = 10"]


def test_churn_passes_over_sweeping_commits_and_ends_with_a_shallow_clone(project: Project) -> None:
    files = {f"m{i}.py": branches("f", 1) for i in range(101)}
    project.write(files)
    project.commit()
    for edited in (["m0.py"], files, ["m0.py"], ["m0.py"]):
        edit(project, *edited)
    assert products(project) == ["m0.py 3 changes × complexity 1 = 3"]
    project.git("clone", "--depth=2", project.uri(), "../shallow")
    assert products(project, "--root=../shallow") == ["m0.py 1 change × complexity 1 = 1"]


def test_only_the_command_line_writes_a_page(project: Project) -> None:
    project.write({"a.py": branches("a", 3)})
    assert run("call", "audit", '{"html": "a.html"}', cwd=project.root).returncode == 2
    assert not (project.root / "a.html").exists()
    assert "--html" in run("audit", "--help").stdout

    done = run("audit", "--html", "a.html", "--json", cwd=project.root)
    check_result("audit", json.loads(done.stdout))
    assert done.returncode == 0 and done.stdout.strip() in project.read("a.html")


@pytest.mark.parametrize(
    "words, cause",
    [
        (["a.py"], "a.py is a source file"),
        (["no/a.html"], "cannot write no/a.html: No such file"),
        (["/dev/full"], "No space left"),
        (["old.html", "--limit=0"], "limit"),
    ],
)
def test_a_page_that_fails_loses_nothing(project: Project, words: list[str], cause: str) -> None:
    files = {"a.py": "x = 1\n", "old.html": "old"}
    project.write(files)
    done = run("audit", "--html", *words, cwd=project.root)
    assert done.returncode and cause in done.stderr
    assert {name: project.read(name) for name in files} == files
