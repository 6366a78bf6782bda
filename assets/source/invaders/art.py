"""The aliens, their mothership, the cannon and the city that it defends."""

import random

from logo import logo
from paint import (
    BLUE,
    CYAN,
    GOLD,
    GREEN,
    INK,
    LIME,
    MIST,
    NIGHT,
    ORANGE,
    PINK,
    RED,
    SLATE,
    VIOLET,
    WHITE,
    blend,
    draw,
    fill,
    line,
    moved,
    oval,
    save,
    sheet,
    slab,
    solid,
)
from PIL import Image


def limb(path: str, colour: str, width: float = 3.5) -> str:
    """An outlined leg or feeler."""
    return line(path, INK, width + 3.5) + line(path, colour, width)


def both_sides(width: int, body: str) -> str:
    """Elements and their mirror image."""
    return body + moved(f"translate({width} 0) scale(-1 1)", body)


def eye(x: float, y: float, radius: float, look: float) -> str:
    """An eye that glances sideways by `look`."""
    return (
        line(oval(x, y, radius), INK, 2.5)
        + fill(oval(x, y, radius), WHITE)
        + fill(oval(x + look, y + radius / 4, radius / 2), INK)
    )


def squid(step: int) -> str:
    """One eye and four tentacles."""
    legs = f"M15 24Q{12 - 2 * step} 32 {11 - 4 * step} 34M21 24Q{20 + step} 30 {19 - step} 36"
    return both_sides(48, limb(legs, PINK)) + solid(
        "M24 2Q38 10 39 23Q39 28 24 28Q9 28 9 23Q10 10 24 2Z",
        PINK,
        eye(24, 17, 6, step * 1.5),
    )


def crab(step: int) -> str:
    """Two eyes and waving claws."""
    claw = limb(
        f"M12 22Q4 22 5 {13 + 3 * step}M17 28L{14 + 2 * step} 36M19 10L16 4", CYAN
    )
    marks = (
        eye(18, 18, 4, step)
        + eye(30, 18, 4, step)
        + line("M13 12L22 15M35 12L26 15M21 26H27")
    )
    return both_sides(
        48, claw + solid(oval(6, 11 + 3 * step, 4), CYAN, depth=2)
    ) + solid(slab(10, 8, 28, 23, 10), CYAN, marks)


def jelly(step: int) -> str:
    """Three eyes and a rippling skirt."""
    skirt = "".join(f"q-5 {8 + 4 * step * (-1) ** n} -10 0" for n in range(4))
    marks = (
        eye(13, 19, 3.3, step)
        + eye(24, 14, 4.3, step)
        + eye(35, 19, 3.3, step)
        + fill(slab(19, 23, 10, 5, 2.5), INK)
        + fill("M20 23h3l-1.5 3ZM25 23h3l-1.5 3Z", WHITE)
    )
    return solid(f"M4 31Q2 4 24 4Q46 4 44 31{skirt}Z", LIME, marks)


def armoured(step: int) -> str:
    """A helmet with something orange inside."""
    legs = limb(f"M13 28L{9 + 2 * step} 36M20 30L{20 - step} 36", ORANGE)
    horn = solid("M5 3L16 10L9 17Z", GOLD, depth=2, outline=1.5)
    eyes = oval(17 + step, 20, 3, 2.5) + oval(31 + step, 20, 3, 2.5)
    visor = fill(slab(10, 15, 28, 10, 5), INK) + fill(eyes, ORANGE) + line("M24 4V15")
    helmet = solid("M6 30Q4 5 24 5Q44 5 42 30Z", MIST, visor)
    return both_sides(48, legs + horn) + helmet


def bat(step: int) -> str:
    """A fanged face between two flapping wings."""
    tip = 11 + 7 * step
    wing = f"M17 15Q10 {tip - 5} 2 {tip}Q3 {tip + 8} 5 {tip + 14}Q9 {tip + 8} 11 29Q14 24 18 27Z"
    ear = solid("M15 13L15 2L23 9Z", VIOLET, depth=2, outline=1.5)
    marks = (
        eye(19.5, 19, 3.3, 0)
        + eye(28.5, 19, 3.3, 0)
        + line("M15 13L23 17M33 13L25 17M19 26H29")
        + fill("M19.5 26h3l-1.5 4ZM25.5 26h3l-1.5 4Z", WHITE)
    )
    wings = both_sides(48, solid(wing, RED, depth=3, outline=1.5) + ear)
    return wings + solid(oval(24, 21, 11, 13), VIOLET, marks)


def mothership(step: int) -> Image.Image:
    """280 x 130: a dome, a long wing, and a gun pod at each end."""
    lamps = "".join(
        fill(oval(68 + 18 * n, 73, 4), GOLD if n % 2 == (step > 0) else INK)
        for n in range(9)
    )
    queen = moved("translate(99 14) scale(1.7)", squid(step)) + solid(
        "M128 24L126 11L134 17L140 8L146 17L154 11L152 24Z", GOLD, depth=2, outline=1.5
    )
    body = solid(
        oval(140, 54, 51),
        blend(CYAN, INK, 0.62),
        queen + line("M101 40Q105 24 118 16", WHITE, 4, 0.6),
        6,
    )
    body += solid(
        "M104 84H176L162 112H118Z", SLATE, fill(slab(124, 98, 32, 8, 4), PINK)
    )
    body += solid(
        slab(20, 56, 240, 36, 18), VIOLET, fill("M0 64H280V82H0Z", INK, 0.3) + lamps, 6
    )
    for x in (30, 250):
        body += solid(
            slab(x - 8, 96, 16, 30, 4), SLATE, fill(f"M{x - 8} 116h16v4h-16Z", PINK)
        )
        body += solid(
            oval(x, 78, 27),
            MIST,
            solid(oval(x, 78, 13), RED, fill(oval(x - 4, 74, 3), WHITE)),
            7,
        )
    return draw(280, 130, body)


def city() -> Image.Image:
    """A skyline under a night sky."""
    rng = random.Random(2)
    body = "".join(
        fill(
            f"M0 {y}Q400 {y - 90} 800 {y}V600H0Z",
            blend("#10102c", "#a8407f", (n / 8) ** 2),
        )
        for n, y in enumerate([0, 170, 260, 330, 390, 440, 485, 525])
    )
    for _ in range(150):
        body += fill(
            oval(rng.uniform(0, 800), rng.uniform(0, 440), rng.uniform(0.5, 1.3)),
            WHITE,
            rng.uniform(0.15, 0.7),
        )
    dust = blend(MIST, NIGHT, 0.62)
    pits = (
        oval(722, 286, 11) + oval(758, 314, 7) + oval(730, 328, 5) + oval(756, 274, 4)
    )
    body += "".join(fill(oval(738, 300, r), MIST, 0.04) for r in (62, 82))
    body += fill(oval(738, 300, 46), dust) + fill(pits, NIGHT, 0.3)
    for colour, tallest, glow in [("#2b2158", 135, 0.12), ("#191838", 85, 0.4)]:
        x = -10
        while x < 800:
            width, top = rng.randrange(28, 60, 10), 575 - rng.randrange(35, tallest)
            body += fill(slab(x, top, width, 200, 3), colour)
            if rng.random() < 0.3:
                body += line(f"M{x + 10} {top}v-14", colour)
            for wx in range(x + 6, x + width - 6, 10):
                lit = (y for y in range(top + 8, 570, 12) if rng.random() < 0.35)
                body += fill("".join(f"M{wx} {y}h4v5h-4Z" for y in lit), GOLD, glow)
            x += width + rng.randrange(0, 8)
    return draw(
        800, 600, body + fill("M0 576H800V600H0Z", NIGHT) + line("M0 577H800", SLATE, 3)
    )


wheels = "".join(fill(oval(x, 39, 3), MIST) for x in range(10, 50, 9))
cannon = (
    solid(slab(23, 2, 10, 22, 3), MIST, fill("M20 6h16v3h-16Z", CYAN), 2)
    + solid(
        "M8 34Q8 15 28 15Q48 15 48 34Z", BLUE, solid(oval(28, 25, 4), CYAN, "", 2, 1.2)
    )
    + solid(slab(2, 32, 52, 14, 7), SLATE, wheels, 3)
)
scout = solid(oval(32, 14, 12, 11), CYAN) + solid(
    oval(32, 21, 30, 8),
    RED,
    "".join(fill(oval(x, 21, 2.3), GOLD) for x in range(14, 52, 12)),
)
bolt = "M10 4L6 10L14 16L6 22L10 28"

for alien in (squid, crab, jelly, armoured, bat):
    save(
        f"invaders/{alien.__name__}.png",
        sheet([draw(48, 40, alien(step)) for step in (-1, 1)]),
    )
save("invaders/mothership.png", sheet([mothership(-1), mothership(1)]))
save("invaders/cannon.png", draw(56, 48, cannon))
save("invaders/scout.png", draw(64, 32, scout))
save(
    "invaders/block.png",
    sheet(
        [
            draw(12, 12, solid(slab(0.5, 0.5, 11, 11, 2), GREEN, "", 2.5, 0.5)),
            draw(
                12,
                12,
                solid(
                    "M1 2L6 3L11 1L10 6L11 11L5 10L1 11L2 6Z",
                    blend(GREEN, INK, 0.35),
                    line("M6 2L4 6L8 8", INK, 1),
                    2,
                    0.5,
                ),
            ),
        ]
    ),
)
save(
    "invaders/bomb.png",
    draw(
        20,
        32,
        line(bolt, RED, 8, 0.35) + line(bolt, ORANGE, 4) + line(bolt, WHITE, 1.5),
    ),
)
save(
    "invaders/shot.png",
    draw(
        12,
        28,
        line("M6 6V22", CYAN, 11, 0.25)
        + line("M6 5V23", CYAN, 5)
        + line("M6 5V15", WHITE, 2.5),
    ),
)
save("invaders/city.png", city())
save("invaders/logo.png", logo("INVADERS", LIME, GREEN))
