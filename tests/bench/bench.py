"""Runs the benchmarks and prints their tables. Use it through `./dev bench [PART...]`."""
import sys
from collections.abc import Callable

import accuracy
import changes
import dependencies
import indexing
import latency
import linux
import memories
import outcomes
import queries
import refactoring
import shapes

PARTS: dict[str, Callable[[], None]] = {
    "accuracy": accuracy.run,
    "outcomes": outcomes.run_scores,
    "index": indexing.run,
    "growth": indexing.run_growth,
    "dependencies": dependencies.run,
    "latency": latency.run,
    "queries": queries.run,
    "changes": changes.run,
    "tests": outcomes.run_timings,
    "renames": refactoring.run,
    "compilers": refactoring.run_compilers,
    "memories": memories.run,
    "shapes": shapes.run,
    "linux": linux.run,
}


def main(wanted: list[str]) -> None:
    for part in wanted:
        if part not in PARTS:
            sys.exit(f"bench: there is no part {part}; there are {', '.join(PARTS)}")
    for part in wanted or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
