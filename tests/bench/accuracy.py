"""Call edges against compiler-made truth, ours beside the peer's."""
import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import harness

NAMES = [
    "django",
    "xterm",
    "reactadmin",
    "webpack",
    "libgit2",
    "gotools",
    "javac",
    "leveldb",
    "libsass",
    "rustls",
]

PEER_EDGES = """
SELECT DISTINCT caller.file_path, caller.start_line, caller.end_line, callee.name,
       callee.file_path, callee.start_line, callee.end_line
FROM edges JOIN nodes caller ON caller.id = edges.source
JOIN nodes callee ON callee.id = edges.target
WHERE edges.kind IN ('calls', 'instantiates')
"""
PEER_FIELDS = ["path", "line", "lastLine", "name", "targetPath", "targetLine", "targetLastLine"]


def score(name: str, edges: bytes) -> str:
    command = [
        sys.executable,
        str(harness.HERE / "score"),
        str(harness.corpus(name)),
        str(harness.truth(name)),
    ]
    verdict = subprocess.run(command, input=edges, check=True, capture_output=True).stdout.decode()
    return " / ".join(re.findall(r"(?:precision|recall) ([\d.]+)", verdict))


def our_edges(root: Path) -> bytes:
    with harness.scratch() as store:
        command = [harness.PROGRAM, "export", "calls", "--root", str(root)]
        return subprocess.run(
            command, env=harness.environment(store), check=True, capture_output=True
        ).stdout


def peer_edges(root: Path) -> bytes:
    """By calling function, not by call site, which gives the peer the benefit of the doubt."""
    with harness.scratch() as folder:
        copy = Path(shutil.copytree(root, Path(folder) / root.name, symlinks=True))
        harness.peer_index(copy)
        with closing(sqlite3.connect(copy / ".codegraph" / "codegraph.db")) as database:
            rows = database.execute(PEER_EDGES).fetchall()
    return "".join(json.dumps(dict(zip(PEER_FIELDS, row))) + "\n" for row in rows).encode()


def run() -> None:
    rows = []
    for name in NAMES:
        root = harness.corpus(name)
        rows.append([name, score(name, our_edges(root)), score(name, peer_edges(root))])
    harness.print_table("Call edges: precision / recall", ["Corpus", "codegraph-ls", "Peer"], rows)
