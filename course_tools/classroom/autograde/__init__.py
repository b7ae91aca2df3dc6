"""From an attempt to its marks and flags. Begin with grading.py: repair, run, then mark."""
