"""What can be told about a cell's code without running it."""

import ast
import re
import threading
import warnings
from functools import lru_cache

from ..exact import narrow

_MAX_CHARACTERS = 100_000
_SOLVER_CALLS = {"solve", "solver", "all_optimal", "explain", "linprog", "solution"}
_SOLVER_RESULTS = {"rose", "colin", "answers"}
_TYPOGRAPHY = str.maketrans("−–×÷“”‘’\u00a0", "--*/\"\"'' ")
# Python 3.11's parser shares state between threads, and so do warning filters.
_PARSING = threading.Lock()


def parse(source: str) -> ast.Module | None:
    """The cell's syntax tree, with IPython's own lines as calls; None if it has no valid one."""
    if len(source) > _MAX_CHARACTERS:
        return None
    with _PARSING, warnings.catch_warnings(action="ignore"):
        for reading in (str, as_python):
            try:
                return ast.parse(reading(source))
            except (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError):
                continue
    return None


# The same, for callers that will not change the tree.
parsed = lru_cache(maxsize=256)(parse)


def as_python(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell(source))


@lru_cache(maxsize=256)
def statements(source: str) -> tuple[str, ...]:
    """The cell's top-level statements, each as code of its own."""
    tree = parsed(source)
    try:
        return tuple(map(ast.unparse, tree.body)) if tree else (source,)
    except (RecursionError, ValueError):
        return (source,)


def is_placeholder(node: ast.AST) -> bool:
    """Whether a statement is an unfilled `name = ...`, or a function that only returns `...`."""
    if isinstance(node, ast.FunctionDef):
        body = node.body[1:] if ast.get_docstring(node) else node.body
        return len(body) == 1 and _is_ellipsis(body[0])
    return isinstance(node, ast.Assign) and _is_ellipsis(node)


def _is_ellipsis(node: ast.AST) -> bool:
    value = getattr(node, "value", None)
    return isinstance(value, ast.Constant) and value.value is Ellipsis


def bound(node: ast.AST) -> set[str]:
    """The notebook variables that a statement sets."""
    names, waiting = set(), [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.comprehension):
            continue
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        else:
            waiting.extend(ast.iter_child_nodes(node))
    return names


@lru_cache(maxsize=256)
def assigned(source: str, *, placeholders: bool = False) -> frozenset[str]:
    """The variables that a cell gives a value."""
    tree = parsed(source)
    body = tree.body if tree else []
    return frozenset(x for y in body if placeholders or not is_placeholder(y) for x in bound(y))


def used(source: str) -> set[str]:
    """The names that a cell reads and never sets, even inside a function."""
    tree = parsed(source)
    nodes = list(ast.walk(tree)) if tree else []
    names = [x for x in nodes if isinstance(x, ast.Name)]
    own = {x.id for x in names if isinstance(x.ctx, ast.Store)}
    own |= {name for x in nodes if isinstance(x, ast.alias) for name in bound(x)}
    return {x.id for x in names} - own - {x.arg for x in nodes if isinstance(x, ast.arg)}


def calls_solver(source: str) -> bool:
    tree = parsed(source)
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Attribute) and node.attr in _SOLVER_RESULTS:
            return True
        if isinstance(node, ast.Call):
            called = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            owner = getattr(getattr(node.func, "value", None), "attr", None)
            if called in _SOLVER_CALLS and owner != "linalg":
                return True
    return False


def salvaged(source: str) -> str:
    """Code that does not parse, with typographic signs made plain and bad lines commented out."""
    source = narrow(source.translate(_TYPOGRAPHY))
    if not re.search(r":[ \t]*(#.*)?$", source, re.MULTILINE):
        # With no block in the cell, every indent is a stray one.
        source = "\n".join(line.lstrip() for line in source.split("\n"))
    chunks = re.split(r"\n(?=[^\s#)\]}])(?!else\b|elif\b|except\b|finally\b)", source)
    if parsed(source) or len(chunks) > 100 or len(source) > _MAX_CHARACTERS // 10:
        return source
    kept, start = [], 0
    while start < len(chunks):
        # A statement may spread over several unindented lines, as the rows of a matrix do.
        ends = range(start + 1, min(start + 15, len(chunks)) + 1)
        if end := next((k for k in ends if parsed("\n".join(chunks[start:k]))), None):
            kept.extend(chunks[start:end])
        else:
            kept.extend(_sound_lines(chunks[start].split("\n")))
        start = end or start + 1
    return "\n".join(kept)


def _sound_lines(lines: list[str]) -> list[str]:
    """The whole assignments in a broken statement, unless they are the body of a block."""
    is_block = re.match(r"(def|for|if|while|with|try|class)\b", lines[0])
    return [x.lstrip() if not is_block and assigned(x.lstrip()) else f"# {x}" for x in lines]


def last_call(source: str, method: str) -> ast.Call | None:
    """The call `….method(…)` with which the cell ends, if it does."""
    tree = parsed(source)
    call = getattr(tree.body[-1], "value", None) if tree and tree.body else None
    if isinstance(call, ast.Call) and getattr(call.func, "attr", None) == method:
        return call
    return None


def asks(source: str) -> dict[int, ast.Call]:
    """The cell's calls `….ask(number, …)`, by their number."""
    calls = (last_call(x, "ask") for x in (statements(source) if ".ask" in source else ()))
    numbers = ((getattr(x.args[0], "value", None), x) for x in calls if x and x.args)
    return {number: call for number, call in numbers if isinstance(number, int)}
