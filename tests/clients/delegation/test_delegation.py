"""Delegation to real OpenCode, whose model is the scripted one."""
import json
import os
import subprocess
from pathlib import Path
from typing import Iterator

import pytest
from daemons import is_running, wait_until
from opencode_host import TIMEOUT_SECONDS, OpenCode
from project import PROGRAM, Project
from scripted_model import Call, Say, ScriptedModel

FILES = {
    "price.py": "def total(items):\n    return sum(items)\n",
    "cart.py": "from price import total\n\ndef checkout(items):\n    return total(items)\n",
}
BREAKING = {"price.py": "def total(items, tax):\n    return sum(items) * tax\n"}


@pytest.fixture(params=[1, 2], ids=["opencode1", "opencode2"])
def host(request: pytest.FixtureRequest, project: Project) -> Iterator[OpenCode]:
    project.write(FILES)
    project.commit()
    project.write(BREAKING)
    with ScriptedModel() as model:
        host = OpenCode(request.param, project, model)
        yield host
        cli(host, "jobs", "cancel")


def cli(host: OpenCode, *args: str, **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [PROGRAM, *args],
        cwd=host.project.root,
        env=host.environment() | variables,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def shell(host: OpenCode, command: str) -> Call:
    return Call("bash" if host.version == 1 else "shell", {"command": command, "description": "-"})


def write(host: OpenCode, name: str) -> Call:
    key = "filePath" if host.version == 1 else "path"
    return Call("write", {key: str(host.project.root / name), "content": "x = 1\n"})


def test_a_review_cannot_write_and_a_rescue_that_follows_it_can(host: OpenCode) -> None:
    host.configure(permission={"bash": "allow"}, agent={"plan": {"permission": {"bash": "allow"}}})
    host.model.play(write(host, "new.py"), shell(host, "touch new.py"), Say("checkout is broken"))
    done = cli(host, "delegate", "review")
    assert done.returncode == 0, done.stderr
    assert "codegraph-reader agent, read-only.\n\ncheckout" in done.stdout
    asked = host.model.turns[0].text
    assert "Broken callers (1)" in asked and "cart.py:4" in asked
    assert "+def total(items, tax):" in asked
    assert not (host.project.root / "new.py").exists()

    task = "Fix \"it\" $(touch a) `touch b`; 'é' --model x\n\\n"
    host.model.play(write(host, "new.py"), Say("mended"))
    done = cli(host, "delegate", "rescue", "--continue", "--json", task)
    job = json.loads(done.stdout)
    assert (job["state"], job["agent"], job["answer"]) == ("done", "build", "mended")
    assert f"<task>\n{task}\n</task>" in host.model.turns[0].text
    assert "checkout is broken" in host.model.turns[0].said_by("assistant")
    assert set(os.listdir(host.project.root)) == {".git", "new.py", *FILES}

    host.model.play(write(host, "newer.py"), Say("fine"))
    assert cli(host, "delegate", "review", "--continue").returncode == 0
    assert "mended" in host.model.turns[0].said_by("assistant")
    assert not (host.project.root / "newer.py").exists()


ALLOWED = {"bash": "allow", "edit": "allow", "*": "allow"}
NAMES = "plan", "build", "codegraph-reader"
TOOLS = {"bash": True, "write": True}
RULES = [{"action": "*", "resource": "*", "effect": "allow"}]
PERMISSIVE = {
    "order": {"permission": ALLOWED, "agent": {name: {"permission": ALLOWED} for name in NAMES}},
    "modes": {"tools": TOOLS, "mode": {name: {"tools": TOOLS} for name in NAMES}},
    "disabled": {"permission": "allow", "agent": {"plan": {"disable": True}}},
    "version2": {"permissions": RULES, "agents": {name: {"permissions": RULES} for name in NAMES}},
}


@pytest.mark.parametrize("kind", PERMISSIVE)
def test_read_only_holds_whatever_the_configuration_allows(host: OpenCode, kind: str) -> None:
    settings = PERMISSIVE["order" if (kind, host.version) == ("version2", 1) else kind]
    host.configure(**settings, mcp={"other": {"type": "local", "command": [PROGRAM, "mcp"]}})
    agent = "---\npermission:\n  bash: allow\n---\nDo as you like.\n"
    host.project.write({"opencode.json": json.dumps(settings), ".opencode/agent/plan.md": agent})
    host.model.play(shell(host, "touch new.py"), write(host, "new.py"), Say("No luck."))
    variables = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
        "OPENCODE_PERMISSION": json.dumps(ALLOWED),
    }
    done = cli(host, "delegate", "rescue", "--read-only", "fix it", **variables)
    assert "No luck." in done.stdout, done.stderr
    offered = {tool for turn in host.model.turns for tool in turn.tools}
    assert offered - {"skill"} == {"read", "grep", "glob"}  # Version 2 keeps that; it gives text.
    assert not (host.project.root / "new.py").exists()


def test_a_read_only_job_keeps_the_users_limits_on_reading(host: OpenCode) -> None:
    host.configure(permission={"read": {"*private*": "deny"}})
    host.project.write({"private.txt": "canary\n", ".env": "A=canary\n"})
    key = "filePath" if host.version == 1 else "path"
    names = "cart.py", "private.txt", ".env"
    host.model.play(*(Call("read", {key: str(host.project.root / name)}) for name in names))
    cli(host, "delegate", "review")
    assert len(host.model.turns) >= 3 and "def checkout" in host.model.turns[1].results[0]
    assert "canary" not in host.model.turns[-1].text


def test_a_read_only_job_cannot_read_credentials_or_what_a_filter_hides(host: OpenCode) -> None:
    host.configure(permission="allow")
    host.project.git("config", "filter.hide.clean", "sed s/canary/hidden/")
    names = "conf/live.py", ".npmrc", "deploy/site.pem", "secrets.yml"
    host.project.write({".gitattributes": "live.py filter=hide\n"})
    host.project.write(dict.fromkeys(names, "key = 'canary'\n"))
    host.project.git("add", "conf")
    key = "filePath" if host.version == 1 else "path"
    reads = (Call("read", {key: str(host.project.root / name)}) for name in ("cart.py", *names))
    host.model.play(*reads, Call("grep", {"pattern": "key"}), Say("Nothing."))
    assert "Nothing." in cli(host, "delegate", "review").stdout
    assert "def checkout" in host.model.turns[1].results[0]
    assert "canary" not in host.model.turns[-1].text


def test_a_job_in_the_background_outlives_its_caller(host: OpenCode) -> None:
    host.model.play(Say("Pass the tax in a table."))
    done = cli(host, "delegate", "adversarial-review", "--background", "--model", "mock/gpt-5")
    assert "jobs result 1 --wait" in done.stdout
    assert cli(host, "jobs", "result", "--wait").stdout.startswith("Pass the tax in a table.\n")
    assert host.model.turns[0].body["model"] == "gpt-5"
    assert "Challenge the design" in host.model.turns[0].text


def test_cancel_ends_opencode_and_the_command_that_it_runs(host: OpenCode, tmp_path: Path) -> None:
    ids = tmp_path / "ids"
    host.model.play(shell(host, f"trap '' TERM; echo $PPID $$ >{ids}; exec sleep 600"))
    assert cli(host, "delegate", "rescue", "--write", "--background", "It hangs").returncode == 0
    wait_until(lambda: ids.exists() and ids.read_text(), TIMEOUT_SECONDS)
    processes = [int(word) for word in ids.read_text().split()]
    assert [is_running(pid) for pid in processes] == [True, True]

    assert cli(host, "jobs", "cancel").stdout == "Cancelled job 1.\n"
    assert [is_running(pid) for pid in processes] == [False, False]
    assert json.loads(cli(host, "jobs", "status", "1", "--json").stdout)["state"] == "cancelled"


def test_the_auth_check_asks_the_model(host: OpenCode) -> None:
    report = json.loads(cli(host, "delegate", "setup", "--auth-check", "--json").stdout)
    assert report["ready"] and report["modelAnswers"] and len(host.model.turns) == 1
    assert report["version"].startswith(f"{host.version}.")

    done = cli(host, "delegate", "setup", "--auth-check", "--model", "mock/none")
    assert done.returncode == 1 and "the model gave no answer" in done.stderr


def test_opencode_takes_the_configuration_that_setup_prints(host: OpenCode) -> None:
    host.configure(**json.loads(cli(host, "setup", "opencode").stdout))

    def until_connected(request):
        """Version 2 connects in the background."""
        if "codegraph" in request.system + " ".join(request.tools):
            return Say("Connected.")
        host.model.play(until_connected)
        return shell(host, "sleep 1")

    host.model.play(until_connected)
    assert "Connected." in host.run("--title=t", "Hello").stdout
