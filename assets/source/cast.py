"""Characters and things that appear in more than one game, as SVG elements."""

import math
import random

from paint import (
    GOLD,
    INK,
    ORANGE,
    PINK,
    VIOLET,
    WHITE,
    blend,
    fill,
    line,
    moved,
    oval,
    solid,
)


def cycle(frames: int) -> list[float]:
    """One swing of a sine, as evenly spaced frames."""
    return [math.sin(math.tau * n / frames) for n in range(frames)]


def ghost(
    sway: float = 0, lean: float = 0, stretch: float = 1, eyes: str = "open"
) -> str:
    """Duszek, looking right, in 56 x 56 with his hem at y = 52.

    `eyes` are `open`, `shut`, `hurt` or `away`, which shows him from behind.
    """
    hem = "".join(f"q-4 {7 + 2.5 * sway * (-1) ** n} -8 0" for n in range(4))
    face = fill(oval(21, 33, 3, 2) + oval(41, 33, 2.5, 2), PINK, 0.6)
    if eyes == "open":
        face += fill(oval(26, 26, 2.7, 4) + oval(37, 26, 2.5, 4), INK)
        face += fill(oval(25.4, 24.4, 1.1) + oval(36.4, 24.4, 1.1), WHITE)
    elif eyes == "shut":
        face += line("M23 27q3 -4 6 0M34 27q3 -4 6 0", INK, 1.8)
    else:
        face += line("M23 23l5 3l-5 3M40 23l-5 3l5 3", INK, 1.8)
    calm = stretch == 1 and eyes != "hurt"
    face += (
        line("M29 33q2.5 3 5 0", INK, 1.6)
        if calm
        else fill(oval(31.5, 35, 2.2, 2.8), INK)
    )
    tuft = f"M12 47V28Q12 14 23 11Q23 7 {18 + sway} 5Q27 4 31 10Q44 12 44 28V47{hem}Z"
    lift = 37 - 60 * max(stretch - 1, 0) + sway
    body = solid(oval(45, lift, 3.5, 3), WHITE, "", 2, 1.6)
    body += solid(tuft, WHITE, "" if eyes == "away" else face, 4, 1.8)
    body += solid(oval(12, lift, 3.8, 3.2), WHITE, "", 2, 1.4)
    return moved(
        f"translate(28 51) skewX({-lean}) scale({1 / stretch} {stretch}) translate(-28 -51)",
        body,
    )


def bat(flap: float) -> str:
    """A bat in 64 x 44, its wings raised by `flap`, from -1 to 1."""
    skin = blend(VIOLET, INK, 0.2)
    ribs = line("M24 22L15 14L13 27M15 14L20 29", INK, 1, 0.4)
    wing = solid(
        "M26 20Q16 8 4 17Q8 21 7 27Q11 24 14 28Q18 25 21 30L27 27Z", skin, ribs, 2, 1.6
    )
    wing = moved(f"rotate({32 * flap} 27 23)", wing)
    face = fill("M24 19l7 3q-1 4 -4 3t-3 -6M40 19l-7 3q1 4 4 3t3 -6", GOLD)
    face += fill(oval(28.3, 23, 1.1) + oval(35.7, 23, 1.1), INK)
    face += line("M28 28h8", INK, 1.2) + fill(
        "M28 28l1.5 4l1.5 -4M33 28l1.5 4l1.5 -4", WHITE
    )
    body = solid(
        "M22 23L22 7L29 13H35L42 7V23Q42 35 32 35T22 23Z", VIOLET, face, 3, 1.7
    )
    return wing + moved("translate(64 0) scale(-1 1)", wing) + body


def star(x: float, y: float, outer: float, inner: float) -> str:
    """Path data for a star of five points."""
    turns = [(math.tau * n / 10, inner if n % 2 else outer) for n in range(10)]
    return (
        "M"
        + "L".join(
            f"{x + r * math.sin(a):.2f} {y - r * math.cos(a):.2f}" for a, r in turns
        )
        + "Z"
    )


def coin(turn_deg: float) -> str:
    """A spinning coin in 28 x 28."""
    width = max(abs(math.cos(math.radians(turn_deg))), 0.18)
    stamp = line(oval(0, 0, 7.8), ORANGE, 1.3) + fill(star(0, 0.3, 6, 2.7), ORANGE)
    disc = solid(
        oval(0, 0, 11 * width, 11), GOLD, moved(f"scale({width} 1)", stamp), 2.5, 1.6
    )
    return moved("translate(14 14)", disc)


def sky(top: str, bottom: str, stars: int) -> str:
    """An 800 x 600 gradient, with stars that thin out towards the ground."""
    chance = random.Random(stars)
    body = (
        f'<linearGradient id="sky" x2="0" y2="1"><stop stop-color="{top}"/>'
        f'<stop offset="1" stop-color="{bottom}"/></linearGradient>'
    ) + fill("M0 0H800V600H0Z", "url(#sky)")
    for _ in range(stars):
        spot = oval(
            chance.uniform(0, 800),
            520 * chance.random() ** 1.5,
            chance.uniform(0.6, 1.6),
        )
        body += fill(spot, WHITE, chance.uniform(0.25, 0.9))
    return body
