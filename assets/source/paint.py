"""The palette, and the way from SVG to the PNG files that games load."""

import io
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
