"""What is shipped, made from a clone of the last commit and tried once that clone is gone."""
import json
import os
import re
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    checkout = folder / "checkout"
    run("git", "clone", "--quiet", TOP.as_uri(), checkout)
    run(checkout / "dev", "install", folder / "prefix")
    run(checkout / "dev", "package")
    (checkout / "build/packages").rename(folder / "packages")
    shutil.rmtree(checkout)
    return folder


def package(release, pattern):
    [found] = (release / "packages").glob(pattern)
    return found


def assert_works(program, project):
    project.write({"a.py": "def f(): ...\ndef g(): f()\n"})
    answer = json.loads(run(program, "callers", "f", "--json", cwd=project.root))
    assert [(site["path"], site["line"]) for site in answer["sites"]] == [("a.py", 2)]


def test_the_installed_program_needs_no_checkout(release, project):
    assert_works(release / "prefix/bin/codegraph-ls", project)


def test_the_program_is_hardened(release):
    elf = run("readelf", "-lWd", "--dyn-syms", release / "prefix/bin/codegraph-ls")
    for sign in "GNU_RELRO", "BIND_NOW", "PIE", "__stack_chk_fail", "printf_chk":
        assert sign in elf


def test_the_deb_installs_and_is_removed(release, project, tmp_path):
    deb, root = package(release, "*.deb"), tmp_path / "root"
    run("apt-get", "install", "--simulate", deb)
    assert "libgit2" in run("dpkg-deb", "--field", deb, "Depends")

    (root / "var/lib/dpkg/updates").mkdir(parents=True)
    dpkg = "dpkg", f"--root={root}", "--force-depends,not-root,bad-path", "--log=/dev/null"
    run(*dpkg, "--install", deb)
    assert_works(root / "usr/bin/codegraph-ls", project)
    for name in (
        "doc/codegraph-ls/CHANGELOG.md",
        "man/man1/codegraph-ls.1.gz",
        "bash-completion/completions/codegraph-ls",
        "zsh/vendor-completions/_codegraph-ls",
        "nvim/site/pack/codegraph/start/codegraph/plugin/codegraph.lua",
    ):
        assert list((root / "usr/share").glob(name + "*")), name
    run(*dpkg, "--purge", "codegraph-ls")
    assert not (root / "usr").exists()


def test_the_vsix_holds_its_entry_point(release):
    with zipfile.ZipFile(package(release, "*.vsix")) as vsix:
        main = json.loads(vsix.read("extension/package.json"))["main"]
        assert b"activate" in vsix.read(os.path.normpath(f"extension/{main}"))
        assert "extension/changelog.md" in map(str.lower, vsix.namelist())


@pytest.mark.parametrize("host", ["opencode", "pi"])
def test_an_npm_package_installs(release, tmp_path, host):
    archive = package(release, f"*{host}*.tgz")
    run("npm", "install", "--offline", "--omit=peer", "--legacy-peer-deps", archive, cwd=tmp_path)
    [name] = json.loads((tmp_path / "package.json").read_text())["dependencies"]
    assert name == f"codegraph-ls-{host}"
    assert {"README.md", "CHANGELOG.md"} <= set(os.listdir(tmp_path / "node_modules" / name))


def test_the_tarball_passes_distcheck_with_clang_and_without_node(release, tmp_path):
    with tarfile.open(package(release, "*.tar.gz")) as tarball:
        names = tarball.getnames()
    assert f"{names[0]}/CHANGELOG.md" in names
    assert not [name for name in names if re.search(r"node_modules|__pycache__|\.o$", name)]
    run("tar", "-xf", package(release, "*.tar.gz"), cwd=tmp_path)

    absent = tmp_path / "absent"
    absent.mkdir()
    for name in "node", "npm", "npx", "curl", "wget":
        (absent / name).symlink_to(shutil.which("false"))
    where = {
        "cwd": tmp_path / names[0],
        "env": {**os.environ, "PATH": f"{absent}:{os.environ['PATH']}"},
    }
    run("./configure", **where)
    flags = "DISTCHECK_CONFIGURE_FLAGS=CC=clang CFLAGS=-O1 --enable-werror"
    assert "ready for distribution" in run(
        "make", f"-j{os.cpu_count()}", "distcheck", flags, **where
    )
