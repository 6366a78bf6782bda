"""The palette, and the way from SVG to the PNG files that games load."""

import io
import zlib
from collections.abc import Sequence
from pathlib import Path

import oxipng
import resvg_py
from PIL import Image

SOURCE = Path(__file__).resolve().parent
ASSETS = SOURCE.parent

INK, NIGHT, SLATE, MIST, WHITE = "#141428", "#1e1f45", "#4a5185", "#aab4e0", "#f4f6ff"
CYAN, BLUE, VIOLET, PINK, RED = "#4de1ff", "#3a86ff", "#9b5de5", "#ff5d9e", "#ff4d5e"
ORANGE, GOLD, LIME, GREEN, EARTH = "#ff9f43", "#ffd84d", "#9be564", "#2fbf71", "#8a5a44"


def blend(colour: str, towards: str, amount: float) -> str:
    """A shade between two `#rrggbb` colours."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(towards[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


def oval(x: float, y: float, rx: float, ry: float | None = None) -> str:
    """Path data for a circle or an ellipse."""
    arc = f"a{rx} {ry or rx} 0 1 0"
    return f"M{x - rx} {y}{arc} {2 * rx} 0{arc} {-2 * rx} 0Z"


def slab(x: float, y: float, width: float, height: float, radius: float) -> str:
    """Path data for a rectangle with round corners."""
    r, across, down = radius, width - 2 * radius, height - 2 * radius
    arc = f"a{r} {r} 0 0 1"
    return (
        f"M{x + r} {y}h{across}{arc} {r} {r}v{down}{arc} {-r} {r}"
        f"h{-across}{arc} {-r} {-r}v{-down}{arc} {r} {-r}Z"
    )


def fill(path: str, colour: str, opacity: float = 1) -> str:
    """A flat patch of colour."""
    return f'<path d="{path}" fill="{colour}" opacity="{opacity}"/>'


def line(path: str, colour: str = INK, width: float = 2, opacity: float = 1) -> str:
    """A stroke along a path."""
    return (
        f'<path d="{path}" fill="none" stroke="{colour}"'
        f' stroke-width="{width}" opacity="{opacity}"/>'
    )


def solid(
    path: str, colour: str, marks: str = "", depth: float = 4, outline: float = 2
) -> str:
    """A shape in the house style: outlined, rim-lit and shaded `depth` pixels deep.

    `marks` are drawn on its surface, clipped to it.
    """
    name = f"s{zlib.crc32(f'{path}{depth}'.encode())}"

    def edge(shift: float, tint: str, opacity: float) -> str:
        mask = f"{name}{tint[1:]}"
        return (
            f'<mask id="{mask}">{fill(path, "#fff")}<path d="{path}"'
            f' transform="translate({shift * 0.6} {shift})"/></mask>'
            f'<g mask="url(#{mask})">{fill(path, tint, opacity)}</g>'
        )

    return (
        f"{line(path, INK, 2 * outline)}{fill(path, colour)}"
        f'<clipPath id="{name}"><path d="{path}"/></clipPath>'
        f'<g clip-path="url(#{name})">{marks}</g>'
        f"{edge(-depth, '#2a1f6b', 0.33)}{edge(depth * 0.45, WHITE, 0.5)}"
    )


def halo(x: float, y: float, radius: float, colour: str, opacity: float = 1) -> str:
    """A round light that fades to nothing at `radius`."""
    name = f"h{colour[1:]}"
    stops = "".join(
        f'<stop offset="{n / 8}" stop-color="{colour}"'
        f' stop-opacity="{(1 - (n / 8) ** 1.5) ** 3}"/>'
        for n in range(9)
    )
    gradient = f'<radialGradient id="{name}">{stops}</radialGradient>'
    return gradient + fill(oval(x, y, radius), f"url(#{name})", opacity)


def moved(transform: str, body: str) -> str:
    """Elements under an SVG transform."""
    return f'<g transform="{transform}">{body}</g>'


def render(document: str) -> Image.Image:
    """A whole SVG document as pixels."""
    png = resvg_py.svg_to_bytes(svg_string=document, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")


def draw(width: int, height: int, body: str, zoom: int = 1) -> Image.Image:
    """SVG elements as pixels, with round joins and ends."""
    return render(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' width="{width * zoom}" height="{height * zoom}"'
        f' stroke-linejoin="round" stroke-linecap="round">{body}</svg>'
    )


def sheet(frames: Sequence[Image.Image], columns: int | None = None) -> Image.Image:
    """Frames of one size in a grid: one row, unless `columns` says otherwise."""
    width, height = frames[0].size
    columns = columns or len(frames)
    grid = Image.new("RGBA", (width * columns, height * -(-len(frames) // columns)))
    for index, frame in enumerate(frames):
        grid.paste(frame, (index % columns * width, index // columns * height))
    return grid


def save(name: str, picture: Image.Image) -> None:
    """Writes assets/`name` as a small PNG."""
    path = ASSETS / name
    path.parent.mkdir(parents=True, exist_ok=True)
    png = io.BytesIO()
    picture.save(png, "PNG")
    path.write_bytes(oxipng.optimize_from_memory(png.getvalue()))
