"""Which marker has which answer. It is remembered, so that late work moves nobody's answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..course import stored


@dataclass
class Shares:
    """`marker_of` is by work code."""

    markers: list[str] = field(default_factory=list)
    marker_of: dict[str, str] = field(default_factory=dict)

    def deal(self, codes: Sequence[str]) -> None:
        """Even out the shares with the new answers, in runs, so that each sees few questions."""
        new = [x for x in codes if x not in self.marker_of]
        load, takers = Counter(self.marker_of.values()), []
        for _ in new:
            takers.append(min(self.markers, key=load.__getitem__))
            load[takers[-1]] += 1
        self.marker_of.update(zip(new, sorted(takers), strict=True))

    def save(self, path: Path) -> None:
        stored.save(path, self)

    @classmethod
    def load(cls, path: Path) -> "Shares":
        remedy = "delete it to share the answers afresh"
        return stored.load(path, cls, remedy) if path.exists() else cls()
