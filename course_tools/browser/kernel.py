"""An IPython extension for JupyterLite: it fetches a library when a cell first needs it."""

import re
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from typing import Any

from ..exercises.runs import line_of
from ..exercises.slips import unquoted

# These calls need a library that the cell does not import.
_CALLS = {r"\bplot\(": "matplotlib", r"\blive\.\w+\(": "anywidget"}
_TITLES = {"numpy": "NumPy", "scipy": "SciPy"}
# JupyterLab would break a longer line in the middle of a word.
_UNREACHABLE = """\
{} could not be fetched from cdn.jsdelivr.net, Pyodide's site.
Check your connection, and run this cell again.
If your network blocks that site, download this notebook,
and carry on in Colab or another Jupyter."""
_NOT_SET_UP = "This assignment is not set up yet, so press Run all first."
_FORGOTTEN = "If an earlier cell sets this name, press Run all.\nA reload makes Python forget."


def load_ipython_extension(shell: Any) -> None:
    libraries = _Libraries()
    shell.kernel.lite_transform_manager.line_transforms.append(libraries.fetch_for)

    def explain(_: Any, kind: type, error: Exception, *__: Any, **___: Any) -> None:
        missing = getattr(error, "name", None) or ""
        if isinstance(error, NameError) and missing == "assignment":
            shell._showtraceback(kind, error, [_NOT_SET_UP])
        elif isinstance(error, NameError):
            advice = unquoted(line_of(error, shell.user_ns)).replace("`", "").replace(". ", ".\n")
            shell.showtraceback()
            shell._last_traceback["traceback"].append(f"\n{advice or _FORGOTTEN}")
        elif words := libraries.ask_for(missing.partition(".")[0]):
            shell._showtraceback(kind, error, [words])
        else:
            shell.showtraceback()

    shell.set_custom_exc((NameError, ModuleNotFoundError), explain)


class _Libraries:
    def __init__(self) -> None:
        from pyodide_js import lockfile

        packages = lockfile.packages.to_py()
        self._package_of = {x: name for name, about in packages.items() for x in about["imports"]}
        self._asked_for: set[str] = set()
        self._unreachable: set[str] = set()

    def ask_for(self, module: str) -> str:
        """Have the next cell fetch a module that this one lacked, and say so."""
        if module in self._unreachable:
            return f"This cell needs {_titles({module})}."
        if module not in self._package_of:
            return ""
        self._asked_for.add(module)
        return f"This cell needs {_titles({module})}. Run it again, and that will be fetched."

    async def fetch_for(self, lines: list[str]) -> list[str]:
        from IPython.display import clear_output
        from pyodide.code import find_imports
        from pyodide_js import loadPackage

        code = "".join(lines)
        wanted = {*find_imports(code), *self._asked_for}
        wanted |= {module for call, module in _CALLS.items() if re.search(call, code)}
        self._asked_for.clear()
        self._unreachable = _absent({x for x in wanted if x in self._package_of and "." not in x})
        if self._unreachable:
            print(f"Fetching {_titles(self._unreachable)}. This is slow only the first time.")
            for module in self._unreachable:
                await loadPackage(self._package_of[module], errorCallback=lambda _: None)
            invalidate_caches()
            clear_output()
            self._unreachable = _absent(self._unreachable)
        if self._unreachable:
            print(_UNREACHABLE.format(_titles(self._unreachable)), file=sys.stderr)
        return lines


def _absent(modules: set[str]) -> set[str]:
    return {x for x in modules if find_spec(x) is None}


def _titles(modules: set[str]) -> str:
    return " and ".join(_TITLES.get(x, x) for x in sorted(modules))
