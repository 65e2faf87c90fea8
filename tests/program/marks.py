"""The findings that a server gives, and those that comments in its files expect."""
import re

from lsp_client import Client, Json


def places(client: Client, **params: Json) -> list[str]:
    found = client.ask("codegraph/findings", params)["findings"]
    return [f"{one['path']}:{one['line']} {one['rule']}" for one in found]


def marked_places(files: dict[str, str]) -> list[str]:
    """A line with findings ends in a comment that names the rule of each."""
    return [
        f"{name}:{number} {rule}"
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (mark := re.search(r" (?:#|//) ([a-z -]+)$", line))
        for rule in mark[1].split()
    ]
