"""Rename and move: against other servers' renames, against compilers, and against the clock."""
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import compilers
import harness
from editor import Client, ask, serving, try_asking
from harness import milliseconds

RENAMES, MOVES, SEED = 100, 10, 1
NAMESPACE, CONSTRUCTOR = 3, 9
TYPE_KINDS = {NAMESPACE, 5, 10, 11, 19, 23}
TREES = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
STRICT_C = ["-Werror=implicit-function-declaration", "-Werror=implicit-int"]


class Trial(NamedTuple):
    compiler: compilers.Compiler
    built: str  # A pattern of the files that the compiler is given.
    others: str = ""  # A pattern of further files whose symbols are renamed.
    left_out: Sequence[str] = ()  # Patterns of what is generated, or does not build here.


TRIALS = {
    "goldmark": Trial(compilers.go, "*.go", left_out=["_*"]),
    "jsoup": Trial(compilers.java, "src/*.java", left_out=["src/test/*"]),
    "regexsyntax": Trial(compilers.rust, "src/*.rs", left_out=["src/unicode_tables/*"]),
    "libgit2": Trial(
        compilers.native(
            "gcc",
            "-Isrc",
            "-Iinclude",
            "-DLIBGIT2_NO_FEATURES_H",
            *STRICT_C,
            "-DGIT_SHA1_COLLISIONDETECT",
            "-DGIT_REGEX_REGCOMP",
            "-DGIT_THREADS",
        ),
        "src/*.c",
        "*.h",
        ["src/win32/*", "src/hash/sha1/*", "src/transports/*http*"],
    ),
    "leveldb": Trial(
        compilers.native("g++", "-I.", "-Iinclude", "-DLEVELDB_PLATFORM_POSIX", "-DOS_LINUX"),
        "*.cc",
        "*.h",
        ["port/win/*", "port/port_example.h"],
    ),
    "xterm": Trial(compilers.typescript, "*.ts"),
    "reactadmin": Trial(compilers.typescript, "src/*.ts*"),
}


def files_of(root: Path, *patterns: str, left_out: Sequence[str] = ()) -> list[str]:
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")
    return [
        path
        for path in listed
        if any(fnmatch(path, each) for each in patterns if each)
        and not any(fnmatch(path, each) for each in left_out)
    ]


def declarations(symbols: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Top-level names and the members of types."""
    for symbol in symbols:
        if symbol["name"].isidentifier() and symbol["kind"] not in (NAMESPACE, CONSTRUCTOR):
            yield symbol
        if symbol["kind"] in TYPE_KINDS:
            yield from declarations(symbol.get("children", []))


def random_rename(
    server: Client, root: Path, files: list[str], chance: random.Random
) -> dict[str, Any]:
    while True:
        path = chance.choice(files)
        document = {"uri": (root / path).as_uri()}
        found = list(
            declarations(ask(server, "textDocument/documentSymbol", textDocument=document) or [])
        )
        if found:
            symbol = chance.choice(found)
            at = symbol["selectionRange"]["start"]
            place = f"{path}:{at['line'] + 1}:{at['character'] + 1}"
            return {"symbol": place, "newName": f"{symbol['name']}_r{chance.randrange(1000)}"}


def random_move(files: list[str], nth: int, chance: random.Random) -> dict[str, Any]:
    """In turn: a file gets another name, a file goes to another folder, a folder gets another name.
    The folders at the top stay, since builds name them."""
    path = PurePosixPath(chance.choice(files))
    folders = sorted({PurePosixPath(each).parent for each in files} - {path.parent})
    inner = [folder for folder in folders if len(folder.parts) > 1]
    if nth % 3 == 1:
        return {"from": str(path), "to": f"{chance.choice(folders)}/"}
    if nth % 3 == 2 and inner:
        folder = chance.choice(inner)
        return {"from": str(folder), "to": f"{folder}{nth}"}
    return {"from": str(path), "to": str(path.with_name(f"{path.name[0]}x{path.name[1:]}"))}


class Run:
    """One corpus, to which every change that is not refused is made in turn."""

    def __init__(self, server: Client, root: Path, trial: Trial) -> None:
        self.server, self.root, self.trial = server, root, trial
        self.built = files_of(root, trial.built, left_out=trial.left_out)
        self.files = files_of(root, trial.built, trial.others, left_out=trial.left_out)
        self.known = trial.compiler(root, self.built)

    def change(self, method: str, params: dict[str, Any]) -> bool:
        result, refusal = try_asking(self.server, f"codegraph/{method}", **params, write=True)
        if refusal:
            print(f"refused {' '.join(params.values())}: {refusal}", file=sys.stderr)
        for move in result["moves"] if result else []:
            for paths in (self.built, self.files):
                paths[:] = [
                    move["to"] + path.removeprefix(move["from"])
                    if f"{path}/".startswith(f"{move['from']}/")
                    else path
                    for path in paths
                ]
        return not refusal

    def count_new_complaints(self) -> int:
        old, added = Counter(map(gist, self.known)), 0
        self.known = self.trial.compiler(self.root, self.built)
        for line in self.known:
            old[gist(line)] -= 1
            if old[gist(line)] < 0:
                added += 1
                print(line, file=sys.stderr)
        return added


def gist(complaint: str) -> str:
    """What stays the same while names and paths change: its line, and its code or its words."""
    placed = re.sub(r"^\S+?[:(](\d+)[:,]\d+", r"\1", complaint)
    return re.sub(r"_r\d+|(?<=TS\d{4}).*", "", placed)


def try_compiler(name: str, seed: int = SEED) -> list[str]:
    chance = random.Random(seed)
    with harness.scratch() as scratch:
        root = Path(shutil.copytree(harness.corpus(name), Path(scratch) / name, symlinks=True))
        with serving(root, harness.environment(Path(scratch) / "store"), TREES) as server:
            run = Run(server, root, TRIALS[name])
            renamed = sum(
                run.change("rename", random_rename(server, root, run.files, chance))
                for _ in range(RENAMES)
            )
            after_renames = run.count_new_complaints()
            moved = sum(
                run.change("move", random_move(run.files, nth, chance)) for nth in range(MOVES)
            )
            figures = [RENAMES - renamed, after_renames, MOVES - moved, run.count_new_complaints()]
    return [name, *map(str, figures)]


def score(name: str) -> list[str]:
    truth = f"{harness.HERE}/truth/{name}.renames.jsonl"
    command = [sys.executable, f"{harness.HERE}/renames", "score", str(harness.corpus(name)), truth]
    with harness.scratch() as store:
        output = subprocess.check_output(
            [*command, "--", harness.PROGRAM], env=harness.environment(store)
        )
    found = json.loads(output)
    return [name, *(str(found[key]) for key in ("whole", "members_whole", "incomplete", "refused"))]


def time_renames(name: str) -> list[str]:
    root, chance = harness.corpus(name), random.Random(SEED)
    with harness.scratch() as store, serving(root, harness.environment(store), TREES) as server:
        ask(server, "codegraph/sync")
        files = files_of(root, "*.py")
        asked = [random_rename(server, root, files, chance) for _ in range(RENAMES)]
        times = [
            milliseconds(lambda: try_asking(server, "codegraph/rename", **each, force=True))
            for each in asked
        ]
    figures = [times[0], statistics.median(times), statistics.quantiles(times, n=20)[-1]]
    return [name, *(f"{each:.0f}" for each in figures)]


def run() -> None:
    header = ["Corpus", "Whole", "Members whole", "Incomplete", "Refused"]
    harness.print_table(
        "Renames against another server's, in percent",
        header,
        [score(name) for name in ("reactadmin", "xterm", "rich")],
    )
    header = ["Corpus", "First, ms", "Median, ms", "p95, ms"]
    harness.print_table("A rename, checked and not written", header, [time_renames("django")])


def run_compilers() -> None:
    header = [
        "Corpus",
        f"Refused of {RENAMES} renames",
        "New errors",
        f"Refused of {MOVES} moves",
        "New errors",
    ]
    harness.print_table(
        "Random changes, then the compiler", header, [try_compiler(name) for name in TRIALS]
    )
