#!/usr/bin/env python3
"""usage: scripts/frameworks.py > docs/reference/frameworks.md

Prints the page that lists the built-in frameworks, and what their files hold."""
import re
from pathlib import Path
from typing import Iterator

LANG = Path(__file__).resolve().parents[1] / "src/lang"
TITLES = {"c": "C and C++", "javascript": "JavaScript and TypeScript"}
INTRODUCTION = """\
# Frameworks

<!-- Made by scripts/frameworks.py from src/lang/*/frameworks/. Edit those, not this. -->

Each of these is one [framework file](framework-files.md), and a project can add its own. The first
of each language holds its standard library, and the names that many libraries share.
"""

# What a row shows to be known, by how it starts.
TOPICS = {
    "routes": r"(route|file)(?!.* kind=)",
    "RPC": r"route .*kind=rpc",
    "events": r"route .*kind=event|runtime (sends|listens)",
    "requests": r"request|group sends",
    "entry points": r"entry(?! helper)",
    "templates": r"sink .*template=|runtime for-templates",
    "relations": r"relation|runtime relates",
    "types": r"//- ",
    "sources": r"source|parameter (web|local)",
    "sanitisers": r"clean|guard|limit",
}


def name_of(text: str) -> str:
    return re.findall(r"^framework .* : (.*)", text, re.MULTILINE)[0]


def table_row(file: Path) -> str:
    text = file.read_text()
    known = [topic for topic, row in TOPICS.items() if re.search(f"^({row})", text, re.MULTILINE)]
    rules = sorted(set(re.findall(r"^sink ([a-z-]+)", text, re.MULTILINE)))
    link = f"[{name_of(text)}](../../src/lang/{file.relative_to(LANG)})"
    return f"| {link} | {', '.join(known)} | {', '.join(rules)} |"


def section(folder: Path) -> Iterator[str]:
    language = folder.parent.name
    files = sorted(folder.glob("*.txt"), key=lambda file: (file.stem != "standard", file.stem))
    yield f"## {TITLES.get(language, language.title())}\n"
    yield "| Framework | Known | Sinks |\n|---|---|---|"
    yield from map(table_row, files)
    texts = "".join(file.read_text() for file in files)
    unknown = sorted(re.findall(r"^unknown (.*) : ", texts, re.MULTILINE), key=str.lower)
    if unknown:
        yield "\nNot known, and named as a [blind spot](../guide/blind-spots.md):"
        yield ", ".join(unknown) + "."


def main() -> None:
    sections = ("\n".join(section(folder)) for folder in sorted(LANG.glob("*/frameworks")))
    print(INTRODUCTION, "\n\n".join(sections), sep="\n")


if __name__ == "__main__":
    main()
