"""What must not be stored, stay stored, or be reached through a link. The secrets are made up."""
import os
from pathlib import Path

import pytest
from daemons import run
from test_sessions import BILLING, User

KEY = "-----BEGIN RSA PRIVATE KEY-----\ncanary1\ncanary2\n-----END RSA PRIVATE KEY-----"


@pytest.fixture
def owner(project):
    project.write({"src/billing.py": BILLING, "README.md": "# Shop\n"})
    return User(project, "--user", "first")


@pytest.fixture
def other(project):
    return User(project, "--user", "second")


def is_on_disk(word):
    files = Path(os.environ["CODEGRAPH_LS_STORE"]).glob("sessions/*")
    return any(word.encode() in file.read_bytes() for file in files)


@pytest.mark.parametrize(
    "name",
    ".env app/.ENV.local prod.env .npmrc deploy/id_rsa tls.key config/secrets.yml .aws/config "
    "terraform.tfstate.backup".split(),
)
def test_a_file_of_credentials_is_refused(owner, project, name):
    project.write({name: "A=canary\n"})
    (project.root / "build.log").symlink_to(name)
    for given in name, "build.log", str(project.root / name):
        assert "credentials" in owner.refusal("ingest", source="e", file=given)
    assert not is_on_disk("canary")


@pytest.mark.parametrize("name", [".env.example", "secrets.py", "docs/credentials.md", "env.log"])
def test_a_file_that_only_speaks_of_them_is_kept(owner, project, name):
    project.write({name: "PORT=80\n"})
    kept = owner("ingest", source="e", file=name)
    assert kept["redacted"] == 0 and owner("contextRead", uri=kept["uri"])["lines"] == ["PORT=80"]


@pytest.mark.parametrize("way", ["file", "text"])
def test_secrets_in_a_log_are_redacted(owner, project, way):
    log = f"start\nAPI_TOKEN=canary\rSECRET_KEY = 'a canary'\r\n{KEY}\nthe linker exploded\n"
    project.write({"build.log": log})
    kept = owner("ingest", source="log", **{way: "build.log" if way == "file" else log})
    lines = owner("contextRead", uri=kept["uri"])["lines"]
    assert lines[1:3] == ["API_TOKEN=[redacted]", "SECRET_KEY = '[redacted]'"]
    assert lines[7] == "the linker exploded" and kept["redacted"] == 4
    assert not is_on_disk("canary")


def test_a_source_is_deleted_for_good(owner):
    owner("ingest", source="kept", text="giraffe")
    uri = owner("ingest", source="log", text="a quokka\n" * 5000)["uri"]
    assert owner("contextFetch", query="quokka", source="log")["candidates"]
    assert owner("contextDelete", target=uri) == {"deleted": uri, "memories": 0}
    assert not is_on_disk("uokka")
    assert "nothing was ingested" in owner.refusal("contextDelete", target=uri)
    assert owner("contextFetch", query="giraffe", source="kept")["candidates"]


def test_a_memory_is_deleted_for_good_by_its_owner(owner, other):
    session = owner.open()
    owner("contextCommit", sessionId=session, notes="giraffe")
    uri = owner.remember(session, "quokka")["uri"]
    assert owner.found("quokka", "memory")
    assert "belongs to first" in other.refusal("contextDelete", target=uri)
    assert owner("contextDelete", target=uri)["memories"] == 1
    assert not is_on_disk("uokka") and not is_on_disk("the sum")
    assert owner.found("giraffe", "memory")


def test_a_session_is_deleted_with_its_memories(owner, other):
    owner("contextCommit", sessionId=owner.open("kept"), notes="giraffe")
    session = owner("contextOpenSession", title="wombat")["session"]["id"]
    owner.remember(session, "quokka")
    owner("contextShareSession", sessionId=session)
    assert "read-only" in other.refusal("contextDelete", target=session)
    assert owner("contextDelete", target=session)["memories"] == 1
    assert not any(map(is_on_disk, ["uokka", "wombat", session]))
    assert owner("contextListSessions")["total"] == 1 and owner.found("giraffe", "memory")


def test_nothing_else_can_be_deleted(owner, project):
    assert "only a source" in owner.refusal("contextDelete", target="codegraph://docs/README.md")
    assert "no session" in owner.refusal("contextDelete", target="README.md")


def test_settings_are_not_read_through_a_link_that_leaves_the_project(project, tmp_path):
    project.write({"a.py": "", "b.py": "", "etc/ours.json": '{"exclude": ["b.py"]}'})
    (tmp_path / "outside.json").write_text('{"CANARY": 1, "exclude": ["b.py"]}')
    link = project.root / ".codegraph-ls.json"
    link.symlink_to(tmp_path / "outside.json")
    done = run("files", cwd=project.root)
    assert "outside the project" in done.stderr and "CANARY" not in done.stderr
    assert "b.py" in done.stdout

    link.unlink()
    link.symlink_to("etc/ours.json")
    done = run("files", cwd=project.root)
    assert "b.py" not in done.stdout and not done.stderr


@pytest.mark.parametrize(
    "link, target, page",
    [
        ("audit.html", "../out/victim", "audit.html"),
        ("audit.html", "../out/new", "audit.html"),
        ("audit.html", "a.py", "audit.html"),
        ("reports", "../out", "reports/victim"),
    ],
)
def test_the_audit_page_is_not_written_through_a_link(project, link, target, page):
    project.write({"a.py": "x = 1\n", "../out/victim": "keep"})
    (project.root / link).symlink_to(target)
    done = run("audit", "--html", page, cwd=project.root)
    assert done.returncode == 1 and "symbolic link" in done.stderr
    assert (project.read("a.py"), project.read("../out/victim")) == ("x = 1\n", "keep")
    assert os.listdir(project.root / "../out") == ["victim"]


def test_the_audit_page_is_written_where_the_user_says(project, tmp_path):
    project.write({"a.py": "x = 1\n", "site/index.txt": ""})
    (project.root / "reports").symlink_to("site")
    (tmp_path / "own-link.html").symlink_to("page.html")
    for page in "reports/audit.html", tmp_path / "own-link.html":
        assert run("audit", "--html", page, cwd=project.root).returncode == 0
    assert (project.root / "site/audit.html").exists() and (tmp_path / "page.html").exists()
