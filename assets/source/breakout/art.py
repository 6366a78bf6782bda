"""Breakout's bricks, paddle, ball, gifts and arena."""

from cast import sky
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
    halo,
    line,
    oval,
    save,
    sheet,
    slab,
    solid,
)

COLOURS, ARMOUR = (PINK, ORANGE, GOLD, LIME, CYAN, VIOLET), "#d5dcf7"
# One for each frame of the bricks.
SHARDS = (*COLOURS, ARMOUR, ARMOUR, ARMOUR, SLATE, RED)
BRICK = slab(1.5, 1.5, 53, 23, 5)
GLOSS = fill(slab(6, 5, 44, 6, 3), WHITE, 0.28) + fill(
    "M36 0h7l-12 26h-7ZM46 0h3l-12 26h-3Z", WHITE, 0.13
)
CRACKS = [
    "",
    "M22 0l4 8l-6 5l3 6M26 8l8 2",
    "M22 0l4 8l-6 5l4 13M26 8l9 3l5 7l-3 8M35 11l8 -6l13 3M20 13l-9 -2l-10 6",
]
RIVETS = "".join(solid(oval(x, 13, 2.2), MIST, "", 1, 0.7) for x in (9, 47))


def bricks() -> list[str]:
    """Six colours, three states of armour, steel, and dynamite."""
    plain = [solid(BRICK, colour, GLOSS, 4, 1.5) for colour in COLOURS]
    armour = [
        solid(BRICK, ARMOUR, GLOSS + line(crack, NIGHT, 1.6), 4, 1.5)
        for crack in CRACKS
    ]
    steel = solid(
        BRICK, SLATE, RIVETS + line("M19 9h18M19 13h18M19 17h18", INK, 1.6, 0.5), 4, 1.5
    )
    stripes = fill("".join(f"M{x} 0h6l-8 26h-6Z" for x in range(2, 66, 13)), INK, 0.45)
    blast = solid(
        "M28 3l3 6l8 -3l-4 7l5 6l-8 -1l-4 6l-3 -6l-9 2l5 -7l-4 -7l8 3Z", GOLD, "", 1, 1
    )
    return [*plain, *armour, steel, solid(BRICK, RED, stripes + blast, 4, 1.5)]


def paddle() -> str:
    """112 x 24."""
    caps = fill("M0 0H24V24H0ZM88 0H112V24H88Z", PINK) + line(
        "M24 0V24M88 0V24", INK, 1.5
    )
    lamp = (
        line("M38 12H74", INK, 8)
        + line("M38 12H74", CYAN, 5)
        + line("M39 11H60", WHITE, 1.5)
    )
    return solid(slab(2, 2, 108, 20, 10), WHITE, caps + lamp, 5)


def gifts() -> list[str]:
    """A wider paddle, more balls, a fireball and a life, each 48 x 28."""
    signs = {
        BLUE: line("M13 14H35M18 9l-5 5l5 5M30 9l5 5l-5 5", WHITE, 3),
        GREEN: fill("".join(oval(x, 14, 4) for x in (14, 24, 34)), WHITE),
        ORANGE: fill(
            "M30 7.5a6.5 6.5 0 1 1 0 13L13 19l6 -3l-10 -2l10 -2l-6 -3Z", WHITE
        ),
        PINK: fill("M24 22C10 13 19 3 24 10C29 3 38 13 24 22Z", WHITE),
    }
    return [
        solid(slab(2, 2, 44, 24, 12), colour, sign, 3) for colour, sign in signs.items()
    ]


def sunset() -> str:
    """A striped sun behind mountains, dim enough to play over."""
    body = sky("#0d0d24", "#4a2170", 140) + halo(400, 470, 380, PINK, 0.3)
    gaps = "".join(
        fill(f"M0 {392 + 17 * n}h800v{2 + n * 1.3}H0Z", "#000") for n in range(7)
    )
    body += f'<mask id="sun">{fill(oval(400, 455, 125), "#fff")}{gaps}</mask>'
    body += f'<g mask="url(#sun)">{fill(oval(400, 455, 125), "#a8407e", 0.75)}{halo(400, 330, 170, ORANGE, 0.45)}</g>'
    body += fill(
        "M0 420l70 -50l60 55l50 -25l130 100H500l90 -75l45 25l85 -90l80 70V600H0Z",
        "#2b1a55",
    )
    body += fill(
        "M70 370l60 55l-35 -8l20 60ZM720 360l80 70v45l-55 -50l-12 25ZM180 400l130 100l-95 -40Z",
        "#3d2470",
    )
    body += fill("M0 500H800V600H0Z", "#15122f")
    grid = "".join(f"M{400 + 34 * n} 500L{400 + 130 * n} 600" for n in range(-12, 13))
    grid += "".join(f"M0 {500 + 2.6 * n * n}H800" for n in range(7))
    return body + line(grid, VIOLET, 1.2, 0.35)


def arena() -> str:
    """The walls round a field that runs from x = 36 to 764, and down from y = 60."""
    ribs = line(
        "".join(f"M0 {y}H36M764 {y}H800" for y in range(120, 600, 80)), INK, 2, 0.6
    )
    lamps = "".join(f"M16 {y}v30M784 {y}v30" for y in range(145, 600, 80))
    marks = ribs + line(lamps, INK, 8) + line(lamps, PINK, 4, 0.8)
    walls = solid(
        "M-9 -9H809V609H766V58H34V609H-9Z", blend(NIGHT, SLATE, 0.3), marks, 4
    )
    edge = "M33 600V57H767V600"
    return walls + line(edge, CYAN, 9, 0.15) + line(edge, CYAN, 2.5)


save("breakout/bricks.png", sheet([draw(56, 26, brick) for brick in bricks()]))
save("breakout/paddle.png", draw(112, 24, paddle()))
save("breakout/ball.png", draw(18, 18, solid(oval(9, 9, 7.5), WHITE, "", 3, 1.4)))
chips = [solid("M3 4L17 3L14 13L7 17Z", c, "", 3, 1.2) for c in SHARDS]
save("breakout/shards.png", sheet([draw(20, 20, chip) for chip in chips]))
save("breakout/gifts.png", sheet([draw(48, 28, gift) for gift in gifts()]))
save("breakout/arena.png", draw(800, 600, sunset() + arena()))
save("breakout/logo.png", logo("BREAKOUT", GOLD, PINK))
