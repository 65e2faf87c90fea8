"""Definitions, references, symbols and hierarchies."""
from lsp_client import Client, Json, Starter

PYTHON = {
    "shop/__init__.py": "",
    "shop/cart.py": """
        class Cart:
            def __init__(self):
                self.items = []

            def add(self, item):
                count = 1
                count += len(item)
                self.items.append(item)
                return count

        def new_cart():
            return Cart()
        """,
    "main.py": """
        from shop.cart import Cart, new_cart as make

        def run():
            cart = Cart()
            cart.add("a")
            make().add("b")
            print(cart)

        run()
        """,
}

SHAPES = {
    "shape.ts": """
        export interface Shape { area(): number }
        export class Box implements Shape { area() { return 1 } }
        export class Cube extends Box { area() { return 6 * super.area() } }
        export class Tile extends Box {}
        """,
    "use.ts": """
        import { Shape, Cube, Tile } from "./shape"
        function any(shape: Shape) { return shape.area() }
        function cube(shape: Cube) { return shape.area() }
        function tile(shape: Tile) { return shape.area() }
        """,
}

C = {
    "io.h": """
        /* Fills the buffer. */
        int fill(char *buffer);
        struct ops { int (*read)(char *); };
        """,
    "io.c": """
        #include "io.h"
        int fill(char *buffer) { return buffer[0]; }
        struct ops file_ops = { .read = fill };
        """,
    "main.c": """
        #include "io.h"
        int pull(struct ops *ops) { return ops->read(0) + fill(0); }
        """,
}


def test_definition_goes_through_imports(start: Starter) -> None:
    client = start(PYTHON)
    for marked, expected in {
        "cart.‸add": "shop/cart.py:5:add",
        "cart.add‸": "shop/cart.py:5:add",
        "‸make()": "shop/cart.py:11:new_cart",
        "as ‸make": "shop/cart.py:11:new_cart",
        "import ‸Cart": "shop/cart.py:1:Cart",
        "shop.‸cart": "shop/cart.py:1:",
        "print(‸cart": "main.py:4:cart",
        "def ‸run": "main.py:3:run",
    }.items():
        assert client.places("definition", "main.py", marked) == [expected], marked
    assert client.places("definition", "main.py", "‸print") == []


def test_a_prototype_and_its_definition_lead_to_each_other(start: Starter) -> None:
    client = start(C)
    assert client.places("definition", "main.c", "fill") == ["io.c:2:fill"]
    assert client.places("definition", "io.h", "fill(") == ["io.c:2:fill"]
    assert client.places("declaration", "main.c", "fill") == ["io.h:2:fill"]
    assert client.places("declaration", "main.c", "pull") == ["main.c:2:pull"]
    assert client.places("definition", "main.c", "io.h") == ["io.h:1:"]
    assert "Fills the buffer." in client.hover("main.c", "fill")
    uses = ["io.c:3:fill", "main.c:2:fill"]
    assert client.references("io.h", "fill(", declaration=False) == uses
    assert client.references("io.h", "fill(") == sorted(["io.c:2:fill", "io.h:2:fill", *uses])


def test_a_call_through_a_field_offers_what_is_stored_there(start: Starter) -> None:
    client = start(C)
    assert client.places("definition", "main.c", "read") == ["io.h:3:read"]
    assert client.places("implementation", "main.c", "read") == ["io.c:2:fill"]
    assert "Possible targets, by what is stored here: fill" in client.hover("main.c", "read")


def test_a_guess_by_name_is_no_definition_and_no_caller(start: Starter) -> None:
    client = start(PYTHON | {"guess.py": "def guess(thing): thing.add(1)\n"})
    assert client.places("definition", "guess.py", "add") == []
    assert "by the name alone: Cart.add" in client.hover("guess.py", "add")
    assert calls(client, "incoming", "shop/cart.py", "add") == {
        "run": ["main.py:5:add", "main.py:6:add"]
    }


def test_references_of_a_class_include_its_construction(start: Starter) -> None:
    client = start(PYTHON)
    expected = ["main.py:1:Cart", "main.py:4:Cart", "shop/cart.py:1:Cart", "shop/cart.py:12:Cart"]
    assert client.references("shop/cart.py", "Cart") == expected
    assert client.references("main.py", "Cart()") == expected


def test_references_of_a_field_include_its_generated_accessors(start: Starter) -> None:
    client = start(
        {
            "Row.java": "@lombok.Data class Row { int size; }\n",
            "Use.java": "class Use { void f(Row r) {\nr.getSize();\nr.setSize(1);\n} }\n",
        }
    )
    getter = ["Row.java:1:size", "Use.java:2:getSize"]
    assert client.references("Use.java", "getSize") == getter
    assert client.references("Row.java", "size") == [*getter, "Use.java:3:setSize"]
    assert not client.lenses("Row.java")


def test_highlights_tell_reads_from_writes(start: Starter) -> None:
    client = start(PYTHON)
    found = client.about("documentHighlight", "shop/cart.py", **client.at("shop/cart.py", "count"))
    assert [(each["range"]["start"]["line"] + 1, each["kind"]) for each in found] == [
        (6, 1),
        (7, 3),
        (9, 2),
    ]
    assert len(client.about("documentHighlight", "main.py", **client.at("main.py", "add"))) == 2


def test_type_definition(start: Starter) -> None:
    client = start(PYTHON)
    for marked in ["print(‸cart", "‸cart =", "‸make()", "‸Cart()"]:
        assert client.places("typeDefinition", "main.py", marked) == ["shop/cart.py:1:Cart"], marked


def test_implementations_are_found_at_any_distance(start: Starter) -> None:
    client = start(SHAPES)
    classes = ["shape.ts:2:Box", "shape.ts:3:Cube", "shape.ts:4:Tile"]
    assert sorted(client.places("implementation", "shape.ts", "Shape")) == classes
    methods = ["shape.ts:2:area", "shape.ts:3:area"]
    assert sorted(client.places("implementation", "use.ts", "area")) == methods


def item_at(client: Client, hierarchy: str, name: str, marked: str) -> Json:
    (item,) = client.ask(f"textDocument/prepare{hierarchy}Hierarchy", client.at(name, marked))
    return item


def calls(client: Client, direction: str, name: str, marked: str) -> dict[str, list[str]]:
    item, listed = item_at(client, "Call", name, marked), {}
    for call in client.ask(f"callHierarchy/{direction}Calls", {"item": item}):
        other = call.get("from") or call["to"]
        label = other["name"] + " (dispatch)" * other["detail"].startswith("by dispatch")
        uri = call.get("from", item)["uri"]
        listed[label] = [client.place(uri, span) for span in call["fromRanges"]]
    return listed


def test_calls_are_grouped_by_their_other_end(start: Starter) -> None:
    client = start(PYTHON)
    assert calls(client, "incoming", "main.py", "run") == {"main.py": ["main.py:9:run"]}
    assert calls(client, "incoming", "shop/cart.py", "Cart") == {
        "run": ["main.py:4:Cart"],
        "new_cart": ["shop/cart.py:12:Cart"],
    }
    assert calls(client, "outgoing", "main.py", "run") == {
        "Cart.__init__": ["main.py:4:Cart"],
        "Cart.add": ["main.py:5:add", "main.py:6:add"],
        "new_cart": ["main.py:6:make"],
    }


def test_only_calls_that_can_reach_a_method_dispatch_to_it(start: Starter) -> None:
    """Neither `super.area()` nor a call on a Tile can run Cube's."""
    client = start(SHAPES)
    assert calls(client, "incoming", "shape.ts", "area() { return 6") == {
        "any (dispatch)": ["use.ts:2:area"],
        "cube": ["use.ts:3:area"],
    }


def test_a_mixin_is_reached_through_the_class_that_it_is_mixed_into(start: Starter) -> None:
    source = """
        class Base:
            def run(self): pass
        class Logged(Base):
            def run(self): Base.run(self)
        class Job(Base): pass
        class LoggedJob(Logged, Job): pass
        def start(job: Job): job.run()
        """
    client = start({"a.py": source})
    assert calls(client, "incoming", "a.py", "run(self): Base") == {
        "start (dispatch)": ["a.py:7:run"]
    }


def test_an_item_outlives_edits_and_its_data(start: Starter) -> None:
    client = start(PYTHON)
    item = item_at(client, "Call", "shop/cart.py", "new_cart")

    def callers(of: Json) -> list[str]:
        found = client.ask("callHierarchy/incomingCalls", {"item": of})
        return [call["from"]["name"] for call in found or []]

    assert callers(item | {"data": None}) == ["run"]
    client.open("shop/cart.py")
    client.replace("shop/cart.py", "class", "def first(): pass\n\n\nclass")
    assert callers(item) == ["run"]
    client.replace("shop/cart.py", "new_cart", "renamed")
    assert callers(item) == []


def test_type_hierarchy(start: Starter) -> None:
    client = start(SHAPES)
    box = {"item": item_at(client, "Type", "shape.ts", "Box")}
    assert [each["name"] for each in client.ask("typeHierarchy/supertypes", box)] == ["Shape"]
    assert [each["name"] for each in client.ask("typeHierarchy/subtypes", box)] == ["Cube", "Tile"]
    assert client.ask("textDocument/prepareTypeHierarchy", client.at("use.ts", "any")) is None


def test_the_outline_is_a_tree_where_the_client_takes_one(start: Starter) -> None:
    trees = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
    client = start(PYTHON, capabilities=trees)
    cart, function = client.about("documentSymbol", "shop/cart.py")
    members = {each["name"]: each["kind"] for each in cart["children"]}
    assert members == {"__init__": 9, "items": 8, "add": 6}
    assert (function["detail"], function["children"]) == ("def new_cart()", [])
    assert (cart["range"]["start"]["line"], cart["range"]["end"]["line"]) == (0, 8)


def test_the_outline_is_flat_otherwise(start: Starter) -> None:
    symbols = start(PYTHON).about("documentSymbol", "shop/cart.py")
    assert {each["name"]: each.get("containerName") for each in symbols} == {
        "Cart": None,
        "__init__": "Cart",
        "items": "Cart",
        "add": "Cart",
        "new_cart": None,
    }


def test_no_symbol_has_a_blank_name(start: Starter) -> None:
    client = start({"keys.js": "class Keys { ' '() {} enter() {} }\n"})
    assert client.outline("keys.js") == ["Keys", "(anonymous)", "enter"]


def search(client: Client, query: str) -> list[str]:
    found = client.ask("workspace/symbol", {"query": query})
    return [client.place(each["location"]["uri"], each["location"]["range"]) for each in found]


def test_search_is_fuzzy_and_ranked(start: Starter) -> None:
    client = start(PYTHON | SHAPES | {"a/test_cart.py": "class Cart: pass\n"})
    assert search(client, "nc") == ["shop/cart.py:11:new_cart"]
    assert search(client, "Cart") == [
        "shop/cart.py:1:Cart",
        "a/test_cart.py:1:Cart",
        "shop/cart.py:11:new_cart",
    ]
    assert search(client, "Cube.area") == search(client, "cub::ar") == ["shape.ts:3:area"]
    assert search(client, "nothing") == []


def test_search_keeps_the_best_of_many(start: Starter) -> None:
    client = start({"a.py": "".join(f"item{n} = 1\n" for n in range(1000)) + "item = 1\n"})
    found = client.ask("workspace/symbol", {"query": "item"})
    assert [each["name"] for each in found] == ["item"] + [f"item{n}" for n in range(199)]


def test_an_enum_constant_is_not_the_constructor_that_it_calls(start: Starter) -> None:
    client = start(
        {"Size.java": "enum Size { BIG(1);\nSize(int n) {}\nSize max() { return BIG; } }"}
    )
    assert client.references("Size.java", "‸BIG(1)") == ["Size.java:1:BIG", "Size.java:3:BIG"]
    items = client.about("prepareCallHierarchy", "Size.java", **client.at("Size.java", "‸BIG(1)"))
    assert [item["name"] for item in items] == ["Size.BIG"]
