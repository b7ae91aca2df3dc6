"""What an exam holds. Titles and labels are plain text, and all other words are Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ....exercises.problem import Problem


@dataclass(frozen=True)
class ExamQuestion:
    """One numbered question: a problem or, without one, a question to be answered in words."""

    title: str
    points: float
    problem: Problem | None = None
    text: str = ""
    scheme: str = ""
    pictures: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, problem: Problem) -> "ExamQuestion":
        return cls(problem.title, problem.points, problem)


# One paper's questions, by their numbers.
ExamPaper = Mapping[int, ExamQuestion]


@dataclass(frozen=True)
class Exam:
    """Each paper is under its label, such as "Version A". `notes` are for the instructor."""

    title: str
    papers: Mapping[str, ExamPaper]
    instructions: str = ""
    notes: Sequence[str] = ()
