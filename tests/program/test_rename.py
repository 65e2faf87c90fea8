"""rename: what is edited, what is left, and what is refused.

In a case, `name` and a mark stand for the old name: `name¹` where it must be renamed, `name²` where
the rename starts too, and `{name|text}` where the place must become that text."""
import re

import pytest
from daemons import ask, run
from project import Project

CASES = {
    "tags, props and destructuring": {
        "card.tsx": """
            export interface Props { size²: number; other: string }
            export const Card = ({ {size|zz: size}, other }: Props) => <b>{size}{other}</b>
            export const Plain = (props: Props) => <i>{props.size¹}{props["size¹"]}</i>
            """,
        "page.tsx": """
            import { Card, Props } from "./card"
            const size = 3
            const given: Props = { {size|zz: size}, other: "size" }
            const loose = { size¹: 2, other: "" }
            type Size = Props["size¹"]
            type Small = Pick<Props, "size¹" | "other">
            export const page = [<Card size¹={size} other="" />, <Card {...loose} />, given]
            export const unrelated = { size: 1 }.size
            """,
    },
    "a prop of either of two components": {
        "a.tsx": """
            const Wide = (props: { size²?: number }) => <b>{props.size¹}</b>
            const Tall = (props: { size¹?: number }) => <i>{props.size¹}</i>
            const Flat = (props: { size?: number }) => <i>{props.size}</i>
            export function page(isWide: boolean) {
              const Box = isWide ? Wide : Tall
              return [<Box size¹={1} />, <Flat size={2} />]
            }
            """,
    },
    "a prop that an untyped component takes apart": {
        "a.tsx": """
            interface Props { size²: number }
            const Plain = ({ size, label }) => <b>{size}{label}</b>
            export const Card = (props: Props) => <Plain size={props.size¹} label="" />
            """,
    },
    "a component": {
        "card.tsx": """
            /** See {@link {Card|Zz}}, or any Card. */
            export default function {Card²|Zz}(props: { children: string }) { return <b /> }
            """,
        "index.ts": 'export { default as {Card|Zz} } from "./card"\n',
        "page.tsx": """
            import { {Card|Zz}, {Card|Zz} as Box } from "./index"
            export const page = <{Card|Zz}><Box>Card</Box></{Card|Zz}>
            """,
    },
    "a variable in a shorthand": {
        "a.js": """
            export function total(options) {
              const { {rate|rate: zz} } = options
              const inner = (rate) => rate
              return { {rate²|rate: zz}, twice: rate¹ * 2, inner }
            }
            """,
    },
    "a parameter property and its interface": {
        "a.ts": """
            interface Sized { width¹: number }
            class Box implements Sized {
              constructor(public width²: number) { console.log(width¹) }
              area() { return this.width¹ }
            }
            class Line implements Sized { get width¹() { return 0 } }
            class Font { width = 1 }
            export const all = (one: Sized, font: Font) => [one.width¹, font.width, Box, Line]
            """,
    },
    "types that fit by their members": {
        "a.ts": """
            class Cat { speak²() {} }
            class Dog { speak¹() {} }
            class Radio { speak¹() {} }
            class Bell { speak() {} }
            interface Speaker { speak¹(): void }
            function listen(to: Speaker) { to.speak¹() }
            export function all(pet: Cat | Dog) { pet.speak¹() }
            listen(new Cat()); listen(new Radio())
            export const bell = new Bell().speak()
            """,
    },
    "a private name": {
        "a.js": "export class A { {#n²|#zz} = 1; get() { return this.{#n|#zz} } }\n"
    },
    "an alias": {
        "a.py": "import os.path as where²\nprint(where¹.sep)\n",
        "b.py": "import os.path as where\nprint(where.sep)\n",
    },
    "exports and patches": {
        "shop/__init__.py": 'from .price import total¹\n__all__ = ["total¹"]\n',
        "shop/price.py": '''
            def total²(rows):
                """As :func:`total¹` says, the total."""
                return sum(rows)
            ''',
        "test_it.py": """
            from unittest.mock import patch
            import shop

            def test_it(total=1):
                with patch("shop.price.total¹"):
                    assert f"{shop.total¹([total])} total"
            """,
    },
    "keywords": {
        "a.py": '''
            class Base:
                def load(self, mode²=0):
                    """:param mode¹: how"""
                    return mode¹

            class Child(Base):
                def load(self, mode¹=0):
                    return super().load(mode¹=mode¹)

            def other(mode): pass
            ''',
        "b.py": "from a import Child, other\nmode = 1\nChild().load(mode¹=mode)\nother(mode=2)\n",
    },
    "the field of a dataclass": {
        "a.py": """
            from dataclasses import dataclass

            @dataclass
            class Row:
                size²: int

            class Slim:
                __slots__ = ("size",)

            print(Row(size¹=1).size¹)
            """,
    },
    "a field in slots": {
        "a.py": """
            class Slim:
                __slots__ = ("size¹",)

                def __init__(self):
                    self.size² = 1
            """,
    },
    "a fixture": {
        "conftest.py": "import pytest\n\n@pytest.fixture\ndef cart²():\n    return []\n",
        "test_a.py": "def test_it(cart¹):\n    assert not cart¹\n\ndef helper(cart):\n    pass\n",
    },
    "an implicit interface": {
        "go.mod": "module m\n",
        "a.go": """
            package m

            // Shape has an [Shape.Area¹].
            type Shape interface{ Area¹() int }
            type Box struct{}
            type Field struct{}

            func (Box) Area²() int       { return 1 }
            func (Field) Area(n int) int { return n }
            func Sum(s Shape) int        { return s.Area¹() + Box{}.Area¹() + Field{}.Area(1) }
            """,
    },
    "an embedded type": {
        "go.mod": "module m\n",
        "a.go": """
            package m

            type base² struct{ n int }
            type Row struct{ base¹ }

            func New() int { return Row{base¹: base¹{}}.base¹.n }
            """,
    },
    "overloads and inherited implementations": {
        "A.java": """
            interface Job { void run²(int n); }
            class Worker { public void run¹(int n) {} public void run(String s) {} }
            /** Has {@link Job#run¹(int)}. */
            class A extends Worker implements Job {
              Job other = new Job() { public void run¹(int n) {} };
              void all() { run¹(1); run("a"); other.run¹(2); }
            }
            """,
    },
    "a trait, a shorthand and a format string": {
        "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
        "src/lib.rs": """
            pub struct Row { pub size²: u32 }
            /// Makes a [`Row::size¹`].
            pub fn new(size: u32) -> Row { Row { {size|zz: size} } }
            pub fn show(row: Row) -> String {
                let Row { {mut size|zz: mut size} } = row;
                size += 1;
                format!("{size}")
            }
            """,
    },
    "a trait's method": {
        "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
        "src/lib.rs": """
            pub trait Shape { fn area¹(&self) -> u32; }
            pub trait Land { fn area(&self) -> u32; }
            pub struct Tile;
            pub struct Plot;
            impl Shape for Tile { fn area²(&self) -> u32 { 1 } }
            impl Land for Plot { fn area(&self) -> u32 { 2 } }
            macro_rules! twice { ($s:expr) => { $s.area¹() * 2 } }
            pub fn sum(s: &dyn Shape) -> u32 { s.area¹() + Plot.area() + twice!(Tile) }
            """,
    },
    "prototypes, builds and macros": {
        "io.h": "int fill¹(char *to);\n#define FILL_ALL(b) fill¹(b)\n",
        "unix.c": '#include "io.h"\nint fill²(char *to) { return 1; }\n',
        "win.c": '#include "io.h"\nint fill¹(char *to) { return 2; }\n',
        "own.c": "static int fill(void) { return 3; }\nint use(void) { return fill(); }\n",
        "main.c": '#include "io.h"\nint main(void) { return FILL_ALL(0) + fill¹(0); }\n',
    },
    "a macro in directives": {
        "a.h": "#ifndef LIMIT¹\n#define LIMIT² 3\n#endif\n",
        "a.c": '#include "a.h"\n#if LIMIT¹ > 2\nint n = LIMIT¹;\n#endif\n#undef LIMIT¹\n',
    },
    "a tag and its typedef": {
        "a.c": "typedef struct node² { struct node¹ *next; } node¹;\nnode¹ *head;\n"
    },
    "constructors and a destructor": {
        "row.h": "class Row² {\npublic:\n  Row¹(int n);\n  ~Row¹();\n};\n",
        "row.cc": '#include "row.h"\nRow¹::Row¹(int n) {}\nRow¹::~Row¹() {}\nRow¹ one(1);\n',
    },
}

PLACE = re.compile(r"\{([#\w ]+)(²?)\|([^}]*)\}|(\w+)([¹²])", re.ASCII)


def before(text: str) -> str:
    return PLACE.sub(lambda m: m[1] or m[4], text)


def after(text: str) -> str:
    return PLACE.sub(lambda m: m[3] or "zz", text)


def start_of(project: Project) -> str:
    for path in project.root.rglob("*.*"):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            for found in PLACE.finditer(line):
                if "²" in found[0]:
                    return f"{path}:{number}:{len(before(line[: found.start()])) + 1}"
    raise AssertionError("the case has no start")


@pytest.mark.parametrize("case", CASES)
def test_it_edits_exactly_the_symbols_places(project: Project, case: str) -> None:
    project.write(CASES[case])
    marked, start = {name: project.read(name) for name in CASES[case]}, start_of(project)
    project.write({name: before(text) for name, text in marked.items()})
    ask("rename", start, "zz", "--write", cwd=project.root)
    assert {name: project.read(name) for name in marked} == {
        name: after(text) for name, text in marked.items()
    }


CONFLICTS = [
    ({"a.py": "def f(): pass\n"}, "f", "1st", "not a valid name"),
    ({"a.py": "def f(): pass\n"}, "f", "a b", "not a valid name"),
    ({"a.py": "def f(): pass\n"}, "f", "lambda", "reserved word"),
    ({"a.py": "def f(): pass\n"}, "f", "f", "already"),
    ({"a.py": "def f(): pass\ndef g(): pass\n"}, "f", "g", "`g` is declared at a.py:2"),
    ({"a.py": "def f(): pass\ndef g(n):\n    return f() + n\n"}, "f", "n", "a.py:3:12 (`n` would"),
    ({"a.py": "def f(): pass\nprint(len([]))\n"}, "f", "len", "a.py:2:7 (`len` would mean"),
    ({"a.py": "def f(): pass\n", "b.py": "from a import f\ng = 1\n"}, "f", "g", "b.py:2"),
    (
        {"a.ts": "class A { run() {} }\nclass B extends A { go() {} }\n"},
        "B.go",
        "run",
        "`run` is declared at a.ts:1",
    ),
    ({"A.java": "class A { int id() { return 1; } }\n"}, "A.id", "hashCode", "a library has"),
    ({"a.c": "int f(void) { return 1; }\n", "b.c": "int g;\n"}, "f", "g", "declared at b.c:1"),
    (
        {
            "go.mod": "module m\n",
            "a/a.go": "package a\nfunc Run() {}\n",
            "b.go": 'package m\nimport "m/a"\nfunc f() { a.Run() }\n',
        },
        "Run",
        "run",
        "b.go:3:14",
    ),
    ({"a.py": "import os\nos.getcwd()\n"}, "a.py:2:4", "x", "no name of the project"),
    ({"a.py": "import b\n", "b.py": ""}, "a.py:1:8", "x", "move its file"),
]


@pytest.mark.parametrize("files, symbol, name, reason", CONFLICTS)
def test_what_would_break_is_refused_even_by_force(
    project: Project, files: dict[str, str], symbol: str, name: str, reason: str
) -> None:
    project.write(files)
    done = run("rename", symbol, name, "--write", "--force", cwd=project.root)
    assert done.returncode != 0 and reason in done.stderr
    assert {each: project.read(each) for each in files} == files


DOUBTS = [
    (
        {"a.py": "class A:\n    def settle(self): pass\n", "b.py": "def f(x):\n    x.settle()\n"},
        "A.settle",
        "b.py:2:7 (a use whose target is not known)",
    ),
    (
        {"a.py": "def total(): pass\n", "b.py": "from a import total\ndef f(:\n    total(]\n"},
        "total",
        "syntax error",
    ),
    (
        {"a.py": "from lib import View\nclass A(View):\n    def get(self): pass\n"},
        "A.get",
        "a.py:3:9 (it may override a member of a base outside the project)",
    ),
    (
        {"A.java": 'class A { public String toString() { return ""; } }\n'},
        "A.toString",
        "`Object.toString` outside the project",
    ),
    (
        {
            "go.mod": "module m\n",
            "a.go": 'package m\ntype E struct{}\nfunc (E) Error() string { return "" }\n',
        },
        "E.Error",
        "a.go:3:10",
    ),
    (
        {
            "a.c": "int on_save(void) { return 1; }\n#define RUN(x) on_##x()\n"
            "int f(void) { return RUN(save); }\n"
        },
        "on_save",
        "a.c:3:22 (`on_save` would no longer be found)",
    ),
    (
        {"a.py": "def total(): pass\n", "big.py": "import a\na.total()\n\0"},
        "total",
        "big.py:2:3 (in a source file that was skipped)",
    ),
]


@pytest.mark.parametrize("files, symbol, reason", DOUBTS)
def test_what_may_be_incomplete_is_refused_until_forced(
    project: Project, files: dict[str, str], symbol: str, reason: str
) -> None:
    project.write(files)
    done = run("rename", symbol, "zz", "--write", cwd=project.root)
    assert done.returncode != 0 and reason in done.stderr and "`force`" in done.stderr
    assert {each: project.read(each) for each in files} == files
    forced = ask("rename", symbol, "zz", "--write", "--force", cwd=project.root)
    assert forced["doubts"]["total"] and "zz" in project.read(forced["files"][0])


def test_mentions_are_listed_and_left(project: Project) -> None:
    files = {
        "a.py": '# total is cheap\ndef total(): pass\nNAME = "total"\n',
        "deploy.sh": "python -c 'import a; a.total()'\n",
    }
    project.write(files)
    result = ask("rename", "total", "zz", "--write", cwd=project.root)
    places = [(each["path"], each["line"]) for each in result["mentions"]["places"]]
    assert places == [("a.py", 1), ("a.py", 3), ("deploy.sh", 1)]
    assert project.read("a.py") == files["a.py"].replace("def total", "def zz")
    assert project.read("deploy.sh") == files["deploy.sh"]


def test_a_common_name_on_an_unrelated_object_is_only_listed(project: Project) -> None:
    project.write(
        {
            "a.py": "class A:\n    width = 1\nclass B:\n    width = 2\n",
            "b.py": "def f(args):\n    return args.width\n",
        }
    )
    (listed,) = ask("rename", "A.width", "zz", cwd=project.root)["mentions"]["places"]
    assert (listed["path"], listed["reason"]) == ("b.py", "a use whose target is not known")


def test_a_class_takes_its_file_along(project: Project) -> None:
    project.write({"p/Cart.java": "package p;\npublic class Cart { Cart() {} }\n"})
    result = ask("rename", "p/Cart.java:2:14", "Basket", "--write", cwd=project.root)
    assert result["moves"] == [{"from": "p/Cart.java", "to": "p/Basket.java"}]
    assert project.read("p/Basket.java") == "package p;\npublic class Basket { Basket() {} }\n"
    assert not (project.root / "p/Cart.java").exists()


def test_namesakes_are_offered_and_nothing_is_written(project: Project) -> None:
    project.write({"a.py": "def f(): pass\n", "b.py": "def f(): pass\n"})
    done = run("rename", "f", "g", "--write", cwd=project.root)
    assert "a.py:1" in done.stdout and "b.py:1" in done.stdout
    assert project.read("a.py") == project.read("b.py") == "def f(): pass\n"
