"""editors/neovim as `./dev install` leaves it, in the newest and oldest Neovim that it takes."""
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Callable, Iterator

import pytest
from neovim_editor import Editor
from project import Project

TOP = Path(__file__).parents[3]
PLUGIN = "share/nvim/site/pack/codegraph/start/codegraph"

FILES = {
    "shop/__init__.py": "",
    "shop/price.py": """
        RATE = 10

        def discount(total, member):
            if member and total > 100:
                return RATE
            return 0
        """,
    "main.py": """
        from shop.price import discount

        def checkout(total):
            return len("😀 語") + discount(total, True)

        def main():
            checkout(5)
        """,
    "web.py": """
        import os
        from flask import request

        def ping():
            host = request.args["host"]
            os.system("ping " + host)
        """,
    "test_main.py": """
        from main import checkout

        def test_checkout():
            assert checkout(1)
        """,
}
CALL = 'main.py:4 checkout: return len("😀 語") + discount(total, True)'

Launcher = Callable[..., Editor]


@pytest.fixture(scope="session")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run([TOP / "dev", "install", folder], check=True)
    return folder


@pytest.fixture(params=["nvim", os.environ["OLDEST_NVIM"]], ids=["newest", "oldest"])
def launch(
    request: pytest.FixtureRequest, prefix: Path, project: Project, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Launcher]:
    (Path.home() / ".local/share").mkdir(parents=True)
    shutil.copytree(prefix / "share/nvim", Path.home() / ".local/share/nvim")
    monkeypatch.setenv("PATH", f"{prefix}/bin", prepend=":")
    monkeypatch.chdir(project.root)
    project.write(FILES)
    project.commit()
    editors = []

    def launch_with(*init_lua: str) -> Editor:
        settings = [word for line in init_lua for word in ("--cmd", f"lua {line}")]
        editors.append(Editor(request.param, *settings))
        return editors[-1]

    yield launch_with
    for editor in editors:
        editor.quit()


@pytest.fixture
def editor(launch: Launcher) -> Editor:
    return launch()


# What is there with no configuration.


def test_hints_lenses_and_hover(editor: Editor) -> None:
    editor.open("shop/price.py", at="discount")
    editor.shows("def discount(total, member): cyclomatic 3 · cognitive 2")
    editor.shows("1 caller")
    hover = editor.hover()
    assert "def discount(total, member)" in hover and "nesting 1 · 4 lines" in hover
    assert editor.said() == []


def test_a_lens_lists_its_callers(editor: Editor) -> None:
    editor.open("shop/price.py", at="discount")
    editor.shows("1 caller")
    (call,) = editor.listed("lua vim.lsp.codelens.run()")
    assert call.startswith("main.py:4 ")


def test_a_lens_follows_an_edit(editor: Editor) -> None:
    editor.open("shop/price.py")
    editor.shows("1 caller")
    editor.press("Godef refund(): return discount(1, False)<Esc>")
    editor.shows("2 callers")


def test_settings_reach_the_server_from_the_start(launch: Launcher) -> None:
    settings = "{ inlayHints = false, navigation = false, cyclomaticThreshold = 2 }"
    editor = launch(f"vim.lsp.config('codegraph', {{ settings = {{ codegraph = {settings} }} }})")
    editor.open("shop/price.py")
    (warning,) = editor.until(lambda: editor.lua("vim.diagnostic.get(0)"))
    assert "over the threshold of 2" in warning["message"]
    assert not editor.lua("vim.lsp.inlay_hint.is_enabled({ bufnr = 0 })")
    assert not editor.lua("vim.lsp.get_clients({ method = 'textDocument/definition' })")
    editor.open("main.py", at="discount(total")
    assert editor.listed("Codegraph callers") == [CALL]


def test_navigation_is_left_to_a_languages_own_server(launch: Launcher, project: Project) -> None:
    project.write({"a.c": "int one(void) { return 1; }\nint two(void) { return one() + 1; }\n"})
    editor = launch("vim.lsp.config('clangd', { cmd = { 'clangd' }, filetypes = { 'c' } })")
    editor.run("lua vim.lsp.enable('clangd')")
    editor.open("a.c", at="one()")
    editor.until(lambda: editor.servers() == ["clangd", "codegraph"])
    hover = editor.hover()
    assert hover.count("int one(") == 1 and "Complexity" in hover
    assert len(editor.listed("lua vim.lsp.buf.references()")) == 2
    editor.run("cclose")
    editor.run("lua vim.lsp.buf.definition()")
    editor.until(lambda: editor.cursor() == "a.c:1")
    assert editor.listed("Codegraph callers") == ["a.c:2 two: int two(void) { return one() + 1; }"]

    editor.run("cclose")
    editor.open("main.py", at="discount(total")
    editor.run("lua vim.lsp.buf.definition()")
    editor.until(lambda: editor.cursor() == "shop/price.py:3")

    editor.open("a.c", at="one()")
    editor.run("lua vim.lsp.enable('clangd', false)")
    editor.until(lambda: editor.servers() == ["codegraph"])
    assert len(editor.listed("lua vim.lsp.buf.references()")) == 2


def test_a_rename_reaches_closed_files(editor: Editor, project: Project) -> None:
    editor.open("main.py", at="discount(total")
    editor.lua("vim.lsp.buf.rename('rebate')")
    editor.shows("rebate(total, True)")
    editor.run("wall")
    assert "def rebate(total" in project.read("shop/price.py")
    assert "discount" not in project.read("main.py")


def test_a_move_mends_imports_unless_another_server_does(editor: Editor, project: Project) -> None:
    editor.open("main.py")
    move = f"oldUri = '{project.uri('shop')}', newUri = '{project.uri('store')}'"
    ours = "vim.lsp.get_clients({ name = 'codegraph' })[1]"
    ask = (
        f"{ours}:request_sync('workspace/willRenameFiles', {{ files = {{ {{ {move} }} }} }}, 60000)"
    )
    assert list(editor.lua(ask)["result"]["changes"]) == [project.uri("main.py")]

    other = "{ name = 'other', cmd = { 'codegraph-ls', 'lsp' }, filetypes = { 'python' } }"
    editor.lua(f"vim.lsp.start({other})")
    editor.until(lambda: "other" in editor.servers())
    assert not editor.lua(ask)["result"]["changes"]


def test_the_status_line_follows_the_work(editor: Editor, project: Project) -> None:
    editor.run("let &statusline = \"%{v:lua.require'codegraph'.statusline()}\"")
    assert editor.statusline() == ""
    editor.open("shop/price.py")
    editor.shows("codegraph: review required")
    (project.root / "web.py").unlink()
    project.commit()
    editor.shows("codegraph: ready to continue")
    editor.run("%s/100/200/", "write")
    editor.shows("codegraph: changes pending review")


def test_the_status_line_shows_the_first_index(editor: Editor, project: Project) -> None:
    project.write({f"f{i}.py": f"def f{i}(a):\n" + "    print(a)\n" * 200 for i in range(300)})
    editor.run("let g:seen = ''")
    editor.run("autocmd LspProgress * let g:seen ..= v:lua.require'codegraph'.statusline()")
    editor.open("main.py")
    editor.until(lambda: re.search(r"codegraph: (finding|parsing|linking)", editor.eval("g:seen")))


# Commands.


def test_callers_of_the_name_under_the_cursor(editor: Editor) -> None:
    editor.open("main.py", at="discount(total")
    assert editor.listed("Codegraph callers") == [CALL]
    assert editor.list_title() == "1 caller of discount"
    editor.run("cfirst")
    assert editor.eval("getline('.')[col('.') - 1:]") == "discount(total, True)"


def test_callees_of_the_function_around_the_cursor(editor: Editor) -> None:
    editor.open("main.py", at="return")
    (callee,) = editor.listed("Codegraph callees")
    assert callee.startswith("main.py:4 discount: ")


def test_a_command_works_with_no_file_open(editor: Editor) -> None:
    assert editor.listed("Codegraph callers discount") == [CALL]


def test_impact(editor: Editor) -> None:
    listed = editor.listed("Codegraph impact discount")
    assert "main.py:4 checkout → discount (call, distance 1)" in listed
    assert "main.py:7 main → checkout (call, distance 2)" in listed
    assert "test_main.py:4 (test) test_checkout → checkout (call, distance 2)" in listed


def test_search(editor: Editor) -> None:
    best = "shop/price.py:3 discount: def discount(total, member)"
    assert editor.listed("Codegraph search member discount")[0] == best
    editor.run("cclose")
    editor.open("main.py", at="discount")
    assert editor.listed("Codegraph search")[0] == best


def test_hotspots_keep_their_rank(editor: Editor, project: Project) -> None:
    project.write({"z z.py": "def tangled(a):\n" + "    if a: a = 1\n" * 20})
    worst = "z z.py:1 tangled: cyclomatic 21 · cognitive 20 · 0 callers"
    price = "shop/price.py:3 discount: cyclomatic 3 · cognitive 2 · 1 caller"
    assert editor.listed("Codegraph hotspots")[:2] == [worst, price]
    editor.shows("z z.py        |1| tangled")
    assert editor.listed("1Codegraph hotspots") == [worst]
    assert "the first 1 of " in editor.list_title()
    assert editor.listed(r"Codegraph hotspots z\ z.py") == [worst]
    editor.run("cclose", "cd shop")
    editor.open("price.py")
    assert editor.listed("Codegraph hotspots %") == [price.removeprefix("shop/")]


def test_findings_come_with_their_flow(editor: Editor) -> None:
    finding, source, *_ = editor.listed("Codegraph findings")
    assert finding.startswith("web.py:6 ") and "command-injection" in finding
    assert source.startswith("web.py:5 ↳ ")
    assert editor.call("getqflist")[0]["type"] == "E"
    editor.shows("no shell.")


def test_explain(editor: Editor) -> None:
    editor.open("main.py", at="discount(total")
    report = editor.report("Codegraph explain")
    assert "cyclomatic 3" in report and "\x1b" not in report
    editor.press("/main.py:4<CR><CR>")
    assert editor.cursor() == "main.py:4" and editor.call("winnr", "$") == 1


def test_review_names_what_an_unsaved_edit_breaks(editor: Editor) -> None:
    editor.open("shop/price.py")
    editor.run("%s/member)/member, coupon)/")
    assert "coupon" in editor.report("Codegraph review")
    assert any(place.startswith("main.py:4 ") for place in editor.listed("normal Q"))
    assert editor.eval("&buftype") == "quickfix"


def test_audit(editor: Editor) -> None:
    assert "web.py:6" in editor.report("Codegraph audit")
    editor.press("q")
    assert "web.py" not in editor.report("Codegraph audit shop")


def test_status_and_sync(editor: Editor, project: Project) -> None:
    assert "5 files indexed" in editor.report("Codegraph sync")
    editor.press("<Esc>")
    assert f"{project.root}: current" in editor.report("Codegraph status")


def test_a_bang_turns_a_list_into_a_report(editor: Editor) -> None:
    assert "main.py:4" in editor.report("Codegraph! callers discount")


def test_the_user_chooses_among_symbols_of_one_name(editor: Editor, project: Project) -> None:
    project.write({"other.py": "def discount(): pass\ndef use(): discount()\n"})
    editor.run(
        """lua vim.ui.select = function(items, options, choose)
            choose(vim.iter(items):find(function(item)
                return options.format_item(item) == 'discount  shop/price.py:3'
            end))
        end"""
    )
    assert editor.listed("Codegraph callers discount") == [CALL]


def test_an_empty_list_says_what_is_unknown(editor: Editor, project: Project) -> None:
    project.write({"broken.py": "def lonely(): pass\n)))\n"})
    said = editor.message("Codegraph callers lonely")
    assert said == "codegraph: 0 callers of lonely · 1 file not fully read"


def test_mistakes_are_named(editor: Editor) -> None:
    assert 'there is no command "calers"; try audit,' in editor.message("Codegraph calers")
    assert "sync takes no argument" in editor.message("Codegraph sync now")
    assert "name a symbol" in editor.message("Codegraph callers")
    assert "discount" in editor.message("Codegraph callers discont")
    assert "names no commit" in editor.message("Codegraph review nowhere")


def test_completion(editor: Editor, project: Project) -> None:
    def completed(line: str) -> list[str]:
        return editor.call("getcompletion", line, "cmdline")

    project.git("branch", "topic")
    editor.open("main.py")
    assert completed("Codegraph call") == ["callees", "callers"]
    assert editor.until(lambda: completed("Codegraph! callers disc")) == ["discount"]
    assert completed("Codegraph hotspots sh") == ["shop/"]
    assert completed("Codegraph review to") == ["topic"]
    assert completed("Codegraph restart ") == []


def test_a_folder_without_git_is_a_project(editor: Editor, project: Project) -> None:
    shutil.rmtree(project.root / ".git")
    editor.open("shop/price.py", at="discount")
    assert editor.listed("Codegraph callers") == [CALL]


# Faults.


def test_a_missing_server_is_named_once(launch: Launcher, prefix: Path) -> None:
    editor = launch("vim.g.codegraph_executable = '~/later'")
    editor.run("edit main.py", "edit web.py")
    missing = f"codegraph: cannot run {Path.home()}/later. See :help codegraph-install"
    assert editor.said() == [missing]
    assert editor.message("Codegraph status") == missing
    editor.run("checkhealth codegraph")
    editor.shows("ERROR cannot run")

    (Path.home() / "later").symlink_to(prefix / "bin/codegraph-ls")
    editor.run("quit")
    assert editor.message("Codegraph restart") == "codegraph: restarted"
    assert editor.servers() == ["codegraph"]


def test_a_restart_recovers_from_a_crash(editor: Editor) -> None:
    editor.open("main.py")
    editor.press("Godef refund(): return discount(1, False)<Esc>")
    editor.open("shop/price.py")
    editor.shows("2 callers")
    (server,) = editor.children()
    os.kill(server, signal.SIGKILL)
    editor.until(lambda: editor.statusline() == "codegraph: stopped")

    editor.run("Codegraph restart")
    died = "codegraph: the server died (signal 9). Run :Codegraph restart"
    assert editor.said() == [died, "codegraph: restarted"]
    editor.shows("cyclomatic 3")
    assert len(editor.listed("Codegraph callers discount")) == 2


def test_a_running_server_restarts_quietly(editor: Editor) -> None:
    editor.open("shop/price.py")
    before = editor.children()
    editor.run("Codegraph restart")
    (after,) = editor.children()
    assert after not in before and editor.said() == ["codegraph: restarted"]
    editor.until(lambda: editor.screen().count("1 caller") == 1)


def test_a_server_that_cannot_start_is_named_once(launch: Launcher) -> None:
    editor = launch("vim.env.CODEGRAPH_LS_EXECUTABLE = 'false'")
    assert "the server died (exit status 1)" in editor.message("Codegraph status")


def test_checkhealth(editor: Editor, project: Project) -> None:
    project.write({".codegraph-ls.json": '{"colour": 1}'})
    editor.open("main.py")
    editor.run("checkhealth codegraph")
    editor.shows("OK codegraph-ls 0.")
    editor.shows("OK git")
    assert "colour" in editor.screen()


# The package.


def test_the_help_has_every_command(editor: Editor, tmp_path: Path) -> None:
    for name in editor.call("getcompletion", "Codegraph ", "cmdline"):
        editor.run(f"help :Codegraph-{name}")
        assert editor.call("getline", ".").startswith(f":Codegraph {name} ")
    copy = shutil.copytree(TOP / "editors/neovim/doc", tmp_path / "doc")
    editor.run(f"helptags {copy}")
    assert (copy / "tags").read_text() == (TOP / "editors/neovim/doc/tags").read_text()


def test_every_file_is_installed(prefix: Path) -> None:
    def files(folder: Path) -> set[Path]:
        return {path.relative_to(folder) for path in folder.rglob("*")}

    assert files(TOP / "editors/neovim") - files(prefix / PLUGIN) == {Path("local.mk")}
