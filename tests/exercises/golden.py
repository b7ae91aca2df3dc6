"""What a seed must always give. After adding a family, run this file to pin it too."""

import hashlib
import json
import re
from pathlib import Path

from course_tools import exercise
from course_tools.display import to_text
from course_tools.exercises.catalogue import built_in

PINNED = Path(__file__).parents[1] / "data" / "golden.json"
SEEDS = [0, 1, 3, "oddments/2/1/ann7"]


def normalised(name, seed):
    """A digest of the problem's numbers and parts, which a change of wording leaves alone."""
    problem = exercise(name, seed)
    numbers = re.findall(r"−?\d+", to_text(problem.statement()))
    payoffs = [[str(x) for x in row] for row in problem.game.payoffs] if problem.game else []
    parts = [(part.name, part.points) for part in problem.parts]
    return hashlib.sha256(json.dumps([numbers, payoffs, parts]).encode()).hexdigest()[:10]


def digests(name):
    return " ".join(normalised(name, seed) for seed in SEEDS)


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text(encoding="utf-8")) if PINNED.exists() else {}
    pinned = {name: digests(name) for name in sorted(built_in())} | pinned
    PINNED.write_text(json.dumps(pinned, indent=1) + "\n", encoding="utf-8")
