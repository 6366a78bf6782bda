"""The rivals' scene as a level: translucent discs that drift about an 800 x 600 view."""

import math
import random
import struct
import zlib
from pathlib import Path

WIDTH, HEIGHT = 800, 600
COLOURS = [(255, 80, 80), (80, 255, 80), (80, 120, 255), (255, 220, 60)]


def disc(size: int, colour: tuple[int, int, int]) -> bytes:
    """A PNG file."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    def pixel(x: int, y: int) -> bytes:
        return bytes([*colour, 200 if math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) <= size / 2 else 0])

    rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(size)) for y in range(size))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def write(count: int, size: int, folder: Path) -> Path:
    """Writes the level and its pictures, and returns the level."""
    for look, colour in enumerate(COLOURS):
        (folder / f"{look}.png").write_bytes(disc(size, colour))
    sprites = "".join(f'"disc{look}": (image: "{look}.png", behaviors: [Wrap]),\n' for look in range(len(COLOURS)))
    between, radius = random.Random(1).uniform, size / 2
    place = "".join(
        f'(sprite: "disc{index % len(COLOURS)}", '
        f"at: ({between(radius, WIDTH - radius):.1f}, {between(radius, HEIGHT - radius):.1f}), "
        f"velocity: ({between(-120, 120):.1f}, {between(-120, 120):.1f})),\n"
        for index in range(count)
    )
    # Discs wrap once wholly past the bounds, so these keep all of every disc on screen, as the rivals' bouncing does.
    camera = f"(bounds: ({size}, {size}, {WIDTH - 2 * size}, {HEIGHT - 2 * size}))"
    level = folder / "mark.ron"
    level.write_text(f"Level(filter: Pixelated, camera: {camera}, sprites: {{\n{sprites}}},\nplace: [\n{place}])\n")
    return level
