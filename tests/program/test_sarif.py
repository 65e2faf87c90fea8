"""SARIF logs, as GitHub's code scanning reads them."""
import json
import re

import pytest
from daemons import run
from lsp_client import Json
from project import Project

UNSAFE = "import os, sys\nos.system(sys.argv[1])\n"


def log_of(project: Project, verb: str, *args: str) -> Json:
    done = run(verb, "--sarif", *args, cwd=project.root)
    assert done.stderr == ""
    (only,) = json.loads(done.stdout)["runs"]
    return only


def uris(log: Json) -> set[str]:
    return set(re.findall(r'"uri": "(.*?)"', json.dumps(log["results"])))


def line_hashes(text: str) -> list[str]:
    """As github/codeql-action describes them."""
    packed = re.sub("[ \t]", "", re.sub("\r\n?", "\n", text)).encode("utf-16-le")
    units = [*memoryview(packed).cast("H"), 0xFFFF]
    starts = [0] + [i + 1 for i, unit in enumerate(units) if unit == 10]
    hashes = [
        sum(unit * 37 ** (99 - i) for i, unit in enumerate(units[start : start + 100])) % 2**64
        for start in starts
    ]
    return [f"{one:x}:{hashes[: i + 1].count(one)}" for i, one in enumerate(hashes)]


@pytest.mark.parametrize("verb", ["findings", "review"])
def test_paths_start_at_the_top_of_the_repository(project: Project, verb: str) -> None:
    project.write({"my svc/web/a.py": "x = 1\n"})
    project.commit()
    project.write({"my svc/web/a.py": UNSAFE})
    for root in [".", "my svc", "my svc/web"]:
        assert uris(log_of(project, verb, "--root", root)) == {"my%20svc/web/a.py"}


def test_paths_start_at_the_root_outside_git(project: Project) -> None:
    project.write({"svc/a.py": UNSAFE})
    assert uris(log_of(project, "findings", "--root", "svc")) == {"a.py"}


def test_rules_and_results_have_what_is_required(project: Project) -> None:
    project.write({"lib.py": "def f(a): ...\n", "app.py": "from lib import f\nf(1)\n"})
    project.commit()
    project.write({"lib.py": "def f(a, b): ...\n", "run.py": UNSAFE})
    log = log_of(project, "review")
    rules = {rule["id"]: rule for rule in log["tool"]["driver"]["rules"]}
    for rule in rules.values():
        for key in ["shortDescription", "fullDescription", "help"]:
            assert 0 < len(rule[key]["text"]) <= 1024
        if "properties" in rule:
            assert 0 < float(rule["properties"]["security-severity"]) <= 10
    assert rules["command-injection"]["properties"]["security-severity"] == "9.8"
    assert {
        one["ruleId"]: one["partialFingerprints"]["primaryLocationLineHash"]
        for one in log["results"]
    } == {
        "broken-call": line_hashes(project.read("app.py"))[1],
        "command-injection": line_hashes(UNSAFE)[1],
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_hashes_are_those_of_the_upload_action(project: Project, end: str) -> None:
    same = f"os.system(sys.argv[1])  # é \U0001f600 \udce9\t{'x' * 100}"
    text = end.join(["\ufeffimport os, sys; os.system(sys.argv[1])", same, "", same, same[:22]])
    project.write({"a.py": text})
    wanted = line_hashes(project.read("a.py"))
    found = [one["partialFingerprints"] for one in log_of(project, "findings")["results"]]
    assert [one["primaryLocationLineHash"] for one in found] == [wanted[i] for i in (0, 1, 3, 4)]
    assert wanted[3].endswith(":2")


def test_a_name_makes_no_link_or_placeholder(project: Project) -> None:
    source = "import sys\nfrom run import go\ngo(sys.argv[1])\n"
    project.write({"[a](b){0}.py": source, "run.py": "import os\ndef go(c): os.system(c)\n"})
    (result,) = log_of(project, "findings")["results"]
    assert r"\[a\](b){{0}}.py" in result["message"]["text"]


def test_a_log_keeps_the_most_severe_results_that_github_accepts(project: Project) -> None:
    body = "import os, sys\n" + "".join(f"def f{i}(): os.system(sys.argv[1])\n" for i in range(250))
    project.write({f"a{i}.py": body for i in range(100)})
    project.write({"z.py": "import os\nfrom flask import request\nos.system(request.args['c'])\n"})
    log = log_of(project, "findings")
    assert (len(log["results"]), log["results"][-1]["level"]) == (25000, "error")
    (notification,) = log["invocations"][0]["toolExecutionNotifications"]
    assert "25000 most severe of 25001" in notification["message"]["text"]
