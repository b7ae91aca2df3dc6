"""course-tools key: the answers to an assignment, for each student if their numbers differ."""

import argparse
from pathlib import Path

from ..errors import CourseError
from ._shared import add_course


def add_to(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("key", help="print an assignment's answer keys")
    parser.add_argument("name", metavar="NAME", help="the assignment")
    add_course(parser)
    parser.add_argument(
        "--student",
        metavar="ID",
        nargs="+",
        help="with variants on, whose keys (default: everyone in the gradebook)",
    )
    parser.add_argument(
        "--out", metavar="FILE", help="a file to print: .tex is LaTeX, .docx Word, any other HTML"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..classroom.assign.exams.choosing import assignment_title, notes_on
    from ..classroom.assign.exams.formats import write_exam
    from ..classroom.assign.exams.from_notebook import exam_paper
    from ..classroom.assign.exams.model import Exam
    from ..classroom.assign.release import refuse_public_folder
    from ..classroom.course import Course, Coursework
    from ..classroom.course.gradebook import enrolled
    from ..display import Heading, Passage

    course = Course(args.course)
    master = course.master(args.name)
    ids = {"Every student": ""}
    if master.variants:
        with course.gradebook() as book:
            students = args.student or [identity.ids["folder"] for identity in enrolled(book)]
        if not students:
            raise CourseError("The gradebook has no students yet. Name some with --student ID.")
        work = Coursework(course, args.name)
        # The id that gave a student their numbers may be any of those on record.
        results = {x: work.saved_result(x) for x in students}
        typed = {x: y.typed_id for x, y in results.items() if y and y.typed_id is not None}
        ids = {f"Student {x}": typed.get(x, x) for x in students}
    papers = {label: exam_paper(master, x) for label, x in ids.items()}
    if args.out:
        refuse_public_folder(Path(args.out), course)
        exam = Exam(assignment_title(course, args.name), papers, notes=notes_on(master))
        print(*write_exam(exam, with_key={Path(args.out): True}), sep="\n")
        return 0
    for label, entries in papers.items():
        for number, entry in entries.items():
            title = Passage(Heading(f"{label}, problem {number}: {entry.title}"))
            problem = entry.problem
            answers = Passage(*problem.statement(), *problem.key()) if problem else entry.scheme
            print(*filter(None, [title, entry.text, answers]), sep="\n\n", end="\n\n")
    return 0
