#!/usr/bin/env python3
"""Measures the window from outside, by watching the pixels of a virtual display. Needs Xvfb, xdotool and openbox."""

import mmap
import os
import random
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common import ROOT, build, heading, parser, row

WIDTH, HEIGHT = 800, 600
Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)

# Laid over the game under test: a patch that shows each save, and a runner that moves in every frame.
PROBE = """Level(
    include: ["%s"],
    sprites: {
        "probe": (image: "probe.png", color: "rgb%s", hud: true, z: 1000),
        "runner": (collider: Box(size: (400, 4)), velocity: (600, 0), hud: true, z: 1000, rules: [
            (on: Tick, do: [Set("self.x", "200 + (self.x - 200) %% 400")]),
        ]),
    },
    place: [(sprite: "probe", at: (8, 8)), (sprite: "runner", at: (200, 20))],
)"""
RUNNER_ROW = 20


def png(side: int, pixels: bytes) -> bytes:
    """A square picture of RGB pixels."""

    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    rows = b"".join(b"\0" + pixels[at : at + 3 * side] for at in range(0, len(pixels), 3 * side))
    parts = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


class Desk:
    """A display, and a folder with a copy of the games."""

    def __init__(self, program: Path, folder: Path, display: str) -> None:
        self.program, self.folder = program, folder
        self.environment = os.environ | {"DISPLAY": display, "XDG_DATA_HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "WINIT_X11_SCALE_FACTOR": "1"}
        self.environment.pop("WAYLAND_DISPLAY", None)
        with open(folder / "Xvfb_screen0", "rb") as file:
            self.screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self.level = ""
        self.saves = 0

    def pixels(self, y: int) -> bytes:
        start = len(self.screen) - 4 * WIDTH * (HEIGHT - y)
        return self.screen[start : start + 4 * WIDTH]

    def xdotool(self, commands: str) -> None:
        subprocess.run(["xdotool", *commands.split()], env=self.environment, check=True, timeout=30)

    def shows(self, colour: Colour) -> bool:
        return self.pixels(8)[32:35] == bytes(reversed(colour))

    def watch(self, until: Callable[[], bool]) -> list[float]:
        """The ms between frames, from now until the condition holds."""
        times, seen = [time.perf_counter()], self.pixels(RUNNER_ROW)
        while not until():
            time.sleep(0.001)
            if (line := self.pixels(RUNNER_ROW)) != seen:
                seen = line
                times.append(time.perf_counter())
            if time.perf_counter() > times[0] + 60:
                raise TimeoutError((self.folder / "terminal").read_text())
        return [1000 * (later - earlier) for earlier, later in zip(times, [*times[1:], time.perf_counter()])]

    def wait(self, seconds: float) -> list[float]:
        end = time.perf_counter() + seconds
        return self.watch(lambda: time.perf_counter() > end)

    def save_level(self, colour: Colour) -> None:
        (self.folder / "probe.ron").write_text(PROBE % (self.level, colour))

    def save_picture(self, colour: Colour) -> None:
        (self.folder / "probe.png").write_bytes(png(16, bytes(colour) * 256))

    def reload(self, save: Callable[[Colour], None]) -> list[float]:
        """Saves a colour never used before, and returns the ms between frames until it shows."""
        self.saves += 1
        colour = (self.saves % 256, self.saves // 256, 128)
        save(colour)
        return self.watch(lambda: self.shows(colour))

    @contextmanager
    def playing(self, level: str) -> Iterator[tuple[int, float]]:
        """Runs a level under the probe. Gives its process, and the ms to its first frame."""
        self.level = level
        self.save_level(WHITE)
        self.save_picture(WHITE)
        time.sleep(0.1)
        with open(self.folder / "terminal", "w") as terminal:
            start = time.perf_counter()
            game = subprocess.Popen([self.program, "probe.ron"], cwd=self.folder, env=self.environment, stderr=terminal)
        try:
            self.watch(lambda: self.shows(WHITE))
            yield game.pid, 1000 * (time.perf_counter() - start)
        finally:
            game.kill()
            game.wait()
            self.watch(lambda: not any(self.pixels(RUNNER_ROW)[::4]))


def cpu_percent(stat: str, seconds: float) -> float:
    """The share of one core that a process or thread takes over some time."""

    def used() -> float:
        return sum(map(int, Path(stat).read_text().rsplit(")")[-1].split()[11:13])) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(seconds)
    return 100 * (used() - before) / seconds


def resident_mb(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def latency(desk: Desk, game: str, level: str) -> None:
    for kind, save in [("level", desk.save_level), ("picture", desk.save_picture)]:
        with desk.playing(level):
            times = []
            for _ in range(31):
                desk.wait(random.uniform(0.03, 0.06))
                times.append(sum(desk.reload(save)))
        row(f"{game}: {kind} saved to frame", f"{statistics.median(times):.0f} ms (worst {max(times):.0f})")


def start(desk: Desk) -> None:
    """The first frame of Asteroids."""
    firsts = []
    for _ in range(7):
        with desk.playing("levels/asteroids.ron") as (_, first):
            firsts.append(first)
    row("Asteroids: first frame", f"{statistics.median(firsts):.0f} ms")


def rate(desk: Desk) -> None:
    """The frame rate of Asteroids in play, with fire held."""
    with desk.playing("levels/asteroids.ron") as (process, _):
        desk.xdotool(f"search --all --pid {process} --name . windowfocus --sync keydown space")
        desk.wait(2)
        frames = desk.wait(5)
        desk.xdotool("keyup space")
    row("Asteroids: frames a second", f"{len(frames) / 5:.1f} (longest {max(frames):.0f} ms)")


def idle(desk: Desk) -> None:
    """Processor time of Asteroids: the main thread's while it shows, since others rasterise, and then minimised."""
    with desk.playing("levels/asteroids.ron") as (process, _):
        row("Asteroids: main thread busy", f"{cpu_percent(f'/proc/{process}/task/{process}/stat', 3):.0f}%")
        with subprocess.Popen(["openbox", "--sm-disable"], env=desk.environment, stdout=subprocess.DEVNULL) as manager:
            try:
                time.sleep(1)
                desk.xdotool(f"search --all --pid {process} --name . windowminimize --sync")
                row("Asteroids: whole process, minimised", f"{cpu_percent(f'/proc/{process}/stat', 3):.1f}% of a core")
            finally:
                manager.terminate()


def asteroids(desk: Desk) -> None:
    """Reloading Asteroids."""
    latency(desk, "Asteroids", "levels/asteroids.ron")


def pictures(desk: Desk) -> None:
    """Reloading a game that shows 1,000 different pictures of 32 px."""
    for n in range(1000):
        (desk.folder / f"{n}.png").write_bytes(png(32, random.randbytes(3 * 32 * 32)))
    sprites = ", ".join(f'"s{n}": (image: "{n}.png", scale: 0.5)' for n in range(1000))
    place = ", ".join(f'(sprite: "s{n}", at: ({10 + n % 40 * 20}, {60 + n // 40 * 20}))' for n in range(1000))
    (desk.folder / "pictures.ron").write_text(f"Level(sprites: {{{sprites}}}, place: [{place}])")
    latency(desk, "1,000 pictures", "pictures.ron")


def placements(desk: Desk) -> None:
    """Reloading 100,000 placements, each on a line of its own."""
    place = ",\n".join(f'(sprite: "dot", at: ({n % 400 * 20}, {60 + n // 400 * 20}))' for n in range(100_000))
    (desk.folder / "dots.ron").write_text(f'Level(sprites: {{"dot": (collider: Box(size: (4, 4)))}}, place: [{place}])')
    with desk.playing("dots.ron"):
        reloads = []
        for _ in range(7):
            desk.wait(0.2)
            reloads.append(desk.reload(desk.save_level))
    took, frozen = statistics.median(map(sum, reloads)), statistics.median(map(max, reloads))
    row("100,000 placements: level saved to frame", f"{took:.0f} ms")
    row("100,000 placements: longest frame meanwhile", f"{frozen:.0f} ms")


def memory(desk: Desk) -> None:
    """Resident memory of Asteroids while a picture is repainted 1,000 times, and over as long a time with no saves."""
    sizes = []
    with desk.playing("levels/asteroids.ron") as (process, _):
        for saves in (10, 990):
            seconds = sum(sum(desk.reload(desk.save_picture)) for _ in range(saves)) / 1000
            sizes.append((seconds, resident_mb(process)))
    row("Asteroids: memory after 10 and 1,000 reloads", " and ".join(f"{size:.1f} MB" for _, size in sizes))
    with desk.playing("levels/asteroids.ron") as (process, _):
        unedited = []
        for seconds, _ in sizes:
            desk.wait(seconds)
            unedited.append(f"{resident_mb(process):.1f} MB")
    row("Asteroids: memory at those times with no reload", " and ".join(unedited))


def main() -> None:
    cases = {case.__name__: case for case in (start, rate, idle, asteroids, pictures, placements, memory)}
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=cases, default=list(cases))
    arguments = options.parse_args()
    program = arguments.duszek or build()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        for part in ("levels", "assets"):
            shutil.copytree(ROOT / part, Path(folder, part))
        command = f"Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir".split()
        with subprocess.Popen([*command, folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                desk = Desk(program, Path(folder), ":" + server.stdout.readline().strip())
                heading("Measure", "Result")
                for name in arguments.only:
                    cases[name](desk)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
