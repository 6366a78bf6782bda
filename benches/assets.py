#!/usr/bin/env python3
"""Time loading each kind of asset, drawing large maps, `fit`, `pack` and GIFs, on inputs made from a seed."""

import base64
import math
import os
import random
import struct
import subprocess
import sys
import tempfile
import zlib
from array import array
from collections.abc import Callable
from functools import partial
from pathlib import Path

from common import ROOT, bench, build, heading, parser, row, run, typical

RNG = random.Random(6)
COLORS = [RNG.randbytes(3) + b"\xff" for _ in range(64)]
CLEAR = bytes(4)
TILE = 16


def art(side: int) -> list[bytes]:
    """The rows of a lumpy blob of 64 colours in no pattern, which compresses worse than real art does."""
    rows = []
    for y in range(side):
        height = 2 * (y + 0.5) / side - 1
        half = int(side / 2 * math.sqrt(1 - height**2) * (0.8 + 0.2 * math.sin(9 * height)))
        left = side // 2 - half
        rows.append(CLEAR * left + b"".join(RNG.choices(COLORS, k=2 * half)) + CLEAR * (side - left - 2 * half))
    return rows


def write_png(path: Path, side: int) -> None:
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    data = b"IDAT" + zlib.compress(b"".join(b"\0" + line for line in art(side)), 1)
    chunks = (struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in (header, data, b"IEND"))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def showing(images: list[str]) -> str:
    sprites = (f'"{number}": (image: "{image}", collider: Box())' for number, image in enumerate(images))
    return f"(sprites: {{{', '.join(sprites)}}})"


# Each of these writes its files to a folder, and returns a level that uses them.


def picture(ending: str, folder: Path, pixels: int) -> str:
    write_png(folder / "a.png", math.isqrt(pixels))
    if ending != "png":
        run("convert", folder / "a.png", folder / f"a.{ending}")
    return showing([f"a.{ending}"])


def pictures(folder: Path, count: int) -> str:
    for number in range(count):
        write_png(folder / f"{number}.png", 128)
    return showing([f"{number}.png" for number in range(count)])


def svg(folder: Path, count: int) -> str:
    curves = (" ".join(str(RNG.randrange(-40, 40)) for _ in range(6)) for _ in range(count))
    paths = (f'<path d="M{RNG.randrange(512)} {RNG.randrange(512)}c{curve}z" fill="#f808"/>' for curve in curves)
    (folder / "a.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="512" height="512">{"".join(paths)}</svg>')
    return showing(["a.svg"])


def aseprite(folder: Path, frames: int) -> str:
    def sized(*parts: bytes) -> bytes:
        return struct.pack("<I", 4 + sum(map(len, parts))) + b"".join(parts)

    layers = [sized(struct.pack("<7HB3xH", 0x2004, 1, 0, 0, 0, 0, 0, 255, 0))] * 3
    pixels = zlib.compress(b"".join(art(128)))
    cels = [sized(struct.pack("<4HBH7x2H", 0x2005, layer, 0, 0, 255, 2, 128, 128), pixels) for layer in range(3)]
    body = (sized(struct.pack("<3H6x", 0xF1FA, len(it), 100), *it) for it in [layers + cels, *[cels] * (frames - 1)])
    (folder / "a.ase").write_bytes(sized(struct.pack("<5HI110x", 0xA5E0, frames, 128, 128, 32, 1), *body))
    return showing(["a.ase"])


def atlas(folder: Path, count: int) -> str:
    across = math.isqrt(count - 1) + 1
    write_png(folder / "a.png", 32 * across)
    places = (f'name="{n}x" x="{n % across * 32}" y="{n // across * 32}"' for n in range(count))
    frames = "".join(f'<SubTexture {place} width="32" height="32"/>' for place in places)
    (folder / "a.xml").write_text(f'<TextureAtlas imagePath="a.png">{frames}</TextureAtlas>')
    return showing([f"a.xml#{number}x" for number in range(count)])


def sound(ending: str, folder: Path, seconds: int) -> str:
    samples = array("h", (int(9000 * math.sin(n * n / 4e4)) for n in range(2 * 44_100))).tobytes() * seconds
    layout = struct.pack("<IHHIIHH", 16, 1, 2, 44_100, 4 * 44_100, 4, 16)
    body = b"WAVEfmt " + layout + b"data" + struct.pack("<I", len(samples)) + samples
    (folder / "a.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    if ending == "ogg":
        run("oggenc", "--quiet", folder / "a.wav")
    return f'(rules: [(on: Start, do: [Music(file: "a.{ending}")])])'


def tiled(folder: Path, layer: str) -> str:
    write_png(folder / "tiles.png", 16 * TILE)
    tile = f'tilewidth="{TILE}" tileheight="{TILE}"'
    tileset = f'<tileset firstgid="1" {tile}><image source="tiles.png"/></tileset>'
    (folder / "a.tmx").write_text(f'<map orientation="orthogonal" {tile}>{tileset}{layer}</map>')
    hero = '(collider: Box(size: (16, 16)), velocity: (30, 0), behaviors: [Gravity(900)], blocked_by: {"walls": Slide})'
    return f'(maps: [Tiled("a.tmx")], sprites: {{"hero": {hero}, "coin": ()}}, place: [(sprite: "hero", at: (400, -8))])'


def cells(encoding: str, folder: Path, count: int) -> str:
    """Every cell holds a random tile, and is solid."""
    side = math.isqrt(count)
    numbers = array("I", (byte + 1 for byte in RNG.randbytes(side * side)))
    if encoding == "csv":
        data = 'encoding="csv">' + ",".join(map(str, numbers))
    else:
        data = 'encoding="base64" compression="zlib">' + base64.b64encode(zlib.compress(numbers, 1)).decode()
    return tiled(folder, f'<layer name="walls" width="{side}" height="{side}"><data {data}</data></layer>')


def objects(folder: Path, count: int) -> str:
    """A third each are scenery, unseen walls and entities."""
    kinds = ['gid="99"', 'width="9" height="9"', 'gid="100" type="coin"']
    placed = (f'<object {kinds[n % 3]} x="{RNG.randrange(30_000)}" y="{RNG.randrange(30_000)}"/>' for n in range(count))
    return tiled(folder, f'<objectgroup name="walls">{"".join(placed)}</objectgroup>')


Maker = Callable[[Path, int], str]
LOAD = "run {}/level.ron --ticks 0"
# What is timed, its command, the smaller size, and what makes the input.
CASES: list[tuple[str, str, int, Maker]] = [
    *((f"{name}, pixels", LOAD, 1_000_000, partial(picture, name.lower())) for name in ("PNG", "JPEG", "WebP", "BMP", "GIF")),
    ("PNGs of 128 px", LOAD, 1_000, pictures),
    ("SVG, paths", LOAD, 1_000, svg),
    ("Aseprite, frames of 128 px in 3 layers", LOAD, 100, aseprite),
    ("atlas, frames of 32 px, a sprite each", LOAD, 1_000, atlas),
    ("WAV, seconds", LOAD, 20, partial(sound, "wav")),
    ("Ogg Vorbis, seconds", LOAD, 20, partial(sound, "ogg")),
    ("Tiled, cells in zlib", LOAD, 1_000_000, partial(cells, "zlib")),
    ("Tiled, cells in CSV", LOAD, 1_000_000, partial(cells, "csv")),
    ("Tiled, objects", LOAD, 30_000, objects),
    ("`fit`, pixels", "fit {}/a.png", 100_000, partial(picture, "png")),
    ("`pack`, PNGs of 128 px", "pack {0}/level.ron -o {0}/pack", 100, pictures),
]


def loads(duszek: Path, only: str) -> None:
    heading("Whole command", "Size", "ms", "MB", "Ten times the size, ms", "MB", "Growth")
    for name, command, size, make in CASES:
        if only not in name:
            continue
        costs = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "level.ron").write_text(make(Path(folder), count))
                costs.append(typical(duszek, *(word.format(folder) for word in command.split())))
        small, large = costs
        row(name, f"{size:,}", small.ms, small.peak_mb, large.ms, large.peak_mb, f"×{large.ms / small.ms:.1f}")


def maps(duszek: Path, folder: Path) -> None:
    heading("Map that fills the view", "Load, ms", "MB", "`cpu_ms`")
    level = folder / "level.ron"
    for side, encoding in [(64, "zlib"), (2048, "zlib"), (2048, "csv")]:
        level.write_text(cells(encoding, folder, side * side))
        cost = typical(duszek, "run", level, "--ticks", 0)
        row(f"{side:,} x {side:,}, {encoding}", cost.ms, cost.peak_mb, bench(duszek, level, "--window")["cpu_ms"])


def film(duszek: Path, gif: Path) -> None:
    heading("`--record-gif`, 5 s of Pearl Cave", "ms", "MB", "File, MB")
    script = ROOT / "docs/images/cave-input.ron"
    cost = run(duszek, "run", ROOT / "levels/cave.ron", "--input", script, "--ticks", 300, "--record-gif", gif)
    row("800 x 600, scrolling", cost.ms, cost.peak_mb, gif.stat().st_size / 1e6)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("only", nargs="?", default="", help="`drawn`, or a part of a row's name (default: everything)")
    args = options.parse_args()
    subprocess.run([ROOT / "tests/need", "imagemagick", "vorbis-tools"], check=True)
    if "DISPLAY" not in os.environ:
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1024x768x24", sys.executable, *sys.argv])
    duszek = args.duszek or build()
    if args.only != "drawn":
        loads(duszek, args.only)
    if args.only in ("", "drawn"):
        with tempfile.TemporaryDirectory() as folder:
            maps(duszek, Path(folder))
            film(duszek, Path(folder, "cave.gif"))


if __name__ == "__main__":
    main()
