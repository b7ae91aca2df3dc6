"""From an LMS download and a roster to nbgrader's submitted/ folder. Begin with collecting.py."""
