"""What the benchmark scripts share: building, running and printing."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent

Report = dict[str, Any]


class Cost(NamedTuple):
    """One run of a program."""

    ms: float
    peak_mb: float
    output: str


def run(*command: object) -> Cost:
    """Runs a program that has to succeed. The peak is the program's own, whatever this script holds."""
    with tempfile.NamedTemporaryFile("r") as peak:
        words = [str(word) for word in ("time", "--format=%M", f"--output={peak.name}", *command)]
        began = time.perf_counter()
        done = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True)
        return Cost((time.perf_counter() - began) * 1e3, int(peak.read()) / 1024, done.stdout)


def typical(*command: object, runs: int = 5) -> Cost:
    """The median run of several."""
    return statistics.median_low(run(*command) for _ in range(runs))


def bench(duszek: Path, level: Path, *options: object) -> Report:
    """The report of `duszek bench`, with `peak_mb` added."""
    cost = run(duszek, "bench", level, "--json", *options)
    return {**json.loads(cost.output), "peak_mb": cost.peak_mb}


def middle(reports: Iterable[Report], figure: str) -> float:
    """The median of one figure over several runs."""
    return float(statistics.median(report[figure] for report in reports))


def build(crate: Path = ROOT, *options: str, profile: str = "release") -> Path:
    """Builds a crate, and returns its program."""
    command = ["cargo", "build", f"--profile={profile}", "--message-format=json-render-diagnostics", *options]
    log = run(*command, "--manifest-path", crate / "Cargo.toml").output
    return Path([program for line in log.splitlines() if (program := json.loads(line).get("executable"))][-1])


def parser(description: str | None) -> argparse.ArgumentParser:
    """A command line that can name the program to measure. `args.duszek or build()` is that program."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--duszek", type=lambda path: Path(path).resolve(), help="the program to measure (default: a release build)")
    return options


def row(*cells: object) -> None:
    """Prints a row of a Markdown table, with three significant digits."""
    shown = ((f"{cell:.3g}" if abs(cell) < 999 else f"{cell:,.0f}") if isinstance(cell, float) else cell for cell in cells)
    print("|", " | ".join(map(str, shown)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
