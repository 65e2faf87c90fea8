"""The man page and completion, as `make install` leaves them, in the real man, bash and zsh."""
import os
import pty
import re
import select
import subprocess
from pathlib import Path
from typing import Iterator

import pytest
from daemons import run
from lsp_client import TIMEOUT_SECONDS
from project import PROGRAM, Project

STARTUP = {
    "bash --norc -i": ". /usr/share/bash-completion/bash_completion",
    "zsh -f -i": "fpath+=({prefix}/share/zsh/site-functions); autoload compinit; compinit -uD",
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("prefix")
    command = ["make", "-s", "-C", Path(PROGRAM).parent, "install", f"prefix={folder}"]
    subprocess.run(command, check=True)
    return folder


def environment(prefix: Path) -> dict[str, str]:
    return {
        "HOME": os.environ["HOME"],
        "PATH": f"{prefix}/bin:/usr/bin:/bin",
        "XDG_DATA_HOME": f"{prefix}/share",
        "LC_ALL": "C.UTF-8",
        "TERM": "dumb",
    }


def listed_in(page: str) -> list[str]:
    """The first column of a help page's tables."""
    return re.findall(r"^  (?!--SETTING)(\S+(?: [A-Z]+)?)(?:  |$)", page, re.MULTILINE)


def test_man_shows_every_command_and_option_that_help_does(prefix: Path) -> None:
    command = ["man", "--warnings=w", "codegraph-ls"]
    done = subprocess.run(command, env=environment(prefix), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    manual = " ".join(done.stdout.split())
    assert "--max-workers N Threads for indexing" in manual

    commands = [name for name in listed_in(run("--help").stdout) if name[0] != "-"]
    assert {"callers", "delegate"} <= set(commands)
    for name in commands:
        page = run(*name.split(), "--help").stdout
        usage, purpose = re.match(r"usage: \S+ (.*) \[OPTIONS\]\n\n(.*)", page).groups()
        assert f"{usage} {purpose}" in manual
        assert all(row in manual for row in listed_in(page))
        commands += [f"{name} {row}" for row in listed_in(page) if row[0] != "-"]
    assert "jobs cancel" in commands


class Shell:
    def __init__(self, terminal: int) -> None:
        self.terminal = terminal

    def type(self, keys: str, awaited: str) -> "re.Match[str]":
        os.write(self.terminal, keys.encode())
        shown = ""
        while not (found := re.search(awaited, shown)):
            assert select.select([self.terminal], [], [], TIMEOUT_SECONDS)[0], shown
            shown += os.read(self.terminal, 4096).decode(errors="replace")
        return found

    def after_tab(self, line: str) -> str:
        """Presses Tab, then has the shell print the line in place of running it."""
        keys = f"codegraph-ls {line}\t\x01echo line$((1+1)) \n"
        return self.type(keys, r"line2 codegraph-ls (.*)\r\n[^\0]*ready>")[1]


@pytest.fixture(params=STARTUP, ids=["bash", "zsh"])
def shell(request: pytest.FixtureRequest, prefix: Path, project: Project) -> Iterator[Shell]:
    project.write({"price list.py": "", "source/a.py": ""})
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", *request.param.split()],
        cwd=project.root,
        env=environment(prefix),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    ) as process:
        os.close(theirs)
        try:
            started = Shell(ours)
            startup = STARTUP[request.param].format(prefix=prefix)
            started.type(f"{startup}; set -o emacs; PS1=ready'>'\n", "ready>")
            yield started
        finally:
            process.kill()
            os.close(ours)


def test_tab_completes(shell: Shell) -> None:
    lines = {
        "dead-c": "dead-code",
        "help hotsp": "help hotspots",
        "--root source overv": "--root source overview",
        "delegate adv": "delegate adversarial-review",
        "delegate rescue --read": "delegate rescue --read-only",
        "delegate review --read": "delegate review --read",
        "review --fail-on w": "review --fail-on warning",
        "review --fail-on=e": "review --fail-on=error",
        "review --fail-on=error --stag": "review --fail-on=error --staged",
        "status --no-dae": "status --no-daemon",
        "index --index-mode mo": "index --index-mode moderate",
        "setup cl": "setup claude-code",
        "call fileCon": "call fileContext",
        "review pri": "review price list.py",
        "status --root=source/a": "status --root=source/a.py",
    }
    assert {line: shell.after_tab(line) for line in lines} == lines
