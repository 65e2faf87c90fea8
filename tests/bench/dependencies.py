"""What installed dependencies add to an index and to an edit, on reactadmin."""
import shutil
import statistics
from pathlib import Path

import harness
from editor import Document, ask, serving
from harness import Cost, milliseconds

# A hook, whose types come from React and from its query library.
FILE = "src/dataProvider/useGetOne.ts"
BODY = "    const dataProvider = "
SAMPLES = 30


def edit_to_answer(root: Path, env: dict[str, str]) -> float:
    with serving(root, env) as server:
        ask(server, "codegraph/sync")
        document = Document(server, root / FILE)
        line = document.line_of(BODY)
        times = []
        for _ in range(SAMPLES):
            document.insert(line, "    useEffect(() => {});\n")
            times.append(milliseconds(lambda: document.definition(line, 6)))
    return statistics.median(times)


def row(title: str, root: Path, store: Path, reads: bool, earlier: Path | None = None) -> list[str]:
    env = harness.environment(store) | {"CODEGRAPH_LS_DEPENDENCIES": str(int(reads))}

    def first_index() -> Cost:
        shutil.rmtree(store, ignore_errors=True)
        if earlier:
            harness.index(earlier, store)
        return harness.measure([harness.PROGRAM, "index", "--root", root], root, env)

    cost = harness.median(first_index)
    return [
        title,
        f"{cost.seconds:.2f}",
        f"{cost.megabytes:.0f}",
        f"{edit_to_answer(root, env):.1f}",
    ]


def run() -> None:
    root = harness.corpus("reactadmin")
    with harness.scratch() as scratch:
        copy = Path(shutil.copytree(root, Path(scratch) / "copy", symlinks=True))
        store = Path(scratch) / "store"
        rows = [
            row("Without dependencies", root, store, reads=False),
            row("With them", root, store, reads=True),
            row("A second project that shares them", copy, store, reads=True, earlier=root),
        ]
    header = ["reactadmin", "Cold index, s", "MB", "Edit to answer, ms"]
    harness.print_table("Installed dependencies", header, rows)
