"""The games' lettering: capitals as pen strokes, for titles and for the font."""

from paint import INK, WHITE, blend, draw, line, moved
from PIL import Image

PEN = 13
HEIGHT = 60
GAP = 21
RING = "M12 0H24Q36 0 36 12V48Q36 60 24 60H12Q0 60 0 48V12Q0 0 12 0Z"
BOWL = "M0 60V0H24Q36 0 36 12V23Q36 35 24 35H0"

# Each character's width, and the path of the pen's centre.
STROKES = {
    " ": (10, ""),
    "A": (36, "M0 60V16Q0 0 16 0H20Q36 0 36 16V60M0 37H36"),
    "B": (
        36,
        "M0 0H22Q34 0 34 12V17Q34 29 20 29Q36 29 36 42V48Q36 60 24 60H0ZM0 29H20",
    ),
    "C": (34, "M34 0H13Q0 0 0 13V47Q0 60 13 60H34"),
    "D": (36, "M0 0H18Q36 0 36 18V42Q36 60 18 60H0Z"),
    "E": (32, "M32 0H0V60H32M0 29H25"),
    "F": (31, "M31 0H0V60M0 31H24"),
    "G": (36, "M32 0H13Q0 0 0 13V47Q0 60 13 60H36V31H21"),
    "H": (36, "M0 0V60M36 0V60M0 30H36"),
    "I": (0, "M0 0V60"),
    "J": (30, "M30 0V48Q30 60 18 60H12Q0 60 0 48"),
    "K": (35, "M0 0V60M33 0L12 30L35 60M0 30H12"),
    "L": (29, "M0 0V60H29"),
    "M": (48, "M0 60V0L24 36L48 0V60"),
    "N": (37, "M0 60V0L37 60V0"),
    "O": (36, RING),
    "P": (35, BOWL),
    "Q": (37, RING + "M21 46L38 68"),
    "R": (36, BOWL + "M19 35L36 60"),
    "S": (35, "M32 0H12Q0 0 0 12V17Q0 29 12 29H23Q35 29 35 41V48Q35 60 23 60H1"),
    "T": (36, "M0 0H36M18 0V60"),
    "U": (36, "M0 0V47Q0 60 13 60H23Q36 60 36 47V0"),
    "V": (38, "M0 0L19 60L38 0"),
    "W": (56, "M0 0L11 60L28 18L45 60L56 0"),
    "X": (36, "M0 0L36 60M36 0L0 60"),
    "Y": (36, "M0 0L18 33L36 0M18 33V60"),
    "Z": (35, "M0 0H35L0 60H35"),
    "0": (36, RING),
    "1": (36, "M4 11L20 0V60M4 60H34"),
    "2": (36, "M2 0H24Q36 0 36 12V18Q36 30 24 30H12Q0 30 0 42V60H36"),
    "3": (
        36,
        "M1 0H23Q35 0 35 12V17Q35 29 22 29H10M22 29Q36 29 36 42V48Q36 60 24 60H1",
    ),
    "4": (36, "M0 0V26Q0 38 12 38H35M35 0V60"),
    "5": (36, "M33 0H1V27H24Q36 27 36 39V48Q36 60 24 60H1"),
    "6": (36, "M30 0H12Q0 0 0 12V48Q0 60 12 60H24Q36 60 36 48V39Q36 27 24 27H0"),
    "7": (36, "M0 0H36L12 60"),
    "8": (36, RING + "M0 29H36"),
    "9": (36, "M6 60H24Q36 60 36 48V12Q36 0 24 0H12Q0 0 0 12V21Q0 33 12 33H36"),
    ".": (0, "M0 59V60"),
    ",": (3, "M3 57L0 69"),
    ":": (0, "M0 20V21M0 53V54"),
    ";": (3, "M3 20V21M3 55L0 67"),
    "!": (0, "M0 0V36M0 59V60"),
    "?": (30, "M0 0H18Q30 0 30 12V16Q30 28 13 30V37M13 59V60"),
    "'": (0, "M0 0V14"),
    "-": (20, "M0 33H20"),
    "+": (32, "M0 32H32M16 16V48"),
    "=": (30, "M0 21H30M0 43H30"),
    "/": (22, "M0 62L22 -2"),
    "%": (40, "M4 60L36 0M2 4V13M38 47V56"),
    "(": (11, "M11 -4Q-10 30 11 64"),
    ")": (11, "M0 -4Q21 30 0 64"),
    "<": (24, "M24 12L0 32L24 52"),
    ">": (24, "M0 12L24 32L0 52"),
    "\N{MIDDLE DOT}": (0, "M0 31V32"),
    "\N{MULTIPLICATION SIGN}": (26, "M0 19L26 45M26 19L0 45"),
}


def logo(word: str, top: str, bottom: str) -> Image.Image:
    """A title in raised, slanted capitals that fade from `top` to `bottom`."""
    lefts = [0]
    for letter in word:
        lefts.append(lefts[-1] + STROKES[letter][0] + GAP + 4)

    def layer(colour: str, width: float, dx: float = 0, dy: float = 0) -> str:
        return "".join(
            moved(f"translate({x + dx} {dy})", line(STROKES[c][1], colour, width))
            for x, c in zip(lefts, word, strict=False)
        )

    face = (
        f'<linearGradient id="face" gradientUnits="userSpaceOnUse" x2="0" y2="{HEIGHT}">'
        f'<stop stop-color="{top}"/><stop offset="1" stop-color="{bottom}"/>'
        "</linearGradient>"
    )
    body = "".join(
        [layer(INK, 28, depth / 2, depth) for depth in (0, 4, 8)]
        + [layer(blend(bottom, INK, 0.5), 19, d / 2, d) for d in range(9)]
        + [layer(blend(top, WHITE, 0.8), 19), layer("url(#face)", 17, 0.6, 1)]
    )
    slanted = moved("scale(1.2) translate(26 16) skewX(-8)", body)
    return draw(round(1.2 * (lefts[-1] + 22)), 120, face + slanted)
