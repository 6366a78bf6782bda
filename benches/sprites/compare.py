#!/usr/bin/env python3
"""Time Duszek's frame beside other sprite renderers, and print the tables as Markdown."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import mark

HERE = Path(__file__).resolve().parent
RIVALS = ["floor", "love", "macroquad", "bevy", "pygame-ce"]
# As many as the rivals draw, warm-up included.
FRAMES = 80

Report = dict[str, Any]


def report(*command: object) -> Report:
    """Runs a program that prints a JSON object, and adds its peak memory in MB."""
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return {**json.loads(printed), "memory": usage.ru_maxrss // 1024}


def build(crate: Path, target: Path) -> None:
    command = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(target)]
    subprocess.run(command, cwd=crate, check=True)


def rival_command(rival: str, builds: Path) -> list[object]:
    """How to start a rival, which is built or installed the first time."""
    if rival == "love":
        return ["love", HERE / "rivals/love"]
    if rival == "pygame-ce":
        python = builds / "venv/bin/python"
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", builds / "venv"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "pygame-ce==2.5.9", "numpy==2.4.6"], check=True)
        return [python, HERE / "rivals/pygame_ce.py"]
    program = builds / rival / f"release/mark-{rival}"
    if not program.exists():
        build(HERE / "rivals" / rival, builds / rival)
    return [program]


def bench(duszek: Path, level: Path) -> Report:
    return report(duszek, "bench", level, "--window", "--json", "--ticks", FRAMES)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def race(duszek: Path, rivals: dict[str, list[object]], count: int, size: int, rounds: int, folder: Path) -> None:
    level = mark.write(count, size, folder)
    runs: dict[str, list[Report]] = {name: [] for name in ["Duszek", *rivals]}
    for _ in range(rounds):
        runs["Duszek"].append(bench(duszek, level))
        for name, command in rivals.items():
            atlas = ["atlas"] if name in ("bevy", "macroquad") else []
            theirs = report(*command, count, size, len(mark.COLOURS), *atlas)
            runs[name].append({**theirs, "frame_ms": theirs["median_ms"]})

    def best(name: str, figure: str) -> float:
        return float(min(run.get(figure) or 0 for run in runs[name]))

    heading(f"{count:,} sprites of {size} px", "Frame", "Over ours", "`cpu_ms`", "Over ours", "MB")
    for name in runs:
        frame, cpu = ((best(name, key), best(name, key) / best("Duszek", key)) for key in ("frame_ms", "cpu_ms"))
        row(name, *frame, *(cpu if cpu[0] else ("", "")), round(best(name, "memory")))


def other_levels(duszek: Path) -> None:
    heading("Level", "Tick", "`cpu_ms`", "Frame")
    for level in sorted(HERE.glob("levels/*.ron")):
        ours = bench(duszek, level)
        row(level.stem, ours["tick_ms"], ours["cpu_ms"], ours["frame_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="*", default=["10000x32", "100000x2"], help="sprites x their size in px")
    parser.add_argument("--rivals", nargs="*", choices=RIVALS, default=RIVALS)
    parser.add_argument("--rounds", type=int, default=3, help="runs of each; the best median counts")
    parser.add_argument("--no-levels", action="store_true", help="skip the levels that the rivals cannot run")
    parser.add_argument("--duszek", type=Path, help="use this program instead of building it")
    parser.add_argument("--builds", type=Path, help="where the rivals are built and kept")
    args = parser.parse_args()
    if "DISPLAY" not in os.environ:
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1024x768x24", sys.executable, *sys.argv])

    root = HERE.parent.parent
    if not args.duszek:
        build(root, root / "target")
    duszek = args.duszek or root / "target/release/duszek"
    rivals = {rival: rival_command(rival, args.builds or root / "target/sprite-rivals") for rival in args.rivals}
    print("Median milliseconds.")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("XDG_RUNTIME_DIR", folder)
        for scene in args.scenes:
            count, size = map(int, scene.split("x"))
            race(duszek, rivals, count, size, args.rounds, Path(folder))
    if not args.no_levels:
        other_levels(duszek)


if __name__ == "__main__":
    main()
