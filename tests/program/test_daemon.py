"""The daemon's life, and what its clients do when it fails them."""
import fcntl
import json
import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import termios
from contextlib import closing
from pathlib import Path
from typing import Any, Callable

import pytest
from daemons import Daemon, ask, has_open, is_running, read_line, run, wait_until
from lsp_client import TIMEOUT_SECONDS, Client, Json, Starter, encode, frame, read_message, spawn
from project import PROGRAM, Project

FILES = {"a.py": "def run(): pass\n", "b.py": "from a import run\nrun()\n"}


@pytest.fixture(autouse=True)
def in_project(daemon: Daemon, project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    project.write(FILES)
    monkeypatch.chdir(project.root)


def test_a_verb_starts_a_daemon_that_keeps_the_graph(daemon: Daemon, project: Project) -> None:
    assert daemon.status() == {"running": False}
    assert ask("status")["work"]["filesParsed"] == 2
    project.write({"c.py": "x = 1\n"})
    assert ask("status")["work"]["filesParsed"] == 3
    assert str(project.root) in run("daemon", "status").stdout

    pid = daemon.pid()
    assert run("daemon", "stop").stdout == f"Stopped the daemon, process {pid}\n"
    assert run("daemon", "stop").stdout == "No daemon is running\n"
    assert ask("status")["work"]["filesRestored"] == 3


def test_it_answers_as_the_program_does_alone() -> None:
    for words in ["overview"], ["call", "overview", "[]"], ["status", "--project-path", "/"]:
        shared, alone = run(*words), run(*words, "--no-daemon")
        assert (shared.returncode, shared.stdout) == (alone.returncode, alone.stdout)
        assert shared.stderr == alone.stderr and shared.stdout + shared.stderr


def test_it_holds_nothing_of_its_starter(daemon: Daemon, tmp_path: Path) -> None:
    with open(tmp_path / "held", "w") as held:
        ask("status", pass_fds=[held.fileno()])
    pid = daemon.pid()
    assert os.readlink(f"/proc/{pid}/cwd") == "/"
    assert os.getsid(pid) != os.getsid(0)
    assert tmp_path / "held" not in [fd.resolve() for fd in Path(f"/proc/{pid}/fd").iterdir()]


def test_the_socket_is_private_even_in_a_deep_store(
    daemon: Daemon, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    store = tmp_path / ("deep" * 50)
    (store / "daemon").mkdir(0o777, parents=True)
    monkeypatch.setenv("CODEGRAPH_LS_STORE", str(store))
    assert ask("status")["files"] == 2
    socket = Path(daemon.status()["socket"])
    assert socket.parent == store / "daemon" and socket.is_socket()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (socket.parent, socket)] == [0o700, 0o600]


def test_nothing_is_left_after_the_idle_time(daemon: Daemon, project: Project) -> None:
    with Client(project) as editor:
        editor.initialize(initializationOptions={"idleTimeoutMs": 50})
        before = daemon.status()
        wait_until(lambda: daemon.status()["uptimeMs"] > before["uptimeMs"] + 500)
    wait_until(lambda: not is_running(before["pid"]))
    assert os.listdir(Path(before["socket"]).parent) == ["log"]
    assert "it is idle" in daemon.log()


def test_the_least_recently_used_project_is_unloaded(daemon: Daemon, tmp_path: Path) -> None:
    for name in "abcdae":
        ask("status", "--root", Project(tmp_path / name).root)
    assert daemon.roots() == list("eadc")
    shutil.rmtree(tmp_path / "d")
    wait_until(lambda: daemon.roots() == list("eac"))


def test_a_stale_or_deleted_socket_heals(daemon: Daemon) -> None:
    ask("status")
    socket = Path(daemon.status()["socket"])
    daemon.kill()
    assert socket.is_socket() and daemon.status() == {"running": False}
    ask("status")
    pid = daemon.pid()
    socket.unlink()
    ask("status")
    assert daemon.pid() == pid


def test_it_ends_with_its_store(daemon: Daemon, tmp_path: Path) -> None:
    ask("status")
    pid = daemon.pid()
    (tmp_path / "store").rename(tmp_path / "trash")
    shutil.rmtree(tmp_path / "trash")
    wait_until(lambda: not is_running(pid))


def test_each_client_has_its_own_settings(daemon: Daemon, project: Project, tmp_path: Path) -> None:
    Project(tmp_path / "xdg").write({"codegraph-ls/config.json": '{"include": ["none"]}'})
    assert ask("status", env=os.environ | {"CODEGRAPH_LS_EXCLUDE": "b.py"})["files"] == 1
    with Client(project) as editor:
        editor.initialize()
        assert ask("status", env=os.environ | {"XDG_CONFIG_HOME": f"{tmp_path}/xdg"})["files"] == 0
        assert ask("status", "--exclude", "a.py")["files"] == 1
        assert editor.ask("codegraph/status")["files"] == 2

    assert run("status", "--project-path", "../xdg").returncode == 1
    widened = os.environ | {"CODEGRAPH_LS_ALLOWED_PROJECT_ROOTS": "../xdg"}
    assert ask("status", "--project-path", "../xdg", env=widened)["root"] == f"{tmp_path}/xdg"
    assert daemon.log().count(" starts\n") == 1


def test_write_then_ask(start: Starter, project: Project) -> None:
    client = start({})
    for n in range(100):
        project.write({"a.py": f"def v{n:03}(): pass\n"})
        assert client.outline("a.py") == [f"v{n:03}"]
    for n in range(10):
        project.write({f"new{n}/c.py": "x = 1\n"})
        assert ask("status")["files"] == 3 + n


def test_a_replaced_root_is_opened_again(start: Starter, project: Project) -> None:
    client = start({})
    client.open("a.py", "def unsaved(): pass\n")
    assert client.ask("codegraph/status")["files"] == 2
    shutil.rmtree(project.root)
    assert client.refusal("codegraph/status")
    project.write({"a.py": "", "c.py": "", "d.py": ""})
    os.chdir(project.root)
    assert client.ask("codegraph/status")["files"] == ask("status")["files"] == 3
    assert client.outline("a.py") == ["unsaved"]


def test_an_editor_outlives_the_daemon(daemon: Daemon, start: Starter, project: Project) -> None:
    client = start({"c.py": "def old(): pass\n", "d.py": "def disk(): pass\n", "e.py": ""})
    client.notify("workspace/didChangeConfiguration", {"settings": {"exclude": ["e.py"]}})
    client.open("a.py", "'😀'; x = 1\ndef run(): pass\n")
    client.replace("a.py", "x = 1", "typed = 1")
    client.open("c.py")
    client.open("d.py", "def closed(): pass\n")
    client.close("d.py")
    assert client.outline("c.py") == ["old"]
    project.write({"c.py": "def new(): pass\n"})

    for _ in range(5):
        pid = daemon.freeze()
        in_flight = client.post("codegraph/status")
        daemon.kill(pid)
        assert client.answer(in_flight)["result"]["files"] == 4
        outlines = [client.outline(name) for name in ("a.py", "c.py", "d.py")]
        assert outlines == [["typed", "run"], ["new"], ["disk"]]
    assert [message for message in client.inbox if "method" not in message] == []


def test_a_write_is_sent_again_only_if_that_is_harmless(daemon: Daemon, start: Starter) -> None:
    client = start({})
    pid = daemon.freeze()
    opening = client.post("codegraph/contextOpenSession", {"title": "once"})
    ingesting = client.post("codegraph/ingest", {"source": "log", "text": "again"})
    wait_until(lambda: not has_unread_input(client.process.stdin))
    daemon.kill(pid)
    assert "may or may not" in client.answer(opening)["error"]["message"]
    assert client.answer(ingesting)["result"]["source"] == "log"
    assert ask("context-list-sessions")["total"] == 0


def test_an_editor_gives_up_on_a_silent_daemon(daemon: Daemon, project: Project) -> None:
    with Client(project) as editor, Client(project) as quiet:
        for each in editor, quiet:
            each.initialize()
            each.open("a.py", "def typed(): pass\n")
            assert each.outline("a.py") == ["typed"]
        pid = daemon.freeze()
        opening = editor.post("codegraph/contextOpenSession", {"title": "once"})
        assert editor.outline("a.py") == ["typed"]
        assert "may or may not" in editor.answer(opening)["error"]["message"]
        editor.process.terminate()
        assert editor.process.wait(TIMEOUT_SECONDS) == 0
        assert "has not answered for 10 s" in editor.errors()
        os.kill(pid, signal.SIGCONT)
        assert quiet.outline("a.py") == ["typed"]
        wait_until(lambda: daemon.status()["clients"] == 1)


def test_clients_wait_for_a_busy_daemon_but_not_for_a_silent_one(
    daemon: Daemon, project: Project, client: Client
) -> None:
    ask("index")
    (index,) = Path(os.environ["CODEGRAPH_LS_STORE"], "index").glob("*.db")
    with closing(sqlite3.connect(index)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        client.initialize()
        waiting = client.post("codegraph/overview")
        verb = subprocess.Popen(
            [PROGRAM, "overview", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        wait_until(lambda: daemon.status()["clients"] == 2)
        wait_until(lambda: daemon.status()["uptimeMs"] > 13000)
        assert daemon.status()["clients"] == 2
        client.notify("$/cancelRequest", {"id": waiting})
        assert "error" in client.answer(waiting)
        pid = daemon.freeze()
    output, errors = verb.communicate(timeout=TIMEOUT_SECONDS)
    os.kill(pid, signal.SIGCONT)
    assert json.loads(output)["files"] == 2 and b"has not answered for 10 s" in errors


def test_a_verb_does_not_repeat_a_write(daemon: Daemon) -> None:
    store = ask("context-sync-status")["store"]
    pid = daemon.pid()
    with closing(sqlite3.connect(store)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        verb = subprocess.Popen([PROGRAM, "context-open-session"], stderr=subprocess.PIPE)
        wait_until(lambda: has_open(pid, store))
        daemon.kill(pid)
    assert b"may or may not" in verb.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert ask("context-list-sessions")["total"] == 0


def has_unread_input(pipe: Any) -> bool:
    return fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) != bytes(4)


def test_a_stopped_daemon_returns_only_when_asked(daemon: Daemon, start: Starter) -> None:
    client = start({})
    assert client.outline("a.py") == ["run"]
    assert ask("daemon", "stop") == {"stopped": True}
    assert daemon.status() == {"running": False}
    assert client.outline("a.py") == ["run"]
    assert daemon.status()["clients"] == 1


def test_an_agent_outlives_the_daemon(daemon: Daemon) -> None:
    pipe = subprocess.PIPE
    command = [PROGRAM, "mcp", "--tools", "all", "--exclude", "b.py"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as agent:

        def post(number: int, method: str, **params: Json) -> None:
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            assert agent.stdin and agent.stdin.write(json.dumps(message).encode() + b"\n")

        post(1, "initialize", protocolVersion="2025-06-18", capabilities={})
        assert read_line(agent)["id"] == 1
        pid = daemon.freeze()
        post(2, "tools/call", name="status")
        daemon.kill(pid)
        assert read_line(agent)["result"]["structuredContent"]["files"] == 1
        pid = daemon.freeze()
        post(3, "tools/call", name="context_open_session")
        wait_until(lambda: not has_unread_input(agent.stdin))
        daemon.kill(pid)
        assert "may or may not" in read_line(agent)["error"]["message"]
        post(4, "tools/list")
        assert "gc" in [tool["name"] for tool in read_line(agent)["result"]["tools"]]
    assert agent.returncode == 0


def limited(kind: int, amount: int, grace: int = 0) -> Callable[[], None]:
    def apply() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(kind, (amount, amount + grace))

    return apply


def test_a_file_that_kills_the_daemon_is_quarantined(daemon: Daemon, project: Project) -> None:
    """The kernel kills whatever parses it, for taking many times the processor time allowed."""
    project.write({"heavy.py": "f(a, b, c)\n" * 490_000})
    status = ask("status", "--max-workers=1", preexec_fn=limited(resource.RLIMIT_CPU, 1, 1))
    assert status["files"] == 2 and [each["path"] for each in status["skipped"]] == ["heavy.py"]
    assert "quarantined until it changes" in str(status["skipped"])
    assert daemon.log().count(" starts\n") == 2


def test_a_trial_that_is_killed_is_repeated_at_the_next_start(project: Project) -> None:
    """At a hard limit the kernel sends SIGKILL, as a user would. A soft limit decides the trial."""
    project.write({"heavy.py": "f(a, b, c)\n" * 490_000})
    status = ask("status", "--max-workers=1", preexec_fn=limited(resource.RLIMIT_CPU, 1))
    assert status["files"] == 2 and "until the next start" in str(status["skipped"])
    ask("daemon", "stop")

    def soft_limit_and_no_child_signal() -> None:
        limited(resource.RLIMIT_CPU, 1, 1)()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    status = ask("status", "--max-workers=1", preexec_fn=soft_limit_and_no_child_signal)
    assert status["files"] == 2 and "quarantined until it changes" in str(status["skipped"])


def test_retries_are_bounded(daemon: Daemon, project: Project) -> None:
    """The kernel kills each daemon as it writes its index."""
    fatal = limited(resource.RLIMIT_FSIZE, 3000)
    done = run("status", preexec_fn=fatal)
    assert done.returncode == 1 and "ended 4 times" in done.stderr
    assert daemon.log().count(" starts\n") == 4

    opening = {"rootUri": project.uri(), "capabilities": {}}
    with spawn(preexec_fn=fatal) as editor:
        assert editor.stdin and editor.stdout
        editor.stdin.write(encode(id=1, method="initialize", params=opening))
        editor.stdin.write(encode(id=2, method="codegraph/status"))
        editor.stdin.close()
        answers = {each["id"]: each for each in iter(lambda: read_message(editor.stdout), None)}
    assert "ended 4 times" in answers[2]["error"]["message"]


def test_without_a_store_it_answers_in_process(
    project: Project, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "file").touch()
    monkeypatch.setenv("CODEGRAPH_LS_STORE", f"{tmp_path}/file/store")
    done = run("status", "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["files"] == 2
    assert "serving in this process" in done.stderr and "Not a directory" in done.stderr

    with Client(project) as editor:
        editor.initialize()
        assert editor.outline("a.py") == ["run"]
        editor.process.terminate()
        assert editor.process.wait(TIMEOUT_SECONDS) == 0
        assert "serving in this process" in editor.errors()


def test_the_relay_refuses_damage_and_passes_on_the_exit_status(start: Starter) -> None:
    client = start({})
    for damage in b"Content-Length: -2\r\n\r\n", frame(b"{"):
        client.send(damage)
        assert client.answer(None)["error"]["code"] == -32700
    assert client.outline("a.py") == ["run"]
    client.notify("exit")
    assert client.process.wait(TIMEOUT_SECONDS) == 1 and "shutdown" in client.errors()


def test_the_doctor_finds_a_stuck_daemon(daemon: Daemon) -> None:
    ask("status")
    pid = daemon.freeze()
    done = run("doctor")
    os.kill(pid, signal.SIGCONT)
    assert done.returncode == 1 and "codegraph-ls daemon stop" in done.stdout


def test_an_editor_can_call_the_doctor(daemon: Daemon, start: Starter) -> None:
    client = start({}, initializationOptions={"maxFiles": 1})
    assert client.refusal("codegraph/status")
    checks = {check["name"]: check for check in client.ask("codegraph/doctor")["checks"]}
    assert checks["daemon"]["detail"] == f"running as process {daemon.pid()}"
    assert checks["index"]["state"] == "failed" and "maxFiles" in checks["index"]["detail"]


def test_a_slow_request_times_out(start: Starter) -> None:
    """With no diagnostics to push, it is the request that has to parse the buffer."""
    pulls: Json = {"textDocument": {"diagnostic": {}}}
    client = start({}, capabilities=pulls, initializationOptions={"requestTimeoutMs": 1})
    assert client.outline("a.py") == ["run"]
    client.open("a.py", "".join(f"def f{n}(): f{n + 1}()\n" for n in range(30_000)))
    assert "requestTimeoutMs" in client.refusal("codegraph/overview")["message"]


def test_the_log_is_bounded_and_redacted(daemon: Daemon, tmp_path: Path) -> None:
    log = tmp_path / "store" / "daemon" / "log"
    log.parent.mkdir(parents=True)
    log.write_text("old\n" * 70_000)
    secret = "ghp_" + "a1B2" * 9
    folder = Project(tmp_path / f"\x1b[31m {secret}").root
    assert run("lsp", cwd=folder, input="").returncode == 0
    text = daemon.log()
    assert "an editor connects" in text and secret not in text and "\x1b" not in text
    assert "old\n" not in text and log.with_name("log.old").stat().st_size == 280_000
