"""A student at a real kernel, which leaves outputs and counts in the notebook as Jupyter does."""

import re
from contextlib import contextmanager

from classroom import submissions as s
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import output_from_msg


class Desk:
    """Like JupyterLab, it tells the kernel which cell is running, unless `has_ids` is unset."""

    def __init__(self, client):
        self.client, self.count, self.has_ids = client, 0, True
        # A test's new cells all have one id, so each is known here by its own identity.
        self._cells, self._deleted, self._metadata = {}, [], {}
        make = client.session.msg
        client.session.msg = lambda *x, **y: make(*x, **y) | {"metadata": self._metadata}

    def restart(self):
        self.delete(*self._cells.values())
        self._cells = {}
        self.run(s.new_cell("%reset -f"))
        self.count = 0

    def delete(self, *cells):
        self._deleted += [str(id(cell)) for cell in cells]

    def run(self, *cells):
        """Run cells in turn, and return the text that the last one showed."""
        for cell in (x for x in cells if x["cell_type"] == "code"):
            messages, self._cells[id(cell)] = [], cell
            about = {"cellId": str(id(cell)), "deletedCells": self._deleted}
            self._metadata, self._deleted = about if self.has_ids else {}, []
            self.client.execute_interactive(
                cell["source"], output_hook=messages.append, stop_on_error=False, timeout=120
            )
            kinds = ("stream", "display_data", "execute_result", "error")
            self.count += 1
            cell["execution_count"] = self.count
            cell["outputs"] = [output_from_msg(x) for x in messages if x["msg_type"] in kinds]
        shown = (x.get("data", {}).get("text/plain", "") for x in cells[-1].get("outputs", []))
        return " ".join("".join(shown).split())

    def run_all(self, notebook):
        self.restart()
        return self.run(*notebook["cells"])

    def total(self, notebook):
        return float(re.search(r"Total: (\S+)", self.run(s.cell(notebook, "total")))[1])


@contextmanager
def open_desk():
    manager, client = start_new_kernel(extra_arguments=["--HistoryManager.enabled=False"])
    try:
        yield Desk(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def clear_outputs(notebook):
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook
