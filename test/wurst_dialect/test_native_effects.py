"""The table of native effects: its keys, and its agreement with the Jass API."""

import re
from pathlib import Path

import pytest
from support import outside_folder

from wurst_dialect import native_effects
from wurst_dialect.native_effects import native_attributes

EFFECTS = ["pure", "reads", "writes", "calls", "sleeps"]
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
    assert facts("GetLocalPlayer", [], "player") == {"effect": "reads", "client_local": True}
    assert facts("GetRandomInt", ["integer", "integer"], "integer") == {"effect": "writes", "sync": "random"}


def test_another_name_or_signature_may_do_anything():
    assert facts("println", ["string"], None) == {}
    assert facts("R2I", ["string"], "integer") == {}
    assert facts("GetUnitX", ["unit"], None) == {}


@pytest.mark.parametrize(
    "pattern",
    [
        "Issue.*Order.*|Group(Immediate|Point|Target)Order.*|UnitDamage(Point|Target)",
        "(Group|Force)Enum.*|For(Group|Force)|Enum.*InRect",
        "Trigger(Evaluate|Execute|SleepAction)|ExecuteFunc|PolledWait",
        "SetUnit(X|Y|Position|State|Owner)|(Create|Kill|Remove)Unit|SetWidgetLife|Unit(Add|Remove)Ability",
    ],
)
def test_natives_that_run_script_code(pattern):
    assert {row[2] for name, row in ROWS.items() if re.fullmatch(pattern, name)} - {"sleeps"} == {"calls"}


def test_agrees_with_the_jass_api():
    folder = outside_folder("WURST_JASS_API")
    text = "".join((folder / name).read_text("latin-1") for name in ("common.j", "blizzard.j"))
    text = re.sub(r'"(\\.|[^"\\])*"|//.*', "", text)
    declaration = r"(native|function)\s+(\w+)\s+takes\s+(.*?)\s+returns\s+(\w+)"
    checked = 0
    for match in re.finditer(declaration, text):
        kind, name, takes, result = match.groups()
        if name not in ROWS:
            continue
        types = [part.split()[0] for part in takes.split(",") if part != "nothing"]
        assert native_effects._signature(types, None if result == "nothing" else result) == ROWS[name][1], (
            name
        )
        body = text[match.end() : text.index("endfunction", match.end())] if kind == "function" else ""
        for callee in set(re.findall(r"(\w+)\(", body)) - {
            "if",
            "elseif",
            "and",
            "or",
            "not",
            "return",
            "exitwhen",
        }:
            effect = ROWS[callee][2] if callee in ROWS else "calls"
            assert EFFECTS.index(effect) <= EFFECTS.index(ROWS[name][2]), (name, callee)
        checked += 1
    assert checked > 1500
