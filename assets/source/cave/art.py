"""The cave's tiles and creatures. Its map and tileset are edited in Tiled."""

import math

from cast import cycle, ghost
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
    moved,
    oval,
    save,
    sheet,
    slab,
    solid,
)

ROCK = blend(NIGHT, VIOLET, 0.12)
SPECKS = fill(
    oval(12, 14, 5, 3.5)
    + oval(36, 33, 6, 4)
    + oval(33, 9, 2, 1.5)
    + oval(11, 38, 2.5, 2),
    INK,
    0.3,
)

# The rock and its shore for each way that corners can be rock, up to a turn.
# Both run on past the tile, so that its neighbours meet it cleanly.
SHORES = {
    0b0001: ("M24 -20V0A24 24 0 0 1 0 24H-20", "V-20Z"),
    0b0011: ("M68 24H48Q42 24 36 26T24 25T12 22.5T0 24H-20", "V-20H68Z"),
    0b0111: ("M24 68V48A24 24 0 0 0 0 24H-20", "V-20H68V68Z"),
    0b0101: (
        "M24 -20V0A24 24 0 0 1 0 24H-20V-20ZM24 68V48A24 24 0 0 1 48 24H68",
        "V68Z",
    ),
}


def rock(corners: int) -> str:
    """A 48 px tile. The bits of `corners` say which are rock, clockwise from the top left."""
    if corners in (0, 15):
        return fill("M0 0H48V48H0Z", ROCK) + SPECKS if corners else ""
    turns = 0
    while corners not in SHORES:
        corners, turns = corners >> 1 | (corners & 1) << 3, turns + 1
    shore, back = SHORES[corners]
    path = shore + back
    bands = (
        line(path, blend(ROCK, SLATE, 0.45), 26)
        + line(path, SLATE, 14)
        + line(path, blend(SLATE, CYAN, 0.35), 5)
    )
    inside = f'<clipPath id="rock"><path d="{path}"/></clipPath><g clip-path="url(#rock)">{SPECKS}{bands}</g>'
    return moved(
        f"rotate({90 * turns} 24 24)", line(path, INK, 4) + fill(path, ROCK) + inside
    )


def weed(sway: float) -> str:
    """Three blades, rooted at the tile's foot."""
    blades = [(14, 20, GREEN), (33, 14, GREEN), (24, 5, LIME)]
    return "".join(
        solid(
            f"M{x - 3} 50Q{x - 8 - 3 * sway} 32 {x + 5 * sway} {top}Q{x + 7 - 2 * sway} 32 {x + 3} 50Z",
            colour,
            "",
            2,
            1.2,
        )
        for x, top, colour in blades
    )


def coral(colour: str) -> str:
    """A branching fan."""
    arms = "M24 50V16M24 38Q11 36 11 22M24 32Q36 31 37 17M14 33L6 32M33 29l8 1M24 22l-5 -10"
    return (
        line(arms, INK, 8)
        + line(arms, colour, 5)
        + moved("translate(-.8 -.8)", line(arms, WHITE, 1.2, 0.4))
    )


def submarine(blade: float) -> str:
    """Duszek at the helm, in 72 x 56."""
    screw = solid(oval(7, 35, 2.5, 3 + 7 * abs(blade)), MIST, "", 1, 1.3)
    pilot = moved("translate(23 1.5) scale(.58)", ghost())
    dome = solid(
        oval(39, 19, 15, 17),
        blend(BLUE, CYAN, 0.5),
        pilot + line("M29 15q2 -6 8 -7", WHITE, 2, 0.8),
        0.1,
        1.6,
    )
    ports = "".join(solid(oval(x, 36, 3.5), CYAN, "", 1, 1.3) for x in (29, 41))
    hull = solid(
        slab(12, 24, 55, 25, 12.5),
        GOLD,
        fill("M0 43H72V56H0Z", ORANGE)
        + ports
        + solid(oval(66, 35, 8), WHITE, "", 1, 1.3),
        4,
    )
    return screw + solid("M22 30L10 21V49L22 42Z", RED, "", 2, 1.6) + dome + hull


def jellyfish(pulse: float) -> str:
    """48 x 56."""
    arms = "".join(
        f"M{x} 26q{4 * pulse} 7 0 12t0 {11 + 2 * pulse}" for x in (14, 21, 27, 34)
    )
    face = fill(oval(19, 21, 1.8, 2.5) + oval(29, 21, 1.8, 2.5), INK) + line(
        "M15 16l6 2M33 16l-6 2", INK, 1.3
    )
    r = 17 - 2 * pulse
    bell = solid(
        f"M{24 - r} 27Q{24 - r} {6 - pulse} 24 {6 - pulse}T{24 + r} 27Q24 33 {24 - r} 27Z",
        PINK,
        face,
        3,
        1.6,
    )
    return line(arms, INK, 5) + line(arms, blend(PINK, WHITE, 0.4), 2.5) + bell


def urchin() -> str:
    """48 x 48."""
    spines = "".join(
        f"M24 24l{20 * math.cos(math.tau * n / 14):.1f} {20 * math.sin(math.tau * n / 14):.1f}"
        for n in range(14)
    )
    eyes = fill(oval(20, 23, 2.5) + oval(28, 23, 2.5), GOLD) + line(
        "M16 19l6 2M32 19l-6 2", INK, 1.6
    )
    return (
        line(spines, INK, 4.5)
        + line(spines, RED, 2)
        + solid(oval(24, 24, 11), RED, eyes, 3, 1.5)
    )


def pearl() -> str:
    """In its open shell, 48 x 48."""
    ribs = line("M24 36L10 16M24 36L19 9M24 36L29 9M24 36L38 16", INK, 1.2, 0.35)
    lid = solid(
        "M18 37L6 24Q4 16 11 15Q12 8 19 9Q24 4 29 9Q36 8 37 15Q44 16 42 24L30 37Z",
        VIOLET,
        ribs,
        2,
        1.5,
    )
    dish = solid("M6 34Q24 38 42 34Q40 44 24 44T6 34Z", VIOLET, "", 2, 1.5)
    return (
        lid
        + halo(24, 28, 20, WHITE, 0.8)
        + solid(oval(24, 28, 7.5), WHITE, "", 3, 1.2)
        + dish
    )


def water() -> str:
    """Deep water, with shafts of light."""
    depth = '<linearGradient id="deep" x2="0" y2="1"><stop stop-color="#1b6d9e"/><stop offset="1" stop-color="#123566"/></linearGradient>'
    shafts = "".join(
        f"M{x} 0h{w}l{w - 200} 600h{-2 * w}Z"
        for x, w in [(180, 50), (340, 24), (520, 70), (760, 36)]
    )
    return depth + fill("M0 0H800V600H0Z", "url(#deep)") + fill(shafts, CYAN, 0.05)


BUBBLE = (
    fill(oval(14, 14, 11), CYAN, 0.25)
    + line(oval(14, 14, 11), "#c4f4ff", 1.8)
    + line("M8 12q1 -4 5 -4.5", WHITE, 2)
)
VENT = solid(
    "M6 48L16 26H32L42 48Z", SLATE, line("M14 36l7 3M27 42l7 -2", INK, 1.2, 0.5), 3, 1.6
) + solid(oval(24, 26, 9, 3.5), CYAN, "", 1, 1.5)

tiles = [
    *map(rock, range(16)),
    *map(weed, cycle(4)),
    coral(ORANGE),
    coral(PINK),
    coral(CYAN),
    VENT,
]
save("cave/tiles.png", sheet([draw(48, 48, tile) for tile in tiles], 8))
save(
    "cave/submarine.png",
    sheet([draw(72, 56, submarine(blade)) for blade in (1, 0.5, 0, 0.5)]),
)
save(
    "cave/jellyfish.png", sheet([draw(48, 56, jellyfish(pulse)) for pulse in cycle(6)])
)
save("cave/urchin.png", draw(48, 48, urchin()))
save("cave/pearl.png", draw(48, 48, pearl()))
save("cave/bubble.png", draw(28, 28, BUBBLE))
save("cave/water.png", draw(800, 600, water()))
save("cave/logo.png", logo("PEARL CAVE", WHITE, CYAN))
