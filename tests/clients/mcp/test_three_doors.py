"""Every read-only method gives one result over LSP, on the command line and through the MCP SDK's
client, and that result is as protocol/ describes it."""
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import Callable, Iterator

import pytest
from lsp_client import TIMEOUT_SECONDS, Client, Json
from project import PROGRAM, Project
from protocol import DESCRIPTIONS, check_result, spell

FILES = {
    "shop/__init__.py": "",
    "shop/price.py": '''
        def discount(total, member):
            """What a member saves."""
            if member and total > 100:
                return 10
            return 0

        def _forgotten():
            return 1
        ''',
    "shop/web.py": """
        from flask import Flask
        from shop.price import discount

        app = Flask(__name__)

        def checkout(total):
            return len("😀 語") + discount(total, True)

        @app.route("/pay")
        def pay():
            return checkout(200)
        """,
    "tests/test_web.py": """
        from shop.web import checkout

        def test_checkout():
            assert checkout(1)
        """,
}

ARGUMENTS = {
    "symbol": "checkout",
    "file": "shop/web.py",
    "query": "member discount",
    "from": "pay",
    "to": "discount",
}

# These must answer, and with something about the project. Any other may also refuse, as one does
# that needs earlier calls, but then through every door alike.
PROMISED = {
    "agentManifest": "onboard",
    "architecture": "shop",
    "audit": "_forgotten",
    "callees": "discount",
    "callers": "test_checkout",
    "deadCode": "_forgotten",
    "explain": "discount",
    "explore": "return 10",
    "fileContext": "checkout",
    "files": "price.py",
    "hotspots": "discount",
    "impact": "pay",
    "neighbourhood": "test_checkout",
    "node": "😀 語",
    "overview": "python",
    "reviewTrace": "Open the shop",
    "routes": "/pay",
    "search": "shop/price.py",
    "status": "current",
    "sync": "files",
    "trace": "checkout",
    "workflow": "ready_to_continue",
}

# Their results describe the process that answers, and each door has its own.
ABOUT_THE_PROCESS = {"doctor", "gc", "status", "sync"}

Sdk = Callable[[str, Json], Json]


def arguments_of(method: str) -> Json:
    """None if it requires one that is not known here."""
    description = DESCRIPTIONS[method]
    required = description["params"].get("required", [])
    names = required + description.get("positional", [])
    known = {name: ARGUMENTS[name] for name in names if name in ARGUMENTS}
    return known if known.keys() >= set(required) else None


METHODS = PROMISED.keys() | {
    method
    for method, description in DESCRIPTIONS.items()
    if description.get("readOnly") and arguments_of(method) is not None
}


@pytest.fixture
def shop(project: Project) -> Project:
    project.write(FILES)
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "Open the shop")
    return project


@contextmanager
def sdk_client(project: Project, *options: str) -> Iterator[Sdk]:
    command = ["node", str(Path(__file__).with_name("mcp_client.cjs")), PROGRAM, *options]
    with subprocess.Popen(
        command, cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as node:

        def call(name: str, argument: Json) -> Json:
            assert node.stdin and node.stdout
            print(json.dumps([name, argument]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield call
    assert node.returncode == 0


def run_verb(project: Project, method: str, *options: str) -> "subprocess.CompletedProcess[str]":
    flags = [f"--{spell(name, '-')}={value}" for name, value in arguments_of(method).items()]
    return subprocess.run(
        [PROGRAM, spell(method, "-"), *flags, *options],
        cwd=project.root,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )


@pytest.mark.parametrize("method", sorted(METHODS))
def test_one_result(method: str, shop: Project, client: Client) -> None:
    assert method in DESCRIPTIONS, f"protocol/ does not describe {method}"
    arguments = arguments_of(method)
    assert arguments is not None, f"ARGUMENTS lacks a parameter that {method} requires"

    client.initialize()
    client.ask("codegraph/workflow", {"wait": True})
    over_lsp = client.answer(client.post(f"codegraph/{method}", arguments))
    as_verb = run_verb(shop, method, "--json")
    with sdk_client(shop) as sdk:
        sdk("callTool", {"name": "overview"})
        as_tool = sdk("callTool", {"name": spell(method, "_"), "arguments": arguments})
    text = as_tool["content"][0]["text"]

    if "error" in over_lsp:
        assert method not in PROMISED, over_lsp
        assert as_tool["isError"] and text == over_lsp["error"]["message"]
        assert as_verb.returncode and text in as_verb.stderr
        return

    assert (as_verb.returncode, as_verb.stderr, as_tool["isError"]) == (0, "", False)
    results = [over_lsp["result"], json.loads(as_verb.stdout), as_tool["structuredContent"]]
    for result in results:
        check_result(method, result)
    if method in PROMISED:
        assert PROMISED[method] in json.dumps(results[0], ensure_ascii=False)
    if method not in ABOUT_THE_PROCESS:
        assert results[1:] == [results[0], results[0]]
        assert text == run_verb(shop, method).stdout


def test_the_sdk_takes_both_lists_of_tools(shop: Project) -> None:
    with sdk_client(shop) as sdk:
        core = sdk("listTools", None)
        assert "explore" in sdk("getInstructions", None)
    with sdk_client(shop, "--tools", "all") as sdk:
        everything = sdk("listTools", None)

    promised = "search node files callers callees impact trace explore architecture status"
    assert {tool["name"] for tool in core["tools"]} >= set(promised.split())
    assert len(json.dumps(core, separators=(",", ":"))) < 10_000
    assert {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in everything["tools"]} == {
        spell(method, "_"): description.get("readOnly", False)
        for method, description in DESCRIPTIONS.items()
        if not description.get("forHosts")
    }
