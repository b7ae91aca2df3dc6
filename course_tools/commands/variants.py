"""course-tools variants: a different paper for each student."""

import argparse

from ._shared import add_course


def add_to(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("variants", help="give each student their own numbers")
    parser.add_argument("name", metavar="NAME", help="the assignment")
    add_course(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..classroom.assign.variants import turn_on_variants
    from ..classroom.course import Course

    course = Course(args.course)
    turn_on_variants(course, args.name)
    copy = course.folder("release", ".", args.name) / course.master(args.name).path.name
    print(f"Variants are on. Hand out {copy}, and tell students which id to enter.")
    return 0
