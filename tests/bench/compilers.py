"""The real compilers, as judges of a refactoring: each lists what is wrong with a corpus."""
import re
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness

Compiler = Callable[[Path, list[str]], list[str]]
TYPESCRIPT = "typescript@5.9.3"
JAVA_LIBRARIES = "jsr305 junit-jupiter-api junit-jupiter-params apiguardian-api opentest4j".split()


def complaints(command: Sequence[str | Path], root: Path, pattern: str) -> list[str]:
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
    lines = (done.stdout + done.stderr).splitlines()
    found = [line for line in lines if re.search(pattern, line)]
    return found or (lines[-5:] if done.returncode else [])


def go(root: Path, _: list[str]) -> list[str]:
    return complaints(["go", "test", "-vet=off", "-exec=true", "./..."], root, r"\.go:\d+")


def java(root: Path, files: list[str]) -> list[str]:
    jars = ":".join(f"/usr/share/java/{name}.jar" for name in JAVA_LIBRARIES)
    with harness.scratch() as out:
        command = ["javac", "-nowarn", "-encoding", "UTF-8", "-cp", jars, "-d", out, *files]
        return complaints(command, root, ": error: ")


def rust(root: Path, _: list[str]) -> list[str]:
    command = ["cargo", "check", "--offline", "--all-targets", "--message-format=short"]
    return complaints(command, root, r"error(\[|:)")


def typescript(root: Path, _: list[str]) -> list[str]:
    tsc = harness.npm_program(TYPESCRIPT, "tsc")
    return complaints([tsc, "--noEmit", "--skipLibCheck"], root, ": error TS")


def native(*command: str) -> Compiler:
    """Compiles each file, and links them all, so that a definition which is left behind shows."""

    def compile_all(root: Path, files: list[str]) -> list[str]:
        with harness.scratch() as out, ThreadPoolExecutor(2) as pool:
            commands = [[*command, "-c", f, "-o", f"{out}/{n}.o"] for n, f in enumerate(files)]
            each = pool.map(lambda one: complaints(one, root, "error: "), commands)
            found = [line for lines in each for line in lines]
            link = ["ld", "-r", "-z", "muldefs", "-o", f"{out}/all"]
            subprocess.run([*link, *Path(out).glob("*.o")], check=True)
            return found + complaints(["nm", "-uC", f"{out}/all"], root, ".")

    return compile_all
