"""The page of `audit --html`, as Chromium shows it."""
from pathlib import Path
from typing import Iterator

import pytest
from chromium import start_chromium
from daemons import run
from project import Project
from selenium.webdriver import ActionChains, Chrome
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

SHOP = {
    "core/price.py": "from web.text import euros\ndef tangled(x):\n"
    + "    if x: x = euros(x)\n" * 2
    + "    if x: x -= 1\n" * 57,
    "web/pay.py": "from core.price import tangled\ndef pay():\n" + "    tangled(1)\n" * 19,
    "web/text.py": "def euros(x):\n    return x\n",
    "tool/run.py": "from web.pay import pay\npay()\n",
}


@pytest.fixture(scope="module")
def browser() -> Iterator[Chrome]:
    with start_chromium() as started:
        yield started


@pytest.fixture(autouse=True)
def no_complaints(browser: Chrome) -> Iterator[None]:
    """A script's error shows in the log, and so does any load that the page's policy refuses."""
    yield
    assert browser.get_log("browser") == []


def show(browser: Chrome, project: Project, files: dict[str, str]) -> None:
    project.write(files)
    page = project.root.parent / "audit.html"
    assert run("audit", "--html", page, cwd=project.root).returncode == 0
    browser.get(page.as_uri())


def find(browser: Chrome, selector: str) -> list[WebElement]:
    return browser.find_elements(By.CSS_SELECTOR, selector)


def texts(browser: Chrome, selector: str) -> list[str]:
    return [each.get_property("textContent") for each in find(browser, selector)]


def test_figures_lead_to_their_places(browser: Chrome, project: Project) -> None:
    show(browser, project, SHOP)
    assert len(find(browser, ".figure")) == len(find(browser, "#dimensions section")) == 12
    assert texts(browser, "[href='#complexity'] .number") == ["33.3%"]
    assert "not measured" in texts(browser, "[href='#churn']")[0]
    find(browser, "[href='#complexity']")[0].click()
    assert texts(browser, ":target td")[0] == "core/price.py:2"
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_the_treemap_is_to_scale_and_zooms(browser: Chrome, project: Project) -> None:
    show(browser, project, SHOP)
    core, web, tool = find(browser, "#treemap > .tile")
    whole = find(browser, "#treemap")[0].size
    for tile, lines in [(core, 61), (web, 23), (tool, 2)]:
        share = tile.size["width"] * tile.size["height"] / (whole["width"] * whole["height"])
        assert share == pytest.approx(lines / 86, abs=0.02)

    [hottest] = find(browser, "#treemap .level-3")
    ActionChains(browser).move_to_element(hottest).perform()
    assert texts(browser, "#pointed") == ["tangled at core/price.py:2: 60 lines, complexity 59"]

    web.click()
    assert texts(browser, "#trail button") == ["project/", "web/"]
    assert texts(browser, "#treemap > .tile > .name") == ["pay.py", "text.py"]
    find(browser, "#trail button")[0].click()
    assert texts(browser, "#treemap > .tile > .name")[0] == "core/"


def test_the_package_graph(browser: Chrome, project: Project) -> None:
    show(browser, project, SHOP)
    assert texts(browser, ".package title") == ["tool", "web", "core"]
    assert (len(find(browser, ".arc")), len(find(browser, ".arc.upward"))) == (3, 1)
    ActionChains(browser).move_to_element(find(browser, ".package")[0]).perform()
    assert texts(browser, ".package.dimmed title") == ["core"]
    assert len(find(browser, ".arc.chosen")) == 1
    assert texts(browser, "#ties")[0].startswith("tool uses web (")


def test_a_narrow_window_shows_the_packages_whole(browser: Chrome, project: Project) -> None:
    before = browser.get_window_size()
    browser.set_window_size(500, before["height"])
    show(browser, project, SHOP)
    frame, box = find(browser, "#packages")[0].rect, find(browser, ".package")[0].rect
    browser.set_window_size(**before)
    assert frame["x"] < box["x"] < box["x"] + box["width"] < frame["x"] + frame["width"]


def test_names_stay_text(browser: Chrome, tmp_path: Path) -> None:
    names = [
        "<img src=x onerror=alert(1)>",
        "<!--<script>",
        "\"'&amp;\\",
        "{{script}}",
        "__proto__",
    ]
    paths = [f"{name}/{name}.py" for name in names] + ["a</script><b>/語 😀\u2028.py"]
    note = "TODO </script><h1>x</h1> {{report}}"
    show(browser, Project(tmp_path / "<u>&"), {path: f"# {note}\n" for path in paths})

    assert browser.title == "Audit of <u>&" and texts(browser, "h1") == [browser.title]
    assert sorted(texts(browser, "#debtMarkers td code")) == sorted(f"{path}:1" for path in paths)
    assert set(texts(browser, "#debtMarkers td + td")) == {note}
    assert set(texts(browser, ".package title")) >= set(names)
    assert set(texts(browser, "#treemap .name")) >= {f"{name}.py" for name in names}
    assert not find(browser, "img, b, u") and len(find(browser, "script")) == 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_takes_the_reader_s_theme(browser: Chrome, project: Project, scheme: str) -> None:
    feature = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
    show(browser, project, SHOP)
    paper, ink = (
        int(find(browser, "body")[0].value_of_css_property(name).split(",")[1])
        for name in ("background-color", "color")
    )
    assert (paper - ink if scheme == "light" else ink - paper) > 180


@pytest.mark.parametrize("files", [{}, {"a.py": ""}])
def test_a_project_with_no_code(browser: Chrome, project: Project, files: dict[str, str]) -> None:
    show(browser, project, files)
    assert len(find(browser, ".figure")) == 12
    assert find(browser, "#treemap")[0].is_displayed() == bool(files)
