"""What students really do to a notebook of right answers. Each function damages one in place."""

import json

import nbformat
from classroom.submissions import cell, insert, new_cell

FIRST = "row_oddments_1 = [2, 12]\ncolumn_oddments_1 = [10, 4]\n"
SECOND = "rose_1 = [6/7, 1/7]\ncolin_1 = [2/7, 5/7]\nvalue_1 = 17/7\n"
BLANK = "rose_1 = ...\ncolin_1 = ...\nvalue_1 = ...\n"
UNREAD = "Problem 1 lacks an answer, which may be in other text"

# Each is (damage, words that the note must hold, the checks that lose their marks).
REPAIRS = {}


# Each is (damage, words that the flag must hold, the marks that --accept gives for problem 1).
DOUBTS = {}


def repair(words, loses=()):
    return lambda damage: REPAIRS.setdefault(damage.__name__, (damage, words, loses))[0]


def doubt(words, accepted):
    return lambda damage: DOUBTS.setdefault(damage.__name__, (damage, words, accepted))[0]


def answer(notebook, source):
    cell(notebook, "answer-1")["source"] = source


def delete(notebook, *names):
    for name in names:
        notebook["cells"].remove(cell(notebook, name))


@repair("duplicated")
def duplicated_answer(notebook):
    insert(notebook, "answer-1", cell(notebook, "answer-1"))


@repair("duplicated")
def duplicated_check(notebook):
    insert(notebook, "check-1", cell(notebook, "check-1"))


@doubt("may have seen a blank", 5)
def blank_duplicate_below(notebook):
    insert(notebook, "answer-1", cell(notebook, "answer-1") | {"source": BLANK})


@doubt("Cells disagree on value_1", 5)
def stale_duplicate_below(notebook):
    stale = cell(notebook, "answer-1") | {"source": "value_1 = 5", "execution_count": 3}
    insert(notebook, "answer-1", stale)
    cell(notebook, "answer-1")["execution_count"] = 9


@repair("split")
def split_with_labels(notebook):
    answer(notebook, FIRST)
    insert(notebook, "answer-1", cell(notebook, "answer-1") | {"source": SECOND})


@repair("Found in a new cell")
def split_without_labels(notebook):
    answer(notebook, FIRST)
    insert(notebook, "answer-1", new_cell(SECOND))


@repair("out of order")
def reordered(notebook):
    notebook["cells"].reverse()


@repair("restored: check-2")
def deleted_check(notebook):
    delete(notebook, "check-2")


@repair("restored: setup, problem-2")
def deleted_setup(notebook):
    delete(notebook, "setup", "problem-2")


@repair("restored: answer-2", loses=["check-2"])
def deleted_answer(notebook):
    delete(notebook, "answer-2")


@repair("turned back to code")
def answer_as_markdown(notebook):
    target = cell(notebook, "answer-1")
    target.update(cell_type="markdown", source=f"```python\n{FIRST}{SECOND}```")
    del target["outputs"], target["execution_count"]


@repair("turned back to markdown")
def written_as_code(notebook):
    cell(notebook, "written").update(cell_type="code", outputs=[], execution_count=None)


@repair("new cell was added")
def written_in_a_new_cell(notebook):
    insert(notebook, "written", new_cell(cell(notebook, "written")["source"], "markdown"))
    cell(notebook, "written")["source"] = "YOUR ANSWER HERE"


@repair("without nbgrader's labels")
def stripped(notebook):
    notebook.update(metadata={}, nbformat_minor=2)
    for each in notebook["cells"]:
        each["metadata"] = {}
        del each["id"]


@repair("without nbgrader's labels")
def saved_by_colab(notebook):
    stripped(notebook)
    notebook.update(metadata={"colab": {"provenance": []}}, nbformat_minor=0)
    notebook["cells"].insert(0, new_cell("!echo installing\n%matplotlib inline"))
    for number, each in enumerate(notebook["cells"]):
        each.pop("id", None)
        each.update(metadata={"id": f"x{number}Yz"}, source=each["source"].splitlines(True))


@repair("")
def saved_by_vs_code(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "my-env", "display_name": ".venv (3.12)"}
    for each in notebook["cells"]:
        each["metadata"]["vscode"] = {"languageId": "python"}
        each["source"] = each["source"].replace("\n", "\r\n")


@repair("below check-1")
def answer_at_the_bottom(notebook):
    answer(notebook, BLANK)
    notebook["cells"] += [new_cell("top = 17"), new_cell(FIRST + SECOND.replace("17", "top"))]


@doubt("may have seen a blank", 5)
def answer_above_the_blank(notebook):
    answer(notebook, BLANK)
    notebook["cells"].insert(0, new_cell(FIRST + SECOND))


@doubt("One cell answers value_1, and a later one", 5)
def blank_run_after_the_answer(notebook):
    cell(notebook, "answer-1")["execution_count"] = 4
    insert(notebook, "answer-1", new_cell("value_1 = ...") | {"execution_count": 9})


@repair("")
def blank_run_before_the_answer(notebook):
    cell(notebook, "answer-1")["execution_count"] = 9
    insert(notebook, "answer-1", new_cell("value_1 = ...") | {"execution_count": 4})


@repair("locked cell check-1")
def answer_in_the_check(notebook):
    answer(notebook, BLANK)
    cell(notebook, "check-1")["source"] = FIRST + SECOND + "assignment.check(1)"


@repair("rose was read as rose_1")
def unnumbered_name(notebook):
    answer(notebook, FIRST + SECOND.replace("rose_1", "rose"))


@repair("run last")
def stale_scratch_below(notebook):
    cell(notebook, "answer-1")["execution_count"] = 30
    insert(notebook, "check-1", new_cell("value_1 = 5") | {"execution_count": 4})
    notebook["cells"].append(new_cell("rose_1 = [1, 0]") | {"execution_count": 5})


@repair("run last")
def correction_below(notebook):
    cell(notebook, "answer-1").update(source=FIRST + SECOND + "value_1 = 5", execution_count=4)
    insert(notebook, "answer-1", new_cell("value_1 = 17/7") | {"execution_count": 9})


@doubt("Cells disagree on value_1", 5)
def correction_above(notebook):
    cell(notebook, "answer-1").update(source=FIRST + SECOND + "value_1 = 5", execution_count=4)
    insert(notebook, "problem-1", new_cell("value_1 = 17/7") | {"execution_count": 9})


@repair("")
def answers_above_the_dots(notebook):
    answer(notebook, FIRST + SECOND + BLANK)


@repair("moved above")
def helper_below(notebook):
    answer(notebook, FIRST + SECOND + "value_1 = seventh(17)")
    helper = new_cell("def seventh(x):\n    return F(x, 7)")
    notebook["cells"] += [
        helper,
        new_cell("from fractions import Fraction as F"),
        new_cell("sum = 1"),
    ]


@repair("")
def split_inside_a_function(notebook):
    answer(notebook, FIRST + "def seventh(x):\n    top = x")
    rest = "    return top / 7\n" + SECOND.replace("17/7", "seventh(17)")
    insert(notebook, "answer-1", new_cell(rest))


@repair("Rose_1 was read as rose_1")
def misspelt_names(notebook):
    answer(notebook, FIRST + SECOND.replace("rose_1", "Rose_1").replace("colin_1", "colin1"))


@doubt("rose may be meant", 5)
def unnumbered_in_a_new_cell(notebook):
    answer(notebook, FIRST + BLANK)
    insert(notebook, "check-1", new_cell(SECOND.replace("_1", "")))


@repair("was read as rose_1")
def unnumbered_and_stripped(notebook):
    answer(notebook, (FIRST + SECOND).replace("_1", ""))
    stripped(notebook)


@repair("syntax error in answer-1")
def stray_spaces(notebook):
    answer(notebook, " " + FIRST + SECOND.replace("colin_1", "  colin_1"))


@repair("syntax error in answer-1")
def stray_space_beside_a_block(notebook):
    answer(notebook, "if True:\n    pass\n" + FIRST + SECOND.replace("colin_1", " colin_1"))


@repair("text from elsewhere")
def written_at_the_very_end(notebook):
    notebook["cells"].append(new_cell(cell(notebook, "written")["source"], "markdown"))
    cell(notebook, "written")["source"] = "YOUR ANSWER HERE"


@repair("text from elsewhere")
def written_in_the_question(notebook):
    cell(notebook, "title-written")["source"] += "\n\n" + cell(notebook, "written")["source"]
    cell(notebook, "written")["source"] = ""


@repair("without nbgrader's labels")
def written_as_code_and_stripped(notebook):
    written_as_code(notebook)
    stripped(notebook)


@doubt("Cells disagree on rose_1, value_1", 3)
def name_copied_into_the_next_answer(notebook):
    cell(notebook, "answer-2")["source"] += "\nvalue_1 = 99"
    insert(notebook, "answer-3", new_cell("rose_1 = [1, 0]"))


@repair("")
def reused_the_name_assignment(notebook):
    answer(notebook, FIRST + SECOND + "assignment = 'one'")
    insert(notebook, "check-1", new_cell("print('carrying on')"))


@repair("syntax error in answer-1")
def syntax_error_beside_answers(notebook):
    answer(notebook, FIRST + "working = [1, 2\n" + SECOND.replace("[6/7, ", "[\n6/7,\n"))


@repair("syntax error in answer-1")
def pasted_minus_sign(notebook):
    answer(notebook, FIRST + SECOND + "value_1 = 3 − 4/7")


@doubt(UNREAD, 0)
def nothing_but_a_syntax_error(notebook):
    answer(notebook, "rose_1 = [6/7 1/7")


@repair("syntax error in answer-1")
def full_width_signs(notebook):
    answer(notebook, FIRST + SECOND.replace("[6/7, 1/7]", "［６/7，1／7］"))


@repair("NameError in answer-1")
def error_between_answers(notebook):
    answer(notebook, FIRST + "print(oops)\n" + SECOND)


@doubt(UNREAD, 0)
def endless_loop(notebook):
    answer(notebook, "while True:\n    try:\n        pass\n    except BaseException:\n        pass")


@repair("printed without end")
def endless_printing(notebook):
    answer(notebook, FIRST + "while True:\n    print('x' * 1000, end='')\n" + SECOND)


@repair("stopped the kernel")
def kernel_dies_after_good_work(notebook):
    answer(notebook, FIRST + SECOND + "import os\nos._exit(1)")


@repair("stopped the kernel")
def calls_exit(notebook):
    insert(notebook, "answer-1", new_cell("exit()"))


@repair("")
def warns_and_asks_for_input(notebook):
    answer(notebook, FIRST + SECOND + "import warnings\nwarnings.warn('harmless')")
    insert(notebook, "answer-2", new_cell("input('name? ')"))


@repair("")
def note_that_looks_like_an_answer(notebook):
    insert(notebook, "answer-1", new_cell("rose_1 = [1/7, 6/7]", "markdown"))


@repair("without nbgrader's labels")
def note_above_and_stripped(notebook):
    insert(notebook, "problem-1", new_cell("rose_1 = [1/7, 6/7]", "markdown"))
    stripped(notebook)


@repair("moved above")
def import_in_a_later_answer(notebook):
    answer(notebook, FIRST + SECOND.replace("17/7", "Fraction(17, 7)"))
    later = cell(notebook, "answer-3")
    later["source"] = f"from fractions import Fraction\n{later['source']}"


@repair("moved above")
def import_of_everything_in_a_later_cell(notebook):
    answer(notebook, FIRST + SECOND.replace("17/7", "Fraction(17, 7)"))
    insert(notebook, "answer-3", new_cell("from fractions import *"))


@repair("ModuleNotFoundError in a new cell")
def colab_import_before_the_answers(notebook):
    answer(notebook, BLANK)
    drive = "from google.colab import drive\ndrive.mount('/content/drive')\n"
    insert(notebook, "setup", new_cell(f"{drive}top = 17"))
    insert(notebook, "answer-1", new_cell(drive + FIRST + SECOND.replace("17", "top")))


@repair("")
def timed_and_installed(notebook):
    answer(notebook, f"%%time\n{FIRST}{SECOND}")
    insert(notebook, "setup", new_cell("%pip install no-such-package"))


@repair("")
def saved_in_format_3(notebook):
    notebook.update(nbformat.convert(nbformat.from_dict(notebook), 3))
    notebook.pop("cells")


@doubt(UNREAD, 4)
def answer_after_the_dots(notebook):
    answer(notebook, FIRST + SECOND.replace("rose_1 =", "rose_1 = ..."))


@doubt(UNREAD, 4)
def answer_in_the_comment(notebook):
    answer(notebook, FIRST + SECOND.replace("rose_1 =", "rose_1 = ...  #"))


@doubt(UNREAD, 4)
def answer_below_the_dots(notebook):
    answer(notebook, FIRST + SECOND.replace("rose_1 = ", "rose_1 = ...\n"))


@doubt(UNREAD, 4)
def answer_commented_out(notebook):
    answer(notebook, FIRST + SECOND.replace("rose_1", "# rose_1"))


@doubt(UNREAD, 2)
def answer_only_in_a_note(notebook):
    answer(notebook, FIRST + BLANK)
    insert(notebook, "check-1", new_cell(SECOND, "markdown"))


@doubt(UNREAD, 0)
def answers_under_other_names(notebook):
    answer(notebook, "mine = [6/7, 1/7]")


@doubt("later cells disagree", 5)
def helper_with_two_meanings(notebook):
    answer(notebook, FIRST + SECOND.replace("17", "top"))
    notebook["cells"] += [new_cell("top = 17"), new_cell("top = 3")]


def unreadable(notebook):
    """Files with no answers in them, by what the reason must say."""
    text = json.dumps(notebook)
    other = text.replace('Assignment(\\"oddments', 'Assignment(\\"morra')
    return {
        "is empty": b"",
        "is corrupt": text[: len(text) // 2].encode(),
        "is a PDF": b"%PDF-1.7 ...",
        "too much data": text.replace("[]", f"[{'[],' * 10**6}[]]", 1).encode(),
        "wrong assignment": other.encode(),
        "cannot be read as a notebook": b"[1, 2]",
        "No answer cell": json.dumps(notebook | {"cells": [new_cell("print(1)")]}).encode(),
    }
