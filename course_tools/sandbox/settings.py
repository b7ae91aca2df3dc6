"""The limits on a submission. A course changes them in nbgrader_config.py: c.Grading.…"""

from traitlets import Bool, Float, Integer, Unicode
from traitlets.config import Configurable


class Grading(Configurable):
    cell_seconds = Float(15, help="The time that one cell may run.").tag(config=True)
    total_seconds = Float(300, help="The time that one submission may run.").tag(config=True)
    memory_mb = Integer(2048, help="The memory that one process may map.").tag(config=True)
    processes = Integer(64, help="The processes and threads of one submission.").tag(config=True)
    output_mb = Integer(8, help="The output at which a cell is stopped.").tag(config=True)
    file_mb = Integer(32, help="The size of a file that a submission writes.").tag(config=True)
    workers = Integer(0, help="Submissions run at once; 0 for one a core.").tag(config=True)
    portable = Bool(False, help="Use Pyodide even where bubblewrap works.").tag(config=True)
    trial_seed = Unicode("grader", help="Seeds the unseen inputs of programs.").tag(config=True)

    @property
    def limits(self) -> list[object]:
        """The settings that could change a mark."""
        names = sorted(set(self.trait_names(config=True)) - {"workers", "portable"})
        return [getattr(self, name) for name in names]
