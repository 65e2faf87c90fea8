"""Hovers, hints, lenses, diagnostics and the settings that govern them."""
from itertools import pairwise

import pytest
from lsp_client import Client, Json, Starter

MARKDOWN = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
PULLS: Json = {"textDocument": {"diagnostic": {}}}
EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}

FILES = {
    "grade.py": '''
        def clamp(n): return n

        def grade(scores,  # In any order.
                  strict=False,
        ):
            """Picks a grade.

                grade([1])
            """
            for score in scores:
                if score > 1 and strict:
                    return clamp(score)
            return scores.unknown()
        ''',
    "main.py": """
        from grade import clamp, grade
        def twice(): return grade([]) + grade([])
        def other(thing): return thing.grade(), map(clamp, [])
        """,
}


def test_hover_tells_all_of_a_function(start: Starter) -> None:
    assert start(FILES, capabilities=MARKDOWN).hover("main.py", "grade([])").split("\n\n", 5) == [
        "```python\ndef grade(scores, strict=False)\n```",
        "function `grade` in `grade.py`",
        "Complexity: **simple** · cyclomatic 4 · cognitive 4 · nesting 2 · 11 lines",
        "1 caller: `twice` · 2 calls · 1 unresolved call of this name",
        "1 callee: `clamp` · 1 unresolved call",
        "```text\nPicks a grade.\n\n    grade([1])\n```",
    ]


def test_hover_is_plain_unless_markdown_is_offered(start: Starter) -> None:
    client = start(FILES)
    assert not set("`*") & set(client.hover("main.py", "grade([])"))
    assert client.hover("grade.py", "in ‸scores").endswith("parameter scores")


def test_source_text_stays_text(start: Starter) -> None:
    source = 'def f(a="```"):\n    "````\\n[x](command:x) <b> \x1b[2J \x9b"\nf()\n'
    hover = start({"`a`.py": source}, capabilities=MARKDOWN).hover("`a`.py", "f(")
    assert hover.startswith('````python\ndef f(a="```")\n````\n')
    assert "1 caller: `` `a`.py ``" in hover
    assert hover.endswith("\n`````text\n````\\n[x](command:x) <b> \ufffd[2J \ufffd\n`````")


def test_a_file_that_is_not_utf8_gives_valid_answers(start: Starter, client: Client) -> None:
    (client.project.root / "a.py").write_bytes(b"# caf\xe9\ndef f(): 'na\xefve'\n")
    assert start({}).hover("a.py", "f(").endswith("na\ufffdve")


def hints(client: Client, span: Json) -> Json:
    found = client.about("inlayHint", "grade.py", range=span) or []
    return [(*each["position"].values(), each["label"]) for each in found]


def test_hints_follow_the_signatures_in_the_range(start: Starter) -> None:
    client = start(FILES)
    both = [(0, 22, "cyclomatic 1 · cognitive 0"), (4, 2, "cyclomatic 4 · cognitive 4")]
    assert hints(client, EVERYTHING) == both
    assert hints(client, EVERYTHING | {"start": {"line": 1, "character": 0}}) == both[1:]


def test_lenses_keep_guesses_out_of_the_count(start: Starter) -> None:
    assert start(FILES).lenses("grade.py") == {
        "grade.py:1:clamp": "1 caller · 1 use as a value",
        "grade.py:3:grade": "1 caller · 2 calls · 1 unresolved call of this name",
    }


def test_a_property_is_called_by_reading_it(start: Starter) -> None:
    source = "class A:\n  @property\n  def size(self): return 1\ndef f(a: A): return a.size\n"
    assert start({"a.py": source}).lenses("a.py")["a.py:3:size"] == "1 caller"


def test_a_lens_lists_its_calls_for_a_client_that_shows_them(start: Starter) -> None:
    client = start(FILES, capabilities={"experimental": {"codegraph": {"showCallers": True}}})
    command = client.ask("codeLens/resolve", client.about("codeLens", "grade.py")[0])["command"]
    uri, position, (call,) = command["arguments"]
    assert (command["command"], uri) == ("codegraph.showCallers", client.project.uri("grade.py"))
    assert position == {"line": 0, "character": 4}
    assert client.place(call["uri"], call["range"]) == "grade.py:12:clamp"


def test_a_lens_whose_function_is_gone_resolves_to_nothing(start: Starter) -> None:
    client = start(FILES)
    lens = client.about("codeLens", "grade.py")[0]
    client.open("grade.py", "")
    assert client.ask("codeLens/resolve", lens)["command"]["title"] == ""


def pulled(client: Client) -> list[str]:
    return [each["code"] for each in client.about("diagnostic", "grade.py")["items"]]


def test_diagnostics_are_pushed_after_every_change(start: Starter) -> None:
    client = start(FILES, initializationOptions={"cognitiveThreshold": 3})
    assert "diagnosticProvider" not in client.capabilities
    client.open("grade.py")
    (found,) = client.heard("textDocument/publishDiagnostics")["diagnostics"]
    assert client.place(client.project.uri("grade.py"), found["range"]) == "grade.py:3:grade"
    assert found["message"] == "grade has a cognitive complexity of 4, over the threshold of 3"

    for version, (old, new) in enumerate([(" and strict", ""), ("> 1", "> 2")], 2):
        client.replace("grade.py", old, new)
        pushed = client.heard("textDocument/publishDiagnostics")
        assert (pushed["version"], pushed["diagnostics"]) == (version, [])

    client.replace("grade.py", "> 2", "> 2 or strict")
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"]
    client.close("grade.py")
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"] == []


def test_diagnostics_are_not_pushed_to_a_client_that_pulls(start: Starter) -> None:
    client = start(FILES, capabilities=PULLS, initializationOptions={"cyclomaticThreshold": 3})
    client.open("grade.py")
    assert client.capabilities["diagnosticProvider"]
    assert pulled(client) == ["cyclomatic-complexity"]
    assert client.about("diagnostic", "notes.txt") == {"kind": "full", "items": []}
    client.close("grade.py")
    client.ask("shutdown")
    assert client.inbox == []


@pytest.mark.parametrize("wrapped", [True, False])
def test_the_editor_overrides_the_project(start: Starter, wrapped: bool) -> None:
    client = start(FILES | {".codegraph-ls.json": '{"cyclomaticThreshold": 3}'})
    assert pulled(client) == ["cyclomatic-complexity"]
    ours = {"cyclomaticThreshold": 4, "cognitiveThreshold": 3}
    settings = {"codegraph": ours, "other": {}} if wrapped else ours
    client.notify("workspace/didChangeConfiguration", {"settings": settings})
    assert pulled(client) == ["cognitive-complexity"]


def test_the_project_settings_are_followed_as_they_change(start: Starter) -> None:
    client = start(FILES)
    client.open("grade.py")
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"] == []
    client.project.write({".codegraph-ls.json": '{"cognitiveThreshold": 1}'})
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"]
    client.project.write({".codegraph-ls.json": '{"cyclomaticThreshold": 1}'})
    assert pulled(client) == ["cyclomatic-complexity"]


def test_settings_are_fetched_from_a_client_that_offers_them(
    start: Starter, client: Client
) -> None:
    start(FILES, capabilities={"workspace": {"configuration": True}})
    assert client.heard("workspace/configuration") == {"items": [{"section": "codegraph"}]}
    client.open("grade.py")
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"] == []
    client.configuration = {"cognitiveThreshold": 1}
    client.notify("workspace/didChangeConfiguration", {"settings": None})
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"]


def test_a_wrong_setting_is_named_once(start: Starter) -> None:
    client = start(FILES, initializationOptions={"codeLenses": False})
    assert "codeLenses" in client.heard("window/showMessage")["message"]
    assert client.lenses("grade.py") and client.inbox == []


def test_each_annotation_can_be_turned_off(start: Starter) -> None:
    off = dict.fromkeys(["inlayHints", "codeLens", "diagnostics"], False)
    client = start(FILES, initializationOptions=off | {"cognitiveThreshold": 1})
    assert (hints(client, EVERYTHING), client.lenses("grade.py"), pulled(client)) == ([], {}, [])


def test_navigation_can_be_left_to_another_server(start: Starter) -> None:
    client = start(FILES, initializationOptions={"navigation": False})
    offered = {name for name, value in client.capabilities.items() if value and "Provider" in name}
    assert offered == {"hoverProvider", "inlayHintProvider", "codeLensProvider"}
    assert client.places("definition", "main.py", "grade([])") == []
    assert client.hover("main.py", "grade([])").startswith("Complexity: simple")
    assert client.hover("grade.py", "in ‸scores") == ""


def test_a_brief_hover_has_no_signature(start: Starter) -> None:
    client = start(FILES)
    place = client.at("main.py", "grade([])")
    brief = client.ask("textDocument/hover", place | {"brief": True})["contents"]["value"]
    assert brief.startswith("Complexity: simple")
    assert client.hover("main.py", "grade([])").startswith("def grade(")


def test_navigation_can_be_left_for_some_languages(start: Starter) -> None:
    files = FILES | {"view.tsx": "function gradeView() {}\ngradeView();\n"}
    client = start(files, initializationOptions={"navigationExcept": ["javascript", "cobol"]})
    assert '"cobol" is no ecosystem' in client.heard("window/showMessage")["message"]
    assert client.places("definition", "main.py", "grade([])") != []
    assert client.places("definition", "view.tsx", "gradeView();") == []
    assert client.hover("view.tsx", "gradeView();").startswith("Complexity: simple")
    found = client.ask("workspace/symbol", {"query": "grade"})
    assert {client.name_of(each["location"]["uri"]) for each in found} == {"grade.py"}


def test_the_client_is_told_to_ask_again(start: Starter) -> None:
    features = dict.fromkeys(["codeLens", "inlayHint", "diagnostics"], {"refreshSupport": True})
    client = start(FILES, capabilities=PULLS | {"workspace": features})
    client.open("grade.py")
    for callers in range(2, 5):
        client.project.write({f"late{callers}.py": "from grade import clamp\nclamp(1)\n"})
        for feature in ["codeLens", "inlayHint", "diagnostic"]:
            client.heard(f"workspace/{feature}/refresh")
        assert client.lenses("grade.py")["grade.py:1:clamp"].startswith(f"{callers} callers")


def test_a_change_to_the_only_document_asks_for_its_lenses_again(start: Starter) -> None:
    client = start(FILES, capabilities={"workspace": {"codeLens": {"refreshSupport": True}}})
    client.open("grade.py")
    client.ask("codegraph/sync", {})  # There are no lenses until the first index has ended.
    for name, new_name in pairwise(["clamp", "limit", "bound", "pinch"]):
        client.replace("grade.py", f"def {name}", f"def {new_name}")
        client.heard("workspace/codeLens/refresh")
        assert f"grade.py:1:{new_name}" in client.lenses("grade.py")


def test_indexing_reports_its_progress(start: Starter) -> None:
    """Enough files for the index to outlast the handshake."""
    body = "".join(f"def f{n}(a): return f{n + 1}(a)\n" for n in range(300))
    files = {f"m{n}.py": f"# {n}\n{body}" for n in range(300)}
    client = start(files, capabilities={"window": {"workDoneProgress": True}})
    token = client.heard("window/workDoneProgress/create")["token"]
    steps = [client.heard("$/progress")]
    while steps[-1]["value"]["kind"] != "end":
        steps.append(client.heard("$/progress"))
    assert {step["token"] for step in steps} == {token}
    begin, *reports, _ = [step["value"] for step in steps]
    assert (begin["kind"], begin["title"]) == ("begin", "Indexing project")
    percentages = [report["percentage"] for report in reports]
    assert percentages and percentages == sorted(percentages) and percentages[-1] <= 100
