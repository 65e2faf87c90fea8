"""The commands that `tests` prints, given to the real runners.

In each project, a test calls `some` or `other`, which append its name to the file $RAN.
"""
import json
import os
import shutil
import subprocess
from itertools import cycle
from pathlib import Path
from textwrap import dedent
from typing import Iterator

import pytest
from daemons import ask
from lsp_client import Json
from project import Project, unpack

JAVASCRIPT = ["Jest", "Vitest", "Mocha"]
SECONDS = 180

# Were a shell to read any of these as code, it would make the file $MARKER.
ODD_NAMES = [
    "a'; touch $MARKER; '",
    'b"; touch $MARKER; "',
    "c$(touch $MARKER)",
    "d`touch $MARKER`",
    "e\ntouch $MARKER\n",
    "--f",
    "g, (h) *",
]

# Jest, Vitest and Gradle themselves cannot work in a folder with a line break in its name.
ODD_FOLDER = "-" + "".join(name for name in ODD_NAMES if "\n" not in name)


@pytest.fixture(scope="module")
def caches(tmp_path_factory: pytest.TempPathFactory) -> Iterator[dict[str, str]]:
    """The variables that keep the runners offline and their files in a folder of the tests."""
    home = tmp_path_factory.mktemp("caches")
    mirror = "<id>debian</id><mirrorOf>*</mirrorOf><url>file:///usr/share/maven-repo</url>"
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    Project(home).write({
        ".m2/settings.xml": f"<settings><mirrors><mirror>{mirror}</mirror></mirrors></settings>",
        "gradle/gradle.properties": "org.gradle.daemon.idletimeout=120000\n",
    })  # fmt: skip
    variables = {
        "JAVA_TOOL_OPTIONS": f"-Duser.home={home} {quick_start}",
        "GRADLE_USER_HOME": f"{home}/gradle",
        "GOCACHE": f"{home}/go",
        "GOFLAGS": "-count=1 -vet=off",
        "GOPROXY": "off",
        "CARGO_NET_OFFLINE": "true",
        "npm_config_offline": "true",
        "npm_config_update_notifier": "false",
    }
    yield variables
    if (home / "gradle/daemon").exists():
        subprocess.run(["gradle", "--stop"], env=os.environ | variables, capture_output=True)


@pytest.fixture(autouse=True)
def environment(caches: dict[str, str], tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name, value in {**caches, "RAN": tmp_path / "ran", "MARKER": tmp_path / "marker"}.items():
        monkeypatch.setenv(name, str(value))


def sample(name: str) -> dict[str, str]:
    return unpack(Path(__file__).parent / f"projects/{name}.txt")


def set_up(project: Project, runner: str, folder: str = ODD_FOLDER) -> Project:
    """Writes the runner's sample into a folder of the project."""
    inner, name = Project(project.root / folder), runner.split()[0].lower()
    if runner in JAVASCRIPT:
        inner.write(sample("javascript"))
        inner.write({"package.json": json.dumps({"devDependencies": {name: "*"}})})
        modules = next(path for path in os.environ["NODE_PATH"].split(":") if f"/{name}@" in path)
        (inner.root / "node_modules").symlink_to(modules)
    else:
        inner.write(sample(name))
    if runner in ("Jest", "Vitest"):
        inner.write(sample("tables"))
    if runner == "Vitest":
        inner.write({"vitest.config.mjs": "export default {test: {globals: true, isolate: false}}"})
    if runner in ("Maven", "Gradle"):
        inner.write(sample("java"))
    return inner


def answer(project: Project, runner: str) -> Json:
    return ask("tests", "Some" if runner == "go test" else "some", cwd=project.root)


def run_tests(project: Project, runner: str, wider: bool = False) -> list[str]:
    """Runs the commands for `some`, and gives the names that the tests wrote."""
    found, log = answer(project, runner), Path(os.environ["RAN"])
    assert found["withoutCommand"] == []
    assert {each["runner"] for each in found["commands"]} == {runner}
    assert any(each["wider"] for each in found["commands"]) == wider
    log.write_text("")
    for each in found["commands"]:
        print(each["command"])
        shell = ["sh", "-c", each["command"]]
        done = subprocess.run(shell, cwd=project.root, stdin=subprocess.DEVNULL, timeout=SECONDS)
        assert not Path(os.environ["MARKER"]).exists()
        assert done.returncode == 0
    return sorted(log.read_text().split())


IN_JAVASCRIPT = """add regex part_a inner_a whole_a whole_b row1 row2 in_computed unwritten
    mixed_computed mixed_written escaped file_a file_b"""
IN_JAVA = """add row1 row2 inner_a whole_a deep_a file_a file_inner second shared old_a
    old_row old_row_apart"""  # JUnit 4's runners name their tests, so such a class runs whole.
CHOSEN = {
    "pytest": """add row1 row2 part_a inner_a whole_a whole_b checks_a shared_bare shared_own own
        file_a file_b own_inner brackets beside_brackets""",
    "Django": "part_a whole_a whole_b shared file_a",
    **dict.fromkeys(["Jest", "Vitest"], IN_JAVASCRIPT + " each1 each2 suite1 suite2 same1 same2"),
    "Mocha": IN_JAVASCRIPT,
    "go test": "add row1 row2 seed example method inner outer",
    "Cargo": "add raw in_raw moved inner_add panics first common example listed"
    " doctest made row",
    "Maven": IN_JAVA,
    "Gradle": IN_JAVA,
}


@pytest.mark.parametrize("runner", CHOSEN)
def test_the_chosen_tests_run_and_no_others(project: Project, runner: str) -> None:
    set_up(project, runner)
    assert run_tests(project, runner) == sorted(CHOSEN[runner].split())


def file_of_tests(runner: str, folder: str, stem: str, marks: dict[str, str]) -> dict[str, str]:
    """A file beside a sample's own. `marks` gives each test's name and the function it calls."""
    up = "../" * (folder.count("/") + 2)
    javascript = (
        f"test/{folder}/{stem}.test.js",
        f"const {{ some, other }} = require('{up}marks.js');\n",
        "it('{name}', () => {mark}('{name}'));\n",
        "",
    )
    java = (
        f"core/src/test/java/{folder}/{stem}.java",
        f"package {folder.replace('/', '.')};\nclass {stem} {{\n",
        '@org.junit.jupiter.api.Test void {name}() {{ p.Marks.{mark}("{name}"); }}\n',
        "}\n",
    )
    python = (
        f"{folder}/test_{stem}.py",
        "import marks, unittest\nclass Tests(unittest.TestCase):\n",
        "    def test_{name}(self): marks.{mark}('{name}')\n",
        "",
    )
    go = (
        f"{folder}/{stem}_test.go",
        'package p\nimport ("m/marks"; "testing")\n',
        'func Test_{name}(t *testing.T) {{ marks.{Mark}("{name}") }}\n',
        "",
    )
    rust = (
        f"src/{folder}/{stem}.rs",
        "",
        '#[test] fn {name}() {{ marks::{mark}("{name}") }}\n',
        "",
    )
    forms = {"pytest": python, "Django": python, "go test": go, "Cargo": rust}
    path, head, test, tail = javascript if runner in JAVASCRIPT else forms.get(runner, java)
    tests = [test.format(name=name, mark=mark, Mark=mark.title()) for name, mark in marks.items()]
    return {path: head + "".join(tests) + tail}


def declare_modules(inner: Project, runner: str, folder: str, stem: str) -> None:
    """Python and Rust find a file only through each of its folders."""
    parts = [*folder.split("/"), stem]
    for depth, name in enumerate(parts):
        above = "/".join(parts[:depth])
        if runner in ("pytest", "Django") and depth:
            inner.write({f"{above}/__init__.py": ""})
        elif runner == "Cargo":
            path = f"src/{above}/mod.rs" if depth else "src/lib.rs"
            text = inner.read(path) if (inner.root / path).exists() else ""
            inner.write({path: text if f"mod {name};" in text else f"{text}mod {name};\n"})


@pytest.mark.parametrize("runner", ["pytest", "Django", "Mocha", "go test", "Cargo", "Maven"])
def test_many_tests_widen_to_their_files(project: Project, runner: str) -> None:
    """The slower Jest, Vitest and Gradle are given files by the same code as Mocha and Maven."""
    inner = set_up(project, runner, folder="")
    names = [f"{'n' * 60}{i}" for i in range(100)]
    marks = {**dict.fromkeys(names, "some"), "beside": "other"}
    inner.write(file_of_tests(runner, "many", "Many", marks))
    inner.write(file_of_tests(runner, "far", "FarTest", {"far": "other"}))
    declare_modules(inner, runner, "many", "Many")
    declare_modules(inner, runner, "far", "FarTest")
    ran = set(run_tests(project, runner, wider=True))
    assert ran >= {*marks, *CHOSEN[runner].split()} and "far" not in ran


@pytest.mark.parametrize("runner", CHOSEN)
def test_many_files_widen_to_all(project: Project, runner: str) -> None:
    """The files lie where pytest and Mocha do not look by default, with names that Maven skips."""
    inner = set_up(project, runner, folder="")
    names = [f"f{i}" for i in range(8)]
    for name in names:
        folder = "/".join(["d" * 200] * 4 + [name])
        inner.write(file_of_tests(runner, folder, "Check", {name: "some"}))
        declare_modules(inner, runner, folder, "Check")
    assert all(len(each["command"]) < 500 for each in answer(project, runner)["commands"])
    assert set(run_tests(project, runner, wider=True)) >= {*names, *CHOSEN[runner].split()}


@pytest.mark.parametrize("runner", ["pytest", "Django"])
def test_odd_names_of_python_files_stay_text(project: Project, runner: str) -> None:
    inner = set_up(project, runner, folder="".join(ODD_NAMES))
    names = [f"odd{i}" for i in range(len(ODD_NAMES))]
    for name, odd in zip(names, ODD_NAMES):
        inner.write(file_of_tests(runner, odd, odd, {name: "some"}))
    assert run_tests(project, runner) == sorted(names + CHOSEN[runner].split())


@pytest.mark.parametrize("runner", JAVASCRIPT)
def test_odd_titles_and_file_names_stay_text(project: Project, runner: str) -> None:
    """A title with an escape or a `$` is asked for by its suite, and so runs `beside`."""
    inner = set_up(project, runner)
    shutil.rmtree(inner.root / "test")
    titles = [json.dumps(odd) for odd in ODD_NAMES]
    titles += ["'\"; touch marker; \"'", "\"'; touch marker; '\"", "'`touch marker`'", "`a\nb`"]
    names = [f"odd{i}" for i in range(len(titles))]
    stems = [odd for odd in ODD_NAMES if "\n" not in odd or runner == "Mocha"]
    for name, title, stem in zip(names, titles, cycle(stems)):
        text = f"""
            const {{ some, other }} = require('./marks.js');
            it('apart', () => other('apart'));
            describe('{name}', () => {{
              it(TITLE, () => some('{name}'));
              it('beside', () => other('beside'));
            }});
            """
        inner.write({f"{stem}{name}.test.js": dedent(text).replace("TITLE", title)})
    assert [name for name in run_tests(project, runner) if name != "beside"] == sorted(names)
    assert not (inner.root / "marker").exists()


JAVA_TEST = "class ATest { @Test void a() { some(); } void some() {} }"
PYTHON_TEST = "def some(): pass\ndef test_a(): some()\n"


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (
            {"pom.xml": "<modules><module>b</module></modules>", "a/pom.xml": "",
             "a/src/test/java/ATest.java": JAVA_TEST},
            ["(cd ./a && mvn test '-Dtest=ATest,ATest$*')"],
        ),
        (
            {"pom.xml": "<profiles><modules><module>a</module></modules></profiles>",
             "a/pom.xml": "", "a/src/test/java/ATest.java": JAVA_TEST},
            ["(cd ./a && mvn test '-Dtest=ATest,ATest$*')"],
        ),
        (
            {"gradlew": "", "settings.gradle": "include 'a'", "a/build.gradle": "",
             "a/src/test/java/ATest.java": JAVA_TEST},
            ["(cd ./a && ../gradlew test --tests ATest --tests 'ATest$*')"],
        ),
        ({"build.gradle": "", "src/slowTest/java/ATest.java": JAVA_TEST}, []),
        ({"manage.py": "", "v1.0/tests.py": PYTHON_TEST}, []),
        (
            {"package.json": '{"devDependencies": {"jest-diff": "*", "mocha": "*"}}',
             "a.test.js": "function some() {}\nit('a', () => some());"},
            ["npx --no-install mocha a.test.js"],
        ),
    ],
)  # fmt: skip
def test_the_layout_decides(project: Project, files: dict[str, str], commands: list[str]) -> None:
    """No command is given where it would pass without running the tests."""
    project.write(files)
    found = answer(project, "")
    assert [each["command"] for each in found["commands"]] == commands
    assert bool(found["withoutCommand"]) != bool(commands)
