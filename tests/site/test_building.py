"""The build, its cache and the extension, on a book of one chapter."""

import json
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_tools.content import ROOT
from course_tools.content.installer import WHEEL
from course_tools.content.student_copy import student_copy
from course_tools.errors import CourseError
from course_tools.site import building
from course_tools.site.lite_kernel import kernel_wheels

FRONT_MATTER = "---\nfile_format: mystnb\nkernelspec:\n  name: python3\n---\n\n# One\n"
CHAPTER = """
```{code-cell} python
:tags: [remove-cell]
from course_tools import Game, solve
game = Game([[-3, 9], [0, -4]])
```

The value is {eval}`solve(game).value` with {eval}`solve(game).rose`, so
{eval-math}`f"v = {solve(game).value}"`.
```{code-cell} python
:tags: [remove-cell]
game = Game([[0, 6], [2, 0]])
```

## Later

```{index} oddment
```

```{exercise} A name
:label: ex-one
Solve it.
```

````{solution} ex-one
Now it is {eval}`solve(game).value`.

```{eval} Game([[1, 3], [11, -1]])
```
````

```{notebook} oddments
```
"""
TOC = {
    "format": "jb-book",
    "root": "book/index",
    "options": {"numbered": 2},
    "chapters": [{"file": "book/one"}, {"file": "book/subject-index"}],
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOOLS_CACHE", str(tmp_path / "cache"))
    root = tmp_path / "a cöurse"
    for folder in ("book/_static", "book/_templates", "notebooks/oddments"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("_config.yml", "book/subject-index.md"):
        shutil.copy(ROOT / file, root / file)
    (root / "_toc.yml").write_text(json.dumps(TOC), encoding="utf-8")
    (root / "book/index.md").write_text("# Welcome\n", encoding="utf-8")
    (root / "book/one.md").write_text(FRONT_MATTER + CHAPTER, encoding="utf-8")
    return root


@pytest.fixture
def downloads(root, private_cache, monkeypatch):
    """Put the run's copy of the kernel's wheels in the test's own cache."""
    with monkeypatch.context() as patch:
        patch.setenv("COURSE_TOOLS_CACHE", str(private_cache))
        wheels = kernel_wheels()
    shutil.copytree(wheels, building.cache_folder() / wheels.name)


def article(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").article


@pytest.mark.slow
@pytest.mark.usefixtures("downloads")
def test_a_chapter_is_computed_in_order_by_this_python(root, another_python3, tmp_path, capsys):
    sources = sorted(root.rglob("*"))
    building.export(tmp_path / "site", root)
    assert sorted(root.rglob("*")) == sources

    page = article(tmp_path / "site/book/one.html")
    assert "The value is −3/4 with (1/4, 3/4), so\n\\(v = -3/4\\)." in page.text
    assert "import" not in page.text
    solution = page.select_one("details.solution:not([open])")
    assert solution.summary.text == "Solution to Exercise 1.1"
    assert "Now it is 3/2." in solution.text and "11" in solution.table.text

    download = tmp_path / "site/book" / page.select_one("a[download]")["href"]
    offered = nbformat.read(download, as_version=4)
    assert offered.cells == student_copy(root / "notebooks/oddments/oddments.ipynb").cells
    assert article(tmp_path / "site/book/subject-index.html").li.text == "oddment, §1.1"

    assert "Building" in capsys.readouterr().out
    building.export(tmp_path / "site", root)
    assert not capsys.readouterr().out


@pytest.mark.slow
def test_one_online_build_completes_an_offline_one_for_good(root, monkeypatch, capsys):
    def built(offline):
        monkeypatch.setenv("PIP_NO_INDEX", str(int(offline)))
        site = building.built_book(root, "https://example.org/games/")
        return site, article(site / "book/one.html").text, capsys.readouterr().out

    monkeypatch.setenv("COURSE_TOOLS_CACHE", str(root.parent / "empty-cache"))
    (root / "book/one.md").write_text("# One\n\n```{notebook} oddments\n```\n", encoding="utf-8")
    site, text, said = built(offline=True)
    assert "Open the notebook" not in text and "lacks its in-browser notebooks" in said
    notebook = (site / "notebooks/oddments.ipynb").read_text(encoding="utf-8")
    assert f"--no-deps https://example.org/games/{WHEEL}" in notebook
    assert "Open the notebook" in built(offline=False)[1]
    assert built(offline=True)[2] == "" and (site / "lite/lab/index.html").exists()


@pytest.mark.parametrize("url", ["example.org", "https://example.org/a b", "https://a.org/$(x)"])
def test_an_address_that_could_not_stand_in_a_command_is_refused(root, tmp_path, url):
    with pytest.raises(CourseError, match="is not a site's address"):
        building.export(tmp_path / "site", root, url)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```{notebook} nothing\n```", "there is no notebook"),
        ("```{code-cell} python\n:tags: [remove-cell]\nassert 1 == 2\n```", "one.md"),
    ],
)
@pytest.mark.usefixtures("downloads")
def test_a_fault_stops_the_build_and_is_not_cached(root, text, cause):
    (root / "book/one.md").write_text(FRONT_MATTER + text, encoding="utf-8")
    with pytest.raises(building.FlawedBook, match=f"cleanly: .*{cause}.*build.log") as flawed:
        building.built_book(root)
    assert article(flawed.value.site / "book/index.html").h1.text.startswith("Welcome")
    assert not list(building.cache_folder().glob("book-*"))


@pytest.mark.parametrize(
    "source",
    ["_toc.yml", "book/one.md", "book/_static/new.css", "notebooks/oddments/oddments.ipynb"],
)
def test_each_source_is_in_the_fingerprint(root, source):
    before = building.fingerprint(root)
    (root / "book" / ".one.md.swp").touch()
    assert building.fingerprint(root) == before
    (root / source).write_text("changed", encoding="utf-8")
    assert building.fingerprint(root) != before


@pytest.mark.slow
@pytest.mark.usefixtures("downloads")
def test_a_build_that_cannot_begin_offers_no_site(root):
    (root / "_toc.yml").write_text("chapters: 3", encoding="utf-8")
    with pytest.raises(CourseError, match="did not build: "):
        building.built_book(root)


def test_export_overwrites_nothing_of_the_users(warm_cache, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(CourseError, match=r"index\.html would be overwritten"):
        building.export(out)
    (out / "index.html").rename(out / "mine.html")
    building.export(out)
    assert (out / "mine.html").read_text(encoding="utf-8") == "mine"
    assert (out / "index.html").exists()


@pytest.mark.parametrize("folder", [".", "book", "notebooks/site"])
def test_export_keeps_out_of_the_sources(root, folder):
    with pytest.raises(CourseError, match="sources"):
        building.export(root / folder, root)


def test_an_unusable_cache_names_its_setting(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("COURSE_TOOLS_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(CourseError, match="set COURSE_TOOLS_CACHE"):
        building.cache_folder()
