"""Real Pi, driven through its RPC mode."""
import json
import threading
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Callable

from lsp_client import TIMEOUT_SECONDS, Json


class Pi:
    def __init__(self, folder: Path, *options: str) -> None:
        command = ["pi", "--mode", "rpc", "--no-session", *options]
        self.process = Popen(command, cwd=folder, stdin=PIPE, stdout=PIPE)
        self.events: list[Json] = []
        self.answers: list[bool] = []  # To the questions that it will ask.
        self.command("get_state")

    def close(self) -> None:
        with self.process:
            pass
        assert self.process.returncode == 0
        assert [event for event in self.events if event["type"] == "extension_error"] == []

    def _read_until(self, wanted: Callable[[Json], bool]) -> Json:
        watchdog = threading.Timer(TIMEOUT_SECONDS, self.process.kill)
        watchdog.start()
        try:
            for line in self.process.stdout:
                self.events.append(json.loads(line))
                if self.events[-1].get("method") == "confirm":
                    answer = {"id": self.events[-1]["id"], "confirmed": self.answers.pop(0)}
                    self._send(type="extension_ui_response", **answer)
                if wanted(self.events[-1]):
                    return self.events[-1]
        finally:
            watchdog.cancel()
        raise AssertionError(f"Pi ended after {self.events[-3:]}")

    def _send(self, **message: Json) -> None:
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def command(self, name: str, **members: Json) -> Json:
        self._send(type=name, **members)
        response = self._read_until(lambda event: event["type"] == "response")
        assert response["success"], response
        return response.get("data")

    def prompt(self, message: str) -> None:
        if self.command("prompt", message=message)["disposition"] != "handled":
            self._read_until(lambda event: event["type"] == "agent_settled")

    def notices(self) -> list[str]:
        return [event["message"] for event in self.events if event.get("method") == "notify"]

    def slash(self, line: str) -> str:
        """Runs a slash command, and gives what it tells the user."""
        before = len(self.notices())
        self.prompt(line)
        (told,) = self.notices()[before:]
        return told

    def children(self) -> list[int]:
        tasks = Path(f"/proc/{self.process.pid}/task")
        return [int(pid) for path in tasks.glob("*/children") for pid in path.read_text().split()]
