"""Frameworks: a small application for each, and the files that a project adds.

The preamble of an application lists `route METHOD PATH HANDLER` for all its routes, and
`path FROM TO` for some traces. Each line with a finding ends in a comment that names the rule."""
import re
from pathlib import Path

import pytest
from daemons import run
from lsp_client import Client, Starter
from marks import marked_places, places
from project import Project, unpack

APPLICATIONS = sorted((Path(__file__).parent / "applications").glob("*.txt"))
OWN_FILE = ".codegraph-ls/frameworks/bus.txt"
OWN = """\
framework python : Bus
imports : bus

group path=prefix : bus.Bus
route kind=event path=0 : bus.Bus.on
parameter web route : $0
sink sql-injection 0 : bus.ask

//- modules/bus.py
def load[T](model: type[T]) -> T: ...
"""
LISTENER = """
    import bus

    class Order:
        def ship(self): pass

    orders = bus.Bus(prefix="orders")

    @orders.on("paid")
    def paid(request):
        bus.ask(request)
        bus.load(Order).ship()
    """


def listed(application: Path, kind: str) -> list[str]:
    preamble = application.read_text().partition("//- ")[0]
    return re.findall(rf"^{kind} (.*)", preamble, re.MULTILINE)


def routes(client: Client) -> list[str]:
    found = client.ask("codegraph/routes", {})["routes"]
    return [f"{one['method']} {one['route']} {one.get('handler', {}).get('name')}" for one in found]


@pytest.mark.parametrize("application", APPLICATIONS, ids=lambda path: path.stem)
def test_an_application_has_its_routes_paths_and_findings(
    start: Starter, application: Path
) -> None:
    files = unpack(application)
    marked = marked_places(files)
    in_code = [place for place in marked if not re.search(r"\.(html|xml):", place)]
    flawed = {place.partition(":")[0] for place in in_code}
    client = start(files)
    ends = [dict(zip(("from", "to"), line.split())) for line in listed(application, "path")]
    assert {
        "routes": sorted(routes(client)),
        "untraced": [each for each in ends if not client.ask("codegraph/trace", each)["paths"]],
        "findings": sorted(places(client)),
        "by file": sorted(place for name in flawed for place in places(client, file=name)),
    } == {
        "routes": sorted(listed(application, "route")),
        "untraced": [],
        "findings": sorted(marked),
        "by file": sorted(in_code),
    }


@pytest.mark.parametrize("text", [OWN, "\ufeff" + OWN.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_a_project_adds_and_removes_a_framework(
    start: Starter, project: Project, text: str
) -> None:
    client = start({"app.py": LISTENER})

    def known() -> tuple[list[str], list[str], int]:
        sites = client.ask("codegraph/callers", {"symbol": "ship"})["sites"]
        return routes(client), places(client), sum(one["confidence"] == "exact" for one in sites)

    assert known() == ([], [], 0)
    file = project.root / OWN_FILE
    file.parent.mkdir(parents=True)
    file.write_bytes(text.encode())
    assert known() == (["EVENT orders/paid paid"], ["app.py:10 sql-injection"], 1)
    file.unlink()
    assert known() == ([], [], 0)


@pytest.mark.parametrize("method", ["routes", "findings"])
@pytest.mark.parametrize(
    "text, message",
    [
        ("route : a\n", "bus.txt:1: the first row must be `framework LANGUAGE : NAME`"),
        ("framework cobol : A\n", "bus.txt:1: the first row must be"),
        ("framework go : A\n\nrout : a\n", 'bus.txt:3: "rout" is no kind of row'),
        ("framework go : A\nroute pth=0 : a\n", 'bus.txt:2: "pth=0" is no option'),
        ("framework go : A\nsink 0 : a\n", "bus.txt:2: it names no rule"),
        ("framework go : A\nclean xss : " + "{a,b}" * 40, "bus.txt:2: braces must be paired"),
    ],
)
def test_a_bad_row_is_named(project: Project, method: str, text: str, message: str) -> None:
    project.write({"app.py": LISTENER, OWN_FILE: text})
    done = run(method, cwd=project.root)
    assert done.returncode != 0 and message in done.stderr


def test_an_ambiguous_target_is_any_of_them(start: Starter) -> None:
    code = "class A:\n def save(s): pass\nclass B:\n def save(s): pass\ndef main(): B().save()\n"
    found = start({"a.py": code}).ask("codegraph/trace", {"from": "main", "to": "save"})
    assert (found["targets"], found["to"]["qualifiedName"], found["total"]) == (2, "B.save", 1)
