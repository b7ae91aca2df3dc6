"""Gambit's strategic-form files, which list either payoffs or outcomes."""

import re
from collections import Counter

from ..errors import GameError, quote
from ..exact import Exact, NumberError, to_fraction
from ..game import Game
from ..matrix import MAX_STRATEGIES, check_size
from .payoffs import first_payoffs

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}]|[^\s{},]+', re.DOTALL)


class _Tokens:
    """The file's words, strings and braces, read one at a time."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.matches = _TOKEN.finditer(text)
        self.match = next(self.matches, None)

    @property
    def ahead(self) -> str:
        return self.match[0] if self.match else ""

    def error(self, message: str) -> GameError:
        position = self.match.start() if self.match else len(self.text.rstrip())
        line = self.text.count("\n", 0, position) + 1
        return GameError(f"Line {line} of the .nfg file: {message}.")

    def expected(self, wanted: str) -> GameError:
        found = f"found {quote(self.ahead)}" if self.ahead else "the file ends"
        return self.error(f"expected {wanted}, but {found}")

    def take(self) -> str:
        token, self.match = self.ahead, next(self.matches, None)
        return token

    def skip(self, token: str) -> None:
        if self.ahead != token:
            raise self.expected(token)
        self.take()

    def has_string(self) -> bool:
        return len(self.ahead) > 1 and self.ahead[0] == self.ahead[-1] == '"'

    def string(self) -> str:
        if not self.has_string():
            raise self.expected("a name in quotation marks")
        return re.sub(r"\\(.)", r"\1", self.take()[1:-1]).strip()

    def strings(self) -> list[str]:
        self.skip("{")
        names = []
        while self.ahead != "}":
            names.append(self.string())
            if len(names) > MAX_STRATEGIES:
                raise self.error(f"there are more than {MAX_STRATEGIES} names, which is the limit")
        self.take()
        return names

    def whole(self, wanted: str, least: int, most: int) -> int:
        if not re.fullmatch(r"\d{1,12}", self.ahead) or not least <= int(self.ahead) <= most:
            raise self.expected(wanted)
        return int(self.take())

    def payoff(self) -> Exact:
        if self.ahead in ("", "{", "}"):
            raise self.expected("a payoff")
        try:
            number = to_fraction(self.ahead)
        except NumberError as error:
            raise self.error(str(error)) from None
        self.take()
        return number


def read_nfg(text: str) -> Game:
    """The first player's payoffs in a two-player, constant-sum game."""
    tokens = _Tokens(text)
    tokens.skip("NFG")
    tokens.skip("1")
    tokens.skip("D" if tokens.ahead == "D" else "R")
    tokens.string()
    players = tokens.strings()
    if len(players) != 2:
        more = "more" if len(players) > 2 else "fewer"
        raise GameError(f"The game has {more} than two players: the file names {len(players)}.")
    rows, cols = _strategies(tokens)
    if tokens.has_string():
        tokens.string()
    m, n = len(rows), len(cols)
    pairs = _pairs(tokens, m * n)
    if tokens.ahead:
        raise tokens.expected(f"the end of a {m}×{n} game")
    # The first player's strategy changes fastest.
    table = [pairs[i::m] for i in range(m)]
    payoffs = first_payoffs(table, lambda i, j: f"row {i + 1}, column {j + 1}")
    return Game(payoffs, _usable(rows), _usable(cols), _usable(players))


def _strategies(tokens: _Tokens) -> tuple[list[str], list[str]]:
    tokens.skip("{")
    if tokens.ahead == "{":
        rows, cols = tokens.strings(), tokens.strings()
        if not rows or not cols:
            raise tokens.error("a player has no strategies")
    else:
        m, n = (tokens.whole("a number of strategies", 1, 10**12) for _ in range(2))
        check_size(m, n)
        rows, cols = [""] * m, [""] * n
    tokens.skip("}")
    return rows, cols


def _pairs(tokens: _Tokens, count: int) -> list[tuple[Exact, Exact]]:
    if tokens.ahead != "{":
        return [(tokens.payoff(), tokens.payoff()) for _ in range(count)]
    tokens.take()
    # Outcome 0 is not listed, and pays nothing.
    outcomes: list[tuple[Exact, Exact]] = [(0, 0)]
    while tokens.ahead != "}":
        tokens.skip("{")
        tokens.string()
        outcomes.append((tokens.payoff(), tokens.payoff()))
        tokens.skip("}")
    tokens.take()
    last = len(outcomes) - 1
    return [outcomes[tokens.whole(f"an outcome from 0 to {last}", 0, last)] for _ in range(count)]


def _usable(names: list[str]) -> list[str] | None:
    """Gambit allows empty and repeated names. Those are told apart by their positions."""
    if not any(names):
        return None
    uses = Counter(names)
    return [x if x and uses[x] == 1 else f"{x} #{k}".strip() for k, x in enumerate(names, 1)]
