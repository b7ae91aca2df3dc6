"""The instructor's own copy of a notebook, and the problems that it sets."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Callable
from contextlib import chdir
from copy import deepcopy
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ComputeChecksums
from nbgrader.utils import is_grade, is_solution, is_task
from traitlets.config import Config

from ...content import code
from ...content.paper import Paper, name_of, set_paper
from ...content.sealing import seal
from ...content.student_copy import without_solutions
from ...errors import CourseError
from ...exercises.problem import Problem


class Master:
    def __init__(
        self, path: Path, config: Config, files: Callable[[], dict[Path, Path]] = dict
    ) -> None:
        self.path, self.name, self._config, self._files = path, path.stem, config, files
        try:
            self.notebook = nbformat.read(path, as_version=4)
            # nbgrader looks in the course's folder for a header, a footer and autotests.yml.
            with chdir(config.CourseDirectory.root):
                self._unsealed = without_solutions(self.notebook, config, path.parent)
        except Exception as error:
            reason = str(error).partition("\n")[0]
            raise CourseError(f"{path} is not a sound nbgrader notebook: {reason}") from error
        # What every submission is rebuilt from, and so all that a student's code can reach.
        self.blank = deepcopy(self._unsealed)
        self.is_sealed = seal(self.blank, path)
        if self.is_sealed:
            ComputeChecksums().preprocess(self.blank, {})
        self.paper = lru_cache(maxsize=32)(self._paper)

    def _paper(self, student_id: str, variants: bool = False) -> Paper:
        paper = set_paper(self.path, self._unsealed.cells, student_id, variants)
        if self.is_sealed:
            cells = {name_of(x): x for x in self.blank.cells}
            for name, check in paper.checks.items():
                paper.checks[name] = check._replace(posed_in=cells[name_of(check.posed_in)])
        return paper

    @property
    def variants(self) -> bool:
        return self.paper("").variants

    def problems(self, student_id: str = "", variants: bool = False) -> dict[int, Problem]:
        """A student's problems by the notebook's numbers. Any without one follows the last."""
        checks = self.paper(student_id, variants).checks.values()
        spare = count(1 + max((x.number or 0 for x in checks), default=0))
        return {next(spare) if x.number is None else x.number: x.problem for x in checks}

    @cached_property
    def graded(self) -> dict[str, NotebookNode]:
        return {name_of(x): x for x in self.blank.cells if is_grade(x) or is_task(x)}

    @cached_property
    def points(self) -> dict[str, float]:
        return {name: float(x.metadata.nbgrader.points) for name, x in self.graded.items()}

    def fresh_copy(self) -> NotebookNode:
        """A blank that may be changed. Unpickling is several times as fast as deepcopy."""
        return pickle.loads(self._pickled)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self.blank)

    @cached_property
    def student_copy(self) -> NotebookNode:
        """The blank without its hidden tests."""
        return ClearHiddenTests(config=self._config).preprocess(self.fresh_copy(), {})[0]

    @cached_property
    def locked_code(self) -> dict[str, NotebookNode]:
        """The instructor's code cells, by their text."""
        return {
            x.source: x for x in self.blank.cells if x.cell_type == "code" and not is_solution(x)
        }

    @cached_property
    def names(self) -> set[str]:
        """Every variable that the instructor's code sets or reads."""
        used = (code.assigned(x, placeholders=True) | code.used(x) for x in self.locked_code)
        return self.paper("").names.union(*used)

    @cached_property
    def only_sets_problems(self) -> bool:
        """Whether every test is just `assignment.check(n)`, which needs no kernel."""
        checks = self.paper("").checks
        return all(
            name_of(x) in checks
            and checks[name_of(x)].number is not None
            and len(code.statements(x.source)) == 1
            for x in filter(is_grade, self.locked_code.values())
        )

    @cached_property
    def answers(self) -> dict[str, list[str]]:
        """Each graded cell's answer cells, which take its comments: those since the last one."""
        answers, waiting = dict[str, list[str]](), list[str]()
        for cell in self.blank.cells:
            if is_solution(cell) or is_task(cell):
                waiting.append(name_of(cell))
            if name_of(cell) in self.graded:
                answers[name_of(cell)], waiting = waiting, []
        return answers

    @cached_property
    def owners(self) -> dict[str, str]:
        """The check that reads each answer variable, leaving out any that two checks read."""
        checks = self.paper("").checks
        pairs = [(x, name) for name, check in checks.items() for x in check.variables.values()]
        counts = Counter(variable for variable, _ in pairs)
        return {variable: name for variable, name in pairs if counts[variable] == 1}

    @cached_property
    def homes(self) -> dict[str, str]:
        """The answer cell for each answer variable: the one naming it, or above its check."""
        homes, latest = dict[str, str](), ""
        for cell in self.blank.cells:
            if cell.cell_type == "code" and is_solution(cell):
                latest = name_of(cell)
                named = code.assigned(cell.source, placeholders=True)
                homes |= dict.fromkeys(named & {*self.owners, "student_id"}, latest)
            elif latest:
                checked = [x for x, owner in self.owners.items() if owner == name_of(cell)]
                homes = dict.fromkeys(checked, latest) | homes
        return homes

    @cached_property
    def files(self) -> dict[Path, Path]:
        """The files that lie beside the notebook while it is graded, by their place."""
        return self._files()

    @cached_property
    def digest(self) -> str:
        """Changes when anything that could change a mark does."""
        cells = [(cell.source, cell.metadata.get("nbgrader")) for cell in self._unsealed.cells]
        digest = hashlib.sha256(repr(cells).encode())
        for path in self.files.values():
            digest.update(path.read_bytes())
        return digest.hexdigest()
