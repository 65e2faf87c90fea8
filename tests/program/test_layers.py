"""scripts/check-layers refuses each kind of file that docs/architecture.md says it does."""
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/check-layers"

HOUSE = {
    "base/word.h": "#include <string.h>\n",
    "system/id.c": "#include <unistd.h>\nint own_id(void) { return getpid(); }\n",
    "lang/zig/language.c": 'struct { char *name, *extensions; } zig = {.name = "zig",\n'
    '.extensions = ".zig .zon"};\n',
    "lang/zig/nodes.h": "",
    "vcs/inner.h": "/* inner.h: a helper. Private to vcs/. */\n",
    "api/method.h": "",
}


def check(folder: Path, name: str, text: str) -> subprocess.CompletedProcess[str]:
    for file, content in (HOUSE | {name: text}).items():
        path = folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    for path in folder.rglob("*.c"):
        subprocess.run(["gcc", "-w", "-c", f"-I{folder}", path.name], cwd=path.parent, check=True)
    return subprocess.run([SCRIPT, folder, folder], capture_output=True, text=True)


def test_portable_code_passes(tmp_path: Path) -> None:
    text = (
        '#include "base/word.h"\n/* Not "zig". */\nint f(char *s) { return strlen(s) + own_id(); }'
    )
    done = check(tmp_path, "graph/a.c", text)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    "text, problem",
    [
        ('#include "api/method.h"', "graph/ may not include api/method.h"),
        ('#include "lang/zig/nodes.h"', "lang/zig/nodes.h belongs to one language"),
        ("extern int zig; int f(void) { return zig; }", "zig belongs to one language"),
        ('char *f = ".zon";', '".zon" names a language'),
        ("#include <unistd.h>", "<unistd.h> is not ISO C"),
        ("void *f(char *s) { return memrchr(s, 1, 2); }", "memrchr is not known as ISO C"),
        ("int f(void) { return uv_spawn(); }", "uv_spawn is not known as ISO C"),
        ("struct stat *info;", "struct stat is not ISO C"),
        ("struct json_object *state;", "JSON belongs in api/"),
    ],
)
def test_a_broken_rule_is_named(tmp_path: Path, text: str, problem: str) -> None:
    done = check(tmp_path, "graph/a.c", text)
    assert done.returncode == 1 and f"graph/a.c: {problem}" in done.stdout


def test_a_private_header_stays_in_its_folder(tmp_path: Path) -> None:
    assert check(tmp_path, "vcs/a.c", '#include "vcs/inner.h"').returncode == 0
    assert "private to vcs/" in check(tmp_path, "cli/a.c", '#include "vcs/inner.h"').stdout
