"""`callers` and the tests to run against what really ran, and what `tests` costs on a change."""
import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import harness
from editor import ask, serving
from harness import milliseconds

NAMES = ["jinja", "rich", "hyperkitty", "cobra", "goldmark", "reactadmin", "jsoup"]
FIGURES = {
    "calls_found": "Calls found",
    "sites_claimed_per_real": "Sites claimed for each",
    "functions_safe": "Functions safe",
    "falsely_untested": "Falsely untested",
    "suite_chosen": "Chosen",
    "suite_needed": "Needed",
}

# The first is near the edge of the project, and nearly every test reaches the second.
EDITS = {
    "django/views/i18n.py": "    response = ",
    "django/utils/encoding.py": "    if issubclass(type(s), str):",
}
SAMPLES = 20


def score(name: str) -> list[str]:
    scorer, truth = harness.HERE / "ran", harness.HERE / "truth" / name
    with harness.scratch() as store:
        done = subprocess.run(
            [sys.executable, scorer, harness.PROGRAM, harness.corpus(name), truth],
            env=harness.environment(store),
            check=True,
            capture_output=True,
        )
    found = json.loads(done.stdout)
    skipped = 100 * (100 - found["suite_chosen"]) / (100 - found["suite_needed"])
    return [name, *(str(found.get(key, "")) for key in FIGURES), f"{skipped:.0f}"]


def time_changes(name: str) -> list[list[str]]:
    rows = []
    with harness.scratch() as scratch:
        root = Path(shutil.copytree(harness.corpus(name), Path(scratch) / name, symlinks=True))
        for path, line in EDITS.items():
            with serving(root, harness.environment(Path(scratch) / "store")) as server:
                ask(server, "codegraph/sync")
                text, times = (root / path).read_text(), []
                for nth in range(SAMPLES):
                    (root / path).write_text(text.replace(line, f"    print({nth})\n{line}", 1))
                    times.append(milliseconds(lambda: ask(server, "codegraph/tests")))
                chosen = ask(server, "codegraph/tests")
                (root / path).write_text(text)
            share = f"{chosen['total']} of {chosen['suite']}"
            rows.append([name, path, share, f"{times[0]:.0f}", f"{statistics.median(times):.0f}"])
    return rows


def run_scores() -> None:
    header = ["Corpus", *FIGURES.values(), "Skippable skipped"]
    harness.print_table("Against what ran, in percent", header, [score(name) for name in NAMES])


def run_timings() -> None:
    header = ["Corpus", "Edited file", "Tests chosen", "First, ms", "Median, ms"]
    rows = time_changes("django") + time_changes("django-suite")
    harness.print_table("`tests` after each edit of one file", header, rows)
