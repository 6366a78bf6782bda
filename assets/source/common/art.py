"""Lights, explosions and icons that every game may use. White ones take a tint."""

import math
import random

from paint import (
    GOLD,
    ORANGE,
    RED,
    SLATE,
    WHITE,
    draw,
    fill,
    halo,
    line,
    oval,
    save,
    sheet,
    solid,
)
from PIL import Image

HEART = "M14 24C4 17 3 13 3 9.5C3 3 11 1.5 14 8C17 1.5 25 3 25 9.5C25 13 24 17 14 24Z"


def explosion(age: float) -> Image.Image:
    """Puffs that fly apart, cool and shrink as `age` goes from 0 to 1."""
    rng = random.Random(4)
    puffs = [(n * 0.7, rng.uniform(0.6, 1), rng.uniform(0.7, 1)) for n in range(9)]
    spread = 1 - (1 - age) ** 2.5
    body = line(oval(48, 48, 12 + 34 * spread), WHITE, 4 * (1 - age), (1 - age) ** 2)
    for colour, size, life in [
        (SLATE, 18, 1.05),
        (RED, 19, 0.85),
        (ORANGE, 16, 0.75),
        (GOLD, 13, 0.6),
        (WHITE, 11, 0.4),
    ]:
        for turn, reach, girth in [*puffs, (0, 0, 1.1)] if age < life else []:
            far = 34 * reach * spread * (0.5 + life / 2)
            radius = size * girth * (1 - (age / life) ** 2)
            x, y = 48 + far * math.cos(turn), 48 + far * math.sin(turn)
            body += fill(oval(x, y, radius), colour)
    return draw(96, 96, body)


save("common/explosion.png", sheet([explosion((n + 0.6) / 10) for n in range(10)]))
save("common/glow.png", draw(64, 64, halo(32, 32, 32, "#ffffff")))
save(
    "common/ring.png",
    draw(
        128,
        128,
        line(oval(64, 64, 57), "#fff", 12, 0.2) + line(oval(64, 64, 60), "#fff", 4),
    ),
)
save(
    "common/spark.png",
    draw(
        16,
        16,
        halo(8, 8, 8, "#ffffff", 0.6)
        + fill("M8 0Q9 7 16 8Q9 9 8 16Q7 9 0 8Q7 7 8 0Z", "#fff"),
    ),
)
save(
    "common/heart.png", draw(28, 28, solid(HEART, RED, fill(oval(8.5, 9, 2), WHITE), 3))
)
