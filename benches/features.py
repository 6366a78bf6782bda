#!/usr/bin/env python3
"""Time a tick of each collider, behaviour, event, action and query at three sizes."""

import math
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import bench, build, heading, parser, row, run

SIZES = (1_000, 10_000, 100_000)
TICKS = 60
# The best of these counts, since a busy machine only ever adds.
ROUNDS = 3
# Where ten times the entities cost more than this many times as much, their instructions are counted too.
STEEP = 13
# The side of the square that each entity has to itself, so that the density is the same at every size.
ROOM = 40
PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" width="64" height="16">
<path d="M1 2h9l5 12H6l2-5zM17 8l7-7 7 7-7 7zM33 1h14v5h-9v9h-5zM49 14l7-13 7 13z"/></svg>"""

MOVING = 'speed: "random(20, 120)", heading: "random(0, 360)"'
SHEET = 'image: "sheet.svg", sheet: (16, 16)'
BALL = "collider: Circle(radius: 6)"
HIT = 'do: [Add("hits", 1)]'
THREE_ACTIONS = 'Add("self.n", "dt"), Set("self.vx", "self.n * 2 + 1"), Set("self.alpha", "1 - self.n / 100")'

Level = Callable[[int], str]


def scatter(sprite: str, count: int, population: int) -> str:
    side = math.isqrt(population) * ROOM
    return f'(sprite: "{sprite}", count: {count}, at: ("random(0, {side})", "random(0, {side})"))'


def crowd(fields: str, rules: str = "") -> Level:
    """Entities `a` with these fields, among a tenth as many fixed `post`s and one `hero`."""

    def level(count: int) -> str:
        side = math.isqrt(count) * ROOM
        return f"""(camera: (bounds: ({side}, {side})), vars: {{"hits": 0}}, rules: [{rules}], sprites: {{
            "a": (vars: {{"n": 0}}, {fields}), "post": (collider: Box(size: (24, 24))), "hero": ({BALL}, {MOVING}),
            "spark": ({MOVING}, rules: [(on: After(0.1), do: [Destroy(Self)])]),
            "link": (behaviors: [Attach(to: "parent", offset: (4, 0))]),
        }}, place: [{scatter("a", count, count)}, {scatter("post", count // 10, count)}, (sprite: "hero")])"""

    return level


def collider(shape: str) -> Level:
    return crowd(f'{MOVING}, {SHEET}, angle: "random(0, 360)", collider: {shape}, rules: [(on: Enter("a"), {HIT})]')


def behavior(*words: str) -> Level:
    return crowd(f"{MOVING}, {BALL}, behaviors: [{', '.join(words)}]")


def blocked(response: str) -> Level:
    return crowd(f'{MOVING}, {BALL}, blocked_by: {{"post": {response}}}')


def rule(text: str, level_rules: str = "") -> Level:
    return crowd(f"{MOVING}, {BALL}, rules: [({text})]", level_rules)


def query(expression: str) -> Level:
    return rule(f'on: Tick, do: [Set("self.n", "{expression}")]')


def chain(count: int) -> str:
    """One chain of `Attach`, each link held by the one before."""
    links = [f'"l{n}": (behaviors: [Attach(to: "l{n - 1}", offset: (1, 0))]),' for n in range(1, count // 10)]
    place = [f'(sprite: "l{n}"),' for n in reversed(range(count // 10))]
    return f'(sprites: {{"l0": (velocity: (9, 9)), {"".join(links)}}}, place: [{"".join(place)}])'


def templates(count: int) -> str:
    """Twenty entities a sprite, and five sprites a tag. Each sprite meets the next tag."""
    kinds = count // 20
    sprites = (
        f'"s{n}": ({MOVING}, {BALL}, tags: ["t{n // 5}"], rules: [(on: Enter("t{(n + 5) % kinds // 5}"), {HIT})]),'
        for n in range(kinds)
    )
    place = ",".join(scatter(f"s{n}", 20, count) for n in range(kinds))
    return f'(vars: {{"hits": 0}}, sprites: {{{"".join(sprites)}}}, place: [{place}])'


CASES: dict[str, Level] = {
    "moving": crowd(MOVING),
    "`Circle`": collider("Circle(radius: 6)"),
    "`Box`, turned": collider("Box(size: (12, 8))"),
    "`Capsule`": collider("Capsule(size: (14, 6))"),
    "`Polygon`, concave": collider("Polygon(points: [(-7, -7), (7, 0), (-7, 7), (-3, 0)])"),
    "`Pixels`": collider("Pixels()"),
    "`Hull`": collider("Hull()"),
    "`Compound`": collider("Compound([Circle(radius: 4), Box(size: (14, 3))])"),
    "`Slide`": blocked("Slide"),
    "`OneWay`": blocked("OneWay"),
    "`Bounce`": blocked("Bounce(1)"),
    "`Push`": blocked("Push"),
    "`TopDown`": behavior("TopDown(speed: 99, acceleration: 20)"),
    "`Platformer` and `Gravity`": behavior("Platformer()", "Gravity(90)"),
    "`Drag` in a `While`": behavior('While("self.n < 1", Drag(0.5))'),
    "`Path`": behavior("Path(points: [(50, 0), (50, 50)])"),
    "`Wrap`": behavior("Wrap"),
    "`Confine`": behavior("Confine"),
    "`Attach`, one link each": rule('on: Start, do: [Spawn(sprite: "link")]'),
    "`Attach`, one chain a tenth as long": chain,
    "`Tick` with three actions": rule(f"on: Tick, do: [{THREE_ACTIONS}]"),
    "`Every`": rule(f'on: Every("random(0.1, 1)"), {HIT}'),
    "input rules, idle": rule("), (".join(f'on: {it}("fire"), {HIT}' for it in ("Held", "Pressed", "Released"))),
    "`Touching` with `normal`": rule('on: Touching("post"), do: [Set("self.n", "normal.x")]'),
    "`Exit`": rule(f'on: Exit("post"), {HIT}'),
    "`Outside`": rule(f"on: Outside(9), {HIT}"),
    "`Becomes`": rule(f'on: Becomes("self.x > self.y"), {HIT}'),
    "`Signal`": rule(f'on: Signal("s"), {HIT}', '(on: Tick, do: [Signal("s")])'),
    "`Wait`": rule('on: Every("random(0.1, 0.5)"), do: [Wait(0.25), Add("hits", 1)]'),
    "`Tween`": rule('on: Every(0.1), do: [Tween(target: "self.alpha", to: "random(0, 1)", ease: Out)]'),
    "`Spawn` and `Destroy`, a sixth each tick": rule('on: Every("random(0.02, 0.18)"), do: [Spawn(sprite: "spark")]'),
    "animation": crowd(f'{SHEET}, animations: {{"run": (frames: [0, 1, 2, 3], fps: 20)}}'),
    "a tag's `x`, and `count`": query("hero.x + count(post)"),
    "`overlaps`": query("overlaps(post, 4, 0)"),
    "`ray`": query("ray(post, self.heading)"),
    "`distance` to many": query("distance(post)"),
    "`angle_to` one": query("angle_to(hero)"),
    "20 entities a sprite, 5 sprites a tag": templates,
}


def instructions(duszek: Path, level: Path) -> int:
    """How many the ticks take, which no cache has a say in. Two runs of different lengths leave the loading out."""
    totals = []
    for ticks in (10, 40):
        with tempfile.NamedTemporaryFile("r") as counts:
            tool = ["--quiet", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts.name}"]
            run("valgrind", *tool, f"--log-file={os.devnull}", duszek, "run", level, "--threads=1", f"--ticks={ticks}")
            totals.append(int(counts.read().split()[-1]))
    return totals[1] - totals[0]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--keep", type=Path, metavar="FOLDER", help="write the levels here")
    options.add_argument("only", nargs="*", help="run the cases whose names hold one of these words")
    args = options.parse_args()
    duszek = args.duszek or build()
    heading("Mean ms a tick", *(f"{size:,}" for size in SIZES), "Last step: time", "Memory", "Instructions")
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        (folder / "sheet.svg").write_text(PICTURE)
        for name, level in CASES.items():
            if args.only and not any(word in name for word in args.only):
                continue
            paths = [folder / f"{''.join(filter(str.isalnum, name))}-{size}.ron" for size in SIZES]
            for path, size in zip(paths, SIZES):
                path.write_text(f"(seed: {args.seed}, {level(size)[1:]}")
            rounds = [[bench(duszek, path, "--ticks", TICKS) for path in paths] for _ in range(ROUNDS)]
            times, memory = ([min(it[key] for it in runs) for runs in zip(*rounds)] for key in ("tick_mean_ms", "peak_mb"))
            counts = [instructions(duszek, path) for path in paths[-2:]] if times[-1] > STEEP * times[-2] else None
            row(name, *times, *(f"×{it[-1] / it[-2]:.1f}" if it else "" for it in (times, memory, counts)))


if __name__ == "__main__":
    main()
