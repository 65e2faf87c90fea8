"""The `review` method, on real git repositories."""
import json
import subprocess

import pytest
from daemons import Daemon
from lsp_client import Json, Starter
from project import PROGRAM, Project
from protocol import check_result

SHOP = {
    "prices.py": """
        def _round(value):
            return round(value, 2)

        def price(item):
            return _round(item.cost * 2)

        def label(item):
            return item.name.strip().title() + "!"
        """,
    "app.py": """
        from flask import Flask
        from prices import label, price

        app = Flask(__name__)

        @app.route("/total")
        def total(item):
            return price(item)

        def main():
            print(label(None))
        """,
    "tests/test_prices.py": """
        from prices import price

        def test_price():
            assert price(None)
        """,
}

# A file as it is, reformatted, and with one small change of meaning.
STYLES = {
    "a.py": (
        "from os import path, sep\n"
        "def f(a, b):\n    if a:\n        b = g(a, 'x')\n    return a+b\n",
        "from os import (\r\n    path,\r\n    sep,\r\n)\r\n\r\ndef f(\r\n  a,\r\n  b,\r\n):\r\n"
        '  """Adds."""\r\n  if a:  # why\r\n    b = g(a, "x")\r\n  return (\r\n    a + b\r\n  )',
        "from os import path, sep\n"
        "def f(a, b):\n    if a:\n        b = g(a, 'x')\n        return a+b\n",
    ),
    "b.py": (
        "def f(a):\n    return isinstance(a, A) and a.b()\n",
        "def f(a):\n    return (\n        isinstance(a, A)\n        and a.b()\n    )\n",
        "def f(a):\n    return isinstance(a, A) and (a.b(),)\n",
    ),
    "a.ts": (
        "export function f(a: number) { const s = 'x'; return [a, s] }\n",
        "/** Doc. */\nexport function f(a: number) {\n"
        '  const s = "x";\n  return [\n a,\n s,\n];\n}',
        "export function f(a: number) { const s = 'x '; return [a, s] }\n",
    ),
    "a.js": (
        "function f(a) { return (a + 1) * 2 }\n",
        "\ufefffunction f(a) {\n\treturn (a+1)*2; // twice\n}\n",
        "function f(a) { return a + 1 * 2 }\n",
    ),
    "a.go": (
        "package a\nfunc f(a int) int { return a+1 }\nfunc g() {}\n",
        "package a\n\nfunc g() {}\n\n// f adds.\nfunc f(\n\ta int,\n) int {\n\treturn a + 1\n}\n",
        "package a\nfunc f(a int) int { return a-1 }\nfunc g() {}\n",
    ),
    "A.java": (
        "class A { int f(int a) { return a<1 ? 1 : 2; } }\n",
        "class A\n{\n  /** Doc. */\n  int f(int a)\n  {\n    return a < 1 ? 1 : 2;\n  }\n}\n",
        "class A { int f(int a) { return a<=1 ? 1 : 2; } }\n",
    ),
    "a.rs": (
        "fn f(a: &str) -> bool { a.contains('\"') && g(a, 1) }\n",
        "/// Doc.\nfn f(a: &str) -> bool {\n    a.contains('\"')\n        && g(a, 1,)\n}\n",
        "fn f(a: &str) -> bool { a.contains('\"') || g(a, 1) }\n",
    ),
    "a.c": (
        "int f(int *a) { if (a) return (*a++); }\n",
        "int\nf(int* a)\n{\n\tif (a)\n\t\treturn *a++; /* next */\n}\n",
        "int f(int *a) { if (a) return (*a--); }\n",
    ),
    "a.cpp": (
        "int f(char a) { return 1; }\nint f(int a) { return 2; }\n",
        "int f(int a)\n{\n  return 2;\n}\nint f(char a) { return 1; }\n",
        "int f(char a) { return 1; }\nint f(int a) { return 3; }\n",
    ),
}


def run(project: Project, *args: str) -> "subprocess.CompletedProcess[str]":
    command = [PROGRAM, "review", *args]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)


def review(project: Project, *args: str) -> Json:
    done = run(project, *args, "--json")
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    check_result("review", result)
    return result


def refusal(project: Project, *args: str) -> str:
    done = run(project, *args)
    assert done.returncode != 0
    return done.stderr


def changes(result: Json) -> set[str]:
    return {
        f"{each['change']} {each.get('after', each.get('before'))['qualifiedName']}"
        + " signature" * each["signatureChanged"]
        + " body" * each["bodyChanged"]
        for each in result["symbols"]
    }


def names(symbols: Json) -> list[str]:
    return [each["name"] for each in symbols]


def places(items: Json) -> list[str]:
    return [f"{each['path']}:{each['line']}" for each in items]


def edit(project: Project, name: str, old: str, new: str) -> None:
    assert old in project.read(name)
    project.write({name: project.read(name).replace(old, new)})


@pytest.fixture
def shop(project: Project) -> Project:
    project.write(SHOP)
    project.commit()
    return project


def test_unmodified_code_has_no_changes(shop: Project) -> None:
    result = review(shop, "--fail-on", "warning")
    assert (result["risk"], result["failed"]) == ("none", False)
    assert not any(result["totals"].values())


def test_a_body_reaches_routes_and_tests(shop: Project) -> None:
    edit(shop, "prices.py", "round(value, 2)", "round(value, 2) if value else 0")
    result = review(shop)
    (symbol,) = result["symbols"]
    assert changes(result) == {"changed _round body"}
    assert (symbol["before"]["cyclomatic"], symbol["after"]["cyclomatic"]) == (1, 2)
    assert names(result["dependents"]) == ["price", "total"]
    assert [each["route"] for each in result["routes"]] == ["/total"]
    assert names(result["tests"]) == ["test_price"]
    assert (result["untested"], result["risk"]) == ([], "low")


def test_untested_code(shop: Project) -> None:
    edit(shop, "prices.py", '"!"', '"?"')
    result = review(shop)
    assert (names(result["untested"]), result["tests"]) == (["label"], [])
    assert (result["risk"], result["reasons"]) == ("low", ["1 function that no test reaches"])


def test_a_body_reaches_an_entry_point(project: Project) -> None:
    project.write({"a.c": "static int f(void) { return 1; }\nint main(void) { return f(); }\n"})
    project.commit()
    edit(project, "a.c", "1", "2")
    assert places(review(project)["entryPoints"]) == ["a.c:2"]


def test_broken_callers_fail_the_review(shop: Project) -> None:
    edit(shop, "prices.py", "def price(item)", "def price(item, tax)")
    result = review(shop)
    assert changes(result) == {"changed price signature"}
    assert places(result["brokenCallers"]) == ["app.py:8", "tests/test_prices.py:4"]
    assert (result["risk"], result["errors"]) == ("high", 2)
    paged = review(shop, "--limit", "1", "--offset", "1")
    assert places(paged["brokenCallers"]) == ["tests/test_prices.py:4"]
    assert paged["totals"] == result["totals"]

    done = run(shop, "--fail-on", "error")
    assert done.returncode == 1
    assert "app.py:8" in done.stdout and "the argument `tax` is missing" in done.stdout


def test_a_removed_function_breaks_its_callers(shop: Project) -> None:
    shop.write({"prices.py": shop.read("prices.py").partition("def label")[0]})
    result = review(shop)
    assert changes(result) == {"removed label"}
    assert places(result["brokenCallers"]) == ["app.py:2", "app.py:11"]


def test_the_text_of_a_large_change_is_bounded(shop: Project) -> None:
    shop.write({"many.py": "".join(f"def f{n}():\n    return {n}\n" for n in range(2000))})
    text = run(shop).stdout
    assert "2000" in text and len(text.splitlines()) < 200


@pytest.mark.parametrize("what", [[], ["--all"], ["prices.py"]])
def test_a_git_hook_judges_what_is_being_committed(
    daemon: Daemon, shop: Project, what: list[str]
) -> None:
    """For the last two, git stages into a file of its own."""
    shop.write({".git/hooks/pre-commit": f"#!/bin/sh\n'{PROGRAM}' review --staged --fail-on error"})
    (shop.root / ".git/hooks/pre-commit").chmod(0o755)

    def commit(signature: str) -> None:
        shop.git("reset", "--hard")
        edit(shop, "prices.py", "def price(item)", signature)
        if not what:
            shop.git("add", "prices.py")
        shop.git("commit", "-m", "Take a tax", *what)

    with pytest.raises(subprocess.CalledProcessError) as refused:
        commit("def price(item, tax)")
    assert b"the argument `tax` is missing" in refused.value.stderr
    commit("def price(item, tax=0)")


def test_sarif_holds_every_error_and_warning(shop: Project) -> None:
    edit(shop, "prices.py", "def price(item)", "def price(item, tax)")
    edit(shop, "prices.py", "_round(item.cost * 2)", "item.cost * 2")
    log = json.loads(run(shop, "--sarif", "--limit", "1").stdout)
    assert [(each["ruleId"], each["level"]) for each in log["runs"][0]["results"]] == [
        ("broken-call", "error"),
        ("broken-call", "error"),
        ("newly-dead", "warning"),
    ]


def test_newly_dead_code_is_a_warning(shop: Project) -> None:
    edit(shop, "prices.py", "_round(item.cost * 2)", "item.cost * 2")
    assert names(review(shop, "--fail-on", "error")["newlyDead"]) == ["_round"]
    assert run(shop, "--fail-on", "warning").returncode == 1
    shop.commit()
    edit(shop, "prices.py", "def label", "def title")
    assert "_round" not in names(review(shop)["newlyDead"])


def test_findings_are_new_then_kept_then_fixed(shop: Project) -> None:
    unsafe = "import os\nfrom flask import request\ndef go():\n    os.system(request.args['c'])\n"
    shop.write({"run.py": unsafe})
    result = review(shop)
    assert (places(result["newFindings"]), result["errors"]) == (["run.py:4"], 1)
    shop.commit()
    shop.git("mv", "run.py", "moved.py")
    result = review(shop)
    assert result["newFindings"] == result["fixedFindings"] == []
    edit(shop, "moved.py", "request.args['c']", "'ls'")
    assert places(review(shop)["fixedFindings"]) == ["run.py:4"]


@pytest.mark.parametrize("name", STYLES)
def test_formatting_is_no_change(project: Project, name: str) -> None:
    original, reformatted, altered = STYLES[name]
    project.write({name: original})
    project.commit()
    project.write({name: reformatted})
    result = review(project)
    assert (changes(result), result["risk"], len(result["files"])) == (set(), "none", 1)
    project.write({name: altered})
    assert changes(review(project)) in ({"changed f body"}, {"changed A.f body"})


def test_renamed_files_and_functions(shop: Project) -> None:
    shop.git("mv", "prices.py", "costs.py")
    result = review(shop)
    assert changes(result) == {"moved _round", "moved price", "moved label"}
    assert set(places(result["brokenCallers"])) == {
        *("app.py:2", "app.py:8", "app.py:11"),
        *("tests/test_prices.py:1", "tests/test_prices.py:4"),
    }
    for name in ("app.py", "tests/test_prices.py"):
        edit(shop, name, "from prices", "from costs")
    assert review(shop)["brokenCallers"] == []

    shop.commit()
    edit(shop, "costs.py", "def label", "def title")
    shop.git("mv", "app.py", "web.py")
    result = review(shop)
    assert "renamed title" in changes(result)
    assert places(result["brokenCallers"]) == ["web.py:2", "web.py:11"]


def test_staged_base_and_paths(shop: Project) -> None:
    edit(shop, "prices.py", "* 2", "* 3")
    shop.git("add", "-A")
    edit(shop, "prices.py", '"!"', '"?"')
    shop.write({"new/extra.py": "def extra():\n    pass\n"})
    everything = {"changed price body", "changed label body", "added extra"}
    assert changes(review(shop)) == everything
    assert changes(review(shop, "--staged")) == {"changed price body"}
    assert changes(review(shop, "new")) == {"added extra"}
    assert "neither side has nwe" in refusal(shop, "nwe")
    shop.commit()
    assert changes(review(shop, "--base", "HEAD~1")) == everything


def test_merges_ranges_and_a_detached_head(shop: Project) -> None:
    shop.git("branch", "-M", "trunk")
    shop.git("checkout", "-qb", "topic")
    edit(shop, "prices.py", "def price(item)", "def price(item, tax=0)")
    shop.commit()
    shop.git("checkout", "-q", "trunk")
    edit(shop, "app.py", "label(None)", "label(0)")
    shop.commit()
    topic, trunk = {"changed price signature"}, {"changed main body"}
    assert changes(review(shop, "--range", "trunk...topic")) == topic
    assert changes(review(shop, "--range", "trunk..topic")) == topic | trunk

    shop.git("merge", "-q", "--no-edit", "topic")
    assert changes(review(shop, "--range", "HEAD")) == topic
    shop.git("checkout", "-q", "--detach", "topic~1")
    assert changes(review(shop)) == set()
    assert changes(review(shop, "--base", "trunk")) == topic | trunk
    assert review(shop, "--range", "HEAD")["before"] == "empty"


def test_an_empty_repository_and_none(project: Project) -> None:
    project.write({"a.py": "def f():\n    pass\n"})
    assert "not in a git repository" in refusal(project)
    project.git("init", "-q")
    result = review(project)
    assert (result["before"], changes(result)) == ("empty", {"added f"})
    assert changes(review(project, "--staged")) == set()


def test_bad_revisions_are_named(shop: Project) -> None:
    for flag, value in [("--base", "nope"), ("--range", "nope..HEAD"), ("--range", "HEAD...nope")]:
        assert '"nope" names no commit' in refusal(shop, flag, value)
    assert "names no commit" in refusal(shop, "--base", "HEAD:app.py")
    assert "`range` names both sides" in refusal(shop, "--range", "HEAD", "--staged")


def test_what_libgit2_cannot_read(shop: Project) -> None:
    shop.git("config", "core.repositoryFormatVersion", "1")
    shop.git("config", "extensions.refStorage", "reftable")
    assert "extensions.refstorage=reftable" in refusal(shop)


def test_a_root_below_the_top_with_converted_line_ends(project: Project) -> None:
    project.write({".gitattributes": "*.py text eol=crlf\n", "other.py": "def g(): pass\n"})
    project.write(
        {"sub/a.py": "def f():\r\n    return 1\r\n", "sub/b.py": "def h():\r\n    pass\r\n"}
    )
    project.commit()
    project.write({"other.py": "", "sub/a.py": "def f():\r\n    return 2\r\n"})
    result = review(project, "--root", "sub")
    assert (changes(result), len(result["files"])) == ({"changed f body"}, 1)


def test_a_server_reviews_unsaved_text_and_follows_head(shop: Project, start: Starter) -> None:
    client = start({})
    assert changes(client.ask("codegraph/review", {})) == set()
    client.open("prices.py")
    client.replace("prices.py", "* 2", "* 3")
    assert changes(client.ask("codegraph/review", {})) == {"changed price body"}
    client.save("prices.py")
    assert changes(client.ask("codegraph/review", {})) == {"changed price body"}
    shop.commit()
    assert changes(client.ask("codegraph/review", {})) == set()
