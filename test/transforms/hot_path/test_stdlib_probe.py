"""The hot-path spec's acceptance, on the real standard library's `UnitSpatialIndex`."""

import contextlib
import io
import re
from pathlib import Path

import pytest
from support import module_of, outside_folder

from tools.wurst_lua import main as wurst_lua

PROBE = Path(__file__).with_name("probe.wurst")
INNER_LOOP = re.compile(
    r"""while\ \((\w+)\ ~=\ 0\)\ do
    \s+local\ \w+\ =\ UnitSpatialIndex_nextInCell\[\1\]
    \s+local\ (\w+)\ =\ \(UnitSpatialIndex_lastX\[\1\]\ -\ center_x\)
    \s+local\ (\w+)\ =\ \(UnitSpatialIndex_lastY\[\1\]\ -\ center_y\)
    \s+local\ \w+\ =\ \(\(\2\ \*\ \2\)\ \+\ \(\3\ \*\ \3\)\)\n""",
    re.VERBOSE,
)


def on_probe(command, folders, *options):
    words = [command, PROBE, "--lib", *folders["libs"], "--jass-api", folders["jass_api"], *options]
    return wurst_lua.main([str(word) for word in words])


@pytest.fixture(scope="module")
def folders():
    return {"libs": [outside_folder("WURST_STDLIB")], "jass_api": outside_folder("WURST_JASS_API")}


@pytest.fixture(scope="module")
def build(folders, tmp_path_factory):
    """The script and the inliner's log."""
    script = tmp_path_factory.mktemp("probe") / "probe.lua"
    with contextlib.redirect_stderr(io.StringIO()) as log:
        assert on_probe("build", folders, "--pipeline", "spec", "--inliner-log", "-o", script) == 0
    return script.read_text(), log.getvalue()


def test_the_query_has_the_shape_of_the_spec(build):
    query = re.search(r"^function spatialIndexBeginQuery\(.*?^end", build[0], re.MULTILINE | re.DOTALL)[0]
    assert INNER_LOOP.search(query)
    called = re.findall(r"([\w.]+)\(", query)[1:]
    natives = {"R2I", "GetUnitX", "GetUnitY", "GetUnitAbilityLevel", "IsUnitHidden", "IsUnitInRangeXY"}
    assert set(called) <= natives
    assert called.count("R2I") == 4, "one for each of the four cell coordinates"


def test_no_helper_is_left(build, folders):
    functions = [op for op in module_of(PROBE.read_text(), **folders).ops if op.name == "wurst.func"]
    leaves = {op.symbol for op in functions if op.has("inline")}
    assert {"cellCoordX", "cellAt", "pushMatch"} <= leaves
    assert not {*leaves, "unit_getX", "real_floor"} & set(re.findall(r"(\w+)\(", build[0]))
    assert not re.search(r"__wurst_ensure|table\.pack", build[0])


def test_the_inliner_log(build):
    assert 1 <= build[1].count("reason=local_player_context_barrier") <= 10
    for callee in ("cellAt", "max_2", "min_2", "real_floor", "unit_getX", "unit_getAbilityLevel"):
        assert set(re.findall(rf"callee={callee} decision=(\w+)", build[1])) == {"inline"}, callee


@pytest.mark.parametrize("pipeline", ["spec", "release"])
def test_the_index_finds_the_units_that_a_search_finds(folders, pipeline, capsys):
    assert on_probe("run", folders, "--pipeline", pipeline, "--seconds", 2) == 0
    lines = capsys.readouterr().out.splitlines()
    answers = [[side.split() for side in line.split("|")] for line in lines]
    assert len(answers) == 20
    assert sum(len(by_search) for _, by_search in answers) > 100
    assert [by_index for by_index, _ in answers] == [by_search for _, by_search in answers]
