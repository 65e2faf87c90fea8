"""Real OpenCode, with the packed plugin, against a scripted model. The assertions are on what the
model received. A run is slow, so each has many."""
import re
import subprocess
from pathlib import Path

import pytest
from daemons import ask
from opencode_host import CONTEXT_TOKENS, TIMEOUT_SECONDS, OpenCode
from project import PROGRAM
from scripted_model import Call, Say, ScriptedModel, Until

FILES = {
    "price.py": "def discount(total):\n    return total // 10\n",
    "web.py": "from price import discount\n\n\ndef checkout(total):\n    return discount(total)\n",
}
COMMIT = "git -c user.name=test -c user.email=test@example.invalid commit -qam 'Add a rate'"

# Version 2 refuses a summary without the headings of its template.
SUMMARY = "## Objective\n- Add a rate.\n"


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    source = Path(__file__).parents[3] / "editors/opencode"
    subprocess.run(["npm", "pack", "--silent", source], cwd=folder, check=True)
    subprocess.run(["tar", "xf", *folder.glob("*.tgz")], cwd=folder, check=True)
    return str(folder / "package")


class Host(OpenCode):
    """Spells each tool as its version does."""

    def __init__(self, package, *args):
        super().__init__(*args)
        self.package = package

    def install(self, options=None, **entries):
        patient = {"timeoutMs": 60_000}
        self.configure(plugin=[[self.package, patient | (options or {})]], **entries)

    def chat(self, *args, steps=(), **environment):
        """Gives the last request, which holds all before it."""
        self.model.play(*steps)
        self.run(*args, **environment)
        return self.model.turns[-1]

    def on_file(self, tool, path, **arguments):
        return Call(tool, {"filePath" if self.version == 1 else "path": str(path), **arguments})

    def edit(self, path, old, new):
        return self.on_file("edit", path, oldString=old, newString=new)

    def add_rate(self):
        return self.edit("price.py", "(total)", "(total, rate)")

    def shell(self, command):
        arguments = {"command": command, "timeout": TIMEOUT_SECONDS * 1000}
        return Call("bash" if self.version == 1 else "shell", arguments)

    def command(self, name, *words, steps=(), **environment):
        self.model.play(*steps)
        self.run_command(name, *words, **environment)
        return self.model.turns[-1]

    def await_tools(self):
        """Version 2 connects to MCP servers in the background."""
        return Until(lambda request: "codegraph_callers" in request.tools, self.shell("sleep 0.2"))


@pytest.fixture(params=[1, 2])
def host(request, package, project, daemon):
    project.write(FILES)
    project.commit()
    with ScriptedModel() as model:
        yield Host(package, request.param, project, model)


only_version_1 = pytest.mark.parametrize("host", [1], indirect=True)


def added_to(text):
    """What the plugin added."""
    return "\n".join(re.findall(r"<codegraph>\n(.*?)\n</codegraph>", text, re.DOTALL))


@only_version_1
def test_the_language_server_alone_names_broken_callers(host):
    host.configure(lsp={"codegraph": {"command": ["codegraph-ls"], "extensions": [".py"]}})
    seen = host.chat("Add a rate.", steps=[host.add_rate()])
    assert "web.py:5 (the argument `rate` is missing)" in seen.results[0]


def test_edit_commit_compact_restart_and_continue(host):
    host.install()
    host.model.summary = SUMMARY
    nearly_full = host.shell("true")
    nearly_full.prompt_tokens = CONTEXT_TOKENS - 1000
    steps = [host.add_rate(), host.shell("git status"), host.shell(COMMIT), host.shell("ls")]
    host.chat("Add a rate to `discount` in price.py.", steps=[*steps, nearly_full])

    first = host.model.turns[0]
    assert "2 files, 2 python" in added_to(first.system)
    assert "ready_to_continue" in added_to(first.system)
    assert "price.py: python, 2 lines" in added_to(first.prompt)
    assert "Before editing discount (price.py:1): 1 caller" in added_to(first.prompt)
    assert host.model.turns[4].system.count(added_to(first.system)) == 1

    edited, status, committed, listed = host.model.turns[4].results
    assert re.search(r"web\.py:5 .* the argument `rate` is missing", added_to(edited))
    assert ("<diagnostics" in edited) == (host.version == 1)
    assert "changes_pending_review" in added_to(status)
    for part in [": Add a rate", "What changed", "Why it matters", "web.py:5", "review_required"]:
        assert part in added_to(committed)
    assert added_to(listed) == ""

    (session,) = ask("context-list-sessions", cwd=host.project.root)["sessions"]
    compaction = added_to(host.model.asides[-1].text)
    assert session["id"] in compaction and "review_required" in compaction
    assert "review_required" in added_to(host.model.turns[-1].system)

    ask("daemon", "stop")
    resumed = added_to(host.command("continue").prompt)
    assert resumed.startswith(f"Context session {session['id']} (owner: {session['owner']}; access")
    assert "Readiness: " in resumed and "review_required" in resumed
    assert "price.py  pending" in resumed


def test_tools_skills_patches_tests_and_long_output(host):
    host.install(permission={"codegraph_dead_code": "deny"})
    # The line is repeated, since OpenCode 1 at times loses the first and last bytes of an output.
    failures = "for n in $(seq 30); do echo the zebra failed; seq 1000; done"
    host.project.write({"run_tests.sh": f"{failures}; seq 30000; printf '\\0'; exit 1"})
    patch = (
        "*** Begin Patch\n*** Delete File: price.py\n*** Add File: new.py\n+x = 1\n*** End Patch"
    )

    def search_output(request):
        source = re.search(r"source (output-\w+)", request.results[-1])[1]
        return Call("codegraph_context_fetch", {"query": "zebra", "source": source})

    steps = [
        host.await_tools(),
        Call("codegraph_callers", {"symbol": "discount"}),
        Call("skill", {"name" if host.version == 1 else "id": "codegraph-review"}),
        Call("apply_patch" if host.version == 1 else "patch", {"patchText": patch}),
        host.shell("sh run_tests.sh"),
        search_output,
    ]
    seen = host.chat("--model", "mock/gpt-5", "Review it. Am I done?", steps=steps)

    assert "codegraph-review" in added_to(seen.text) and "Next: git status" in added_to(seen.prompt)
    assert "codegraph_project_impact" in seen.tools
    assert "codegraph_dead_code" not in seen.tools and "codegraph_agent_edit" not in seen.tools
    callers, skill, patched, tested, found = seen.results[-5:]
    assert "web.py:5" in callers and "Start with broken callers" in skill
    assert "web.py:5" in added_to(patched)
    assert "Tests failed" in added_to(tested) and "changes_pending_review" in added_to(tested)
    assert "the zebra failed" not in tested and "the zebra failed" in found


def test_the_agent_edits_nothing_and_delegation_is_asked_for(host):
    host.install(agent={"codegraph": {"model": "mock/m"}})
    steps = [host.shell("codegraph-ls delegate setup > ran")]
    seen = host.chat("--agent", "codegraph", "/delegate", "setup", steps=steps)
    assert "You edit nothing" in seen.system and not {"edit", "write"} & set(seen.tools)
    assert "codegraph-ls delegate ACTION" in added_to(host.model.turns[0].prompt)
    assert not (host.project.root / "ran").exists()


def test_delegation_runs_once_the_user_allows_it(host):
    host.install(permission={"bash": {"codegraph-ls delegate *": "allow"}})
    task = "why is it's $(touch ran) wrong?"

    def delegate(request):
        lines = re.search(r"^codegraph-ls .*?^END_OF_TASK", added_to(request.prompt), re.M | re.S)
        return host.shell(lines[0].replace("ACTION FLAGS", "rescue").replace("\nTASK", f"\n{task}"))

    # The delegate shares the model, and version 2 may ask it twice: again with its plan reminder.
    delegate_answers = Until(lambda request: request.results, Say("It rounds down."))
    steps = [delegate, delegate_answers, host.shell("codegraph-ls jobs status")]
    answer, jobs = host.command("delegate", "rescue", steps=steps).results
    assert f"<task>\n{task}" in host.model.turns[1].text
    assert "read-only" in answer and "It rounds down." in answer
    assert re.search(r"1 .*done", jobs) and not (host.project.root / "ran").exists()


def test_a_tool_that_writes_is_asked_for(host):
    host.install()
    steps = [host.await_tools(), Call("codegraph_project_initialize", {"confirm": True})]
    seen = host.chat("/init", steps=steps)
    assert "AGENTS.md (proposed)" in added_to(seen.text)
    assert "codegraph_project_initialize" in seen.tools
    assert not (host.project.root / "AGENTS.md").exists()


def test_a_rename_is_asked_for(host):
    host.install()
    host.project.write({"extra.py": "def lonely(): pass\n"})
    call = Call("codegraph_rename", {"symbol": "lonely", "newName": "alone", "write": True})
    assert "codegraph_rename" in host.chat("Go", steps=[host.await_tools(), call]).tools
    assert host.project.read("extra.py") == "def lonely(): pass\n"


def test_a_tool_that_deletes_is_asked_for(host):
    host.install()
    source = "codegraph://sources/log"
    command = [PROGRAM, "--root", host.project.root]
    subprocess.run([*command, "ingest", "log", "--text", "kept"], check=True)
    steps = [host.await_tools(), Call("codegraph_context_delete", {"target": source})]
    assert "codegraph_context_delete" in host.chat("/init", steps=steps).tools
    assert b"kept" in subprocess.check_output([*command, "context-read", source])


def test_the_users_entries_win_and_injection_can_be_off(host):
    host.install(
        {"promptInjection": False, "executable": PROGRAM},
        lsp=False,
        mcp={"codegraph": {"type": "local", "command": [PROGRAM, "mcp"], "codemode": False}},
        command={"next": {"template": "My own: fix price.py"}},
        permission={"codegraph_call*": "deny", "bash": {"*delegate*": "allow"}},
    )
    steps = [
        Until(lambda request: "codegraph_search" in request.tools, host.shell("sleep 0.2")),
        host.add_rate(),
        host.shell(f"{PROGRAM} delegate --help > ran; git status"),
    ]
    seen = host.command("next", steps=steps, CODEGRAPH_LS_EXECUTABLE="/no/such/program")

    assert "My own" in seen.prompt and "<codegraph>" not in seen.text
    assert "<diagnostics" not in seen.text and (host.project.root / "ran").exists()
    assert not {"codegraph_callers", "codegraph_project_impact"} & set(seen.tools)
    (session,) = ask("context-list-sessions", cwd=host.project.root)["sessions"]
    assert ask("impact-status", session["hostSessionId"], cwd=host.project.root)["pending"] == 1


def test_plans_are_saved(host):
    host.install({"savePlans": True})
    host.project.write({"docs/plan/mine/README.md": "By hand.\n"})
    plans = (
        host.project.root / ".opencode/plans"
        if host.version == 1
        else Path.home() / ".opencode/plan"
    )
    plan = plans / "1700000000000-Add Rates.md"
    steps = [
        host.on_file("write", plan, content="# Rates\n\n- [ ] One\n"),
        host.edit(plan, "[ ]", "[x]"),
        host.on_file("write", plans / "mine.md", content="# Other\n"),
        host.on_file("write", "docs/plan/direct/README.md", content="# Direct\n"),
    ]
    seen = host.chat("--agent", "plan", "Think ahead.", steps=steps)
    assert host.project.read("docs/plan/add-rates/README.md").startswith("# Rates\n\n- [x] One\n")
    assert host.project.read("docs/plan/mine/README.md") == "By hand.\n"
    assert "is no copy of this plan" in added_to(seen.results[2])
    assert len(seen.results) == 4 and not (host.project.root / "docs/plan/direct").exists()


def test_a_missing_server_gives_one_notice(host):
    host.install()
    steps = [host.add_rate(), host.shell("git status")]
    seen = host.chat("Fix price.py", steps=steps, CODEGRAPH_LS_EXECUTABLE="/no/such/program")
    assert "/no/such/program was not found" in added_to(seen.prompt)
    assert len(seen.results) == 2 and seen.text.count("<codegraph>") == 1


def test_a_slow_server_gives_one_notice_and_is_used_once_it_answers(host, tmp_path):
    gate, slow = tmp_path / "gate", tmp_path / "slow"
    slow.write_text(
        f"""#!/bin/sh
        while [ "$2" = agentMessage ] && [ ! -e {gate} ]; do sleep 0.1; done
        exec {PROGRAM} "$@"
        """
    )
    slow.chmod(0o755)
    host.install({"executable": str(slow), "timeoutMs": 3000, "savePlan": True})

    def open_gate(_):
        gate.touch()
        return host.shell("git status")

    answers = Until(lambda request: added_to(request.results[-1]), host.shell("git status"))
    steps = [host.add_rate(), open_gate, answers]
    seen = host.chat("Fix price.py", steps=steps)
    assert "no answer within 3000 ms" in added_to(seen.prompt)
    assert "there is no option `savePlan`" in added_to(seen.prompt)
    assert seen.text.count("going on without") == 1 and added_to(seen.results[0]) == ""
    assert "changes_pending_review" in added_to(seen.results[-1])
    assert ask("context-list-sessions", cwd=host.project.root)["total"] == 1
