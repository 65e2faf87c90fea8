"""The diagrams of `architecture`, as Mermaid and Graphviz draw them."""
import subprocess
from pathlib import Path
from typing import Callable, Iterator
from xml.etree import ElementTree

import pytest
from chromium import start_chromium
from daemons import ask, run
from project import Project

# The labels of the boxes, and the number of arrows.
Drawing = tuple[list[str], int]
Drawer = Callable[[Project], Drawing]

RENDER = """
const [text, done] = arguments;
mermaid.render("drawn", text).then(({svg}) => {
    document.body.innerHTML = svg;
    const labels = [...document.querySelectorAll(".node")].map(node => node.textContent);
    done([labels, document.querySelectorAll(".flowchart-link").length]);
}, error => done([[String(error)], 0]));
"""


def diagram(project: Project, notation: str) -> str:
    done = run("architecture", "--aspects", notation, cwd=project.root)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def draw_with_graphviz(project: Project) -> Drawing:
    text = diagram(project, "dot").encode()
    done = subprocess.run(["dot", "-Tsvg"], input=text, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    svg = ElementTree.fromstring(done.stdout)
    labels = ["".join(each.itertext()) for each in svg.findall(".//{*}g[@class='node']/{*}text")]
    return labels, len(svg.findall(".//{*}g[@class='edge']"))


@pytest.fixture(scope="module", params=["mermaid", "dot"])
def draw(request: pytest.FixtureRequest) -> Iterator[Drawer]:
    if request.param == "dot":
        yield draw_with_graphviz
        return
    script = subprocess.check_output(
        ["node", "-p", "require.resolve('mermaid/dist/mermaid.min.js')"], text=True
    )
    with start_chromium() as browser:
        browser.set_script_timeout(300)
        browser.execute_script(
            "(0, eval)(arguments[0])",
            Path(script.strip()).read_text().replace('"use strict";', "", 1),
        )
        yield lambda project: browser.execute_async_script(RENDER, diagram(project, "mermaid"))


def test_names_are_drawn_as_they_are(draw: Drawer, project: Project) -> None:
    names = ["__tests__", 'o"d`d`', "<b>&amp;", "[id]", "(a b)", "a\\n", "*x*", "$$x$$", "#35;"]
    names += ["1.", "-", "---", "www.a.org", "end", "ünï", "fa:fa-car", "%%{x}%%", "@scope"]
    project.write({f"{name}/a.py": "import top\ntop.f()\n" for name in names})
    project.write({"top.py": "def f(): pass\n"})
    labels, arrows = draw(project)
    assert (sorted(labels), arrows) == (sorted([*names, "."]), len(names))


def test_the_largest_diagram_is_drawn_and_counts_what_it_lacks(
    draw: Drawer, project: Project
) -> None:
    names = [f"{'é_' * 60}{n}" for n in range(70)]
    for n, name in enumerate(names):
        used = [names[(n + step) % len(names)] for step in range(1, 13)]
        project.write(
            {
                f"{name}.py": "".join(f"import {each}\n{each}.f()\n" for each in used)
                + "def f(): pass\n"
            }
        )
    dependencies = len(ask("architecture", cwd=project.root)["dependencies"])
    assert dependencies > 500
    labels, arrows = draw(project)
    assert (len(set(labels)), arrows) == (66, 200)
    assert {"6 more packages", f"{dependencies - 200} more dependencies"} < set(labels)


def test_an_empty_project_is_drawn(draw: Drawer, project: Project) -> None:
    labels, arrows = draw(project)
    assert (labels, arrows) == ([], 0)
