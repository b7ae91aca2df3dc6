"""Time `course-tools grade` beside stock nbgrader, on one synthetic class, and print the table.

python benchmarks/grading.py [--size 60] [--large 600]
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from course_tools.classroom.course.folder import CONFIG_FILE, Course, create_course
from course_tools.classroom.sample_class import write_sample_class

NAME = "oddments"


class Timing(NamedTuple):
    seconds: float
    grader_mb: float
    all_mb: float


def timed(folder: Path, *commands: list[str], watch: bool = False) -> Timing:
    """Run Python modules in turn, with bytecode cached, and perhaps sample their memory."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    grader = everything = 0
    start = time.perf_counter()
    for command in commands:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
            arguments = [sys.executable, "-m", *command]
            process = psutil.Popen(arguments, cwd=folder, env=environment, stdout=log, stderr=log)
            while watch and process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    grader = max(grader, process.memory_info().rss)
                    everything = max(everything, sum(x.memory_info().rss for x in family))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.5)
            failed = process.wait()
            log.seek(0)
            said = log.read()
            if failed or ("No sandbox" in said and "--portable" not in command):
                sys.exit(f"{' '.join(command)} failed, or had no sandbox:\n{said}")
    return Timing(time.perf_counter() - start, grader / 2**20, everything / 2**20)


def scores(folder: Path) -> dict[str, float]:
    with Course(folder).gradebook() as gradebook:
        return {x.student_id: x.score for x in gradebook.assignment_submissions(NAME)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=60)
    parser.add_argument("--large", type=int, default=600)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        template = create_course(top / "template", [NAME])

        def copy(label: str) -> Path:
            return Path(shutil.copytree(template.root, top / label))

        def ours(label: str, size: int, *flags: str) -> Timing:
            sample = write_sample_class(template, NAME, size, top / f"{label}-zip", damage=False)
            command = ["course_tools", "grade", NAME, str(sample.download), "--course", "."]
            return timed(
                copy(label), [*command, "--roster", str(sample.roster), *flags], watch=True
            )

        def stock(label: str, plain: bool) -> Timing:
            folder = copy(label)
            shutil.copytree(top / "fast" / "submitted", folder / "submitted")
            if plain:
                settings = "c.CourseDirectory.course_id = 'template'"
                (folder / CONFIG_FILE).write_text(settings, encoding="utf-8")
            steps = (["nbgrader", step, NAME] for step in ("autograde", "generate_feedback"))
            return timed(folder, *steps)

        ours("warm-up", 2)
        rows = {
            "`course-tools grade`, in the sandbox": ours("fast", args.size),
            "`course-tools grade --portable`": ours("portable", args.size, "--portable"),
            "Stock commands, with this course's preprocessors": stock("stock", plain=False),
            "Stock commands, with nbgrader's own preprocessors": stock("plain", plain=True),
        }
        for label in ("portable", "stock", "plain"):
            if scores(top / label) != scores(top / "fast"):
                sys.exit(f"The marks from the {label} run differ.")
        fast, *_, baseline = rows.values()
        print(f"| {args.size} submissions | Seconds | Each | Speed-up |\n| --- | --- | --- | --- |")
        for label, (seconds, _, _) in rows.items():
            each, gain = seconds / args.size, baseline.seconds / seconds
            print(f"| {label} | {seconds:.1f} | {each:.2f} | {gain:.1f}× |", flush=True)
        print("\n| Submissions | Seconds each | Grader's memory | With its kernels |")
        print("| --- | --- | --- | --- |")
        for size, run in ((args.size, fast), (args.large, ours("large", args.large))):
            memory = f"{run.grader_mb:.0f} MB | {run.all_mb:.0f} MB"
            print(f"| {size} | {run.seconds / size:.3f} | {memory} |")


if __name__ == "__main__":
    main()
