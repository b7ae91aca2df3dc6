"""Marking written answers and plots: the pages that `mark` writes, and the marks that come back."""
