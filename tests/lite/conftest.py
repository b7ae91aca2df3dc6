"""The real site on a static server, with a second course and a stand-in for Pyodide's CDN."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock
from web.reader import PATIENCE_MS

from course_tools.content.files import write_atomic
from course_tools.content.pyodide import cdn_address
from course_tools.site.serving import served


@pytest.fixture(scope="session")
def numpy_wheel(shared_folder):
    """NumPy for Pyodide, from the package index."""
    folder = shared_folder / "numpy-for-pyodide"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            options = "--pre --platform=pyemscripten_2026_0_wasm32 --python-version=3.14 --no-deps"
            command = [sys.executable, "-m", "pip", "download", *options.split(), "numpy"]
            subprocess.run([*command, f"--dest={folder}"], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def host(site, numpy_wheel, tmp_path_factory):
    """The host's folder and address. It has the site at one/ and two/, and only NumPy at cdn/."""
    folder = tmp_path_factory.mktemp("host")
    write_atomic(folder / "cdn" / numpy_wheel.name, numpy_wheel.read_bytes())
    with served(folder, under="/courses/") as address:
        for course in ("one", "two"):
            shutil.copytree(site, folder / course, copy_function=os.link)
            path = folder / course / "lite/kernel/pyodide-lock.json"
            text = path.read_text(encoding="utf-8")
            lock = json.loads(text.replace(cdn_address(), f"{address}cdn/"))
            lock["packages"]["numpy"].update(
                file_name=f"{address}cdn/{numpy_wheel.name}",
                sha256=hashlib.sha256(numpy_wheel.read_bytes()).hexdigest(),
            )
            write_atomic(path, json.dumps(lock))
        yield folder, address


@pytest.fixture(scope="module")
def profile(browser, host):
    """A fresh browser profile, as a page. A request to any other host fails the test."""
    origin = host[1].removesuffix("courses/")

    @contextmanager
    def opened(**options):
        requests = []
        with browser.new_context(base_url=f"{host[1]}one/", **options) as context:
            context.set_default_timeout(PATIENCE_MS)
            context.on("request", lambda request: requests.append(request.url))
            yield context.new_page()
        assert [x for x in requests if x.startswith("http") and not x.startswith(origin)] == []

    return opened
