"""The methods that agents' hosts call: what a model is told, and when it is told nothing."""
import json
import os
from pathlib import Path

import pytest
from daemons import ask, run
from protocol import DESCRIPTIONS, check_result

PRICE = "def discount(total):\n    return total // 10\n"
BROKEN = PRICE.replace("(total)", "(total, rate)")
INJECTION = """
from flask import request
import os


def ping():
    os.system("ping " + request.args["host"])
"""


def branchy(name, branches):
    tests = "".join(f"    if x == {i}:\n        return {i}\n" for i in range(branches))
    return f"def {name}(x):\n{tests}    return x\n"


FILES = {
    "README.md": "# The shop\n",
    "shop/__init__.py": "",
    "shop/price.py": PRICE,
    "shop/rules.py": branchy("tax_rate", 20),
    "shop/größe.py": "def size():\n    return 1\n",
    "shop/web.py": """
        from shop.price import discount
        from shop.rules import tax_rate

        def checkout(total):
            return discount(total) + tax_rate(total)
        """,
}


class Chat:
    def __init__(self, client, name="chat"):
        self.client, self.name, self.project = client, name, client.project

    def report(self, event, **params):
        result = self.client.ask(f"codegraph/agent{event}", {"hostSessionId": self.name, **params})
        check_result(f"agent{event}", result)
        return result

    def say(self, text):
        return self.report("Message", text=text)

    def edit(self, files):
        self.project.write(files)
        return self.report("Edit", paths=list(files))["text"]

    def shell(self, command, **params):
        return self.report("Shell", command=command, waitMs=60000, **params)

    def command(self, name, arguments=""):
        return self.report("Command", name=name, arguments=arguments)

    def pending(self):
        status = self.client.ask("codegraph/impactStatus", {"hostSessionId": self.name})
        return [each["path"] for each in status["paths"]]


@pytest.fixture
def chat(project, client):
    project.write(FILES)
    project.commit()
    client.initialize()
    client.ask("codegraph/workflow", {"wait": True})
    return Chat(client)


def test_the_summary_is_kept_until_compaction_and_its_state_is_fresh(chat):
    first = chat.report("Summary")["text"]
    assert "5 files, 5 python" in first and "tax_rate  shop/rules.py:1" in first
    assert "Security findings: 0" in first and "ready_to_continue" in first

    chat.project.write({"shop/ping.py": INJECTION})
    second = chat.report("Summary")["text"]
    assert second.splitlines()[:-1] == first.splitlines()[:-1]
    assert "changes_pending_review" in second

    chat.report("Compaction")
    third = chat.report("Summary")["text"]
    assert "Security findings: 1" in third and "shop/ping.py:6" in third


def test_files_that_a_message_mentions(chat):
    cases = {
        "What is in shop/price.py?": ["shop/price.py"],
        "see price.py.": ["shop/price.py"],
        "`./shop/price.py:2`, and (web.py)": ["shop/price.py", "shop/web.py"],
        "@shop/web.py": ["shop/web.py"],
        "price.py's job, “größe.py”": ["shop/price.py", "shop/größe.py"],
        f'File "{chat.project.root}/shop/web.py", line 5': ["shop/web.py"],
        "price.py is shop/price.py": ["shop/price.py"],
        "web.py rules.py price.py größe.py": ["shop/web.py", "shop/rules.py", "shop/price.py"],
        "nowhere.py, ../outside.py, README.md and the price": [],
    }
    assert {text: chat.say(text)["files"] for text in cases} == cases
    assert chat.say("Good morning")["text"] == chat.say("")["text"] == ""


def test_only_an_edit_gets_the_warnings(chat):
    reading, editing = chat.say("Show rules.py")["text"], chat.say("Simplify rules.py")["text"]
    assert "tax_rate" in reading and "Before editing" not in reading
    assert "Before editing" in editing and "tax_rate is complex" in editing

    for named in ["`discount`", "discount()"]:
        assert "shop/web.py:5  return discount(total)" in chat.say(f"Rename {named}")["text"]
    assert "It is complex" in chat.say("Split tax_rate")["text"]
    assert chat.say("Is tax_rate slow?")["text"] == chat.say("Add a discount")["text"] == ""


def test_the_intent_to_edit(chat):
    cases = {
        "Fix the rounding": True,
        "could you please REFACTOR it": True,
        "No, change it back": True,
        "I like that. Rename it": True,
        "Look at this\r\nupdate it": True,
        "Explain the fix": False,
        "What did my last change do?": False,
        "Don’t change anything": False,
        "do not edit it": False,
        "what are prefixes and fixtures": False,
        "what does `remove` do": False,
        "Why?\n```\ngit add x\n```": False,
        "open update.py": False,
    }
    assert {text: chat.say(text)["edits"] for text in cases} == cases


def test_questions_about_the_state(chat):
    for text in ["what next", "What’s next?", "Am I done?", "ok -- can I\npush", "are we done"]:
        assert "ready_to_continue" in chat.say(text)["text"], text
    for text in ["somewhat next to it", "push the button", "what does next() do"]:
        assert chat.say(text)["text"] == "", text


def test_one_skill_hint_and_only_once(chat):
    cases = {
        "Review this: what breaks, and how does it work?": "impact-review",
        "please review": "review",
        "I'm new to this code": "onboarding",
        "We need an AGENTS.md": "project-initializer",
        "Clarify the README": "clarify-document",
        "Write a plan for refunds": "doc-first-planning",
        "Where were we?": "project-load",
        "How does checkout work?": "analysis",
    }
    for text, skill in cases.items():
        hint = chat.say(text)["text"]
        assert f"codegraph-{skill}." in hint and hint.count("A skill") == 1
        assert chat.say(text)["text"] == ""


def test_an_edit_names_the_callers_that_it_broke_until_they_are_mended(chat):
    for _ in range(2):
        told = chat.edit({"shop/price.py": BROKEN})
        assert "shop/web.py:5" in told and "`rate` is missing" in told
    assert "changes_pending_review" in chat.report("Summary")["text"]
    mended = chat.project.read("shop/web.py").replace("discount(total)", "discount(total, 1)")
    assert chat.edit({"shop/web.py": mended}) == chat.edit({"shop/price.py": BROKEN}) == ""
    assert chat.pending() == ["shop/price.py", "shop/web.py"]


def test_a_deleted_file_and_a_syntax_error(chat):
    assert "shop/price.py:1 has a new syntax error" in chat.edit({"shop/price.py": "def (:\n"})
    (chat.project.root / "shop/price.py").unlink()
    assert "shop/web.py:5" in chat.report("Edit", paths=["shop/price.py", "never.py"])["text"]


def test_findings_and_complexity_are_told_once(chat):
    assert "shop/ping.py:6  error command" in chat.edit({"shop/ping.py": INJECTION})
    assert chat.edit({"shop/ping.py": "# Moved down.\n" + INJECTION}) == ""

    assert chat.edit({"shop/größe.py": branchy("size", 4)}) == ""
    assert "cyclomatic 1 to 6" in chat.edit({"shop/größe.py": branchy("size", 5)})
    assert chat.edit({"shop/größe.py": "\n\n" + branchy("size", 5)}) == ""
    assert "cyclomatic 21 to 22" in chat.edit({"shop/rules.py": branchy("tax_rate", 21)})
    assert chat.edit({"shop/rules.py": branchy("tax_rate", 19)}) == ""
    assert chat.edit({"shop/new.py": branchy("fresh", 8)}) == ""
    assert "fresh" in chat.edit({"shop/new.py": branchy("fresh", 16)})


def test_an_edit_is_silent_about_other_files(chat, tmp_path):
    chat.project.write({"shop/price.py": BROKEN})
    assert chat.edit({"README.md": "# Shop\n"}) == ""
    assert chat.report("Edit", paths=[str(tmp_path / "plan.md"), "."])["text"] == ""
    assert chat.pending() == ["README.md"]


def test_text_is_bounded(chat):
    calls = "from shop.price import discount\n" + "discount(1)\n" * 500
    chat.project.write({"shop/many.py": calls})
    chat.project.commit()
    told = chat.edit({"shop/price.py": BROKEN})
    assert "Broken callers (501)" in told and "481 more" in told and len(told) <= 4000
    assert len(chat.report("Edit", paths=["shop/price.py"], maxChars=300)["text"]) <= 300


def test_kinds_of_commands(chat):
    cases = {
        "commit": [
            "git commit -m 'a; b'",
            'git add -A && git -c user.name="A B" -C . commit --amend',
            "pytest && GIT_EDITOR=true /usr/bin/git commit",
            "git commit -m \"$(cat <<'EOF'\nSay it\nEOF\n)\"",
            "cat > f <<EOF\nit's\nEOF\ngit \\\n  commit -F f",
        ],
        "test": [
            "pytest -x",
            "CI=1 timeout 60 python3 -m pytest 2>&1 | tail",
            "uv run pytest",
            "(cd web; npm run test:unit)",
            "npx vitest run",
            "go test ./...",
            "cargo test",
            "make -j4 check",
            "./gradlew :app:test",
            "./dev test unit",
            "python manage.py test",
            "bash scripts/run_tests.sh",
            "git diff; ctest",
        ],
        "inspection": ["git status -s", "git --no-pager diff | head", "ls\ngit status"],
        "other": [
            "",
            "git",
            "git -C",
            "git log --grep commit",
            "git commit --dry-run",
            "echo 'done; git commit'",
            "ls # && git commit",
            "cat <<-'EOF'\n\tgit commit\n\tEOF",
            "grep -r test .",
            "test -f x",
            "cat tests/test_a.py",
            "pip install pytest",
            "npm install jest",
            "cargo check",
            "./scripts/latest.sh",
            "echo 'unclosed \\",
        ],
    }
    wanted = {line: kind for kind, lines in cases.items() for line in lines}
    assert {line: chat.shell(line)["kind"] for line in wanted} == wanted


def test_a_failed_test_run_is_noticed(chat):
    cases = {
        "=== 1 failed, 2 passed in 0.1s ===": True,
        "--- FAIL: TestPay (0.00s)": True,
        "test result: FAILED. 3 passed; 2 failed;": True,
        "  4 passing\r\n  1 failing\r\n": True,
        "Tests run: 3, Failures: 1, Errors: 0": True,
        "# FAIL:  2": True,
        "=== \x1b[31m1 failed\x1b[0m, \x1b[32m2 passed\x1b[0m ===": True,
        "test result: ok. 3 passed; 0 failed;": False,
        "Tests run: 3, Failures: 0": False,
        "test_failed_login PASSED": False,
    }
    noticed = {text: chat.shell("make test | tail", output=text)["testsFailed"] for text in cases}
    assert noticed == cases
    failed, passed = chat.shell("pytest", exitCode=1)["text"], chat.shell("pytest")["text"]
    assert failed.startswith("Tests failed") and failed.endswith(passed)
    assert "ready_to_continue" in passed
    assert not chat.shell("cat log", output="1 failed", exitCode=1)["testsFailed"]


def test_other_commands_tell_only_of_a_new_state(chat):
    chat.report("Summary")
    assert chat.shell("ls")["text"] == ""
    chat.project.write({"shop/price.py": BROKEN})
    assert "changes_pending_review" in chat.shell("sed -i s/a/b/ shop/price.py")["text"]
    assert chat.shell("ls")["text"] == ""
    assert "Next: codegraph-ls review" in chat.shell("git status")["text"]


def test_a_commit_gets_its_trace_only_if_head_moved(chat):
    chat.report("Summary")
    assert "Review trace" not in chat.shell("git commit -m x || true")["text"]
    chat.project.write({"shop/price.py": BROKEN})
    chat.project.commit()
    told = chat.shell("git commit -am x && false", exitCode=1)["text"]
    for part in ["shop/web.py:5", "What changed", "Why it matters", "Next", "review_required"]:
        assert part in told
    assert chat.shell("ls")["text"] == ""


def test_long_output_is_ingested(chat):
    assert "source" not in chat.shell("make", output="short")
    result = chat.shell(
        "make", output="compiling\n" * 5000 + "the zebra is missing, password=hunter2"
    )
    assert result["source"] in result["text"]
    found = chat.client.ask(
        "codegraph/contextFetch", {"query": "zebra", "source": result["source"]}
    )
    excerpt = found["candidates"][0]["excerpt"]
    assert "the zebra is missing" in excerpt and "hunter2" not in excerpt


def test_commands_share_a_session_and_show_the_readiness(chat):
    chat.edit({"shop/price.py": BROKEN})
    cases = [
        ("next", "", "changes_pending_review"),
        ("status", "", "5 files"),
        ("update", "", "Workflow:"),
        ("continue", "", "shop/price.py"),
        ("impact", "", "Paths reviewed and cleared: 1"),
        ("impact", "tax_rate", "checkout"),
        ("review", "", "`rate` is missing"),
        ("review", "shop/rules.py", "No changes"),
        ("review", "staged", "Review of staged"),
        ("review", "HEAD..HEAD", "No changes"),
        ("review", "no-such-ref", "`review` failed"),
        ("review", "mind the rounding", "`rate` is missing"),
        ("audit", "shop", "tax_rate"),
        ("explain", " discount ", "total // 10"),
        ("explain", "the tax rate", "codegraph://symbols/shop/rules.py#tax_rate"),
        ("explain", "discont", "did you mean"),
        ("onboard", "", "Hotspots"),
        ("load", "discount", "Focus"),
        ("init", "", "AGENTS.md (proposed)"),
    ]
    sessions = set()
    for name, arguments, expected in cases:
        result = chat.command(name, arguments)
        assert expected in result["text"], (name, arguments)
        assert "Readiness: " in result["text"].splitlines()[0]
        sessions.add(result["sessionId"])
    assert len(sessions) == 1 and not (chat.project.root / "AGENTS.md").exists()
    names = DESCRIPTIONS["agentCommand"]["params"]["properties"]["name"]["enum"]
    listed = chat.client.ask("codegraph/agentManifest", {})["commands"]
    assert {case[0] for case in cases} == set(names) == {each["name"] for each in listed}


def test_review_of_a_clean_tree_is_of_the_last_commit(chat):
    chat.project.write({"shop/price.py": BROKEN})
    chat.project.commit()
    assert "`rate` is missing" in chat.command("review")["text"]


def test_a_new_conversation_continues_the_last(chat):
    chat.edit({"shop/price.py": BROKEN})
    session = chat.command("explain", "discount")["sessionId"]
    kept = chat.report("Compaction")["text"]
    assert session in kept and "changes_pending_review" in kept and "shop/price.py" in kept

    resumed = ask("agent-command", "later", "continue", cwd=chat.project.root)
    assert resumed["sessionId"] == session and "access: owner" in resumed["text"]
    assert "shop/price.py#discount" in resumed["text"]
    Chat(chat.client, "later").edit({"shop/new.py": ""})
    assert chat.pending() == ["shop/new.py", "shop/price.py"]
    assert Chat(chat.client, "apart").command("next")["sessionId"] != session


def test_continue_says_how_to_recover(chat):
    def continued(*words, user):
        command = ["agent-command", user, "continue", *words, "--user", user]
        return ask(*command, cwd=chat.project.root)["text"]

    assert "no session has been used" in chat.command("continue")["text"]
    session = chat.command("load")["sessionId"]
    assert "is not shared with guest" in continued(user="guest")
    chat.client.ask("codegraph/contextShareSession", {"sessionId": session})
    assert "access: read" in continued(session, user="guest")

    chat.client.ask("codegraph/contextCloseSession", {"sessionId": session})
    lost = chat.command("continue")
    assert "sessionId" not in lost and "is closed" in lost["text"] and "/load" in lost["text"]
    assert chat.command("load")["sessionId"] != session


def test_without_the_session_store_the_graph_still_speaks(project, tmp_path):
    project.write(FILES)
    project.commit()
    project.write({"shop/price.py": BROKEN})
    (tmp_path / "store").mkdir()
    (tmp_path / "store/sessions").write_text("in the way")
    assert "shop/web.py:5" in ask("agent-edit", "a", "shop/price.py", cwd=project.root)["text"]
    assert "graph_only" in ask("agent-command", "a", "next", cwd=project.root)["text"]


def test_outside_git(start):
    chat = Chat(start(FILES))
    assert chat.edit({"shop/price.py": BROKEN}) == "" and chat.pending() == ["shop/price.py"]
    assert "no git history" in chat.shell("git commit")["text"]


def test_the_manifest(project):
    manifest = ask("agent-manifest", cwd=project.root)
    assert {".py", ".tsx", ".h", ".rs"} <= set(manifest["extensions"])
    assert ".json" not in manifest["extensions"]
    writes = {tool["name"]: tool["writesWorktree"] for tool in manifest["tools"]}
    assert writes["project_initialize"] and not writes["callers"] and "agent_edit" not in writes
    assert [tool["name"] for tool in manifest["tools"] if tool["destructive"]] == ["context_delete"]

    skill = manifest["skills"][0]
    path = Path(os.environ["CODEGRAPH_LS_STORE"], "skills", skill["name"], "SKILL.md")
    path.write_text("outdated")
    assert ask("agent-manifest", cwd=project.root) == manifest
    assert skill["path"] == str(path) and path.read_text().endswith(skill["text"])


def test_call_reads_parameters_from_standard_input(project):
    params = json.dumps({"hostSessionId": "a", "command": "make", "output": "x\n" * 200_000})
    assert "source" in ask("call", "agentShell", "-", input=params, cwd=project.root)
    for piped, cause in [("", "not JSON"), (" " * (33 << 20), "limit of 33554432 bytes")]:
        refused = run("call", "status", "-", input=piped, cwd=project.root)
        assert refused.returncode == 2 and cause in refused.stderr
