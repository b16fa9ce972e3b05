"""Measures map code on the standard library against its twins in tuned Lua, under workloads/host.lua.

python benchmarks/workloads.py --lib DIR --jass-api DIR              each workload alone
python benchmarks/workloads.py --lib DIR --jass-api DIR --crowd 30   as one part of a large program

It needs `lua5.3`. A script must print what its twin prints, and make the same calls of natives with effects.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from tools.command import DONE, run_command
from transforms.driver import Options, build

FOLDER = Path(__file__).with_name("workloads")
CROWD = ("Lists", "Missiles", "Strings", "Timers")
"""Those whose imports register no triggers, so that a copy that is not started does nothing."""


def play(script: Path, mode: str) -> tuple[str, list[str]]:
    ran = subprocess.run(
        ["lua5.3", FOLDER / "host.lua", script, mode], capture_output=True, text=True, check=False
    )
    if ran.returncode:
        sys.exit(f"{script.stem}: {ran.stderr.strip()}")
    return ran.stdout, ran.stderr.split()


def write_copy(name: str, number: int, folder: Path) -> Path:
    """A native chooses which copy starts, so the compiler must keep them all. It chooses number 0."""
    text = (
        (FOLDER / f"{name}.wurst")
        .read_text("utf-8")
        .replace(f"package {name}\n", f"package {name}{number}\n")
    )
    start = f"\ninit\n\tif GetPlayerTeam(players[0]) == {number}\n\t\tstartCopy()\n"
    copy = folder / f"{name}{number}.wurst"
    copy.write_text(re.sub(r"(?m)^init$", "function startCopy()", text) + start, "utf-8")
    return copy


def ratios(name: str, args: argparse.Namespace, folder: Path) -> list[float]:
    """Of time, VM instructions and calls of natives."""
    others = [write_copy(other, number + 1, folder) for other in CROWD for number in range(args.crowd)]
    options = Options(libs=[args.lib], jass_api=args.jass_api, desync_check=False)
    script, twin = folder / f"{name}.lua", FOLDER / f"{name}.tuned.lua"
    script.write_text(build([write_copy(name, 0, folder), *others], options).script, "utf-8")
    if play(script, "hash") != play(twin, "hash"):
        sys.exit(f"{name} does not do what its twin does: compare them with `host.lua SCRIPT trace`")
    rounds = [[float(play(lua, "time")[1][0]) for lua in (script, twin)] for _ in range(args.rounds)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    counts = zip(play(script, "count")[1], play(twin, "count")[1], strict=True)
    return [ours / theirs, *(int(count) / int(twins) for count, twins in counts)]


def print_table(args: argparse.Namespace) -> int:
    def print_row(name: str, figures: list[float]) -> None:
        print(f"| {name} |", *(f"{figure:.2f} |" for figure in figures), flush=True)

    print("| workload | time | VM instructions | calls of natives |\n|---|---|---|---|")
    rows: list[list[float]] = []
    for name in args.names or sorted(source.stem for source in FOLDER.glob("*.wurst")):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(ratios(name, args, Path(folder)))
        print_row(name, rows[-1])
    print_row("**geometric mean**", [*map(geometric_mean, zip(*rows, strict=True))])
    return DONE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help="some of the workloads (default: all)")
    parser.add_argument("--lib", required=True, type=Path, help="the standard library")
    parser.add_argument(
        "--jass-api", required=True, type=Path, help="the folder with common.j and blizzard.j"
    )
    parser.add_argument(
        "--crowd", type=int, default=0, help="how many copies of four workloads to compile along"
    )
    parser.add_argument("--rounds", type=int, default=9, help="alternating runs; the best of each counts")
    args = parser.parse_args()
    return run_command(lambda: print_table(args))


if __name__ == "__main__":
    sys.exit(main())
