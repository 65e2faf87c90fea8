"""The project of an MCP server whose host has roots."""
import json
from pathlib import Path

import pytest
from daemons import Daemon
from lsp_client import Json
from mcp_connection import Connection, serve, text_of
from project import Project

RUN = "def run(): pass\n"
INITIALIZED = {"method": "notifications/initialized"}
SEARCH = {
    "id": 1,
    "method": "tools/call",
    "params": {"name": "search", "arguments": {"query": "run"}},
}


@pytest.fixture
def shop(tmp_path: Path) -> Project:
    made = Project(tmp_path / "the shop")
    made.write({"shop.py": RUN, "inner/inner.py": RUN})
    return made


@pytest.fixture
def bank(tmp_path: Path) -> Project:
    made = Project(tmp_path / "bank")
    made.write({"bank.py": RUN})
    return made


def receive(mcp: Connection) -> Json:
    return json.loads(mcp.output.readline())


def greet(mcp: Connection) -> None:
    mcp.ask("initialize", capabilities={"roots": {"listChanged": True}})
    mcp.send(INITIALIZED)


def answer_roots(mcp: Connection, *uris: str) -> None:
    request = receive(mcp)
    assert request["method"] == "roots/list"
    mcp.send({"id": request["id"], "result": {"roots": [{"uri": uri} for uri in uris]}})


def paths_in(result: Json) -> list[str]:
    return sorted(each["path"] for each in result["structuredContent"]["symbols"])


def test_a_server_started_at_home_follows_the_roots(shop: Project, bank: Project) -> None:
    unusable = ["https://example.invalid/", Path.home().as_uri(), shop.uri("shop.py"), ""]
    with serve(Path.home()) as mcp:
        greet(mcp)
        mcp.send(SEARCH)
        answer_roots(mcp, *unusable, bank.uri(), shop.uri())
        assert paths_in(receive(mcp)["result"]) == ["bank.py"]
        assert "shop.py" in paths_in(mcp.call("search", query="run", projectPath=str(shop.root)))

        mcp.send({"method": "notifications/roots/list_changed"}, SEARCH)
        answer_roots(mcp, shop.uri())
        assert "shop.py" in paths_in(receive(mcp)["result"])
        assert "is outside" in text_of(mcp.call("search", query="run", projectPath=str(bank.root)))


def test_a_new_daemon_asks_again(daemon: Daemon, bank: Project) -> None:
    with serve(Path.home()) as mcp:
        greet(mcp)
        answer_roots(mcp, bank.uri())
        assert paths_in(mcp.call("search", query="run")) == ["bank.py"]
        daemon.kill()
        mcp.send(SEARCH)
        answer_roots(mcp, bank.uri())
        assert paths_in(receive(mcp)["result"]) == ["bank.py"]


def test_a_start_within_a_root_stays(shop: Project, bank: Project) -> None:
    with serve(shop.root / "inner") as mcp:
        greet(mcp)
        answer_roots(mcp, bank.uri(), shop.uri())
        assert paths_in(mcp.call("search", query="run")) == ["inner.py"]


def test_a_worktree_or_a_named_root_needs_no_roots(shop: Project, bank: Project) -> None:
    bank.commit()
    for folder, options in (bank.root, []), (shop.root, ["--root", str(bank.root)]):
        with serve(folder, *options) as mcp:
            greet(mcp)
            assert paths_in(mcp.call("search", query="run")) == ["bank.py"]


@pytest.mark.parametrize("refuses", [True, False])
def test_without_an_answer_the_start_counts(bank: Project, refuses: bool) -> None:
    with serve(bank.root) as mcp:
        greet(mcp)
        request = receive(mcp)
        mcp.send(SEARCH)
        assert mcp.ask("ping") == {}
        if refuses:
            mcp.send({"id": request["id"], "error": {"code": -32601, "message": "no"}})
        else:
            mcp.input.close()
        assert paths_in(receive(mcp)["result"]) == ["bank.py"]
