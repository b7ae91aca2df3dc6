"""The games that one table may hold, and the words that ask its owner to choose."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..errors import GameError
from ..game import Game

Shape = tuple[int, int]


class Reading(NamedTuple):
    """A game, and what sets it apart from the table's others: "with row 1 as names"."""

    game: Game
    how: str

    def __str__(self) -> str:
        return "{}×{}, {}".format(*self.game.shape, self.how)


class Readings(NamedTuple):
    """The game, or why there is none. `offered` has the games that a shape would give.

    No two of those have the same shape.
    """

    game: Game | None
    offered: Sequence[Reading] = ()
    refusal: str = ""

    def choose(self, shape: Shape) -> "Readings":
        """With the offered game of this shape as its game, if there is one."""
        games = [x.game for x in self.offered if x.game.shape == shape]
        return Readings(games[0], self.offered) if games else self

    def taken(self, option: Callable[[Shape], str] | None = None) -> Game:
        """The game, or a GameError. `option` spells the way to ask for a shape, if there is one."""
        if self.game is not None:
            return self.game
        if option is None or not self.offered:
            raise GameError(self.refusal)
        choices = [f"{option(x.game.shape)} to read it {x.how}" for x in self.offered]
        raise GameError(f"{self.refusal} You can give {', or '.join(choices)}.")
