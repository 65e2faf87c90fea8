"""Delegation's choices, failures and jobs. tests/clients/delegation has it with real OpenCode; here
a stand-in does what is hard to get from that."""
import ctypes
import json
import os
import signal
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Iterator

import pytest
from daemons import ask, is_running, run, wait_until
from lsp_client import TIMEOUT_SECONDS, Json
from project import PROGRAM, Project

PRELUDE = f"""#!{sys.executable} -IS
import json, os, signal, subprocess, sys, time
if sys.argv[1] == "--version":
    sys.exit(print("1.0.0"))

def emit(type, **members):
    print(json.dumps(dict(type=type, sessionID=f"ses_{{os.getpid()}}", **members)), flush=True)

def note(**more):
    seen = dict(argv=sys.argv[1:], prompt=prompt, env=dict(os.environ), folder=os.getcwd(),
                pid=os.getpid(), supervisor=os.getppid(), **more)
    with open(f"{{__file__}}.{{os.getpid()}}", "w") as file:
        json.dump(seen, file)
    os.rename(f"{{__file__}}.{{os.getpid()}}", __file__ + ".json")

prompt = sys.stdin.read()
"""
READER = "codegraph-reader"
ANSWERS = "note(); emit('text', part={'text': 'An answer.'})"
HANGS = "emit('tool_use', part={'tool': 'grep'}); note(); time.sleep(600)"


class StandIn:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.program, self.notes = folder / "opencode", folder / "opencode.json"
        self.does(ANSWERS)

    def does(self, code: str) -> None:
        self.notes.unlink(missing_ok=True)
        self.program.write_text(PRELUDE + code)
        self.program.chmod(0o755)

    def seen(self) -> Json:
        wait_until(self.notes.exists)
        return json.loads(self.notes.read_text())


@pytest.fixture(autouse=True)
def opencode(
    project: Project, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> Iterator[StandIn]:
    project.write({"a.py": "def f(): pass\n", "b.py": "from a import f\nf()\n"})
    project.commit()
    project.write({"a.py": "def f(x): pass\n"})
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    for name in "OPENCODE_COMPANION_TRUSTED", "OPENCODE_CONFIG_CONTENT":
        monkeypatch.delenv(name, raising=False)
    yield StandIn(tmp_path / "bin")
    for job in ask("jobs", "status")["jobs"]:
        if job["state"] == "running":
            ask("jobs", "cancel", str(job["id"]))


def record_of(job: int) -> Path:
    (path,) = Path(os.environ["CODEGRAPH_LS_STORE"]).glob(f"**/jobs/*/{job}/job.json")
    return path


@pytest.mark.parametrize(
    "words, agent, reason",
    [
        (["Why does b fail?"], READER, "the task orders no change"),
        (["fix", "the", "call"], "build", 'the task opens with "fix"'),
        (["  Please, IMPLEMENT: taxes"], "build", 'the task opens with "IMPLEMENT"'),
        (["Fixtures are stale"], READER, "the task orders no change"),
        (["update fails on Mondays"], READER, "the task orders no change"),
        (["delete() loses rows"], READER, "the task orders no change"),
        (["Don't fix it"], READER, "the task orders no change"),
        (["--write", "b fails"], "build", "--write was given"),
        (["--read-only", "fix b"], READER, "--read-only was given"),
        (["--read-only", "--write", "fix b"], READER, "--read-only was given"),
    ],
)
def test_a_rescue_says_whether_it_may_write(
    opencode: StandIn, words: list[str], agent: str, reason: str
) -> None:
    access = "read-only" if agent == READER else "which may write"
    first_line = run("delegate", "rescue", *words).stdout.splitlines()[0]
    assert first_line == f"Job 1: rescue by OpenCode's {agent} agent, {access}, as {reason}."
    assert opencode.seen()["argv"][2].startswith(f"--agent={agent}")
    assert ("OPENCODE_CONFIG_CONTENT" in opencode.seen()["env"]) == (agent == READER)


@pytest.mark.parametrize(
    "listed, allowed",
    [
        ("{root}", True),
        ("/nowhere: {root}/../ ", True),
        ("~/link/", True),
        ("", False),
        (".", False),
        ("{root}/../proj", False),
        ("{root}/.git", False),
    ],
)
def test_writing_is_only_for_trusted_folders(
    project: Project, monkeypatch: pytest.MonkeyPatch, listed: str, allowed: bool
) -> None:
    (Path.home() / "link").symlink_to(project.root)
    (project.root.parent / "proj").mkdir()
    monkeypatch.setenv("OPENCODE_COMPANION_TRUSTED", listed.format(root=project.root))
    assert ask("delegate", "setup")["mayWrite"] == allowed
    done = run("delegate", "rescue", "fix b")
    assert (done.returncode == 0, "COMPANION_TRUSTED" not in done.stderr) == (allowed, allowed)
    assert ask("jobs", "status")["total"] == allowed
    assert ask("delegate", "rescue", "why b?")["state"] == "done"


def test_the_task_and_the_change_arrive_on_standard_input(
    project: Project, opencode: StandIn
) -> None:
    project.commit()
    project.write({"sub/secret.txt": "not shared\n"})
    task = "--help $(touch x) 'é\"\n" + "long " * 100_000 + "end"
    ask("delegate", "review", "--base", "HEAD~1", "--model=--auto", "-", input=task, cwd="sub")
    seen = opencode.seen()
    assert f"<task>\n{task}\n</task>" in seen["prompt"] and seen["folder"] == str(project.root)
    assert "b.py:2" in seen["prompt"] and "-def f(): pass\n+def f(x): pass" in seen["prompt"]
    assert "sub/secret.txt" in seen["prompt"] and "not shared" not in seen["prompt"]
    [agent] = json.loads(seen["env"]["OPENCODE_CONFIG_CONTENT"])["agent"]
    flags = ["--format=json", f"--agent={agent}", "--model=--auto", "--title=codegraph-ls review 1"]
    assert seen["argv"] == ["run", *flags]


def test_a_diff_is_confined_to_the_root_and_bounded(project: Project, opencode: StandIn) -> None:
    project.write({"sub/data.txt": "row\n" * 50_000})
    project.git("add", "sub")
    ask("delegate", "review", "--root", "sub")
    prompt = opencode.seen()["prompt"]
    assert "+row" in prompt and "a.py" not in prompt
    assert "diff is cut" in prompt and len(prompt) < 110_000


def test_a_rescue_does_without_git(tmp_path: Path) -> None:
    plain = Project(tmp_path / "plain")
    done = run("delegate", "rescue", "why?", cwd=plain.root)
    assert "An answer." in done.stdout and "without the graph's review" in done.stderr
    assert "not in a git" in run("delegate", "review", cwd=plain.root).stderr


def test_the_users_inline_configuration_is_kept(
    opencode: StandIn, monkeypatch: pytest.MonkeyPatch
) -> None:
    given = '{"model": "a/b", /* mine */ "permission": {"bash": "allow", "*": "ask"},}'
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", given)
    ask("delegate", "review")
    merged = json.loads(opencode.seen()["env"]["OPENCODE_CONFIG_CONTENT"])
    assert merged["model"] == "a/b"
    assert merged["permission"] == {"bash": "allow", "*": "ask"}


def test_the_reader_is_denied_every_tool_but_those_that_read(opencode: StandIn) -> None:
    agents = {}
    for _ in range(2):
        ask("delegate", "review")
        agents |= json.loads(opencode.seen()["env"]["OPENCODE_CONFIG_CONTENT"])["agent"]
    first, second = agents.values()
    assert first == second
    files = first["permission"].pop("read")
    assert set(first["permission"].values()) == set(files.values()) == {"deny"}
    tools = "read grep glob bash edit r re rea reads read_x real gre grew Read g1 _ db_drop".split()
    spared = [t for t in tools if not any(fnmatchcase(t, rule) for rule in first["permission"])]
    assert spared == ["read", "grep", "glob"]


def test_continue_takes_the_latest_jobs_session(opencode: StandIn) -> None:
    first = ask("delegate", "review", "--continue")
    assert "--continue" in opencode.seen()["argv"]
    ask("delegate", "setup", "--auth-check")
    ask("delegate", "rescue", "--continue", "and then?")
    assert opencode.seen()["argv"][-1] == f"--session={first['session']}"

    opencode.does(HANGS)
    ask("delegate", "review", "--background", "--session", "ses_mine")
    assert opencode.seen()["argv"][-1] == "--session=ses_mine"
    assert "job 4 is still running" in run("delegate", "review", "--continue").stderr


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("delegate", 2, "setup|review|adversarial-review|rescue"),
        ("delegate rescue", 2, "needs a task"),
        ("delegate review --write", 2, "no option --write"),
        ("delegate review --continue --session s", 2, "not both"),
        ("delegate review --base nonsense", 1, "names no commit"),
        ("delegate rescue --base nonsense why", 1, "names no commit"),
        ("delegate review", 1, "nothing to review"),
        ("jobs result", 1, "no jobs"),
        ("jobs cancel ../1", 2, "must be an integer"),
    ],
)
def test_a_refusal_names_its_cause_and_starts_nothing(
    project: Project, words: str, status: int, cause: str
) -> None:
    project.commit()
    done = run(*words.split())
    assert (done.returncode, done.stdout) == (status, "") and cause in done.stderr
    assert run("jobs", "status").stdout == "This project has no jobs.\n"


def test_a_projects_own_opencode_is_never_run(project: Project, opencode: StandIn) -> None:
    opencode.program.rename(project.root / "opencode")
    for action in "setup", "review":
        done = run("delegate", action, env=os.environ | {"PATH": ".:"})
        assert done.returncode == 1 and "not on the PATH" in done.stderr


@pytest.mark.parametrize(
    "code, cause",
    [
        ("emit('error', error={'data': {'message': 'No credit'}})", "failed: No credit"),
        ("emit('error', error={'message': 'No route'}); sys.exit(1)", "failed: No route"),
        ("print('{ no event'); sys.exit('\\x1b[31mBad flag')", "status 1\nBad flag"),
        ("os.kill(os.getpid(), 9)", "signal 9"),
        (
            "emit('text', part={'text': 'Let me look.'})\n"
            "emit('tool_use', part={'tool': 'read', 'state': {'error': 'rejected'}})",
            "without an answer, after read: rejected",
        ),
    ],
)
def test_a_failed_job_says_why(opencode: StandIn, code: str, cause: str) -> None:
    opencode.does(code)
    for done in run("delegate", "review"), run("jobs", "result"):
        assert done.returncode == 1 and cause in done.stderr


def test_an_answer_cannot_drive_the_terminal(opencode: StandIn) -> None:
    opencode.does("emit('text', part={'text': 'a\\x1b[2Jb'})")
    assert "a\\x1b[2Jb" in run("delegate", "review").stdout
    assert ask("jobs", "result")["answer"] == "a\x1b[2Jb"


def test_jobs_belong_to_their_project_and_get_ids_of_their_own(tmp_path: Path) -> None:
    command = [PROGRAM, "delegate", "rescue", "--json", "why?"]
    callers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    ids = [json.loads(caller.communicate(timeout=TIMEOUT_SECONDS)[0])["id"] for caller in callers]
    assert sorted(ids) == [1, 2, 3, 4]
    rows = [line.split()[:3] for line in run("jobs", "status", "--limit", "2").stdout.splitlines()]
    assert rows == [["4", "done", "rescue"], ["3", "done", "rescue"], ["2", "more;", "raise"]]
    assert "no job 5" in run("jobs", "status", "5").stderr
    assert ask("jobs", "status", "--root", Project(tmp_path / "other").root)["jobs"] == []
    assert os.listdir(record_of(1).parent) == ["job.json"]


def test_cancel_ends_the_group_and_its_offspring_but_no_daemon(opencode: StandIn) -> None:
    opencode.does(
        "signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
        "member = subprocess.Popen(['sleep', '600'])\n"
        "apart = subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
        "daemon = subprocess.check_output('sleep 600 >&- & echo $!', shell=True,"
        " start_new_session=True)\n"
        "note(others=[member.pid, apart.pid], daemon=int(daemon)); time.sleep(600)"
    )
    assert ask("delegate", "review", "--background")["state"] == "running"
    seen = opencode.seen()
    assert "still running" in run("jobs", "result").stderr
    assert run("jobs", "cancel").stdout == "Cancelled job 1.\n"
    assert not any(map(is_running, [seen["pid"], *seen["others"]]))
    assert is_running(seen["daemon"])
    os.kill(seen["daemon"], signal.SIGKILL)
    assert run("jobs", "cancel", "1").stdout == "Job 1 had already ended: cancelled.\n"


def test_a_supervisor_that_is_signalled_twice_still_ends_the_job(opencode: StandIn) -> None:
    opencode.does(
        "signal.signal(signal.SIGTERM, lambda *_: os.kill(os.getppid(), signal.SIGTERM))\n"
        "note(); time.sleep(600)"
    )
    ask("delegate", "review", "--background")
    seen = opencode.seen()
    os.kill(seen["supervisor"], signal.SIGTERM)
    wait_until(lambda: not is_running(seen["supervisor"]))
    assert not is_running(seen["pid"])
    assert ask("jobs", "status", "1")["state"] == "cancelled"


def test_cancel_does_not_guess_between_jobs(opencode: StandIn) -> None:
    opencode.does(HANGS)
    for _ in range(2):
        ask("delegate", "review", "--background")
    assert "2 jobs are running" in run("jobs", "cancel").stderr
    ask("jobs", "cancel", "1")
    assert [job["state"] for job in ask("jobs", "status")["jobs"]] == ["running", "cancelled"]


@pytest.mark.parametrize(
    "ending, state", [(signal.SIGTERM, "cancelled"), (signal.SIGKILL, "running")]
)
def test_a_caller_that_is_asked_to_end_cancels_and_one_that_is_killed_does_not(
    opencode: StandIn, ending: int, state: str
) -> None:
    opencode.does(HANGS)
    command = [PROGRAM, "delegate", "review"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as caller:
        assert caller.stdout.readline().startswith(b"Job 1")
        seen = opencode.seen()
        os.killpg(caller.pid, ending)
    job = ask("jobs", "status", "1")
    assert (job["state"], job["activity"]) == (state, "grep")
    assert is_running(seen["pid"]) == (state == "running")


def test_a_lost_job_leaves_no_process_id_to_signal(opencode: StandIn) -> None:
    opencode.does(HANGS)
    ask("delegate", "review", "--background")
    seen = opencode.seen()
    os.kill(seen["supervisor"], signal.SIGKILL)
    wait_until(lambda: not is_running(seen["pid"]) and not is_running(seen["supervisor"]))
    stored = json.loads(record_of(1).read_text())
    assert not {seen["pid"], seen["supervisor"]} & set(stored.values())
    assert run("jobs", "cancel", "1").stdout == "Job 1 had already ended: lost.\n"
    assert "job 1 is lost" in run("jobs", "result", "--wait").stderr


# As the first release stored it. Never edit this: add a record for each new format.
FORMAT_1 = """{
  "format":1, "id":1, "kind":"rescue", "root":"/shop", "task":"why?", "agent":"plan",
  "writes":false, "reason":"the task orders no change", "state":"done",
  "startedAt":"2026-01-02T03:04:05Z", "session":"ses_1", "answer":"Because.",
  "endedAt":"2026-01-02T03:05:00Z"
}"""


def test_stored_jobs_stay_readable_and_others_are_left_alone() -> None:
    texts = [FORMAT_1, '{"format": 99, "state": "done"}', '{"form']
    for job, text in enumerate(texts, 1):
        ask("delegate", "review")
        record_of(job).write_text(text)
    assert run("jobs", "result", "1").stdout == "Because.\n\nTo follow up: --session ses_1\n"
    assert "2026-01-02T03:05:00Z" in run("jobs", "status", "1").stdout
    assert "a later release" in run("jobs", "result", "2").stderr
    assert "is damaged" in run("jobs", "result", "3").stderr
    assert ask("delegate", "review")["id"] == 4
    states = [job["state"] for job in ask("jobs", "status")["jobs"]]
    assert states == ["done", "unreadable", "unreadable", "done"]
    assert [record_of(job).read_text() for job in (1, 2, 3)] == texts


def test_a_job_is_found_where_the_first_release_put_it() -> None:
    assert ask("delegate", "rescue", "why?")["format"] == 1
    xxhash = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxhash.restype = ctypes.c_uint64
    root = os.getcwdb()
    jobs = record_of(1).parents[1]
    jobs.rename(jobs.with_name(f"{xxhash(root, ctypes.c_size_t(len(root))):016x}"))
    assert ask("jobs", "result", "1")["state"] == "done"


def test_delegation_is_no_method() -> None:
    for name in "delegate", "jobs":
        assert "no method" in run("call", name).stderr
