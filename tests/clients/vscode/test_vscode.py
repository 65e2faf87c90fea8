"""The packaged extension, in real VS Code: code-server under Chromium. This starts the editor on a
project, and session.test.cjs acts as its user."""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from daemons import Daemon, wait_until
from project import PROGRAM, Project

FILES = {
    ".gitignore": "/.vscode\n/own-server\n",
    "shop/__init__.py": "",
    "shop/price.py": '''
        def member_rate(customer):
            return 0.1 if customer.years > 2 else 0.05


        def coupon_value(coupon, total):
            return min(coupon.amount, total)


        def discount(total, customer):
            """What a customer saves on an order."""
            saved = 0
            if customer.is_member and total > 100:
                saved = total * member_rate(customer)
            for coupon in customer.coupons:
                if not coupon.expired:
                    saved += coupon_value(coupon, total)
            return saved
        ''',
    "shop/cart.py": """
        from shop.price import discount


        def checkout(total, customer):
            return total - discount(total, customer)


        def quote(total, customer):
            return "😀😀 you save", discount(total, customer)
        """,
    "shop/web.py": """
        import os

        from flask import Flask, g, request

        from shop.cart import checkout

        app = Flask(__name__)


        @app.route("/pay")
        def pay():
            return checkout(200, g.customer)


        @app.route("/print")
        def print_receipt():
            receipt = request.args["receipt"]
            os.system("lp " + receipt)
        """,
    "tests/test_cart.py": """
        from shop.cart import checkout


        def test_checkout(customer):
            assert checkout(1, customer) == 1
        """,
    "<b>odd & name.py": """
        from shop.price import member_rate

        member_rate(None)
        member_rate(None)
        """,
    "badge.ts": """
        function badge(count: number) {
          return count > 9 ? "9+" : `${count}`;
        }

        export function title() {
          return badge(3);
        }
        """,
}

SETTINGS = {
    # Nothing may use the network.
    "telemetry.telemetryLevel": "off",
    "extensions.autoUpdate": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "typescript.disableAutomaticTypeAcquisition": True,
    "remote.autoForwardPorts": False,
    # Nothing may get in the way.
    "chat.disableAIFeatures": True,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "editor.minimap.enabled": False,
    "editor.cursorBlinking": "solid",
    "workbench.reduceMotion": "on",
    "files.autoSave": "off",
    "git.enabled": False,
}


@contextmanager
def code_server(folder: Path) -> Iterator[str]:
    """Gives its address. Its PATH has `folder`/bin, and no installed codegraph-ls."""
    home = Path(shutil.which("code-server") or "").parents[1]
    command = [
        # The wrapper script would split paths at spaces.
        *[home / "bin/node", home / "share/code-server/out/node/entry.js"],
        *["--user-data-dir", folder / "data", "--extensions-dir", folder / "extensions"],
    ]
    others = [each for each in os.get_exec_path() if not Path(each, "codegraph-ls").exists()]
    env = os.environ | {"EXTENSIONS_GALLERY": "{}", "PATH": ":".join([f"{folder}/bin", *others])}
    # Extensions get the PATH of a login shell.
    (Path.home() / ".profile").write_text(f"export PATH={shlex.quote(env['PATH'])}\n")
    env["SHELL"] = "/bin/bash"
    Project(folder).write({"data/User/settings.json": json.dumps(SETTINGS)})
    vsix = Path(PROGRAM).with_name("codegraph-ls.vsix")
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True)

    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    log = folder / "log"
    with log.open("w") as out, subprocess.Popen(
        command, env=env, stdout=out, stderr=out, start_new_session=True
    ) as server:
        try:
            wait_until(lambda: "HTTP server listening" in log.read_text())
            yield re.findall(r"http://127\.0\.0\.1:\d+", log.read_text())[0]
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_a_session_in_vs_code(daemon: Daemon, project: Project, tmp_path: Path) -> None:
    project.write(FILES)
    project.commit()
    project.write({"README.md": "A shop."})
    project.commit()  # So that the security finding is old, and does not hold up HEAD.
    with code_server(tmp_path / "editor") as address:
        places = {"ADDRESS": address, "EDITOR": tmp_path / "editor", "PROJECT": project.root}
        env = os.environ | {f"TEST_{name}": str(value) for name, value in places.items()}
        script = Path(__file__).with_name("session.test.cjs")
        assert subprocess.run(["node", "--test-reporter=spec", script], env=env).returncode == 0
