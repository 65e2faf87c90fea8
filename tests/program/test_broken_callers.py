"""Errors for the calls that an edit breaks, while typing. Other uses: test_broken_uses.py."""
from typing import NamedTuple

import pytest
from lsp_client import Client, Json, Starter
from project import Project

PULLS: Json = {"textDocument": {"diagnostic": {}}}

PYTHON = {
    "lib.py": """
        import functools
        import vendor

        def load(path, mode="r"):
            return path

        @vendor.inject
        def wrapped(a):
            return a

        @functools.cache
        def cached(a):
            return a

        class Base:
            def __init__(self, size):
                self.size = size

            def grow(self, by):
                return by

            def close(self):
                return 0

        class Child(Base):
            def close(self):
                return 1

        class Model(vendor.Model):
            def save(self):
                return 2
        """,
    "app.py": """
        import lib
        from lib import Child, Model, cached, load, wrapped

        def main(extra):
            load("a")
            lib.load("b", mode="w")
            load(*extra)
            wrapped(1)
            cached(1)
            child = Child(3)
            child.grow(1)
            child.close()
            Model().save()
            load(1, 2, 3)
        """,
}
JAVASCRIPT = {
    "lib.js": "export function load(path) { return path }\n",
    "app.js": "import { load } from './lib.js'\nload('a')\n",
}
TYPESCRIPT = {
    "lib.ts": "export function load(path: string) { return path }\n",
    "app.ts": "import { load } from './lib'\nload('a')\n",
}
GO = {
    "go.mod": "module example.invalid/m\n",
    "lib.go": "package m\nfunc load(a int) {}\nfunc one() int { return 1 }\n",
    "app.go": "package m\nfunc run() {\n\tload(1)\n\tload(one())\n}\n",
}
JAVA = {
    "Lib.java": """
        class Lib {
            static void load(int a) {}
            static void load(int a, int b) {}
            void close() {}
        }
        """,
    "App.java": """
        class App {
            void run(Lib lib) {
                Lib.load(1);
                Lib.load(1, 2);
                lib.close();
            }
        }
        """,
}
RUST = {
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/store.rs": """
        pub struct Store;
        impl Store { pub fn put(&self, a: u8) {} }
        pub fn load() {}
        """,
    "src/lib.rs": """
        mod store;
        use store::Store;
        fn run(s: Store) {
            s.put(1);
            Store::put(&s, 1);
            store::load();
        }
        """,
}
C = {
    "lib.h": "int load(int a);\n",
    "lib.c": '#include "lib.h"\nint load(int a) { return a; }\n',
    "app.c": '#include "lib.h"\nint main(void) { return load(1); }\n',
}
CPP = {
    "lib.hpp": """
        int scale(int a, int by = 2);
        inline int load(int a) { return a; }
        """,
    "lib.cpp": '#include "lib.hpp"\nint scale(int a, int by) { return a * by; }\n',
    "app.cpp": '#include "lib.hpp"\nint main() {\n  load(1);\n  scale(1);\n}\n',
}


class Edit(NamedTuple):
    """A replacement in one file, and the lines of the last file whose calls it breaks."""

    files: dict[str, str]
    name: str
    old: str
    new: str
    broken: list[int]


EDITS = [
    Edit(PYTHON, "lib.py", "def load", "def read", [2, 5, 6, 7, 14]),
    Edit(PYTHON, "lib.py", 'mode="r"', "mode", [5]),
    Edit(PYTHON, "lib.py", 'mode="r"', 'how="r"', [6]),
    Edit(PYTHON, "lib.py", 'mode="r"', "**options", []),
    Edit(PYTHON, "lib.py", 'mode="r"', 'mode="r", *, strict', [5, 6]),
    Edit(PYTHON, "lib.py", 'mode="r"', 'mode="r", strict=False', []),
    Edit(PYTHON, "lib.py", 'path, mode="r"', 'mode, path="r"', [6]),
    Edit(PYTHON, "lib.py", 'mode="r"):', "mode, (", []),
    Edit(PYTHON, "lib.py", "def load", "from vendor import load\ndef old_load", []),
    Edit(PYTHON, "lib.py", "def load", "load = vendor.make()\ndef old_load", []),
    Edit(PYTHON, "lib.py", "wrapped(a)", "wrapped(a, database)", []),
    Edit(PYTHON, "lib.py", "cached(a)", "cached(a, b)", [9]),
    Edit(PYTHON, "lib.py", "self, size", "self", [10]),
    Edit(PYTHON, "lib.py", "self, by", "self, *by", []),
    Edit(PYTHON, "lib.py", "def grow", "def extend", [11]),
    Edit(PYTHON, "lib.py", "def close(self):\n        return 1", "pass", []),
    Edit(PYTHON, "lib.py", "def save(self):\n        return 2", "pass", []),
    Edit(PYTHON, "lib.py", "class Child", "class Heir", [2, 10]),
    Edit(JAVASCRIPT, "lib.js", "(path)", "(path, mode)", []),
    Edit(JAVASCRIPT, "lib.js", "load", "read", [1, 2]),
    Edit(TYPESCRIPT, "lib.ts", "string", "string, mode: string", [2]),
    Edit(TYPESCRIPT, "lib.ts", "string", "string, mode?: string", []),
    Edit(GO, "lib.go", "a int", "a, b int", [3, 4]),
    Edit(GO, "lib.go", "a int", "a int, b ...int", []),
    Edit(GO, "lib.go", "load", "read", [3, 4]),
    Edit(JAVA, "Lib.java", "static void load(int a) {}", "", [3]),
    Edit(JAVA, "Lib.java", "int a, int b", "int a, int b, int c", [4]),
    Edit(JAVA, "Lib.java", "int a, int b", "int... all", []),
    Edit(JAVA, "Lib.java", "void close() {}", "", [5]),
    Edit(RUST, "src/store.rs", "a: u8", "a: u8, b: u8", [4, 5]),
    Edit(RUST, "src/store.rs", "a: u8", "byte: u8", []),
    Edit(RUST, "src/store.rs", "fn load", "fn read", [6]),
    Edit(C, "lib.c", "int a", "int a, int b", [2]),
    Edit(C, "lib.c", "int load(int a) { return a; }", "", [2]),
    Edit(CPP, "lib.hpp", "load(int a)", "load(int a, int b)", [3]),
    Edit(CPP, "lib.hpp", "load(int a)", "load(int a, int b = 0)", []),
    Edit(CPP, "lib.hpp", " = 2", "", [4]),
]


def errors(client: Client, name: str) -> list[Json]:
    return [each for each in client.about("diagnostic", name)["items"] if each["severity"] == 1]


def lines(client: Client, name: str) -> list[int]:
    return sorted(each["range"]["start"]["line"] + 1 for each in errors(client, name))


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{edit.name}:{edit.new or edit.old}")
def test_an_unsaved_edit_breaks_exactly_these_calls(
    project: Project, start: Starter, edit: Edit
) -> None:
    project.write(edit.files)
    project.commit()
    client = start({}, capabilities=PULLS)
    caller = list(edit.files)[-1]
    assert lines(client, caller) == []
    client.open(edit.name)
    client.replace(edit.name, edit.old, edit.new)
    assert lines(client, caller) == edit.broken
    messages = " ".join(each["message"] for each in errors(client, edit.name))
    assert messages.count(caller) == len(edit.broken)


def test_messages_are_complete_and_end_when_the_call_is_mended(start: Starter) -> None:
    client = start(TYPESCRIPT, capabilities=PULLS)
    assert lines(client, "app.ts") == []
    client.project.write({"lib.ts": TYPESCRIPT["lib.ts"].replace("string", "string, mode: string")})
    (at_definition,), (at_call,) = errors(client, "lib.ts"), errors(client, "app.ts")
    assert at_definition["message"] == (
        "The parameters of `load` changed, which breaks 1 call: "
        "app.ts:2 (the argument `mode` is missing)"
    )
    assert at_call["message"] == (
        "The parameters of `load` changed in lib.ts: the argument `mode` is missing"
    )
    (related,) = at_definition["relatedInformation"]
    assert client.place(related["location"]["uri"], related["location"]["range"]) == "app.ts:2:load"

    client.open("app.ts")
    client.replace("app.ts", "load('a')", "\nload('a', 'r')\nload('b')")
    assert lines(client, "app.ts") == [4]
    client.replace("app.ts", "load('b')", "")
    assert errors(client, "lib.ts") == []


def test_an_edit_from_before_the_start_is_pushed(project: Project, start: Starter) -> None:
    project.write(JAVASCRIPT)
    project.commit()
    client = start({"lib.js": JAVASCRIPT["lib.js"].replace("load", "read")})
    client.open("lib.js")
    pushed = client.take(lambda message: bool(message.get("params", {}).get("diagnostics")))
    assert [each["message"] for each in pushed["params"]["diagnostics"]] == [
        "`load` was renamed to `read`, which breaks 2 uses: app.js:1, app.js:2"
    ]


def test_a_deleted_file_is_judged_against_head(project: Project, start: Starter) -> None:
    project.write(PYTHON)
    project.commit()
    client = start({}, capabilities=PULLS)
    (project.root / "lib.py").unlink()
    assert lines(client, "app.py") == [1, 2, 5, 6, 7, 8, 9, 10, 13, 14]
    project.commit()
    assert lines(client, "app.py") == []
