#!/usr/bin/env python3
"""usage: scripts/reference.py > docs/reference/methods.md

Prints the reference page of the methods that protocol/ describes."""
import json
import re
from pathlib import Path
from typing import Any, Iterator

Schema = dict[str, Any]

PROTOCOL = Path(__file__).resolve().parents[1] / "protocol"
SHARED: Schema = json.loads((PROTOCOL / "common.json").read_text())["$defs"]

INTRODUCTION = """\
# Methods

<!-- Made by scripts/reference.py from protocol/. Edit those, not this. -->

Each method gives the same result as an LSP request (`codegraph/fileContext`), an MCP tool
(`file_context`) and a command (`codegraph-ls file-context`). The schemas of the results are in
[protocol/](../../protocol).

- **`symbol`** takes `name`, `Class.method`, `Class::method`, `module.name`, `path:line`, or a
  path for the whole file. `file` and `line` narrow a name. Several matches are listed under
  `ambiguous` and none is picked; no match is an error that names near misses.
- **`file` and `path`** are relative to the root, absolute, or start with `~`, and must lie in the
  project. For `file`, the last parts of a path do if only one file has them.
- **`projectPath`** names another worktree or an allowed root. It is left out of the tables below.
- **`limit` and `offset`** page the lists of a result, each of which gives its `total`.
- **Confidence** is `exact` or `inferred`. Guesses are `possible`: they are listed apart and never
  counted or followed.
- **`gaps`** names the partly parsed or skipped files that an answer may depend on.
- Text is cut in the middle past [`maxOutputChars`](configuration.md). JSON is never cut.
"""


def resolved(schema: Schema) -> Schema:
    shared = SHARED[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {**shared, **schema}


def kebab(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: "-" + capital[0].lower(), name)


def type_of(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "items" in schema:
        return "list of " + type_of(resolved(schema["items"]))
    return schema.get("type", "any")


def parameter_rows(params: Schema) -> Iterator[str]:
    for name, written in params["properties"].items():
        if name == "projectPath":
            continue
        schema = resolved(written)
        default = f"`{json.dumps(schema['default'])}`" if "default" in schema else ""
        if name in params.get("required", []):
            default = "required"
        meaning = schema.get("description", "").replace("|", "\\|")
        yield f"| `{name}` | {type_of(schema)} | {default} | {meaning} |"


def section(name: str, method: Schema) -> Iterator[str]:
    words = [kebab(name), *(kebab(word).upper() for word in method.get("positional", []))]
    listed = " MCP lists it by default." if method.get("core") else ""
    yield f"### {name}\n\n`codegraph-ls {' '.join(words)}`\n\n{method['description']}{listed}\n"
    if rows := "\n".join(parameter_rows(method["params"])):
        yield f"| Parameter | Type | Default | Meaning |\n|---|---|---|---|\n{rows}\n"


def page() -> Iterator[str]:
    files = sorted(path for path in PROTOCOL.glob("*.json") if path.stem != "common")
    methods = {path.stem: json.loads(path.read_text()) for path in files}
    yield INTRODUCTION
    for group in sorted({method["group"] for method in methods.values()}):
        yield f"## {group}\n"
        for name, method in methods.items():
            if method["group"] == group:
                yield from section(name, method)


if __name__ == "__main__":
    print("\n".join(page()), end="")
