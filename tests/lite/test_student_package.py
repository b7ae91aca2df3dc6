"""The wheel that the site carries, and handouts outside the site."""

import json
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import nbformat
import pytest
from classroom import submissions as s
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from course_tools.classroom.assign.variants import turn_on_variants
from course_tools.classroom.course import create_course
from course_tools.content.files import write_atomic
from course_tools.content.installer import WHEEL, add_installer

COLAB = ["ipython==7.34.0", "ipykernel==6.17.1", "numpy", "scipy", "matplotlib"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return create_course(tmp_path_factory.mktemp("class") / "course")


def test_the_wheel_is_small_and_runs_on_the_standard_library_alone(site, tmp_path):
    assert (site / WHEEL).stat().st_size < 10**6
    with zipfile.ZipFile(site / WHEEL) as wheel:
        assert not [x for x in wheel.namelist() if "classroom" in x or x.endswith(".ipynb")]
        wheel.extractall(tmp_path)
    code = (
        "from course_tools import chapter, exercise, exercises, live;"
        "[exercise(name).solution() for name in exercises.names()];"
        "assert live.pivots([[1]])._repr_mimebundle_() == {};"
        "from course_tools.browser.lab import analyse; print(analyse('7 2; -1 6')['text'])"
    )
    done = subprocess.run([sys.executable, "-SE", "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"7,2;-1,6", done.stderr


def lend(name, venv):
    """Link a library of ours into a venv, which spares unpacking and compiling it again."""
    library = distribution(name)
    folder = Path(sysconfig.get_path("purelib", "venv", {"base": venv}))
    for entry in {x.parts[0] for x in library.files} - {"..", "__pycache__"}:
        (folder / entry).symlink_to(library.locate_file(entry))


def test_with_colabs_packages_every_notebook_installs_it_and_earns_its_marks(
    course, site_url, tmp_path, monkeypatch
):
    def pip(*words):
        return subprocess.check_output([python, "-m", "pip", *words], cwd=tmp_path, text=True)

    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "colab"], check=True)
    for library in ("pip", "numpy", "scipy", "matplotlib"):
        lend(library, tmp_path / "colab")
    python = str(tmp_path / "colab/bin/python")
    pip("install", "--quiet", "--no-compile", *COLAB)
    before = set(pip("list", "--format=freeze").split())
    spec = {"argv": [python, "-m", "ipykernel", "-f", "{connection_file}"], "display_name": "Colab"}
    write_atomic(tmp_path / "kernels/colab/kernel.json", json.dumps(spec))
    specs = KernelSpecManager(kernel_dirs=[str(tmp_path / "kernels")])
    for name in course.assignments():
        notebook = nbformat.from_dict(s.solved(course, name))
        add_installer(notebook, site_url)
        kernel = KernelManager(kernel_name="colab", kernel_spec_manager=specs)
        NotebookClient(notebook, km=kernel, timeout=300).execute(cwd=tmp_path, cleanup_kc=True)
        assert "Nothing here is still open" in notebook.cells[-1].outputs[0].data["text/plain"]
        if name == s.NAME:
            s.submit(course, "ann", notebook)
    assert set(pip("list", "--format=freeze").split()) ^ before == {"course_tools==0"}
    result = s.grade(course)["ann"]
    assert (result.status, result.notes) == ("graded", [])
    assert s.marks(course, "ann") == s.full_marks(course)


@pytest.mark.slow
def test_a_handout_shows_each_problem_before_it_is_run(course):
    for name in course.assignments():
        handout = s.blank(course, name)
        for check in course.master(name).paper("").checks.values():
            (output,) = s.cell(handout, check.posed_in.id)["outputs"]
            html = "".join(output["data"]["text/html"])
            assert all(x in html for x in check.variables.values()) and "<svg" not in html


@pytest.mark.slow
def test_with_variants_a_handout_shows_nobodys_numbers(course):
    turn_on_variants(course, "morra")
    outputs = [y for x in s.blank(course, "morra")["cells"] for y in x.get("outputs", [])]
    assert outputs and all(
        "numbers are your own" in str(x) and "<table" not in str(x) for x in outputs
    )
