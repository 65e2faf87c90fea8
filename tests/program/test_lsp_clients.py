"""What differs between LSP clients: the kinds that they know, their JSON, and their process."""
import subprocess

import pytest
from lsp_client import TIMEOUT_SECONDS, Client, Json, Starter
from project import Project

KINDS = {"a.rs": "struct Shape;\nenum Side { Left }\n"}


def knowing(*kinds: int) -> Json:
    return {"symbolKind": {"valueSet": [*range(1, 19), *kinds]}}


@pytest.mark.parametrize(
    "offered, outline, found",
    [
        ({}, [5, 10, 14], 5),
        ({"textDocument": {"documentSymbol": knowing(22, 23)}}, [23, 10, 22], 5),
        ({"textDocument": {"documentSymbol": knowing(22)}}, [5, 10, 22], 5),
        ({"workspace": {"symbol": knowing(23, 99, -1)}}, [5, 10, 14], 23),
    ],
)
def test_only_kinds_that_the_client_knows_are_sent(
    start: Starter, offered: Json, outline: list[int], found: int
) -> None:
    client = start(KINDS, capabilities=offered)
    assert [each["kind"] for each in client.about("documentSymbol", "a.rs")] == outline
    assert client.ask("workspace/symbol", {"query": "Shape"})[0]["kind"] == found


def test_every_escaped_character_keeps_its_width(start: Starter) -> None:
    client = start({})
    wide = "".join(chr(plane << 16 | low) for plane in range(1, 17) for low in (0, 0xD800, 0xDFFF))
    client.open("a.py", f'x = "{wide}\\ud876\\udc00"; \U0002D800 = 1\n')
    _, second = client.about("documentSymbol", "a.py")
    shown = client.place(second["location"]["uri"], second["location"]["range"])
    assert (second["name"], shown) == ("\U0002D800", "a.py:1:\U0002D800 = 1")


@pytest.fixture(params=["alone", "by the daemon"])
def served(request: pytest.FixtureRequest) -> None:
    if request.param == "by the daemon":
        request.getfixturevalue("daemon")


@pytest.mark.usefixtures("served")
def test_the_server_ends_with_the_process_that_is_named(project: Project) -> None:
    project.write(KINDS)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as gone:
        pass
    with Client(project) as unseen, Client(project) as own, Client(project) as orphan:
        unseen.initialize(processId=gone.pid)  # As from outside a container.
        own.initialize(processId=own.process.pid)  # As from OpenCode 1.
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as editor:
            orphan.initialize(processId=editor.pid)
            assert orphan.outline("a.rs")
        assert (orphan.process.wait(TIMEOUT_SECONDS), orphan.errors()) == (0, "")
        assert unseen.outline("a.rs") and own.outline("a.rs")
