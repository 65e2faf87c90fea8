"""Real Neovim, with its own LSP client. neovim.lua acts as a user, and prints what it saw."""
import json
import subprocess
from pathlib import Path

from lsp_client import TIMEOUT_SECONDS
from project import PROGRAM, Project

FILES = {
    "shop/__init__.py": "",
    "shop/price.py": """
        def discount(total, member):
            if member and total > 100:
                return 10
            return 0
        """,
    "main.py": """
        from shop.price import discount

        def checkout(total):
            return len("😀 語") + discount(total, True)
        """,
}


def test_a_session_in_neovim(project: Project) -> None:
    project.write(FILES)
    project.git("init")
    script = Path(__file__).with_name("neovim.lua")
    command = ["nvim", "--clean", "--headless", "-n", "-l", str(script), PROGRAM]
    run = subprocess.run(command, cwd=project.root, capture_output=True, timeout=TIMEOUT_SECONDS)
    assert run.returncode == 0, run.stderr.decode()
    seen = json.loads(run.stdout)

    assert seen["version"] == [0, 12]
    assert "cyclomatic 3 · cognitive 2 · nesting 1 · 4 lines" in seen["hover"]
    assert seen["jump"] == {"file": "shop/price.py", "word": "discount", "line": 1}
    assert seen["hint"] == "cyclomatic 3 · cognitive 2"
    assert (
        seen["diagnostic"] == "discount has a cyclomatic complexity of 3, over the threshold of 2"
    )
    assert (seen["lens_before"], seen["lens_after"]) == ("1 caller", "2 callers")
    assert "refund" not in project.read("main.py")
    assert seen["exit_code"] == 0
