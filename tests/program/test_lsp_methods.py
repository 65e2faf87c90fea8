"""The codegraph/ methods, as LSP requests."""
import json

from lsp_client import Client, Json, Starter, encode
from project import Project

TANGLED = "def tangled(a):\n" + "    if a: a = 1\n" * 20


def overview(client: Client, params: Json = None) -> str:
    return json.dumps(client.ask("codegraph/overview", params))


def test_a_method_sees_unsaved_buffers(start: Starter) -> None:
    client = start({"a.py": ""})
    assert "tangled" not in overview(client)
    client.open("a.py", TANGLED)
    assert "tangled" in overview(client)


def test_a_method_goes_to_the_folder_that_it_names(start: Starter, project: Project) -> None:
    folders = [{"uri": project.uri(name), "name": name} for name in "ab"]
    client = start({"a/a.py": "", "b/b.py": "", "c/c.py": ""}, workspaceFolders=folders)
    client.open("b/b.py", TANGLED)
    assert '"../b/b.py"' in overview(client)
    assert '"b.py"' in overview(client, {"projectPath": str(project.root / "b")})
    error = client.refusal("codegraph/overview", {"projectPath": str(project.root / "c")})
    assert "allowedProjectRoots" in error["message"]


def test_a_method_may_reach_an_allowed_root(start: Starter, project: Project) -> None:
    other = str(project.root.with_name("other"))
    files = {"a.py": "", "../other/b.py": TANGLED}
    client = start(files, initializationOptions={"allowedProjectRoots": [other]})
    assert "tangled" in overview(client, {"projectPath": other})


def test_a_method_can_come_with_its_text(start: Starter) -> None:
    client = start({"a.py": TANGLED})
    answer = client.ask("codegraph/hotspots/text", None)
    assert answer["result"] == client.ask("codegraph/hotspots", None)
    assert "\x1b[36ma.py:1\x1b[0m" in answer["text"]
    assert client.refusal("codegraph/text")["code"] == -32601
    assert client.refusal("codegraph/hotspots/text", {"colour": 1})["code"] == -32602


def test_a_wrong_call_is_refused(start: Starter) -> None:
    client = start({})
    assert client.refusal("codegraph/nothing")["code"] == -32601
    error = client.refusal("codegraph/status", {"colour": 1})
    assert error["code"] == -32602 and "colour" in error["message"]
    assert client.refusal("codegraph/status", [1])["code"] == -32602


def test_a_method_needs_a_folder(start: Starter) -> None:
    assert start({}, rootUri=None).refusal("codegraph/status")["message"] == "no folder is open"


def test_shutdown_waits_for_the_methods_before_it(start: Starter) -> None:
    client = start({"a.py": TANGLED})
    calls = [encode(id=f"m{n}", method="codegraph/overview") for n in range(20)]
    client.send(b"".join(calls) + encode(id="last", method="shutdown"))
    client.answer("last")
    assert ["tangled" in json.dumps(answer["result"]) for answer in client.inbox] == [True] * 20
