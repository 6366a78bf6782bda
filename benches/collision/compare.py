#!/usr/bin/env python3
"""Time Duszek's whole tick beside other collision libraries, and print the tables as Markdown."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

import scenes
import to_level
from common import bench, build, heading, middle, parser, row, run

# The rivals time 60 ticks. The same stretch matters, since the clumps of `clustered` thin out with time.
TICKS = 60
# Long enough for `churn` to fill up, and for the 99th percentile to be more than the slowest tick.
LEVEL_TICKS = 300
TEMPLATES = 5000
# Of figures that have no rival beside them, the median of this many runs counts.
RUNS = 5
TIMES = ["tick_ms", "tick_mean_ms", "tick_p99_ms"]
PARTS = ["rivals", "growth", "levels"]


def write_scene(kind: str, count: int, folder: Path) -> tuple[Path, Path]:
    """The scene for the rivals, and the same as a level."""
    scene, level, lines = folder / "scene.txt", folder / "scene.ron", scenes.lines(kind, count, seed=1)
    scene.write_text("".join(lines))
    level.write_text(to_level.level(lines))
    return scene, level


def race(duszek: Path, rivals: Path, count: int, kinds: list[str], folder: Path) -> None:
    heading(f"{count:,} bodies", "Best rival", "Its median", "Ours", "Ratio", "Ratio of means", "Ours, one thread")
    by_medians, by_means = [], []
    for kind in kinds:
        scene, level = write_scene(kind, count, folder)
        reports = [json.loads(line) for line in run(rivals, scene).output.splitlines()]
        best = min(reports, key=lambda report: report["median_ms"])
        ours, alone = (bench(duszek, level, "--ticks", TICKS, "--threads", threads) for threads in (2, 1))
        by_medians.append(best["median_ms"] / ours["tick_ms"])
        by_means.append(min(report["mean_ms"] for report in reports) / ours["tick_mean_ms"])
        row(kind, best["peer"], best["median_ms"], ours["tick_ms"], by_medians[-1], by_means[-1], alone["tick_ms"])
    row("geometric mean", "", "", "", *map(statistics.geometric_mean, (by_medians, by_means)), "")


def loaded_mb(duszek: Path, level: Path) -> float:
    """The most memory that the process holds in the last third of a run, when loading is long over."""
    with subprocess.Popen([duszek, "bench", level, "--ticks", str(LEVEL_TICKS)], stdout=subprocess.DEVNULL) as process:
        pages = []
        while process.poll() is None:
            pages.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]))
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return max(pages[len(pages) * 2 // 3 :]) * resource.getpagesize() / 2**20


def growth(duszek: Path, folder: Path) -> None:
    levels = {}
    for count in (100_000, 1_000_000):
        levels[count] = write_scene("uniform", count, folder)[1].rename(folder / f"{count}.ron")
    rounds = [{count: bench(duszek, level, "--ticks", TICKS) for count, level in levels.items()} for _ in range(RUNS)]
    heading("`uniform` bodies", "Median", "Mean", "99th percentile", "MB once loaded", "Peak MB")
    for count, level in levels.items():
        runs = [reports[count] for reports in rounds]
        row(f"{count:,}", *(middle(runs, key) for key in TIMES), loaded_mb(duszek, level), middle(runs, "peak_mb"))


def many_templates() -> str:
    """100,000 bodies of 5,000 sprites, each of which has a rule about all the others."""
    base = """(
        collider: Circle(radius: 10), speed: "random(0, 120)", heading: "random(0, 360)",
        rules: [(on: Enter("body"), do: [Add("hits", 1)])],
    )"""
    sprites = "".join(f'"body{n}": (like: "body"),\n' for n in range(TEMPLATES))
    at = '("random(0, 10000)", "random(0, 10000)")'
    place = "".join(f'(sprite: "body{n}", count: 20, at: {at}),\n' for n in range(TEMPLATES))
    return f'Level(vars: {{"hits": 0}}, sprites: {{"body": {base},\n{sprites}}}, place: [\n{place}])\n'


def other_levels(duszek: Path, folder: Path) -> None:
    templates = folder / "templates.ron"
    templates.write_text(f"// {many_templates.__doc__}\n{many_templates()}")
    heading("Level", "Holds", "Median", "Mean", "99th percentile")
    for level in [*sorted(HERE.glob("levels/*.ron")), templates]:
        about = level.read_text().splitlines()[0].removeprefix("// ").removesuffix(".")
        runs = [bench(duszek, level, "--ticks", LEVEL_TICKS) for _ in range(RUNS)]
        row(level.stem, about, *(middle(runs, key) for key in TIMES))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="the tables to print")
    options.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000], help="bodies in a race")
    options.add_argument("--kinds", nargs="+", choices=scenes.KINDS, default=list(scenes.KINDS))
    options.add_argument("--rivals", type=Path, help="the rivals' program (default: a release build)")
    args = options.parse_args()

    duszek = args.duszek or build()
    print("\nMilliseconds a tick.")
    with tempfile.TemporaryDirectory() as folder:
        for count in args.counts if "rivals" in args.parts else []:
            race(duszek, args.rivals or build(HERE / "rivals"), count, args.kinds, Path(folder))
        if "growth" in args.parts:
            growth(duszek, Path(folder))
        if "levels" in args.parts:
            other_levels(duszek, Path(folder))


if __name__ == "__main__":
    main()
