"""What the macros of C and C++ make, as answers show it."""
import json

import pytest
from daemons import Daemon
from lsp_client import Starter
from project import Project
from test_blind_spots import answer, spots, text
from test_review import changes, review

POINT = {
    "point.h": """
        struct point { int x, y; };
        int check(int value);
        #define GETTER(field) static inline int get_##field(struct point *p) { \\
            int sum = 0; \\
            for (int i = 0; i < 3; i++) \\
                if (p->field) \\
                    sum += check(p->field); \\
            return sum; }
        #define VERIFY(value) check(value)
        """,
    "main.c": """
        #include "point.h"
        GETTER(x)
        GETTER(y)
        int check(int value) { return value; }
        static int unused(void) { return 0; }
        int main(void) {
            VERIFY(1);
            return get_x(0);
        }
        """,
}


@pytest.fixture
def repo(project: Project) -> Project:
    project.write(POINT)
    project.commit()
    return project


def edit(repo: Project, name: str, old: str, new: str) -> None:
    assert old in repo.read(name)
    repo.write({name: repo.read(name).replace(old, new)})


def test_callers_are_placed_at_invocations(repo: Project) -> None:
    shown = text(repo, "callers", "check")
    assert "main.c:2  get_x  generated" in shown
    assert "main.c:7  main  via macro" in shown
    assert "main.c:3" in text(repo, "callers", "GETTER")
    assert "generated function get_x  main.c:2" in text(repo, "callers", "get_x")


def test_export_has_only_written_calls(repo: Project) -> None:
    calls = [json.loads(line) for line in text(repo, "export", "calls").splitlines()]
    own = [(each["line"], each["name"]) for each in calls if each["path"] == "main.c"]
    assert own == [(2, "GETTER"), (3, "GETTER"), (7, "VERIFY"), (8, "get_x")]


def test_generated_code_is_not_judged(repo: Project) -> None:
    assert [each["name"] for each in answer(repo, "deadCode")["symbols"]] == ["unused"]
    for command in ["hotspots", "audit"]:
        assert "get_" not in text(repo, command)


def test_no_range_covers_a_name_that_is_not_written(start: Starter) -> None:
    client = start(POINT)
    assert client.references("main.c", "get_x") == ["main.c:2:", "main.c:8:get_x"]
    assert client.places("definition", "main.c", "GET‸TER(x)") == ["point.h:3:GETTER"]
    assert sorted(client.lenses("main.c")) == ["main.c:4:check", "main.c:5:unused", "main.c:6:main"]


def test_an_unsaved_header_changes_what_is_generated(start: Starter) -> None:
    client = start(POINT)
    client.open("point.h")
    client.replace("point.h", "get_##", "read_##")
    assert not client.places("definition", "main.c", "get_x")
    client.close("point.h")
    assert client.places("definition", "main.c", "get_x") == ["main.c:2:"]


def test_review_lists_the_macro_and_not_all_that_it_makes(repo: Project) -> None:
    edit(repo, "point.h", "i < 3", "i < 4")
    result = review(repo)
    assert changes(result) == {"changed GETTER body"}
    assert not result["brokenCallers"]


def test_review_finds_the_use_of_what_is_no_longer_made(repo: Project) -> None:
    edit(repo, "main.c", "GETTER(x)\n", "")
    assert "main.c:7" in text(repo, "review")


def test_a_test_stays_one_though_its_macro_is_known(project: Project) -> None:
    project.write(
        {
            "tests/unit.h": "#define TEST(name) static void test_##name(void)\n",
            "tests/sum_test.c": '#include "unit.h"\nint sum(void);\nTEST(adds) { sum(); }\n',
            "sum.c": "int sum(void) { return 1; }\n",
        }
    )
    assert "TEST(adds)" in text(project, "tests", "sum")


def test_a_table_uses_what_its_rows_name(project: Project) -> None:
    project.write(
        {
            "verbs.def": 'VERB("push", do_push),\n',
            "exports.def": "LIBRARY shell\nEXPORTS\n    main\n",
            "page.inc": "<?php function f() { return g(1); }\n",
            "shell.c": """
                static void do_push(void) {}
                static void do_pop(void) {}
                #define VERB(name, run) {name, run}
                struct { char *name; void (*run)(void); } verbs[] = {
                #include "verbs.def"
                };
                int main(void) { verbs[0].run(); }
                """,
        }
    )
    assert [each["name"] for each in answer(project, "deadCode")["symbols"]] == ["do_pop"]
    status = text(project, "status")
    assert "2 files" in status and "in part" not in status


DOUBLING = "".join(f"#define B{n + 1}(x) B{n}(x) B{n}(x)\n" for n in range(60))
BOMBS = {
    "tokens": "#define B0(x) int x##_;\n" + DOUBLING + "B60(a)\n",
    "bytes": "#define J(x) x##x\n#define B(x) J(x)\nint " + "B(" * 60 + "a" + ")" * 60 + ";\n",
    "depth": "#define B(x) x\nint a = " + "B(" * 300 + "1" + ")" * 300 + ";\n",
    "many": "#define B0(x) int x##_;\n" + DOUBLING + "B14(a)\n" * 200,
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_and_named(project: Project, bomb: str) -> None:
    project.write({"bomb.c": "void f(void) {}\nvoid g(void) { f(); }\n" + BOMBS[bomb]})
    assert spots(answer(project, "status"))["limit"] == ["bomb.c"]
    assert "bomb.c:2  g" in text(project, "callers", "f")


def test_ignored_compile_commands_are_followed(project: Project, daemon: Daemon) -> None:
    def build_with(port: str) -> None:
        entry = {"directory": str(project.root), "file": "main.c", "command": f"cc -I{port} main.c"}
        project.write(
            {"build/compile_commands.json": json.dumps([entry]), "build/made.c": "int x;"}
        )

    project.write(
        {
            ".gitignore": "build/\ncompile_commands.json\n",
            "a/port.h": "static void open_port(void) {}\n",
            "b/port.h": "static void open_port(void) {}\n",
            "main.c": '#include "port.h"\nint main(void) { open_port(); }\n',
        }
    )
    project.commit()
    assert "a/port.h" in text(project, "callees", "main")
    for port in "bab":
        build_with(port)
        assert f"{port}/port.h" in text(project, "callees", "main")
    (project.root / "compile_commands.json").symlink_to("build/compile_commands.json")
    status = answer(project, "status")
    assert not spots(status) and "3 files" in text(project, "status")
    assert "compile_commands" not in text(project, "review")
    edit(project, "main.c", "open_port();", "open_port(); return 0;")
    assert changes(review(project)) == {"changed main body"}
