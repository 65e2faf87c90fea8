"""`setup HOST`, the Claude Code plugin and the Codex skill, used as their hosts use them."""
import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from daemons import ask, run
from lsp_client import TIMEOUT_SECONDS, Json
from project import PROGRAM, Project

EDITORS = Path(__file__).parents[2] / "editors"
INITIALIZE = '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}\n'


@pytest.fixture(autouse=True)
def in_project(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    project.write({"a.py": "def f(): pass\n", "sub/b.py": "from a import f\nf()\n"})
    project.commit()
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}:{os.environ['PATH']}")


@pytest.fixture
def plugin(tmp_path: Path) -> Path:
    """Claude Code runs a copy."""
    return shutil.copytree(EDITORS / "claude-code", tmp_path / "my plugins")


def serves_mcp(command: list[str]) -> bool:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(INITIALIZE.encode())
        server.stdin.flush()
        return (
            json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "codegraph-ls"
        )


@pytest.mark.parametrize("host", ["opencode", "claude-code", "codex", "cursor", "pi"])
def test_setup_prints_a_server_that_starts_and_changes_no_file(
    host: str, project: Project, tmp_path: Path
) -> None:
    before = set(tmp_path.rglob("*"))
    done = run("setup", host)
    assert set(tmp_path.rglob("*")) == before and re.search(r"add this to \S+\.\w+", done.stderr)
    assert ask("setup", host)["configuration"] == done.stdout

    text = done.stdout.replace("${workspaceFolder}", str(project.root))
    parsed = tomllib.loads(text) if host == "codex" else json.loads(text)
    entry = next(iter(parsed.values()))["codegraph"]
    command = entry["command"] if host == "opencode" else [entry["command"], *entry["args"]]
    assert command[0] == "codegraph-ls" and serves_mcp(command)


def test_setup_gives_the_whole_path_of_a_program_off_the_path(tmp_path: Path) -> None:
    (tmp_path / 'a "b" @c').mkdir()
    program = shutil.copy(PROGRAM, tmp_path / 'a "b" @c')
    printed = subprocess.check_output([program, "setup", "codex"], text=True)
    assert tomllib.loads(printed)["mcp_servers"]["codegraph"]["command"] == program
    assert "opencode, claude-code, codex, cursor, pi" in run("setup", "emacs").stderr


def edit_event(project: Project, path: Path) -> Json:
    change = {"old_string": "f()", "new_string": "f(x)", "replace_all": False}
    return {
        "session_id": "0b0e4d6c-54a1-4f0e-9d39-5c1f3a7be210",
        "transcript_path": str(Path.home() / ".claude/projects/p/0b0e4d6c.jsonl"),
        "cwd": str(project.root / "sub"),
        "permission_mode": "acceptEdits",
        "hook_event_name": "PostToolUse",
        "tool_name": "Edit",
        "tool_input": {"file_path": str(path), **change},
        "tool_response": {"filePath": str(path), "originalFile": "def f(): pass\n" * 100_000},
        "tool_use_id": "toolu_1",
    }


def fire_hook(plugin: Path, event: Json, **variables: str) -> "subprocess.CompletedProcess[str]":
    (rule,) = json.loads((plugin / "hooks/hooks.json").read_text())["hooks"]["PostToolUse"]
    assert re.fullmatch(rule["matcher"], event.get("tool_name", "Write"))
    return subprocess.run(
        ["/bin/sh", "-c", rule["hooks"][0]["command"]],
        input=json.dumps(event),
        env=os.environ | {"CLAUDE_PLUGIN_ROOT": str(plugin)} | variables,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def test_the_hook_tells_the_model_which_callers_an_edit_broke(
    plugin: Path, project: Project
) -> None:
    project.write({"a.py": "def f(x): pass\n"})
    done = fire_hook(plugin, edit_event(project, project.root / "a.py"))
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == "PostToolUse" and "sub/b.py:2" in output["additionalContext"]
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("shell", [".", "nested", "../home", "../gone"])
def test_the_hook_follows_the_file_wherever_the_shell_is(
    plugin: Path, project: Project, shell: str
) -> None:
    nested = Project(project.root / "nested")
    nested.write({"a.py": "def f(): pass\n", "c.py": "from a import f\nf()\n"})
    nested.commit()
    for edited, broken in (project, "sub/b.py:2"), (nested, "c.py:2"):
        edited.write({"a.py": "def f(x): pass\n"})
        event = edit_event(project, edited.root / "a.py") | {"cwd": str(project.root / shell)}
        assert broken in fire_hook(plugin, event, CLAUDE_PROJECT_DIR=str(project.root)).stdout


def test_the_hook_serves_a_host_that_started_at_home(plugin: Path, project: Project) -> None:
    project.write({"a.py": "def f(x): pass\n"})
    event = edit_event(project, project.root / "a.py")
    assert "sub/b.py:2" in fire_hook(plugin, event, CLAUDE_PROJECT_DIR=str(Path.home())).stdout


def test_the_hook_is_silent_with_nothing_to_say(plugin: Path, project: Project) -> None:
    project.write({"a.py": "def f(): return 1\n", "notes.txt": "x"})
    paths = [project.root / "a.py", project.root / "notes.txt", Path.home() / "elsewhere.py"]
    events = [edit_event(project, path) for path in paths]
    for event in [*events, events[-1] | {"cwd": str(Path.home())}]:
        done = fire_hook(plugin, event)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_bad_event_does_not_get_the_status_that_blocks(plugin: Path, project: Project) -> None:
    wrong_type = edit_event(project, project.root / "a.py") | {"session_id": 1}
    for event, cause in ({}, "tool_input.file_path"), (wrong_type, "must be a string"):
        done = fire_hook(plugin, event)
        assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr


def test_the_server_is_found_by_setting_then_variable_then_path(plugin: Path) -> None:
    for name in "setting", "variable":
        (Path.home() / f"by {name}").write_text(f"#!/bin/sh\necho {name} $*\n")
        (Path.home() / f"by {name}").chmod(0o755)
    variable = {"CODEGRAPH_LS_EXECUTABLE": str(Path.home() / "by variable")}
    setting = {"CLAUDE_PLUGIN_OPTION_EXECUTABLE": "~/by setting"}
    assert fire_hook(plugin, {}, **variable, **setting).stdout == "setting hook claude-code\n"
    assert fire_hook(plugin, {}, **variable).stdout == "variable hook claude-code\n"
    missing = fire_hook(plugin, {}, PATH="/nowhere")
    assert missing.returncode == 1 and "codegraph-ls was not found" in missing.stderr


@pytest.mark.parametrize(
    "setting", ["${user_config.executable}", "", str(PROGRAM)], ids=["never", "empty", "given"]
)
def test_the_commands_run_whether_or_not_the_setting_was_given(plugin: Path, setting: str) -> None:
    for name, action in ("jobs", "status"), ("delegate", "rescue"):
        text = (plugin / f"commands/{name}.md").read_text()
        script = re.search(r"```sh\n(.*?)```", text, re.DOTALL)[1]
        script = re.sub(r"ACTION \w+", f"{action} --help", script)
        script = script.replace("${user_config.executable}", setting)
        script = script.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin))
        shown = subprocess.check_output(["bash", "-c", script], text=True)
        assert shown.startswith(f"usage: codegraph-ls {name} {action}")


def test_the_plugins_mcp_server_starts(plugin: Path) -> None:
    text = (plugin / ".mcp.json").read_text().replace("${CLAUDE_PLUGIN_ROOT}", str(plugin))
    entry = json.loads(text.replace("${user_config.executable}", ""))["mcpServers"]["graph"]
    assert serves_mcp([entry["command"], *entry["args"]])
    manifest = json.loads((plugin / ".claude-plugin/plugin.json").read_text())
    assert run("--version").stdout.split()[1] == manifest["version"]


@pytest.mark.parametrize(
    "path", ["claude-code/commands/delegate.md", "codex/opencode-delegate/SKILL.md"]
)
def test_what_a_model_is_told_to_run_exists_and_is_not_allowed_unasked(path: str) -> None:
    text = (EDITORS / path).read_text()
    actions = ["delegate setup", "delegate rescue", "jobs result"]
    known = "".join(run(*action.split(), "--help").stdout for action in actions)
    flags = set(re.findall(r"--[a-z][a-z-]+", text))
    assert "--write" in flags and flags <= set(re.findall(r"--[a-z-]+", known))
    assert "allowed-tools" not in text and "!`" not in text
