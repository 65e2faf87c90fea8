"""editors/pi, packed and installed in real Pi. The tests read what a scripted model was sent."""
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest
from lsp_client import TIMEOUT_SECONDS, Json
from pi_host import Pi
from project import PROGRAM, Project
from scripted_model import Call, Say, ScriptedModel

SOURCE = Path(__file__).parents[3] / "editors/pi"

FILES = {
    "price.py": """
        def discount(total, member):
            if member and total > 100:
                return 10
            return 0
        """,
    "main.py": """
        from price import discount

        def checkout(total):
            return discount(total, True)
        """,
}
CALLERS = Call("codegraph_callers", {"symbol": "discount"})

Launcher = Callable[..., Pi]


def edit(old: str, new: str) -> Call:
    return Call("edit", {"path": "price.py", "edits": [{"oldText": old, "newText": new}]})


def until(holds: Callable[[], Any]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture(scope="session")
def package(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("packed")
    subprocess.run(["npm", "pack", "--silent", SOURCE], cwd=folder, check=True)
    subprocess.run(["tar", "xf", *folder.glob("*.tgz")], cwd=folder, check=True)
    return folder / "package"


@pytest.fixture
def model() -> Iterator[ScriptedModel]:
    with ScriptedModel() as running:
        yield running


@pytest.fixture
def configure(
    package: Path, model: ScriptedModel, project: Project, monkeypatch: pytest.MonkeyPatch
) -> Callable[..., None]:
    """Sets up a user who has the package and the model, and writes their `codegraph` settings."""
    project.write(FILES)
    project.commit()
    monkeypatch.setenv("PI_OFFLINE", "1")
    monkeypatch.setenv("PATH", str(Path(PROGRAM).parent), prepend=":")
    agent = Path.home() / ".pi/agent"
    agent.mkdir(parents=True)
    provider = {"baseUrl": model.url, "api": "openai-completions", "apiKey": "x"}
    providers = {"mock": provider | {"models": [{"id": "m"}]}}
    (agent / "models.json").write_text(json.dumps({"providers": providers}))

    def write_settings(**codegraph: Json) -> None:
        settings = {
            "packages": [str(package)],
            "defaultProvider": "mock",
            "defaultModel": "m",
            "compaction": {"keepRecentTokens": 1},
            "codegraph": {"timeoutMs": TIMEOUT_SECONDS * 1000} | codegraph,
        }
        (agent / "settings.json").write_text(json.dumps(settings))

    return write_settings


@pytest.fixture
def launch(configure: Callable[..., None], project: Project) -> Iterator[Launcher]:
    running = []

    def launch_with(*options: str, **codegraph: Json) -> Pi:
        configure(**codegraph)
        running.append(Pi(project.root, *options))
        return running[-1]

    yield launch_with
    for pi in running:
        pi.close()


def test_the_model_gets_the_tools_and_a_summary(launch: Launcher, model: ScriptedModel) -> None:
    model.play(CALLERS, Call("codegraph_callers", {"symbol": "discont"}))
    pi = launch()
    pi.prompt("Rename the parameters in price.py")
    first, *_, last = model.turns
    assert {"codegraph_callers", "codegraph_review", "edit"} <= set(first.tools)
    assert "codegraph_hotspots" not in first.tools
    assert "2 files" in first.system.partition("<codegraph>")[2]
    assert "SKILL.md" in first.system
    assert "discount" in "\n".join(first.said_by("user"))

    found, mistaken = last.results
    assert "main.py:4" in found and "discount" in mistaken
    ends = [event for event in pi.events if event["type"] == "tool_execution_end"]
    assert [end["isError"] for end in ends] == [False, True]
    assert pi.notices() == []


def test_the_user_is_asked_before_a_rename_is_written(
    launch: Launcher, model: ScriptedModel, project: Project
) -> None:
    def rename(name: str, write: bool) -> Call:
        return Call("codegraph_rename", {"symbol": "discount", "newName": name, "write": write})

    model.play(rename("shown", False), rename("denied", True), rename("rebate", True))
    pi = launch()
    pi.answers = [False, True]
    pi.prompt("Go")
    shown, denied, _ = model.turns[-1].results
    assert "+def shown" in shown and "not allowed" in denied and not pi.answers
    assert "rebate(total, True)" in project.read("main.py")


def test_an_edit_names_what_it_broke_and_a_commit_gets_its_review(
    daemon: Any, launch: Launcher, model: ScriptedModel
) -> None:
    commit = "git -c user.name=t -c user.email=t@example.invalid commit -qam coupons"
    model.play(
        edit("return 10", "return 12"),
        edit("member):", "member, coupon):"),
        Call("write", {"path": "@price.py", "content": "def rebate(): pass\n"}),
        Call("bash", {"command": commit}),
        Call("bash", {"command": "make test"}),
    )
    launch().prompt("Go")
    harmless, breaking, removing, committed, tested = model.turns[-1].results
    assert len(harmless.strip().splitlines()) == 1
    assert "main.py:4" in breaking and "coupon" in breaking
    assert "main.py:" in removing
    assert re.search(r"Review trace of \w+: (coupons|pending)", committed)
    assert "failed" in tested.lower()


def test_a_compaction_keeps_the_edits(launch: Launcher, model: ScriptedModel) -> None:
    model.play(edit("return 10", "return 12"), Say("Edited."))
    pi = launch()
    pi.prompt("Go")
    pi.prompt("Thanks")
    pi.command("compact")
    pi.prompt("More")
    assert model.turns[-1].results == []
    assert any("price.py" in said and "review" in said for said in model.turns[-1].said_by("user"))


def test_settings(launch: Launcher, model: ScriptedModel, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CODEGRAPH_LS_EXECUTABLE", "outranked")
    (Path.home() / "server").symlink_to(PROGRAM)
    model.play(edit("member):", "member, coupon):"))
    pi = launch(executable="~/server", tools="all", promptInjection=False, colour=1)
    pi.prompt("Fix price.py")
    last = model.turns[-1]
    assert "codegraph_hotspots" in last.tools
    assert "<codegraph>" not in last.system and "main.py" not in last.text
    assert pi.notices() == ["codegraph: there is no setting codegraph.colour"]


def test_the_slash_command(launch: Launcher, model: ScriptedModel, project: Project) -> None:
    pi = launch()
    assert "2 files indexed" in pi.slash("/codegraph sync")
    assert str(project.root) in pi.slash("/codegraph")
    assert "2 files" in pi.slash("/codegraph status")
    assert "watcher" in pi.slash("/codegraph doctor")
    assert "Removed 0 index files" in pi.slash("/codegraph gc")
    assert pi.slash("/codegraph index") == "codegraph: use /codegraph status|sync|doctor|gc"
    assert model.turns == []


def test_nothing_starts_in_an_untrusted_project(
    launch: Launcher, model: ScriptedModel, project: Project
) -> None:
    project.write({".pi/settings.json": "{}"})
    pi = launch()
    pi.prompt("Explain price.py")
    assert "codegraph" not in model.turns[0].text + " ".join(model.turns[0].tools)
    assert "not trusted" in pi.slash("/codegraph sync")
    assert pi.children() == [] and not Path(os.environ["CODEGRAPH_LS_STORE"]).exists()

    launch("--approve").prompt("Explain price.py")
    assert "codegraph_callers" in model.turns[-1].tools


def test_the_server_ends_with_its_session(launch: Launcher) -> None:
    pi = launch()
    (first,) = pi.children()
    pi.command("new_session")
    (second,) = pi.children()
    assert second != first
    pi.close()
    assert not Path(f"/proc/{second}").exists()


def test_a_missing_server_is_named_once(
    launch: Launcher, model: ScriptedModel, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("CODEGRAPH_LS_EXECUTABLE", "no-such-server")
    model.play(edit("return 10", "return 12"))
    pi = launch()
    pi.prompt("Go")
    (notice,) = pi.notices()
    assert "cannot run no-such-server" in notice and len(model.turns) == 2
    assert pi.slash("/codegraph doctor") == notice


def test_a_crashed_server_is_replaced(launch: Launcher, model: ScriptedModel) -> None:
    pi = launch()
    os.kill(*pi.children(), signal.SIGKILL)
    until(lambda: pi.children() == [])
    model.play(CALLERS)
    pi.prompt("Go")
    assert "main.py:4" in model.turns[-1].results[0]


def test_the_chat_goes_on_past_a_stuck_server(launch: Launcher, model: ScriptedModel) -> None:
    pi = launch(timeoutMs=5000)
    (server,) = pi.children()
    os.kill(server, signal.SIGSTOP)
    model.play(edit("return 10", "return 12"))
    pi.prompt("Go")
    os.kill(server, signal.SIGCONT)
    (notice,) = pi.notices()
    assert "going on without the graph" in notice and len(model.turns) == 2


def test_an_answer_is_drawn_collapsed(
    configure: Callable[..., None], model: ScriptedModel, project: Project, tmp_path: Path
) -> None:
    def tmux(*words: Any) -> str:
        command = ["tmux", "-u", "-S", tmp_path / "tmux", *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    configure()
    project.write({"many.py": "from price import discount\n" + "discount(1, 2)\n" * 9})
    model.play(CALLERS, Say("That is all."))
    tmux("new-session", "-d", "-x", "100", "-y", "60", "-c", project.root, "pi", "Go")
    try:
        until(lambda: "That is all." in tmux("capture-pane", "-p"))
        screen = tmux("capture-pane", "-p")
        assert "codegraph_callers discount" in screen and "more lines, ctrl+o to expand" in screen
        assert "many.py:10" not in screen
        tmux("send-keys", "C-o")
        until(lambda: "many.py:10" in tmux("capture-pane", "-p"))
    finally:
        tmux("kill-server")


def test_the_package_gives_omp_a_server_that_starts(package: Path, project: Project) -> None:
    """OMP itself is not run. It expands `${NAME:-default}` as a shell does."""
    server = json.loads((package / ".mcp.json").read_text())["mcpServers"]["codegraph"]
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}
    answer = subprocess.check_output(
        ["sh", "-c", f'"{server["command"]}" "$@"', "sh", *server["args"]],
        input=json.dumps(request).encode() + b"\n",
        cwd=project.root,
        env=os.environ | {"CODEGRAPH_LS_EXECUTABLE": PROGRAM},
    )
    assert json.loads(answer)["result"]["serverInfo"]["name"] == "codegraph-ls"
