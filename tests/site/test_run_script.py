"""run.py, with a real venv and pip, installing a stand-in that needs no network."""

import ast
import os
import shutil
import signal
import subprocess
import sys
import zipfile

import psutil
import pytest

from course_tools.content import ROOT

BACKEND = """
import os, shutil
def build_editable(folder, *_, **__):
    return os.path.basename(shutil.copy("course_tools-1-py3-none-any.whl", folder))
"""
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
EXTRAS = (
    "Provides-Extra: test\nRequires-Dist: pytest; extra == 'test'\n"
    "Provides-Extra: pdf\nRequires-Dist: absent; extra == 'pdf'\n"
)


def write_wheel(folder, name, files, metadata=""):
    info = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{metadata}",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for file, text in (files | {f"{name}-1.dist-info/{x}": info[x] for x in info}).items():
            wheel.writestr(file, text)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """An editable project, linked by a .pth file as the real one is."""
    folder = tmp_path / "my cöurse"
    (folder / "course_tools").mkdir(parents=True)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setenv("PATH", "")
    for name in ("run.py", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "package.json": ""}
    files["course_tools/__main__.py"] = "import sys; print(sys.argv[1:])"
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    write_wheel(folder, "course_tools", {"_course_tools.pth": str(folder)}, EXTRAS)
    write_wheel(folder, "pytest", {"pytest.py": "import sys; print(sys.argv[1:]); sys.exit(5)"})
    return folder


def run(checkout, *words):
    command = [sys.executable, checkout / "run.py", *words]
    return subprocess.run(command, cwd=checkout.parent, capture_output=True, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a Unix signal")
def test_an_interrupted_install_recovers_and_later_starts_skip_it(checkout):
    command = [sys.executable, checkout / "run.py"]
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as first:
        next(line for line in first.stderr if "Making" in line)
        while not (children := first.children()):
            assert first.poll() is None
        first.suspend()
        assert "another run.py" in run(checkout).stderr
        first.send_signal(signal.SIGTERM)
        first.resume()
        assert "Run the same command again" in first.stderr.read()
        assert first.wait() == 130
    assert not any(child.is_running() for child in children)
    (checkout / ".venv" / "half-written").touch()

    second = run(checkout)
    assert (second.returncode, second.stdout) == (0, "['start']\n"), second.stderr
    assert "Installing" in second.stderr and not (checkout / ".venv" / "half-written").exists()

    third = run(checkout, "solve", "a game.csv")
    assert (third.stdout, third.stderr) == ("['solve', 'a game.csv']\n", "")

    (checkout / "requirements.txt").write_text("./absent-1-py3-none-any.whl\n", encoding="utf-8")
    failed = run(checkout)
    assert failed.returncode == 1 and "could not be installed" in failed.stderr.splitlines()[-1]


@pytest.mark.slow
def test_tools_are_added_only_by_the_command_that_needs_them(checkout):
    assert run(checkout).returncode == 0 and not list(checkout.glob(".venv/**/pytest.py"))
    (checkout / "pytest-2.tar.gz").write_text("A later release, with no wheel.", encoding="utf-8")
    for installs in (True, False):
        tests = run(checkout, "test", "-k", "morra")
        assert tests.returncode == 5 and tests.stdout.endswith("'-k', 'morra']\n")
        assert ("Installing the test tools" in tests.stderr) == installs
    offline = run(checkout, "pdf")
    assert offline.returncode == 1 and "absent" in offline.stderr
    assert run(checkout).stderr == ""


@pytest.mark.slow
def test_the_course_is_found_though_its_link_is_misread_or_skipped(checkout):
    assert run(checkout).returncode == 0
    [link] = checkout.glob(".venv/[Ll]ib/**/_course_tools.pth")
    [python] = checkout.glob(".venv/*/python" + ".exe" * (sys.platform == "win32"))
    assert link.read_bytes().isascii()
    subprocess.run([python, "-m", "course_tools"], cwd=checkout.parent, check=True)
    link.unlink()
    assert run(checkout).stdout == "['start']\n"


@pytest.mark.skipif(sys.platform == "win32", reason="its limit depends on a setting")
def test_a_path_too_long_is_named_as_the_cause(checkout):
    deep = checkout
    while len(bytes(deep)) < os.pathconf(checkout, "PC_PATH_MAX") - 130:
        deep /= "d" * 50
    deep.mkdir(parents=True)
    shutil.copy(ROOT / "run.py", deep)
    failed = run(deep)
    assert failed.returncode == 1 and "path of this folder is too long" in failed.stderr


def test_an_old_python_is_told_what_to_do():
    script = ROOT / "run.py"
    ast.parse(script.read_text(encoding="utf-8"), feature_version=(3, 6))
    pretend = "import runpy, sys; sys.version_info = (3, 9, 0); runpy.run_path(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", pretend, script], capture_output=True)
    assert result.returncode == 1 and b"needs Python 3.11 or later" in result.stderr
