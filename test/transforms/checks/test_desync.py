"""The desync check finds each planted fault and nothing else, and `check` and `build` show what it finds."""

from pathlib import Path

import pytest
from support import outside_folder

from tools.wurst_lua.main import main
from transforms.checks.check_desync import WARNINGS_PER_CAUSE, desync_warnings
from wurst_dialect.frontend import compile_source

PLANTED = Path(__file__).parents[2] / "filecheck" / "transforms" / "checks" / "check_desync.wurst"
DECLARATIONS = PLANTED.read_text(encoding="utf-8").partition("// CHECK:")[0]


def assert_warns_at_marks(source, **options):
    marked = [number for number, line in enumerate(source.splitlines(), 1) if line.endswith("// fault")]
    assert [warning.line for warning in desync_warnings(compile_source(source, **options))] == marked


def test_planted_faults():
    assert_warns_at_marks(PLANTED.read_text(encoding="utf-8"))


def test_a_shared_container_does_not_make_all_others_local():
    assert_warns_at_marks(
        DECLARATIONS
        + """
class Box
	real value
	function put(real x)
		value = x
init
	let camera = new Box()..put(GetCameraTargetPositionX())
	let a = new Box()..put(1)..put(2)..put(3)
	PanCameraTo(camera.value, 0)
	SetUnitX(hero, a.value)
"""
    )


def test_code_that_a_constant_rules_out():
    assert_warns_at_marks(
        DECLARATIONS
        + """
constant DEBUG = false
function log()
	if DEBUG
		CreateTimer()
init
	if me == Player(0)
		log()
"""
    )


def test_a_store_to_one_element_of_a_tuple():
    assert_warns_at_marks(
        DECLARATIONS
        + """
point target
init
	if me == Player(0)
		target.x = 1
	SetUnitX(hero, target.x) // fault
	SetUnitY(hero, target.y)
"""
    )


def test_recursion():
    assert_warns_at_marks(
        DECLARATIONS
        + """
function countDown(int n)
	if n > 0
		countDown(n - 1)
	else
		CreateTimer()
init
	if me == Player(0)
		countDown(3) // fault
"""
    )


def test_one_cause_gives_few_warnings():
    source = DECLARATIONS + "init\n\tif me == Player(0)\n" + "\t\tKillUnit(hero)\n" * 10
    warnings = desync_warnings(compile_source(source))
    assert len(warnings) == WARNINGS_PER_CAUSE
    assert warnings[-1].notes[-1].startswith("7 more with the same cause")


@pytest.mark.parametrize("command", ["check", "build"])
def test_the_commands_warn_and_succeed(command, capsys):
    assert main([command, str(PLANTED)]) == 0
    assert capsys.readouterr().err.count("warning: desync:") == 14
    assert main([command, str(PLANTED), "--no-desync-check"]) == 0
    assert "desync:" not in capsys.readouterr().err


def test_the_games_own_functions_are_not_blamed(tmp_path):
    (tmp_path / "common.j").write_text(
        "type player extends handle\n"
        "native GetLocalPlayer takes nothing returns player\n"
        "native PauseGame takes boolean flag returns nothing\n"
    )
    (tmp_path / "blizzard.j").write_text(
        "function PauseFor takes player p returns nothing\n"
        "if GetLocalPlayer() == p then\ncall PauseGame(true)\nendif\nendfunction\n"
    )
    source = (
        "package T\nplayer p\ninit\n\tPauseFor(p)\n\tif GetLocalPlayer() == p\n\t\tPauseGame(true) // fault\n"
    )
    assert_warns_at_marks(source, jass_api=tmp_path)


def test_with_the_standard_library():
    assert_warns_at_marks(
        """package T
import ClosureTimers
import HashMap
import LinkedList
let views = new HashMap<int, real>()
let spots = new HashMap<int, real>()
init
	let hero = createUnit(players[0], 'hfoo', ZERO2, angle(0))
	views.put(0, GetCameraTargetPositionX())
	spots.put(0, 5)
	hero.setX(views.get(0)) // fault
	hero.setX(spots.get(0))
	for p in asList(players[0], players[1])
		if localPlayer == p
			print("only for you")
			hero.setVertexColor(colorA(1, 2, 3, 4))
			doAfter(1, () -> print("later")) // fault
		hero.setY(1)
	if localPlayer == hero.getOwner()
		flashEffect("sparks", hero.getPos()) // fault
""",
        libs=[outside_folder("WURST_STDLIB")],
        jass_api=outside_folder("WURST_JASS_API"),
    )


def test_a_value_that_is_sent_to_all_is_no_longer_local():
    assert_warns_at_marks(
        """package T
import SyncSimple
init
	let hero = createUnit(players[0], 'hfoo', ZERO2, angle(0))
	GetCameraTargetPositionX().sync(players[0]) x ->
		hero.setX(x)
	GetUnitName(hero).sync(players[0]) (string name) ->
		hero.setY(name.length().toReal())
""",
        libs=[outside_folder("WURST_STDLIB")],
        jass_api=outside_folder("WURST_JASS_API"),
    )


def test_only_a_null_test_of_an_outbox_is_passed_over():
    assert_warns_at_marks(
        DECLARATIONS
        + """
@extern native BlzSendSyncData(string prefix, string data) returns bool
@extern native GetUnitName(unit u) returns string
string outbox
string other
init
	outbox = GetUnitName(hero)
	other = GetUnitName(hero)
	BlzSendSyncData("p", outbox)
	if outbox != null
		KillUnit(hero)
	if outbox == "Footman"
		KillUnit(hero) // fault
	if other != null
		KillUnit(hero) // fault
"""
    )


def test_a_function_of_blizzard_j_is_judged_by_its_body():
    assert_warns_at_marks(
        """package T
unit u
init
	if GetLocalPlayer() == Player(0)
		SetUnitLifeBJ(u, 1) // fault
		SetUnitVertexColorBJ(u, 1, 1, 1, 0)
	if GetLocalPlayer() == Player(1)
		PolledWait(1) // fault
	SetUnitLifeBJ(u, GetCameraTargetPositionX()) // fault
	TransmissionFromUnitWithNameBJ(GetPlayersAll(), u, GetUnitName(u), null, "Hi", bj_TIMETYPE_SET, 5, false)
""",
        libs=[outside_folder("WURST_STDLIB")],
        jass_api=outside_folder("WURST_JASS_API"),
    )


def test_terrain_height_has_a_name_of_its_own():
    source = (
        DECLARATIONS
        + """
@extern native BlzGetUnitZ(unit u) returns real
init
	SetUnitX(hero, BlzGetUnitZ(hero))
	SetUnitX(hero, BlzGetUnitZ(hero) + GetCameraTargetPositionX())
"""
    )
    names = [warning.name for warning in desync_warnings(compile_source(source))]
    assert names == ["desync-terrain-height", "desync"]
