"""JupyterLite's kernel is not ipykernel, so the checks' advice is tried there too."""

from classroom import damage
from lite import student as a
from web.reader import expect

# Straight to the kernel, so that nothing in the page can make up for it.
RUN_AS = """async ([cellId, code]) => {
    const {sessionContext} = jupyterapp.shell.currentWidget, said = [];
    await sessionContext.ready;
    const run = sessionContext.session.kernel.requestExecute({code}, true, {cellId});
    run.onIOPub = ({content}) => said.push(content.data?.["text/plain"], content.traceback);
    await run.done;
    return said.flat().join(" ").replace(/\\s+/g, " ").trim();
}"""


def test_an_answer_that_has_left_its_cell_is_not_marked(profile):
    def run(cell, code):
        return page.evaluate(RUN_AS, [cell, code])

    def check():
        return run("check-1", "assignment.check(1)")

    with profile() as page:
        page.goto("lite/lab/index.html?path=oddments.ipynb")
        expect(a.cell_with(page, "assignment = ")).to_be_attached()
        assert check() == "This assignment is not set up yet, so press Run all first."
        run("setup", "from course_tools.exercises import *\nassignment = Assignment('oddments')")
        assert check() == "Problem 1 is not set yet. Run the cell that asks it first."
        run("problem-1", "assignment.ask(1, 'oddments', game=[[1, 3], [11, -1]])")
        for slip, advice in [
            ("rose_1 = [6/7, 1/7", "A bracket has no partner"),
            ("# Later.", "has no value"),
            ("rose_1 = B", "goes in quotes"),
        ]:
            run("answer-1", damage.FIRST + damage.SECOND)
            assert check().startswith("5 of 5")
            error = run("answer-1", slip)
            assert (shown := check()).startswith("0 of 5") and advice in shown
        assert 'goes in quotes: "B"' in error and "Run all" not in error
