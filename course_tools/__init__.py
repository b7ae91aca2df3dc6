"""Solve, explain, draw and practise two-player zero-sum games.

The helper itself is small: game.py, solving/ and plotting.py. methods/ writes out the working,
exercises/ is the question bank, and classroom/, sandbox/ and site/ are for instructors.
"""

from . import games
from .errors import GameError
from .exercises import exercise
from .game import Game
from .methods import explain
from .plotting import plot
from .reading import read_game
from .solving import all_optimal, solve, solver

__all__ = [
    "Game",
    "GameError",
    "all_optimal",
    "exercise",
    "explain",
    "games",
    "plot",
    "read_game",
    "solve",
    "solver",
]
