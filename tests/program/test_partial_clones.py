"""Clones that lack some of their objects. Nothing is fetched, and nothing missing is an error."""
import subprocess

from project import Project
from test_review import changes, review

LIBRARY = {
    "lib.py": "def load(a):\n    return a\n",
    "app.py": "from lib import load\n\ndef run():\n    return load(1)\n",
    "other.py": "def other():\n    return 1\n",
}


def lose_blob(project: Project, name: str) -> None:
    command = ["git", "rev-parse", name]
    blob = subprocess.check_output(command, cwd=project.root, text=True).strip()
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()


def test_a_file_whose_old_blob_is_missing_does_not_look_added(project: Project) -> None:
    project.write(LIBRARY)
    project.commit()
    project.write({"app.py": LIBRARY["app.py"] + "# more\n", "lib.py": "def load(a, b): pass\n"})
    project.commit()
    lose_blob(project, "HEAD~1:app.py")
    for sides in ["--range=HEAD", "--base=HEAD~1"]:
        result = review(project, sides)
        assert (changes(result), result["errors"]) == ({"changed load signature body"}, 1)


def test_a_file_whose_new_blob_is_missing_does_not_look_deleted(project: Project) -> None:
    project.write(LIBRARY)
    project.commit()
    project.write({"lib.py": "def load(a):\n    return 2\n", "other.py": "def other(): pass\n"})
    project.commit()
    project.write({"lib.py": "def load(a):\n    return 3\n"})
    project.commit()
    lose_blob(project, "HEAD~1:lib.py")
    result = review(project, "--range=HEAD~1")
    assert (changes(result), result["errors"]) == ({"changed other body"}, 0)
