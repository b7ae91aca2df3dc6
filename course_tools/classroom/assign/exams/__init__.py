"""Exams and keys on paper.

`choosing.py` makes an `Exam`, and `layout.py` sets it out as HTML, from which `pandoc.py` makes
LaTeX and Word. Each format has its own look: page.css, preamble.tex and styles.xml.
"""
