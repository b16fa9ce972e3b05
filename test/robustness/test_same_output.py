"""The same sources give the same bytes, whatever the hash seed, the order of the files or the folder."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from generator.random_program import standalone_source
from support import outside_folder

PROGRAMS = Path(__file__).parents[1] / "programs"
OPTIONS = [[], ["--stacktraces"], ["--pipeline", "spec"]]


def build(folder, hash_seed, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", "tools.wurst_lua", "build", *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr.decode()
    assert b"function main()" in done.stdout
    return done.stdout


def sources():
    """Packages that share the names of their functions, classes and natives."""
    found = {
        f"P{n}.wurst": standalone_source(n).replace("package TypeCasting", f"package P{n}") for n in range(12)
    }
    return found | {path.name: path.read_text("utf-8") for path in PROGRAMS.glob("language_*.wurst")}


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_hash_seeds_file_orders_and_folders(options, tmp_path):
    files, scripts = sources(), set()
    for turn, place in enumerate(("a/map", "elsewhere/deeper/map", "c/map")):
        folder = tmp_path / place
        folder.mkdir(parents=True)
        names = random.Random(turn).sample(sorted(files), len(files))
        for name in names:
            (folder / name).write_text(files[name], "utf-8")
        ways = [(folder, *names), (tmp_path, *(folder / name for name in names)), (folder.parent, "map")]
        scripts.add(build(ways[turn][0], turn + 1, *ways[turn][1:], *options))
    assert len(scripts) == 1


@pytest.mark.parametrize("options", OPTIONS[:2], ids=str)
def test_a_real_map(options, tmp_path):
    project = outside_folder("WURST_MAP").resolve()
    assert build(project, 1, ".", *options) == build(tmp_path, 2, project, *options)
