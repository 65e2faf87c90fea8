"""What the tests of the built program share: a private home, a project and a server."""
import os
from pathlib import Path
from typing import Any, Iterator

import pytest
from daemons import Daemon, run
from lsp_client import Client, Starter
from project import Project


@pytest.fixture(autouse=True)
def private_home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Keeps the user's settings away from the program, and the program away from their files."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE_PROJECT_DIR", "CODEGRAPH_LS_", "XDG_")):
            monkeypatch.delenv(name)
    for name in ("VIRTUAL_ENV", "GOPATH", "GOMODCACHE", "CARGO_HOME"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CODEGRAPH_LS_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("CODEGRAPH_LS_DAEMON", "0")


@pytest.fixture
def daemon(monkeypatch: pytest.MonkeyPatch) -> Iterator[Daemon]:
    """Has the program use a daemon, as it does by default. Name it before `client` and `start`."""
    monkeypatch.delenv("CODEGRAPH_LS_DAEMON")
    yield Daemon()
    assert run("daemon", "stop").returncode == 0
    log = Daemon().log()
    assert "Sanitizer" not in log and "runtime error" not in log, log


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path / "project")


@pytest.fixture
def client(project: Project) -> Iterator[Client]:
    """A server that is not initialized yet. It must end cleanly, which is where a leak shows."""
    with Client(project) as started:
        yield started


@pytest.fixture
def start(project: Project, client: Client) -> Starter:
    """Writes the files and initializes the server on them."""

    def start_on(files: dict[str, str], /, **params: Any) -> Client:
        project.write(files)
        client.initialize(**params)
        return client

    return start_on
