"""Input past a limit is refused by the limit's name, and no input exhausts memory, stack or time.

The limits on messages, and on a client that never reads, are in test_lsp_transport.py.
"""
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from daemons import ask, run
from lsp_client import Json, Starter
from project import Project, confine, unpack


class Language(NamedTuple):
    """Formats: a file, a function that returns a value, and a type with a base."""

    file: str
    function: str
    heir: str

    def returning(self, value: str) -> str:
        return self.file % (self.function % ("f", value))


LANGUAGES = {
    "c": Language("%s", "int %s(int a) { return %s; }", "typedef {base} {name};"),
    "cpp": Language("%s", "int %s(int a) { return %s; }", "struct {name} : {base} {{}};"),
    "go": Language("package p; %s", "func %s(a int) int { return %s };", "type {name} = {base};"),
    "java": Language(
        "class A { %s }", "int %s(int a) { return %s; }", "class {name} extends {base} {{}}"
    ),
    "js": Language("%s", "function %s(a) { return %s }", "class {name} extends {base} {{}}"),
    "py": Language("%s", "%s = lambda a: %s;", "{name} = {base};"),
    "rs": Language("%s", "fn %s(a: u8) -> u8 { %s }", "type {name} = {base};"),
    "ts": Language("%s", "function %s(a) { return %s }", "interface {name} extends {base} {{}}"),
}
NESTINGS = {
    "brackets": ("(", ")"),
    "calls": ("f(", ")"),
    "chain": ("", ".f()"),
    "sum": ("", " + a"),
}
GOOD = {"good.py": "def one(): pass\none()\n"}
ANALYSES = ["findings", "dead-code", "architecture", "audit", "review"]


def confined(project: Project, *words: str) -> Json:
    return ask(*words, cwd=project.root, preexec_fn=confine)


def skipped(project: Project) -> dict[str, str]:
    status = confined(project, "status", "--limit", "100")
    return {each["path"]: each["cause"] for each in status["skipped"]}


def called(project: Project) -> set[str]:
    done = run("export", "calls", cwd=project.root, preexec_fn=confine)
    assert (done.returncode, done.stderr) == (0, "")
    return {"{path} {name}".format(**json.loads(line)) for line in done.stdout.splitlines()}


def analyse(project: Project) -> None:
    """All is new to the review, as nothing is committed."""
    project.git("init", "-q")
    for verb in ANALYSES:
        confined(project, verb)


def nested(extension: str, depth: int) -> dict[str, str]:
    return {
        f"{name}/a.{extension}": LANGUAGES[extension].returning(
            f"{left * depth}f(a){right * depth}"
        )
        for name, (left, right) in NESTINGS.items()
    }


@pytest.mark.parametrize("extension", LANGUAGES)
def test_deep_nesting_is_refused(project: Project, extension: str) -> None:
    files = nested(extension, 20_000)
    project.write(files | GOOD)
    assert skipped(project) == dict.fromkeys(files, "nested deeper than the limit of 4000")
    assert called(project) == {"good.py one"}


@pytest.mark.parametrize("extension", LANGUAGES)
def test_nesting_just_within_the_limit_is_analysed(project: Project, extension: str) -> None:
    """A call is two levels."""
    files = nested(extension, 1950)
    project.write(files)
    assert called(project) == {f"{name} f" for name in files}
    analyse(project)


def test_deep_blocks_and_manifests_are_refused(project: Project) -> None:
    blocks = "if (a) {" * 20_000 + "}" * 20_000
    lists = "[" * 20_000 + "]" * 20_000
    files = {
        f"a.{extension}": language.returning(f"a; {blocks}")
        for extension, language in LANGUAGES.items()
    }
    files["a.py"] = "".join(" " * depth + "if a:\n" for depth in range(2000))
    files |= dict.fromkeys(["Cargo.toml", "pyproject.toml"], f"a = {lists}\n")
    files |= dict.fromkeys(["package.json", "tsconfig.json"], f'{{"a": {lists}}}')
    project.write(files)
    causes = skipped(project)
    assert {name for name in causes if "deeper than the limit of" in causes[name]} == set(files)


@pytest.mark.parametrize("extension", LANGUAGES)
def test_a_dense_line_of_10_mb_is_refused(project: Project, extension: str) -> None:
    project.write({f"a.{extension}": LANGUAGES[extension].returning(f"f({'1,' * 5_000_000}1)")})
    assert skipped(project) == {
        f"a.{extension}": "more words and punctuation marks than the limit of 4000000"
    }


@pytest.mark.parametrize("extension", LANGUAGES)
def test_a_line_of_10_mb_is_indexed(project: Project, extension: str) -> None:
    language, padding = LANGUAGES[extension], "x" * 960
    line = "".join(language.function % (f"f{n}", f"f0({padding})") for n in range(10_000))
    project.write({f"a.{extension}": language.file % line})
    assert confined(project, "callers", "f0")["total"] == 10_000


def test_many_workers_share_one_memory_budget(project: Project) -> None:
    def on_two_processors() -> None:
        """The limit on data counts each thread's stack, used or not."""
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        confine()

    project.write({f"dense{n}.js": f"var v{n} = [{'f(1),' * 190_000}];" for n in range(12)})
    project.write({f"small{n}.py": f"def f{n}(): pass\n" for n in range(600)})
    project.write({".codegraph-ls.json": '{"maxWorkers": 128}'})
    done = run("index", cwd=project.root, preexec_fn=on_two_processors)
    assert done.returncode == 0 and "0 skipped" in done.stdout, done.stderr


def test_a_file_past_the_size_limit_is_not_read(project: Project) -> None:
    project.write({"a.py": "", **GOOD})
    os.truncate(project.root / "a.py", 8 << 30)
    assert skipped(project) == {
        "a.py": f"{8 << 30} bytes is over the limit of 10485760 (maxFileBytes)"
    }
    analyse(project)


def test_too_many_files_are_refused(project: Project) -> None:
    project.write({".codegraph-ls.json": '{"maxFiles": 7}'})
    project.write({f"a.{extension}": "" for extension in LANGUAGES})
    done = run("index", cwd=project.root, preexec_fn=confine)
    assert done.returncode == 1 and "more than 7" in done.stderr and "maxFiles" in done.stderr


@pytest.mark.parametrize("in_git", [False, True])
def test_links_and_pipes_are_named_and_not_opened(project: Project, in_git: bool) -> None:
    sources = [f"x.{extension}" for extension in LANGUAGES] + ["go.mod", "tsconfig.json"]
    project.write(GOOD | dict.fromkeys(sources, "") | {"loops/.keep": ""})
    if in_git:
        project.commit()
    for name in [*sources, "README.md", "script", "loops/.gitignore"]:
        (project.root / name).unlink(missing_ok=True)
        os.mkfifo(project.root / name)
    for name, target in {"up": "..", "a.py": "b.py", "b.py": "a.py", "a.md": "a.md"}.items():
        (project.root / "loops" / name).symlink_to(target)
    assert skipped(project) == dict.fromkeys(sources, "not a regular file") | dict.fromkeys(
        ["loops/a.py", "loops/b.py"], "a symbolic link, which is not followed"
    )
    assert called(project) == {"good.py one"}
    confined(project, "project-load")
    for verb in ANALYSES if in_git else []:
        confined(project, verb)


def test_cycles_end(project: Project, start: Starter) -> None:
    files = unpack(Path(__file__).parent / "cycles.txt")
    probing = [name for name, text in files.items() if "probe" in text]
    project.write(files)
    assert len(probing) == len(LANGUAGES) and skipped(project) == {}
    assert called(project) >= {f"{name} reached" for name in probing}
    analyse(project)

    client = start({})
    for name in probing:
        for line, text in enumerate(files[name].splitlines()):
            for column in range(0, len(text), 2):
                for feature in "hover", "typeDefinition", "implementation":
                    client.about(feature, name, position={"line": line, "character": column})


@pytest.mark.parametrize("extension", LANGUAGES)
def test_a_chain_of_20_000_types_or_calls_ends(project: Project, extension: str) -> None:
    language, count = LANGUAGES[extension], 20_000
    types = "".join(language.heir.format(name=f"T{n + 1}", base=f"T{n}") for n in range(count))
    calls = "".join(language.function % (f"f{n}", f"f{(n + 1) % count}(a)") for n in range(count))
    project.write({f"a.{extension}": language.file % (types + calls)})
    assert confined(project, "callers", "f0")["total"] == 1
    for words in ["impact", "f0"], ["findings"], ["dead-code"], ["architecture"]:
        confined(project, *words)
