"""Submodules, nested repositories, linked folders and neighbours are parts of one graph."""
import json
import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from daemons import ask, run
from lsp_client import Client, Json
from project import Project

LIBRARY = {
    "pyproject.toml": '[project]\nname = "money"\n',
    "money/__init__.py": "def convert(amount):\n    return amount\n",
    ".gitignore": "scratch.py\n",
    "scratch.py": "def ignored(): pass\n",
}
SERVICE = {"app.py": "from money import convert\n\ndef pay():\n    convert(1)\n"}
BREAKING = {"money/__init__.py": "def convert(amount, rate):\n    return amount\n"}


def repository(root: Path, files: dict[str, str]) -> Project:
    made = Project(root)
    made.write(files)
    made.commit()
    return made


def add_submodule(outer: Project, origin: Project, path: str) -> Project:
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(origin.root), path)
    outer.commit()
    return Project(outer.root / path)


def callers(project: Project, symbol: str) -> list[str]:
    return [site["path"] for site in ask("callers", symbol, cwd=project.root)["sites"]]


def reviewed(project: Project, *args: str) -> tuple[list[str], list[str]]:
    found = ask("review", *args, cwd=project.root)
    broken = [use["path"] for use in found["brokenCallers"]]
    return [file["path"] for file in found["files"]], broken


def blind_spots(project: Project) -> dict[str, list[str]]:
    spots = ask("status", cwd=project.root).get("blindSpots", [])
    return {spot["kind"]: spot["paths"] for spot in spots}


@pytest.fixture
def service(project: Project) -> Project:
    return repository(project.root, SERVICE)


@pytest.fixture(params=["submodule", "nested", "neighbour"])
def library(
    request: pytest.FixtureRequest,
    service: Project,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> Project:
    if request.param == "nested":
        return repository(service.root / "library", LIBRARY)
    beside = repository(tmp_path / "library", LIBRARY)
    if request.param == "neighbour":
        monkeypatch.setenv("CODEGRAPH_LS_REPOSITORIES", str(beside.root))
        return beside
    inner = add_submodule(service, beside, "library")
    inner.write({"scratch.py": LIBRARY["scratch.py"]})
    return inner


def seen_from(service: Project, library: Project, name: str) -> str:
    return os.path.relpath(library.root / name, service.root)


def test_calls_cross_and_each_has_its_own_ignore_rules(service: Project, library: Project) -> None:
    (service.root / ".git/info/exclude").write_text("extra.py\n")
    library.write({"extra.py": "def extra(): pass\n"})
    assert callers(service, "convert") == ["app.py"]
    assert callers(service, seen_from(service, library, "extra.py:1")) == []
    assert "no symbol" in run("callers", "ignored", cwd=service.root).stderr
    assert blind_spots(service) == {}


def test_a_change_there_breaks_callers_here(service: Project, library: Project) -> None:
    assert reviewed(service) == ([], [])
    library.write(BREAKING)
    assert reviewed(service) == ([seen_from(service, library, "money/__init__.py")], ["app.py"])
    assert reviewed(service, "--staged") == ([], [])


def test_churn_reads_each_history(service: Project, library: Project) -> None:
    for nth in range(3):
        library.write({"money/hot.py": f"def hot(a):\n    if a:\n        return {nth}\n"})
        library.commit()
    found = json.dumps(ask("audit", cwd=service.root))
    assert "2 changes" in found and "hot.py" in found


def test_a_live_graph_equals_a_rebuilt_one(
    service: Project, library: Project, client: Client
) -> None:
    def live() -> list[str]:
        return [
            site["path"] for site in client.ask("codegraph/callers", {"symbol": "rate"})["sites"]
        ]

    client.initialize()
    library.write({"money/rates.py": "def rate(): pass\n"})
    assert live() == []
    for change in (
        {"money/new/use.py": "from money.rates import rate\nrate()\n"},
        {".git-ignored": "", ".gitignore": "new/\n"},
        {".gitignore": ""},
    ):
        library.write(change)
        assert live() == callers(service, "rate")
    assert live() == [seen_from(service, library, "money/new/use.py")]


def test_review_follows_a_submodule_to_its_next_commit(service: Project, tmp_path: Path) -> None:
    inner = add_submodule(service, repository(tmp_path / "library", LIBRARY), "library")
    inner.write(BREAKING)
    inner.commit()
    changed = (["library", "library/money/__init__.py"], ["app.py"])
    assert reviewed(service) == changed
    service.git("add", "-A")
    assert reviewed(service, "--staged") == changed
    service.commit()
    assert (reviewed(service), reviewed(service, "--range", "HEAD")) == (([], []), changed)


def test_a_document_in_a_submodule_is_of_the_outer_graph(
    service: Project, tmp_path: Path, client: Client
) -> None:
    add_submodule(service, repository(tmp_path / "library", LIBRARY), "library")
    client.initialize()
    client.open("library/money/__init__.py")
    found = client.references("library/money/__init__.py", "convert(", declaration=False)
    assert {place.split(":")[0] for place in found} == {"app.py"}


def test_a_commit_that_the_submodule_lacks_is_named(service: Project, tmp_path: Path) -> None:
    add_submodule(service, repository(tmp_path / "library", LIBRARY), "library")
    service.git("update-index", "--cacheinfo", f"160000,{'1' * 40},library")
    service.git("commit", "-m", "elsewhere")
    found = ask("review", "--range", "HEAD", cwd=service.root)
    assert [(file["path"], "lacks" in file["skipped"]) for file in found["files"]] == [
        ("library", True)
    ]
    assert found["brokenCallers"] == []


def test_a_submodule_is_named_until_it_is_checked_out(
    service: Project, tmp_path: Path, client: Client
) -> None:
    add_submodule(service, repository(tmp_path / "library", LIBRARY), "library")
    service.git("submodule", "deinit", "-f", "library")
    client.initialize()
    assert client.ask("codegraph/status")["blindSpots"][0]["kind"] == "submodule"
    assert reviewed(service) == ([], [])
    service.git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
    assert client.ask("codegraph/callers", {"symbol": "convert"})["total"] == 1


def test_a_plain_folder_of_repositories_is_reviewed(project: Project) -> None:
    repository(project.root / "service", SERVICE)
    repository(project.root / "library", LIBRARY).write(BREAKING)
    project.write({"notes.py": "def loose(): pass\n"})
    assert reviewed(project) == (["library/money/__init__.py"], ["service/app.py"])


PACKAGES = {
    "javascript": (
        {"package.json": '{"name": "money"}', "index.js": "export function convert() {}\n"},
        {"package.json": "{}", "app.js": "import { convert } from 'money';\nconvert();\n"},
    ),
    "go": (
        {"go.mod": "module a.example/money\n", "m.go": "package money\nfunc Convert() {}\n"},
        {
            "go.mod": "module s\nrequire a.example/money v1.0.0\n",
            "app.go": 'package s\nimport "a.example/money"\nfunc pay() { money.Convert() }\n',
        },
    ),
    "rust": (
        {"Cargo.toml": '[package]\nname = "money-kit"\n', "src/lib.rs": "pub fn convert() {}\n"},
        {
            "Cargo.toml": '[package]\nname = "s"\n[dependencies]\nmoney-kit = "1"\n',
            "src/main.rs": "fn main() { money_kit::convert() }\n",
        },
    ),
    "relative": (
        {"index.ts": "export function convert() {}\n"},
        {"app.ts": "import { convert } from '../library';\nconvert();\n"},
    ),
    "relative to the root": (
        {"index.ts": "export function convert() {}\n"},
        {"a/app.ts": "import { convert } from '../../library/index';\nconvert();\n"},
    ),
}


@pytest.mark.parametrize("kind", PACKAGES)
def test_neighbours_find_each_other_from_either_root(tmp_path: Path, kind: str) -> None:
    library = repository(tmp_path / "library", PACKAGES[kind][0])
    service = repository(tmp_path / "service", PACKAGES[kind][1])
    both = f"{library.root},{service.root}"
    for root in service.root, library.root:
        found = ask(
            "callers", "Convert" if kind == "go" else "convert", "--repositories", both, cwd=root
        )
        assert [
            (root / site["path"]).resolve().parts[len(tmp_path.parts)] for site in found["sites"]
        ] == ["service"]


def test_a_client_reaches_the_route_next_door(project: Project, tmp_path: Path) -> None:
    project.write({"ui.js": "export function load() { return fetch('/api/orders'); }\n"})
    server = """
        from flask import Flask
        app = Flask(__name__)
        @app.get("/api/orders")
        def orders(): pass
        """
    repository(tmp_path / "api", {"api.py": server})
    assert (
        len(ask("trace", "load", "orders", "--repositories", "../api", cwd=project.root)["paths"])
        == 1
    )


def test_only_the_user_joins_repositories(service: Project, tmp_path: Path) -> None:
    library = repository(tmp_path / "library", LIBRARY)
    service.write({".codegraph-ls.json": '{"repositories": ["../library"]}'})
    assert "no symbol" in run("callers", "convert", cwd=service.root).stderr
    (service.root / ".codegraph-ls.json").unlink()

    own = Project(Path.home() / ".config/codegraph-ls")
    folders = [str(library.root), str(service.root), str(tmp_path / "gone")]
    own.write({"config.json": json.dumps({"repositories": folders})})
    assert callers(service, "convert") == ["app.py"]
    assert blind_spots(service) == {"repository": ["../gone"]}
    assert ask("status", cwd=repository(tmp_path / "third", SERVICE).root)["files"] == 1


@pytest.fixture
def editor(service: Project, tmp_path: Path, client: Client) -> Iterator[Client]:
    repository(tmp_path / "library", LIBRARY)
    folders = [{"uri": (tmp_path / name).as_uri()} for name in (service.root.name, "library")]
    client.initialize(workspaceFolders=folders)
    yield client


def test_an_unsaved_edit_breaks_callers_in_the_editors_other_folder(
    editor: Client, tmp_path: Path
) -> None:
    def errors() -> list[Json]:
        found = editor.about("diagnostic", "app.py")["items"]
        return [each for each in found if each["severity"] == 1]

    uri = (tmp_path / "library/money/__init__.py").as_uri()
    editor.open("app.py")
    assert editor.ask("textDocument/definition", editor.at("app.py", "convert(1)"))[0]["uri"] == uri
    assert errors() == []
    editor.open(uri, BREAKING["money/__init__.py"])
    assert len(errors()) == 1
    assert len(editor.ask("workspace/symbol", {"query": "convert"})) == 1

    gone = {"added": [], "removed": [{"uri": (tmp_path / "library").as_uri()}]}
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": gone})
    assert editor.ask("workspace/symbol", {"query": "convert"}) == []


def test_a_linked_folder_stands_for_its_target(project: Project, client: Client) -> None:
    def called() -> list[str]:
        return [
            site["symbol"]["path"]
            for site in client.ask("codegraph/callees", {"symbol": "use"})["sites"]
        ]

    project.write({
        "one/text.js": "export function clip() {}\n",
        "two/text.js": "export function clip() {}\n",
        "app/main.js": "import { clip } from './shared.v2/text.js';\nfunction use() { clip() }\n",
    })  # fmt: skip
    link = project.root / "app/shared.v2"
    client.initialize()
    assert called() == []
    for target in "one", "two":
        link.symlink_to(f"../{target}")
        assert (called(), blind_spots(project)) == ([f"{target}/text.js"], {})
        link.unlink()
    assert called() == []


def test_a_link_is_followed_only_within_the_allowed_roots(
    service: Project, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    library = repository(tmp_path / "library", LIBRARY)
    (service.root / "money").symlink_to(library.root / "money")
    (service.root / "loop").symlink_to("loop")
    service.commit()
    assert blind_spots(service) == {"linkedFolder": ["money"]}
    assert "no symbol" in run("callers", "convert", cwd=service.root).stderr
    monkeypatch.setenv("CODEGRAPH_LS_ALLOWED_PROJECT_ROOTS", str(library.root))
    assert (callers(service, "convert"), blind_spots(service)) == (["app.py"], {})
    library.write(BREAKING)
    assert reviewed(service) == (["../library/money/__init__.py"], ["app.py"])
