"""Which uses a review finds broken, for every kind of use. A question mark means "possibly"."""
import json
from typing import NamedTuple

import pytest
from lsp_client import Json, Starter
from project import Project
from test_review import review, run

PYTHON = {
    "shop/__init__.py": "from .rates import PAGE\n",
    "shop/rates.py": """
        import json
        from abc import ABC, abstractmethod
        from dataclasses import dataclass, field
        from enum import Enum

        import vendor

        PAGE = 20

        def fetch():
            return json.loads("1")

        class Colour(Enum):
            RED = 1
            BLUE = 2

        class Store(ABC):
            @abstractmethod
            def put(self, row): ...

            def close(self):
                self.flush()

            def flush(self):
                pass

        @dataclass
        class Point:
            x: int
            y: int = 0
            tags: list = field(default_factory=list)

        class Order(vendor.Model):
            total = vendor.Money()

            def grand_total(self):
                return 1

        class Till:
            def __init__(self):
                self.cash = 0
                self.owner = None

        def round(amount):
            return amount
        """,
    "app.py": """
        import shop.rates
        from shop.rates import Colour, Order, Point, Store, Till

        class Disk(Store):
            def put(self, row):
                return shop.rates.fetch, Colour.RED

            def flush(self):
                pass

        def main(order: Order, till: Till, anything):
            till.owner = "me"
            print(till.cash, till.owner, order.total)
            anything.grand_total()
            return Disk(), Point(1, y=2), Order(total=3)
        """,
    "test_app.py": """
        from unittest import mock

        from shop import rates

        @mock.patch("shop.rates.fetch")
        @mock.patch("shop.rates.fetch", create=True)
        def test_one(monkeypatch, client):
            monkeypatch.setattr(rates, "PAGE", 1)
            client.patch("shop.rates.fetch")
            with mock.patch.object(rates.json, "loads"):
                pass
        """,
}
TYPESCRIPT = {
    "tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}',
    "src/model.ts": """
        export interface Options { depth: number; label?: string }
        export interface Shape { area(): number }
        export type Id = string;
        export class Base { size = 1; draw() {} }
        export function walk(options: Options) { return options }
        export function measure(shape: Shape) { return shape }
        """,
    "src/button.tsx": """
        import type { FC } from "react";
        export function Button(props: { size: number }) { return null }
        export const Link: FC<{ href: string }> = (props) => null;
        """,
    "src/index.ts": 'export { walk } from "./model";\nexport * from "./button";\n',
    "src/app.tsx": """
        import { Base, Id, measure, Options, Shape } from "@/model";
        import { Button, Link, walk } from "./index";
        class Box extends Base implements Shape {
          override draw() { return this.size }
          area() { return 1 }
        }
        class Circle { area() { return 3 } }
        walk({ depth: 1, label: "a" });
        const loose = { depth: 2, label: "b" } as Options;
        const page = (id: Id) => <Button size={1} key={id} />;
        const link = <Link href="/" />;
        measure(new Circle());
        """,
}
JAVASCRIPT = {
    "lib.js": """
        class Job { constructor() { this.done = false } }
        function fetch() {}
        fetch();
        module.exports = { Job, limit: 3 };
        """,
    "app.js": """
        const { Job, limit } = require("./lib");
        const job = new Job();
        if (job.done) console.log(limit);
        """,
}
GO = {
    "go.mod": "module example.invalid/m\n",
    "geo/geo.go": """
        package geo

        const Max = 3

        type Shape interface{ Area() int }

        type Box struct{ Side int }

        func (b Box) Area() int { return b.Side }

        func Total(all ...Shape) int { return 0 }

        func Pair() (int, int) { return 1, 2 }

        func Add(a, b int) int { return min(a, b) }

        func min(a, b int) int { return a }
        """,
    "main.go": """
        package main

        import "example.invalid/m/geo"

        func main() {
            box := geo.Box{Side: geo.Max}
            geo.Total(box)
            geo.Add(geo.Pair())
        }
        """,
}
JAVA = {
    "geo/Shape.java": """
        package geo;
        public interface Shape { int SIDES = 4; int area(); }
        """,
    "geo/Point.java": "package geo;\npublic record Point(int x, int y) {}\n",
    "geo/Maths.java": """
        package geo;
        public class Maths {
            public static int scale;
            public static int of(String text) { return 1; }
            public static int of(Point point) { return 2; }
        }
        """,
    "geo/User.java": """
        package geo;
        @lombok.Data
        public class User { String name; public String getName() { return name; } }
        """,
    "app/Box.java": """
        package app;
        import geo.*;
        class Box implements Shape {
            @Override public int area() { return Shape.SIDES * Maths.scale; }
            Object make(User user) {
                Maths.of("a");
                user.getName();
                return new Point(1, 2);
            }
        }
        """,
}
LOMBOK = {
    "Order.java": """
        import lombok.*;
        @Data @Builder @AllArgsConstructor @RequiredArgsConstructor
        class Order { final int id; String note; boolean paid; int size() { return 1; } }
        """,
    "Till.java": """
        @lombok.extern.slf4j.Slf4j class Till {
            void ring(Order order, java.util.List<Order> all) {
                order.getNote();
                order.setNote("a");
                Order.builder().note("a").build();
                all.removeIf(Order::isPaid);
                new Order(1);
                order.size();
                open();
            }
            void open() {}
        }
        """,
}
RUST = {
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/geo.rs": """
        pub trait Shape { fn area(&self) -> u8; }
        pub struct Point { pub x: u8 }
        pub enum Kind { Round(u8), Flat }
        pub fn origin() {}
        """,
    "src/lib.rs": """
        mod geo;
        use geo::{Kind, Point, Shape};
        impl Shape for Point {
            fn area(&self) -> u8 { self.x }
        }
        fn make() -> (Point, Kind) {
            geo::origin();
            (Point { x: 1 }, Kind::Round(2))
        }
        """,
}
C = {
    "lib.h": """
        #define LIMIT 3
        typedef struct { int size; } box;
        extern int count;
        int grow(box *b);
        struct sink;
        struct sink *drain(void);
        """,
    "lib.c": '#include "lib.h"\nint count;\nint grow(box *b) { return 0; }\n',
    "app.c": """
        #include "lib.h"
        static int early(void); int main(void) {
            box b = {.size = LIMIT};
            count++;
            return grow(&b) + early();
        }
        static int early(void) { return 0; }
        int late(void) { return early(); }
        """,
}
CPP = {
    "shape.hpp": "struct Shape { virtual int area() = 0; virtual void draw() {} };\n",
    "app.cpp": """
        #include "shape.hpp"
        struct Box : Shape {
            int area() override { return 1; }
            void draw() override {}
        };
        Shape *make() { return new Box(); }
        """,
}


class Edit(NamedTuple):
    files: dict[str, str]
    name: str
    old: str
    new: str
    broken: str


def edits(files: dict[str, str], name: str, *rows: tuple[str, str, str]) -> list[Edit]:
    return [Edit(files, name, *row) for row in rows]


EDITS = [
    *edits(
        PYTHON,
        "shop/rates.py",
        ("PAGE", "SIZE", "shop/__init__.py:1 import, test_app.py:8 string"),
        ("def fetch", "def pull", "app.py:6 value, test_app.py:5 string"),
        ("import json\n", "\n", "shop/rates.py:10 read, test_app.py:10 read"),
        ("    RED = 1\n", "", "app.py:6 read"),
        ("class Store", "class Depot", "app.py:2 import, app.py:4 base"),
        ("def put", "def add", "app.py:5 override, app.py:15 call"),
        (
            "    def close",
            "    @abstractmethod\n    def open(self): ...\n    def close",
            "app.py:15 call",
        ),
        ("    def flush(self):\n        pass", "", "?shop/rates.py:22 call"),
        ("y: int = 0", "height: int = 0", "app.py:15 keyword"),
        ("y: int = 0", "y: int\n    z: int", "app.py:15 call"),
        ("y: int = 0", "y: int = 0\n    z: int = field(init=False)", ""),
        ("total = vendor", "amount = vendor", "app.py:13 read, app.py:15 keyword"),
        ("    total = vendor.Money()\n", "", "?app.py:13 read"),
        ("def grand_total", "def sum_up", "?app.py:14 call"),
        ("self.cash = 0", "pass", "app.py:13 read"),
        ("self.owner = None", "pass", "?app.py:12 write, ?app.py:13 read"),
        ("self.owner", "self.clerk", "app.py:12 write, app.py:13 read"),
        ("round(amount)", "round(value)", "shop/rates.py:45 read"),
        ("PAGE = 20", "from vendor import PAGE", ""),
        (
            "PAGE = 20",
            "from .generated import *",
            "?shop/__init__.py:1 import, ?test_app.py:8 string",
        ),
    ),
    *edits(PYTHON, "app.py", ("Store, Till", "Store, Till, Typo", "?app.py:2 import")),
    *edits(
        TYPESCRIPT,
        "src/model.ts",
        ("type Id", "type Key", "src/app.tsx:1 import, src/app.tsx:10 type"),
        ("export function walk", "function walk", "src/index.ts:1 export"),
        ("depth", "levels", "src/app.tsx:8 key, src/app.tsx:9 key"),
        ("; label?: string", "", "src/app.tsx:8 key, ?src/app.tsx:9 key"),
        ("label?: string", "[key: string]: any", "?src/app.tsx:8 key, ?src/app.tsx:9 key"),
        (
            "area(): number",
            "area(): number; name: string",
            "src/app.tsx:3 base, src/app.tsx:12 conversion",
        ),
        ("area(): number", "area(): number; name?: string", ""),
        (" draw() {}", "", "src/app.tsx:4 override"),
        ("size = 1;", "", "src/app.tsx:4 read"),
        ("size = 1;", "private size = 1;", "src/app.tsx:4 read"),
    ),
    *edits(
        TYPESCRIPT,
        "src/button.tsx",
        ("function Button", "function Key", "src/app.tsx:2 import, src/app.tsx:10 tag"),
        ("size", "width", "src/app.tsx:10 prop"),
        ("href", "to", "src/app.tsx:11 prop"),
        ("= (props) =>", "= () =>", ""),
    ),
    *edits(
        TYPESCRIPT,
        "src/index.ts",
        ('export { walk } from "./model";', "", "src/app.tsx:2 import, src/app.tsx:8 call"),
        ('"./button"', '"kit"', ""),
    ),
    *edits(
        TYPESCRIPT,
        "src/app.tsx",
        ("Circle { area", "Circle { size", "src/app.tsx:12 conversion"),
        ("  area()", "  size2()", "src/app.tsx:3 base"),
        ("Link, walk }", "Link, walk, stroll }", ""),
        ("Options, Shape }", "Options, Shape, Typo }", "src/app.tsx:1 import"),
    ),
    *edits(
        JAVASCRIPT,
        "lib.js",
        (", limit: 3", "", "app.js:1 import, app.js:3 read"),
        ("this.done = false", "", "?app.js:3 read"),
        ("this.done", "this.finished", "app.js:3 read"),
        ("function fetch() {}", "", ""),
    ),
    *edits(
        GO,
        "geo/geo.go",
        ("const Max", "const max", "main.go:6 read"),
        ("{ Side int }", "{ Edge int }", "geo/geo.go:9 read, main.go:6 key"),
        ("Box) Area", "Box) Size", "main.go:7 conversion"),
        ("Box) Area()", "Box) Area(scale int)", "main.go:7 conversion"),
        ("{ Area() int }", "{ Area() int; Name() string }", "main.go:7 conversion"),
        ("Add(a, b int)", "Add(a, b, c int)", "main.go:8 call"),
        ("Add(a, b int)", "Add(a, b int, more ...int)", ""),
        ("func min(a, b int) int { return a }", "", ""),
    ),
    *edits(
        JAVA,
        "geo/Shape.java",
        ("int SIDES = 4;", "", "app/Box.java:4 read"),
        ("area()", "size()", "app/Box.java:3 base, app/Box.java:4 override"),
        ("int area();", "", "app/Box.java:4 override"),
        ("area()", "area(int scale)", "app/Box.java:3 base, app/Box.java:4 override"),
        ("int area();", "int area(); default void draw() {}", ""),
    ),
    *edits(JAVA, "geo/Point.java", ("int y", "int y, int z", "app/Box.java:8 call")),
    *edits(
        JAVA,
        "geo/Maths.java",
        ("public static int scale", "static int scale", "app/Box.java:4 read"),
        ("public static int scale", "private static int scale", "app/Box.java:4 read"),
        ("of(String", "parse(String", "app/Box.java:6 call"),
    ),
    *edits(JAVA, "geo/User.java", ("public String getName() { return name; }", "", "")),
    *edits(
        LOMBOK,
        "Order.java",
        ("String note;", "String remark;", "Till.java:3 call, Till.java:4 call, Till.java:5 call"),
        ("boolean paid;", "", "Till.java:6 call"),
        ("String note;", "String note; int count;", ""),
        ("String note;", "final String note = null;", "Till.java:4 call, Till.java:5 call"),
        ("int id;", "int key;", ""),
        ("int id;", "int id; final int shop;", "Till.java:7 call"),
        ("int id;", "int id; final int shop = 1; static final int MOST = 2;", ""),
        ("int size() { return 1; }", "", "?Till.java:8 call"),
    ),
    *edits(LOMBOK, "Till.java", ("void open() {}", "", "Till.java:9 call")),
    *edits(
        RUST,
        "src/geo.rs",
        ("fn area", "fn size", "src/lib.rs:3 base, src/lib.rs:4 override"),
        ("pub x: u8", "pub x: u8, pub y: u8", "src/lib.rs:8 call"),
        ("pub x: u8", "x: u8", "src/lib.rs:4 read, src/lib.rs:8 key"),
        ("Round(u8)", "Round(u8, u8)", "src/lib.rs:8 call"),
        ("Round", "Curved", "src/lib.rs:8 call"),
        ("pub fn origin", "fn origin", "src/lib.rs:7 call"),
        ("pub fn origin", "pub(crate) fn origin", ""),
        ("pub fn origin() {}", "vendor::define!();", "?src/lib.rs:7 call"),
    ),
    *edits(
        C,
        "lib.h",
        ("LIMIT", "MOST", "app.c:3 read"),
        ("int size", "int width", "app.c:3 write"),
        ("int grow", "int enlarge", "app.c:5 call"),
        ("struct sink;", "struct tap;", "?lib.h:6 type"),
    ),
    *edits(
        C,
        "lib.c",
        ("int count;", "", "app.c:4 write"),
        ("int grow", "static int grow", "app.c:5 call"),
    ),
    *edits(C, "app.c", ("early(void);", "soon(void);", "app.c:5 call")),
    *edits(
        CPP,
        "shape.hpp",
        (" virtual void draw() {}", "", "app.cpp:4 override"),
        ("= 0;", "= 0; virtual int sides() = 0;", "app.cpp:6 call"),
    ),
]


def broken(result: Json) -> set[str]:
    return {
        f"{mark}{each['path']}:{each['line']} {each['kind']}"
        for mark, key in [("", "brokenCallers"), ("?", "possiblyBroken")]
        for each in result[key]
    }


def messages(project: Project) -> list[str]:
    return [each["message"] for each in review(project)["brokenCallers"]]


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{edit.name}:{edit.old}:{edit.new}")
def test_an_edit_breaks_exactly_these_uses(project: Project, edit: Edit) -> None:
    project.write(edit.files)
    project.commit()
    assert edit.old in project.read(edit.name)
    project.write({edit.name: project.read(edit.name).replace(edit.old, edit.new, 1)})
    result = review(project)
    assert broken(result) == set(filter(None, edit.broken.split(", ")))
    assert result["errors"] == len(result["brokenCallers"])
    assert result["warnings"] >= len(result["possiblyBroken"])


def test_a_manifest_alone_breaks_an_import(project: Project) -> None:
    project.write(TYPESCRIPT)
    project.commit()
    project.write({"tsconfig.json": "{}"})
    assert messages(project)[0] == "`@/model` no longer resolves, and is still imported here"
    assert run(project, "--fail-on=error").returncode == 1


def test_a_moved_file_breaks_its_importers_and_its_own_imports(project: Project) -> None:
    project.write({**JAVASCRIPT, "main.js": 'require("./app");\n', "sub/keep.js": ""})
    project.commit()
    project.git("mv", "app.js", "sub/app.js")
    assert broken(review(project)) >= {"main.js:1 import", "sub/app.js:1 import"}
    assert "`app.js` was moved to sub/app.js, and is still imported here" in messages(project)


def test_a_moved_declaration_is_said_to_have_moved(project: Project) -> None:
    project.write({"a.py": "def load(): pass\n", "b.py": "", "app.py": "from a import load\n"})
    project.commit()
    project.write({"a.py": "", "b.py": "def load(): pass\n"})
    assert messages(project) == ["`load` was moved to b.py from a.py, and is still imported here"]


def test_a_moved_package_breaks_its_importers(project: Project) -> None:
    project.write(GO)
    project.commit()
    project.git("mv", "geo", "shapes")
    assert "main.go:3 import" in broken(review(project))


@pytest.mark.parametrize(
    "replacement", [{".gitignore": "lib.js\n"}, {"lib.coffee": "exports.limit = 3\n"}]
)
def test_a_file_that_may_be_generated_now_is_no_error(
    project: Project, replacement: dict[str, str]
) -> None:
    project.write(JAVASCRIPT)
    project.commit()
    project.git("rm", "lib.js")
    project.write(replacement)
    assert broken(review(project)) == {"?app.js:1 import"}


def test_a_package_that_leaves_with_its_manifest_may_be_a_dependency(project: Project) -> None:
    project.write(
        {
            "kit/package.json": '{"name": "kit", "main": "index.js"}',
            "package.json": '{"workspaces": ["kit"], "dependencies": {"kit": "*"}}',
            "kit/index.js": "export const size = 1;\n",
            "app.js": 'import { size } from "kit";\n',
        }
    )
    project.commit()
    project.git("rm", "-r", "kit")
    assert broken(review(project)) == {"?app.js:1 import"}


def test_a_use_that_may_be_broken_is_a_warning_everywhere(project: Project, start: Starter) -> None:
    project.write(JAVASCRIPT)
    project.commit()
    project.write({"lib.js": project.read("lib.js").replace("this.done = false", "")})
    assert run(project, "--fail-on=error").returncode == 0
    assert run(project, "--fail-on=warning").returncode == 1
    assert "Possibly broken" in run(project).stdout
    (result,) = json.loads(run(project, "--sarif").stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("possibly-broken", "warning")
    client = start({}, capabilities={"textDocument": {"diagnostic": {}}})
    (shown,) = client.about("diagnostic", "app.js")["items"]
    assert (shown["code"], shown["severity"]) == ("possibly-broken", 2)
