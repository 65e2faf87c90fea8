"""Answers say what they could not see, and where files that are not indexed have a name."""
import json
import shutil
from pathlib import Path

import pytest
from daemons import ask, run
from lsp_client import Json, Starter
from project import Project
from protocol import check_result
from test_partial_clones import lose_blob

CODE = {
    "lib/clean.py": "def drop_blanks(rows):\n    return rows\n\ndef run():\n    pass\n",
    "README.md": "Call `drop_blanks`.\n",
    "compose.yml": "a: 1\n",
}
CLAIMS = ["status", "overview", "review", "findings", "routes", "audit"]


@pytest.fixture
def repo(project: Project) -> Project:
    project.write(CODE)
    project.commit()
    return project


def answer(repo: Project, method: str, *args: str) -> Json:
    result = ask(method, *args, cwd=repo.root)
    check_result(method, result)
    return result


def text(repo: Project, *args: str) -> str:
    done = run(*args, cwd=repo.root)
    assert done.returncode == 0, done.stderr
    return done.stdout


def spots(result: Json) -> dict[str, list[str]]:
    return {each["kind"]: each["paths"] for each in result.get("blindSpots", [])}


def mentions(result: Json) -> list[str]:
    places = result.get("mentions", {}).get("places", [])
    return [each["path"] + "?" * each["doubtful"] for each in places]


def nest(repo: Project, name: str) -> None:
    inner = Project(repo.root / name)
    inner.write({"a.py": "x = 1\n"})
    inner.commit()


@pytest.fixture
def murky(repo: Project, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Project:
    """Has one blind spot of each kind, and an uncommitted change."""
    repo.write({"a.swift": "", "b.vue": "", "c.vue": "", "nul.js": "\0", "torn.py": "def (\n"})
    repo.write({"web.js": 'const hapi = require("@hapi/hapi")\n'})
    (repo.root / "pkg").symlink_to(tmp_path / "home")
    nest(repo, "sub")
    repo.commit()
    shutil.rmtree(repo.root / "sub/.git")
    monkeypatch.setenv("CODEGRAPH_LS_REPOSITORIES", str(tmp_path / "gone"))
    repo.write({"new.py": "x = 1\n"})
    return repo


@pytest.mark.parametrize("method", CLAIMS)
def test_nothing_is_said_where_all_was_seen(repo: Project, method: str) -> None:
    repo.write({"new.py": "x = 1\n", ".gitignore": "*.swift\n", "a.swift": "", "img/a.png": ""})
    (repo.root / "pictures").symlink_to("img")
    assert "blindSpots" not in answer(repo, method)
    assert "Not seen" not in text(repo, method)


@pytest.mark.parametrize("method", CLAIMS)
def test_each_kind_is_named_on_one_line(murky: Project, method: str) -> None:
    assert spots(answer(murky, method)) == {
        "skipped": ["nul.js"],
        "submodule": ["sub"],
        "repository": ["../gone"],
        "linkedFolder": ["pkg"],
        "language": ["a.swift", "b.vue", "c.vue"],
        "partlyParsed": ["torn.py"],
        "framework": ["web.js"],
    }
    shown = text(murky, method)
    (line,) = [each for each in shown.splitlines() if each.startswith("Not seen: ")]
    for part in "1 submodule (sub)", "(../gone)", "(pkg)", "(2 .vue, 1 .swift)", "(hapi)":
        assert part in line
    assert "nul.js" in shown and "torn.py" in shown


@pytest.mark.parametrize("method", ["findings", "review"])
def test_sarif_has_a_notification_for_each_kind(murky: Project, method: str) -> None:
    (log,) = json.loads(text(murky, method, "--sarif"))["runs"]
    notes = [
        each["message"]["text"] for each in log["invocations"][0]["toolExecutionNotifications"]
    ]
    assert len(notes) == 7 and "Not seen: 1 skipped file (nul.js)." in notes


@pytest.mark.parametrize("method", ["status", "findings", "routes", "audit"])
def test_a_path_narrows_them(murky: Project, method: str) -> None:
    murky.write({"lib/d.kt": ""})
    assert spots(answer(murky, method, "--path", "lib")) == {"language": ["lib/d.kt"]}


def test_no_changes_is_qualified_only_by_other_repositories(murky: Project) -> None:
    (murky.root / "new.py").unlink()
    assert set(spots(answer(murky, "review"))) == {"submodule", "repository"}


def test_no_callers_is_qualified_by_what_no_search_reaches(murky: Project) -> None:
    for method in "callers", "impact":
        found = spots(answer(murky, method, "drop_blanks"))
        assert {"submodule", "repository", "linkedFolder"} <= found.keys()
        assert "language" not in found


def test_a_server_follows_them(start: Starter, project: Project) -> None:
    client = start(CODE)
    assert spots(client.ask("codegraph/status", {})) == {}
    project.write({"a.rb": "", "web.py": "import bottle\n"})
    assert set(spots(client.ask("codegraph/status", {}))) == {"language", "framework"}
    (project.root / "a.rb").unlink()
    project.write({"web.py": "import bottles\n"})
    assert spots(client.ask("codegraph/status", {})) == {}


@pytest.mark.parametrize(
    "name, code, framework",
    [
        ("a.go", 'package a\nimport "github.com/gofiber/fiber/v2"\n', "Fiber"),
        ("A.java", "import io.javalin.*;\nclass A {}\n", "Javalin"),
        ("a.ts", 'import { json } from "@remix-run/node";\n', "Remix"),
        ("a.py", "from aiohttp import web\n", "aiohttp"),
        ("a.rs", "use rocket::{get, launch};\n", "Rocket"),
        ("a.py", 'import flask\nname = "bottle"\n', None),
        ("a.js", 'import "nuxt-icon";\n', None),
        ("tests/test_a.py", "import bottle\n", None),
    ],
)
def test_unknown_frameworks(project: Project, name: str, code: str, framework: str | None) -> None:
    project.write({name: code})
    found = answer(project, "routes").get("blindSpots", [])
    assert [each["names"][0]["name"] for each in found] == [framework] * bool(framework)


# Limits.


def limits(result: Json) -> list[str]:
    return [each["message"] for each in result["blindSpots"] if each["kind"] == "limit"]


@pytest.mark.parametrize("method", ["findings", "overview", "audit", "review"])
def test_a_flow_past_two_fields_is_named(repo: Project, method: str) -> None:
    steps = "".join(f"    def f{n}(self): self.v{n + 1} = self.v{n}\n" for n in range(3))
    start = "    def start(self): self.v0 = request.args['c']\n"
    repo.write({"a.py": "from flask import request\nclass A:\n" + start + steps})
    assert limits(answer(repo, method)) == ["data flows past the limit of two fields (1)"]


def test_limits_of_routes_are_named(project: Project) -> None:
    mounts = "".join(f'app.use("/{n}", router);\n' for n in range(40))
    head = 'const express = require("express"), app = express(), router = express.Router();\n'
    handler = "wrap(" * 20 + "() => {}" + ")" * 20
    project.write({"a.js": f'{head}router.get("/x", {handler});\n{mounts}'})
    assert limits(answer(project, "routes")) == [
        "routes past the limit on mounts (1), "
        "route declarations past the limits on length and depth (1)"
    ]


def test_symbols_that_a_review_did_not_trace_are_named(repo: Project) -> None:
    repo.write({"many.py": "".join(f"def f{n}(): pass\n" for n in range(305))})
    assert limits(answer(repo, "review")) == ["dependents of symbols past the limit (5)"]


def test_a_file_too_large_to_follow_a_move_is_named(repo: Project) -> None:
    (repo.root / "compose.yml").unlink()
    repo.write({"big.yml": "a: 1\n" * (1 << 18)})
    assert limits(answer(repo, "review")) == ["moves of files past the limit (1)"]


def test_a_file_too_large_to_search_is_named(repo: Project) -> None:
    repo.write({"big.ipynb": " " * (9 << 20)})
    assert spots(answer(repo, "callers", "drop_blanks")) == {"unsearched": ["big.ipynb"]}


# Mentions.

UNREAD = {
    "study.ipynb": '{"source": ["drop_blanks([1])\\n"]}',
    "templates/a.html": "{{ rows|drop_blanks }} {{ job.run() }}",
    "beans.xml": '<bean init="lib.clean.drop_blanks" password="hunter2"/>',
    "ci.yml": "- run: make\n",
    "other.html": "{{ drop_blanks_too }}",
}


@pytest.mark.parametrize("method", ["callers", "impact"])
def test_mentions_are_listed(repo: Project, method: str) -> None:
    assert "mentions" not in answer(repo, method, "drop_blanks")
    repo.write(UNREAD)
    found = answer(repo, method, "drop_blanks")
    assert mentions(found) == ["study.ipynb", "templates/a.html", "beans.xml"]
    shown = text(repo, method, "drop_blanks")
    assert "mentioned in 3 files that are not indexed" in shown and "study.ipynb:1" in shown
    assert "hunter2" not in shown
    assert mentions(answer(repo, method, "run")) == ["templates/a.html", "ci.yml?"]


def test_a_review_lists_mentions_of_what_is_gone(repo: Project) -> None:
    repo.write(UNREAD)
    repo.commit()
    repo.write({"lib/clean.py": CODE["lib/clean.py"].replace("return rows", "return []")})
    assert "mentions" not in answer(repo, "review")
    repo.write({"lib/clean.py": "x = 1\n"})
    found = answer(repo, "review")
    assert (found["mentions"]["total"], found["errors"]) == (5, 0)
    shown = text(repo, "review")
    assert "study.ipynb:1" in shown and "ci.yml" not in shown


def test_a_review_names_a_caller_that_it_cannot_read(repo: Project) -> None:
    code = "from lib.clean import drop_blanks\ndrop_blanks(1)\n"
    (repo.root / "app.py").write_text(code, encoding="utf-16")
    repo.commit()
    repo.write({"lib/clean.py": "def drop_blanks(rows, more): pass\n"})
    assert "1 skipped file (app.py)" in text(repo, "review")


# Sparse checkouts.


def test_what_a_sparse_checkout_cannot_read_is_named(repo: Project) -> None:
    repo.write({"far/a.py": "x = 1\n", "far/b.swift": "drop_blanks()\n"})
    repo.commit()
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "lib")
    assert spots(answer(repo, "status")) == {"language": ["far/b.swift"]}
    assert mentions(answer(repo, "callers", "drop_blanks")) == ["far/b.swift"]
    lose_blob(repo, "HEAD:far")
    assert spots(answer(repo, "findings")) == {"notCheckedOut": ["far"]}
