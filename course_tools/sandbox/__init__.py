"""Running cells that cannot be trusted, within limits. interface.py says what a runner is.

worker.py runs them, in bubblewrap (kernel.py) or in Pyodide under Deno (pyodide.py), and
choosing.py picks between those. Nothing here knows of courses or marks.
"""
