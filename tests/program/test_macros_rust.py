"""What the expansion of `macro_rules!` gives to answers, and where it stops."""
import json

import pytest
from daemons import run
from lsp_client import Starter
from project import Project

MANIFEST = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n'}


def callers(project: Project, name: str) -> str:
    return run("callers", name, "--root", project.root).stdout


def test_a_test_that_a_macro_makes_is_run_by_its_name(project: Project) -> None:
    files = {
        "src/lib.rs": """
            pub fn parse() {}
            pub fn print() {}
            #[cfg(test)]
            mod tests {
                macro_rules! case { ($name:ident, $run:expr) => { #[test] fn $name() { $run() } } }
                case!(parses, || super::parse());
                case!(prints, || super::print());
            }
            """
    }
    project.write(MANIFEST | files)
    answer = run("tests", "parse", "--root", project.root).stdout
    assert "--exact tests::parses" in answer and "prints" not in answer


def test_an_edit_of_a_macro_reaches_the_files_that_invoke_it(project: Project) -> None:
    rules = "macro_rules! job { ($name:ident) => { fn $name() { $crate::%s() } } }\n"
    files = {
        "src/lib.rs": "#[macro_use]\nmod rules;\nmod jobs;\nfn old() {}\nfn new() {}\n",
        "src/rules.rs": rules % "old",
        "src/jobs.rs": "job!(nightly);\n",
    }
    project.write(MANIFEST | files)
    assert "nightly" in callers(project, "old")
    project.write({"src/rules.rs": rules % "new"})
    assert "nightly" in callers(project, "new") and "nightly" not in callers(project, "old")


SPELLED = MANIFEST | {
    "src/lib.rs": "#[macro_use]\nmod rules;\nunit!(wide Byte);\nfn f(b: Byte) { b.size(); }\n",
    "src/rules.rs": """
        macro_rules! unit {
            ($name:ident) => { struct $name; impl $name { fn size(&self) {} } };
            (wide $name:ident) => { struct $name; impl $name { fn size(&self) {} } };
        }
        """,
}


def test_a_name_that_a_rule_gives_is_defined_at_the_invocation_and_declared_in_the_rule(
    start: Starter,
) -> None:
    client = start(SPELLED)
    assert client.places("definition", "src/lib.rs", "size") == ["src/lib.rs:3:"]
    assert client.places("declaration", "src/lib.rs", "size") == ["src/rules.rs:3:size"]
    client.open("src/rules.rs")
    client.replace("src/rules.rs", "macro_rules", "\nmacro_rules")
    assert client.places("declaration", "src/lib.rs", "size") == ["src/rules.rs:4:size"]
    client.replace("src/rules.rs", "(wide $name:ident) => {", "(wide $name:ident) => {\n")
    assert client.places("declaration", "src/lib.rs", "size") == ["src/rules.rs:5:size"]


def test_an_exported_call_ends_where_the_name_is_written(project: Project) -> None:
    project.write(SPELLED)
    edges = map(json.loads, run("export", "calls", "--root", project.root).stdout.splitlines())
    places = [(edge["targetPath"], edge["targetLine"]) for edge in edges if edge["name"] == "size"]
    assert places == [("src/rules.rs", 3)]


BOMBS = {
    "endless": "macro_rules! bomb { () => { f(); bomb!(); } }",
    "doubling": "macro_rules! bomb { ($($t:tt)*) => { f(); bomb!(x $($t)* $($t)*); } }",
    "forking": """
        macro_rules! fork { () => { f(); }; (x $($t:tt)*) => { fork!($($t)*); fork!($($t)*); } }
        macro_rules! bomb { () => { fork!(%s); } }"""
    % ("x " * 60),
}


@pytest.mark.parametrize("bomb", BOMBS.values(), ids=BOMBS)
def test_a_bomb_is_refused_and_the_rest_is_expanded(project: Project, bomb: str) -> None:
    text = f"""{bomb}
        macro_rules! job {{ ($name:ident) => {{ fn $name() {{ g() }} }} }}
        fn f() {{}}
        fn g() {{}}
        fn victim() {{ bomb!(); }}
        job!(nightly);
        fn many() {{ {"bomb!(); " * 1000} }}
        """
    project.write(MANIFEST | {"src/lib.rs": text})
    assert "nightly" in callers(project, "g")
    called = run("callees", "victim", "--root", project.root).stdout
    assert "1 call to 1 callee" in called
