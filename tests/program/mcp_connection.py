"""A client of the MCP server that sends and reads single messages."""
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from lsp_client import Json
from project import PROGRAM


class Connection:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def send(self, *messages: Json) -> None:
        self.input.write("".join(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in messages))
        self.input.flush()

    def ask(self, method: str, **params: Json) -> Json:
        self.send({"id": method, "method": method, "params": params})
        answer = json.loads(self.output.readline())
        assert answer["id"] == method
        return answer.get("result", answer.get("error"))

    def call(self, name: str, **arguments: Json) -> Json:
        return self.ask("tools/call", name=name, arguments=arguments)


@contextmanager
def serve(root: Path, *options: str) -> Iterator[Connection]:
    """The server must end cleanly at the end of its input, with nothing more to say."""
    with subprocess.Popen(
        [PROGRAM, "mcp", *options],
        cwd=root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        connection = Connection(process)
        yield connection
        connection.input.close()
        assert connection.output.read() == ""
    assert process.returncode == 0


def text_of(result: Json) -> str:
    return "\n".join(part["text"] for part in result["content"])
