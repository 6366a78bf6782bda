"""The dungeon, drawn so that a square of 40 world units is a diamond of 80 x 40 px."""

import math

from cast import cycle, ghost
from logo import logo
from paint import (
    BLUE,
    CYAN,
    EARTH,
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

WOOD = blend(EARTH, ORANGE, 0.45)


def cube(side: float, height: float, colour: str, top: str, face: str) -> str:
    """A block standing on (42, 72) in 84 x 96, with `top` and `face` drawn on its sides."""
    half = side / 2
    wall = fill(f"M0 0H{side}V{height}H0Z", colour) + face
    body = moved(
        f"matrix(1 .5 0 1 {-side} {-height})",
        wall + fill(f"M0 0H{side}V{height}H0Z", INK, 0.22),
    )
    body += moved(
        f"matrix(1 -.5 0 1 0 {half - height})",
        wall + fill(f"M0 0H{side}V{height}H0Z", INK, 0.48),
    )
    lid = fill(f"M0 0H{side}V{side}H0Z", blend(colour, WHITE, 0.12)) + top
    body += moved(f"matrix(1 .5 -1 .5 0 {-half - height})", lid)
    body += line(
        f"M{-side} {-height}L0 {half - height}L{side} {-height}", WHITE, 1.2, 0.4
    )
    body += line(
        f"M{-side} 0V{-height}L0 {-half - height}L{side} {-height}V0L0 {half}Z",
        INK,
        1.5,
        0.85,
    )
    return moved("translate(42 72)", body)


def walls() -> list[str]:
    """Plain, cracked, mossy, and hung with banners."""
    courses = line("M0 8H40M0 16H40M20 0V8M10 8V16M30 8V16M20 16V24", INK, 1.3, 0.45)
    lid = line(slab(5, 5, 30, 30, 3), INK, 1.2, 0.16)
    crack = line("M5 14l9 4l3 8l9 3M14 18l8 -5", INK, 1.2, 0.4)
    moss = fill("M0 0H26q0 7 -5 5q-2 10 -7 3q-4 3 -6 -2q-6 5 -8 -1Z", GREEN, 0.55)
    banner = solid(
        "M12 1H28V22L20 17L12 22Z", RED, fill("M20 4l3.5 5l-3.5 5l-3.5 -5Z", GOLD), 2, 1
    )
    stone = blend(SLATE, MIST, 0.12)
    return [
        cube(40, 24, stone, top, face)
        for top, face in [
            (lid, courses),
            (lid + crack, courses),
            (lid, courses + moss),
            (lid, courses + banner),
        ]
    ]


def crate() -> str:
    """A braced box."""

    def side(width: float, height: float) -> str:
        frame = f"M3 3H{width - 3}V{height - 3}H3ZL{width - 3} {height - 3}"
        planks = line(
            "".join(f"M{x} 1V{height - 1}" for x in (11, 17, 23)), INK, 1, 0.35
        )
        return (
            planks + line(frame, EARTH, 6) + line(frame, blend(WOOD, GOLD, 0.35), 3.6)
        )

    return cube(34, 30, WOOD, side(34, 34), side(34, 30))


def upright(body: str) -> str:
    """Elements on a plane that runs along world x, from (-20, 0) to (20, 0), given some thickness."""
    return "".join(
        moved(f"matrix(1 .5 0 1 {42 + d} {72 - d / 2})", body)
        for d in (3, 1.5, 0, -1.5, -3)
    )


def door() -> str:
    """Oak, with a golden lock."""
    marks = line("M-9 -56V0M0 -56V0M9 -56V0", INK, 1, 0.4) + line(
        "M-20 -36H20M-20 -9H20", SLATE, 4
    )
    marks += solid(
        oval(0, -23, 7.5),
        GOLD,
        fill(oval(0, -25, 2.2) + "M-1 -25h2l1 7h-4Z", INK),
        2,
        1.2,
    )
    return upright(
        solid("M-19 0V-36a19 17 0 0 1 38 0V0Z", blend(EARTH, RED, 0.25), marks, 2, 1.3)
    )


def gate() -> str:
    """Bars in the colour of the plates that lower them."""
    rails = "".join(solid(slab(-20, y, 40, 4, 1), BLUE, "", 1, 1.2) for y in (-32, -13))
    bars = "".join(
        solid(f"M{x - 2} 0V-40l2 -7l2 7V0Z", CYAN, "", 1, 1.2) for x in (-15, -5, 5, 15)
    )
    return moved("matrix(1 .5 0 1 42 72)", rails + bars)


def guard(step: float, front: bool) -> str:
    """A stout knight in 56 x 72, standing on (28, 64) and turned to the right."""
    feet = "".join(
        solid(oval(28 + s * 7, 63 - max(0, s * step * 4), 5.5, 3.5), SLATE, "", 1, 1.5)
        for s in (-1, 1)
    )
    belt = line("M10 51Q28 57 46 51", INK, 3.5) + (
        fill(slab(29, 51, 6, 5, 1), GOLD) if front else ""
    )
    coat = solid("M17 36H39Q44 48 42 58Q28 64 14 58Q12 48 17 36Z", RED, belt, 4, 1.7)
    visor = fill(slab(21, 25, 24, 8, 4), INK) + fill(
        oval(29, 29, 2) + oval(37, 29, 2), GOLD
    )
    helmet = solid(
        "M14 37V27a14 14 0 0 1 28 0V37Q28 43 14 37Z",
        MIST,
        visor if front else line("M25 13Q21 26 23 41", SLATE, 2),
        4,
        1.7,
    )
    plume = solid("M30 14Q30 2 18 3Q10 5 9 14Q16 9 24 15Z", PINK, "", 2, 1.5)
    lamp = solid(
        slab(43, 44, 9, 12, 3), GOLD, fill(oval(47.5, 50, 2, 3), WHITE), 1, 1.4
    ) + solid(oval(46, 42, 3.2), MIST, "", 1, 1.4)
    body = (
        coat + plume + helmet + lamp
        if front
        else moved("translate(-2 -6)", lamp) + coat + helmet + plume
    )
    return (
        fill(oval(28, 64, 17, 7), INK, 0.4)
        + feet
        + moved(f"rotate({3 * step} 28 60)", body)
    )


def brazier(flicker: float) -> str:
    """A fire bowl in 48 x 72, standing on (24, 62)."""
    tip = 24 + 4 * flicker
    core = fill(f"M19 38Q17 30 {48 - tip} 22Q31 31 29 38Z", GOLD)
    flame = solid(
        f"M15 38Q10 27 18 {20 + 2 * flicker}L20 24Q19 14 {tip} 7Q28 17 33 23Q38 31 33 38Z",
        ORANGE,
        core,
        1,
        1.3,
    )
    iron = [
        oval(24, 61, 11, 5),
        slab(21, 44, 6, 17, 2),
        "M9 36Q24 41 39 36Q37 49 24 49T9 36Z",
    ]
    return (
        fill(oval(24, 63, 17, 7), INK, 0.4)
        + flame
        + "".join(solid(part, SLATE, "", 3, 1.6) for part in iron)
    )


def hovering(body: str, lift: float) -> str:
    """A 40 px trinket over its shadow, in 40 x 56, standing on (20, 50)."""
    return fill(oval(20, 50, 9 - lift, 4), INK, 0.4) + moved(
        f"translate(0 {2 - 2.5 * lift})", body
    )


def floors() -> list[str]:
    """Flagstones as seen from above, 42 px with a pixel of overlap."""
    layouts = [
        [(0, 0, 40, 40)],
        [(0, 0, 20, 40), (20, 0, 20, 20), (20, 20, 20, 20)],
        [(0, 0, 40, 20), (0, 20, 40, 20)],
    ]
    return [
        fill("M0 0H42V42H0Z", "#1c1c3e")
        + "".join(
            fill(
                slab(x + 2, y + 2, w - 2, h - 2, 2.5),
                blend(NIGHT, SLATE, 0.42 + 0.07 * ((n + k) % 3)),
            )
            for k, (x, y, w, h) in enumerate(layout)
        )
        for n, layout in enumerate(layouts)
    ]


def plate(pressed: bool) -> str:
    """A pressure plate from above, 40 x 40."""
    rune = line(
        oval(20, 20, 9) + "M20 15l5 5l-5 5l-5 -5Z", WHITE if pressed else CYAN, 2
    )
    return solid(
        slab(3, 3, 34, 34, 5),
        CYAN if pressed else blend(BLUE, NIGHT, 0.45),
        rune,
        2,
        1.5,
    )


def stairs() -> str:
    """A well with steps down into green light, on (42, 72) in 84 x 96."""
    mouth = "M-37 0L0 -18.5L37 0L0 18.5Z"
    well = fill(mouth, blend(GREEN, INK, 0.7)) + halo(-6, 22, 50, LIME, 0.8)
    for n in range(5):
        tread = blend(blend(SLATE, MIST, 0.6), blend(GREEN, INK, 0.45), n / 4)
        well += moved(
            f"translate({-8 * n} {4 * n + 2.5 * n + 2})",
            fill("M0 -20L40 0L32 4L-8 -16Z", tread)
            + fill("M-8 -16L32 4v3L-8 -13Z", INK),
        )
    return moved(
        "translate(42 72)",
        f'<clipPath id="m"><path d="{mouth}"/></clipPath><g clip-path="url(#m)">{well}</g>'
        + line(mouth, INK, 5)
        + line(mouth, LIME, 2.2),
    )


def litter() -> list[str]:
    """Pebbles, a bone, a puddle and toadstools, each about (20, 20) in 40 x 32."""
    pebbles = "".join(
        solid(oval(x, y, r, r * 0.65), SLATE, "", 1.5, 1)
        for x, y, r in [(13, 18, 4.5), (26, 23, 3), (24, 15, 2)]
    )
    bone = solid(
        "M12 15l13 5a2.5 2.5 0 1 1 2 4a2.5 2.5 0 1 1 -4 -1l-12 -5a2.5 2.5 0 1 1 -2 -4a2.5 2.5 0 1 1 3 1Z",
        MIST,
        "",
        1,
        1,
    )
    puddle = fill(oval(18, 20, 14, 6) + oval(28, 24, 9, 4), BLUE, 0.3) + line(
        "M11 19h7M24 24h5", CYAN, 1.2, 0.5
    )
    caps = halo(20, 17, 16, CYAN, 0.4) + "".join(
        line(f"M{x} {y}v5", MIST, 2)
        + solid(f"M{x - r} {y}a{r} {r} 0 0 1 {2 * r} 0Z", CYAN, "", 1, 1)
        for x, y, r in [(16, 15, 5), (25, 19, 3.5)]
    )
    return [pebbles, bone, puddle, caps]


def beam() -> Image.Image:
    """A sliver of light that fades along its 160 px, and to nothing two degrees to each side.

    Slivers two degrees apart therefore add up to an even glow.
    """

    def strength(x: float, y: float) -> float:
        aside = abs(math.degrees(math.atan2(y - 8, x)))
        return max(0, 1 - aside / 2) * (1 - x / 300)

    fine = Image.new("RGBA", (160, 128))
    fine.putdata(
        [
            (255, 255, 255, round(255 * strength(x + 0.5, (y + 0.5) / 8)))
            for y in range(128)
            for x in range(160)
        ]
    )
    return fine.reduce((1, 8))


def gloom() -> str:
    """Darkness towards the edges of 200 x 150, to be stretched over the view."""
    return (
        '<radialGradient id="g" r="0.72"><stop offset="0.4" stop-color="#07071a" stop-opacity="0"/>'
        '<stop offset="1" stop-color="#07071a" stop-opacity="0.7"/></radialGradient>'
    ) + fill("M0 0H200V150H0Z", "url(#g)")


def strip(name: str, width: int, height: int, frames: list[str]) -> None:
    """Saves a row of frames."""
    save(f"dungeon/{name}.png", sheet([draw(width, height, frame) for frame in frames]))


KEY = solid("M17 18V35H29V31H23V28H27V24H23V18Z", GOLD, "", 1, 1.5) + solid(
    oval(20, 12, 8), GOLD, fill(oval(20, 12, 3.2), INK), 2, 1.5
)
FACETS = fill("M9 19H31L20 34Z", INK, 0.15) + line(
    "M9 19H31M17 12L15 19L20 34L25 19L23 12", WHITE, 1, 0.6
)
GEM = solid("M14 12H26L31 19L20 33L9 19Z", PINK, FACETS, 2, 1.5)
SHADOW = fill(oval(28, 57, 13, 5), INK, 0.4)

poses = [
    moved(f"translate(0 {1.5 * sway})", ghost(sway, eyes=eyes))
    for eyes in ("open", "away")
    for sway in cycle(4)
]
strip("duszek", 56, 64, [SHADOW + pose for pose in [*poses, ghost(0, -10, 1, "hurt")]])
strip(
    "guard",
    56,
    72,
    [guard(step, front) for front in (True, False) for step in cycle(4)],
)
strip("wall", 84, 96, walls())
strip("crate", 84, 96, [crate()])
strip("door", 84, 96, [door()])
strip("gate", 84, 96, [gate()])
strip("brazier", 48, 72, [brazier(flicker) for flicker in (0, 1, 0.3, -1)])
strip(
    "key",
    40,
    56,
    [hovering(halo(20, 20, 20, GOLD, 0.6) + KEY, lift) for lift in cycle(8)],
)
strip("gem", 40, 56, [hovering(GEM, lift) for lift in cycle(8)])
ARROW = solid("M15 8H25V19H32L20 32L8 19H15Z", LIME, "", 2, 1.5)
strip("arrow", 40, 40, [moved(f"translate(0 {4 * lift})", ARROW) for lift in cycle(8)])
strip("floor", 42, 42, floors())
strip("plate", 40, 40, [plate(False), plate(True)])
strip("stairs", 84, 96, [stairs()])
strip("litter", 40, 32, litter())
save("dungeon/beam.png", beam())
strip("gloom", 200, 150, [gloom()])
save("dungeon/logo.png", logo("DUNGEON", CYAN, BLUE))
