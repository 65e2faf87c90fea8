"""What each `indexMode` does before it is asked."""
from pathlib import Path

import pytest
from daemons import wait_until
from lsp_client import Client, Starter

TOOL = {"tool.py": "import os, sys\nos.system(sys.argv[1])\n"}
LARGE = "def run(): pass\n'''" + "padding\n" * 500_000 + "'''\n"


def times_read(client: Client) -> int:
    counters = Path(f"/proc/{client.process.pid}/io").read_text().split()
    return int(counters[counters.index("rchar:") + 1]) // len(LARGE)


@pytest.mark.parametrize("mode, shown", [("fast", 0), ("moderate", 1), ("full", 1)])
def test_the_fast_mode_follows_taint_only_when_asked(start: Starter, mode: str, shown: int) -> None:
    client = start(TOOL, initializationOptions={"indexMode": mode})
    assert len(client.ask("codegraph/findings", {})["findings"]) == 1
    client.open("tool.py")
    assert len(client.about("diagnostic", "tool.py")["items"]) == shown


def test_the_full_mode_reads_the_words_ahead(start: Starter) -> None:
    client = start({"large.py": LARGE}, initializationOptions={"indexMode": "full"})
    wait_until(lambda: times_read(client) >= 2)


def test_the_moderate_mode_reads_them_for_the_first_search(start: Starter) -> None:
    client = start({"large.py": LARGE})
    client.ask("codegraph/sync", {})
    before = times_read(client)
    client.ask("codegraph/search", {"query": "run"})
    assert times_read(client) > before
