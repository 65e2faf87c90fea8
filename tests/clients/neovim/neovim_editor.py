"""Headless Neovim with the installed plugin, driven as a user would and read from its screen."""
import time
from subprocess import PIPE, Popen
from typing import Any, Callable

import msgpack
from lsp_client import TIMEOUT_SECONDS

REQUEST = 0

# Before any plugin loads.
KEEP_MESSAGES = "lua Said = {} vim.notify = function(text) table.insert(Said, text) end"
# Or else opening a Python file tries every Python on the PATH, which takes seconds.
NO_PYTHON_HOST = "let g:loaded_python3_provider = 0"


class Editor:
    def __init__(self, program: str, *arguments: str) -> None:
        options = ["--embed", "--headless", "-n", "-i", "NONE"]
        options += ["--cmd", KEEP_MESSAGES, "--cmd", NO_PYTHON_HOST]
        self.process = Popen([program, *options, *arguments], stdin=PIPE, stdout=PIPE, bufsize=0)
        self._answers = msgpack.Unpacker(self.process.stdout)
        self.run("set columns=120 lines=50")

    def quit(self) -> None:
        with self.process:
            error = self.eval("v:errmsg")
        assert error == ""

    def api(self, name: str, *arguments: Any) -> Any:
        self.process.stdin.write(msgpack.packb([REQUEST, 0, f"nvim_{name}", arguments]))
        _, _, error, result = next(self._answers)
        assert error is None
        return result

    def call(self, function: str, *arguments: Any) -> Any:
        return self.api("call_function", function, arguments)

    def eval(self, expression: str) -> Any:
        return self.api("eval", expression)

    def lua(self, expression: str) -> Any:
        return self.api("exec_lua", f"return {expression}", [])

    def run(self, *commands: str) -> None:
        for command in commands:
            self.api("command", command)

    def press(self, keys: str) -> None:
        self.lua(f"vim.api.nvim_feedkeys(vim.keycode([[{keys}]]), 'tx', false)")

    def children(self) -> list[int]:
        return self.api("get_proc_children", self.process.pid)

    def until(self, look: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (seen := look()):
            assert time.monotonic() < deadline, f"{self.said()}\n{self.screen()}"
            time.sleep(0.05)
        return seen

    def said(self) -> list[str]:
        return list(self.lua("Said"))

    def screen(self) -> str:
        self.run("redraw")
        row = "range(1, &columns)->map({_, column -> screenstring(row, column)})->join('')"
        return "\n".join(self.eval(f"range(1, &lines)->map({{_, row -> {row}}})"))

    def shows(self, text: str) -> None:
        self.until(lambda: text in self.screen())

    def servers(self) -> list[str]:
        names = "vim.tbl_map(function(c) return c.name end, vim.lsp.get_clients({ bufnr = 0 }))"
        return sorted(self.lua(names))

    def open(self, name: str, at: str = "") -> None:
        self.run(f"edit {name}")
        self.until(lambda: "codegraph" in self.servers())
        assert not at or self.call("search", rf"\V{at}", "cw")

    def cursor(self) -> str:
        return self.eval("expand('%:.') .. ':' .. line('.')")

    def statusline(self) -> str:
        return self.eval("v:lua.require'codegraph'.statusline()")

    def message(self, command: str) -> str:
        """Runs a command, and gives what it says."""
        before = len(self.said())
        self.run(command)
        (said,) = self.until(lambda: self.said()[before:])
        return said

    def listed(self, command: str) -> list[str]:
        """Runs a command, and gives the quickfix list that it makes."""
        self.call("setqflist", [], "f")
        self.run(command)
        items = self.until(lambda: self.call("getqflist"))
        names = [self.eval(f"expand('#{item['bufnr']}:.')") for item in items]
        return [f"{name}:{item['lnum']} {item['text']}" for name, item in zip(names, items)]

    def list_title(self) -> str:
        return self.call("getqflist", {"title": 1})["title"]

    def report(self, command: str) -> str:
        """Runs a command, and gives the text of the floating window that it opens."""
        self.run(command)
        self.until(lambda: self.eval("&filetype == 'codegraph' && win_gettype() == 'popup'"))
        return "\n".join(self.call("getline", 1, "$"))

    def hover(self) -> str:
        """Read as it opens, since a busy Neovim may close it again at once."""
        self.run("let g:hover = []", "au FileType markdown ++once let g:hover = getline(1, '$')")
        self.press("K")
        return "\n".join(self.until(lambda: self.eval("g:hover")))
