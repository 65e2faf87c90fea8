"""`review` as a gate: what a change cannot slip past it, and what is no cause for alarm."""
import json
import os
import time

import pytest
from lsp_client import Json, Starter
from project import Project
from test_partial_clones import LIBRARY, lose_blob
from test_review import changes, edit, places, review, run

SETTINGS = ".codegraph-ls.json"
UNSAFE = "import os\nfrom flask import request\ndef go():\n    os.system(request.args['c'])\n"
SUPPRESSED = UNSAFE.rstrip() + "  # codegraph-ignore\n"
PROSE = "".join(f"Line {n} of a longer text.\n" for n in range(30))


@pytest.fixture
def repo(project: Project) -> Project:
    project.write(LIBRARY)
    project.commit()
    return project


@pytest.fixture(params=["worktree", "staged", "range"])
def mode(request: pytest.FixtureRequest) -> str:
    return request.param


def judge(repo: Project, mode: str, *args: str) -> Json:
    """Reviews what has been written since the last commit, in one of the three ways."""
    if mode == "staged":
        repo.git("add", "-A")
    if mode == "range":
        repo.commit()
    sides = {"worktree": [], "staged": ["--staged"], "range": ["--range=HEAD"]}[mode]
    return review(repo, *sides, *args)


def files(result: Json) -> set[str]:
    return {
        " ".join(filter(None, [each["change"], each.get("oldPath"), each["path"]]))
        for each in result["files"]
    }


def sarif(repo: Project) -> list[tuple[str, str, str]]:
    (log,) = json.loads(run(repo, "--sarif").stdout)["runs"]
    return [
        (
            each["ruleId"],
            each["level"],
            each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        )
        for each in log["results"]
    ]


def branchy(name: str, branches: int) -> str:
    return f"def {name}(a):\n" + "".join(f"    if a == {n}: print()\n" for n in range(branches))


# Settings.


@pytest.mark.parametrize(
    "loosened",
    [
        {"exclude": ["web/"]},
        {"include": ["lib.py"]},
        {"maxFileBytes": 60},
        {"securityRules": ["clean all : flask.request.args"]},
    ],
)
def test_a_change_cannot_loosen_its_own_review(repo: Project, mode: str, loosened: Json) -> None:
    repo.write({"web/v.py": UNSAFE, SETTINGS: json.dumps(loosened)})
    result = judge(repo, mode)
    assert (places(result["newFindings"]), result["errors"]) == (["web/v.py:4"], 1)
    assert {each["key"]: each["after"] for each in result["changedSettings"]} == loosened
    assert changes(result) == {"added go", "added web/v.py"}


def test_the_bases_settings_hold_though_the_change_drops_them(repo: Project, mode: str) -> None:
    repo.write({SETTINGS: '\ufeff{"exclude": ["vendor/"]} // Why.\r\n', "vendor/a.py": "x = 1\n"})
    repo.commit()
    (repo.root / SETTINGS).unlink()
    repo.write({"vendor/v.py": UNSAFE})
    result = judge(repo, mode)
    assert (result["errors"], changes(result)) == (0, set())
    assert result["changedSettings"] == [{"key": "exclude", "before": ["vendor/"], "after": []}]
    assert files(result) == {f"removed {SETTINGS}", "added vendor/v.py"}


def test_a_changed_threshold_is_reported_and_not_applied(repo: Project) -> None:
    repo.write({SETTINGS: '{"cyclomaticThreshold": 99, "cognitiveThreshold": 99}'})
    repo.write({"other.py": branchy("other", 20)})
    assert review(repo)["warnings"] == 1
    assert "cyclomaticThreshold  from 15 to 99" in run(repo).stdout
    assert ("changed-setting", "note", SETTINGS) in sarif(repo)


def test_the_environment_still_overrides(repo: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    repo.write({"v.py": UNSAFE, SETTINGS: '{"exclude": ["v.py"]}'})
    monkeypatch.setenv("CODEGRAPH_LS_EXCLUDE", "v.py")
    assert review(repo)["errors"] == 0


def test_settings_that_git_does_not_see_are_the_users_own(repo: Project, mode: str) -> None:
    repo.write({"v.py": UNSAFE, SETTINGS: '{"exclude": ["v.py"]}', ".git/info/exclude": SETTINGS})
    result = judge(repo, mode)
    assert (result["errors"], result["changedSettings"]) == (0, [])


def test_a_review_under_other_settings_counts_for_the_workflow(repo: Project) -> None:
    repo.write({"v.py": UNSAFE, SETTINGS: '{"exclude": ["v.py"]}'})
    assert "reviewed, and hold 1 error" in review(repo)["workflow"]["summary"]


# Suppressions.


@pytest.mark.parametrize("before", ["", UNSAFE])
def test_a_new_suppression_is_reported_once(repo: Project, before: str) -> None:
    repo.write({"v.py": before})
    repo.commit()
    repo.write({"v.py": SUPPRESSED})
    result = review(repo, "--fail-on", "warning")
    assert (places(result["newlySuppressed"]), result["fixedFindings"]) == (["v.py:4"], [])
    assert (result["risk"], result["reasons"][0]) == ("medium", "1 newly suppressed finding")
    assert sarif(repo) == [("new-suppression", "note", "v.py")]
    repo.commit()
    repo.git("mv", "v.py", "w.py")
    assert review(repo)["newlySuppressed"] == []


# Files that cannot be checked.


@pytest.mark.parametrize("name", ["lib.py", "new.js"])
def test_a_skipped_file_is_a_warning_and_breaks_nothing(
    repo: Project, mode: str, name: str
) -> None:
    repo.write({name: "x = 1 \0\n"})
    result = judge(repo, mode)
    assert (result["errors"], result["warnings"], changes(result)) == (0, 1, set())
    assert [(each["path"], "NUL" in each["skipped"]) for each in result["files"]] == [(name, True)]


def test_a_skipped_file_in_text_and_sarif(repo: Project) -> None:
    repo.write({"lib.py": "\0"})
    done = run(repo, "--fail-on", "warning")
    assert done.returncode == 1 and "lib.py was skipped" in done.stdout
    assert sarif(repo) == [("unchecked-file", "warning", "lib.py")]
    repo.commit()
    edit(repo, "other.py", "1", "2")
    assert run(repo, "--fail-on", "warning").returncode == 0


def test_a_file_that_is_no_longer_skipped_is_judged(repo: Project, mode: str) -> None:
    repo.write({"v.py": UNSAFE + "# \0\n"})
    repo.commit()
    repo.write({"v.py": UNSAFE})
    result = judge(repo, mode)
    assert (result["errors"], result["warnings"], files(result)) == (1, 0, {"changed v.py"})


def test_a_commit_is_judged_though_the_disk_has_its_file_skipped(repo: Project) -> None:
    repo.write({"v.py": UNSAFE})
    repo.commit()
    repo.write({"v.py": "\0"})
    assert review(repo, "--range=HEAD")["errors"] == 1


def test_a_missing_blob_is_named(repo: Project) -> None:
    edit(repo, "other.py", "1", "2")
    repo.commit()
    lose_blob(repo, "HEAD~1:other.py")
    done = run(repo, "--range=HEAD", "--fail-on", "warning")
    assert done.returncode == 1
    assert "other.py was skipped" in done.stdout and "this clone lacks" in done.stdout


@pytest.mark.parametrize(
    "name, text",
    [
        ("lib.py", "def load(a, b):\n    return a +* (\n"),
        ("a.ts", "export function f( {\n"),
        ("a.go", "package a\nfunc f( {\n"),
        ("A.java", "class A { void f( { }\n"),
        ("a.rs", "pub fn f( {\n"),
        ("a.c", "int f(void) { return 1 +; }\n"),
        ("package.json", '{"name": }\n'),
    ],
)
def test_a_new_syntax_error_is_a_warning(repo: Project, name: str, text: str) -> None:
    repo.write({name: text})
    assert run(repo, "--fail-on", "warning").returncode == 1
    assert ("unchecked-file", "warning", name) in sarif(repo)
    repo.commit()
    (repo.root / "sub").mkdir()
    repo.git("mv", name, "sub")
    assert "syntaxErrorLine" not in review(repo)["files"][0]


# Every changed file.


def test_files_of_every_kind_are_listed(repo: Project, mode: str) -> None:
    kept = ["compose.yml", "old.txt", "run.sh", "same.md"]
    repo.write({name: f"{name}\n" for name in kept})
    repo.commit()
    repo.write({"compose.yml": "b\n", "same.md": "same.md\n", "img/a.png": "\0", "a.log": ""})
    repo.write({".gitignore": "*.log\n"})
    (repo.root / "old.txt").unlink()
    (repo.root / "run.sh").chmod(0o755)
    (repo.root / "link").symlink_to("img")
    result = judge(repo, mode)
    assert files(result) == {
        "changed compose.yml",
        "changed run.sh",
        "removed old.txt",
        "added img/a.png",
        "added .gitignore",
        "added link",
    }
    assert (result["risk"], result["totals"]["sourceFiles"]) == ("low", 0)


def test_a_touched_file_is_no_change_until_it_is_edited(repo: Project, start: Starter) -> None:
    repo.write({"notes.txt": "one\n"})
    repo.commit()
    notes = repo.root / "notes.txt"
    os.utime(notes, (1, 1))
    client = start({})
    time.sleep(0.05)  # Until the file has a stamp.
    for _ in range(2):
        assert client.ask("codegraph/review", {})["files"] == []
    notes.write_text("two\n")
    os.utime(notes, (1, 1))
    assert files(client.ask("codegraph/review", {})) == {"changed notes.txt"}


def test_prose_alone_is_no_risk(repo: Project) -> None:
    repo.write({"README.md": PROSE})
    text = run(repo).stdout
    assert "No changes to code" in text and "README.md" in text
    assert files(review(repo, "lib.py")) == set()


def test_a_submodules_new_commit_is_listed(repo: Project, mode: str) -> None:
    inner = Project(repo.root / "inner")
    inner.write({"a.py": "x = 1\n"})
    inner.commit()
    repo.commit()
    assert files(review(repo)) == set()
    inner.write({"a.py": "x = 2\n"})
    inner.commit()
    assert files(judge(repo, mode)) == {"changed inner", "changed inner/a.py"}


def test_moved_files(repo: Project, mode: str) -> None:
    code = branchy("f", 12) + "def g(a):\n    return a\n"
    repo.write({"a.txt": PROSE, "b.bin": "\0", "c.py": code, "gone.txt": PROSE.upper()})
    repo.commit()
    for name in "a.txt", "b.bin", "c.py", "gone.txt":
        (repo.root / name).unlink()
    repo.write({"to/a.md": PROSE + "More.\n", "to/b.dat": "\0", "new.txt": "Other.\n"})
    repo.write({"to/d.py": code.replace("g(a):\n    return a", "g(a, b):\n    return b")})
    result = judge(repo, mode)
    assert files(result) == {
        "moved a.txt to/a.md",
        "moved b.bin to/b.dat",
        "moved c.py to/d.py",
        "removed gone.txt",
        "added new.txt",
    }
    assert changes(result) == {"moved f", "moved g signature body"}


def test_an_unsaved_buffer_is_a_changed_file(repo: Project, start: Starter) -> None:
    client = start({})
    client.open("other.py")
    client.replace("other.py", "1", "2")
    assert files(client.ask("codegraph/review", {})) == {"changed other.py"}


# Risk.


@pytest.mark.parametrize(
    "before, after, warnings", [(10, 14, 0), (14, 15, 1), (17, 18, 0), (17, 22, 1), (22, 17, 0)]
)
def test_complexity_warns_when_it_crosses_or_leaps(
    repo: Project, before: int, after: int, warnings: int
) -> None:
    repo.write({"other.py": branchy("other", before)})
    repo.commit()
    repo.write({"other.py": branchy("other", after)})
    assert review(repo)["warnings"] == warnings


def test_untested_code_is_a_risk_by_the_branches_that_it_gains(repo: Project) -> None:
    repo.write({"some.py": branchy("some", 5)})
    assert review(repo)["risk"] == "low"
    repo.write({"more.py": branchy("more", 5)})
    result = review(repo)
    assert (result["risk"], result["reasons"][0]) == (
        "medium",
        "10 new branches that no test reaches",
    )
    repo.write({"test_more.py": "from more import more\ndef test_it():\n    more(1)\n"})
    assert review(repo)["risk"] == "low"
