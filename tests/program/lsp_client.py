"""A small LSP client that drives the built program as an editor would.

Places are given as text: `client.at("a.py", "x.‸run()")` is the position of the caret in the first
match. They come back as "a.py:3:run", the path, the line from 1 and the text of the range.
"""
import json
import os
import re
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import IO, Any, Callable, Protocol
from urllib.parse import unquote

from project import PROGRAM, Project

Json = Any

# Only there to end a test that hangs.
TIMEOUT_SECONDS = 120


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def encode(**message: Json) -> bytes:
    return frame(json.dumps({"jsonrpc": "2.0", **message}).encode())


def read_message(stream: IO[bytes]) -> Json:
    """None at the end. Anything but a well-formed message in UTF-8 raises."""
    header = stream.readline()
    if not header:
        return None
    length = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)
    assert length and stream.readline() == b"\r\n", header
    return json.loads(stream.read(int(length[1])).decode())


def spawn(**streams: Any) -> "subprocess.Popen[bytes]":
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([PROGRAM, "--stdio"], **(pipes | streams))


class Client:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.capabilities: Json = None
        self.configuration: Json = None
        self.accepts_progress = True
        self.buffers: dict[str, str] = {}
        self.inbox: list[Json] = []
        self._version = self._last_id = 0
        self._ended = False
        self._arrived = threading.Condition()
        self._sending = threading.Lock()
        self._errors = tempfile.TemporaryFile()
        self.process = spawn(stderr=self._errors)
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        ended_by_test = self.process.returncode is not None
        with self.process, self._errors:
            try:
                if not ended_by_test:
                    self.answer(self.post("shutdown"))
                    self.notify("exit")
                    self.process.wait(TIMEOUT_SECONDS)
            finally:
                self.process.kill()
                self._reader.join()
                errors = self.errors()
                print(errors)
        assert (
            ended_by_test or not self.capabilities or (self.process.returncode, errors) == (0, "")
        )

    def errors(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode()

    # Messages.

    def _read(self) -> None:
        assert self.process.stdout
        try:
            while message := read_message(self.process.stdout):
                with self._arrived:
                    self.inbox.append(message)
                    self._arrived.notify_all()
                if message.get("method") == "workspace/configuration":
                    self.send(encode(id=message["id"], result=[self.configuration]))
                elif message.get("method") == "window/workDoneProgress/create":
                    if self.accepts_progress:
                        self.send(encode(id=message["id"], result=None))
        finally:
            with self._arrived:
                self._ended = True
                self._arrived.notify_all()

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        with self._sending:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def notify(self, method: str, params: Json = None) -> None:
        self.send(encode(method=method, params=params))

    def post(self, method: str, params: Json = None) -> int:
        """Sends a request without waiting, and returns its id."""
        self._last_id += 1
        self.send(encode(id=self._last_id, method=method, params=params))
        return self._last_id

    def take(self, wanted: Callable[[Json], bool]) -> Json:
        """Removes the first such message from the inbox, waiting for it if need be."""
        with self._arrived:
            self._arrived.wait_for(
                lambda: self._ended or any(map(wanted, self.inbox)), TIMEOUT_SECONDS
            )
            assert any(map(wanted, self.inbox)), f"the message never came: {self.errors()}"
            message = next(filter(wanted, self.inbox))
            self.inbox.remove(message)
            return message

    def answer(self, request_id: Json) -> Json:
        return self.take(lambda m: "method" not in m and m["id"] == request_id)

    def heard(self, method: str) -> Json:
        """The parameters of the server's next notification or request of that method."""
        return self.take(lambda m: m.get("method") == method).get("params")

    def ask(self, method: str, params: Json = None) -> Json:
        answer = self.answer(self.post(method, params))
        assert "error" not in answer, answer
        return answer["result"]

    def refusal(self, method: str, params: Json = None) -> Json:
        return self.answer(self.post(method, params))["error"]

    def initialize(self, **params: Json) -> None:
        defaults: Json = {"processId": None, "rootUri": self.project.uri(), "capabilities": {}}
        self.capabilities = self.ask("initialize", defaults | params)["capabilities"]
        self.notify("initialized", {})

    # Documents. A name is a path from the project's root, or a URI.

    def document(self, name: str) -> Json:
        is_uri = re.match(r"\w+:", name)
        return {"uri": name if is_uri else Path(os.path.abspath(self.project.root / name)).as_uri()}

    def text(self, name: str) -> str:
        return self.buffers[name] if name in self.buffers else self.project.read(name)

    def _versioned(self, name: str) -> Json:
        self._version += 1
        return self.document(name) | {"version": self._version}

    def open(self, name: str, text: str | None = None, language: str = "") -> None:
        self.buffers[name] = self.text(name) if text is None else text
        content = {"languageId": language, "text": self.buffers[name]}
        self.notify("textDocument/didOpen", {"textDocument": self._versioned(name) | content})

    def change(self, name: str, changes: Json) -> None:
        params = {"textDocument": self._versioned(name), "contentChanges": changes}
        self.notify("textDocument/didChange", params)

    def replace(self, name: str, old: str, new: str) -> None:
        """Types `new` over the first `old`."""
        start = self.text(name).index(old)
        span = {"start": self.position(name, start), "end": self.position(name, start + len(old))}
        self.change(name, [{"range": span, "text": new}])
        self.buffers[name] = self.text(name).replace(old, new, 1)

    def save(self, name: str) -> None:
        (self.project.root / name).write_bytes(self.buffers[name].encode())
        self.notify("textDocument/didSave", {"textDocument": self.document(name)})

    def close(self, name: str) -> None:
        del self.buffers[name]
        self.notify("textDocument/didClose", {"textDocument": self.document(name)})

    # Places.

    def _column_unit(self) -> tuple[str, int]:
        return ("utf-8", 1) if self.capabilities["positionEncoding"] == "utf-8" else ("utf-16le", 2)

    def position(self, name: str, offset: int) -> Json:
        codec, width = self._column_unit()
        lines = re.split(r"\r\n|\r|\n", self.text(name)[:offset].removeprefix("\ufeff"))
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // width}

    def at(self, name: str, marked: str) -> Json:
        offset = self.text(name).index(marked.replace("‸", "")) + max(marked.find("‸"), 0)
        return {"textDocument": self.document(name), "position": self.position(name, offset)}

    def name_of(self, uri: str) -> str:
        if not uri.startswith("file:"):
            return uri
        return os.path.relpath(unquote(uri.removeprefix("file://")), self.project.root)

    def place(self, uri: str, span: Json) -> str:
        name, start, end = self.name_of(uri), span["start"], span["end"]
        codec, width = self._column_unit()
        lines = re.split(r"\r\n|\r|\n", self.text(name).removeprefix("\ufeff"))
        stop = end["character"] * width if end["line"] == start["line"] else None
        text = lines[start["line"]].encode(codec)[start["character"] * width : stop].decode(codec)
        return f"{name}:{start['line'] + 1}:{text}"

    # Features.

    def about(self, feature: str, name: str, **more: Json) -> Json:
        return self.ask(f"textDocument/{feature}", {"textDocument": self.document(name)} | more)

    def places(self, feature: str, name: str, marked: str, **more: Json) -> list[str]:
        found = self.about(feature, name, **self.at(name, marked), **more)
        return [self.place(each["uri"], each["range"]) for each in found or []]

    def references(self, name: str, marked: str, declaration: bool = True) -> list[str]:
        return self.places("references", name, marked, context={"includeDeclaration": declaration})

    def hover(self, name: str, marked: str) -> str:
        found = self.about("hover", name, **self.at(name, marked))
        return found["contents"]["value"] if found else ""

    def outline(self, name: str) -> list[str]:
        return [symbol["name"] for symbol in self.about("documentSymbol", name) or []]

    def lenses(self, name: str) -> dict[str, str]:
        resolved = [self.ask("codeLens/resolve", lens) for lens in self.about("codeLens", name)]
        uri = self.document(name)["uri"]
        return {self.place(uri, lens["range"]): lens["command"]["title"] for lens in resolved}


class Starter(Protocol):
    def __call__(self, files: dict[str, str], /, **params: Json) -> Client:
        ...
