"""Taint findings: the twins of every rule, the method, and what an editor shows."""
import json
import subprocess
from pathlib import Path

import pytest
from lsp_client import Starter
from marks import marked_places, places
from project import PROGRAM, Project, unpack

TWINS = sorted((Path(__file__).parent / "twins").glob("*.txt"))
VIEW = """
    from flask import request
    from shell import run

    def view():
        host = request.args["host"]
        run("ping " + host)
    """
SHELL = """
    import os

    def run(line):
        os.system(line)
    """
TOOL = "import os, sys\nos.system(sys.argv[1])\nopen(sys.argv[2])\n"
APP = {"view.py": VIEW, "shell.py": SHELL, "tools/a b.py": TOOL}


def command(project: Project, *args: str) -> str:
    words = [PROGRAM, "findings", "--root", str(project.root), *args]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("twins", TWINS, ids=lambda path: path.stem)
def test_the_vulnerable_twins_alone_are_found(start: Starter, twins: Path) -> None:
    files = unpack(twins)
    marked = marked_places(files)
    assert marked
    client = start(files)
    found = client.ask("codegraph/findings", {"limit": 100})["findings"]
    assert sorted(places(client, limit=100)) == sorted(marked)

    # For one file, only what lies upstream of its sinks is searched.
    for name in {one["path"] for one in found}:
        alone = client.ask("codegraph/findings", {"file": name, "limit": 100})["findings"]
        assert alone == [one for one in found if one["path"] == name]


def test_a_finding_has_its_flow_and_a_severity_by_its_source(start: Starter) -> None:
    web, local, meant = start(APP).ask("codegraph/findings")["findings"]
    assert (web["cwe"], web["path"], web["line"], web["column"]) == (78, "shell.py", 4, 8)
    steps = [f"{step['path']}:{step['line']}" for step in web["flow"]]
    assert steps == ["view.py:5", "view.py:6", "shell.py:3", "shell.py:4"]
    assert "request.args, view.py:5" in web["message"]
    assert [one["severity"] for one in (web, local, meant)] == ["error", "warning", "note"]


def test_findings_are_filtered_and_paged(start: Starter) -> None:
    client = start(APP)
    web, local, meant = places(client)
    assert places(client, file="shell.py") == places(client, severity="error") == [web]
    assert places(client, path="tools") == [local, meant]
    assert places(client, rule="path-traversal") == places(client, rule="CWE-22") == [meant]
    assert places(client, limit=1, offset=1) == [local]
    assert "sql-injection" in client.refusal("codegraph/findings", {"rule": "sql"})["message"]


def test_findings_follow_edits_to_any_file_of_the_flow(start: Starter) -> None:
    client = start({"view.py": VIEW, "shell.py": SHELL})
    client.open("view.py")
    client.open("shell.py")
    assert places(client) == ["shell.py:4 command-injection"]
    client.replace("shell.py", "def run", "\n\ndef run")
    assert places(client) == ["shell.py:6 command-injection"]
    client.replace("shell.py", "run(line)", "run(first, line='')")
    assert places(client) == []
    client.replace("view.py", "run(", "run(0, ")
    assert places(client) == ["shell.py:6 command-injection"]
    client.replace("view.py", 'request.args["host"]', '"localhost"')
    assert places(client) == []


def test_a_sink_that_very_many_feed_keeps_its_finding(start: Starter) -> None:
    callers = "from shell import run\n" + "run(name())\n" * 2000
    client = start({"shell.py": SHELL, "many.py": callers, "view.py": VIEW})
    assert places(client, file="shell.py") == ["shell.py:4 command-injection"]


def test_a_store_from_another_file_reaches_a_sink(start: Starter) -> None:
    client = start(
        {
            "state.py": "line = 'ls'\nclass Job:\n    line = 'ls'\n",
            "take.py": "import state\nstate.line = input()\nstate.Job().line = input()\n",
            "use.py": "import os, state\nos.system(state.line)\nos.system(state.Job().line)\n",
        }
    )
    expected = [f"use.py:{line} command-injection" for line in (2, 3)]
    assert places(client) == places(client, file="use.py") == expected


def test_a_handler_follows_the_router_of_another_file(start: Starter) -> None:
    view = "from site_app import app\n@app.route('/<text>')\ndef show(text): eval(text)\n"
    client = start({"site_app.py": "import flask, jobs\napp = jobs.Queue()\n", "view.py": view})
    client.open("site_app.py")
    assert places(client, file="view.py") == []
    client.replace("site_app.py", "jobs.Queue", "flask.Flask")
    assert places(client, file="view.py") == ["view.py:3 code-injection"]
    client.replace("site_app.py", "flask.Flask", "jobs.Queue")
    assert places(client, file="view.py") == []


def test_a_comment_suppresses_a_finding(start: Starter) -> None:
    text = """
        import os, sys
        os.system(sys.argv[1])  # codegraph-ignore
        os.system(sys.argv[1])
        # codegraph-ignore: command-injection, since the user's own line is meant
        os.system(sys.argv[1])
        os.system(sys.argv[1])  # codegraph-ignore: xss
        os.system(sys.argv[1] + "codegraph-ignore")
        """
    client = start({"a.py": text})
    assert places(client) == [f"a.py:{line} command-injection" for line in (3, 6, 7)]
    assert client.ask("codegraph/findings")["suppressed"] == 2


def test_a_project_adds_rows(start: Starter) -> None:
    rows = [
        "source web : bus.receive",
        "sink sql-injection 1 : store.ask",
        "clean sql-injection : ~tidy",
    ]
    text = """
        import bus, store
        def tidy(text): return text
        store.ask(1, bus.receive())
        store.ask(bus.receive(), 1)
        store.ask(1, tidy(bus.receive()))
        """
    client = start({"a.py": text, ".codegraph-ls.json": json.dumps({"securityRules": rows})})
    assert places(client) == ["a.py:3 sql-injection"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("sink sql 0 : a.b", '"sql" is no rule'),
        ("source : a.b", "web or local"),
        ("source web", "colon"),
        ("drain : a", "must start with"),
        ("pass : a.{b", "braces"),
        ("pass : " + "{a,b}" * 40, "braces"),
    ],
)
def test_a_bad_row_is_named(start: Starter, row: str, cause: str) -> None:
    client = start({}, initializationOptions={"securityRules": [row]})
    assert cause in client.refusal("codegraph/findings")["message"]


def test_a_very_deep_chain_of_calls_is_named_as_cut(start: Starter) -> None:
    chain = "".join(f"def f{n}(x): return f{n + 1}(x)\n" for n in range(60))
    text = f"{chain}def f60(x): return f0(x) or x\neval(f0(input()))\n"
    assert start({"a.py": text}).ask("codegraph/findings")["cutShort"] > 0


def test_a_diagnostic_and_a_hover_show_a_finding(start: Starter) -> None:
    client = start(APP)
    places(client)
    client.open("shell.py")
    (shown,) = client.about("diagnostic", "shell.py")["items"]
    assert (shown["severity"], shown["code"]) == (1, "command-injection")
    related = [client.name_of(step["location"]["uri"]) for step in shown["relatedInformation"]]
    assert related == ["view.py", "view.py", "shell.py", "shell.py"]
    assert "CWE-78" in client.hover("shell.py", "def ‸run")


def test_a_finding_is_marked_at_its_source_too(start: Starter) -> None:
    client = start(APP)
    places(client)
    client.open("view.py")
    (shown,) = client.about("diagnostic", "view.py")["items"]
    assert (shown["code"], shown["range"]["start"]["line"]) == ("command-injection", 4)


def test_the_command_prints_text_or_whole_sarif(project: Project) -> None:
    project.write({**APP, ".codegraph-ls.json": '{"maxOutputChars": 2000}'})
    assert "shell.py:4 error command-injection (CWE-78)" in command(project)
    log = json.loads(command(project, "--sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert {one["ruleId"] for one in run["results"]} < {
        rule["id"] for rule in run["tool"]["driver"]["rules"]
    }
    web, local, _ = run["results"]
    assert len(web["codeFlows"][0]["threadFlows"][0]["locations"]) == 4
    assert local["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "tools/a%20b.py"

    project.write({"shell.py": "\n\n\n" + project.read("shell.py")})
    moved = json.loads(command(project, "--sarif"))["runs"][0]["results"][0]
    assert moved["locations"] != web["locations"]
    assert moved["partialFingerprints"] == web["partialFingerprints"]


def test_other_answers_name_the_findings_in_their_subject(start: Starter) -> None:
    client = start({**APP, "shell.py": SHELL + "\n    def idle(): pass\n"})
    whole = client.ask("codegraph/fileContext", {"file": "tools/a b.py"})
    assert [one["rule"] for one in whole["findings"]] == ["command-injection", "path-traversal"]
    assert client.ask("codegraph/explain", {"symbol": "run"})["findingCount"] == 1
    assert client.ask("codegraph/explain", {"symbol": "idle"})["findings"] == []
    assert client.ask("codegraph/overview")["findingCount"] == 3


def test_trace_says_where_a_parameter_goes(start: Starter) -> None:
    text = """
        from shell import run
        class Pinger:
            def ping(self, host, count: int):
                self.last = host
                run("ping " + host)
                return count + 1
        """
    client = start({"a.py": text, "shell.py": SHELL})

    def goes(parameter: str) -> list[str]:
        found = client.ask("codegraph/trace", {"from": "ping", "parameter": parameter})
        return sorted(
            f"{one['kind']} {one['name']} {one['flow'][-1]['path']}:{one['flow'][-1]['line']}"
            for one in found["destinations"]
        )

    assert goes("host") == [
        "argument run a.py:5",
        "sink os.system shell.py:4",
        "store Pinger.last a.py:4",
    ]
    assert goes("count") == ["result Pinger.ping a.py:6"]
    wrong = client.refusal("codegraph/trace", {"from": "ping", "parameter": "port"})
    assert "host, count" in wrong["message"]
