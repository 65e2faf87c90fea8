"""Review traces and the workflow state, on real git repositories."""
import json
import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Iterator

import pytest
from daemons import Daemon, ask, run, wait_until
from lsp_client import Client, Json
from project import Project
from protocol import check_result

LOAD = "def load(path):\n    return path\n"
LOAD_EDITED = "def load(path):\n    return path.strip()\n"
LOAD_BROKEN = "def load(path, mode):\n    return path, mode\n"
APP = "from lib import load\n\ndef main():\n    load('a')\n"
APP_MENDED = APP.replace("'a'", "'a', 'r'")
FILES = {
    "lib.py": LOAD,
    "app.py": APP,
    "test_app.py": "from app import main\n\ndef test_main():\n    main()\n",
    "README.md": "Loads.\n",
}
UNSAFE = """
    import os
    from flask import request

    def ping():
        os.system("ping " + request.args["host"])
    """
SAFE = UNSAFE.replace('request.args["host"]', '"localhost"')

BROKEN = (
    "lib.py: The parameters of `load` changed, which breaks 1 call: "
    "app.py:4 (the argument `mode` is missing)"
)
MENDED = "The uses of `load` in lib.py are no longer broken"
HEARS_CHANGES = {"experimental": {"codegraph": {"changed": True}}}


class Repository(Project):
    def text(self, *args: str) -> str:
        done = run(*args, cwd=self.root)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def workflow(self, *args: str) -> Json:
        result = ask("workflow", *args, cwd=self.root)
        check_result("workflow", result)
        return result

    def state(self, *args: str) -> str:
        return self.workflow(*args)["state"]

    def trace(self, *args: str) -> Json:
        result = ask("review-trace", *args, cwd=self.root)
        check_result("reviewTrace", result)
        return result

    def record(self, files: dict[str, str]) -> None:
        self.write(files)
        self.commit()

    def id_of(self, revision: str = "HEAD") -> str:
        command = ["git", "rev-parse", revision]
        return subprocess.check_output(command, cwd=self.root, text=True).strip()

    def add_remote(self, name: str = "origin") -> None:
        self.git("init", "--bare", "-b", "main", "../remote.git")
        self.git("remote", "add", name, str(self.root.parent / "remote.git"))

    def publish(self) -> None:
        self.add_remote()
        self.git("push", "-u", "origin", "main")

    def clone(self, name: str, *options: str) -> "Repository":
        self.git("clone", *options, (self.root.parent / "remote.git").as_uri(), f"../{name}")
        return Repository(self.root.parent / name)

    def follow_advice(self) -> None:
        command = self.workflow()["recommendedCommand"]
        subprocess.run(command, shell=True, cwd=self.root, check=True, capture_output=True)


@pytest.fixture
def repo(project: Project) -> Repository:
    made = Repository(project.root)
    made.git("init", "-b", "main")
    made.record(FILES)
    return made


def session_stores() -> list[Path]:
    return list(Path(os.environ["CODEGRAPH_LS_STORE"], "sessions").glob("*.db"))


@contextmanager
def locked(kind: str) -> Iterator[None]:
    with closing(sqlite3.connect(session_stores()[0], isolation_level=None)) as store:
        store.execute(f"BEGIN {kind}")
        yield


def is_stored(repo: Repository) -> bool:
    """Whether HEAD has a trace. Reading it this way has none made."""
    return not run("context-read", f"codegraph://reviews/{repo.id_of()}", cwd=repo.root).returncode


# The states.


def test_a_clean_repository_with_no_remote_is_ready_to_continue(repo: Repository) -> None:
    assert repo.workflow() == {
        "state": "ready_to_continue",
        "summary": "Workflow: ready_to_continue: there is nothing to review or to push. "
        "Next: git status",
        "recommendedCommand": "git status",
        "policyVersion": 2,
        "reason": "there is nothing to review or to push",
        "recoverySteps": [],
        "blockers": [],
        "stillBlocked": [],
        "warnings": [],
        "improved": [],
        "branch": "main",
        "head": repo.id_of(),
    }


def test_changes_are_reviewed_only_as_they_now_stand(repo: Repository) -> None:
    repo.write({"lib.py": LOAD_EDITED})
    pending = repo.workflow()
    assert pending["state"] == "changes_pending_review"
    assert pending["primaryIssue"] == "the changes to 1 source file are not reviewed"
    assert pending["recommendedCommand"] == "codegraph-ls review"

    repo.text("review")
    assert repo.workflow()["reason"] == "the changes are reviewed, and hold no error"
    for name, text in {"lib.py": LOAD_EDITED + "x = 1\n", "new.py": "y = 2\n"}.items():
        repo.write({"lib.py": LOAD_EDITED, name: text})
        assert repo.state() == "changes_pending_review"
    (repo.root / "new.py").unlink()
    assert repo.state() == "ready_to_continue"
    (repo.root / "test_app.py").unlink()
    assert repo.state() == "changes_pending_review"


@pytest.mark.parametrize(
    "arguments, state",
    [
        (["lib.py"], "changes_pending_review"),
        (["--staged"], "changes_pending_review"),
        (["--range", "HEAD"], "changes_pending_review"),
        (["--preview"], "changes_pending_review"),
        (["--base", "HEAD~"], "changes_pending_review"),
        (["lib.py", "new.py"], "ready_to_continue"),
        (["--base", "main"], "ready_to_continue"),
    ],
)
def test_a_review_counts_if_it_covers_all_changes_since_head(
    repo: Repository, arguments: list[str], state: str
) -> None:
    repo.record({"other.py": "x = 1\n"})
    repo.write({"lib.py": LOAD_EDITED, "new.py": "y = 2\n"})
    repo.git("add", "lib.py")
    repo.text("review", *arguments)
    assert repo.state() == state


def test_a_staged_review_and_a_hooks_review_count_too(repo: Repository) -> None:
    repo.write({"lib.py": LOAD_EDITED})
    repo.git("add", "lib.py")
    repo.text("review", "--staged")
    assert repo.state() == "ready_to_continue"

    repo.write({"lib.py": LOAD_EDITED + "x = 1\n"})
    repo.text("impact-record", "--host-session-id", "host", "--paths", "lib.py")
    assert repo.state() == "changes_pending_review"
    repo.text("project-impact", "--host-session-id", "host")
    assert repo.state() == "ready_to_continue"


def test_errors_in_reviewed_changes_are_blockers(repo: Repository) -> None:
    repo.write({"lib.py": LOAD_BROKEN})
    repo.text("review")
    found = repo.workflow()
    assert (found["state"], found["reason"]) == (
        "ready_to_continue",
        "the changes are reviewed, and hold 1 error",
    )
    assert (found["primaryIssue"], found["blockers"], found["stillBlocked"]) == (
        BROKEN,
        [BROKEN],
        [],
    )
    assert found["recommendedCommand"] == "codegraph-ls review"


def test_from_a_bad_commit_to_a_push(repo: Repository) -> None:
    repo.publish()
    repo.record({"lib.py": LOAD_BROKEN})
    found = repo.workflow()
    assert (found["state"], found["primaryIssue"]) == ("review_required", BROKEN)
    assert found["blockers"] == found["stillBlocked"] == [BROKEN]
    assert found["recommendedCommand"] == f"codegraph-ls review --range {repo.id_of()[:10]}"
    assert len(found["recoverySteps"]) == 3
    assert f"Blockers\n  {BROKEN}\n" in repo.text("workflow")

    repo.write({"app.py": "\n" + "\n" + APP})
    assert repo.workflow()["recommendedCommand"] == "codegraph-ls review"
    repo.text("review")
    assert repo.workflow()["stillBlocked"] == [BROKEN.replace("app.py:4", "app.py:5")]

    repo.write({"app.py": APP_MENDED})
    repo.text("review")
    found = repo.workflow()
    assert (found["state"], found["improved"]) == ("review_required", [MENDED])
    assert found["blockers"] == found["stillBlocked"] == []
    assert "git commit" in found["recommendedCommand"]

    repo.commit()
    found = repo.workflow()
    assert (found["state"], found["improved"]) == ("ready_to_push", [MENDED])
    assert found["reason"] == "all is committed, with 2 commits to push"
    repo.follow_advice()
    assert repo.state() == "ready_to_continue"


def test_an_earlier_commits_errors_are_followed_until_they_are_mended(repo: Repository) -> None:
    repo.record({"lib.py": LOAD_BROKEN, "web.py": UNSAFE})
    both = repo.workflow()["stillBlocked"]
    assert [each.split(":")[0] for each in both] == ["lib.py", "web.py"]

    for unrelated in {"README.md": "More.\n"}, {"other.py": "x = 1\n"}, {"app.py": "def (\n"}:
        repo.record(unrelated)
        found = repo.workflow()
        assert (found["state"], found["blockers"]) == ("ready_to_continue", [])
        assert (found["stillBlocked"], found["improved"]) == (both, [])

    repo.record({"app.py": APP, "web.py": SAFE})
    found = repo.workflow()
    assert found["stillBlocked"] == [BROKEN]
    assert found["improved"] == ["Command injection in web.py is fixed"]
    repo.record({"lib.py": LOAD})
    found = repo.workflow()
    assert (found["stillBlocked"], found["improved"]) == ([], [MENDED])


def test_only_a_clean_tree_is_ready_to_push(repo: Repository) -> None:
    repo.publish()
    repo.record({"lib.py": LOAD_EDITED})
    repo.write({"notes.txt": "Untracked.\n"})
    assert repo.state() == "ready_to_push"
    repo.write({"README.md": "More.\n"})
    assert repo.workflow()["reason"] == "no code has changed, with 1 file left to commit"
    repo.git("checkout", "README.md")
    repo.write({"new.py": "x = 1\n"})
    repo.text("review")
    assert repo.state() == "ready_to_continue"


def test_a_branch_with_no_upstream(repo: Repository) -> None:
    repo.publish()
    repo.git("switch", "-c", "topic/ü")
    assert repo.state() == "ready_to_continue"
    repo.record({"lib.py": LOAD_EDITED})
    found = repo.workflow()
    assert (found["branch"], found["warnings"]) == ("topic/ü", ["The branch has no upstream"])
    assert found["reason"] == "all is committed, with 1 commit to push"
    repo.follow_advice()
    assert repo.state() == "ready_to_continue"


def test_a_remotes_name_is_never_run_as_a_command(repo: Repository) -> None:
    repo.add_remote("a;b")
    assert repo.workflow()["recommendedCommand"] == "git push --set-upstream REMOTE HEAD"


def test_a_branch_that_has_diverged_must_pull_first(repo: Repository) -> None:
    repo.publish()
    colleague = repo.clone("colleague")
    colleague.record({"other.py": "x = 1\n"})
    colleague.git("push")
    repo.record({"lib.py": LOAD_EDITED})
    repo.git("fetch")
    found = repo.workflow()
    assert (found["state"], found["recommendedCommand"]) == ("ready_to_push", "git pull --rebase")
    assert found["warnings"] == ["The branch is 1 commit behind origin/main"]
    repo.git("merge", "origin/main")
    found = repo.workflow()
    assert (found["reason"], found["warnings"]) == ("all is committed, with 2 commits to push", [])
    repo.git("reset", "--hard", "origin/main~")
    assert repo.state() == "ready_to_continue"


def test_a_detached_head_has_nowhere_to_push(repo: Repository) -> None:
    repo.publish()
    repo.git("switch", "--detach")
    repo.record({"lib.py": LOAD_EDITED})
    found = repo.workflow()
    assert (found["state"], found["head"]) == ("ready_to_continue", repo.id_of())
    assert "branch" not in found and "detached" in found["warnings"][0]
    repo.record({"lib.py": LOAD_BROKEN})
    assert repo.state() == "review_required"


def test_an_empty_repository(project: Project) -> None:
    repo = Repository(project.root)
    repo.git("init", "-b", "main")
    found = repo.workflow()
    assert (found["state"], found["branch"], "head" in found) == (
        "ready_to_continue",
        "main",
        False,
    )
    assert "no commit yet" in run("review-trace", cwd=repo.root).stderr
    repo.write(FILES)
    assert repo.state() == "changes_pending_review"
    repo.text("review")
    assert repo.state() == "ready_to_continue"


def test_a_folder_without_git(project: Project) -> None:
    folder = Repository(project.root)
    folder.write(FILES)
    found = folder.workflow()
    assert found["state"] == "ready_to_continue" and not found.keys() & {"branch", "head"}
    assert "not in a git repository" in found["warnings"][0]
    assert "not in a git repository" in run("review-trace", cwd=folder.root).stderr
    assert not session_stores()


def test_a_shallow_clone_is_not_left_pending(repo: Repository) -> None:
    repo.record({"other.py": "x = 1\n"})
    repo.publish()
    shallow = repo.clone("shallow", "--depth", "1")
    found = shallow.workflow()
    assert found["state"] == "ready_to_continue" and "shallow" in found["warnings"][0]
    assert "ready_to_continue" in shallow.text("explain", "load")
    shallow.record({"lib.py": LOAD_EDITED})
    assert shallow.workflow()["reason"] == "all is committed, with 1 commit to push"
    shallow.git("switch", "-c", "topic")
    assert shallow.workflow()["reason"] == "all is committed, with 1 commit to push"


def test_an_index_that_fails_needs_a_refresh(repo: Repository) -> None:
    found = repo.workflow("--max-files", "1")
    assert found["state"] == "refresh_needed" and "maxFiles" in found["primaryIssue"]
    assert found["head"] == repo.id_of()


def test_an_index_that_is_left_to_the_user_needs_a_refresh(
    repo: Repository, client: Client
) -> None:
    client.initialize(initializationOptions={"autoIndex": False, "autoSync": False})
    assert "no index yet" in client.ask("codegraph/workflow", {})["reason"]
    assert client.ask("codegraph/workflow", {"wait": True})["state"] == "ready_to_continue"
    repo.write({"lib.py": LOAD_EDITED})
    found = client.ask("codegraph/workflow", {})
    assert (found["state"], found["recommendedCommand"]) == ("refresh_needed", "codegraph-ls sync")
    client.ask("codegraph/sync", {})
    assert client.ask("codegraph/workflow", {})["state"] == "changes_pending_review"


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_busy_store_is_a_blocker_and_holds_nothing_up(repo: Repository, lock: str) -> None:
    assert repo.workflow()["blockers"] == []
    repo.record({"lib.py": LOAD_EDITED})
    with locked(lock):
        found = repo.workflow()
        assert found["state"] == "ready_to_continue" and "busy" in found["summary"]
        assert found["blockers"] == [found["primaryIssue"]] and "locked" in found["primaryIssue"]
        assert found["recoverySteps"]
        assert "busy" in repo.text("review").splitlines()[-1]
    assert repo.workflow()["blockers"] == []


# Traces.


def test_a_trace_says_what_changed_why_it_matters_and_what_to_do(repo: Repository) -> None:
    repo.write({"lib.py": LOAD_BROKEN})
    repo.git("commit", "-am", "Take a mode\n\nBecause.")
    trace = repo.trace()
    assert (trace["commit"], trace["before"]) == (repo.id_of(), repo.id_of("HEAD~"))
    assert (trace["status"], trace["subject"], trace["merge"]) == ("ready", "Take a mode", False)
    assert (trace["green"], trace["errors"], trace["risk"]) == (False, 1, "high")
    assert trace["whatChanged"] == "1 symbol in 1 source file"
    assert trace["changes"] == ["changed the signature of `load` in lib.py"]
    assert trace["whyItMatters"][0] == "1 broken use"
    assert trace["recommendations"] == [
        "Mend the 1 broken use of `load` in lib.py",
        "Run `test_main` in test_app.py",
    ]
    assert trace["nextAction"] == trace["recommendations"][0]
    assert "Broken callers (1)" in repo.text(*trace["nextCommand"].split()[1:])
    assert trace["workflow"]["state"] == "review_required"

    text = repo.text("review-trace")
    assert "Not green: 1 error" in text and BROKEN in text
    stored = ask("context-read", f"codegraph://reviews/{repo.id_of()}", cwd=repo.root)
    del trace["status"], trace["workflow"]
    assert json.loads("\n".join(stored["lines"])) == trace


def test_a_trace_is_of_the_commit_and_not_of_the_worktree(repo: Repository) -> None:
    repo.record({"lib.py": LOAD_EDITED})
    repo.write({"lib.py": LOAD_BROKEN, "web.py": UNSAFE})
    assert repo.trace()["changes"] == ["changed `load` in lib.py"] and repo.trace()["green"]


def test_a_root_commit_a_rename_and_a_commit_without_code(repo: Repository) -> None:
    repo.git("mv", "test_app.py", "test_main.py")
    repo.commit()
    repo.record({"README.md": "More.\n"})
    root, rename, prose = (repo.trace(f"HEAD~{back}") for back in (2, 1, 0))
    assert (root["before"], root["green"]) == ("empty", True)
    assert "added `load` in lib.py" in root["changes"]
    assert "moved `test_main` in test_main.py" in rename["changes"] and rename["green"]
    assert (prose["whatChanged"], prose["nextAction"]) == ("No code", "Carry on")


def test_a_merge_of_two_sound_branches_may_break_a_call(repo: Repository) -> None:
    repo.git("switch", "-c", "topic")
    repo.record({"tool.py": APP})
    assert repo.trace()["green"]
    repo.git("switch", "main")
    repo.record({"lib.py": LOAD_BROKEN, "app.py": APP_MENDED})
    assert repo.trace()["green"]
    repo.git("switch", "topic")
    repo.git("merge", "--no-commit", "main")
    assert "A merge is in progress" in repo.workflow()["warnings"]
    repo.commit()
    trace = repo.trace()
    assert (trace["merge"], trace["before"]) == (True, repo.id_of("HEAD^1"))
    assert [each["message"] for each in trace["problems"]] == [BROKEN.replace("app", "tool")]


def test_a_bad_revision_is_refused(repo: Repository) -> None:
    done = run("review-trace", "nowhere", cwd=repo.root)
    assert done.returncode == 1 and '"nowhere" names no commit' in done.stderr


def test_a_trace_is_kept_until_it_is_refreshed(repo: Repository) -> None:
    repo.record({"web.py": UNSAFE})
    assert not repo.trace()["green"]
    repo.write({".codegraph-ls.json": '{"exclude": ["web.py"]}'})
    assert not repo.trace()["green"]
    assert repo.trace("--refresh")["green"] and repo.trace()["green"]


def test_a_root_below_the_top_has_traces_of_its_own(repo: Repository) -> None:
    repo.record({"lib.py": LOAD_BROKEN, "part/a.py": "x = 1\n"})
    assert repo.state() == "review_required"
    assert repo.state("--root", "part") == "ready_to_continue"
    assert repo.state() == "review_required"


def test_linked_worktrees_share_traces_and_not_states(repo: Repository) -> None:
    repo.git("worktree", "add", "-b", "topic", "../linked")
    linked = Repository(repo.root.parent / "linked")
    repo.write({"lib.py": LOAD_EDITED})
    assert repo.state() == "changes_pending_review" and is_stored(linked)
    assert (linked.state(), linked.workflow()["branch"]) == ("ready_to_continue", "topic")


# Other methods.


def test_explain_and_review_end_with_the_state(repo: Repository) -> None:
    """Alone, `explain` makes no trace, but the command that it names does."""
    assert repo.text("explain", "load").splitlines()[-1] == (
        f"Workflow: trace_pending: commit {repo.id_of()[:10]} has no review trace yet. "
        "Next: codegraph-ls review-trace"
    )
    repo.write({"lib.py": LOAD_EDITED})
    reviewed = repo.text("review").splitlines()[-1]
    assert reviewed == repo.workflow()["summary"] and "ready_to_continue" in reviewed
    assert repo.text("explain", "load").splitlines()[-1] == reviewed


def test_a_resumed_session_gives_the_state_and_the_pending_review(repo: Repository) -> None:
    host = ["--host-session-id", "host"]
    opened = ask("context-open-session", *host, cwd=repo.root)
    assert opened["workflow"]["state"] == "trace_pending"
    repo.trace()
    repo.write({"lib.py": LOAD_EDITED})
    repo.text("impact-record", *host, "--paths", "lib.py")
    resumed = ask("context-open-session", *host, cwd=repo.root)
    assert resumed["workflow"]["state"] == "changes_pending_review"
    assert resumed["resume"]["pendingReview"] == 1
    text = repo.text("context-status", opened["session"]["id"])
    assert text.splitlines()[-1] == repo.workflow()["summary"]


# Servers.


def test_a_server_traces_each_new_head_unasked(repo: Repository, client: Client) -> None:
    client.initialize()
    client.ask("codegraph/workflow", {"wait": True})
    repo.record({"lib.py": LOAD_BROKEN})
    wait_until(lambda: is_stored(repo))
    assert client.ask("codegraph/workflow", {})["state"] == "review_required"
    repo.write({"app.py": APP_MENDED})
    repo.git("commit", "--amend", "-am", "Take a mode")
    wait_until(lambda: is_stored(repo))
    assert client.ask("codegraph/reviewTrace", {"wait": False})["green"]


def test_the_daemon_traces_a_commit_made_between_commands(daemon: Daemon, repo: Repository) -> None:
    wait_until(lambda: repo.state() == "ready_to_continue")
    repo.record({"lib.py": LOAD_BROKEN})
    wait_until(lambda: is_stored(repo))
    assert repo.state() == "review_required" and daemon.roots() == ["project"]


def test_a_trace_is_pending_while_it_cannot_be_made(repo: Repository, client: Client) -> None:
    """It needs the index, whose store is locked here."""
    repo.text("index")
    (index,) = Path(os.environ["CODEGRAPH_LS_STORE"], "index").glob("*.db")
    with closing(sqlite3.connect(index, isolation_level=None)) as store:
        store.execute("BEGIN EXCLUSIVE")
        client.initialize()
        pending = client.ask("codegraph/reviewTrace", {"wait": False})
    check_result("reviewTrace", pending)
    assert (pending["status"], pending["commit"]) == ("pending", repo.id_of())
    assert pending["workflow"]["state"] == "refresh_needed"
    wait_until(lambda: is_stored(repo))


def test_a_trace_that_met_a_busy_store_is_stored_later(repo: Repository, client: Client) -> None:
    client.initialize()
    client.ask("codegraph/workflow", {"wait": True})
    with locked("EXCLUSIVE"):
        repo.record({"lib.py": LOAD_BROKEN})
        wait_until(lambda: client.ask("codegraph/workflow", {})["state"] == "review_required")
    wait_until(lambda: client.ask("codegraph/workflow", {}) and is_stored(repo))


def test_a_commit_clears_pushed_errors(repo: Repository, client: Client) -> None:
    client.initialize()
    client.ask("codegraph/workflow", {"wait": True})
    client.open("app.py")
    repo.write({"lib.py": LOAD_BROKEN})
    wait_until(lambda: client.heard("textDocument/publishDiagnostics")["diagnostics"])
    repo.commit()
    assert client.heard("textDocument/publishDiagnostics")["diagnostics"] == []


def test_a_status_bar_can_follow_the_state_by_notifications(
    repo: Repository, client: Client
) -> None:
    def hear_of(state: str) -> None:
        client.heard("codegraph/changed")
        while client.ask("codegraph/workflow", {})["state"] != state:
            client.heard("codegraph/changed")

    repo.publish()
    client.initialize(capabilities=HEARS_CHANGES)
    client.ask("codegraph/workflow", {"wait": True})
    client.open("lib.py")
    client.replace("lib.py", "return path", "return path.strip()")
    hear_of("changes_pending_review")
    client.ask("codegraph/review", {})
    hear_of("ready_to_continue")
    client.save("lib.py")
    repo.commit()
    hear_of("ready_to_push")
    repo.git("push")
    hear_of("ready_to_continue")


def test_the_notification_is_only_for_clients_that_ask(repo: Repository, client: Client) -> None:
    client.initialize(capabilities={"workspace": {"codeLens": {"refreshSupport": True}}})
    client.open("app.py")
    client.ask("codegraph/workflow", {"wait": True})
    client.heard("workspace/codeLens/refresh")
    assert not [each for each in client.inbox if each.get("method") == "codegraph/changed"]
