"""What each campaign starts from, all made from the project's own tests and protocol."""
import json
import random
import re
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterator

TOP = Path(__file__).resolve().parents[2]
MANIFEST = re.compile(r"(\.json|\.toml|go\.mod|go\.work)$")
SOURCE = """import os
from flask import request

class Base:
    def run(self, name: str): ...

class Job(Base):
    def run(self, name):
        os.system(name + request.args["é😀"])

def main():
    Job().run("x")
"""


def archives(language: str) -> Iterator[str]:
    for fixture in sorted(TOP.glob(f"tests/fixtures/{language}/*.txt")):
        yield re.sub("‹.*?›", "", fixture.read_text())
    twins = {"c": "c*", "javascript": "*script"}.get(language, language)
    for twin in sorted(TOP.glob(f"tests/program/twins/{twins}.txt")):
        yield twin.read_text()


def sources(language: str) -> list[bytes]:
    return [archive.encode() for archive in archives(language)]


def manifests() -> list[bytes]:
    """The projects that have manifests, with the sources cut down to their first lines.

    Applications, which have templates and settings too, are kept whole."""
    projects = []
    for archive in archives("*"):
        files = [each.split("\n") for each in archive.split("//- ")[1:]]
        if any(MANIFEST.search(lines[0]) for lines in files):
            kept = [lines if MANIFEST.search(lines[0]) else lines[:4] for lines in files]
            projects.append("".join("//- " + "\n".join(lines) + "\n" for lines in kept).encode())
    for application in sorted(TOP.glob("tests/program/applications/*.txt")):
        projects.append(application.read_bytes())
    framework = (TOP / "src/lang/python/frameworks/fastapi.txt").read_bytes()
    return projects + [b"//- .codegraph-ls/frameworks/a.txt\n" + framework]


def patches() -> list[bytes]:
    draw = random.Random(1).randrange
    return [struct.pack("HHII", record, 1, draw(4096), draw(8)) for record in range(128)]


def message(method: str, params: Any, id: int | None = 1) -> str:
    fields = {"jsonrpc": "2.0", "method": method, "params": params}
    return json.dumps(fields if id is None else {**fields, "id": id}) + "\n"


def example(name: str, schema: dict[str, Any], shared: dict[str, Any]) -> Any:
    if "$ref" in schema:
        schema = {**shared.get(schema["$ref"].rsplit("/")[-1], {}), **schema}
    kind = str(schema.get("type"))
    if kind == "array":
        return [example(name, schema.get("items", {}), shared)]
    word = "main.py" if re.search("file|path", name) else "walk" if name == "newName" else "Job.run"
    plain = {"integer": 8, "number": 8, "boolean": True, "object": {}}.get(kind, word)
    return schema.get("enum", [plain])[0]


def method_calls() -> Iterator[tuple[str, dict[str, Any]]]:
    """Each method with its required parameters, and with all of them."""
    shared = json.loads((TOP / "protocol/common.json").read_text())["$defs"]
    for path in sorted(TOP.glob("protocol/*.json")):
        params = json.loads(path.read_text()).get("params", {})
        described = params.get("properties", {})
        for names in params.get("required", []), [n for n in described if n != "projectPath"]:
            yield path.stem, {name: example(name, described[name], shared) for name in names}


def lsp_messages() -> list[bytes]:
    uri = "file://@/main.py"
    place = {"line": 7, "character": 9}
    span = {"start": place, "end": {"line": 8, "character": 44}}
    document = {"uri": uri, "languageId": "python", "version": 1, "text": SOURCE}
    item = {"name": "run", "kind": 6, "uri": uri, "range": span, "selectionRange": span}
    params = {
        "textDocument": {"uri": uri, "version": 2},
        "position": place,
        "range": span,
        "context": {"includeDeclaration": True},
        "query": "run",
        "newName": "walk",
        "files": [{"oldUri": uri, "newUri": "file://@/lib/other.py"}],
        "item": item,
        "contentChanges": [{"range": span, "text": "go(self):\n"}],
        "changes": [{"uri": uri, "type": 2}],
        "event": {"removed": [{"uri": "file://@"}]},
        "settings": {"codegraph": {"inlayHints": False}},
    }
    opening = message("textDocument/didOpen", {"textDocument": document}, None)
    hover = message("textDocument/hover", params, 2)
    methods = re.findall(r'"(\w+/[\w/]+)"', (TOP / "src/server/lsp/dispatch.c").read_text())
    calls = [message(name, params, None if "/did" in name else 1) + hover for name in methods]
    calls += [message(f"codegraph/{name}", params) for name, params in method_calls()]
    calls += [hover + message("$/cancelRequest", {"id": 2}, None), message("shutdown", None)]
    return [(opening + call).encode() for call in calls]


def mcp_messages() -> list[bytes]:
    calls = [message("tools/list", {}), message("ping", {})]
    calls.append(message("notifications/cancelled", {"requestId": 1}, None))
    for name, params in method_calls():
        tool = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)
        calls.append(message("tools/call", {"name": tool, "arguments": params}))
    opening = message("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}}, 0)
    return [(opening + call).encode() for call in calls]


def frames() -> list[bytes]:
    return [
        b"Content-Length: 2\r\n\r\n{}Content-Type: a\r\ncontent-length:3\r\n\r\n[1]",
        b"Content-Length: 99999999999\r\n\r\n{}Content-Length: 2\n\n{}",
        b'{"id":1}\r\n\n{"id":2}',
    ]


def git_index(version: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name in "a.py", "ab.py":
            Path(folder, name).touch()
        for words in "init -q", "add .", f"update-index --index-version {version}":
            subprocess.run(["git", "-C", folder, *words.split()], check=True)
        return Path(folder, ".git/index").read_bytes()


def settings() -> list[bytes]:
    rows = (TOP / "src/lang/python/frameworks/flask.txt").read_text().splitlines()
    config = {"exclude": ["a/**"], "maxFiles": 9, "indexMode": "fast", "codeLens": False}
    configs = [config | {"securityRules": rows[at : at + 3]} for at in range(0, len(rows), 3)]
    ignored = b"/build/\n*.[oa]\n!src/**/m?in.c\n\\#x\\ \n[[:alpha:]]*\n"
    return [json.dumps(each).encode() for each in configs] + [ignored, git_index(2), git_index(4)]
