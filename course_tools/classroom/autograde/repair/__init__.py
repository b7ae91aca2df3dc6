"""Find a student's work, and put it into a fresh copy of the instructor's notebook."""

from .answers import is_students
from .choosing import Repaired, find_work

__all__ = ["Repaired", "find_work", "is_students"]
