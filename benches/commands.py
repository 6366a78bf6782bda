#!/usr/bin/env python3
"""Time loading, the headless commands, and the shipped games in both profiles."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import ROOT, bench, build, heading, parser, row, typical
from features import templates

GAMES = sorted((ROOT / "levels").glob("*.ron"))
SPRITES = 'sprites: {"coin": (collider: Circle(radius: 4), vars: {"worth": 1})}'


def placements(count: int, between: str = "\n") -> str:
    rng = random.Random(count)
    at = (f"({rng.uniform(0, 9999):.1f}, {rng.uniform(0, 9999):.1f})" for _ in range(count))
    entries = between.join(f'(sprite: "coin", at: {point}),' for point in at)
    return f"({SPRITES}, place: [{entries}])"


def grid(count: int) -> str:
    rows = f'"{"o" * 1000}",\n' * (count // 1000)
    return f"""({SPRITES}, legend: {{'o': "coin"}}, maps: [Grid(rows: [{rows}])])"""


def tests(count: int) -> str:
    entries = '(ticks: 60, expect: "count(coin) == 9"),\n' * count
    return f'({SPRITES}, place: [(sprite: "coin", count: 9, speed: 5)], tests: [{entries}])'


RUN = ["run", "--ticks", "0"]
# What is timed, its command, the smaller size, and the level of a size.
LOADS: list[tuple[str, list[str], int, Callable[[int], str]]] = [
    ("`check`, placements", ["check"], 100_000, placements),
    ("`run`, placements", RUN, 100_000, placements),
    ("`run`, placements on one line", RUN, 100_000, lambda count: placements(count, " ")),
    ("`run`, cells of a `Grid`", RUN, 100_000, grid),
    ("`run`, sprites with a tag and a rule", RUN, 5_000, lambda count: templates(count * 20)),
    ("`run --state`, entities", [*RUN, "--state", "/dev/null"], 100_000, grid),
    ("`test`, tests", ["test"], 1_000, tests),
]


def loads(duszek: Path, level: Path) -> None:
    heading("Whole command", "Size", "ms", "MB", "Ten times the size, ms", "MB", "Growth")
    for name, command, size, text in LOADS:
        costs = []
        for count in (size, size * 10):
            level.write_text(text(count))
            costs.append(typical(duszek, *command, level, runs=3))
        small, large = costs
        row(name, f"{size:,}", small.ms, small.peak_mb, large.ms, large.peak_mb, f"×{large.ms / small.ms:.1f}")


def games(duszek: Path, dev: Path, script: Path) -> None:
    """The player starts the game and then holds fire."""
    script.write_text('Input(events: [(tick: 1, press: "fire"), (tick: 1, press: "jump"), (tick: 1, press: "click")])')
    heading("Game", "`check`, ms", "`test`, ms", "Ticks a second", "Dev profile: `check`, ms", "Ticks a second")
    for game in GAMES:
        ticks = 300 if game.stem == "swarm" else 3600
        rates = [1e3 / bench(it, game, "--input", script, "--ticks", ticks)["tick_mean_ms"] for it in (duszek, dev)]
        check, dev_check = (typical(it, "check", game).ms for it in (duszek, dev))
        row(game.stem, check, typical(duszek, "test", game, runs=1).ms, rates[0], dev_check, rates[1])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--dev", type=Path, help="the program in the dev profile (default: build it)")
    args = options.parse_args()
    duszek = args.duszek or build()
    with tempfile.TemporaryDirectory() as folder:
        loads(duszek, Path(folder, "level.ron"))
        games(duszek, args.dev or build(profile="dev"), Path(folder, "input.ron"))


if __name__ == "__main__":
    main()
