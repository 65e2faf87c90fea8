"""The workflow state, when a commit below HEAD is still to be pushed."""
import pytest
from daemons import Daemon, wait_until
from project import Project
from test_workflow import APP_MENDED, BROKEN, FILES, LOAD, LOAD_BROKEN, SAFE, UNSAFE, Repository


@pytest.fixture
def repo(project: Project) -> Repository:
    made = Repository(project.root)
    made.git("init", "-b", "main")
    made.record(FILES)
    made.publish()
    return made


@pytest.mark.parametrize("is_traced", [True, False])
@pytest.mark.parametrize("fix", [{"app.py": APP_MENDED}, {"lib.py": LOAD}])
def test_a_harmless_commit_does_not_cover_an_error(
    repo: Repository, is_traced: bool, fix: dict[str, str]
) -> None:
    repo.record({"lib.py": LOAD_BROKEN})
    bad = repo.id_of()[:10]
    if is_traced:
        repo.trace()
    repo.record({"README.md": "More.\n"})
    repo.record({"README.md": "Yet more.\n"})
    found = repo.workflow()
    assert (found["state"], found["blockers"]) == ("review_required", [BROKEN])
    assert found["recommendedCommand"] == f"codegraph-ls review --range {bad}"
    repo.record(fix)
    assert repo.state() == "ready_to_push"


def test_an_error_in_code_that_is_itself_unpushed(repo: Repository) -> None:
    repo.record({"new.py": "def f(a): pass\n", "user.py": "from new import f\nf(1)\n"})
    repo.record({"new.py": "def f(a, b): pass\n"})
    repo.record({"README.md": "More.\n"})
    assert "user.py:2" in repo.workflow()["primaryIssue"]


def test_a_finding_stands_until_it_is_fixed_or_pushed(repo: Repository) -> None:
    repo.record({"web.py": UNSAFE})
    repo.git("mv", "web.py", "moved.py")
    repo.commit()
    repo.record({".codegraph-ls.json": '{"exclude": ["moved.py"]}'})
    assert repo.workflow()["primaryIssue"].startswith("moved.py:5")
    repo.record({"moved.py": SAFE})
    assert repo.state() == "ready_to_push"

    repo.record({"other.py": UNSAFE})
    repo.git("push")
    repo.record({"README.md": "More.\n"})
    assert repo.state() == "ready_to_push"


def test_a_daemon_reviews_the_commits_in_the_background(daemon: Daemon, repo: Repository) -> None:
    repo.record({"lib.py": LOAD_BROKEN})
    for n in range(3):
        repo.record({"README.md": f"{n}\n"})
    wait_until(lambda: repo.state() not in ("trace_pending", "refresh_needed"))
    assert repo.workflow()["blockers"] == [BROKEN]


def test_the_limit_on_commits_is_named(repo: Repository) -> None:
    for _ in range(51):
        repo.git("commit", "--allow-empty", "-m", "Nothing")
    assert repo.workflow()["reason"].endswith("(only the latest 50 are reviewed)")
