"""How rename and move write: byte for byte, all or nothing, and only when asked."""
import itertools
import subprocess
from pathlib import Path

import pytest
from daemons import ask, run
from lsp_client import Starter
from project import PROGRAM, Project

FILES = {
    "a.py": "def total():\n    pass\n",
    "b.py": "from a import total\n\n\n\ntotal()\n\n\n\n\nprint(total)",
    "c.py": "import a\na.total()\n",
}
RENAMED = {name: text.replace("total", "amount") for name, text in FILES.items()}
RENAME = ["rename", "total", "amount"]


def texts(project: Project) -> dict[str, str]:
    return {path.name: project.read(path.name) for path in project.root.iterdir() if path.is_file()}


def test_without_write_it_gives_a_diff_that_git_applies(project: Project) -> None:
    project.write(FILES)
    project.commit()
    assert "+def amount():" in run(*RENAME, cwd=project.root).stdout
    diff = ask(*RENAME, cwd=project.root)["diff"]
    assert texts(project) == FILES
    subprocess.run(["git", "apply"], cwd=project.root, input=diff.encode(), check=True)
    assert texts(project) == RENAMED
    diff = ask("move", "a.py", "d.py", cwd=project.root)["diff"]
    subprocess.run(["git", "apply"], cwd=project.root, input=diff.encode(), check=True)
    assert project.read("c.py") == "import d\nd.amount()\n" and project.read("d.py")


def test_every_other_byte_and_the_mode_are_kept(project: Project) -> None:
    files = {
        "a.py": b"\xef\xbb\xbfdef total():\r\n\tpass  \r\n",
        "b.py": b"# caf\xe9\rfrom a import total\r'\xf0\x9f\x98\x80', total()",
        "c.py": b"\xef\xbb\xbfimport a\na.total()\r\n",
    }
    for (name, content), mode in zip(files.items(), [0o755, 0o640, 0o444]):
        (project.root / name).write_bytes(content)
        (project.root / name).chmod(mode)
    ask(*RENAME, "--write", cwd=project.root)
    paths = [project.root / name for name in files]
    assert [path.read_bytes() for path in paths] == [
        content.replace(b"total", b"amount") for content in files.values()
    ]
    assert [path.stat().st_mode & 0o7777 for path in paths] == [0o755, 0o640, 0o444]
    assert len(list(project.root.iterdir())) == len(files)


def test_a_file_with_unsaved_edits_stops_it_all(start: Starter, project: Project) -> None:
    client = start(FILES)
    client.open("c.py", "\n" + FILES["c.py"])
    params = {"symbol": "total", "newName": "amount", "write": True}
    assert "c.py has changed" in client.refusal("codegraph/rename", params)["message"]
    assert texts(project) == FILES


def test_a_neighbour_is_not_written(project: Project, tmp_path: Path) -> None:
    other = Project(tmp_path / "other")
    other.write({"pyproject.toml": '[project]\nname = "lib"\n', "lib.py": "def total(): pass\n"})
    other.commit()
    project.write({"a.py": "from lib import total\ntotal()\n"})
    project.commit()
    flags = ["--write", "--force", "--repositories", str(other.root)]
    done = run("rename", "a.py:2:1", "amount", *flags, cwd=project.root)
    assert "another repository" in done.stderr
    assert other.read("lib.py") == "def total(): pass\n"


def with_fault(project: Project, calls: str, fault: str, nth: int) -> int:
    """The status of a rename whose `nth` system call of these kinds meets the fault."""
    strace = [
        "strace",
        "-fo",
        "/dev/null",
        f"-etrace={calls}",
        f"-einject={calls}:{fault}:when={nth}",
    ]
    command = [*strace, "-EASAN_OPTIONS=detect_leaks=0", PROGRAM, *RENAME, "--write"]
    return subprocess.run(command, cwd=project.root, capture_output=True).returncode


@pytest.mark.parametrize("calls", ["/^rename", "fsync", "fchmod"])
def test_a_kill_loses_nothing_and_the_next_call_mends_the_rest(
    project: Project, calls: str
) -> None:
    halves = 0
    for nth in itertools.count(1):
        project.write(FILES)
        ask("index", cwd=project.root)
        if with_fault(project, calls, "signal=KILL", nth) == 0:
            break
        found = {name: project.read(name) for name in FILES}
        assert all(found[name] in (FILES[name], RENAMED[name]) for name in FILES)
        if found not in (FILES, RENAMED):
            halves += 1
            assert "interrupted" in run(*RENAME, cwd=project.root).stderr
        run(*RENAME, "--write", cwd=project.root)
        assert texts(project) == RENAMED
    assert nth > len(FILES) and (halves > 0) == (calls == "/^rename")


def test_what_was_edited_after_a_kill_is_left_alone(project: Project) -> None:
    for nth in itertools.count(1):
        project.write(FILES)
        assert with_fault(project, "/^rename", "signal=KILL", nth) != 0
        if project.read("a.py") == RENAMED["a.py"]:
            break
    project.write(FILES | {"c.py": "mine = 1\n"})
    ask("rename", "mine", "ours", "--write", cwd=project.root)
    assert texts(project) == FILES | {"c.py": "ours = 1\n"}


@pytest.mark.parametrize("calls", ["/^rename", "fchmod"])
def test_a_failure_changes_nothing(project: Project, calls: str) -> None:
    project.write(FILES)
    ask("index", cwd=project.root)
    for nth in itertools.count(1):
        if with_fault(project, calls, "error=ENOSPC", nth) == 0:
            break
        assert texts(project) == FILES
    assert nth > len(FILES) and texts(project) == RENAMED
