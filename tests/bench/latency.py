"""Answers in an editor, as `probe` times them, beside pyright's and clangd's."""
import json
import shutil
import subprocess
import sys
from pathlib import Path

import harness

MEASURES = ["open_and_definition", "hover", "references", "edit_to_answer"]


def probe(label: str, name: str, root: Path, server: list[str], env: dict[str, str]) -> list[str]:
    command = [
        sys.executable,
        str(harness.HERE / "probe"),
        str(root),
        str(harness.truth(name)),
        "--",
        *server,
    ]
    report = json.loads(subprocess.run(command, env=env, check=True, capture_output=True).stdout)
    times = [f"{report[measure]['p95']:.2f}" for measure in MEASURES]
    return [
        f"{label}, {name}",
        str(report["first_right_answer"]),
        *times,
        report["edit_to_answer"]["answered"],
    ]


def probe_ours(name: str, root: Path, store: Path) -> list[list[str]]:
    harness.index(root, store)
    rows = [probe("in-process", name, root, [harness.PROGRAM], harness.environment(store))]
    shared = harness.environment(store, daemon=True)
    try:
        rows.append(probe("through the daemon", name, root, [harness.PROGRAM], shared))
    finally:
        subprocess.run([harness.PROGRAM, "daemon", "stop"], env=shared, capture_output=True)
    return rows


def write_compile_commands(root: Path) -> None:
    flags = [f"-I{root / folder}" for folder in ("include", "src")]
    commands = [
        {"directory": str(root), "file": str(file), "arguments": ["cc", *flags, "-c", str(file)]}
        for file in root.rglob("*.c")
    ]
    (root / "compile_commands.json").write_text(json.dumps(commands))


def probe_warm_clangd(name: str, root: Path, env: dict[str, str]) -> list[str]:
    """Probes until a run adds nothing to clangd's stored index, so that it starts warm too."""
    while True:
        stored = set(root.glob(".cache/clangd/index/*"))
        row = probe("clangd", name, root, ["clangd"], env)
        if stored == set(root.glob(".cache/clangd/index/*")):
            return row


def run() -> None:
    with harness.scratch() as scratch:
        store = Path(scratch) / "store"
        env = harness.environment(store)
        django = harness.corpus("django")
        rows = probe_ours("django", django, store)
        pyright = harness.npm_program(harness.PYRIGHT, "pyright-langserver")
        rows.append(probe("pyright", "django", django, [pyright, "--stdio"], env))

        libgit2 = Path(shutil.copytree(harness.corpus("libgit2"), Path(scratch) / "libgit2"))
        rows += probe_ours("libgit2", libgit2, store)
        write_compile_commands(libgit2)
        rows.append(probe_warm_clangd("libgit2", libgit2, env))
    header = [
        "Server",
        "First right answer",
        "Open and definition",
        "Hover",
        "References",
        "Edit to answer",
        "Right after an edit",
    ]
    harness.print_table("Latency: p95 in ms", header, rows)
