"""When a change of settings takes hold, and whom it reaches."""
import json
from pathlib import Path

import pytest
from daemons import Daemon
from lsp_client import Client, Json, Starter
from project import Project

FILES = {"lib.py": "def load(a): pass\n", "app.py": "from lib import load\nload(1)\n"}
PULLS: Json = {"textDocument": {"diagnostic": {}}}


@pytest.mark.parametrize("whose", ["project", "user"])
def test_a_file_holds_from_the_next_answer(start: Starter, project: Project, whose: str) -> None:
    client = start(FILES)
    users = Path.home() / ".config/codegraph-ls/config.json"
    users.parent.mkdir(parents=True)
    file = users if whose == "user" else project.root / ".codegraph-ls.json"
    for excluded, callers in [("app.py", 0), ("any.py", 1)] * 2:
        file.write_text(json.dumps({"exclude": [excluded]}))
        assert client.ask("codegraph/callers", {"symbol": "load"})["total"] == callers
        file.write_text(json.dumps({"exclude": [excluded], "navigation": bool(callers)}))
        assert bool(client.about("documentSymbol", "lib.py")) == bool(callers)
    file.write_text('{"exclude": ["app.py"]}')
    assert client.ask("codegraph/callers", {"symbol": "load"})["total"] == 0
    file.unlink()
    assert client.ask("codegraph/callers", {"symbol": "load"})["total"] == 1


@pytest.mark.parametrize(
    "setting", [{"inlayHints": False}, {"cognitiveThreshold": 3}, {"maxWorkers": 1}]
)
def test_a_setting_that_chooses_no_files_keeps_what_edits_broke(
    daemon: Daemon, start: Starter, project: Project, setting: Json
) -> None:
    """Outside git, edits are compared with the first index, which only the workspace has."""
    client = start(FILES, capabilities=PULLS)
    client.ask("codegraph/overview")
    project.write({"lib.py": "def load(a, b): pass\n"})
    broken = client.about("diagnostic", "lib.py")["items"]
    assert broken
    with Client(project) as other:
        other.initialize(initializationOptions=setting)
        other.ask("codegraph/overview")
        assert client.about("diagnostic", "lib.py")["items"] == broken
    for settings in setting, {}:
        client.notify("workspace/didChangeConfiguration", {"settings": {"codegraph": settings}})
        assert client.about("diagnostic", "lib.py")["items"] == broken
