"""The lessons' actors. Balls and crates fill their 100 x 100 pictures exactly."""

import math

from paint import (
    BLUE,
    EARTH,
    GOLD,
    INK,
    MIST,
    ORANGE,
    PINK,
    WHITE,
    blend,
    draw,
    fill,
    line,
    moved,
    oval,
    save,
    slab,
    solid,
)


def face(x: float, y: float, size: float = 1) -> str:
    """Two eyes and a smile."""
    eyes = "".join(
        fill(oval(dx, 0, 4.5, 6), INK)
        + fill(oval(dx - 1.4, -2, 1.7), WHITE)
        + fill(oval(dx * 1.6, 11, 5, 3), PINK, 0.6)
        for dx in (-14, 14)
    )
    return moved(
        f"translate({x} {y}) scale({size})", eyes + line("M-7 11Q0 19 7 11", INK, 3)
    )


def star() -> str:
    """The outline of a five-pointed star, 120 pixels across."""
    corners = [(n * math.tau / 10, 25 if n % 2 else 59) for n in range(10)]
    return (
        "M"
        + "L".join(f"{60 + r * math.sin(t)} {63 - r * math.cos(t)}" for t, r in corners)
        + "Z"
    )


ball, box = oval(50, 50, 48), slab(2, 2, 96, 96, 2)
wood, fur = blend(EARTH, ORANGE, 0.5), blend(ORANGE, WHITE, 0.25)
panels = fill("M50 0Q8 50 50 100H0V0ZM50 0Q92 50 50 100H100V0Z", PINK) + line(
    "M50 0Q8 50 50 100Q92 50 50 0"
)
planks = (
    fill("M15 15H85V85H15Z", EARTH)
    + line("M15 15H85V85H15ZM32 15V85M50 15V85M68 15V85")
    + solid("M16 74L74 16H84V26L26 84H16Z", wood, depth=3, outline=1.5)
)
nails = "".join(fill(oval(x, y, 2), INK) for x in (9, 91) for y in (9, 91))

dog = (
    line("M18 42Q5 36 6 20", INK, 11)
    + line("M18 42Q5 36 6 20", fur, 7)
    + solid(slab(26, 54, 11, 24, 5) + slab(58, 54, 11, 24, 5), EARTH)
    + solid(
        "M30 34H66V72Q66 78 58 78Q50 78 50 72V64H28V72Q28 78 20 78Q13 78 13 72V50Q13 34 30 34Z",
        fur,
        fill(oval(34, 38, 12, 11), EARTH),
        5,
    )
    + solid(slab(52, 42, 28, 10, 5), BLUE)
    + solid("M78 42h9v8a4.5 4.5 0 0 1 -9 0Z", PINK, depth=2, outline=1.5)
    + solid(
        "M48 24Q48 2 68 2Q84 2 86 20Q97 21 96 32Q95 45 72 45Q48 46 48 24Z",
        fur,
        fill(oval(87, 36, 17, 14), WHITE),
        4,
    )
    + solid("M58 4Q42 4 42 28Q42 40 50 38Q60 34 62 10Z", EARTH)
    + fill(oval(74, 19, 3.3, 4.3), INK)
    + fill(oval(73, 17.5, 1.2), WHITE)
    + fill(oval(94, 26, 5, 4), INK)
    + line("M76 34Q82 40 91 37")
)
cat = (
    line("M50 72Q76 72 72 44", INK, 12)
    + line("M50 72Q76 72 72 44", MIST, 8)
    + solid(
        "M20 40H44Q58 56 54 78H10Q6 56 20 40Z",
        MIST,
        fill(oval(32, 58, 10, 14), WHITE) + line("M24 68V78M40 68V78M32 64V78"),
        5,
    )
    + solid(
        "M8 2.5L23 11H41L56 2.5L58 28Q58 48 32 48Q6 48 6 28Z",
        MIST,
        fill("M11 8L19 13L11 19ZM53 8L45 13L53 19Z", PINK)
        + line("M27 11v6M32 11v8M37 11v6", INK, 2, 0.4),
    )
    + "".join(
        fill(oval(x, 28, 3.4, 4.6), INK) + fill(oval(x - 1, 26.5, 1.3), WHITE)
        for x in (21, 43)
    )
    + fill("M29 32H35L32 36Z", PINK)
    + line(
        "M26 38Q30 41 32 36Q34 41 38 38M1 32L13 34M2 40L13 38M63 32L51 34M62 40L51 38",
        INK,
        1.5,
    )
)
moon = "M88 9A58 58 0 1 0 117 72A42 42 0 1 1 88 9Z"

save("lessons/round.png", draw(100, 100, solid(ball, BLUE, face(50, 48), 9)))
save("lessons/square.png", draw(100, 100, solid(box, BLUE, face(50, 48), 7)))
save("lessons/ball.png", draw(100, 100, solid(ball, WHITE, panels, 9)))
save("lessons/crate.png", draw(100, 100, solid(box, wood, planks + nails)))
save("lessons/dog.png", draw(100, 80, dog))
save("lessons/cat.png", draw(80, 80, cat))
save("lessons/star.png", draw(120, 120, solid(star(), GOLD, face(60, 58, 0.75), 5)))
save("lessons/moon.png", draw(120, 120, solid(moon, MIST, face(28, 68, 0.7), 6)))
