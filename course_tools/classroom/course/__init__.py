"""What every step shares: the course's folder, its assignments, its people and its gradebook."""

from .coursework import Coursework
from .folder import Course, create_course

__all__ = ["Course", "Coursework", "create_course"]
