"""Requests that wait for an index: they hold up nothing, and answer for the moment of asking."""
import os
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Iterator

import pytest
from daemons import Daemon, ask, has_open, wait_until
from lsp_client import Client, Json, encode
from project import Project

FILES = {"lib.py": "def first(): pass\n", "app.py": "from lib import first\nx = first()\n"}
PROGRESS = {"window": {"workDoneProgress": True}}
CANCELLED = -32800


@contextmanager
def held_index(client: Client, **params: Json) -> Iterator[None]:
    """Initializes the client, whose first index cannot end before the block does."""
    client.project.write(FILES)
    ask("index", "--root", client.project.root)
    (index,) = Path(os.environ["CODEGRAPH_LS_STORE"], "index").glob("*.db")
    with closing(sqlite3.connect(index)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        client.initialize(**params)
        client.open("lib.py")
        yield


def is_answered(client: Client, request_id: int) -> bool:
    return any(m.get("id") == request_id and "method" not in m for m in client.inbox)


def post_waiters(client: Client) -> list[int]:
    place = client.at("lib.py", "def ‸first") | {"context": {"includeDeclaration": True}}
    features = ["hover", "definition", "references", "documentHighlight", "codeLens"]
    return [
        *(client.post(f"textDocument/{feature}", place) for feature in features),
        client.post("textDocument/documentSymbol", {"textDocument": client.document("app.py")}),
        client.post("workspace/symbol", {"query": "first"}),
        client.post("codegraph/callers", {"symbol": "first"}),
        client.post("codegraph/overview"),
    ]


def test_however_many_wait_the_others_are_answered(client: Client) -> None:
    with held_index(client):
        waiting = [each for _ in range(40) for each in post_waiters(client)]
        client.replace("lib.py", "first", "second")
        assert client.outline("lib.py") == ["second"]
        client.take(lambda m: m.get("params", {}).get("version") == 2)
        assert client.ask("codegraph/contextListSessions")["sessions"] == []
        for victim in waiting.pop(), waiting.pop(-3), waiting.pop(0):
            client.notify("$/cancelRequest", {"id": victim})
            assert client.answer(victim)["error"]["code"] == CANCELLED
        assert not any(is_answered(client, each) for each in waiting)
    assert [a for a in map(client.answer, waiting) if not a["result"]] == []


def test_many_kinds_of_waiting_calls_leave_a_thread(client: Client) -> None:
    methods = "overview architecture deadCode hotspots routes files findings audit".split()
    with held_index(client):
        waiting = [
            client.post(f"codegraph/{method}", {"projectPath": path})
            for method in methods * 5
            for path in (".", "./")
        ]
        assert client.outline("lib.py") == ["first"]
        assert not any(is_answered(client, each) for each in waiting)
    assert [a for a in map(client.answer, waiting) if not a["result"]] == []


def test_unloading_a_project_holds_up_no_new_client(daemon: Daemon, client: Client) -> None:
    root = client.project.root
    with held_index(client, initializationOptions={"idleTimeoutMs": 1000}):
        pid = daemon.pid()
        event = {"added": [], "removed": [{"uri": client.project.uri()}]}
        client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        wait_until(lambda: daemon.roots() == [])
        assert has_open(pid, str(root))
    wait_until(lambda: not has_open(pid, str(root)))


def test_an_answer_has_the_edits_sent_before_it_and_no_others(client: Client) -> None:
    names = ["first", "second", "third"]
    asked = []
    with held_index(client):
        for old, new in zip(["first", *names], names):
            client.replace("lib.py", f"def {old}", f"\ndef {new}")
            hover = client.post("textDocument/hover", client.at("lib.py", f"def ‸{new}"))
            asked.append((hover, client.post("codegraph/fileContext", {"file": "lib.py"})))
        client.close("lib.py")
        client.open("app.py")
        assert client.outline("app.py") == ["x"]
    for name, (hover, context) in zip(names, asked):
        assert f"def {name}" in str(client.answer(hover)["result"])
        assert [each["name"] for each in client.answer(context)["result"]["functions"]] == [name]
    assert "def first" in client.hover("lib.py", "def ‸first")


@pytest.mark.parametrize("change", ["settings", "folders"])
def test_a_change_of_workspace_waits_for_no_request(client: Client, change: str) -> None:
    with held_index(client):
        waiting = post_waiters(client)
        if change == "settings":
            settings = {"codegraph": {"exclude": ["app.py"]}}
            client.notify("workspace/didChangeConfiguration", {"settings": settings})
        else:
            event = {"added": [], "removed": [{"uri": client.project.uri()}]}
            client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        assert client.outline("lib.py") == ["first"]
        assert not any(is_answered(client, each) for each in waiting)
    assert len(client.answer(waiting[2])["result"]) == 3


def test_a_waiting_folder_holds_up_no_other(client: Client, tmp_path: Path) -> None:
    other = Project(tmp_path / "other")
    other.write({"own.py": "def own(): pass\n"})
    folders = [{"uri": each.uri()} for each in (client.project, other)]
    with held_index(client, workspaceFolders=folders, initializationOptions={"joinFolders": False}):
        waiting = [each for _ in range(5) for each in post_waiters(client)]
        assert "def own" in client.hover("../other/own.py", "def ‸own")
        assert client.ask("codegraph/overview", {"projectPath": str(other.root)})["files"] == 1
        assert not any(is_answered(client, each) for each in waiting)


@pytest.mark.parametrize("accepts", [True, False])
def test_a_token_is_used_only_once_it_is_accepted(client: Client, accepts: bool) -> None:
    client.accepts_progress = False
    with held_index(client, capabilities=PROGRESS):
        create = client.take(lambda m: m.get("method") == "window/workDoneProgress/create")
    client.ask("codegraph/overview")
    assert not any(m.get("method") == "$/progress" for m in client.inbox)
    outcome = {"result": None} if accepts else {"error": {"code": -32603, "message": "no"}}
    client.send(encode(id=create["id"], **outcome))
    client.ask("codegraph/overview")
    steps = [m["params"]["value"]["kind"] for m in client.inbox if m.get("method") == "$/progress"]
    assert steps == (["begin", "end"] if accepts else [])
