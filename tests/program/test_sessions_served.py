"""Sessions as an agent has them: over MCP, from a daemon that outlives each call."""
from pathlib import Path
from typing import Any

from daemons import Daemon, wait_until
from lsp_client import Json
from mcp_connection import Connection, serve, text_of
from project import Project
from protocol import DESCRIPTIONS, check_result, spell
from test_sessions import BILLING, CHARGE, NOTES


class Agent:
    def __init__(self, mcp: Connection) -> None:
        self.mcp = mcp
        self.called: set[str] = set()

    def __call__(self, method: str, shown: str = "", /, **params: Any) -> Json:
        result = self.mcp.call(spell(method, "_"), **params)
        assert not result.get("isError") and shown in text_of(result), result
        check_result(method, result["structuredContent"])
        self.called.add(method)
        return result["structuredContent"]

    def docs(self, query: str) -> list[str]:
        found = self("contextFetch", query=query)["candidates"]
        return sorted(each["path"] for each in found if each["kind"] == "doc")


def test_two_agents_use_every_method(daemon: Daemon, project: Project, tmp_path: Path) -> None:
    project.write({"src/billing.py": BILLING, "README.md": "# Shop\n"})
    project.commit()
    with serve(project.root, "--tools", "all", "--user", "first") as one, serve(
        project.root, "--tools", "all", "--user", "second"
    ) as two:
        first, second = Agent(one), Agent(two)
        opened = first("contextOpenSession", "owner first", hostSessionId="chat")
        session = {"sessionId": opened["session"]["id"]}
        first("projectLoad", "Shop")
        first("projectInitialize", "Nothing was written")
        first("skillList", "onboarding")
        first("contextBrowse", CHARGE, uri="viking://symbols/src/billing.py")
        first("contextRecordUsedContext", CHARGE, uris=["charge"], **session)
        project.write({"src/billing.py": BILLING.replace("total)", "total, tax)")})
        first("impactRecord", "1 pending", hostSessionId="chat", paths=["src/billing.py"])
        memory = first("contextCommit", "Committed", notes=NOTES, **session)["uri"]
        first("ingest", "sources/log", source="log", text="the linker exploded")

        daemon.kill()
        assert first("contextOpenSession", NOTES, hostSessionId="chat")["reconnected"]
        wait_until(lambda: first("contextSyncStatus")["readiness_mode"] == "full")
        first("contextFetch", "exploded", query="linker", source="log")
        first("impactStatus", "src/billing.py", hostSessionId="chat")
        first("projectImpact", "cleared: 1", hostSessionId="chat")
        second("fusedSearch", memory, query="refunds")
        project.write({"src/billing.py": BILLING})
        second("contextRead", "may be outdated", uri=memory)
        first("contextDeprecateMemory", "is deprecated", memory=memory)
        first("contextConfirmMemory", "is current", memory=memory)

        refused = two.call("context_status", **session)
        assert refused["isError"] and "not shared with second" in text_of(refused)
        first("contextShareSession", "second (read)", **{"with": "second"}, **session)
        second("contextStatus", "read-only", **session)
        first("contextRevokeShare", "revoked", **session)
        for answer in "contextRejectHandoff", "contextAcceptHandoff":
            first("contextShareSession", "offered to second", handoffTo="second", **session)
            second(answer, **session)
        second("contextSessionMetadata", "handoff_accepted", **session)
        exported = text_of(two.call("context_export_session", **session))
        second("contextExportSession", NOTES, **session)
        second("contextCloseSession", "closed", **session)
        second("contextArchiveSession", "archived", **session)
        second("contextListSessions", "Sessions (0)")
        second("contextDelete", "for good", target=session["sessionId"])

    far = Project(tmp_path / "far")
    far.write({"session.json": exported})
    with serve(far.root, "--tools", "all", "--user", "third") as three:
        third = Agent(three)
        third("contextImportSession", "owner third", file="session.json")
    wanted = {method for method in DESCRIPTIONS if method.startswith("context")}
    assert wanted <= first.called | second.called | third.called


def test_a_running_server_sees_each_change_to_the_docs(daemon: Daemon, project: Project) -> None:
    project.write({"main.py": "", "README.md": "tariff"})
    with serve(project.root, "--tools", "all") as mcp:
        agent = Agent(mcp)

        def assert_found(*paths: str) -> None:
            """Often enough that the list of docs is kept, for the next change to outdate."""
            for _ in range(30):
                assert agent.docs("tariff") == list(paths)

        assert_found("README.md")
        project.write({"README.md": "duties"})
        assert_found()
        project.write({"guide/deep/a.md": "tariff"})
        assert_found("guide/deep/a.md")
        project.write({"guide/deep/b.md": "tariff"})
        assert_found("guide/deep/a.md", "guide/deep/b.md")
        project.write({".gitignore": "a.md\n"})
        assert_found("guide/deep/b.md")
        (project.root / "guide").rename(project.root / "manual")
        assert_found("manual/deep/b.md")
        (project.root / "manual/deep/b.md").unlink()
        assert_found()
