"""A little ghost with a lantern, the bugs that its light draws, and their meadow."""

import math
import random

from logo import logo
from paint import (
    BLUE,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PINK,
    RED,
    VIOLET,
    WHITE,
    blend,
    draw,
    fill,
    halo,
    line,
    moved,
    oval,
    save,
    sheet,
    slab,
    solid,
)
from PIL import Image


def ghost(sway: float) -> Image.Image:
    """The hero, 64 x 64 at double size, its hem rippling with `sway`."""
    hem = "".join(f"q-4.5 {8 + 3 * sway * (-1) ** n} -9 0" for n in range(4))
    face = "".join(
        fill(oval(x, 27, 2.8, 4), INK) + fill(oval(x - 0.8, 25.5, 1), WHITE)
        for x in (27, 39)
    )
    face += fill(oval(22, 34, 3, 2) + oval(44, 34, 3, 2), PINK, 0.6) + fill(
        oval(33, 35, 2.2, 2.6), INK
    )
    lantern = line("M54 34V39") + solid(
        slab(49, 39, 10, 13, 3), GOLD, fill(oval(54, 46, 2.5, 3.5), WHITE), 2, 1.5
    )
    body = solid(f"M14 50V28Q14 9 32 9Q50 9 50 28V50{hem}Z", WHITE, face, 5)
    hand = solid(oval(53, 34, 3.5), WHITE, "", 2, 1.5)
    return draw(64, 64, body + moved(f"rotate({10 * sway} 54 34)", lantern) + hand, 2)


def gnat(colour: str) -> Image.Image:
    """A glowing bug that faces right. Few pixels keep tens of thousands cheap."""
    wings = fill("M7 5L1 0.5L1 4ZM7 5L1 9.5L1 6Z", colour, 0.6)
    head = fill(oval(8, 5, 1.3), blend(colour, WHITE, 0.5))
    return draw(10, 10, wings + fill(oval(6, 5, 3.4, 2), colour) + head)


def beetle(step: int) -> Image.Image:
    """An armoured bug, facing right."""
    legs = "".join(
        line(
            f"M{x} 24L{x + 4 * step * way} 4M{x} 24L{x - 4 * step * way} 44",
            VIOLET,
            3.5,
        )
        for x, way in [(12, 1), (21, -1), (30, 1)]
    )
    spots = line("M2 24H38") + fill(
        oval(14, 16, 3) + oval(14, 32, 3) + oval(26, 17, 2.4) + oval(26, 31, 2.4), INK
    )
    head = solid(
        oval(37, 24, 8), VIOLET, fill(oval(41, 20, 2.2) + oval(41, 28, 2.2), GOLD), 2
    )
    return draw(48, 48, legs + head + solid(oval(20, 24, 17, 15), RED, spots), 2)


def meadow() -> Image.Image:
    """Dark grass and flowers that tile."""
    rng = random.Random(5)
    body = fill("M0 0H400V400H0Z", "#0b1020")
    for _ in range(7):
        x, y, radius = rng.uniform(0, 400), rng.uniform(0, 400), rng.uniform(40, 80)
        body += "".join(
            fill(oval(x + dx, y + dy, radius, radius * 0.6), GREEN, 0.03)
            for dx in (-400, 0, 400)
            for dy in (-400, 0, 400)
        )
    for _ in range(46):
        x, y = rng.uniform(12, 388), rng.uniform(14, 396)
        body += line(f"M{x} {y}v-10M{x - 3} {y}l-4 -7M{x + 3} {y}l4 -7", GREEN, 2, 0.16)
    for _ in range(9):
        x, y = rng.uniform(12, 388), rng.uniform(12, 388)
        petals = (
            oval(
                x + 4 * math.cos(n * math.tau / 5),
                y + 4 * math.sin(n * math.tau / 5),
                2.3,
            )
            for n in range(5)
        )
        body += fill("".join(petals), BLUE, 0.28)
    return draw(400, 400, body)


ember = halo(32, 32, 32, GOLD) + solid(
    "M32 14Q36 24 42 29Q47 46 32 47Q18 46 21 32Q24 26 27 29Q26 20 32 14Z",
    ORANGE,
    fill(oval(32, 41, 6, 8), GOLD) + fill(oval(32, 44, 3, 4), WHITE),
)

save("swarm/ghost.png", sheet([ghost(sway) for sway in (0, 1, 0, -1)]))
# Deeper than the palette, because these add up to light where bugs crowd.
for name, colour in [
    ("gnat", "#6a2cf0"),
    ("moth", "#146ef0"),
    ("midge", "#f01e78"),
    ("wasp", "#3cd228"),
]:
    save(f"swarm/{name}.png", gnat(colour))
save("swarm/beetle.png", sheet([beetle(-1), beetle(1)]))
save(
    "swarm/spark.png",
    draw(
        12,
        6,
        fill("M0 3L9 0A3 3 0 0 1 9 6Z", "#ff6a14") + line("M6 3H9.5", GOLD, 2.2),
    ),
)
save("swarm/ember.png", draw(64, 64, ember))
save("swarm/meadow.png", meadow())
save("swarm/logo.png", logo("SWARM", PINK, VIOLET))
