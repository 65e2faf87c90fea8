"""Installed dependencies: where they are found, what they tell, and what they leave alone."""
import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from daemons import ask, run
from lsp_client import Client, Json, Starter
from project import Project


class Sample(NamedTuple):
    """A library whose `wrap` gives a Box of its argument, and a project that calls through it."""

    own: dict[str, str]
    main: str
    library: str  # Its file, from the project's root.
    text: str
    beside: dict[str, str]

    def installed(self) -> dict[str, str]:
        return {self.library: self.text} | self.beside

    def files(self) -> dict[str, str]:
        return self.own | self.installed()


TYPESCRIPT = Sample(
    {
        ".gitignore": "node_modules\n",
        "main.ts": """
            import { wrap } from "boxes"
            class Row { Save() {} }
            export function use() { wrap(new Row()).Open().Save() }
            """,
        "main.test.ts": 'import { use } from "./main"\nit("uses", () => use())\n',
    },
    "main.ts",
    "node_modules/boxes/index.d.ts",
    """
    export declare class Box<T> { Open(): T }
    /** Packs a value. */
    export declare function wrap<T>(value: T): Box<T>
    """,
    {"node_modules/boxes/package.json": "{}"},
)

PYTHON = Sample(
    {
        ".venv/pyvenv.cfg": "",
        "main.py": """
            from boxes import wrap
            class Row:
                def Save(self): ...
            def use(): wrap(Row()).Open().Save()
            """,
        "test_main.py": "from main import use\ndef test_use(): use()\n",
    },
    "main.py",
    ".venv/lib/python3.12/site-packages/boxes/__init__.py",
    '''
    class Box[T]:
        def Open(self) -> T: ...
    def wrap[T](value: T) -> Box[T]:
        """Packs a value."""
    ''',
    {},
)

GO_MAIN = """
    package app
    import "a.com/boxes"
    type Row struct{}
    func (Row) Save() {}
    func use() { boxes.Wrap(Row{}).Open().Save() }
    """

GO = Sample(
    {
        "go.mod": "module app\nrequire a.com/boxes v1.0.0\n",
        "main.go": GO_MAIN,
        "main_test.go": 'package app\nimport "testing"\nfunc TestUse(t *testing.T) { use() }\n',
    },
    "main.go",
    "../home/go/pkg/mod/a.com/boxes@v1.0.0/boxes.go",
    """
    package boxes
    type Box[T any] struct{ value T }
    func (b Box[T]) Open() T { return b.value }
    // Packs a value.
    func Wrap[T any](value T) Box[T] { return Box[T]{value} }
    """,
    {},
)

VENDORED = GO._replace(
    library="vendor/a.com/boxes/boxes.go", beside={"vendor/modules.txt": "# a.com/boxes v1.0.0\n"}
)

SAMPLES = {"typescript": TYPESCRIPT, "python": PYTHON, "go": GO, "vendored": VENDORED}
each_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def wrap_of(sample: Sample) -> str:
    return "Wrap" if sample.main.endswith(".go") else "wrap"


def calls(project: Project, *options: str) -> list[tuple[str, int]]:
    """The name and the target's line of each call of the project that is more than a guess."""
    edges = map(json.loads, run("export", "calls", "--root", project.root, *options).stdout.split())
    return [
        (each["name"], each["targetLine"]) for each in edges if each["confidence"] != "possible"
    ]


def flows(project: Project, *options: str) -> bool:
    return "Save" in dict(calls(project, *options))


def status(project: Project, *options: str) -> Json:
    return ask("status", "--root", project.root, *options)


def defined_in(client: Client, name: str, marked: str) -> list[str]:
    return [place.split(":")[0] for place in client.places("definition", name, marked)]


# What they tell.


@each_sample
def test_types_flow_through_a_dependency_only_if_it_is_read(
    project: Project, sample: Sample
) -> None:
    project.write(sample.own)
    alone = calls(project)
    assert "dependencyFiles" not in status(project) and not flows(project)
    project.write(sample.installed())
    assert flows(project) and status(project)["dependencyFiles"] == 1
    assert calls(project, "--no-dependencies") == alone


@each_sample
def test_editor_navigates_into_a_dependency_and_back(start: Starter, sample: Sample) -> None:
    client, wrap = start(sample.files()), wrap_of(sample)
    assert defined_in(client, sample.main, f"{wrap}(") == [sample.library]
    assert "Packs a value." in client.hover(sample.main, f"{wrap}(")

    (item,) = client.ask("textDocument/prepareCallHierarchy", client.at(sample.main, f"{wrap}("))
    incoming = client.ask("callHierarchy/incomingCalls", {"item": item})
    assert [each["from"]["name"] for each in incoming] == ["use"]

    client.open(sample.library)
    uses = client.references(sample.library, "Open", declaration=False)
    assert [place.split(":")[0] for place in uses] == [sample.main]
    assert "Box" in client.outline(sample.library)
    assert client.ask("workspace/symbol", {"query": "Box"}) == []
    assert defined_in(client, sample.main, ".‸Save()\n" if sample is PYTHON else ").‸Save") == [
        sample.main
    ]


@each_sample
def test_verbs_take_the_symbol_of_a_dependency(project: Project, sample: Sample) -> None:
    project.write(sample.files())
    wrap = f"boxes.{wrap_of(sample)}"

    def said(*args: str) -> str:
        done = run(*args, "--root", project.root)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert "1 call from 1 caller" in said("callers", wrap)
    assert f"{sample.main}:" in said("impact", wrap)
    assert "1 path" in said("trace", "use", wrap)
    assert "1 of 1" in said("tests", wrap)
    assert "Box" in said("node", wrap)
    explained = said("explain", wrap)
    assert "fan-in 1" in explained and "no test" not in explained and "cyclomatic" not in explained
    assert "dead" not in said("explain", "Box.Open") + said("explain", "Box")


@each_sample
def test_dependencies_stay_out_of_search_and_counts(project: Project, sample: Sample) -> None:
    project.write(sample.own)
    before = status(project)
    project.write(sample.installed())
    after = status(project)
    assert (after["files"], after["symbols"]) == (before["files"], before["symbols"])
    for verb in (["search", "Box"], ["files"], ["dead-code"], ["audit"], ["overview"]):
        assert "boxes" not in run(*verb, "--root", project.root).stdout


@each_sample
def test_each_answer_follows_what_is_installed(start: Starter, sample: Sample) -> None:
    client = start(sample.own)
    project = client.project

    def answer() -> bool:
        live = client.ask("codegraph/status", {})
        cold = status(project, "--index-store", str(project.root.parent / "cold"))
        shutil.rmtree(project.root.parent / "cold")
        for key in ("files", "calls", "unresolvedCalls", "dependencyFiles"):
            assert live.get(key) == cold.get(key)
        return defined_in(client, sample.main, "Open().‸Save") == [sample.main] and flows(project)

    assert not answer()
    project.write(sample.installed())
    assert answer()
    project.write({sample.library: sample.text.replace("Open", "Shut")})
    assert not answer()
    project.write(sample.installed())
    assert answer()
    shutil.rmtree((project.root / sample.library).parent)
    assert not answer()


@each_sample
def test_unsaved_import_loads_a_dependency(start: Starter, sample: Sample) -> None:
    client = start(sample.files())
    text = client.text(sample.main)
    client.project.write({sample.main: "\n"})
    assert "dependencyFiles" not in client.ask("codegraph/status", {})
    client.open(sample.main, text)
    assert defined_in(client, sample.main, "Open") == [sample.library]
    client.close(sample.main)
    assert "dependencyFiles" not in client.ask("codegraph/status", {})


@each_sample
def test_second_project_parses_none_of_the_shared_files(
    project: Project, tmp_path: Path, sample: Sample
) -> None:
    second = Project(tmp_path / "second")
    project.write(sample.files())
    second.write(sample.files())
    assert status(project)["work"]["dependencyFilesParsed"] == 1
    again = status(second)
    assert (again["dependencyFiles"], again["work"]["dependencyFilesParsed"]) == (1, 0)
    assert flows(second)


def test_many_files_are_watched(start: Starter) -> None:
    parts = {f"node_modules/boxes/p{nth}.d.ts": "export {}\n" for nth in range(300)}
    exports = "".join(f'export * from "./p{nth}"\n' for nth in range(300))
    client = start(TYPESCRIPT.files() | parts | {TYPESCRIPT.library: exports})
    for _ in range(2):
        assert defined_in(client, "main.ts", "wrap(") == []
    client.project.write({"node_modules/boxes/p150.d.ts": TYPESCRIPT.text})
    assert defined_in(client, "main.ts", "wrap(") == ["node_modules/boxes/p150.d.ts"]


# What may be read.


@each_sample
def test_link_that_leaves_the_root_is_refused(
    project: Project, tmp_path: Path, sample: Sample
) -> None:
    project.write(sample.files())
    assert flows(project)
    package = (project.root / sample.library).parent
    package.rename(tmp_path / "elsewhere")
    package.symlink_to(tmp_path / "elsewhere")
    assert not flows(project) and "dependencyFiles" not in status(project)


@pytest.mark.parametrize(
    "sample, key, inside",
    [
        (PYTHON, "pythonEnvironment", "lib/python3.12/site-packages/boxes/__init__.py"),
        (GO, "goModuleCache", "a.com/boxes@v1.0.0/boxes.go"),
        (GO, "goPath", "pkg/mod/a.com/boxes@v1.0.0/boxes.go"),
    ],
)
def test_only_the_user_names_a_folder_of_dependencies(
    project: Project, tmp_path: Path, sample: Sample, key: str, inside: str
) -> None:
    setting = json.dumps({key: str(tmp_path / "elsewhere")})
    project.write(sample.own | {f"../elsewhere/{inside}": sample.text})
    project.write({".codegraph-ls.json": setting})
    assert not flows(project)
    project.write({"../home/.config/codegraph-ls/config.json": setting})
    assert flows(project)


def test_manifest_leads_nowhere_else(project: Project) -> None:
    project.write(TYPESCRIPT.own | {"../types.d.ts": TYPESCRIPT.text, "../boxes/boxes.go": GO.text})
    project.write({"node_modules/boxes/package.json": '{"types": "../../../types.d.ts"}'})
    project.write(GO.files() | {"go.mod": GO.own["go.mod"] + "replace a.com/boxes => ../boxes\n"})
    assert not flows(project) and "dependencyFiles" not in status(project)


# JavaScript and TypeScript.

DECLARED = "export declare function wrap(): void\n"
AMBIENT = 'declare module "%s" { export function wrap(): void }\n'


@pytest.mark.parametrize(
    "specifier, manifest, found, others",
    [
        ("a", {"types": "t.d.ts", "main": "m.js"}, "a/t.d.ts", ["a/m.d.ts"]),
        ("a", {"typings": "lib/t"}, "a/lib/t.d.ts", ["a/index.d.ts"]),
        ("a", {"main": "lib/m.js"}, "a/lib/m.d.ts", ["a/lib/m.js", "a/lib/m.ts"]),
        ("a", {"exports": {"require": "./r.cjs", "import": "./i.mjs"}}, "a/i.d.mts", ["a/r.d.cts"]),
        ("a", {"exports": {"types": "./t.d.ts", "default": "./m.js"}}, "a/t.d.ts", ["a/m.d.ts"]),
        ("a/b", {"exports": {"./*": "./dist/*.js"}}, "a/dist/b.d.ts", ["a/b.d.ts"]),
        ("a/b", {}, "a/b/index.d.ts", ["a/index.d.ts"]),
        (
            "a",
            {"types": "t.d.ts", "typesVersions": {"<4": {"*": ["old/*"]}, "*": {"*": ["new/*"]}}},
            "a/new/t.d.ts",
            ["a/t.d.ts", "a/old/t.d.ts"],
        ),
        ("a", {"main": "m.js"}, "@types/a/index.d.ts", ["a/m.js"]),
        ("@s/a/b", {}, "@types/s__a/b.d.ts", ["@types/a/b.d.ts"]),
    ],
)
def test_package_gives_its_declaration_file(
    start: Starter, specifier: str, manifest: Json, found: str, others: list[str]
) -> None:
    client = start(
        {f"node_modules/{name}": DECLARED for name in [found, *others]}
        | {"node_modules/a/package.json": json.dumps(manifest), "node_modules/.modules.yaml": ""}
        | {"main.ts": f'import {{ wrap }} from "{specifier}"\nwrap()\n'}
    )
    assert defined_in(client, "main.ts", "wrap()") == [f"node_modules/{found}"]
    now = client.ask("codegraph/status", {})
    assert (now["files"], now["dependencyFiles"]) == (1, 1)


def test_ambient_modules_and_references(start: Starter) -> None:
    client = start(
        {
            ".gitignore": "node_modules\n",
            "node_modules/@types/node/fs.d.ts": AMBIENT % "fs"
            + 'declare module "node:fs" { export * from "fs" }\n',
            "node_modules/@types/node/net.d.ts": AMBIENT % "net",
            "node_modules/host/index.d.ts": '/// <reference path="more.d.ts" />\n',
            "node_modules/host/more.d.ts": AMBIENT % "host:api",
            "node_modules/both/index.d.ts": AMBIENT % "other" + AMBIENT % "both",
            "env.d.ts": '/// <reference types="host" />\n',
            "main.ts": """
                import fs from "node:fs"
                import * as api from "host:api"
                import * as both from "both"
                fs.wrap(); api.wrap(); both.wrap()
                """,
        }
    )
    assert defined_in(client, "main.ts", "fs.‸wrap") == ["node_modules/@types/node/fs.d.ts"]
    assert defined_in(client, "main.ts", "api.‸wrap") == ["node_modules/host/more.d.ts"]
    assert defined_in(client, "main.ts", "both.‸wrap") == []
    assert client.ask("codegraph/status", {})["dependencyFiles"] == 4


def test_a_package_that_imports_a_framework_is_read(start: Starter) -> None:
    client = start(
        {
            ".gitignore": "node_modules\n",
            "node_modules/hooks/index.d.ts": """
                import { ReactNode } from "react"
                export interface Rendered<T> { result: { current: T }; node: ReactNode }
                export function render<T>(hook: () => T): Rendered<T>
                """,
            "main.ts": """
                import { render } from "hooks"
                class Counter { add() {} }
                class Basket { add() {} }
                render(() => new Basket()).result.current.add()
                """,
        }
    )
    assert defined_in(client, "main.ts", "‸render(") == ["node_modules/hooks/index.d.ts"]
    assert client.places("definition", "main.ts", "current.‸add") == ["main.ts:3:add"]


def test_links_of_pnpm_and_of_workspaces(project: Project, client: Client) -> None:
    store = "node_modules/.pnpm/%s/node_modules/%s"
    project.write(
        {
            ".gitignore": "node_modules\ndist\n",
            store % ("a@1", "a/index.d.ts"): 'export * from "b"\n',
            store % ("b@1", "b/index.d.ts"): DECLARED,
            store % ("b@2", "b/index.d.ts"): DECLARED,
            "lib/dist/index.d.ts": DECLARED,
            "lib/package.json": '{"types": "dist/index.d.ts"}',
            "app/package.json": "{}",
            "app/main.ts": 'import * as a from "a"\nimport * as c from "c"\na.wrap(); c.wrap()\n',
        }
    )

    def link(name: str, target: str) -> None:
        (project.root / name).parent.mkdir(exist_ok=True)
        (project.root / name).unlink(missing_ok=True)
        (project.root / name).symlink_to(project.root / target)

    link("app/node_modules/a", store % ("a@1", "a"))
    link("node_modules/c", "lib")
    link(store % ("a@1", "b"), store % ("b@1", "b"))
    client.initialize()
    assert defined_in(client, "app/main.ts", "a.‸wrap") == [store % ("b@1", "b/index.d.ts")]
    assert defined_in(client, "app/main.ts", "c.‸wrap") == []
    link(store % ("a@1", "b"), store % ("b@2", "b"))
    assert defined_in(client, "app/main.ts", "a.‸wrap") == [store % ("b@2", "b/index.d.ts")]


def test_packages_may_be_hoisted_above_the_root(project: Project) -> None:
    project.write(TYPESCRIPT.own | {f"../{TYPESCRIPT.library}": TYPESCRIPT.text})
    assert flows(project)


@pytest.mark.parametrize(
    "use, reaches",
    [
        ("lib.memo(() => new Row()).Save()", True),
        ("lib.state(new Row())[0].Save()", True),
        ("lib().on<Row>(row => row.Save())", True),
        ("class Rows extends lib.Base<Row> { f() { this.first().Save() } }", True),
        ("lib.query<Row>({}).Save()", True),
        ("lib.query({ load: () => new Row() }).Save()", True),
        ("lib.query({ load: () => new Row(), select: unknown }).Save()", False),
        ("lib.query({ load: () => new Row(), ...unknown }).Save()", False),
        ("lib.unwrap(new Row()).Save()", False),
        ("lib.describe(new Row()).Save()", False),
    ],
)
def test_type_flows_or_is_unknown(project: Project, use: str, reaches: bool) -> None:
    project.write(
        TYPESCRIPT.own
        | {
            "main.ts": f'import lib from "boxes"\nclass Row {{ Save() {{}} }}\n{use}\n',
            TYPESCRIPT.library: """
                export = lib
                declare function lib(): { on: Listen }
                interface Listen {
                    <Name extends string, T = any>(handler: (value: T) => void): void
                    <T>(handler: (value: T) => void): void
                }
                interface Options<T, D> { load?: () => T; select?: (loaded: T) => D }
                declare namespace lib {
                    function memo<T>(make: () => T): T
                    function state<S>(first: S | (() => S)): [S, (next: S) => void]
                    function query<T = unknown, D = T>(options: Options<T, D>): D
                    function unwrap<T>(value: T): T extends { Save(): infer R } ? R : T
                    function describe<T>(value: T): { [K in keyof T]: () => string }
                    class Base<T> { first(): T }
                }
                """,
        }
    )
    assert flows(project) == reaches and status(project)["dependencyFiles"] == 1


def test_renamed_export_hides_its_namesake_and_overloads_are_one(start: Starter) -> None:
    library = """
        declare function wrap(): void
        declare function wrap$1(a: string): void
        declare function wrap$1(a: string, b: string): void
        export { wrap$1 as wrap }
        """
    main = 'import { wrap } from "boxes"\nwrap("a")\nwrap("a", "b")\n'
    client = start(TYPESCRIPT.own | {TYPESCRIPT.library: library, "main.ts": main})
    for call in ('wrap("a")', 'wrap("a", '):
        assert client.places("definition", "main.ts", call) == [f"{TYPESCRIPT.library}:2:wrap$1"]


def test_call_stays_unresolved_only_if_it_may_come_back(project: Project) -> None:
    project.write(
        {
            ".gitignore": "node_modules\n",
            "node_modules/a/index.d.ts": """
                export declare const events: { [K in "Save"]: () => void }
                export declare function current(): Store
                export interface Store { Save(): void }
                export declare class Job { run(): Job; stop(): void }
                export declare function next(): Job
                """,
            "main.ts": """
                import { events, current, next, Job } from "a"
                export class Disk { Save() {} }
                events.Save()
                current().Save()
                export class Backup extends Job { run() { return this } }
                next().run().stop()
                """,
        }
    )
    assert status(project)["unresolvedCalls"] == 2
    assert status(project, "--no-dependencies")["unresolvedCalls"] == 3


# Go.

CACHE = "../home/go/pkg/mod"


@pytest.mark.parametrize(
    "manifests, folder",
    [
        (
            {"go.mod": "module app\nrequire (\n\ta.com/boxes v1.2.0 // indirect\n)\n"},
            "a.com/boxes@v1.2.0",
        ),
        ({"go.mod": "module app\nrequire a.com v1.0.0\n"}, "a.com@v1.0.0/boxes"),
        (
            {"go.mod": GO.own["go.mod"] + "replace a.com/boxes => b.com/Fork v2.0.0\n"},
            "b.com/!fork@v2.0.0",
        ),
        (
            {"go.mod": GO.own["go.mod"] + "replace a.com/boxes v0.1.0 => b.com/Fork v2.0.0\n"},
            "a.com/boxes@v1.0.0",
        ),
        (
            {
                "go.mod": "module app\nrequire a.com/boxes v1.9.0\n",
                "tool/go.mod": "module tool\nrequire a.com/boxes v1.10.0\n",
                "go.work": "use (\n.\n./tool\n)\n",
            },
            "a.com/boxes@v1.10.0",
        ),
    ],
)
def test_manifests_choose_the_version(
    start: Starter, manifests: dict[str, str], folder: str
) -> None:
    folders = ["a.com/boxes@v1.0.0", "a.com/boxes@v1.9.0", "b.com/!fork@v2.0.0", folder]
    client = start(GO.own | manifests | {f"{CACHE}/{each}/b.go": GO.text for each in folders})
    assert defined_in(client, "main.go", "Wrap") == [f"{CACHE}/{folder}/b.go"]


def test_dependency_loads_what_it_declares_in_the_version_of_the_project(start: Starter) -> None:
    boxes = f"{CACHE}/a.com/boxes@v1.0.0"
    manifest = "module app\nrequire (\na.com/boxes v1.0.0\na.com/lid v1.1.0\na.com/glue v1.0.0\n)\n"
    lid = "package lid\ntype Lid struct{}\nfunc (Lid) Open() {}\n"
    client = start(
        {
            "api/go.mod": manifest,
            "api/main.go": 'package app\nimport "a.com/boxes"\nfunc f() { pack.Wrap().Open() }\n',
            "admin/go.mod": "module admin\nrequire a.com/lid v1.0.0\n",
            f"{boxes}/a.go": "//go:build windows\n\npackage pack\nfunc Wrap() {}\n",
            f"{boxes}/b.go": """
                package pack
                import ("a.com/glue"; "a.com/lid")
                var table = []string{glue.Name, "}"}
                func mix(with glue.Pot) {}
                func Wrap() lid.Lid { glue.Stick(); return lid.Lid{} }
                """,
            f"{boxes}/b_darwin.go": "package pack\nfunc Wrap() {}\n",
            f"{boxes}/b_test.go": "package pack\n",
            f"{CACHE}/a.com/glue@v1.0.0/glue.go": "package glue\n",
        }
        | {f"{CACHE}/a.com/lid@v1.{minor}.0/lid.go": lid for minor in range(3)}
    )
    assert defined_in(client, "api/main.go", "Open") == [f"{CACHE}/a.com/lid@v1.1.0/lid.go"]
    assert client.ask("codegraph/status", {})["dependencyFiles"] == 3
    client.project.write({"api/go.mod": manifest.replace("v1.1.0", "v1.2.0")})
    assert defined_in(client, "api/main.go", "Open") == [f"{CACHE}/a.com/lid@v1.2.0/lid.go"]


def test_vendor_is_the_projects_until_it_has_a_list(start: Starter) -> None:
    client = start(VENDORED.own | {VENDORED.library: VENDORED.text})
    assert client.ask("codegraph/status", {})["files"] == 3
    client.project.write(VENDORED.beside)
    assert client.ask("codegraph/status", {})["files"] == 2
    assert defined_in(client, "main.go", "Wrap") == [VENDORED.library]
    (client.project.root / "vendor/modules.txt").unlink()
    assert client.ask("codegraph/status", {})["files"] == 3


def test_review_passes_over_a_vendored_change(project: Project) -> None:
    project.write(
        VENDORED.files() | {"vendor/a.com/boxes/old.go": "package boxes\nfunc Old() {}\n"}
    )
    project.commit()
    (project.root / "vendor/a.com/boxes/old.go").unlink()
    project.write({VENDORED.library: GO.text + "func New() {}\n"})
    project.write({"main.go": GO_MAIN.replace("Save() {}", "Save(force bool) {}")})
    review = ask("review", "--root", project.root)
    assert [each["path"] for each in review["files"] if each["source"]] == ["main.go"]
    assert [each["path"] for each in review["brokenCallers"]] == ["main.go"]
