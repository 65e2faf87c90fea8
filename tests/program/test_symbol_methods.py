"""The methods about symbols and files, as commands. Every result is checked against protocol/."""
import json
import subprocess
from pathlib import Path
from typing import Any

import jsonschema
import pytest
from lsp_client import Starter
from project import PROGRAM, Project

PROTOCOL = Path(__file__).parents[2] / "protocol"

SHOP = {
    "shop/__init__.py": "",
    "shop/stores.py": '''
        class Store:
            def save(self, item):
                """Keeps an item."""

        class Disk(Store):
            def save(self, item):
                return encode(item)

        def encode(item):
            return str(item)

        def _forgotten():
            pass
        ''',
    "shop/orders.py": """
        from shop.stores import Store, encode

        def place(store: Store, item):
            store.save(item)

        def guess(thing):
            thing.save(1)

        def main():
            place(Store(), 1)

        HOOKS = [encode]
        """,
    "tests/test_orders.py": """
        from shop.orders import place
        from shop import stores

        def test_place():
            place(stores.Disk(), 2)
        """,
}

SERVICES = {
    "api/app.py": """
        from flask import Flask
        app = Flask(__name__)

        def load(key):
            return key

        @app.get("/users/<key>")
        def user(key):
            return load(key)
        """,
    "web/server.js": """
        const express = require("express");
        const app = express();
        function fetchUser(key) { return fetch(`/users/${key}`); }
        app.get("/profile", (req, res) => res.send(fetchUser(1)));
        function show() { return fetch("/profile"); }
        """,
}


class Asker:
    def __init__(self, project: Project) -> None:
        self.project = project

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = [PROGRAM, *words, "--root", str(self.project.root)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def __call__(self, method: str, **params: Any) -> Any:
        done = self.run("call", method, json.dumps(params))
        assert done.returncode == 0, done.stderr
        result = json.loads(done.stdout)
        schema = json.loads((PROTOCOL / f"{method}.json").read_text())["result"]
        resolver = jsonschema.RefResolver(PROTOCOL.as_uri() + "/", schema)
        jsonschema.validate(result, schema, resolver=resolver)
        assert set(result) <= set(schema["properties"])
        return result

    def refusal(self, method: str, **params: Any) -> str:
        done = self.run("call", method, json.dumps(params))
        assert done.returncode in (1, 2) and not done.stdout
        return done.stderr

    def text(self, *words: str) -> str:
        done = self.run(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout


@pytest.fixture
def ask(project: Project) -> Asker:
    project.write(SHOP)
    project.git("init")
    return Asker(project)


def names(items: list[Any]) -> list[str]:
    return [item.get("symbol", item)["qualifiedName"] for item in items]


def paths(result: Any) -> list[list[str]]:
    return [names(path["steps"]) for path in result["paths"]]


@pytest.mark.parametrize(
    "params",
    [
        {"symbol": "Disk.save"},
        {"symbol": "Disk::save"},
        {"symbol": "Disk.save()"},
        {"symbol": "shop.stores.Disk.save"},
        {"symbol": "shop/stores.py:7"},
        {"symbol": "shop/stores.py:6:9"},
        {"symbol": "save", "file": "stores.py", "line": 6},
        {"file": "./shop/stores.py", "line": 7},
    ],
)
def test_a_symbol_has_many_spellings(ask: Asker, params: Any) -> None:
    assert ask("node", **params)["symbol"]["qualifiedName"] == "Disk.save"


def test_several_matches_are_listed_and_none_is_picked(ask: Asker) -> None:
    result = ask("callers", symbol="save")
    assert list(result) == ["ambiguous"]
    assert names(result["ambiguous"]["matches"]) == ["Store.save", "Disk.save"]
    assert ask("trace", **{"from": "save", "to": "main"})["ambiguous"]["parameter"] == "from"
    assert "shop/stores.py:6" in ask.text("callers", "save")


def test_prototypes_and_constructors_are_no_rivals(ask: Asker, project: Project) -> None:
    project.write(
        {"a.h": "/**/\n\nint f(void);", "a.c": '#include "a.h"\nint f(void) { return 1; }'}
    )
    project.write({"Box.java": "class Box { Box() {} Box(int size) {} }"})
    assert ask("node", symbol="f")["symbol"]["path"] == "a.c"
    assert ask("node", symbol="f", file="a.h", line=3)["symbol"]["path"] == "a.c"
    assert ask("node", symbol="Box")["symbol"]["kind"] == "class"
    assert ask("node", symbol="Box.Box")["ambiguous"]["total"] == 2


def test_a_field_and_its_generated_namesake_are_no_rivals(ask: Asker, project: Project) -> None:
    fluent = "@lombok.experimental.Accessors(fluent = true) @lombok.Getter"
    project.write({"Row.java": f"class Row {{ {fluent} int size; int two() {{ size(); }} }}"})
    assert ask("node", symbol="Row.size")["symbol"]["kind"] == "field"
    assert ask("node", symbol="Row.size()")["symbol"]["kind"] == "method"
    assert names(ask("impact", symbol="Row.size")["dependents"]) == ["Row.size", "Row.two"]


def test_no_match_gives_near_misses(ask: Asker) -> None:
    assert "did you mean encode (shop/stores.py:9)" in ask.refusal("callers", symbol="encdoe")
    assert "did you mean Disk.save" in ask.refusal("callers", symbol="Dsk.save")
    assert "shop/stores.py:9" in ask.refusal("callers", symbol="encode", file="orders.py")
    assert "did you mean shop/orders.py" in ask.refusal("node", file="lib/orders.py")
    assert "past the end" in ask.refusal("node", symbol="shop/orders.py:99")
    assert "`symbol` or `file` is required" in ask.refusal("node")


def test_paths_are_confined(ask: Asker, project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(project.root.parent))
    for file in ("~/project/shop/orders.py", str(project.root / "shop/orders.py")):
        assert ask("fileContext", file=file)["path"] == "shop/orders.py"
    project.write({"../outside.py": "x = 1"})
    (project.root / "link.py").symlink_to("../outside.py")
    for file in ("../outside.py", "~/outside.py", "link.py"):
        assert "outside the project" in ask.refusal("node", file=file)
    assert "is a folder" in ask.refusal("node", file="shop")


def test_callers_come_through_dispatch_and_guesses_stay_apart(ask: Asker) -> None:
    result = ask("callers", symbol="Disk.save")
    (site,) = result["sites"]
    assert (site["path"], site["line"], site["column"]) == ("shop/orders.py", 4, 11)
    assert (site["text"], site["confidence"]) == ("store.save(item)", "exact")
    assert site["through"]["qualifiedName"] == "Store.save"
    assert (result["total"], result["unresolved"]) == (1, 1)
    assert names(result["possible"]["items"]) == ["guess"]
    assert ask("callers", symbol="encode")["asValue"]["items"][0]["text"] == "HOOKS = [encode]"
    assert "No callers; 0 unresolved calls of that name" in ask.text("callers", "guess")


def test_lists_are_paged_with_tests_last(ask: Asker, project: Project) -> None:
    project.write({"zoo.py": "from shop.orders import place\ndef late(): place(1, 2)"})
    pages = [ask("callers", symbol="place", limit=2, offset=offset) for offset in (0, 2, 4)]
    assert [names(page["sites"]) for page in pages] == [["main", "late"], ["test_place"], []]
    assert {(page["total"], page["inTests"]) for page in pages} == {(3, 1)}
    assert "1-2 of 3; the next are at offset 2" in ask.text("callers", "place", "--limit", "2")


def test_callees(ask: Asker, project: Project) -> None:
    assert sorted(names(ask("callees", symbol="main")["sites"])) == ["Store", "place"]
    result = ask("callees", symbol="guess")
    assert (result["total"], result["unresolved"], result["possible"]["total"]) == (0, 1, 2)
    project.write(
        {"more.py": "".join(f"class C{n}:\n def save(self, x): pass\n" for n in range(5))}
    )
    result = ask("callees", symbol="guess")
    assert (result["possible"]["total"], result["omittedGuesses"]) == (3, 4)


def test_impact_goes_by_distance(ask: Asker) -> None:
    result = ask("impact", symbol="encode")
    assert [(names([d])[0], d["distance"], d["use"]) for d in result["dependents"]] == [
        ("HOOKS", 1, "value"),
        ("Disk.save", 1, "call"),
        ("place", 2, "dispatch"),
        ("main", 3, "call"),
    ]
    assert names(result["tests"]["items"]) == ["test_place"]
    assert (result["byDistance"], result["goesDeeper"]) == ([2, 1, 2], False)
    near = ask("impact", symbol="encode", depth=1)
    assert (near["total"], near["tests"]["total"], near["goesDeeper"]) == (2, 1, True)


def test_a_type_or_file_stands_for_what_it_holds(ask: Asker) -> None:
    direct = ask("impact", symbol="Store", depth=1)["dependents"]
    assert names(direct) == ["place", "main", "Disk", "Disk.save"]
    assert "test_place" in names(ask("impact", file="shop/orders.py")["tests"]["items"])


def test_impact_reaches_entry_points(ask: Asker, project: Project) -> None:
    project.write({"run.c": "int step(void) { return 0; }\nint main(void) { return step(); }"})
    assert names(ask("impact", symbol="step")["entryPoints"]["items"]) == ["main"]
    assert [f["entry"] for f in ask("fileContext", file="run.c")["functions"]] == [False, True]


def test_impact_reaches_routes(ask: Asker, project: Project) -> None:
    project.write(SERVICES)
    for symbol, route in (("load", "/users/<key>"), ("fetchUser", "/profile")):
        (reached,) = ask("impact", symbol=symbol)["routes"]["items"]
        assert (reached["method"], reached["route"], reached["distance"]) == ("GET", route, 1)


def test_trace_follows_dispatch_both_ways(ask: Asker) -> None:
    out = ask("trace", **{"from": "main", "to": "encode"})
    assert paths(out) == [["place", "Disk.save", "encode"]]
    assert [step["via"] for step in out["paths"][0]["steps"]] == ["call", "dispatch", "call"]
    back = ask("trace", **{"from": "encode", "direction": "inbound", "depth": 2})
    assert (paths(back), back["paths"][0]["end"]) == ([["Disk.save", "place"]], "depth")
    short = ask("trace", **{"from": "main", "to": "encode", "depth": 2})
    assert (short["total"], short["goesDeeper"]) == (0, True)


def test_trace_says_where_a_dynamic_call_ends_a_path(ask: Asker) -> None:
    result = ask("trace", **{"from": "guess", "to": "encode"})
    call, stored = result["dynamic"]["calls"]
    assert (stored["kind"], stored["text"]) == ("value", "HOOKS = [encode]")
    assert (result["total"], call["text"]) == (0, "thing.save(1)")
    assert call["lead"]["qualifiedName"] == "Disk.save"
    assert "possibly calls Disk.save" in ask.text("trace", "guess", "encode")
    back = ask("trace", **{"from": "encode", "direction": "inbound"})["dynamic"]["calls"]
    assert [(end["kind"], end["line"]) for end in back] == [("value", 12), ("call", 7)]


def test_trace_says_where_a_callback_ends_a_path(ask: Asker, project: Project) -> None:
    project.write({"hook.py": "def fire(callback):\n    callback(1)\n    print(2)"})
    (call,) = ask("trace", **{"from": "fire"})["dynamic"]["calls"]
    assert (call["line"], call["candidates"]) == (2, 0)


def test_trace_ends_at_recursion(ask: Asker, project: Project) -> None:
    project.write({"loop.py": "def ping(): pong()\ndef pong(): ping()"})
    result = ask("trace", **{"from": "ping", "depth": 50})
    assert (paths(result), result["paths"][0]["end"]) == ([["pong", "ping"]], "repeat")
    assert paths(ask("trace", **{"from": "ping", "to": "ping"})) == [["pong", "ping"]]


def test_trace_crosses_services(ask: Asker, project: Project) -> None:
    project.write(SERVICES)
    (out,) = ask("trace", **{"from": "show", "to": "load"})["paths"]
    assert [step.get("route") for step in out["steps"]] == [
        "GET /profile",
        None,
        "GET /users/<key>",
        None,
    ]
    (back,) = ask("trace", **{"from": "load", "to": "show", "direction": "inbound"})["paths"]
    assert [step["via"] for step in back["steps"]] == ["call", "http", "call", "http"]


def test_node_gives_exact_lines(ask: Asker, project: Project) -> None:
    project.write({"w.c": "\ufeff/* Doubles. */\r\nint twice(int é)\r\n{\r\n\treturn 2 * é;\r\n}"})
    lines = ["/* Doubles. */", "int twice(int é)", "{", "\treturn 2 * é;", "}"]
    assert ask("node", symbol="twice")["source"] == {"firstLine": 1, "lines": lines}
    page = ask("node", file="w.c", offset=2, limit=2)
    assert (page["source"]["lines"], page["total"], page["nextOffset"]) == (lines[1:3], 5, 4)
    assert "past line 5" in ask.refusal("node", file="w.c", offset=6)
    assert ask("node", file="shop/__init__.py")["source"]["lines"] == []
    brief = ask("node", symbol="twice", includeCode=False)
    assert "source" not in brief and brief["doc"] == "Doubles."


def test_node_gives_an_outline_and_dependents(ask: Asker, project: Project) -> None:
    result = ask("node", file="shop/stores.py", symbolsOnly=True, limit=3)
    assert names(result["outline"]) == ["Store", "Store.save", "Disk"]
    assert (result["total"], result["nextOffset"]) == (6, 6)
    assert result["dependents"] == {"files": ["shop/orders.py", "tests/test_orders.py"], "total": 2}
    project.write({"p/a.go": "package p\ntype T struct{}\nfunc (T) A() {}\n"})
    project.write({"p/b.go": "package p\nfunc (T) B() {}\n"})
    split = ask("node", symbol="T", symbolsOnly=True)
    assert (names(split["outline"]), names(split["elsewhere"]["members"])) == (["T.A"], ["T.B"])


def test_node_reads_an_unsaved_buffer(start: Starter) -> None:
    client = start({"a.py": "def f(): return 1\n"})
    client.open("a.py", "def f(): return 2\n")
    assert client.ask("codegraph/node", {"symbol": "f"})["source"]["lines"] == ["def f(): return 2"]


def test_source_stays_text(ask: Asker, project: Project) -> None:
    line = "def loud(): quiet('\x1b[2J%s" + "é" * 300 + "')"
    project.write({"a.py": f"def quiet(x): pass\n{line}\n"})
    for text in (ask.text("node", "loud"), ask.text("callers", "quiet")):
        assert "\x1b" not in text and "\\x1b[2J%s" in text
    shown = ask("callers", symbol="quiet")["sites"][0]["text"]
    assert shown.endswith("é…") and line.startswith(shown[:-1])


def test_gaps_are_named(ask: Asker, project: Project) -> None:
    assert "gaps" not in ask("callers", symbol="encode")
    project.write({".codegraph-ls.json": '{"maxFileBytes": 2048}', "big.py": "x = 1\n" * 1000})
    project.write({"torn.py": "from shop.stores import encode\nencode(1)\ndef (:\n"})
    project.write({"other.go": "package p\nfunc Alone() {}\n"})
    gaps = ask("callers", symbol="encode")["gaps"]["files"]
    assert [(gap["path"], gap.get("line")) for gap in gaps] == [("torn.py", 3), ("big.py", None)]
    assert "read them directly" in ask.text("callers", "encode")
    assert "gaps" not in ask("callers", symbol="Alone")
    assert "read it directly" in ask.refusal("node", file="big.py")

    whole, part = ask("status"), ask("status", path="shop")
    assert (whole["skippedFiles"], whole["partlyParsed"][0]["path"]) == (1, "torn.py")
    assert (part["files"], part["skippedFiles"], part["partlyParsedFiles"]) == (3, 0, 0)


def test_status_says_why_a_path_is_not_indexed(ask: Asker, project: Project) -> None:
    project.write({".gitignore": "made.py", "made.py": "", "notes.txt": ""})
    for path, cause in (("made.py", "ignored"), ("notes.txt", "language"), ("no.py", "exist")):
        assert cause in ask("status", path=path)["notIndexed"]


def test_sync_reports_its_work(ask: Asker, project: Project) -> None:
    assert ask("sync")["files"] == 4
    project.write({"new.py": "x = 1"})
    result = ask("sync")
    assert (result["files"], result["work"]["filesParsed"]) == (5, 1)


def test_explain(ask: Asker) -> None:
    result = ask("explain", symbol="Disk.save")
    assert result["source"]["lines"][1].strip() == "return encode(item)"
    assert (result["metrics"]["fanIn"], result["metrics"]["fanOut"]) == (1, 1)
    lists = [names(result[key]["items"]) for key in ("callers", "callees", "tests")]
    assert lists == [["place"], ["encode"], ["test_place"]]
    assert [risk["kind"] for risk in result["risks"]] == ["overrides", "dynamicUse"]
    assert "reached by no test" in ask.text("explain", "guess")


def test_file_context(ask: Asker, project: Project) -> None:
    stores = ask("fileContext", file="shop/stores.py")
    assert [f["name"] for f in stores["functions"] if f["dead"]] == ["_forgotten"]
    assert [warning["kind"] for warning in stores["warnings"]] == ["overridden", "dead"]
    orders = ask("fileContext", file="shop/orders.py")["functions"]
    assert [(f["name"], f["fanIn"], f["fanOut"]) for f in orders] == [
        ("place", 2, 1),
        ("guess", 0, 0),
        ("main", 0, 2),
    ]
    project.write({"knot.py": "def knot(a):\n" + "    if a: a = 1\n" * 40})
    assert "knot is complex: cyclomatic 41" in ask.text("file-context", "knot.py")


def test_files(ask: Asker, project: Project) -> None:
    def listed(**params: Any) -> list[str]:
        return [entry["path"] for entry in ask("files", **params)["entries"]]

    project.write({"shop/web/ui/cart.js": "let a;\nlet b;\n"})
    assert listed(pattern="*.js") == listed(pattern="shop/**/ui") == ["shop/web/ui/cart.js"]
    assert listed(path="shop", pattern="web/ui/*") == ["shop/web/ui/cart.js"]
    assert listed(maxDepth=1) == listed(limit=3) == ["shop", "tests"]
    assert listed(format="grouped", limit=2) == ["shop/web/ui/cart.js", "shop/__init__.py"]
    assert ask("files", path="shop/web", maxDepth=1, includeMetadata=True)["entries"] == [
        {"path": "shop/web/ui", "files": 1, "lines": 2, "symbols": 2}
    ]
    assert ask.text("files", "shop").endswith("  stores.py\n  web/\n    ui/\n      cart.js\n")
    assert "no indexed file" in ask.refusal("files", path="sho")


def test_findings_and_data_flow(ask: Asker, project: Project) -> None:
    project.write(
        {
            "tool.py": """
                import os
                from flask import request

                def shell(command, unused):
                    os.system(command)

                def view():
                    shell(request.args["c"], 1)
                """
        }
    )
    assert [found["line"] for found in ask("fileContext", file="tool.py")["findings"]] == [5]
    assert [ask("explain", symbol=name)["findingCount"] for name in ("shell", "view")] == [1, 0]
    assert "Security findings (1)" in ask.text("explain", "shell")
    goes = ask("trace", **{"from": "shell", "parameter": "command"})["destinations"]
    assert [one["flow"][-1]["line"] for one in goes if one["kind"] == "sink"] == [5]
    assert "unused goes to 0 places" in ask.text("trace", "shell", "--parameter", "unused")
    assert "takes no `to`" in ask.refusal("trace", **{"from": "shell", "to": "a", "parameter": "b"})


def test_a_call_of_a_tag_s_attributes_has_no_callee(project: Project) -> None:
    view = "function View(props) { props() }\n"
    project.write({"a.jsx": view + "go(1);\n" * 50_000 + "const page = () => <View a={1} />;\n"})
    assert "No callees in the project" in Asker(project).text("callees", "View")
