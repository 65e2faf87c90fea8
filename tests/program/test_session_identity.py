"""Whose memories are whose, as repositories are moved, cloned, rewritten and replaced."""
import ctypes
import gzip
import json
import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from daemons import ask
from project import Project
from test_sessions import VERSION_1

KINDS = "committed", "uncommitted", "plain"

# Files that release 0.1.0 wrote for a project like that of make(). They never change.
RELEASED = Path(__file__).parent / "released"


def make(path, kind="committed", text="mine"):
    project = Project(path)
    project.write({f"{text}.py": f"def {text}(): pass\n", "README.md": text})
    if kind == "committed":
        project.commit()
    elif kind == "uncommitted":
        project.git("init", "-q")
    return project


def remember(path):
    session = ask("context-open-session", "chat", "--root", path)["session"]["id"]
    ask("context-commit", session, "zebra fact", "--root", path)


def knows(path):
    return ask("context-browse", "codegraph://memories", "--root", path)["total"] > 0


def clone(source, path, *flags):
    subprocess.run(["git", "clone", "-q", *flags, source.as_uri(), path], check=True)
    return Project(path)


def commit(project, text):
    project.write({"README.md": text})
    project.commit()


def move_by_copying(old, new):
    """As between file systems, or from a backup."""
    shutil.copytree(old, new, symlinks=True)
    shutil.rmtree(old)


@pytest.fixture
def old(tmp_path):
    return tmp_path / "old\nplace"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("move", [os.rename, move_by_copying])
def test_memories_follow_a_move_and_do_not_stay_behind(old, new, kind, move):
    make(old, kind)
    remember(old)
    move(old, new)
    make(old, kind, "stranger")
    assert not knows(old) and knows(new) and not knows(old)


@pytest.mark.parametrize("kind", KINDS)
def test_a_stranger_in_a_deleted_projects_place_gets_nothing(old, kind):
    make(old, kind)
    remember(old)
    shutil.rmtree(old)
    make(old, kind, "stranger")
    assert not knows(old)


def test_a_folder_that_is_emptied_for_another_repository_forgets(old):
    project = make(old, "plain")
    remember(old)
    project.commit()
    assert knows(old)
    shutil.rmtree(old / ".git")
    for path in old.iterdir():
        path.unlink()
    make(old, text="stranger")
    assert not knows(old)


def test_pending_edits_and_jobs_follow_a_move(old, new):
    make(old)
    ask("impact-record", "chat", "mine.py", "--root", old)
    job = store_folder() / "jobs" / hash_of(old, "XXH3_64bits") / "1/job.json"
    job.parent.mkdir(parents=True)
    job.write_text('{"format": 1, "id": 1, "state": "done"}')
    assert ask("jobs", "status", "--root", old)["total"] == 1
    old.rename(new)
    make(old, text="stranger")
    for path, count in (old, 0), (new, 1):
        assert ask("impact-status", "chat", "--root", path)["pending"] == count
        assert ask("jobs", "status", "--root", path)["total"] == count


def test_rewritten_history_keeps_them(old):
    project = make(old)
    remember(old)
    project.git("commit", "--amend", "-qm", "another root")
    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("gc", "-q", "--prune=now")
    assert knows(old)
    shutil.rmtree(old / ".git")
    project.git("init", "-q")
    assert knows(old)


def test_a_worktree_shares_them_and_a_second_clone_or_copy_does_not(old, new, tmp_path):
    make(old).git("worktree", "add", "-q", str(tmp_path / "twin"))
    remember(old)
    clone(old, new)
    shutil.copytree(old, tmp_path / "copy")
    assert knows(tmp_path / "twin") and not knows(new) and not knows(tmp_path / "copy")


@pytest.mark.parametrize("flags", [[], ["--depth=1"]])
@pytest.mark.parametrize("place", ["old", "new"])
def test_a_new_clone_takes_over_from_one_that_is_gone(request, tmp_path, old, place, flags):
    origin = make(tmp_path / "origin")
    commit(clone(origin.root, old), "never pushed")
    remember(old)
    commit(origin, "later")
    old.rename(tmp_path / "aside")
    assert knows(clone(origin.root, request.getfixturevalue(place), *flags).root)
    assert knows(tmp_path / "aside")


def test_a_fork_needs_the_last_commit_and_not_just_the_first(old, new, tmp_path):
    template = make(tmp_path / "template")
    project = clone(template.root, old)
    commit(project, "private work")
    remember(old)
    clone(template.root, tmp_path / "theirs")
    clone(old, tmp_path / "ours")
    shutil.rmtree(old)
    assert not knows(clone(tmp_path / "theirs", old).root)
    assert knows(clone(tmp_path / "ours", new).root)


def test_first_calls_at_once_agree_on_one_store(old):
    make(old)
    with ThreadPoolExecutor() as pool:
        stores = pool.map(lambda _: ask("context-sync-status", "--root", old)["store"], range(6))
    assert len(set(stores)) == 1


def test_a_damaged_claim_loses_nothing(old):
    make(old)
    remember(old)
    [claim] = store_folder().glob("sessions/*.claim")
    claim.write_text("rubbish")
    assert knows(old)


def store_folder():
    return Path(os.environ["CODEGRAPH_LS_STORE"])


def hash_of(path, function):
    """Its low 64 bits."""
    call = getattr(ctypes.CDLL("libxxhash.so.0"), function)
    call.restype = ctypes.c_uint64
    return f"{call(bytes(path), ctypes.c_size_t(len(bytes(path)))):016x}"


def store_as_released(path, is_traced=True, about=None):
    """As 0.1.0 left it: named by the path, and with no claim."""
    file = store_folder() / "sessions" / f"{hash_of(path, 'XXH3_128bits')}.db"
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file)) as store, store:
        store.executescript(VERSION_1.read_text())
        store.execute("UPDATE about SET repository = ?", [str(about or path)])
        store.execute("DELETE FROM records")
        if is_traced:
            head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=path, text=True)
            store.execute("INSERT INTO records VALUES ('review-trace', ?, '{}', '')", [head[:40]])
    return file


@pytest.mark.parametrize("kind", KINDS)
def test_a_released_store_opens_in_place_and_then_follows_a_move(old, new, kind):
    make(old, kind)
    file = store_as_released(old, kind == "committed", about="/before/a/move")
    assert ask("context-list-sessions", "--user", "first", "--root", old)["total"] == 1
    assert ask("context-sync-status", "--root", old)["store"] == str(file)
    old.rename(new)
    assert not knows(make(old, kind, "stranger").root) and knows(new)


def test_a_released_store_is_found_after_an_earlier_move(old, new):
    make(old)
    store_as_released(old)
    old.rename(new)
    assert not knows(make(old, text="stranger").root) and knows(new)


def test_two_clones_keep_their_own_released_stores(old, new, tmp_path):
    clone(make(old).root, new)
    files = {path: store_as_released(path) for path in (old, new)}
    assert not knows(clone(old, tmp_path / "third").root)
    for path, file in files.items():
        assert ask("context-sync-status", "--root", path)["store"] == str(file)


def test_a_file_that_the_release_wrote_opens_whole(old, new):
    make(old)
    file = store_as_released(old)
    file.write_bytes(gzip.decompress((RELEASED / "store-0.1.0.db.gz").read_bytes()))
    exported = json.loads((RELEASED / "session-0.1.0.json").read_text())

    def check(root):
        place = "--user", "first", "--root", root
        assert ask("context-export-session", exported["session"]["id"], *place) == exported
        entries = ask("context-browse", "codegraph://memories", *place)["entries"]
        assert [entry["status"] for entry in entries] == ["deprecated", "current"]
        [found] = ask("context-fetch", "zebra", "--source", "log", *place)["candidates"]
        assert "step failed" in found["excerpt"]

    check(old)
    old.rename(new)
    check(new)


def test_a_session_that_the_release_exported_is_imported(old):
    make(old)
    ask("context-import-session", RELEASED / "session-0.1.0.json", "--root", old)
    assert ask("context-browse", "codegraph://memories", "--root", old)["total"] == 2
