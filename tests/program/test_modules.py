"""Module rules that rest on more than a project's files. The others have marker fixtures."""
import json
from pathlib import Path

from daemons import ask, run
from project import Project


def calls(root: Path) -> set[str]:
    done = run("export", "calls", cwd=root)
    assert (done.returncode, done.stderr) == (0, "")
    edges = [json.loads(line) for line in done.stdout.splitlines()]
    return {"{path} {targetPath} {confidence}".format(**edge) for edge in edges}


def test_a_root_that_is_a_package_is_imported_by_its_name(tmp_path: Path) -> None:
    shop = Project(tmp_path / "shop")
    shop.write(
        {
            "__init__.py": "",
            "cart.py": "def total(): pass\n",
            "own.py": "from shop.cart import total\ntotal()\n",
            "other.py": "from market.cart import total\ntotal()\n",
        }
    )
    shop.commit()
    assert calls(shop.root) == {"own.py cart.py exact", "other.py cart.py possible"}
    shop.write({"own.py": "import shop.cart\nshop.cart.total()\n"})
    assert calls(shop.root) == {"own.py cart.py exact", "other.py cart.py possible"}

    shop.git("worktree", "add", "../market")
    assert calls(tmp_path / "market") == {"own.py cart.py possible", "other.py cart.py exact"}


def test_a_base_counts_outside_include_and_in_a_review(project: Project) -> None:
    project.write(
        {
            ".codegraph-ls.json": '{"include": ["src/"]}',
            "tsconfig.json": '{"extends": "./config/base.json"}',
            "config/base.json": '\ufeff{"compilerOptions": {"paths": {"@/*": ["../src/*"]}}}\r\n',
            "src/a.ts": "export function f() {}\n",
            "src/main.ts": 'import { f } from "@/a";\nf();\n',
        }
    )
    project.commit()
    assert calls(project.root) == {"src/main.ts src/a.ts exact"}
    project.write({"src/a.ts": "export function g() {}\n"})
    assert ask("review", cwd=project.root)["brokenCallers"]


def test_an_edited_alias_shows_in_the_next_answer(project: Project) -> None:
    config = "export default {{ resolve: {{ alias: {{ lib: {} }} }} }};\n"
    project.write(
        {
            "old/a.js": "export function f() {}\n",
            "new/a.js": "export function f() {}\n",
            "main.js": 'import { f } from "lib/a";\nf();\n',
        }
    )
    project.commit()
    assert calls(project.root) == set()
    for folder in ("old", "new"):
        project.write({"vite.config.js": config.format(f'"/{folder}"')})
        assert calls(project.root) == {f"main.js {folder}/a.js exact"}
    project.write({"vite.config.js": config.format("process.env.LIB")})
    assert calls(project.root) == set()


def test_a_finding_is_not_lost_at_a_declaration_file(project: Project) -> None:
    entry = {"types": "./index.d.ts", "default": "./index.js"}
    project.write(
        {
            "package.json": '{"workspaces": ["lib"]}',
            "main.js": 'import { f } from "lib";\nf(process.argv[2]);\n',
            "lib/package.json": json.dumps({"name": "lib", "exports": entry}),
            "lib/index.d.ts": "export declare function f(line: string): void;\n",
            "lib/index.js": """
                import { exec } from "child_process";
                export function f(line) { exec(line); }
                """,
        }
    )
    assert "command-injection" in run("findings", cwd=project.root).stdout
