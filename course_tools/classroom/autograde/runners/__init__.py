"""Three ways to run a submission, which give the same marks. interface.py says what they share.

reader.py reads typed answers in the grader's own process. Code goes to worker.py, which runs
in bubblewrap (kernel.py) or in Pyodide under Deno (pyodide.py), as sandbox.py chooses.
"""
