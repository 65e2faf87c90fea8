"""Renames and moves in an editor, and the references that they rest on."""
from lsp_client import Client, Json, Starter

FILES = {
    "shop/__init__.py": "",
    "shop/price.py": "def total(rows, rate):\n    return sum(rows) * rate  # the total\n",
    "main.py": 'from shop.price import total\nprint("😀", total([], rate=1))\n',
}
JAVA = {"Cart.java": "class Cart {}\n"}


def edits_in(client: Client, changes: Json) -> list[str]:
    return [
        f"{client.place(uri, edit['range'])} > {edit['newText']}"
        for uri, edits in sorted(changes.items())
        for edit in edits
    ]


def rename(client: Client, name: str, marked: str, new_name: str) -> list[str]:
    answer = client.about("rename", name, **client.at(name, marked), newName=new_name)
    return edits_in(client, answer["changes"])


def will_rename(client: Client, old: str, new: str) -> Json:
    files = [{"oldUri": client.project.uri(old), "newUri": client.project.uri(new)}]
    return client.ask("workspace/willRenameFiles", {"files": files})


def test_a_rename_sees_unsaved_text_and_tells_of_mentions(start: Starter) -> None:
    client = start(FILES)
    client.open("main.py", "\n" + FILES["main.py"])
    assert rename(client, "main.py", "‸total([]", "amount") == [
        "main.py:2:total > amount",
        "main.py:3:total > amount",
        "shop/price.py:1:total > amount",
    ]
    assert "shop/price.py:2" in client.heard("window/showMessage")["message"]
    assert client.project.read("main.py") == FILES["main.py"]


def test_a_parameter_is_renamed_from_its_keyword(start: Starter) -> None:
    assert rename(start(FILES), "main.py", "rate‸=1", "share") == [
        "main.py:2:rate > share",
        "shop/price.py:1:rate > share",
        "shop/price.py:2:rate > share",
    ]


def test_prepare_gives_the_name_or_the_reason(start: Starter) -> None:
    client = start(FILES, capabilities={"textDocument": {"rename": {"prepareSupport": True}}})
    assert client.capabilities["renameProvider"] == {"prepareProvider": True}
    found = client.about("prepareRename", "main.py", **client.at("main.py", "to‸tal([]"))
    assert client.place(client.project.uri("main.py"), found) == "main.py:2:total"
    assert not client.about("prepareRename", "shop/price.py", **client.at("shop/price.py", "‸def"))
    refused = client.refusal("textDocument/prepareRename", client.at("main.py", "‸print"))
    assert "project" in refused["message"]


def test_a_mark_before_the_name_forces(start: Starter) -> None:
    client = start({"a.py": "class A:\n    def settle(self): pass\ndef f(x):\n    x.settle()\n"})
    params = client.at("a.py", "‸settle") | {"newName": "pay"}
    assert "a.py:4:7" in client.refusal("textDocument/rename", params)["message"]
    assert rename(client, "a.py", "‸settle", "!pay") == ["a.py:2:settle > pay"]
    assert "a.py:4" in client.heard("window/showMessage")["message"]


def test_a_file_is_renamed_after_its_edits(start: Starter) -> None:
    offered = {"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}}
    client = start(JAVA, capabilities=offered)
    answer = client.about("rename", "Cart.java", **client.at("Cart.java", "‸Cart"), newName="Bag")
    edited, moved = answer["documentChanges"]
    assert [edit["newText"] for edit in edited["edits"]] == ["Bag"]
    assert (moved["kind"], client.name_of(moved["newUri"])) == ("rename", "Bag.java")


def test_an_editor_that_cannot_rename_files_gets_no_half(start: Starter) -> None:
    client = start(JAVA)
    params = client.at("Cart.java", "‸Cart") | {"newName": "Bag"}
    assert "cannot rename files" in client.refusal("textDocument/rename", params)["message"]


def test_moving_a_folder_mends_its_importers(start: Starter) -> None:
    client = start(FILES)
    assert client.capabilities["workspace"]["fileOperations"]["willRename"]["filters"]
    changes = will_rename(client, "shop", "store")["changes"]
    assert edits_in(client, changes) == ["main.py:1:shop.price > store.price"]


def test_another_servers_language_gets_no_edits(start: Starter) -> None:
    scripts = {"shop/a.ts": "export const a = 1\n", "b.ts": 'import "./shop/a"\n'}
    client = start(FILES | scripts, initializationOptions={"navigationExcept": ["python"]})
    assert not client.about("rename", "main.py", **client.at("main.py", "‸total"), newName="x")
    assert not will_rename(client, "shop/price.py", "shop/cost.py")
    changes = will_rename(client, "shop", "store")["changes"]
    assert edits_in(client, changes) == ["b.ts:1:./shop/a > ./store/a"]


def test_without_navigation_neither_is_offered(start: Starter) -> None:
    client = start(FILES, initializationOptions={"navigation": False})
    assert client.capabilities["renameProvider"] is False
    assert "fileOperations" not in client.capabilities["workspace"]
    assert not will_rename(client, "shop", "store")


def test_references_have_tags_links_and_overrides(start: Starter) -> None:
    client = start(
        {
            "a.tsx": """
                /** As {@link Box} does. */
                const Box = (props: { size: number }) => <b>{props.size}</b>
                export const page = <Box size={1}>
                </Box>
                interface Shape { area(): number }
                class Tile implements Shape { area() { return 1 } }
                """
        }
    )
    assert client.references("a.tsx", "</‸Box>") == [f"a.tsx:{line}:Box" for line in (1, 2, 3, 4)]
    assert client.references("a.tsx", "‸size={1}") == [f"a.tsx:{line}:size" for line in (2, 2, 3)]
    assert client.references("a.tsx", "‸area():", declaration=False) == ["a.tsx:6:area"]
