#!/usr/bin/env python3
"""Time Duszek's frame beside other sprite renderers, and print the tables as Markdown."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

import mark

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from common import ROOT, Report, bench, build, heading, parser, row, run

RIVALS = {"floor": "bare wgpu", "love": "LÖVE", "macroquad": "macroquad", "bevy": "Bevy", "pygame-ce": "pygame-ce"}
# As many as the rivals time.
FRAMES = 60


def rival_command(rival: str, builds: Path) -> list[object]:
    """How to start a rival, which is built or installed the first time."""
    if rival == "love":
        return ["love", HERE / "rivals/love"]
    if rival == "pygame-ce":
        python = builds / "venv/bin/python"
        if not python.exists():
            run(sys.executable, "-m", "venv", builds / "venv")
        run(python, "-m", "pip", "install", "--quiet", "pygame-ce==2.5.9", "numpy==2.4.6")
        return [python, HERE / "rivals/pygame_ce.py"]
    program = builds / f"release/mark-{rival}"
    return [program if program.exists() else build(HERE / "rivals" / rival, "--locked", f"--target-dir={builds}")]


def frames(duszek: Path, level: Path) -> Report:
    return bench(duszek, level, "--window", "--ticks", FRAMES)


def race(duszek: Path, rivals: dict[str, list[object]], count: int, size: int, rounds: int, folder: Path) -> None:
    level = mark.write(count, size, folder)
    runs: dict[str, list[Report]] = {name: [] for name in ["Duszek", *rivals]}
    for _ in range(rounds):
        runs["Duszek"].append(frames(duszek, level))
        for name, command in rivals.items():
            cost = run(*command, count, size, len(mark.COLOURS), *(["atlas"] if name in ("bevy", "macroquad") else []))
            theirs = json.loads(cost.output)
            runs[name].append({**theirs, "frame_ms": theirs["median_ms"], "peak_mb": cost.peak_mb})

    def best(name: str, figure: str) -> float:
        return float(min(report.get(figure) or 0 for report in runs[name]))

    heading(f"{count:,} sprites of {size} px", "Frame, ms", "Over ours", "`cpu_ms`", "Over ours", "MB")
    for name in runs:
        frame, cpu = ((best(name, key), best(name, key) / best("Duszek", key)) for key in ("frame_ms", "cpu_ms"))
        row(RIVALS.get(name, name), *frame, *(cpu if cpu[0] else ("", "")), round(best(name, "peak_mb")))


def grow(duszek: Path, levels: list[Path], folder: Path) -> None:
    """Times each level at its own `n` and at ten times that."""
    heading("Scene", "Count", "`cpu_ms`", "MB", "Ten times as many: `cpu_ms`", "MB", "Frame, ms", "Growth of `cpu_ms`")
    for level in levels:
        [(title, count)] = re.findall(r'^// (.*?)\n.*"n": (\d+)', level.read_text(), re.DOTALL)
        larger = folder / level.name
        larger.write_text(f'Level(include: [{json.dumps(str(level))}], vars: {{"n": {int(count) * 10}}})')
        few, many = frames(duszek, level), frames(duszek, larger)
        figures = [figure for report in (few, many) for figure in (report["cpu_ms"], round(report["peak_mb"]))]
        row(title, f"{int(count):,}", *figures, many["frame_ms"], many["cpu_ms"] / few["cpu_ms"])


def main() -> None:
    levels = sorted(level.stem for level in HERE.glob("levels/*.ron"))
    options = parser(__doc__)
    options.add_argument("--scenes", nargs="*", default=["10000x32", "100000x2"], help="sprites x their size in px")
    options.add_argument("--rivals", nargs="*", choices=RIVALS, default=list(RIVALS))
    options.add_argument("--rounds", type=int, default=3, help="runs of each; the best median counts")
    options.add_argument("--levels", nargs="*", choices=levels, default=levels, help="what the rivals cannot run")
    options.add_argument("--builds", type=Path, default=ROOT / "target/sprite-rivals", help="where rivals are kept")
    args = options.parse_args()
    if "DISPLAY" not in os.environ:
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1024x768x24", sys.executable, *sys.argv])

    duszek = args.duszek or build()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("XDG_RUNTIME_DIR", folder)
        rivals = {rival: rival_command(rival, args.builds) for rival in args.rivals if args.scenes}
        for scene in args.scenes:
            count, size = map(int, scene.split("x"))
            race(duszek, rivals, count, size, args.rounds, Path(folder))
        if args.levels:
            grow(duszek, [HERE / f"levels/{name}.ron" for name in args.levels], Path(folder))


if __name__ == "__main__":
    main()
