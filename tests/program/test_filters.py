"""Files that git converts or hides: what `review` makes of them, and what `delegate` sends."""
import os
import re
import shutil
import subprocess
import time

import pytest
from daemons import ask
from test_delegate import StandIn
from test_review import changes, review
from test_workflow import Repository

SECRET = 'def connect():\n    return "hunter2"\n'
MORE = "def port():\n    return 1\n"


class Work(Repository):
    def write(self, files):
        """Git cannot vouch for a file that is as new as its index."""
        super().write(files)
        for name in files:
            os.utime(self.root / name, (time.time() - 9,) * 2)

    def sent(self, *flags):
        ask("delegate", "rescue", "why?", *flags, cwd=self.root)
        return self.opencode.seen()["prompt"]

    def diff(self):
        return subprocess.check_output(["git", "diff", "HEAD"], cwd=self.root).decode()


def hunks(text):
    return re.findall(r"^(?:[-+ @]|rename |(?:new|old|deleted) ).*", text, re.MULTILINE)


@pytest.fixture
def work(project, tmp_path, monkeypatch):
    made = Work(project.root)
    made.opencode = StandIn(tmp_path / "bin")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    made.git("init")
    made.git("config", "filter.hide.clean", "touch ../ran; sed s/hunter2/PLACEHOLDER/")
    made.git("config", "filter.hide.smudge", "sed s/PLACEHOLDER/hunter2/")
    made.git("config", "diff.masked.textconv", "sed s/hunter2/PLACEHOLDER/")
    return made


@pytest.mark.parametrize(
    "place, rule",
    [
        (".gitattributes", "conf.py filter=hide"),
        (".gitattributes", '\ufeff[attr]own\tfilter=hide\r\n"app/c\\157nf.py" own\r\n'),
        ("app/.gitattributes", "* -filter\n/*.py text filter=hide"),
        (".git/info/attributes", "app/** filter=hide"),
        ("../home/.config/git/attributes", "*.py filter=hide"),
        (".gitattributes", "conf.py -diff"),
        (".gitattributes", "conf.py binary"),
        (".gitattributes", "conf.py diff=masked"),
    ],
)
def test_what_git_hides_is_not_sent(work, place, rule):
    work.record({place: rule, "app/conf.py": SECRET})
    work.write({"app/conf.py": SECRET + "def hunter2(): pass\n"})
    assert "hunter2" not in work.diff()
    (work.root.parent / "ran").unlink(missing_ok=True)
    prompt = work.sent()
    assert "hunter2" not in prompt and "app/conf.py" in prompt
    assert not (work.root.parent / "ran").exists()


def test_a_staged_file_of_attributes_counts_where_the_disk_has_none(work):
    work.record({".gitattributes": "conf.py filter=hide", "app/conf.py": SECRET})
    work.git("sparse-checkout", "set", "--no-cone", "/app/")
    work.write({"app/conf.py": SECRET + MORE})
    assert "hunter2" not in work.diff() + work.sent()


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_skip_is_not_sent(work, flag):
    work.record({"conf.py": "", "app.py": ""})
    work.git("update-index", flag, "conf.py")
    work.write({"conf.py": "def hunter2(): pass\n", "app.py": MORE, "new.py": "hunter2 = 1\n"})
    prompt = work.sent()
    assert "hunter2" not in prompt and "+def port" in prompt and "untracked file: new.py" in prompt


def test_nothing_is_sent_from_behind_a_link(work):
    work.record({"app/conf.py": MORE})
    work.write({"../outside/conf.py": SECRET})
    shutil.rmtree(work.root / "app")
    (work.root / "app").symlink_to("../outside")
    prompt = work.sent()
    assert "hunter2" not in prompt and "-def port" in prompt


@pytest.mark.parametrize("index", [[], ["--split-index"]])
def test_the_diff_is_gits(work, index):
    long = "".join(f"line {n}\n" for n in range(20))
    rules = "conf.py filter=hide\n*.bat eol=crlf\nid.c ident\n*.txt text=auto\nplain.py filter=none"
    work.record({"kept.txt": "a\r\nb\r\n"})
    work.write({"conf.py": SECRET, "run.bat": "a\r\nb\r\n", "id.c": "// $Id$\n", "plain.py": ""})
    work.record({".gitattributes": rules, "old.md": long, "gone.md": "x\n", "tool.sh": "x\n"})
    (work.root / "id.c").unlink()
    work.git("checkout", "id.c")
    work.git("mv", "old.md", "new.md")
    work.write({"conf.py": SECRET + MORE, "added.py": MORE, "meant.md": "soon\n"})
    work.git("add", "conf.py", "added.py")
    work.git("add", "-N", "meant.md")
    work.git("update-index", *index)
    work.write({"run.bat": "a\r\ncc\r\n", "kept.txt": "a\r\ncc\r\n", "plain.py": "x = 1"})
    work.write({"id.c": work.read("id.c") + "int x;\n", "new.md": long + "more\n"})
    (work.root / "gone.md").unlink()
    (work.root / "tool.sh").chmod(0o755)
    objects = sorted((work.root / ".git/objects").rglob("*"))
    sent = work.sent().split("<diff>")[-1]
    assert sorted((work.root / ".git/objects").rglob("*")) == objects
    assert hunks(sent) == hunks(work.diff()) and "PLACEHOLDER" in sent


@pytest.mark.parametrize("is_live", [False, True])
def test_a_filter_causes_no_false_change(request, work, is_live):
    if is_live:
        request.getfixturevalue("daemon")
    work.record({".gitattributes": "conf.py filter=hide", "conf.py": SECRET})
    assert review(work)["files"] == []

    work.write({"conf.py": SECRET + MORE})
    result = review(work)
    assert changes(result) == set() and "stage it" in result["files"][0]["skipped"]
    assert "stage it" in work.text("agent-edit", "chat", "conf.py")
    work.git("add", "conf.py")
    assert changes(review(work)) == changes(review(work, "--staged")) == {"added port"}
    work.commit()
    assert review(work)["files"] == []
    for sides in "--range=HEAD", "--base=HEAD~":
        assert changes(review(work, sides)) == {"added port"}


def test_an_unsaved_edit_of_a_filtered_file_is_reviewed(work, start):
    work.record({".gitattributes": "conf.py filter=hide", "conf.py": SECRET + MORE})
    client = start({})
    client.open("conf.py")
    client.replace("conf.py", "return 1", "return 2")
    assert changes(client.ask("codegraph/review", {})) == {"changed port body"}
