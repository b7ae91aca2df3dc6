"""The whole term at once: each student by each graded assignment, and what stands out."""
