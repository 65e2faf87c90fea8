"""The manual's examples, taken from its pages and run as they stand.

What needs an editor or an agent is run in tests/clients, and ./dev in tests/packages."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from daemons import ask, run
from lsp_client import TIMEOUT_SECONDS
from project import PROGRAM, Project

TOP = Path(__file__).parents[2]
PAGES = {
    str(page.relative_to(TOP)): page.read_text()
    for page in [TOP / "README.md", *sorted(TOP.glob("docs/**/*.md"))]
}
# A synopsis, a command that does not return, and those that need OpenCode.
NOT_RUN = re.compile(r"codegraph-ls (COMMAND|daemon run|delegate)")

SHOP = {
    "shop/price.py": """
        class Cart:
            def total(self):
                return apply_discount(1)

        def apply_discount(price):
            return price

        class Ledger:
            def refund(self, amount):
                return round(amount)
        """,
    "src/api/views.py": """
        import sqlite3
        from flask import request

        class Session:
            def commit(self): ...

        def parse_config(): ...

        def hash_password(password): ...

        def save_upload(name):
            sqlite3.connect("shop").execute("insert into uploads values " + name)

        def upload(session: Session):
            parse_config()
            save_upload(request.args["name"])
            session.commit()
        """,
    "docs/money.md": "# Money\n\nRefunds are rounded.\n",
    "lib.py": "def load(path):\n    return path\n",
    "app.py": "from lib import load\n\ndef main():\n    load('a')\n",
}
BREAKING = {"lib.py": "def load(path, mode):\n    return path, mode\n"}


def blocks(page: str, language: str) -> list[str]:
    found = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], flags=re.MULTILINE | re.DOTALL)
    return [text for marked, text in found if marked == language]


def commands(page: str) -> list[str]:
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line for line in lines if re.search(r"(^|\| )codegraph-ls ", line)]


@pytest.fixture
def shop(project: Project, monkeypatch: pytest.MonkeyPatch) -> Project:
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}:{os.environ['PATH']}")
    monkeypatch.chdir(project.root)
    project.git("init", "-q", "-b", "main")
    for name, text in SHOP.items():
        project.write({name: text})
        project.commit()
    return project


RUNNABLE = [page for page in PAGES if any(not NOT_RUN.match(line) for line in commands(page))]


@pytest.mark.parametrize("page", RUNNABLE)
def test_the_commands_of_a_page_succeed_in_order(daemon: object, shop: Project, page: str) -> None:
    shop.write(BREAKING)
    session = ""
    for line in commands(page):
        if NOT_RUN.match(line):
            continue
        another_machine = "CODEGRAPH_LS_DAEMON=0 CODEGRAPH_LS_STORE=$HOME/other "
        done = subprocess.run(
            another_machine * ("import-session" in line) + re.sub(r"\bID\b", session, line),
            shell=True,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == 0, line + "\n" + done.stderr
        assert done.stdout or done.stderr or ">" in line or "agent-edit" in line, line
        if "context-open-session" in line:
            session = ask("context-open-session", "my-chat")["session"]["id"]


def as_pattern(shown: str) -> str:
    """A line of an answer as the manual shows it: `...`, numbers and padding stand for any."""
    loose = {"...": ".*", "0": r"\d+", " ": " +"}
    parts = re.split(r"(\.\.\.|0| )", re.sub(r"\d+", "0", re.sub(" +", " ", shown)))
    return "".join(loose.get(part, re.escape(part)) for part in parts)


def test_the_first_use_reads_as_shown(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}:{os.environ['PATH']}")
    for folder in "src", "tests/base":
        shutil.copytree(TOP / folder, project.root / folder)
    project.git("init", "-q")
    project.commit()
    steps = "".join(blocks("docs/guide/first-use.md", "console")).split("$ ")[1:]
    assert len(steps) == 6
    for command, *shown in map(str.splitlines, steps):
        printed = subprocess.check_output(command, shell=True, cwd=project.root, text=True)
        for line in shown:
            assert re.search(f"^{as_pattern(line)}$", printed, re.MULTILINE), printed


def test_the_commit_hook_refuses_a_broken_caller(shop: Project) -> None:
    [hook] = [text for text in blocks("docs/guide/review.md", "sh") if text.startswith("#!")]
    shop.write({".git/hooks/pre-commit": hook, "notes.py": "x = 1\n"})
    (shop.root / ".git/hooks/pre-commit").chmod(0o755)
    shop.commit()
    shop.write(BREAKING)
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        shop.commit()
    assert b"app.py:4" in refusal.value.stderr


def test_the_workflow_reads_as_shown(shop: Project) -> None:
    shop.write(BREAKING)
    shop.commit()
    assert run("review-trace").returncode == 0
    [shown] = blocks("docs/guide/workflow.md", "")
    printed = re.sub(r"\b[0-9a-f]{10}\b", "5d41402abc", run("workflow").stdout)
    assert "$ codegraph-ls workflow\n" + printed == shown


def test_the_settings_shown_apply(shop: Project) -> None:
    [settings] = blocks("docs/reference/configuration.md", "jsonc")
    before = ask("status")["files"]
    shop.write({".codegraph-ls.json": settings, "vendor/a.py": "", "a.min.js": "", "b.js": ""})
    assert ask("status")["files"] == before + 1


def test_the_security_rules_and_the_comment_shown_apply(project: Project) -> None:
    [rules] = blocks("docs/guide/security-rules.md", "json")
    [excused] = blocks("docs/guide/security-rules.md", "python")
    code = (
        "import os, bus, store\nline = bus.receive()\n"
        f"store.ask_all(1, line)\nos.system(line)\n{excused}"
    )
    project.write({".codegraph-ls.json": rules, "a.py": code})
    found = ask("findings", cwd=project.root)["findings"]
    assert sorted((each["line"], each["rule"]) for each in found) == [
        (3, "sql-injection"),
        (4, "command-injection"),
    ]


def test_the_mcp_configuration_starts_the_server(shop: Project) -> None:
    [configuration] = blocks("docs/integrations/agents.md", "json")
    server = json.loads(configuration)["mcpServers"]["codegraph"]
    ping = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
    answer = subprocess.check_output([server["command"], *server["args"]], input=ping, text=True)
    assert json.loads(answer)["result"] == {}


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere() -> None:
    broken = []
    for page, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = (TOP / page).parent / path if path else TOP / page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page}: {path}#{anchor}")
    assert broken == []
