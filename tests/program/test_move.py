"""move: each language's imports. In a case, `{old|new}` is a text that must change."""
import re

import pytest
from daemons import ask, run
from project import Project

CARGO = '[package]\nname = "m"\nedition = "2021"\n'
CASES = {
    "specifiers keep their style": (
        "src/util/price.ts",
        "src/shop/cost.ts",
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
            "src/util/round.ts": "export const round = Math.round\n",
            "src/util/price.css": "",
            "src/util/price.ts": """
                import { round } from "{./round|../util/round}"
                import "{./price.css|../util/price.css}"
                export const price = round(1)
                """,
            "src/a.ts": """
                import { price } from "{./util/price.js|./shop/cost.js}"
                export * from '{@/util/price|@/shop/cost}'
                jest.mock("{./util/price|./shop/cost}")
                export const later = [import("{./util/price|./shop/cost}"), price]
                """,
        },
    ),
    "a folder with an index": (
        "lib",
        "core/lib2",
        {
            "lib/index.js": 'module.exports = require("./b")\n',
            "lib/b.js": 'exports.b = require("{../c|../../c}").c\n',
            "c.js": "exports.c = 1\n",
            "a.js": 'const { b } = require("{./lib|./core/lib2}")\nconsole.log(b)\n',
        },
    ),
    "an asset": ("a.css", "css/", {"a.css": "", "a.js": 'import "{./a.css|./css/a.css}"\n'}),
    "a module in its package": (
        "shop/price.py",
        "shop/cost.py",
        {
            "shop/__init__.py": "from {.price|.cost} import total\n",
            "shop/price.py": "def total(): pass\n",
            "a.py": """
                import shop.{price|cost}
                from shop import {price|cost}, total
                from unittest.mock import patch

                shop.{price|cost}.total({price|cost}.total, total)
                patch("shop.{price|cost}.total")
                """,
        },
    ),
    "a module to another package": (
        "shop/price.py",
        "shop/money/",
        {
            "shop/__init__.py": "",
            "shop/money/__init__.py": "",
            "shop/tax.py": "RATE = 1\n",
            "shop/price.py": "from {.|..} import tax\ndef total(): return tax.RATE\n",
            "shop/cart.py": "from {.|.money} import price\nprice.total()\n",
            "a.py": """
                import {shop.price|shop.money.price}
                {|from shop.money import price as p
                }from shop import {price as p, |}tax

                {shop.price|shop.money.price}.total(p.total, tax)
                """,
        },
    ),
    "a top package": (
        "shop",
        "store",
        {
            "shop/__init__.py": "",
            "shop/price.py": "from . import tax\nfrom {shop|store}.tax import RATE\n",
            "shop/tax.py": "RATE = 1\n",
            "a.py": "import {shop|store}.tax\nprint({shop|store}.tax.RATE)\n",
        },
    ),
    "a package's folder": (
        "text",
        "internal/words",
        {
            "go.mod": "module a.com/m\n",
            "text/text.go": "package text\nfunc Split() {}\n",
            "main.go": 'package main\nimport "a.com/m/{text|internal/words}"\n'
            "func main() { text.Split() }\n",
        },
    ),
    "a file that stands alone": (
        "a/x.go",
        "b/",
        {
            "go.mod": "module m\n",
            "a/x.go": "// Doc.\npackage {a|bee}\nfunc X() {}\n",
            "b/b.go": "package bee\n",
        },
    ),
    "a class to another package": (
        "src/a/Cart.java",
        "src/b/Basket.java",
        {
            "src/a/Cart.java": "package {a|b};{|\n\nimport a.Item;}\n"
            "public class {Cart|Basket} { Item first; }\n",
            "src/a/Item.java": "package a;\n{|import b.Basket;\n}import java.util.List;\n"
            "public class Item { List<{Cart|Basket}> in; }\n",
            "src/c/Shop.java": "package c;\nimport {a.Cart|b.Basket};\n"
            "class Shop { {Cart|Basket} one; {a.Cart|b.Basket} two; }\n",
        },
    ),
    "a module's name": (
        "src/text.rs",
        "src/words.rs",
        {
            "Cargo.toml": CARGO,
            "src/lib.rs": "mod {text|words};\nmod b;\npub fn f() { {text|words}::split() }\n",
            "src/text.rs": "pub fn split() {}\n",
            "src/b.rs": "use crate::{ {text|words}::{self, split}, f};\n"
            "fn g() { {text|words}::split(); split(); f() }\n",
        },
    ),
    "a module's parent": (
        "src/text.rs",
        "src/b/",
        {
            "Cargo.toml": CARGO,
            "src/lib.rs": "{/// Words.\nmod text;\n|}mod b;\n"
            "pub fn f() { {text|crate::b::text}::split() }\n",
            "src/text.rs": "pub fn split() { {super|crate}::f() }\n",
            "src/b/mod.rs": "use {super::text|crate::b::text}::split;\nfn g() { split() }\n"
            "{|/// Words.\npub(crate) mod text;\n}",
        },
    ),
    "a header": (
        "include/m/io.h",
        "include/m/sys/file.h",
        {
            "include/m/base.h": "typedef int id;\n",
            "include/m/io.h": '#include "{base.h|../base.h}"\nid fill(void);\n',
            "src/a.c": "#include <{m/io.h|m/sys/file.h}>\nid fill(void) { return 0; }\n",
        },
    ),
}

CHANGE = re.compile(r"\{([^{}|]*)\|([^{}]*)\}")


@pytest.mark.parametrize("case", CASES)
def test_imports_are_mended(project: Project, case: str) -> None:
    source, destination, files = CASES[case]
    project.write(files)
    marked = {name: project.read(name) for name in files}
    project.write({name: CHANGE.sub(r"\1", text) for name, text in marked.items()})
    (move,) = ask("move", source, destination, "--write", cwd=project.root)["moves"]
    assert not (project.root / source).exists()
    for name, text in marked.items():
        now = re.sub(rf"^{source}(?=/|$)", move["to"], name)
        assert project.read(now) == CHANGE.sub(r"\2", text)


def test_a_package_moves_in_every_source_root(project: Project) -> None:
    project.write(
        {
            "main/java/a/b/Cart.java": "package a.b;\nclass Cart {}\n",
            "test/java/a/b/CartTest.java": "package a.b;\nclass CartTest { Cart cart; }\n",
        }
    )
    ask("move", "main/java/a/b", "main/java/a/c", "--write", cwd=project.root)
    assert project.read("test/java/a/c/CartTest.java").startswith("package a.c;")


def test_submodules_go_with_their_module(project: Project) -> None:
    project.write(
        {"Cargo.toml": CARGO, "src/lib.rs": "mod a;\n", "src/a.rs": "mod b;\n", "src/a/b.rs": ""}
    )
    ask("move", "src/a.rs", "src/c.rs", "--write", cwd=project.root)
    assert (project.root / "src/c/b.rs").exists() and project.read("src/lib.rs") == "mod c;\n"


REFUSALS = [
    (
        {"a/A.java": "package a;\nclass A {}\n", "a/B.java": "package a;\nclass B { A a; }\n"},
        "a/A.java",
        "b/",
        "a/B.java:2:11 (`A` would be private to another place)",
    ),
    (
        {
            "go.mod": "module m\n",
            "a/a.go": "package a\nfunc f() {}\n",
            "a/b.go": "package a\nfunc g() { f() }\n",
        },
        "a/a.go",
        "b/",
        "a/b.go:2:12 (`f` would no longer be found)",
    ),
    ({"a.py": "", "b.py": "import a\n"}, "a.py", "my-a.py", "cannot be imported"),
    ({"a.py": "", "b.py": ""}, "a.py", "b.py", "b.py exists"),
    ({"a/b.py": ""}, "a", "a/c", "into itself"),
    ({"a.py": ""}, "absent.py", "b.py", "no file or folder absent.py"),
    ({"a.py": ""}, "a.py", "../out.py", "outside"),
    ({"a.py": ""}, "a.py", ".git/a.py", "git's own"),
    (
        {"a.js": "", "node_modules/.package-lock.json": "{}", "node_modules/p/index.js": ""},
        "node_modules/p/index.js",
        "b.js",
        "a dependency's",
    ),
]


@pytest.mark.parametrize("files, source, destination, reason", REFUSALS)
def test_refusals(
    project: Project, files: dict[str, str], source: str, destination: str, reason: str
) -> None:
    project.write(files)
    done = run("move", source, destination, "--write", cwd=project.root)
    assert done.returncode != 0 and reason in done.stderr
    assert {name: project.read(name) for name in files} == files


def test_a_build_file_that_names_the_path_is_listed(project: Project) -> None:
    project.write({"io.c": "int f(void) { return 0; }\n", "Makefile": "app: io.o\n"})
    (listed,) = ask("move", "io.c", "file.c", cwd=project.root)["mentions"]["places"]
    assert (listed["path"], listed["line"]) == ("Makefile", 1)
