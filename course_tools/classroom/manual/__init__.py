"""Marks given by hand: their record, the pages that `mark` writes, and the files that come back."""
