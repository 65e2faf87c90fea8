"""The crates that Cargo has installed: where they are found, and what they tell."""
import json
import shutil
from pathlib import Path

import pytest
from daemons import ask, run
from lsp_client import Starter
from project import Project

HOME = "../home/.cargo"
REGISTRY = f"{HOME}/registry/src/index.crates.io-0123"
CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"

MAIN = """
    pub struct Row;
    impl Row { pub fn save(&self) {} }
    pub fn store() { box_kit::wrap(Row).open().save(); }
    """

BOXES = """
    mod parcel;
    pub use parcel::Parcel;
    /// Packs a value.
    #[inline]
    pub fn wrap<T>(value: T) -> Parcel<T> { Parcel { value } }
    """

PARCEL = """
    pub struct Parcel<T> { value: T }
    impl<T> Parcel<T> { pub fn open(self) -> T { self.value } }
    """


@pytest.fixture(autouse=True)
def no_cargo_home(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("CARGO_HOME", raising=False)


def manifest(name: str, version: str = "1.0.0", needs: str = "") -> str:
    head = f'[package]\nname = "{name}"\nversion = "{version}"\nedition = "2021"\n'
    return f"{head}[dependencies]\n{needs}\n"


def lock(packages: dict[str, list[str]], source: str = CRATES_IO) -> str:
    """Each key is "NAME VERSION". The first is the project's own."""
    text = "version = 3\n"
    for index, (package, needs) in enumerate(packages.items()):
        name, version = package.split()
        text += f'\n[[package]]\nname = "{name}"\nversion = "{version}"\n'
        text += f'source = "{source}"\n' if index else ""
        text += "dependencies = [\n" + "".join(f' "{each}",\n' for each in needs) + "]\n"
    return text


def app(main: str = MAIN, version: str = "1.0.0", source: str = CRATES_IO) -> dict[str, str]:
    return {
        ".gitignore": "Cargo.lock\n",
        "Cargo.toml": manifest("app", needs='box-kit = "1"'),
        "Cargo.lock": lock({"app 1.0.0": ["box-kit"], f"box-kit {version}": []}, source),
        "src/lib.rs": main,
    }


def crate(name: str, text: str, version: str = "1.0.0", needs: str = "") -> dict[str, str]:
    folder = f"{REGISTRY}/{name}-{version}"
    return {f"{folder}/Cargo.toml": manifest(name, version, needs), f"{folder}/src/lib.rs": text}


def boxes(folder: str = f"{REGISTRY}/box-kit-1.0.0") -> dict[str, str]:
    files = {"Cargo.toml": manifest("box-kit"), "src/lib.rs": BOXES, "src/parcel.rs": PARCEL}
    return {f"{folder}/{name}": text for name, text in files.items()}


def calls(project: Project) -> list[str]:
    """The calls of the project's own functions that are more than a guess."""
    edges = map(json.loads, run("export", "calls", "--root", project.root).stdout.split())
    return [each["name"] for each in edges if each["confidence"] != "possible"]


def loaded(project: Project) -> int:
    return int(ask("status", "--root", project.root).get("dependencyFiles", 0))


def callers(project: Project, name: str) -> str:
    return run("callers", name, "--root", project.root).stdout


def test_installing_and_upgrading_show_in_the_next_answer(project: Project) -> None:
    project.write(app())
    project.commit()
    assert calls(project) == []
    project.write(boxes() | crate("box-kit", "pub fn wrap<T>(value: T) -> u8 { 0 }", "1.1.0"))
    assert calls(project) == ["save"]
    project.write(app(version="1.1.0"))
    assert calls(project) == []
    project.write(app())
    assert calls(project) == ["save"]
    shutil.rmtree(project.root / REGISTRY)
    assert calls(project) == []


def test_without_a_lock_no_version_is_guessed(project: Project) -> None:
    project.write(app() | boxes())
    (project.root / "Cargo.lock").unlink()
    assert calls(project) == [] and loaded(project) == 0


def test_definition_and_hover_reach_a_crate(start: Starter) -> None:
    client = start(app() | boxes())
    assert "box-kit-1.0.0/src/parcel.rs" in client.places("definition", "src/lib.rs", ".‸open")[0]
    hover = client.hover("src/lib.rs", "::‸wrap")
    assert "Packs a value." in hover and "Parcel<T>" in hover


def test_a_crate_has_callers_and_is_no_part_of_the_project(project: Project) -> None:
    project.write(app() | boxes())
    assert "store" in callers(project, "Parcel.open")
    assert "parcel.rs" not in run("search", "Parcel", "--root", project.root).stdout
    assert "box-kit" not in run("audit", "--root", project.root).stdout


def test_a_tracked_vendor_folder_holds_dependencies(project: Project) -> None:
    project.write(app() | boxes("vendor/box-kit") | {"vendor/box-kit/.cargo-checksum.json": "{}"})
    project.commit()
    assert calls(project) == ["save"]
    assert "parcel.rs" not in run("search", "Parcel", "--root", project.root).stdout


def test_a_checkout_is_found_by_its_commit(project: Project) -> None:
    files = boxes(f"{HOME}/git/checkouts/kits-0123/abcdef0/crates/box-kit")
    project.write(app(source="git+https://example.invalid/kits#abcdef0123") | files)
    assert calls(project) == ["save"]
    project.write(app(source="git+https://example.invalid/kits#1111111111"))
    assert calls(project) == []


def test_two_versions_are_told_apart_and_a_library_may_have_its_own_name(project: Project) -> None:
    needs = 'old = { package = "kit", version = "0.1" }\nkit = "0.2.1"\nmd-5 = "1"'
    locked = ["kit 0.1.4", "kit 0.2.3", "md-5"]
    packages = {"app 1.0.0": locked, "kit 0.1.4": [], "kit 0.2.3": [], "md-5 1.0.0": []}
    main = """
        pub struct Row;
        impl Row { fn a(&self) {} fn b(&self) {} fn c(&self) {} }
        fn run() { old::pick(Row, 0).a(); kit::pick(0, Row).b(); md5::same(Row).c(); }
        """
    project.write(
        {"Cargo.toml": manifest("app", needs=needs), "Cargo.lock": lock(packages)}
        | {"src/lib.rs": main}
        | crate("kit", "pub fn pick<A, B>(a: A, b: B) -> A { a }", "0.1.4")
        | crate("kit", "pub fn pick<A, B>(a: A, b: B) -> B { b }", "0.2.3")
        | crate("md-5", "pub fn same<A>(a: A) -> A { a }", needs='[lib]\nname = "md5"')
    )
    assert calls(project) == ["a", "b", "c"]


def test_only_what_declarations_name_is_loaded(project: Project) -> None:
    facade = """
        use in_body::helper;
        pub use box_kit::wrap;
        pub use deriver::Derive;
        #[cfg(windows)]
        pub use on_windows::Handle;
        #[cfg(test)]
        mod tests;
        pub fn work() { helper() }
        """
    names = ["box-kit", "deriver", "in-body", "on-windows"]
    packages = {"app 1.0.0": ["facade", "unnamed"], "facade 1.0.0": names, "unnamed 1.0.0": []}
    files = {
        "backend/Cargo.toml": manifest("app", needs='facade = "1"\nunnamed = "1"'),
        "backend/Cargo.lock": lock(packages | {f"{name} 1.0.0": [] for name in names}),
        "backend/src/lib.rs": MAIN.replace("box_kit", "facade"),
        f"{REGISTRY}/facade-1.0.0/src/tests.rs": "",
    }
    for name in "unnamed", "in-body", "on-windows":
        files |= crate(name, "")
    files |= crate("deriver", "", needs="[lib]\nproc-macro = true")
    files |= crate("facade", facade, needs="\n".join(f'{name} = "1"' for name in names))
    project.write(files | boxes())
    assert calls(project) == ["save"]
    assert loaded(project) == 5  # Two manifests and three sources.


def test_callbacks_and_inherited_members_are_typed(project: Project) -> None:
    library = """
        pub trait Source { type Item; fn each<F: Fn(Self::Item)>(&self, f: F) {} }
        pub struct Guard<T> { row: u8, value: T }
        impl<T> Guard<T> { fn save(&self) {} }
        impl<T> std::ops::Deref for Guard<T> { type Target = T; fn deref(&self) -> &T { loop {} } }
        """
    main = """
        use box_kit::{Guard, Source};
        pub struct Row;
        impl Row { fn load(&self) {} fn save(&self) {} fn print(&self) {} }
        pub struct Table { row: Row }
        impl Source for Table { type Item = Row; }
        fn run(table: Table, row: Guard<Row>, guarded: Guard<Table>) {
            table.each(|row| row.load());
            row.save();
            guarded.row.print();
        }
        """
    project.write(app(main) | crate("box-kit", library))
    assert calls(project) == ["load", "save", "print"]
    assert "run" in callers(project, "Source.each")


def test_a_trait_for_other_types_counts_only_where_it_is_imported(project: Project) -> None:
    library = """
        pub mod prelude { pub use crate::{Loud, Tap}; }
        pub trait Loud { fn shout(&self); }
        impl Loud for str { fn shout(&self) {} }
        pub trait Tap { fn tap(&self) {} }
        impl<T> Tap for T {}
        """
    body = "(text: &str, row: crate::Row) { text.shout(); row.tap(); }\n"
    project.write(
        app("pub struct Row;\nmod near;\nmod far;\n")
        | {"src/near.rs": f"use box_kit::prelude::*;\nfn imports{body}"}
        | {"src/far.rs": f"fn does_not{body}"}
        | crate("box-kit", library)
    )
    for name in "str.shout", "Tap.tap":
        assert "imports" in callers(project, name) and "does_not" not in callers(project, name)


def test_a_call_through_a_crates_trait_goes_to_the_impl(project: Project) -> None:
    main = """
        pub struct Row;
        impl box_kit::Store for Row { fn save(&self) {} }
        fn run(row: Row) { box_kit::Store::save(&row); }
        """
    project.write(app(main) | crate("box-kit", "pub trait Store { fn save(&self); }"))
    assert calls(project) == ["save"] and loaded(project) == 2


def test_only_the_user_says_where_cargos_home_is(
    project: Project, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    elsewhere = tmp_path / "elsewhere"
    settings = {".codegraph-ls.json": json.dumps({"cargoHome": str(elsewhere)})}
    project.write(app() | settings | boxes("../elsewhere/registry/src/a-0/box-kit-1.0.0"))
    assert calls(project) == []
    monkeypatch.setenv("CARGO_HOME", str(elsewhere))
    assert calls(project) == ["save"]


def test_a_crate_leads_to_no_file_outside_cargos_home(project: Project, tmp_path: Path) -> None:
    (tmp_path / "private.rs").write_text(PARCEL)
    library = BOXES.replace("mod parcel", '#[path = "../../../../../../../private.rs"] mod parcel')
    project.write(app() | crate("box-kit", library))
    assert calls(project) == [] and loaded(project) == 2
