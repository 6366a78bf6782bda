#!/usr/bin/env python3
"""Print a collision scene as text: scenes.py KIND COUNT SEED.

    pair LAYER_A LAYER_B        a pair of layers whose bodies are tested
    circle X Y R VX VY LAYER
    box X Y W H VX VY LAYER     axis-aligned

X and Y are the centre in px, VX and VY in px/s. Each tick adds velocity / 60
to the position; there is no response and no world boundary. Density does not
depend on COUNT. Bodies come in random order, so the order is no spatial hint.
"""

import argparse
import math
import random
import sys
from collections.abc import Callable
from typing import NamedTuple

Vec = tuple[float, float]

SPEED = 120.0
AT_REST: Vec = (0.0, 0.0)
AREA_PER_BODY = 1000.0
ONE_LAYER = [("body", "body")]


class Scene(NamedTuple):
    pairs: list[tuple[str, str]]
    bodies: list[str]


def circle(at: Vec, diameter: float, vel: Vec, layer: str) -> str:
    return f"circle {at[0]:.2f} {at[1]:.2f} {diameter / 2:.2f} {vel[0]:.2f} {vel[1]:.2f} {layer}"


def box(at: Vec, size: Vec, vel: Vec, layer: str) -> str:
    return (
        f"box {at[0]:.2f} {at[1]:.2f} {size[0]:.2f} {size[1]:.2f} "
        f"{vel[0]:.2f} {vel[1]:.2f} {layer}"
    )


def point(rng: random.Random, width: float, height: float) -> Vec:
    """A random point of a rectangle centred on the origin."""
    return (rng.random() - 0.5) * width, (rng.random() - 0.5) * height


def velocity(rng: random.Random, slowest: float = 0.0, fastest: float = SPEED) -> Vec:
    speed, angle = rng.uniform(slowest, fastest), rng.uniform(0.0, math.tau)
    return speed * math.cos(angle), speed * math.sin(angle)


def mover(
    rng: random.Random, at: Vec, vel: Vec, layer: str, sizes: Vec = (8.0, 32.0)
) -> str:
    """A circle or a box, with even odds."""
    if rng.random() < 0.5:
        return circle(at, rng.uniform(*sizes), vel, layer)
    return box(at, (rng.uniform(*sizes), rng.uniform(*sizes)), vel, layer)


def uniform(rng: random.Random, count: int) -> Scene:
    """Bodies of 8-32 px spread evenly over a square."""
    side = math.sqrt(count * AREA_PER_BODY)
    bodies = [mover(rng, point(rng, side, side), velocity(rng), "body") for _ in range(count)]
    return Scene(ONE_LAYER, bodies)


def mixed(rng: random.Random, count: int) -> Scene:
    """Sizes of 4-512 px, each octave a third as common as the last, and six walls."""
    side = math.sqrt(count * AREA_PER_BODY * 2)
    walls = [
        box(point(rng, side, side), (4096, 32) if i % 2 else (32, 4096), AT_REST, "body")
        for i in range(min(6, count))
    ]
    weights = [3.0**-octave for octave in range(7)]
    bodies = []
    for octave in rng.choices(range(7), weights, k=count - len(walls)):
        size = 4 * 2 ** (octave + rng.random())
        bodies.append(mover(rng, point(rng, side, side), velocity(rng), "body", (size, size)))
    return Scene(ONE_LAYER, walls + bodies)


def clustered(rng: random.Random, count: int) -> Scene:
    """Gaussian clumps of about 250 bodies, in a world 400 times the area of `uniform`."""
    side = math.sqrt(count * AREA_PER_BODY * 400)
    centres = [point(rng, side, side) for _ in range(max(1, count // 250))]
    bodies = []
    for x, y in rng.choices(centres, k=count):
        at = rng.gauss(x, 50.0), rng.gauss(y, 50.0)
        bodies.append(mover(rng, at, velocity(rng), "body"))
    return Scene(ONE_LAYER, bodies)


def static(rng: random.Random, count: int) -> Scene:
    """95% fixed tiles that fill half of a 32 px lattice, and 5% actors."""
    actors = count // 20
    walls = count - actors
    columns = math.ceil(math.sqrt(walls * 2))
    side = columns * 32.0
    bodies = []
    for cell in rng.sample(range(columns * columns), walls):
        row, column = divmod(cell, columns)
        at = column * 32 + 16 - side / 2, row * 32 + 16 - side / 2
        bodies.append(box(at, (32, 32), AT_REST, "wall"))
    bodies += [mover(rng, point(rng, side, side), velocity(rng), "actor") for _ in range(actors)]
    return Scene([("actor", "actor"), ("actor", "wall")], bodies)


def bullets(rng: random.Random, count: int) -> Scene:
    """99% bullets of 4 px at 300-600 px/s, and 1% targets of 32-64 px."""
    side = math.sqrt(count * AREA_PER_BODY)
    targets = max(1, count // 100)
    bodies = [
        mover(rng, point(rng, side, side), velocity(rng), "target", (32.0, 64.0))
        for _ in range(targets)
    ]
    bodies += [
        circle(point(rng, side, side), 4, velocity(rng, 300.0, 600.0), "bullet")
        for _ in range(count - targets)
    ]
    return Scene([("bullet", "target")], bodies)


def line(rng: random.Random, count: int) -> Scene:
    """Two crossing corridors 128 px wide; bodies move along them, so they stay thin."""
    width = 128.0
    length = count / 2 * AREA_PER_BODY / width
    bodies = []
    for i in range(count):
        along, across = point(rng, length, width)
        speed = rng.uniform(-SPEED, SPEED)
        if i % 2:
            bodies.append(mover(rng, (along, across), (speed, 0.0), "body"))
        else:
            bodies.append(mover(rng, (across, along), (0.0, speed), "body"))
    return Scene(ONE_LAYER, bodies)


KINDS: dict[str, Callable[[random.Random, int], Scene]] = {
    kind.__name__: kind for kind in (uniform, mixed, clustered, static, bullets, line)
}


def lines(kind: str, count: int, seed: int) -> list[str]:
    rng = random.Random(seed)
    scene = KINDS[kind](rng, count)
    rng.shuffle(scene.bodies)
    return [f"pair {a} {b}\n" for a, b in scene.pairs] + [f"{body}\n" for body in scene.bodies]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("count", type=int)
    parser.add_argument("seed", type=int)
    args = parser.parse_args()
    if args.count < 1:
        parser.error("count must be at least 1")

    sys.stdout.writelines(lines(args.kind, args.count, args.seed))


if __name__ == "__main__":
    main()
