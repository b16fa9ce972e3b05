"""Lua that nobody here wrote still passes its own checks after a round trip and after the Lua pipelines."""

import re
import shutil
import subprocess

import pytest
from support import outside_folder
from support.lua import rewrite

LUA = shutil.which("lua5.3")
SUITE = """attrib bitwise closure constructs events files gc goto literals math nextvar pm sort strings
tpack utf8 vararg verybig"""
# For each program, a small size for which it knows the right answer.
BENCHMARKS = {"bounce": 1, "cd": 2, "deltablue": 20, "havlak": 1, "json": 1, "list": 1, "mandelbrot": 1}
BENCHMARKS |= {"nbody": 1, "permute": 1, "queens": 1, "richards": 1, "sieve": 1, "storage": 1, "towers": 1}


def rewritten_copy(variable, folder, passes):
    if LUA is None:
        pytest.skip("install lua5.3 to run this")
    shutil.copytree(outside_folder(variable), folder, dirs_exist_ok=True)
    for path in (folder / f"{name}.lua" for name in SUITE.split()):
        path.write_text(rewrite(path.read_bytes(), *passes))


def check(folder, *arguments):
    run = subprocess.run(
        [LUA, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    assert run.returncode == 0, (arguments, run.stderr)


@pytest.mark.parametrize(
    "passes", [(), ("lua-release", "lua-whole-program")], ids=["round-trip", "optimised"]
)
def test_official_suite(tmp_path, passes):
    rewritten_copy("LUA_TEST_SUITE", tmp_path, passes)
    for name in SUITE.split():
        check(tmp_path, "-e", "_port = true _soft = true", f"{name}.lua")


def joined(folder, name, size):
    """A program with the modules that it needs, as one script."""
    texts = {}
    for module in (wanted := [name]):
        if module not in texts and (path := folder / f"{module}.lua").exists():
            texts[module] = path.read_text()
            wanted += re.findall(r"require ?'([\w-]+)'", texts[module])
    modules = "".join(f'package.preload["{m}"] = function(...)\n{text}\nend\n' for m, text in texts.items())
    return f'{modules}function main() assert(require("{name}"):inner_benchmark_loop({size})) end\n'


@pytest.mark.parametrize("name", BENCHMARKS)
def test_are_we_fast_yet(tmp_path, name):
    if LUA is None:
        pytest.skip("install lua5.3 to run this")
    script = joined(outside_folder("LUA_AWFY"), name, BENCHMARKS[name])
    (tmp_path / "script.lua").write_text(rewrite(script + "main()", "lua-whole-program"))
    check(tmp_path, "script.lua")
