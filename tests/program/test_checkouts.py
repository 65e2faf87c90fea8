"""Repositories as CI and monorepos have them. The reference is git itself, or a full clone."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from daemons import ask, run
from project import PROGRAM
from test_review import changes, review
from test_workflow import Repository

FILES = {
    "core/m.py": "def fa(x): pass\n",
    "far/n.py": "from core.m import fa\ndef fb(): fa(1)\n",
    "far/tool": "#!/usr/bin/env python3\ndef script(): pass\n",
    "far/notes.txt": "notes\n",
    "top.py": "from far.n import fb\ndef top(): fb()\n",
}
BREAKING = {"core/m.py": "def fa(x, y): pass\n"}
SHAPES = {
    "cone": ["sparse-checkout set core"],
    "patterns": ["sparse-checkout set --no-cone /core/"],
    "sparse index": ["sparse-checkout set --sparse-index core"],
    "split index": ["update-index --split-index"],
    "split and sparse": ["update-index --split-index", "sparse-checkout set core"],
    "many files": ["config feature.manyFiles true", "update-index --index-version 4"],
    "promisor": ["config core.repositoryFormatVersion 1", "config extensions.partialClone origin"],
}


def output(project, *args):
    return subprocess.check_output(["git", *args], cwd=project.root, text=True).strip()


def clone(source, name, *flags):
    source.git("clone", *flags, source.uri(), f"../{name}")
    return Repository(source.root.parent / name)


def gist(project, *args):
    result = review(project, *args)
    return {key: result[key] for key in ("files", "symbols", "brokenCallers", "errors", "warnings")}


@pytest.fixture
def origin(project):
    made = Repository(project.root)
    made.git("init", "-b", "main")
    made.git("config", "uploadpack.allowFilter", "true")
    made.record(FILES)
    return made


@pytest.mark.parametrize("shape", SHAPES)
def test_a_checkout_answers_as_a_full_clone_does(origin, shape):
    origin.record({"far/n.py": FILES["far/n.py"] + "def more(): pass\n"})
    full, shaped = clone(origin, "full"), clone(origin, "shaped")
    for command in SHAPES[shape]:
        shaped.git(*command.split())

    def check(*args):
        assert gist(shaped, *args) == gist(full, *args)
        return gist(shaped, *args)

    assert check()["files"] == check("--staged")["files"] == []
    assert len(check("--range=HEAD")["symbols"]) == len(check("--base=HEAD~")["symbols"]) == 1
    for words in ["callers", "fa"], ["node", "fb"], ["node", "script"]:
        assert shaped.text(*words) == full.text(*words)
    for step, args in [(None, []), ("add -u", ["--staged"]), ("commit -mc", ["--range=HEAD"])]:
        for each in full, shaped:
            each.git(*step.split()) if step else each.write(BREAKING)
        assert [call["path"] for call in check(*args)["brokenCallers"]] == ["far/n.py"]
    shaped.record({"core/m.py": FILES["core/m.py"]})
    assert shaped.state() == "ready_to_push"


def test_a_server_follows_the_cone_and_commits_outside_it(daemon, origin):
    work = clone(origin, "work")
    assert gist(work)["files"] == []
    work.git("sparse-checkout", "set", "core")
    assert gist(work)["files"] == [] and ask("status", cwd=work.root)["sparseFiles"] == 2
    origin.record({"far/n.py": "def renamed(): pass\n"})
    work.git("pull")
    assert "def renamed" in work.text("node", "renamed") and gist(work)["files"] == []
    assert [call["path"] for call in gist(work, "--range=HEAD")["brokenCallers"]][0] == "top.py"
    work.git("sparse-checkout", "disable")
    assert gist(work)["files"] == [] and "sparseFiles" not in ask("status", cwd=work.root)


def test_what_a_blobless_clone_lacks_is_named_until_it_comes(daemon, origin):
    work = clone(origin, "work", "--filter=blob:none", "--sparse")
    work.git("sparse-checkout", "set", "core")
    assert gist(work)["files"] == []
    assert "far/n.py" in work.text("status") and "lacks its content" in work.text("status")
    work.write(BREAKING)
    assert "outside the sparse checkout" in work.text("review")
    work.git("cat-file", "-p", "HEAD:far/n.py")
    assert gist(work)["errors"] == 1


def test_a_sparse_checkout_of_a_project_past_max_files_is_served(origin):
    origin.record({f"far/more{n}.py": "" for n in range(9)})
    origin.git("sparse-checkout", "set", "core")
    status = ask("status", "--max-files=5", cwd=origin.root)
    assert status["files"] == 2 and "maxFiles" in status["skipped"][0]["cause"]
    assert gist(origin, "--max-files=5")["files"] == []


def test_a_local_edit_that_git_is_told_to_skip_is_no_change(origin):
    origin.record({"core/m.py": "def fa(x): return 1\ndef local(): return 1\n"})
    origin.git("update-index", "--skip-worktree", "core/m.py")
    origin.write({"core/m.py": "def fa(x): return 1\ndef local(): return 2\ndef mine(): pass\n"})
    assert changes(review(origin)) == set()
    assert changes(review(origin, "--range=HEAD")) == {"changed fa body", "added local"}


@pytest.fixture
def forked(origin):
    """`topic` has merged `main` once, and both have gone on."""
    for step in range(6):
        origin.record({"log.txt": str(step)})
    origin.git("switch", "-c", "topic")
    origin.record({"topic.txt": "1"})
    origin.git("switch", "main")
    origin.record({"log.txt": "merged"})
    origin.git("switch", "topic")
    origin.git("merge", "main")
    origin.record({"topic.txt": "2"})
    origin.git("switch", "main")
    origin.record({"log.txt": "later"})
    origin.git("switch", "topic")
    return origin


@pytest.mark.parametrize("depth", [3, 4, 99])
def test_the_merge_base_is_gits_at_a_shallow_edge(forked, depth):
    work = clone(forked, "work", f"--depth={depth}", "--no-single-branch")
    base = output(work, "merge-base", "origin/main", "HEAD")
    assert review(work, "--range=origin/main...HEAD")["before"] == base


def test_a_clone_that_is_too_shallow_says_so(forked):
    work = clone(forked, "work", "--depth=1", "--no-single-branch")
    for words in "origin/main...HEAD", "HEAD~3..HEAD", "HEAD":
        assert "shallow" in run("review", "--range", words, cwd=work.root).stderr


@pytest.mark.parametrize(
    "given, before, after",
    [
        ("@", "@^", "@"),
        ("@~2", "@~3", "@~2"),
        ("@~2^!", "@~3", "@~2"),
        ("@^^-", "@~2", "@^"),
        ("@^^-2", "@^^2", "@^"),
        ("@~2..@", "@~2", "@"),
        ("@{u}..", "origin/topic", "@"),
        ("topic@{Upstream}~..", "origin/topic~", "@"),
        ("@{push}~..@{PUSH}", "origin/topic~", "origin/topic"),
        ("topic@{push}..origin/main", "origin/topic", "origin/main"),
    ],
)
def test_revisions_are_read_as_git_reads_them(forked, given, before, after):
    work = clone(forked, "work")
    result = review(work, "--range", given)
    assert [result["before"], result["after"]] == [work.id_of(before), work.id_of(after)]


@pytest.mark.parametrize(
    "settings",
    [
        ["remote.pushDefault fork"],
        ["remote.pushDefault fork", "push.default current"],
        ["branch.topic.pushRemote fork", "remote.pushDefault origin"],
        ["push.default current"],
        ["push.default upstream"],
        ["remote.origin.push refs/heads/*:refs/heads/mine/*"],
        ["remote.origin.pushurl ../fork.git"],
        [],
    ],
)
def test_the_advised_push_works_and_leaves_nothing_to_push(origin, settings):
    origin.publish()
    origin.git("clone", "--bare", ".", "../fork.git")
    work = origin.clone("work")
    work.git("remote", "add", "fork", "../fork.git")
    work.git("switch", "-c", "topic", "origin/main")
    for setting in settings:
        work.git("config", *setting.split())
    for text in "12":
        work.record({"notes.txt": text})
        assert work.workflow()["reason"] == "all is committed, with 1 commit to push"
        work.follow_advice()
        assert work.state() == "ready_to_continue"


def test_a_staged_change_that_is_undone_on_disk_is_left_to_commit(origin):
    origin.add_remote()
    assert origin.state() == "ready_to_push"
    origin.write({"far/notes.txt": "staged\n"})
    origin.git("add", "-u")
    origin.write(FILES)
    assert origin.state() != "ready_to_push"


def listed(project):
    return {name for name in project.text("files", "--format=flat").split() if ".py" in name}


def listed_by_git(project):
    return set(output(project, "ls-files", "-co", "--exclude-standard", "*.py").split())


def test_ignore_rules_follow_core_ignorecase(origin):
    origin.write({".gitignore": "Build/\n*.GEN.py\n", "build/x.py": "", "far/a.gen.py": ""})
    for value, count in ("false", 5), ("true", 3):
        origin.git("config", "core.ignoreCase", value)
        assert listed(origin) == listed_by_git(origin) and len(listed(origin)) == count


@pytest.mark.parametrize(
    "condition, holds",
    [
        ("hasconfig:remote.*.url:https://example.invalid/**", True),
        ("hasconfig:remote.*.url:https://other.invalid/**", False),
        ("onbranch:ma*", True),
        ("onbranch:topic/", False),
        ("gitdir:project/", True),
        ("gitdir:PROJECT/", False),
        ("gitdir/i:PROJECT/", True),
    ],
)
def test_conditional_includes_are_followed_while_running(daemon, origin, condition, holds):
    origin.write({"gen/x.py": ""})
    origin.git("remote", "add", "origin", "https://example.invalid/team/x")
    origin.git("config", "--global", f"includeIf.{condition}.path", "more")
    assert "gen/x.py" in listed(origin)
    Path.home().joinpath("my rules").write_text("gen/\n")
    Path.home().joinpath("more").write_text('[Core] ; why\r\n\texcludesFile = "~/my rules" # x\r\n')
    assert listed(origin) == listed_by_git(origin) and ("gen/x.py" not in listed(origin)) == holds


@pytest.fixture
def foreign(origin):
    if os.geteuid():
        pytest.skip("only root can give a repository to another user")
    os.chown(origin.root, 65534, 65534)
    return origin


@pytest.mark.parametrize("value", ["*", "{root}", "{root.parent}/*", None])
def test_safe_directory_admits_another_users_repository(foreign, monkeypatch, value):
    with open(foreign.root / ".git/config", "a") as own:
        own.write("[safe]\ndirectory = *\n")
    assert "safe.directory" in run("review", cwd=foreign.root).stderr
    if value:
        foreign.git("config", "--global", "safe.directory", value.format(root=foreign.root))
    else:
        for name, text in ("COUNT", "1"), ("KEY_0", "safe.directory"), ("VALUE_0", "*"):
            monkeypatch.setenv("GIT_CONFIG_" + name, text)
    assert gist(foreign)["files"] == []


def link_folder(root):
    (root / "far").rename(root / "moved")
    (root / "far").symlink_to("moved")


def start_again(root):
    shutil.rmtree(root / ".git")
    Repository(root).record({"top.py": ""})


@pytest.mark.parametrize(
    "upset", [link_folder, start_again, lambda root: shutil.rmtree(root / ".git")]
)
def test_a_running_server_reviews_as_a_new_one_does(daemon, origin, tmp_path, upset):
    def answer(**variables):
        command = [PROGRAM, "review", "--preview"]
        done = subprocess.run(
            command, cwd=origin.root, env=os.environ | variables, capture_output=True, text=True
        )
        return done.stdout.split("Workflow")[0], done.stderr

    before = answer()
    upset(origin.root)
    cold = answer(CODEGRAPH_LS_DAEMON="0", CODEGRAPH_LS_STORE=str(tmp_path / "cold"))
    assert answer() == cold != before
