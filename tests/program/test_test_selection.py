"""`tests` chooses every test that can reach a change, and leaves out those that cannot."""
import pytest
from daemons import ask, run
from lsp_client import Json
from project import Project
from protocol import check_result


def answer(project: Project, *args: str) -> Json:
    result = ask("tests", *args, "--limit", "100", cwd=project.root)
    check_result("tests", result)
    return result


def chosen(project: Project, *args: str) -> list[str]:
    return [test["name"].strip("'") for test in answer(project, *args)["tests"]]


def assert_chosen(project: Project, files: dict[str, str], wanted: dict[str, str]) -> None:
    project.write(files)
    assert {target: " ".join(sorted(chosen(project, target))) for target in wanted} == wanted


SHAPES = {
    "shapes.py": """
        SIDES = 4

        class Square:
            def area(self): return SIDES
            def __eq__(self, other): return True
            def unused(self): pass

        class Circle:
            def area(self): return 3

        def total(shapes): return sum(shape.area() for shape in shapes)
        def demo(): pass

        if __name__ == "__main__":
            demo()
        """,
    "tests/test_square.py": """
        from shapes import Square, total
        def test_total(): total([Square()])
        def test_area(): Square().area()
        def test_nothing(): pass
        """,
    "tests/test_circle.py": """
        from shapes import Circle, Square, total
        def test_round(): assert not isinstance(total([Circle()]), Square)
        """,
    "tests/test_apart.py": "def test_apart(): pass\n",
}


def test_a_method_runs_only_for_tests_that_can_make_its_class(project: Project) -> None:
    wanted = {
        "Square.area": "test_area test_total",
        "Circle.area": "test_round",
        "Square.__eq__": "test_area test_total",
        "SIDES": "test_area test_total",
        "Square.unused": "",
        "demo": "",
        "shapes.py": "test_area test_nothing test_round test_total",
    }
    assert_chosen(project, SHAPES, wanted)


def test_the_likeliest_comes_first_and_says_why(project: Project) -> None:
    project.write(SHAPES)
    first, second = answer(project, "Square.area", "--why")["tests"]
    assert (first["name"], first["distance"], second["distance"]) == ("test_area", 1, 2)
    assert [(hop["use"], hop["path"], hop["symbol"]["name"]) for hop in second["why"]] == [
        ("call", "tests/test_square.py", "total"),
        ("dispatch", "shapes.py", "area"),
    ]
    assert [s["name"] for s in answer(project, "Square")["untested"]["items"]] == ["unused"]


def test_fixtures_and_hooks_serve_their_scope(project: Project) -> None:
    files = {
        "db.py": "def connect(): pass\ndef wipe(): pass\ndef seed(): pass\ndef prepare(): pass\n",
        "tests/conftest.py": """
            import db, pytest
            @pytest.fixture
            def link(): return db.connect()
            @pytest.fixture(name="rows")
            def make_rows(link): db.seed()
            """,
        "tests/api/conftest.py": """
            import db, pytest
            @pytest.fixture(autouse=True)
            def clean(): db.wipe()
            """,
        "tests/api/test_api.py": "def test_api(): pass\n",
        "tests/test_rows.py": """
            import db, pytest, unittest
            def test_rows(rows): pass
            @pytest.mark.usefixtures("link")
            def test_marked(): pass
            class Checks(unittest.TestCase):
                def setUp(self): db.prepare()
                def test_ready(self): pass
            """,
    }
    wanted = {
        "connect": "test_marked test_rows",
        "seed": "test_rows",
        "wipe": "test_api",
        "prepare": "test_ready",
    }
    assert_chosen(project, files, wanted)


def test_a_test_is_what_a_runner_collects(project: Project) -> None:
    project.write({
        "app.py": "def work(): pass\ndef test_connection(request): work()\n",
        "tests/mixins.py": "import app\nclass Shared:\n    def test_shared(self): app.work()\n",
        "tests/test_a.py": """
            import app, pytest
            from tests.mixins import Shared
            @pytest.fixture
            def test_data(): app.work()
            class TestOwn(Shared): pass
            """,
        "m.go": "package m\nfunc Work() {}\n",
        "m_test.go": """
            package m
            import "testing"
            func TestWork(t *testing.T) { Work() }
            func BenchmarkWork(b *testing.B) { Work() }
            """,
    })  # fmt: skip
    assert (chosen(project, "app.work"), chosen(project, "Work")) == (["TestOwn"], ["TestWork"])


SITE = {
    "manage.py": "",
    "shop/__init__.py": "",
    "shop/urls.py": """
        from django.urls import path
        from shop import views
        urlpatterns = [
            path("cart/", views.show_cart, name="cart"),
            path("orders/<int:id>/", views.OrderView.as_view(), name="order"),
        ]
        """,
    "shop/views.py": """
        from django.shortcuts import render
        from django.views import View
        def show_cart(request): return render(request, "shop/cart.html")
        class OrderView(View):
            def dispatch(self, request, id): return render(request, "shop/order.html")
        """,
    "shop/signals.py": """
        from django.db.models.signals import post_save
        from django.dispatch import receiver
        @receiver(post_save)
        def audit(sender): pass
        """,
    "shop/management/commands/purge.py": """
        from django.core.management import BaseCommand
        class Command(BaseCommand):
            def handle(self): pass
        """,
    "shop/templates/shop/cart.html": '{% include "shop/price_tag.html" %}\n',
    "shop/templates/shop/order.html": "\n",
    "shop/templates/shop/price_tag.html": "\n",
    "shop/tests.py": """
        from django.core.management import call_command
        from django.test import TestCase
        from django.urls import reverse
        class ShopTests(TestCase):
            def test_by_name(self): self.client.get(reverse("cart"))
            def test_by_url(self): self.client.get(f"/orders/{1}/")
            def test_any(self): self.client.get(self.response.url)
            def test_purge(self): call_command("purge")
        """,
}


def test_a_framework_runs_handlers_for_requests_and_receivers_always(project: Project) -> None:
    wanted = {
        "show_cart": "test_any test_by_name",
        "OrderView.dispatch": "test_any test_by_url",
        "Command.handle": "test_purge",
        "audit": "test_any test_by_name test_by_url test_purge",
        "shop/templates/shop/order.html": "test_any test_by_url",
        "shop/templates/shop/price_tag.html": "test_any test_by_name",
    }
    assert_chosen(project, SITE, wanted)


DISPATCH = {
    "go": {
        "go.mod": "module m\n",
        "m.go": """
            package m
            type Shape interface{ Area() int }
            type Square struct{}
            type Circle struct{}
            func (Square) Area() int { return 1 }
            func (Circle) Area() int { return 2 }
            func Total(s Shape) int { return s.Area() }
            """,
        "a_test.go": 'package m\nimport "testing"\nfunc TestA(t *testing.T) { Total(Square{}) }\n',
        "b_test.go": 'package m\nimport "testing"\nfunc TestB(t *testing.T) { Total(Circle{}) }\n',
    },
    "java": {
        "Shape.java": """
            interface Shape { int Area(); static int total(Shape s) { return s.Area(); } }
            class Square implements Shape { public int Area() { return 1; } }
            class Circle implements Shape { public int Area() { return 2; } }
            """,
        "ATest.java": "class ATest { @Test void TestA() { Shape.total(new Square()); } }\n",
        "BTest.java": "class BTest { @Test void TestB() { Shape.total(new Circle()); } }\n",
    },
    "typescript": {
        "m.ts": """
            export class Square { Area() { return 1; } }
            export class Circle { Area() { return 2; } }
            export const total = (s: { Area(): number }) => s.Area();
            """,
        "a.test.ts": "import * as m from './m';\nit('TestA', () => m.total(new m.Square()));",
        "b.test.ts": "import {Circle, total} from './m';\nit('TestB', () => total(new Circle()));",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "m"\n',
        "src/lib.rs": """
            pub trait Shape { fn Area(&self) -> u8; }
            pub struct Square;
            pub struct Circle;
            impl Shape for Square { fn Area(&self) -> u8 { 1 } }
            impl Shape for Circle { fn Area(&self) -> u8 { 2 } }
            pub fn total(s: &dyn Shape) -> u8 { s.Area() }
            """,
        "tests/a.rs": "#[test]\nfn TestA() { m::total(&m::Square); }\n",
        "tests/b.rs": "#[test]\nfn TestB() { m::total(&m::Circle); }\n",
    },
    "cpp": {
        "m.hpp": """
            struct Shape { virtual int Area() = 0; };
            struct Square : Shape { int Area() override { return 1; } };
            struct Circle : Shape { int Area() override; };
            inline int total(Shape &s) { return s.Area(); }
            """,
        "m.cpp": '#include "m.hpp"\nint Circle::Area() { return 2; }\n',
        "a_test.cpp": '#include "m.hpp"\nTEST(TestA) { Square s; total(s); }\n',
        "b_test.cpp": '#include "m.hpp"\nTEST(TestB) { Circle c; total(c); }\n',
    },
}


@pytest.mark.parametrize("language", DISPATCH)
def test_dispatch_is_narrowed_in_every_language(project: Project, language: str) -> None:
    project.write(DISPATCH[language])
    for target, test in ("Square.Area", "TestA"), ("Circle.Area", "TestB"):
        assert [test in name for name in chosen(project, target)] == [True]


def test_a_table_that_only_a_macro_registers_is_reached_by_its_fields(project: Project) -> None:
    files = {
        "driver.h": "struct driver { int (*probe)(void); };\nint start(struct driver *);\n",
        "start.c": '#include "driver.h"\nint start(struct driver *d) { return d->probe(); }\n',
        "disk.c": """
            #include "driver.h"
            static int probe_disk(void) { return 0; }
            struct driver disk = {.probe = probe_disk};
            """,
        "tests/start.c": '#include "../driver.h"\nint main(void) { return start(first()); }\n',
        "tests/other.c": "int main(void) { return 0; }\n",
    }
    project.write(files)
    assert [test["path"] for test in answer(project, "probe_disk")["tests"]] == ["tests/start.c"]


def test_code_that_is_not_read_may_use_anything(project: Project) -> None:
    files = {
        "package.json": '{"devDependencies": {"vue": "3", "vitest": "3"}}',
        "price.js": "export function price() {}\n",
        "Tag.vue": "<script>import { price } from './price.js'</script>\n",
        "a.test.js": "import Tag from './Tag.vue';\nit('tag', () => Tag);\n",
        "b.test.js": "import { ref } from 'vue';\nit('apart', () => ref);\n",
        "c.test.js": "import ui from 'neighbour';\nit('neighbour', () => ui);\n",
    }
    assert_chosen(project, files, {"price.js:1": "neighbour tag", "Tag.vue": "tag"})


@pytest.fixture
def repo(project: Project) -> Project:
    project.write(SHAPES)
    project.write({
        "tests/test_data.py": 'def test_data(): open("tests/data/rows.csv")\n',
        "tests/data/rows.csv": "1\n",
        "README.md": "Shapes.\n",
    })  # fmt: skip
    project.commit()
    return project


EVERY = "test_apart test_area test_data test_nothing test_round test_total"


@pytest.mark.parametrize(
    ("path", "old", "new", "wanted"),
    [
        ("shapes.py", "SIDES = 4", "SIDES = 5", "test_area test_total"),
        ("shapes.py", "return 3", "return  3  # Roughly.", ""),
        ("shapes.py", "= 4", "= 4\nprint()", "test_area test_nothing test_round test_total"),
        ("shapes.py", "    def __eq__(self, other): return True\n", "", "test_area test_total"),
        ("tests/test_apart.py", "pass", "1", "test_apart"),
        ("tests/data/rows.csv", "1", "2", "test_data"),
        ("README.md", "Shapes", "Figures", ""),
    ],
)  # fmt: skip
def test_a_change_selects(repo: Project, path: str, old: str, new: str, wanted: str) -> None:
    repo.write({path: repo.read(path).replace(old, new)})
    assert " ".join(sorted(chosen(repo))) == wanted
    assert [test["name"] for test in ask("review", cwd=repo.root)["tests"]] == chosen(repo)


def test_settings_select_all_and_a_stray_file_is_named(repo: Project) -> None:
    assert run("tests", cwd=repo.root).stdout.startswith("No changes")
    repo.write({"deploy.yml": "a: 1\n"})
    assert (answer(repo)["unplaced"], chosen(repo)) == (["deploy.yml"], [])
    repo.write({"pytest.ini": "[pytest]\n"})
    assert " ".join(sorted(chosen(repo))) == EVERY


def test_what_a_change_takes_away_selects_its_former_tests(project: Project) -> None:
    project.write(SITE)
    project.commit()
    project.write({"shop/urls.py": project.read("shop/urls.py").replace("orders/", "sales/")})
    assert "test_by_url" in chosen(project)
    project.commit()
    signals = project.read("shop/signals.py")
    project.write({"shop/signals.py": signals.replace("@receiver(post_save)\n", "")})
    assert "test_purge" in chosen(project)
    project.commit()
    (project.root / "shop/management/commands/purge.py").unlink()
    assert chosen(project) == ["test_purge"]


def test_a_new_constant_renumbers_those_after_it(project: Project) -> None:
    levels = "package m\nconst (\n\tLow = iota\n\tHigh\n)\n"
    project.write({
        "go.mod": "module m\n",
        "m.go": levels,
        "m_test.go": """
            package m
            import "testing"
            func TestLow(t *testing.T) { t.Log(Low) }
            func TestHigh(t *testing.T) { t.Log(High) }
            """,
    })  # fmt: skip
    project.commit()
    project.write({"m.go": levels.replace("High", "Middle\n\tHigh")})
    assert chosen(project) == ["TestHigh"]


def test_an_overload_that_the_types_do_not_tell_is_no_call(project: Project) -> None:
    project.write({
        "Sum.java": """
            class Sum {
                static int of(String text) { return 0; }
                static int of(java.nio.ByteBuffer bytes) { return 1; }
                int use(io.netty.ByteBuf buffer) { return Sum.of(buffer.nioBuffer()); }
            }
            """,
        "SumTest.java": "class SumTest { @Test void sums() { new Sum().use(null); } }\n",
    })  # fmt: skip
    assert ask("callers", "Sum.java:2", cwd=project.root)["sites"] == []
    assert chosen(project, "Sum.java:3") == ["sums"]


def test_bad_requests_are_refused(repo: Project) -> None:
    assert "no_such" in run("tests", "no_such", cwd=repo.root).stderr
    assert "leave out" in run("tests", "total", "--staged", cwd=repo.root).stderr


def test_a_shared_helper_does_not_join_its_callers(project: Project) -> None:
    project.write({
        "a.py": """
            def first(): pass
            def second(): pass
            def run(job): job()
            def one(): run(first)
            def two(): run(second)
            """,
    })  # fmt: skip
    found = ask("impact", "first", "--depth", "9", cwd=project.root)["dependents"]
    assert sorted(each["symbol"]["name"] for each in found) == ["one", "run"]
    paths = {
        start: len(ask("trace", start, "first", cwd=project.root)["paths"])
        for start in ("one", "two", "run")
    }
    assert paths == {"one": 1, "two": 0, "run": 1}
