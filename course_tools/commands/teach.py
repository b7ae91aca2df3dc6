"""`course-tools teach`: JupyterLab in a course, with the formgrader and the class reports."""

import argparse
from urllib.parse import quote

from ._shared import add_course


def add_to(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "teach",
        help="open JupyterLab in a course, to mark and to edit assignments",
        description="Start JupyterLab in a course, with nbgrader's formgrader and its Create "
        "Assignment panel.",
    )
    add_course(parser)
    parser.add_argument("--no-browser", action="store_true", help="only print the addresses")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..classroom.course import Course
    from ..site.jupyterlab import INSTRUCTOR, jupyterlab, open_in_browser

    course = Course(args.course)
    print("Starting JupyterLab.", flush=True)
    with jupyterlab(course.root, INSTRUCTOR) as lab:
        pages = {"JupyterLab": "lab", "Formgrader": "formgrader"}
        for report in sorted(course.root.glob("reports/*/index.html")):
            name = report.parent.name
            pages[f"Report on {name}"] = f"files/reports/{quote(name)}/index.html"
        width = max(map(len, pages)) + 2
        print("", *(f"  {x + ':':{width}} {lab.address(pages[x])}" for x in pages), "", sep="\n")
        print(f"The course is in {course.root}")
        print("After marking, run `grade` again to bring the marks into the sheets.")
        print("Leave this window open while you work. Save, then press Ctrl-C to stop.", flush=True)
        if not args.no_browser:
            open_in_browser(lab.address())
        lab.wait()
    return 0
