"""The table of native effects: its keys, and its agreement with the Jass API."""

import re
from pathlib import Path

import pytest
from support import outside_folder

from wurst_dialect import native_effects
from wurst_dialect.native_effects import native_attributes

ROWS = {
    row[0]: row
    for row in (
        line.split("\t")
        for line in Path(native_effects.__file__).with_suffix(".tsv").read_text().splitlines()[1:]
    )
}


def facts(*declaration):
    return {name: getattr(value, "data", True) for name, value in native_attributes(*declaration).items()}


def test_known_natives():
    assert facts("R2I", ["real"], "integer") == {"effect": "pure", "operation": "truncate"}
    assert facts("GetLocalPlayer", [], "player") == {
        "effect": "reads",
        "client_local": True,
        "never_null": True,
    }
    assert facts("GetRandomInt", ["integer", "integer"], "integer") == {
        "effect": "writes",
        "sync": "random",
        "changes": "",
    }


def test_another_name_or_signature_may_do_anything():
    assert facts("println", ["string"], None) == {}
    assert facts("R2I", ["string"], "integer") == {}
    assert facts("GetUnitX", ["unit"], None) == {}


@pytest.mark.parametrize(
    "pattern",
    [
        "Issue.*Order.*|Group(Immediate|Point|Target)Order.*|UnitDamage(Point|Target)",
        "(Group|Force)Enum.*|For(Group|Force)|Enum.*InRect",
        "Trigger(Evaluate|Execute|SleepAction)|ExecuteFunc",
        "SetUnit(X|Y|Position|State|Owner)|(Create|Kill|Remove)Unit|SetWidgetLife|Unit(Add|Remove)Ability",
    ],
)
def test_natives_that_run_script_code(pattern):
    assert {row[2] for name, row in ROWS.items() if re.fullmatch(pattern, name)} - {"sleeps"} == {"calls"}


def test_agrees_with_the_jass_api():
    text = (outside_folder("WURST_JASS_API") / "common.j").read_text("latin-1")
    declared = re.findall(r"native\s+(\w+)\s+takes\s+(.*?)\s+returns\s+(\w+)", re.sub("//.*", "", text))
    known = [(name, takes, result) for name, takes, result in declared if name in ROWS]
    for name, takes, result in known:
        types = [part.split()[0] for part in takes.split(",") if part != "nothing"]
        signature = native_effects._signature(types, None if result == "nothing" else result)
        assert signature == ROWS[name][1], name
    assert len(known) > 1400


def test_agrees_with_jassdoc():
    text = (outside_folder("WURST_JASSDOC") / "common.j").read_text("utf-8")
    documented = re.findall(r"/\*\*((?:(?!\*/).)*)\*/\s*(?:constant\s+)?native\s+(\w+)", text, re.DOTALL)
    asynchronous = [name for comment, name in documented if "@async" in comment]
    assert len(asynchronous) > 40
    assert [name for name in asynchronous if ROWS[name][4] == "-"] == []
