"""Running the command line, and finding the daemon of a test's own store."""
import json
import os
import select
import signal
import subprocess
import time
from pathlib import Path
from typing import Any, Callable

from lsp_client import TIMEOUT_SECONDS, Json
from project import PROGRAM


def run(*args: str | Path, **options: Any) -> "subprocess.CompletedProcess[str]":
    """It waits for the output to close, so it would catch a daemon that held it."""
    return subprocess.run(
        [PROGRAM, *args], capture_output=True, text=True, timeout=TIMEOUT_SECONDS, **options
    )


def ask(*args: str | Path, **options: Any) -> Json:
    done = run(*args, "--json", **options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def wait_until(condition: Callable[[], object], seconds: float = TIMEOUT_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid: int) -> bool:
    """An orphan that has ended may stay a zombie, whose threads are gone with it."""
    try:
        is_zombie = "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
        return not is_zombie or len(os.listdir(f"/proc/{pid}/task")) > 1
    except OSError:
        return False


def has_open(pid: int, path: str) -> bool:
    return path in map(os.path.realpath, Path(f"/proc/{pid}/fd").iterdir())


def read_line(process: "subprocess.Popen[bytes]") -> Json:
    assert process.stdout and select.select([process.stdout], [], [], TIMEOUT_SECONDS)[0]
    return json.loads(process.stdout.readline())


class Daemon:
    """Whichever process serves the store that the environment names."""

    def status(self) -> Json:
        return ask("daemon", "status")

    def pid(self) -> int:
        return self.status()["pid"]

    def roots(self) -> list[str]:
        return [Path(project["root"]).name for project in self.status()["projects"]]

    def log(self) -> str:
        path = Path(os.environ["CODEGRAPH_LS_STORE"], "daemon", "log")
        return path.read_text() if path.exists() else ""

    def kill(self, pid: int | None = None) -> None:
        victim = pid or self.pid()
        os.kill(victim, signal.SIGKILL)
        wait_until(lambda: not is_running(victim))

    def freeze(self) -> int:
        pid = self.pid()
        os.kill(pid, signal.SIGSTOP)
        wait_until(lambda: "State:\tT" in Path(f"/proc/{pid}/status").read_text())
        return pid
