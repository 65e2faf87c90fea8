"""Just enough of an editor to time requests to a running server."""
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import harness

Client: TypeAlias = "subprocess.Popen[bytes]"


def send(server: Client, **message: Any) -> None:
    assert server.stdin
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def try_asking(server: Client, method: str, **params: Any) -> tuple[Any, str]:
    """The result, or else the error's message."""
    assert server.stdout
    send(server, id="ours", method=method, params=params)
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        reply = json.loads(server.stdout.read(length))
        if reply.get("id") == "ours":
            return reply.get("result"), reply.get("error", {}).get("message", "")


def ask(server: Client, method: str, **params: Any) -> Any:
    result, problem = try_asking(server, method, **params)
    if problem:
        raise RuntimeError(f"{method}: {problem}")
    return result


@contextmanager
def serving(
    root: Path, env: dict[str, str], capabilities: dict[str, Any] | None = None
) -> Iterator[Client]:
    pipe = subprocess.PIPE
    with subprocess.Popen([harness.PROGRAM, "lsp"], env=env, stdin=pipe, stdout=pipe) as server:
        ask(server, "initialize", rootUri=root.as_uri(), capabilities=capabilities or {})
        send(server, method="initialized", params={})
        yield server
        ask(server, "shutdown")
        send(server, method="exit")


class Document:
    """A file that is open in the server. Lines and columns count from 0."""

    def __init__(self, server: Client, path: Path) -> None:
        self.server, self.uri, self.version = server, path.as_uri(), 1
        text = path.read_text()
        self.lines = text.splitlines(keepends=True)
        opened = {"uri": self.uri, "languageId": "", "version": self.version, "text": text}
        send(server, method="textDocument/didOpen", params={"textDocument": opened})

    def line_of(self, start: str) -> int:
        return next(number for number, line in enumerate(self.lines) if line.startswith(start))

    def insert(self, line: int, text: str) -> None:
        self.lines.insert(line, text)
        self.version += 1
        place = {"line": line, "character": 0}
        params = {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"range": {"start": place, "end": place}, "text": text}],
        }
        send(self.server, method="textDocument/didChange", params=params)

    def ask(self, feature: str, **params: Any) -> Any:
        return ask(self.server, f"textDocument/{feature}", textDocument={"uri": self.uri}, **params)

    def definition(self, line: int, column: int) -> Any:
        return self.ask("definition", position={"line": line, "character": column})
