"""Time `term` and `mark` on synthetic courses of 15 assignments, and print the table.

python benchmarks/term.py [--sizes 120 600 1200] [--keep FOLDER]

A small class is really graded. Each larger one is made of copies of it under other ids.
"""

import argparse
import base64
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import yaml

from course_tools.classroom.assign.variants import turn_on_variants
from course_tools.classroom.collect.records import Records
from course_tools.classroom.course import Course, create_course
from course_tools.classroom.course.results import Result
from course_tools.classroom.grade import grade_class
from course_tools.classroom.sample_class import sample_notebook
from course_tools.content.chapters import chapters
from course_tools.content.files import write_atomic
from course_tools.content.notebooks import stock_by_name
from course_tools.site.chromium import chromium

GRADED, ASSIGNMENTS, RUNS = 24, 15, 3
MARKED = "graphical-method"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
PLOT = """\
import matplotlib.pyplot as plt

for name, top, bottom in zip("ABCD", [9, 4, 0, -3], [-1, 1, 4, {}]):
    plt.plot([0, 1], [bottom, top], label=name)
plt.xlabel("p")
plt.legend()
plt.show()"""
# The gradebook's tables that hold a student's rows, with the columns that a copy must change.
OWN_COLUMNS = {
    "student": ["id"],
    "submitted_assignment": ["id", "student_id"],
    "submitted_notebook": ["id", "assignment_id"],
    "grade": ["id", "notebook_id"],
    "comment": ["id", "notebook_id"],
}


def grade_small_class(root: Path, downloads: Path) -> None:
    names = [x for x in chapters() if x in stock_by_name()][:ASSIGNMENTS]
    due = {x: datetime(2025, 1, 6, 17) + timedelta(weeks=k) for k, x in enumerate(names)}
    create_course(root, names)
    dates = {x: {"due": f"{date:%Y-%m-%d %H:%M}"} for x, date in due.items()}
    plan = {"title": "A synthetic course", "late": {"per_day": "10%"}, "assignments": dates}
    write_atomic(root / "course.yml", yaml.safe_dump(plan, sort_keys=False))
    course, roster = Course(root), downloads / "roster.csv"
    rows = (f"s{k:02},Synthetic Student {k}\n" for k in range(GRADED))
    write_atomic(roster, "student_id,name\n" + "".join(rows))
    for week, name in enumerate(names):
        if name == MARKED or week % 3 == 0:
            turn_on_variants(course, name)
        for k in range(GRADED):
            # One student in eight falls away over the last three weeks.
            skill = 0.2 if k % 8 == 7 and week >= ASSIGNMENTS - 3 else 0.95 - 0.4 * k / GRADED
            hand_in(course, name, f"s{k:02}", skill, due[name], downloads / name)
        grade_class(course, name, downloads / name, roster)


def hand_in(
    course: Course, name: str, student: str, skill: float, due: datetime, download: Path
) -> None:
    """Of the work, 4% never comes, 2% cannot be read and 10% is late."""
    random, folder = Random(f"{name}/{student}"), download / student
    if (luck := random.random()) < 0.04:
        return
    notebook = sample_notebook(course, name, student, skill=skill)
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "plot":
            cell["source"] = PLOT.format(random.randint(5, 12))
    write_atomic(
        folder / f"{name}.ipynb", "%PDF" if luck < 0.06 else json.dumps(notebook, indent=1)
    )
    write_atomic(folder / "timestamp.txt", str(due + timedelta(hours=30 if luck > 0.9 else -2)))


def enlarge(small: Path, root: Path, size: int) -> None:
    """Copy each student's files, results, records and gradebook rows to ids such as s07-12."""
    course = Course(shutil.copytree(small, root))
    suffixes = [f"-{k}" for k in range(1, size // GRADED)]
    for step in ("submitted", "autograded", "feedback"):
        for folder in list((root / step).iterdir()):
            for suffix in suffixes:
                shutil.copytree(folder, f"{folder}{suffix}", copy_function=os.link)
    for path in list(course.record(".").glob("*/results/*/*.json")):
        for suffix in suffixes:
            copy_result(path, path.stem + suffix)
    copy_records(root, suffixes)
    with closing(sqlite3.connect(root / "gradebook.db")) as book, book:
        for table, own in OWN_COLUMNS.items():
            rows = book.execute(f"SELECT * FROM {table}")
            columns = [x[0] for x in rows.description]
            copies = [
                [x + suffix if column in own else x for column, x in zip(columns, row, strict=True)]
                for row in rows
                for suffix in suffixes
            ]
            book.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(columns))})", copies)


def copy_result(path: Path, student: str) -> None:
    """No two copies share a typed id or a picture, so that no cache can flatter the times."""
    result = Result.load(path)
    assert result
    result.typed_id = result.typed_id and student
    for cell in result.cells:
        for name, uri in cell.pictures.items():
            kind, _, data = uri.partition(",")
            picture = base64.b64decode(data) + student.encode()  # Bytes after a PNG are ignored.
            cell.pictures[name] = f"{kind},{base64.b64encode(picture).decode()}"
    result.save(path.with_stem(student))


def copy_records(root: Path, suffixes: list[str]) -> None:
    records = Records.load(root)
    for person in list(records.people.by_id.values()):
        for suffix in suffixes:
            ids = {kind: x + suffix for kind, x in person.ids.items()}
            copy = replace(person, id=person.id + suffix, name=person.name + suffix, ids=ids)
            records.people.by_id[copy.id] = copy
            for intake in records.assignments.values():
                if (receipt := intake.receipts.get(person.id)) and receipt.source:
                    kind, key, name = receipt.source
                    intake.receipts[copy.id] = replace(receipt, source=(kind, key + suffix, name))
    records.save(root)


def seconds_to_run(*arguments: object) -> float:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", "course_tools", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def seconds_to_open(file: Path) -> float:
    """Until the page has loaded and its next frame is drawn."""
    with chromium() as browser, browser.new_page() as page:
        start = time.perf_counter()
        page.goto(file.as_uri(), timeout=300_000)
        page.locator("#work > *, tbody tr").first.wait_for()
        page.evaluate(NEXT_FRAME)
        return time.perf_counter() - start


def seconds_an_answer(file: Path) -> float:
    """To tick three points and draw the next answer, over the first 50."""
    times = []
    with chromium() as browser, browser.new_page() as page:
        page.goto(file.as_uri(), timeout=300_000)
        page.locator("#work > *").first.wait_for()
        for _ in range(50):
            start = time.perf_counter()
            for key in ("1", "2", "3", "Enter"):
                page.keyboard.press(key)
            page.evaluate(NEXT_FRAME)
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def figures(pages: Path, *command: object) -> str:
    """The command's time, and the size and time to open of the largest page that it writes."""
    running = statistics.median(seconds_to_run(*command) for _ in range(RUNS))
    page = max(pages.glob("*.html"), key=lambda x: x.stat().st_size)
    opening = statistics.median(seconds_to_open(page) for _ in range(RUNS))
    return f"{running:.1f} s | {page.stat().st_size / 1e6:.1f} MB | {opening:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[120, 600, 1200])
    parser.add_argument("--keep", type=Path, help="build the courses here, or use those it holds")
    args = parser.parse_args()
    if any(size < GRADED or size % GRADED for size in args.sizes):
        parser.error(f"each size must be a multiple of {GRADED}")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        top = (args.keep or scratch).resolve()
        if not (small := top / "graded").exists():
            grade_small_class(small, scratch / "downloads")
        print("| Students | `term` | Page | Opens | `mark` | Largest page | Opens | An answer |")
        print("| --- " * 8 + "|")
        for size in args.sizes:
            if not (root := top / str(size)).exists():
                enlarge(small, root, size)
            out = scratch / f"marking-{size}"
            term = figures(root / "reports", "term", "--course", root)
            mark = figures(
                out, "mark", MARKED, "--course", root, "--out", out, "--markers", "A", "B"
            )
            answer = seconds_an_answer(out / f"mark-{MARKED}-A.html")
            print(f"| {size:,} | {term} | {mark} | {1000 * answer:.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
