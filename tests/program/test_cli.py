"""The command line: its commands, its output and its exit statuses."""
import json
import os
import pty
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from daemons import ask, run
from project import PROGRAM, Project

FILES = {"a.py": "def run(): pass\n", "b.py": "from a import run\n'é'; run()\n"}


@pytest.fixture(autouse=True)
def in_project(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    project.write(FILES)
    monkeypatch.chdir(project.root)


def on_terminal(*args: str, **variables: str) -> str:
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    shown = b""
    with subprocess.Popen([PROGRAM, *args], stdin=theirs, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # A terminal's end of file is an error.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_index_parses_only_what_is_new(project: Project) -> None:
    done = run("index")
    assert re.fullmatch(r"Indexed 2 files in \S+ s \(2 parsed, 0 skipped\)\n", done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    project.write({"c.py": "x = 1\n"})
    assert (ask("index")["parsed"], ask("index")["parsed"]) == (1, 0)
    assert sorted(os.listdir()) == ["a.py", "b.py", "c.py"]


def test_skipped_files_are_named_and_are_no_failure(project: Project) -> None:
    project.write({"binary.py": "\0", "large.py": "x = 1\n" * 100})
    for command in "index", "status":
        done = run(command, "--max-file-bytes", "100")
        assert done.returncode == 0
        assert re.search(r"binary\.py .*NUL", done.stdout) and "large.py" in done.stdout


def test_export_calls() -> None:
    edges = [json.loads(line) for line in run("export", "calls").stdout.splitlines()]
    place = {"path": "b.py", "line": 2, "column": 6, "name": "run"}
    assert edges == [place | {"targetPath": "a.py", "targetLine": 1, "confidence": "exact"}]


def test_a_verb_gives_text_or_the_json_of_call() -> None:
    assert "python" in run("overview").stdout.lower()
    assert ask("overview") == json.loads(run("call", "codegraph/overview", "{}").stdout)


def test_the_root_is_the_enclosing_worktree(project: Project) -> None:
    project.write({"sub/c.py": ""})
    assert ask("status", cwd="sub")["files"] == 1
    project.git("init")
    assert ask("status", cwd="sub")["files"] == 3
    assert ask("status", "--root", "sub")["files"] == 1


def test_help_and_version() -> None:
    assert re.fullmatch(r"codegraph-ls \d+\.\d+\.\d+\S*\n", run("--version").stdout)
    page = run("--help").stdout
    commands = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", page, re.MULTILINE)
    assert {"lsp", "mcp", "daemon", "index", "doctor", "gc", "overview"} <= set(commands)
    assert commands.index("search") < commands.index("review") < commands.index("agent-edit")
    for command in commands:
        assert run(command, "--help").stdout.startswith(f"usage: codegraph-ls {command} ")
    assert on_terminal(NO_COLOR="1").replace("\r", "") == page


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("nonsense", 2, "no command nonsense"),
        ("status --nonsense", 2, "no option --nonsense"),
        ("gc extra", 2, "too many: extra"),
        ("status --max-workers many", 2, "maxWorkers must be a whole number"),
        ("status --root", 2, "needs a value"),
        ("call nonsense", 2, "no method nonsense"),
        ("call status {", 2, "not JSON"),
        ('call status {"nonsense":1}', 2, "nonsense"),
        ("export nonsense", 2, "export calls"),
        ("index .", 2, "--root"),
        ("mcp --tools some", 2, "core, all"),
        ("daemon nonsense", 2, "status|stop"),
        ("status --root missing", 1, "No such file"),
        ("status --max-files 1", 1, "maxFiles"),
        ("index --root ../home", 1, "home folder"),
        ("index --index-store a.py/store", 1, "a.py/store"),
    ],
)
def test_a_failure_has_its_status_and_names_its_cause(words: str, status: int, cause: str) -> None:
    done = run(*words.split(), input="")
    assert (done.returncode, done.stdout) == (status, "") and cause in done.stderr


def test_colour_is_for_terminals_that_want_it() -> None:
    assert "\x1b[" in on_terminal("status")
    plain = [on_terminal("status", NO_COLOR="1"), on_terminal("status", TERM="dumb")]
    assert all("2 files" in text and "\x1b" not in text for text in [*plain, run("status").stdout])


def test_index_draws_its_progress_on_a_terminal_and_erases_it() -> None:
    shown = on_terminal("index")
    assert re.search(r"parsing +\[[#-]{30}\] \d/2", shown)
    assert shown.rpartition("\r\x1b[K")[2].startswith("Indexed 2 files")


def test_the_doctor_says_what_to_do(project: Project) -> None:
    project.git("init")
    healthy = ask("doctor")
    names = [check["name"] for check in healthy["checks"]]
    assert names == ["configuration", "store", "daemon", "watcher", "git"] and not healthy["failed"]

    project.write({".codegraph-ls.json": '{"maxfiles": 1}'})
    done = run("doctor", "--json", "--daemon", "--index-store", "a.py/store")
    failed = [check for check in json.loads(done.stdout)["checks"] if check["state"] == "failed"]
    assert [check["name"] for check in failed] == ["configuration", "store", "daemon"]
    assert "maxFiles" in failed[0]["detail"] and "CODEGRAPH_LS_STORE" in failed[1]["remedy"]
    assert done.returncode == 1


def test_the_doctor_writes_through_no_link(project: Project, tmp_path: Path) -> None:
    store = tmp_path / "linked"
    store.mkdir(mode=0o700)
    script = 'ln -s "$PWD/a.py" "$1/doctor-$$" && exec "$0" doctor --index-store "$1"'
    subprocess.run(["sh", "-c", script, PROGRAM, store], check=True, capture_output=True)
    assert (project.root / "a.py").read_text() == FILES["a.py"]
    assert not list(store.glob("doctor-*"))


def test_gc_drops_a_vanished_project(tmp_path: Path) -> None:
    other = Project(tmp_path / "other")
    other.write(FILES)
    ask("index")
    ask("index", "--root", other.root)
    shutil.rmtree(other.root)
    done = ask("gc")
    assert done["indexesRemoved"] == 1 and done["bytesAfter"] < done["bytesBefore"]
    assert run("gc").stdout.startswith("Removed 0 index files")
    assert ask("index")["parsed"] == 0
