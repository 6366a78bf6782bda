"""The platformer's cast, its two kinds of ground, and what stands on them."""

from cast import bat, coin, cycle, ghost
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

SOIL, STONE = blend(EARTH, NIGHT, 0.35), blend(SLATE, MIST, 0.12)
PEBBLES = [
    (9, 9, 5, 3.5),
    (29, 17, 6, 4),
    (14, 30, 4, 3),
    (33, 34, 2.5, 2),
    (21, 4, 1.5, 1.2),
]
SOIL_MARKS = "".join(
    fill(oval(x, y + 1.2, rx, ry), INK, 0.2)
    + fill(oval(x, y, rx, ry), blend(SOIL, ORANGE, 0.14))
    for x, y, rx, ry in PEBBLES
)
STONE_MARKS = line("M-4 0H44M-4 20H44M-4 40H44M10 0V20M30 20V40", INK, 2, 0.5) + line(
    "M-4 3H7M13 3H44M-4 23H27M33 23H44", MIST, 1.5, 0.3
)


def turf(left: float, right: float) -> str:
    """A strip of grass along y = 0, with a scallop every 10 px."""
    scallops = "".join(
        f"q-5 {6 + 3 * (n % 2)} -10 0" for n in range(round((right - left) / 10))
    )
    strip = f"M{left} 3q0 -3 3 -3H{right - 3}q3 0 3 3V9{scallops}Z"
    shadow = moved("translate(0 4)", fill(strip, INK, 0.3))
    return (
        shadow
        + line(strip, INK, 3)
        + fill(strip, GREEN)
        + line(f"M{left + 3} 2.5H{right - 3}", LIME, 4)
    )


def coping(left: float, right: float) -> str:
    """The pale top course of a wall."""
    stones = (
        solid(slab(x + 0.5, 0, 19, 11, 2), MIST, "", 3, 1.3)
        for x in range(-20, 60, 20)
        if left <= x < right
    )
    return fill(f"M{left} 11H{right}v5H{left}Z", INK, 0.3) + "".join(stones)


def clipped(path: str, body: str) -> str:
    """Elements, cut to a path."""
    name = f"c{sum(path.encode())}"
    return f'<clipPath id="{name}"><path d="{path}"/></clipPath><g clip-path="url(#{name})">{body}</g>'


def block(open_sides: int, grassy: bool) -> str:
    """A 40 px block amid 48 x 48. The bits of `open_sides` are top, left, right and bottom."""
    top, left, right, bottom = (bool(open_sides >> bit & 1) for bit in range(4))
    x0, x1 = (0 if left else -20), (40 if right else 60)
    y0, y1 = (0 if top else -20), (40 if bottom else 60)
    path = slab(x0, y0, x1 - x0, y1 - y0, 5 if grassy else 2)
    body = line(path, INK, 3) + fill(path, SOIL if grassy else STONE)
    shade = line(f"M{x1} {y0}V{y1}H{x0}", INK, 9, 0.25) + line(
        f"M{x0} {y0}V{y1}", WHITE, 6, 0.12
    )
    body += clipped(path, (SOIL_MARKS if grassy else STONE_MARKS) + shade)
    if top:
        body += turf(x0, x1) if grassy else coping(x0, x1)
    # A block laps its neighbours by a pixel, so that no seam shows between pixels.
    a, b, c, d = (4 if side else 1 for side in (top, left, right, bottom))
    return moved("translate(4 4)", clipped(f"M{-b} {-a}H{40 + c}V{40 + d}H{-b}Z", body))


def slope() -> str:
    """Rises to the right amid 48 x 80. Its grass hangs over the block below."""
    soil = clipped("M-1 41L41 -1V41Z", fill("M-1 -1H41V41H-1Z", SOIL) + SOIL_MARKS)
    grass = moved("matrix(1 -1 0 1.15 0 40)", turf(-20, 60))
    return moved("translate(4 20)", soil + clipped("M-1 -2H41V60H-1Z", grass))


def pumpkin(step: float) -> str:
    """A walking jack-o'-lantern in 48 x 44, facing left."""
    feet = "".join(
        solid(
            oval(24 + side * 8, 39 - max(0, side * step * 3), 5, 2.8), GREEN, "", 1, 1.5
        )
        for side in (-1, 1)
    )
    marks = line("M18 10Q8 23 18 38M30 10Q42 23 30 38", RED, 1.5, 0.5)
    face = "M9 17l9 5h-8ZM31 17l-9 5h8ZM10 27l4 2l3 -2l3 2l3 -2l3 2l5 -2q-3 8 -11 8t-10 -8Z"
    marks += line(face, INK, 2) + fill(face, "#fff0a0")
    stalk = solid("M21 12q0 -6 4 -9l4 3q-3 2 -2 6Z", GREEN, "", 1, 1.5)
    body = solid("M24 11C48 4 50 40 24 37C-2 40 0 4 24 11Z", ORANGE, marks, 4, 1.8)
    return feet + moved(f"rotate({5 * step} 24 36)", stalk + body)


def toadstool(squash: float) -> str:
    """A springy cap in 56 x 40."""
    spots = fill(
        oval(17, 15, 4, 3)
        + oval(31, 11, 5, 3)
        + oval(41, 19, 3.5, 2.5)
        + oval(26, 21, 2.5, 2),
        WHITE,
    )
    body = solid(slab(21, 20, 14, 19, 4), "#f1e3d3", "", 3, 1.7)
    body += solid("M7 23Q9 7 28 7T49 23Q49 27 28 27T7 23Z", PINK, spots, 4, 1.8)
    return moved(
        f"translate(28 40) scale({1 + (1 - squash) / 3} {squash}) translate(-28 -40)",
        body,
    )


def lantern(lit: bool) -> str:
    """A lamp post in 48 x 88."""
    glass = solid(
        "M15 18H33L30 38H18Z",
        GOLD if lit else NIGHT,
        fill(oval(24, 29, 3.5, 6), WHITE if lit else SLATE),
        2,
        1.6,
    )
    iron = [
        slab(22, 38, 4, 44, 1),
        slab(15, 80, 18, 7, 2),
        slab(16, 37, 16, 4, 2),
        "M11 19L24 8L37 19Z",
    ]
    return glass + "".join(solid(part, SLATE, "", 2, 1.5) for part in iron)


def door() -> str:
    """A lit archway in 80 x 96."""
    joints = line("M4 70H76M4 48H76M10 22L40 44L70 22M30 4L40 44L50 4", INK, 1.5, 0.6)
    light = halo(40, 84, 62, WHITE) + fill("M17 88H63V96H17Z", ORANGE, 0.5)
    arch = solid("M5 95V42a35 37 0 0 1 70 0V95Z", MIST, joints, 4)
    return arch + solid("M18 95V43a22 24 0 0 1 44 0V95Z", GOLD, light, 0.1)


def decorations() -> list[str]:
    """Grass, bluebells, a headstone and a fence, each standing in 48 x 48."""
    blades = solid(
        "M12 48Q12 40 8 35Q16 38 18 44Q19 35 24 30Q26 38 26 44Q30 38 36 37Q32 42 32 48Z",
        GREEN,
        "",
        2,
        1.2,
    )
    bells = "".join(
        line(f"M24 48Q24 {y} {x} {y}", GREEN, 2)
        + halo(x, y, 11, CYAN, 0.6)
        + solid(oval(x, y, 3.2), CYAN, "", 1, 1)
        for x, y in [(14, 32), (26, 22), (35, 33)]
    )
    stone = solid(
        "M12 49V28a12 12 0 0 1 24 0V49Z",
        SLATE,
        line("M19 28h10M18 34h12M20 39h8", INK, 1.5, 0.5),
        3,
        1.5,
    )
    pales = [slab(2, 32, 44, 5, 1)] + [f"M{x} 49V25l4 -5l4 5V49Z" for x in (6, 20, 34)]
    return [
        blades,
        bells,
        moved("rotate(-6 24 48)", stone),
        "".join(solid(p, SOIL, "", 2, 1.3) for p in pales),
    ]


def strip(name: str, width: int, height: int, frames: list[str]) -> None:
    """Saves a row of frames."""
    save(
        f"platformer/{name}.png",
        sheet([draw(width, height, frame) for frame in frames]),
    )


idle = [ghost(sway) for sway in cycle(4)] + [ghost(eyes="shut")]
run = [
    moved(f"translate(0 {-abs(sway) * 2})", ghost(1.4 * sway, 9)) for sway in cycle(4)
]
strip(
    "duszek",
    56,
    56,
    [*idle, *run, ghost(1, 4, 1.06), ghost(-1, -3, 0.93), ghost(0, -10, 1, "hurt")],
)
strip("earth", 48, 48, [block(sides, True) for sides in range(16)])
strip("stone", 48, 48, [block(sides, False) for sides in range(16)])
strip("slope", 48, 80, [slope()])
strip("pumpkin", 48, 44, [pumpkin(step) for step in cycle(4)])
strip("bat", 64, 44, [bat(flap) for flap in cycle(6)])
strip("coin", 28, 28, [coin(30 * n) for n in range(6)])
strip("toadstool", 56, 40, [toadstool(squash) for squash in (1, 0.6, 1.15, 0.9)])
strip("lantern", 48, 88, [lantern(False), lantern(True)])
strip("door", 80, 96, [door()])
strip("decorations", 48, 48, decorations())
GRAIN = line("M8 7h12M24 9h9", INK, 1, 0.35)
strip(
    "ledge",
    42,
    16,
    [solid(slab(1.5, 1.5, 39, 12, 3), blend(EARTH, ORANGE, 0.4), GRAIN, 3, 1.5)],
)
RUNES = line("M22 11h10l4 -4l5 8l5 -8l5 8l5 -8l4 4h14", CYAN, 2)
strip(
    "lift",
    96,
    26,
    [
        solid(
            "M5 2H91q3 0 3 4l-5 12l-12 5H19l-12 -5l-5 -12q0 -4 3 -4Z",
            blend(BLUE, SLATE, 0.6),
            RUNES,
        )
    ],
)
strip(
    "spikes",
    40,
    26,
    [
        "".join(
            solid(f"M{x} 26l5 -22l5 22Z", "#dfe5ff", fill("M0 0H40V11H0Z", RED), 3, 1.4)
            for x in (2, 15, 28)
        )
    ],
)
save("platformer/logo.png", logo("MOON HILL", WHITE, VIOLET))
