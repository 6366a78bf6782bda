#!/usr/bin/env python3
"""Run every benchmark, and print the tables of docs/performance.md as Markdown."""

import subprocess
import sys

from common import ROOT, build, parser

SCRIPTS = {
    "collision": "collision/compare.py",
    "drawing": "sprites/compare.py",
    "features": "features.py",
    "commands": "commands.py",
    "assets": "assets.py",
    "window": "window.py",
}
PARTS = [*SCRIPTS, "library"]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)} (default: all)")
    args = options.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        options.error(f"no such part: {', '.join(unknown)}")
    duszek = args.duszek or build()
    for part in args.parts or PARTS:
        print(f"\n## {part.capitalize()}", flush=True)
        if part in SCRIPTS:
            subprocess.run([sys.executable, ROOT / "benches" / SCRIPTS[part], "--duszek", duszek], check=True)
        else:
            subprocess.run(["cargo", "bench", "--quiet", "--bench", part], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
