"""The checker beyond its rules, which are in test/filecheck/wurst_dialect/frontend/semantics."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from support import outside_folder

from tools.wurst_lua.main import main
from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import check_program, compile_source
from wurst_dialect.frontend.files import source_from_text
from wurst_dialect.frontend.project import load_program
from wurst_dialect.frontend.semantics.program import CheckedProgram

TESTS = Path(__file__).parents[2]


def check(text, name="Main.wurst", **keywords):
    check_program([source_from_text(name, text)], **keywords)


def only_error(text, name="Main.wurst"):
    with pytest.raises(CompileError) as caught:
        check(text, name)
    (error,) = caught.value.diagnostics
    return error


DECLARATIONS = """\
package Far
public function distant()
endpackage
package Main
tuple point(int left, int top)
enum Colour
	GREEN
class Hero
	int health
	function heal(int amount)
function Hero.revive()
function paint(Colour colour)
int counter
"""


@pytest.mark.parametrize(
    ("statement", "hint"),
    [
        ("countr = 1", "did you mean `counter`?"),
        ("let x = heor", "did you mean `hero`?"),
        ("Paint(Colour.GREEN)", "did you mean `paint`?"),
        ("Herro x = null", "did you mean `Hero`?"),
        ("hero.helth = 1", "did you mean `health`?"),
        ("hero.revve()", "did you mean `revive`?"),
        ("let x = hero.heal", "call it with `heal(...)`"),
        ("let x = point(1, 2).lef", "did you mean `left`?"),
        ("paint(Colour.GREN)", "did you mean `GREEN`?"),
        ("paint(GREEN)", "write `Colour.GREEN`"),
        ("distant()", "add `import Far`"),
        ("real x = counter", "`.toReal()`"),
        ("counter = counter / 2", "use `div`"),
    ],
)
def test_an_error_says_what_to_write(statement, hint):
    error = only_error(f"{DECLARATIONS}function use_(Hero hero)\n\t{statement}\n")
    assert hint in error.notes[0]


def test_an_undefined_annotation_is_a_warning_where_annotations_are_defined():
    warnings = []
    check("package Main\n@compiletme function f()\n", warnings=warnings)
    assert not warnings
    defined = "@annotation function annotation()\n@annotation function compiletime()\n"
    check(f"package Main\n{defined}@Compiletime function f()\n@compiletme function g()\n", warnings=warnings)
    assert [(found.line, found.notes) for found in warnings] == [(5, ("help: did you mean `compiletime`?",))]


def test_a_library_body_is_checked_only_when_it_is_reached(tmp_path):
    library = 'package Library\npublic function right()\npublic function wrong()\n\tint x = "text"\n'
    (tmp_path / "Library.wurst").write_text(library)
    compile_source("package Main\nimport Library\ninit\n\tright()\n", libs=[tmp_path])
    with pytest.raises(CompileError, match=r"Library\.wurst:4:10: error: expected `int`"):
        compile_source("package Main\nimport Library\ninit\n\twrong()\n", libs=[tmp_path])


def test_packages_are_initialised_by_name_after_their_imports_and_config():
    headers = [
        "D",
        "A\nimport C\nimport initlater B",
        "B\nimport A",
        "C\nimport E",
        "E",
        "C_config\nimport D",
    ]
    text = "".join(f"package {header}\nendpackage\n" for header in headers)
    program = CheckedProgram(load_program([source_from_text("all.wurst", text)]))
    program.check()
    assert [package.name for package in program.packages] == ["E", "D", "C_config", "C", "A", "B"]


JASS = """\
type unit extends handle
type item extends handle
function loose takes integer i, unit u, item t returns real
	local integer zero = null
	local integer half = i / 2
	local real r = i
	set i = i + 1
	if i == r and u == t then
		return half
	endif
	return {result}
endfunction
"""


def test_jass_is_looser_than_wurst():
    check(JASS.format(result="i"), "war3map.j")
    assert "found `unit`" in only_error(JASS.format(result="u"), "war3map.j").message


def test_jass_cannot_reach_into_packages():
    jass = source_from_text(
        "war3map.j", "function f takes nothing returns nothing\n\tcall g()\nendfunction\n"
    )
    with pytest.raises(CompileError, match="Jass code cannot use function `g` of package `Main`"):
        check_program([jass, source_from_text("Main.wurst", "package Main\npublic function g()\n")])


def test_nested_closures_with_overloads_do_not_take_exponential_time():
    declarations = (
        "package Main\ninterface A\n\tfunction make() returns int\n"
        "interface B\n\tfunction make() returns string\n"
        "function run(A a) returns int\n\treturn 1\nfunction run(B b) returns int\n\treturn 2\n"
    )
    check(f"{declarations}let x = {'run(() -> ' * 25}1{')' * 25}\n")


def mutate(text, generator):
    words = list(re.finditer(r"\w+", text))
    victim = generator.choice(words)
    replacement = generator.choice([*(word[0] for word in generator.sample(words, 6)), "null", "(x -> x)"])
    return text[: victim.start()] + replacement + text[victim.end() :]


@pytest.mark.parametrize("path", sorted(TESTS.glob("programs/semantics_*.wurst")), ids=lambda path: path.stem)
def test_a_mutated_program_is_refused_or_gives_valid_ir(path):
    generator, text, accepted = random.Random(path.stem), path.read_text(), 0
    for _ in range(80):
        with suppress(CompileError):
            compile_source(mutate(text, generator)).verify()
            accepted += 1
    assert 0 < accepted < 80


def test_the_whole_standard_library_is_accepted():
    sources = Path(outside_folder("WURST_STDLIB"))
    assert main(["check", str(sources), "--jass-api", str(outside_folder("WURST_JASS_API"))]) == 0
