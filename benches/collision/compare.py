#!/usr/bin/env python3
"""Time Duszek's whole tick beside other collision libraries, and print the tables as Markdown."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import scenes
import to_level

HERE = Path(__file__).resolve().parent
# The rivals time 60 ticks. The same stretch matters, since the clumps of `clustered` thin out with time.
TICKS = 60
# Long enough for `churn` to fill up, and for the 99th percentile to be more than the slowest tick.
LEVEL_TICKS = 300
TEMPLATES = 5000

Report = dict[str, Any]


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def build(crate: Path) -> Path:
    """Builds a crate for release and returns its program."""
    manifest = crate / "Cargo.toml"
    log = output("cargo", "build", "--release", "--message-format=json-render-diagnostics", "--manifest-path", manifest)
    return Path([program for line in log.splitlines() if (program := json.loads(line).get("executable"))][-1])


def bench(duszek: Path, level: Path, ticks: int, threads: int) -> Report:
    report: Report = json.loads(output(duszek, "bench", level, "--json", "--ticks", ticks, "--threads", threads))
    return report


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def race(duszek: Path, rivals: Path, count: int, kinds: list[str], folder: Path) -> None:
    heading(f"{count:,} bodies", "Best rival", "Its median", "Ours", "Ratio", "By means", "Ours, one thread")
    ratios = []
    for kind in kinds:
        scene, level = folder / "scene.txt", folder / "scene.ron"
        lines = scenes.lines(kind, count, seed=1)
        scene.write_text("".join(lines))
        level.write_text(to_level.level(lines))
        reports = [json.loads(line) for line in output(rivals, scene).splitlines()]
        best = min(reports, key=lambda report: report["median_ms"])
        ours, alone = (bench(duszek, level, TICKS, threads) for threads in (2, 1))
        ratios.append(best["median_ms"] / ours["tick_ms"])
        by_means = min(report["mean_ms"] for report in reports) / ours["tick_mean_ms"]
        row(kind, best["peer"], best["median_ms"], ours["tick_ms"], ratios[-1], by_means, alone["tick_ms"])
    row("geometric mean", "", "", "", statistics.geometric_mean(ratios), "", "")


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
    templates.write_text(many_templates())
    heading("Level", "Median", "Mean", "99th percentile")
    for level in [*sorted(HERE.glob("levels/*.ron")), templates]:
        ours = bench(duszek, level, LEVEL_TICKS, threads=2)
        row(level.stem, ours["tick_ms"], ours["tick_mean_ms"], ours["tick_p99_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="*", default=[10_000, 100_000], help="bodies in a scene")
    parser.add_argument("--kinds", nargs="+", choices=scenes.KINDS, default=list(scenes.KINDS))
    parser.add_argument("--no-levels", action="store_true", help="skip the levels that the rivals cannot run")
    parser.add_argument("--duszek", type=Path, help="use this program instead of building it")
    parser.add_argument("--rivals", type=Path, help="use this program instead of building it")
    args = parser.parse_args()

    duszek = args.duszek or build(HERE.parent.parent)
    print("Milliseconds a tick.")
    with tempfile.TemporaryDirectory() as folder:
        for count in args.counts:
            race(duszek, args.rivals or build(HERE / "rivals"), count, args.kinds, Path(folder))
        if not args.no_levels:
            other_levels(duszek, Path(folder))


if __name__ == "__main__":
    main()
