"""The ship, the rocks, the pick-ups and the sky behind them."""

import math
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
from PIL import Image


def ship(length: float, wag: float) -> Image.Image:
    """104 x 48: the flame has the left 40 pixels, and the hull fills the rest."""
    body = ""
    for colour, size in [(RED, 1), (ORANGE, 0.82), (GOLD, 0.6), (WHITE, 0.33)]:
        tip, half = 40 - length * size, 3 + 8 * size
        body += fill(
            f"M42 {24 - half * 0.6}C32 {24 - half * 1.5} {tip + 12} {24 - half / 2} {tip} {24 + wag * size}"
            f"C{tip + 12} {24 + half / 2} 32 {24 + half * 1.5} 42 {24 + half * 0.6}Z",
            colour,
        )
    stripes = (
        fill("M88 0H104V48H88Q93 24 88 0Z", RED)
        + line("M88 0Q93 24 88 48", INK, 1.5)
        + fill("M53 0h4v48h-4Z", RED)
    )
    body += solid("M42 16L50 18V30L42 32Z", SLATE, depth=3)
    body += solid("M43 2.5Q60 1 72 14H51Z", RED, depth=3)
    body += solid("M43 45.5Q60 47 72 34H51Z", RED, depth=3)
    body += solid("M48 15C64 5 92 7 102 24C92 41 64 43 48 33Z", WHITE, stripes, 6)
    body += solid(oval(74, 23, 7.5), CYAN, fill(oval(71.5, 20.5, 2.2), WHITE), 4)
    return draw(104, 48, body)


def crater(x: float, y: float, radius: float, colour: str) -> str:
    """A pit, whose far wall catches the light."""
    return (
        fill(oval(x + 0.7, y + 1.2, radius + 0.5), blend(colour, WHITE, 0.35))
        + fill(oval(x, y, radius), blend(colour, INK, 0.48))
        + fill(
            oval(x + radius / 6, y + radius / 4, radius * 0.72),
            blend(colour, INK, 0.28),
        )
    )


def rock(seed: int, colour: str, veins: str = "", zoom: int = 1) -> Image.Image:
    """64 x 64, and round enough that a circle of radius 32 is a fair hitbox."""
    rng = random.Random(seed)
    corners = []
    for n in range(13):
        turn = (n + rng.uniform(-0.25, 0.25)) * math.tau / 13
        reach = rng.choice([30, 30, 29.5, 26.5])
        corners.append(f"{32 + reach * math.cos(turn)} {32 + reach * math.sin(turn)}")
    pits = [
        (22, 22, 7.5),
        (43, 37, 6),
        (25, 45, 4),
        (41, 16, 3),
        (10, 36, 2.5),
        (33, 33, 1.5),
        (54, 26, 2),
        (38, 53, 2.2),
    ]
    marks = "".join(crater(x, y, r, colour) for x, y, r in pits[3 if veins else 0 :])
    outline = f"M{'L'.join(corners)}Z"
    return draw(
        64,
        64,
        solid(outline, colour, marks + veins, 7 / zoom**0.5, 2 / zoom**0.5),
        zoom,
    )


def gem(colour: str) -> str:
    """A cut stone, 20 pixels square."""
    facets = fill("M6 8L10 2L14 8Z", WHITE, 0.7) + line(
        "M2 8H18M6 8L10 18L14 8", WHITE, 0.8, 0.7
    )
    return solid("M6 3H14L18 8L10 18L2 8Z", colour, facets, 2, 1.5)


def badge(colour: str, icon: str) -> Image.Image:
    """A glowing pick-up."""
    return draw(
        56,
        56,
        halo(28, 28, 28, colour)
        + solid(oval(28, 28, 14), colour)
        + line(icon, INK, 3)
        + fill(icon, WHITE),
    )


def saucer(blink: int) -> Image.Image:
    """A flying saucer whose lamps chase each other."""
    lamps = "".join(
        fill(
            oval(12 + 10 * n, 30 - abs(n - 2) ** 2 * 0.6, 2.4),
            GOLD if n % 2 == blink else INK,
        )
        for n in range(5)
    )
    pilot = solid(
        oval(32, 18, 8, 9),
        LIME,
        fill(oval(30, 15, 3.6), WHITE) + fill(oval(29, 15, 1.9), INK),
        2,
        1,
    )
    return draw(
        64,
        44,
        solid(oval(32, 35, 13, 6), SLATE)
        + solid(oval(32, 18, 16, 15), blend(CYAN, INK, 0.4), pilot)
        + solid("M2 28Q10 19 32 22Q54 19 62 28Q58 37 32 37Q6 37 2 28Z", VIOLET, lamps),
    )


def comet() -> Image.Image:
    """A ball of ice flying right, its head 28 pixels from the right edge."""
    tail = "".join(
        fill(
            f"M132 {28 - half}Q90 {28 - half} {tip} 28Q90 {28 + half} 132 {28 + half}Z",
            colour,
            opacity,
        )
        for half, tip, colour, opacity in [
            (18, 0, BLUE, 0.4),
            (13, 35, CYAN, 0.55),
            (7, 70, WHITE, 0.8),
        ]
    )
    ice = blend(CYAN, WHITE, 0.5)
    head = solid(
        "M118 22L127 14L139 15L147 25L144 37L133 43L121 38Z",
        ice,
        crater(129, 24, 3.5, ice) + crater(137, 33, 2.5, ice),
    )
    return draw(160, 56, tail + halo(132, 28, 28, CYAN) + head)


def mine(lit: bool) -> Image.Image:
    """A spiked ball with a blinking lamp."""
    spikes = "".join(
        moved(f"rotate({45 * n} 28 28)", solid("M23 14L28 3L33 14Z", MIST, "", 2, 1.5))
        for n in range(8)
    )
    lamp = solid(oval(28, 28, 6.5), GOLD if lit else SLATE, "", 2, 1.5)
    band = line(oval(28, 28, 12), INK, 1.5, 0.4)
    glow = halo(28, 28, 22, GOLD, 0.8) if lit else ""
    return draw(56, 56, spikes + solid(oval(28, 28, 17), RED, band, 5) + lamp + glow)


def titan(angry: bool, roaring: bool) -> Image.Image:
    """260 x 260: a living rock that faces left. Anger opens seams of lava."""
    stone, fire = ("#8a5f78", GOLD) if angry else ("#77678f", CYAN)
    seams = "M150 8L158 44L186 62L192 100L226 116L254 110M186 62L214 50M192 100L176 138L196 176L184 214L200 240M196 176L236 184M184 214L140 226"
    pits = [(120, 34, 11), (220, 84, 9), (222, 148, 15), (160, 182, 9), (108, 230, 8)]
    marks = "".join(crater(x, y, r, stone) for x, y, r in pits) + line(seams, INK, 6)
    if angry:
        marks += line(seams, RED, 14, 0.35) + line(seams, ORANGE, 4)
    for eye, brow, x in [
        ("M26 84L62 102Q56 120 40 118Q24 112 26 84Z", "M18 66L72 92L66 104L16 80Z", 42),
        (
            "M148 80L92 102Q98 126 122 123Q148 116 148 80Z",
            "M160 58L82 90L88 104L160 76Z",
            114,
        ),
    ]:
        pupil = fill(oval(x, 106, 5, 10), INK) + fill(oval(x - 2, 104, 2), WHITE)
        marks += halo(x + 4, 106, 44, fire, 0.6) + solid(eye, fire, pupil, 3)
        marks += solid(brow, blend(stone, WHITE, 0.2))
    jaw = 212 if roaring else 180
    teeth = "".join(
        solid(f"M{x} 140L{x + 11} 168L{x + 22} 140Z", WHITE, "", 3, 1.5)
        + solid(
            f"M{x + 13} {jaw + 6}L{x + 24} {jaw - 18}L{x + 35} {jaw + 6}Z",
            WHITE,
            "",
            3,
            1.5,
        )
        for x in (28, 56, 84, 112)
    )
    throat = halo(84, 182, 70, ORANGE) + halo(84, 182, 34, GOLD) if roaring else ""
    mouth = f"M26 152L70 146L122 150L144 168L124 {jaw - 2}L74 {jaw}L40 {jaw - 8}Z"
    marks += solid(mouth, "#3a1230", throat + teeth, 1, 2.5)
    outline = "M6 112L16 66L46 44L52 14L84 24L118 5L160 12L184 6L202 38L236 58L240 92L256 122L244 156L246 190L214 214L200 246L160 244L124 256L84 240L54 238L36 206L12 180L16 146Z"
    return draw(260, 260, solid(outline, stone, marks, 16, 3))


def nebula() -> Image.Image:
    """Banks of white cloud to be tinted. The side edges match, so it can scroll."""
    rng = random.Random(7)
    body = ""
    for middle, opacity in [(430, 0.075), (110, 0.045)]:
        for half in (160, 118, 80, 48, 20):
            edges = []
            for side in (-1, 1):
                a, b = rng.uniform(0, 6), rng.uniform(0, 6)
                turns = [(x, x * math.tau / 800) for x in range(0, 801, 5)][::side]
                edges += [
                    f"{x} {middle + side * half + 55 * math.sin(t + middle / 200) + 16 * math.sin(2 * t + a) + 7 * math.sin(5 * t + b)}"
                    for x, t in turns
                ]
            body += fill(f"M{'L'.join(edges)}Z", "#fff", opacity)
    for _ in range(220):
        star = oval(rng.uniform(2, 798), rng.uniform(0, 600), rng.uniform(0.6, 1.3))
        body += fill(star, "#fff", rng.uniform(0.4, 1))
    return draw(800, 600, body)


def giant() -> Image.Image:
    """A ringed planet, dim so that nobody mistakes it for something to dodge."""
    dusk, ring = blend(VIOLET, INK, 0.62), blend(PINK, INK, 0.62)
    bands = "".join(
        line(f"M70 {y}Q160 {y + 26} 250 {y}", ring, w, 0.7)
        for y, w in [(40, 7), (62, 13), (88, 5), (128, 10)]
    )
    ball = oval(160, 100, 76)
    globe = f'<clipPath id="ball"><path d="{ball}"/></clipPath><g clip-path="url(#ball)">{fill(ball, dusk)}{bands}{line(oval(135, 72, 112), INK, 56, 0.4)}</g>'

    def rings(sweep: int) -> str:
        return "".join(
            line(f"M{160 - r} 100A{r} {r / 4.5} 0 0 {sweep} {160 + r} 100", c, w)
            for r, w, c in [(146, 4, dusk), (122, 9, ring)]
        )

    return draw(320, 200, moved("rotate(-16 160 100)", rings(1) + globe + rings(0)))


def home() -> Image.Image:
    """The blue planet at the end of the journey."""
    land = fill(
        "M30 70Q60 30 95 42Q108 60 88 70Q98 92 76 98Q92 120 78 146Q58 136 56 110Q30 100 30 70ZM120 60Q150 44 175 80Q180 112 160 116Q158 146 136 150Q122 132 128 112Q104 104 114 86Q130 78 120 60Z",
        GREEN,
    )
    clouds = line(
        "M48 60h30M62 68h26M118 126h34M108 134h24M132 72h22M44 122h14", WHITE, 6, 0.85
    )
    return draw(
        200,
        200,
        halo(100, 100, 100, CYAN)
        + fill(oval(100, 100, 80), CYAN, 0.18)
        + solid(oval(100, 100, 72), BLUE, land + clouds, 12, 1),
        2,
    )


STONE = "#b0a3bd"
ore = "".join(
    moved(t, gem(GOLD))
    for t in [
        "translate(14 8) rotate(-15) scale(1.2)",
        "translate(38 25) rotate(25)",
        "translate(12 38) rotate(-20) scale(0.85)",
    ]
)
cracks = line(
    "M4 22L18 26L26 18L34 28L30 40L40 46M34 28L48 24L60 32M30 40L18 48L16 58M26 18L28 4",
    INK,
    3.4,
)
cracks += cracks.replace(INK, ORANGE).replace("3.4", "1.5")
frames = [ship(39, 0), ship(31, 2), ship(36, -1), ship(28, -2)]

save("ship.png", frames[0])
save("asteroid.png", rock(3, STONE))
save("asteroids/ship.png", sheet(frames))
save("asteroids/ore.png", rock(5, "#a8765a", ore))
save("asteroids/boulder.png", rock(11, "#77678f", cracks, zoom=2))
save(
    "asteroids/chip.png",
    draw(12, 12, solid("M2 4L7 2L10 6L7 10L3 9Z", STONE, "", 2, 1)),
)
save("asteroids/comet.png", comet())
save("asteroids/saucer.png", sheet([saucer(0), saucer(1)]))
save(
    "asteroids/shot.png",
    draw(
        36,
        14,
        fill(slab(0, 1, 36, 12, 6), CYAN, 0.22)
        + fill("M2 7L29 3A4 4 0 0 1 29 11Z", CYAN)
        + line("M20 7H30", WHITE, 3.5),
    ),
)
save(
    "asteroids/plasma.png",
    draw(
        32,
        32,
        halo(16, 16, 16, PINK)
        + fill(oval(16, 16, 7), PINK)
        + fill(oval(16, 16, 4), WHITE),
    ),
)
save(
    "asteroids/gem.png",
    draw(36, 36, halo(18, 18, 18, GOLD, 0.6) + moved("translate(8 8)", gem(GOLD))),
)
save("asteroids/gun.png", badge(ORANGE, "M31 18L21 30H27L25 38L35 26H29Z"))
save("asteroids/shield.png", badge(BLUE, "M28 19L36 22Q36 33 28 37Q20 33 20 22Z"))
save("asteroids/life.png", badge(GREEN, "M25 20h6v5h5v6h-5v5h-6v-5h-5v-6h5Z"))
save("asteroids/mine.png", sheet([mine(False), mine(True)]))
save(
    "asteroids/titan.png",
    sheet([titan(angry, roar) for angry in (False, True) for roar in (False, True)]),
)
save("asteroids/nebula.png", nebula())
save("asteroids/giant.png", giant())
save("asteroids/home.png", home())
save("asteroids/logo.png", logo("ASTEROIDS", GOLD, RED))
