"""`course-tools term`: one page and one sheet for all that has been graded."""

import argparse

from ..wording import counted
from ._shared import add_course


def add_to(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "term",
        help="show every student's scores so far, and who is falling behind",
        description="Write reports/term.html and reports/term.csv: each student by each graded "
        "assignment, who has missed work or is struggling or slipping, and which mistakes "
        "persist. It grades nothing.",
    )
    add_course(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..classroom.course import Course
    from ..classroom.grade import scores_on_file
    from ..classroom.reports.term.writing import write_term

    page, term, missed, struggling, slipping, _ = write_term(
        Course(args.course), scores_on_file, print
    )
    print(
        f"{counted(len(term.students), 'student')}, {counted(len(term.columns), 'assignment')}: "
        f"{len(missed)} with missed work, {len(struggling)} struggling, {len(slipping)} slipping."
    )
    for warning in term.warnings:
        print(f"  {warning}")
    print(f"The term: {page}\nBeside it is term.csv.")
    return 0
