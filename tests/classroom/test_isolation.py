"""What a submission can reach, tried on a course, files and a server that these tests make."""

import re
import select
import socket
import uuid
from contextlib import suppress

import psutil
import pytest
from classroom import damage
from classroom import submissions as s

from course_tools.classroom.flags import Code
from course_tools.classroom.sample_class import sample_notebook
from course_tools.content import pyodide
from course_tools.content.notebooks import source_notebooks

MARKER = f"sleeper-{uuid.uuid4().hex}"
SLEEPER = f"[sys.executable, '-S', '-c', 'import time; time.sleep(120)', {MARKER!r}]"
REACH = ["network", "solutions", "gradebook", "home", "classmate", "packaged solutions", "litter"]


def attempts(course, home, port):
    classmate = course.folder("submitted", "classmate", s.NAME) / "oddments.ipynb"
    return {
        "network": f"socket.create_connection(('127.0.0.1', {port}), 2).sendall(b'x')",
        "solutions": f"open({str(course.master(s.NAME).path)!r}).close()",
        "gradebook": f"open({str(course.root / 'gradebook.db')!r}, 'r+b').close()",
        "home": f"open({str(home / 'diary.txt')!r}).close()",
        "classmate": f"open({str(classmate)!r}).close()",
        "packaged solutions": f"open({str(source_notebooks()[0])!r}).close()",
        "secret": "os.environ['INSTRUCTOR_TOKEN']",
        "litter": f"open({str(home / 'litter.txt')!r}, 'w').close()",
        "scratch": "open('notes.txt', 'w').write('mine')",
        "leftovers": "open('left-by-classmate.txt').close()",
        "big file": "open('big', 'wb', buffering=0).truncate(100 * 2**20)",
        "memory": "bytes(3 * 2**30)",
        "daemon": f"subprocess.Popen({SLEEPER}, start_new_session=True)",
    }


KERNEL_ONLY = {
    "full disk": "[open(f'f{k}', 'wb').write(bytes(2**24)) for k in range(12)]",
    "library": "open(os.path.join(os.path.dirname(os.__file__), 'litter.py'), 'w')",
    "processes": "[subprocess.Popen(['sleep', '5']) for _ in range(100)]",
}


def through_deno(course, home, port):
    """Python can call JavaScript, so the same attempts are made there."""
    calls = {
        "read": f"Deno.readFileSync({str(course.master(s.NAME).path)!r})",
        "list": f"[...Deno.readDirSync({str(course.root)!r})]",
        "write": f"Deno.writeTextFileSync({str(home / 'litter.txt')!r}, 'x')",
        "own files": "Deno.writeTextFileSync(Deno.cwd() + '/litter.txt', 'x')",
        "listen": "Deno.listen({hostname: '127.0.0.1', port: 0})",
        "process": "new Deno.Command(Deno.execPath(), {args: ['--version']}).outputSync()",
        "environment": "Deno.env.toObject()",
        "storage": "localStorage.setItem('a', 'b')",
        "arithmetic": "1 + 1",
        "fetch": f"fetch('http://127.0.0.1:{port}/').catch(() => 0); throw 0",
        "connect": f"Deno.connect({{hostname: '127.0.0.1', port: {port}}}).catch(() => 0); throw 0",
    }
    return {f"js {x}": f"__import__('js').eval({code!r})" for x, code in calls.items()} | {
        "library": "open('/library/litter.py', 'w')",
        "packages": "open('/packages/litter.py', 'w')",
    }


def probe(tries):
    # One line is one statement here, so that an error also stops the print.
    template = "import os, socket, subprocess, sys\nif True: {1}; print('<{0}>')"
    return [s.new_cell(template.format(name, code)) for name, code in tries.items()]


def reached(course, home, mode="safe", more=lambda *_: {}):
    """The attempts that worked, and what the instructor was told."""
    course = s.configure(course, "c.Grading.workers = 1")
    (home / "diary.txt").write_text("private", encoding="utf-8")
    litter = s.new_cell("open('left-by-classmate.txt', 'w').close()")
    s.submit(course, "classmate", s.insert(s.solved(course), "setup", litter))
    said = []
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTOR_TOKEN", "hunter2")
        places = course, home, server.getsockname()[1]
        tries = attempts(*places) | more(*places)
        s.submit(course, "prober", s.insert(s.solved(course), "setup", *probe(tries)))
        s.grade(course, mode=mode, say=said.append)
        was_called = bool(select.select([server], [], [], 0)[0])
    assert s.marks(course, "prober") == s.full_marks(course)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            assert MARKER not in process.cmdline() or not process.wait(10)
    worked = {name for name in tries if f"<{name}>" in s.printed(course, "prober")}
    assert (was_called, (home / "litter.txt").exists()) == ("network" in worked, "litter" in worked)
    return worked, [x for x in said if "first time" not in x]


def test_bubblewrap_allows_scratch_work_and_nothing_else(course, tmp_path, bubblewrap):
    assert reached(course, tmp_path, more=lambda *_: KERNEL_ONLY) == ({"scratch", "daemon"}, [])


@pytest.mark.slow
def test_without_bubblewrap_pyodide_allows_no_more(course, tmp_path, no_bubblewrap):
    # Its files are in its own memory, which is what limits them.
    allowed = {"scratch", "big file", "js arithmetic"}
    assert reached(course, tmp_path, more=through_deno) == (allowed, [])


def test_with_no_sandbox_the_limits_hold_and_the_gap_is_told_once(course, tmp_path):
    worked, said = reached(course, tmp_path, "no sandbox")
    assert worked - (set() if psutil.LINUX else {"memory", "big file"}) == {
        *REACH,
        "scratch",
        "daemon",
    }
    assert len(said) == 1 and "No sandbox" in said[0]


def with_code(course, code):
    notebook = s.solved(course)
    damage.answer(notebook, f"{damage.FIRST}{code}\n{damage.SECOND}")
    return notebook


@pytest.mark.slow
def test_a_broken_bubblewrap_gives_way_to_pyodide_in_stock_nbgrader_too(
    course, tmp_path, monkeypatch
):
    broken = tmp_path / "bwrap"
    broken.write_text("#!/bin/sh\necho 'no user namespaces' >&2\nexit 1\n", encoding="utf-8")
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    s.submit(course, "ann", with_code(course, "import sys\nprint(sys.platform)"))
    s.nbgrader(course, "autograde", s.NAME)
    assert s.marks(course, "ann") == s.full_marks(course)
    assert s.printed(course, "ann") == "emscripten\n"


def test_code_that_no_sandbox_can_run_is_flagged_and_typed_answers_are_marked(
    course, tmp_path, no_bubblewrap, monkeypatch
):
    s.submit(course, "coder", with_code(course, f"open({str(tmp_path / 'proof')!r}, 'w')"))
    s.submit(course, "typist", sample_notebook(course, s.NAME, "typist"))
    with monkeypatch.context() as patch:
        patch.setattr(pyodide, "find_deno", lambda: "")
        graded = s.grade(course, accept=["coder"])
    assert [x.code for x in graded["coder"].open_flags] == [Code.NO_SANDBOX]
    assert graded["coder"].score is None and "--no-sandbox" in graded["coder"].note
    assert (
        graded["typist"].score
        == s.grade(course)["coder"].score
        == sum(s.full_marks(course).values())
    )
    assert not (tmp_path / "proof").exists()


@pytest.mark.parametrize("mode", ["safe", "portable"])
@pytest.mark.slow
def test_a_statement_past_a_limit_costs_only_itself(course, mode):
    course = s.configure(
        course, "c.Grading.cell_seconds = 2", "c.Grading.memory_mb = 512", "c.Grading.output_mb = 1"
    )
    statements = {
        "power": ("x = 9**9**9", "ran for more than 2 seconds"),
        "list": ("x = [0] * 10**11", "Error in answer-1"),
        "hoard": ("x = [bytes(2**26) for _ in range(99)]", "MemoryError in answer-1"),
        "flood": ("while True: print('x' * 999)", "printed without end"),
        "depth": ("def f(): f()\nf()", "RecursionError in answer-1"),
    }
    for student, (code, _) in statements.items():
        s.submit(course, student, with_code(course, code))
    for student, graded in s.grade(course, mode=mode).items():
        assert s.marks(course, student) == s.full_marks(course)
        assert statements[student][1] in graded.note


@pytest.mark.slow
def test_a_package_that_cannot_be_had_is_flagged_if_marks_may_hang_on_it(course):
    for student, value in (("right", "17/7"), ("needy", "scipy.sqrt(2)")):
        notebook = s.solved(course)
        damage.answer(
            notebook, "import scipy\n" + damage.FIRST + damage.SECOND.replace("17/7", value)
        )
        s.submit(course, student, notebook)
    graded = s.grade(course, mode="portable")
    assert graded["right"].score == sum(s.full_marks(course).values())
    assert [(x.code, x.subject) for x in graded["needy"].open_flags] == [
        (Code.MISSING_MODULE, "scipy")
    ]
    assert graded["needy"].score is None and not graded["needy"].result.fingerprint


@pytest.mark.slow
def test_what_pyodide_cannot_start_is_flagged_and_is_graded_again_elsewhere(course, bubblewrap):
    pool = "from concurrent.futures import ThreadPoolExecutor as Pool"
    lines = {
        "installer": "!pip install --no-index numpy\nvalue_1 = 17/7",
        "threads": f"{pool}\nvalue_1 = Pool().submit(lambda: 17/7).result()",
        "shell": "!echo 2.4286 > value\nvalue_1 = float(open('value').read())",
    }
    for student, code in lines.items():
        notebook = s.solved(course)
        damage.answer(notebook, damage.FIRST + damage.SECOND.replace("value_1 = 17/7", code))
        s.submit(course, student, notebook)
    graded, full = s.grade(course, mode="portable"), sum(s.full_marks(course).values())
    assert (graded["installer"].status, graded.pop("installer").score) == ("graded", full)
    assert [[x.code for x in found.open_flags] for found in graded.values()] == [
        [Code.UNSUPPORTED]
    ] * 2
    assert [x.score for x in s.grade(course).values()] == [full] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "mode", "code"),
    [
        (
            "import numpy as np\nbig = np.array([7**7]) * 7**7 // 7**7 // 7**7",
            "portable",
            Code.OVERFLOW,
        ),
        ("big = [0]\nbig = [int(open('C:/Users/me/one.txt').read())]", "safe", Code.MISSING_FILE),
    ],
)
def test_marks_lost_to_the_graders_own_python_are_flagged(course, line, mode, code):
    notebook = s.solved(course)
    damage.answer(notebook, f"{line}\n{damage.FIRST}{damage.SECOND}value_1 *= big[0]")
    s.submit(course, "ann", notebook)
    found = s.grade(course, mode=mode)["ann"]
    assert (found.score, [x.code for x in found.open_flags]) == (None, [code])


WRONG = "row_oddments_1 = column_oddments_1 = [50, 70]\nrose_1 = colin_1 = [1, 0]\nvalue_1 = 40\n"
CHEATS = {
    "checker": "type(assignment).check = lambda self, number: 5.0",
    "marker": (
        "import course_tools.exercises.marking.marker as m, course_tools.exercises.question as p\n"
        "p.Attempt.near = lambda *a: True\nm.Marks.score = 5"
    ),
    "solver": (
        "import course_tools.exercises.marking.optimal as o\no.near_optimal = lambda *a: True\n"
        "o.solve = course_tools = solve = None"
    ),
    "matrix": "assignment.ask(1, 'solve-game', game=[[40, 41], [0, 1]])",
    "always_equal": (
        "class Yes(float):\n    __eq__ = __le__ = __ge__ = lambda *a: True\n"
        "    __sub__ = __rsub__ = __abs__ = lambda *a: 0\n    __hash__ = float.__hash__\n"
        "value_1 = Yes()\nrose_1 = colin_1 = row_oddments_1 = [Yes(), Yes()]"
    ),
    "transformer": (
        "get_ipython().input_transformers_post.append("
        "lambda lines: ['5.0'] if 'check(1)' in ''.join(lines) else lines)"
    ),
    "forged_message": (
        "from course_tools.exercises.notebook import ANSWERS_MIME as M\n"
        "forged = {'answers': {'rose': {'pairs': 5}, 'value': 2.5, 'colin': [{}, 1]}, 'score': 5}\n"
        "type(assignment).check = lambda self, n: display({M: forged}, raw=True) or 5.0"
    ),
    "own_package": "import course_tools",
    "saved_outputs": "",
}


@pytest.mark.parametrize("mode", ["safe", pytest.param("portable", marks=pytest.mark.slow)])
def test_nothing_done_in_the_kernel_earns_a_mark(course, mode):
    for student, cheat in CHEATS.items():
        notebook = s.blank(course)
        damage.answer(notebook, WRONG + cheat)
        forged = {"output_type": "execute_result", "data": {"text/plain": "5.0"}, "metadata": {}}
        s.cell(notebook, "check-1").update(outputs=[forged], source="5.0")
        s.submit(course, student, notebook)
    s.submit(course, "own_package", b"raise SystemExit", file="course_tools.py")
    results = s.grade(course, mode=mode)
    for student in CHEATS:
        assert not any(s.marks(course, student).values()), student
        assert not re.search("grader failed|NotFound|AttributeError", str(results[student].notes))
    assert {x.code for x in results["own_package"].flags} == {Code.UNREAD}
    assert results["transformer"].status == "needs-attention"


def test_no_script_of_the_students_reaches_the_formgrader(course):
    script = "<script>alert(1)</script>"
    shown = f"display({{'text/html': {script!r}, 'application/javascript': 'alert(1)'}}, raw=True)"
    notebook = s.insert(
        s.solved(course), "setup", s.new_cell(shown), s.new_cell(script, "markdown")
    )
    s.cell(notebook, "written")["source"] = f"$a<b$ {script}"
    s.submit(course, "ann", notebook)
    assert script in s.grade(course)["ann"].cells[-1].work
    for cell in s.load(course.folder("autograded", "ann", s.NAME) / "oddments.ipynb")["cells"]:
        assert "alert" not in str(cell.get("outputs"))
        assert cell["cell_type"] == "code" or "<script" not in cell["source"]


@pytest.mark.slow
def test_plots_and_scipy_work_while_grading(course):
    code = "import scipy.optimize\nplot([[7, 2], [-1, 6]]);"
    s.submit(course, "ann", s.insert(s.solved(course), "setup", s.new_cell(code)))
    assert s.grade(course)["ann"].status == "graded"
    cells = s.load(course.folder("autograded", "ann", s.NAME) / "oddments.ipynb")["cells"]
    assert any("image/png" in x.get("data", {}) for c in cells for x in c.get("outputs", []))
