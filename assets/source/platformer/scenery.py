"""What stands behind the platformer's action: skies, skylines, mist, trees and trimmings."""

import math
import random
from collections.abc import Sequence

from cast import cycle, sky
from paint import (
    CYAN,
    GOLD,
    INK,
    MIST,
    NIGHT,
    ORANGE,
    PINK,
    RED,
    SLATE,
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


def ridge(base: float, waves: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
    """A skyline that repeats every 1,200 px: `waves` are (how many, how high)."""
    return [
        (
            x,
            base
            + sum(high * math.sin(math.tau * n * x / 1200 + n) for n, high in waves),
        )
        for x in range(-10, 1211, 10)
    ]


def land(points: list[tuple[int, float]], colour: str) -> str:
    """All below a skyline."""
    return fill(
        "M-10 700L" + "L".join(f"{x} {y:.1f}" for x, y in points) + "V700Z", colour
    )


def far_hills() -> str:
    """Hills, and the castle that Duszek is heading for."""
    tone = "#40357f"
    body = land(ridge(200, [(2, 35), (5, 22), (11, 7)]), "#52429a") + land(
        ridge(260, [(1, 25), (3, 22), (7, 6)]), tone
    )
    for x, top, width in [
        (640, 150, 26),
        (672, 100, 34),
        (712, 170, 50),
        (760, 135, 24),
    ]:
        body += fill(
            f"M{x} 320V{top}h-5l{width / 2 + 5} -44l{width / 2 + 5} 44h-5V320Z", tone
        )
        body += fill(slab(x + width / 2 - 3, top + 14, 6, 13, 3), GOLD, 0.85)
    return body + fill("M640 200H780V320H640Z", tone)


def forest() -> str:
    """Firs on a low rise."""
    chance, tone = random.Random(4), "#28255c"
    skyline = ridge(230, [(2, 16), (5, 8)])
    body = land(skyline, tone)
    for x, y in chance.sample(skyline[6:-6], 30):
        fir = (
            "M0 -130L18 -92H9L28 -55H15L38 -14H5V20H-5V-14H-38L-15 -55H-28L-9 -92H-18Z"
        )
        body += moved(
            f"translate({x} {y}) scale({chance.uniform(0.5, 1.25):.2f})",
            fill(fir, tone),
        )
    return body


def night() -> str:
    """The moon, with a cloud across it."""
    craters = (
        oval(575, 115, 13) + oval(622, 150, 9) + oval(612, 98, 6) + oval(580, 158, 5)
    )
    moon = (
        halo(600, 130, 260, CYAN, 0.25)
        + fill(oval(600, 130, 58), "#e4ebff")
        + fill(craters, MIST, 0.45)
    )
    clouds = (
        slab(500, 160, 130, 16, 8),
        slab(560, 174, 150, 16, 8),
        slab(90, 120, 150, 16, 8),
        slab(140, 106, 70, 18, 9),
    )
    return sky("#12133a", "#8a55b8", 170) + moon + fill("".join(clouds), "#5b549f", 0.8)


def dawn() -> str:
    """The last stars, and a sun that is about to rise."""
    glow = halo(560, 520, 520, PINK, 0.55) + halo(560, 500, 330, ORANGE, 0.9)
    sun = halo(560, 430, 170, GOLD, 0.9) + fill(oval(560, 430, 66), "#fff0c0")
    clouds = [(70, 210, 190), (130, 194, 90), (470, 290, 230), (600, 306, 170)]
    streaks = "".join(slab(x, y, width, 16, 8) for x, y, width in clouds)
    return sky("#1b1950", "#d8608f", 60) + glow + sun + fill(streaks, "#ffb3b0", 0.35)


def arch(x: float, y: float, width: float, height: float) -> str:
    """Path data for a window with a round top."""
    r = width / 2
    return f"M{x - r} {y + height}V{y + r}a{r} {r} 0 0 1 {width} 0V{y + height}Z"


def towers(seed: int, size: float, tone: str) -> str:
    """A battlement with towers on it, repeating every 1,200 px."""
    chance = random.Random(seed)
    merlons = "".join(f"M{x} 286h14v16h-14Z" for x in range(0, 1200, 24))
    body = fill("M0 300H1200V600H0Z" + merlons, tone)
    count = round(9 / size)
    for n in range(count):
        x = 1200 * (n + chance.uniform(0.3, 0.7)) / count
        half, top = size * chance.uniform(18, 30), 300 - size * chance.uniform(50, 125)
        eaves, tip = half + 7 * size, top - 2.3 * half
        body += fill(f"M{x - half} 310V{top - 1}H{x + half}V310Z", tone)
        body += fill(
            f"M{x - eaves} {top}Q{x - 8} {top - half} {x} {tip}Q{x + 8} {top - half} {x + eaves} {top}Z",
            tone,
        )
        body += fill(f"M{x - 1} {tip + 9}v-28l20 5l-18 6v17Z", tone)
        for y in range(round(top + 14 * size), 330, round(40 * size)):
            if chance.random() < 0.6:
                pane = arch(
                    x + chance.uniform(-0.4, 0.4) * half, y, 7 * size, 15 * size
                )
                body += fill(pane, GOLD, 0.7)
    return body


def mist() -> str:
    """Banks of fog in 1,200 x 200, which thicken downwards."""
    banks = [
        (40, [(3, 14), (7, 7)]),
        (85, [(4, 12), (9, 6)]),
        (125, [(2, 10), (11, 5)]),
    ]
    return "".join(
        f'<g opacity="0.13">{land(ridge(base, waves), "#b9b4ff")}</g>'
        for base, waves in banks
    )


def depths() -> str:
    """Darkness that gathers towards the bottom of 8 x 200."""
    return (
        f'<linearGradient id="d" x2="0" y2="1"><stop stop-color="{INK}" stop-opacity="0"/>'
        f'<stop offset="1" stop-color="{INK}" stop-opacity="0.85"/></linearGradient>'
    ) + fill("M0 0H8V200H0Z", "url(#d)")


def tree() -> str:
    """A crooked tree hung with lights, in 220 x 260."""
    bark, leaves = blend(SLATE, NIGHT, 0.45), "#2c6a86"
    grain = line("M104 250q10 -40 0 -80M118 244q2 -30 -2 -44", INK, 1.5, 0.4)
    trunk = solid(
        "M78 262Q104 244 98 196Q94 160 52 128L60 116Q92 134 106 156Q112 120 104 90H122"
        "Q128 126 124 164Q146 150 160 118L171 125Q160 168 127 194Q122 240 146 262Z",
        bark,
        grain + fill(oval(112, 208, 5, 8), INK),
    )
    crown = ""
    for x, y, size, shade in [
        (54, 104, 0.8, 0.3),
        (168, 100, 0.82, 0.3),
        (110, 62, 1.15, 0),
    ]:
        puff = "M-44 26a19 19 0 0 1 -6 -37a24 24 0 0 1 34 -24a25 25 0 0 1 42 6a21 21 0 0 1 26 23a17 17 0 0 1 -10 32q-10 12 -26 4q-16 12 -32 0q-16 8 -28 -4Z"
        tufts = line("M-30 0q5 7 12 2M4 -16q6 7 13 1M14 10q5 7 12 1", INK, 1.6, 0.35)
        crown += moved(
            f"translate({x} {y}) scale({size})",
            solid(puff, blend(leaves, NIGHT, shade), tufts, 9),
        )
    lights = "".join(
        line(f"M{x} {y - drop}V{y}", INK, 1.5)
        + halo(x, y, 24, GOLD, 0.6)
        + solid(oval(x, y, 4.5, 5.5), GOLD, "", 1, 1.2)
        for x, y, drop in [(34, 152, 30), (188, 158, 40), (142, 126, 34)]
    )
    return trunk + lights + crown


def trimmings() -> list[str]:
    """A window, a banner, and four frames of a torch, each in 48 x 80."""
    bars = line("M24 14V66M12 42H36", INK, 2)
    window = solid(arch(24, 9, 34, 60), MIST, "", 2, 1.5)
    window += solid(
        arch(24, 14, 24, 51), ORANGE, halo(24, 54, 40, GOLD) + bars, 0.1, 1.3
    )
    moon = fill(oval(24, 32, 8), GOLD) + fill(oval(28, 29, 7), RED)
    banner = solid(
        "M10 8H38V72L24 60L10 72Z", RED, moon + line("M10 15H38", GOLD, 2), 3, 1.5
    )
    banner += solid(slab(5, 4, 38, 5, 2), GOLD, "", 1, 1.3)
    stand = "".join(
        solid(part, SLATE, "", 2, 1.4)
        for part in (slab(21.5, 46, 5, 34, 1), "M14 40H34L29 50H19Z")
    )
    flames = (
        solid(
            f"M16 40Q11 29 {24 + 5 * lean} {10 + 3 * abs(lean)}Q37 29 32 40Z",
            ORANGE,
            fill(oval(24 - lean, 37, 4, 9), GOLD),
            1,
            1.3,
        )
        for lean in cycle(4)
    )
    return [window, banner, *(flame + stand for flame in flames)]


def relics() -> list[str]:
    """What lies buried: crystals, a bone, a shell and a boulder, each in 40 x 40."""
    pale = "#c9b3a5"
    crystals = halo(20, 20, 20, CYAN, 0.5) + "".join(
        moved(
            f"rotate({turn} 20 30)",
            solid(f"M20 31l-4 -5V{top + 5}l4 -5l4 5V26Z", CYAN, "", 3, 1.1),
        )
        for turn, top in [(-38, 14), (34, 16), (0, 8)]
    )
    bone = solid(
        "M12 18H28a3.5 3.5 0 1 1 4 2a3.5 3.5 0 1 1 -4 2H12a3.5 3.5 0 1 1 -4 -2a3.5 3.5 0 1 1 4 -2Z",
        pale,
        "",
        2,
        1.1,
    )
    whorl = line("M20 20a2 2 0 0 1 4 0a5 5 0 0 1 -10 0a8 8 0 0 1 16 0", INK, 1.3, 0.6)
    boulder = solid("M8 24L12 13L24 9L33 17L31 28L17 31Z", SLATE, "", 4, 1.1)
    return [crystals, bone, solid(oval(20, 20, 10), pale, whorl, 2, 1.1), boulder]


save("platformer/relics.png", sheet([draw(40, 40, each) for each in relics()]))
save("platformer/sky.png", draw(800, 600, night()))
save("platformer/dawn.png", draw(800, 600, dawn()))
save("platformer/hills.png", draw(1200, 600, far_hills()))
save("platformer/forest.png", draw(1200, 600, forest()))
save("platformer/spires.png", draw(1200, 600, towers(2, 0.7, "#7a4390")))
save("platformer/towers.png", draw(1200, 600, towers(5, 1.3, "#3c2a6b")))
save("platformer/mist.png", draw(1200, 200, mist()))
save("platformer/depths.png", draw(8, 200, depths()))
save("platformer/tree.png", draw(220, 260, tree()))
save("platformer/trimmings.png", sheet([draw(48, 80, each) for each in trimmings()]))
