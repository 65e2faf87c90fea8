"""The MCP server, message by message. tests/clients has the SDK's client."""
import json

import pytest
from mcp_connection import serve, text_of
from project import Project
from protocol import DESCRIPTIONS, spell

# Far more than can be indexed before the next message is read.
MANY_FILES = {
    f"m{n}.py": "".join(f"def f{n}_{i}(x):\n    return x + {i}\n" for i in range(60))
    for n in range(150)
}


@pytest.mark.parametrize(
    "asked, agreed",
    [("2024-11-05", "2024-11-05"), ("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")],
)
def test_agrees_on_a_revision(project: Project, asked: str, agreed: str) -> None:
    with serve(project.root) as mcp:
        assert mcp.ask("server/discover")["code"] == -32601
        assert mcp.ask("initialize", protocolVersion=asked)["protocolVersion"] == agreed
        mcp.send({"method": "notifications/initialized"})
        assert mcp.ask("ping") == {}


def test_lists_the_core_tools_in_under_10_kb(project: Project) -> None:
    with serve(project.root) as mcp:
        listed = mcp.ask("tools/list")
    core = [spell(method, "_") for method, about in DESCRIPTIONS.items() if about.get("core")]
    assert sorted(tool["name"] for tool in listed["tools"]) == sorted(core)
    assert len(json.dumps(listed, separators=(",", ":"))) < 10_000
    assert "$ref" not in json.dumps(listed)


def test_annotations_say_what_a_tool_may_do(project: Project) -> None:
    with serve(project.root, "--tools", "all") as mcp:
        hints = {tool["name"]: tool["annotations"] for tool in mcp.ask("tools/list")["tools"]}
    assert {each.pop("openWorldHint") for each in hints.values()} == {False}
    names = "readOnlyHint", "destructiveHint", "idempotentHint"
    for tool, values in {
        "search": (True, False, True),
        "context_commit": (False, False, True),
        "context_open_session": (False, False, False),
        "ingest": (False, True, True),
        "context_delete": (False, True, False),
    }.items():
        assert hints[tool] == dict(zip(names, values))


def test_names_what_is_wrong(project: Project) -> None:
    with serve(project.root) as mcp:
        for arguments, named in [
            ({}, "`query`"),
            ({"query": "a", "limit": "3"}, "`limit`"),
            ({"query": "a", "limt": 3}, "`limt`"),
        ]:
            result = mcp.call("search", **arguments)
            assert result["isError"] and named in text_of(result)
        assert mcp.call("nothing") == {"code": -32602, "message": 'there is no tool "nothing"'}
        assert "`name`" in mcp.ask("tools/call")["message"]


def test_follows_the_files_and_the_settings(project: Project) -> None:
    with serve(project.root) as mcp:
        assert mcp.call("search", query="first")["structuredContent"]["total"] == 0
        project.write({"a.py": "def first(): pass\n"})
        assert "a.py:1" in text_of(mcp.call("search", query="first"))
        project.write({".codegraph-ls.json": '{"exclude": ["a.py"], "colour": 1}'})
        result = mcp.call("search", query="first")
        assert result["structuredContent"]["total"] == 0
        assert "colour" in text_of(result)


def test_answers_for_another_project(project: Project) -> None:
    project.write({"a.py": "def outer(): pass\n"})
    inner = Project(project.root / "inner")
    inner.git("init")
    with serve(project.root) as mcp:
        for name in ["one", "two"]:
            inner.write({"b.py": f"def {name}(): pass\n"})
            found = mcp.call("search", query=name, projectPath="inner")["structuredContent"]
            assert [each["path"] for each in found["symbols"]] == ["b.py"]


def test_a_long_answer_is_cut_and_has_no_data(project: Project) -> None:
    project.write({"m.py": MANY_FILES["m0.py"], ".codegraph-ls.json": '{"maxOutputChars": 500}'})
    with serve(project.root) as mcp:
        result = mcp.call("search", query="f0", limit=60)
    assert len(text_of(result)) <= 500 and "maxOutputChars" in text_of(result)
    assert "structuredContent" not in result


def test_a_cancelled_call_gets_no_answer(project: Project) -> None:
    project.write(MANY_FILES)
    with serve(project.root) as mcp:
        cancel = {"method": "notifications/cancelled", "params": {"requestId": 7}}
        mcp.send({"id": 7, "method": "tools/call", "params": {"name": "overview"}}, cancel)
        assert mcp.call("overview")["structuredContent"]["files"] == len(MANY_FILES)
        mcp.send(cancel)


def test_a_call_times_out_and_can_be_made_again(project: Project) -> None:
    project.write(MANY_FILES | {".codegraph-ls.json": '{"requestTimeoutMs": 1}'})
    with serve(project.root) as mcp:
        result = mcp.call("overview")
        assert result["isError"] and "requestTimeoutMs" in text_of(result)
        project.write({".codegraph-ls.json": '{"requestTimeoutMs": 0}'})
        assert mcp.call("overview")["structuredContent"]["files"] == len(MANY_FILES)
