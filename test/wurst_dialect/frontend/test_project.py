"""Finding and reading the files of a program."""

import pytest

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import compile_program
from wurst_dialect.frontend.project import load_program
from wurst_dialect.program import Program

PROJECT = {
    "wurst.build": "projectName: Demo\ndependencies:\n- https://example.org/a/Std.git:main\n",
    "wurst/my code/Game.wurst": "package Game\nimport Used\ninit\n\tSay(greeting + udg_name)\n",
    "wurst/war3map.j": 'globals\nstring udg_name = "map"\nendglobals\n',
    "_build/common.j": "native Say takes string s returns nothing\n",
    "_build/blizzard.j": "",
    "_build/dependencies/std/wurst/Wurst.wurst": "package Wurst\nimport public Greeting\n",
    "_build/dependencies/std/wurst/Greeting.wurst": (
        'package Greeting\nimport NoWurst\npublic let greeting = "hi"'
    ),
    "_build/dependencies/std/wurst/Used.wurst": "package Used\nfunction unreached()\n\tno such syntax\n",
    "_build/dependencies/std/wurst/Unused.wurst": "not Wurst at all",
    "_build/dependencies/std/wurst/Old.jurst": "library Old\nendlibrary",
    "_build/dependencies/std/wurst/war3map.j": "not Jass at all",
}


def write(root, files):
    for name, text in files.items():
        if text is not None:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def test_only_imported_dependencies_enter(tmp_path):
    files = load_program([write(tmp_path, PROJECT)]).files
    names = [file.source.name.replace("\\", "/").rpartition("/")[2] for file in files]
    assert names == [
        "common.j",
        "blizzard.j",
        "war3map.j",
        "Game.wurst",
        "Used.wurst",
        "Wurst.wurst",
        "Greeting.wurst",
    ]
    assert "wurst.get @Greeting_greeting" in str(compile_program([tmp_path]))


def test_a_dependency_that_nothing_needs_is_only_a_warning(tmp_path):
    changes = {"wurst.build": "dependencies:\n- https://example.org/a/other", "wurst/Blank.jurst": "\n"}
    warnings = []
    compile_program([write(tmp_path, PROJECT | changes)], warnings=warnings)
    assert [(w.severity, "other is not installed" in w.message) for w in warnings] == [("warning", True)]


@pytest.mark.parametrize(
    "settings", ["", "dependencies:", "--- !<Tag>\ndependencies: null\na: 2019-13-45\nb: ="]
)
def test_a_project_without_libraries_declares_its_own_natives(tmp_path, settings):
    files = {"wurst.build": settings, "A.wurst": "package A\nnative f()\ninit\n\tf()"}
    assert "wurst.call @f" in str(compile_program([write(tmp_path, files)]))


def test_only_tests_do_without_the_editors_variables(tmp_path):
    source = "type rect extends handle\npackage A\nrect start = gg_rct_Start\n"
    compile_program([write(tmp_path, {"A.wurst": source})], tests=True)
    with pytest.raises(CompileError, match=r"war3map\.j"):
        compile_program([tmp_path])


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("later()", "add `import Timers`"),
        ("let q = new Queue", "add `import Timers`"),
        ("let s = speed", "add `import Timers`"),
        ("(1).twice()", "add `import Timers`"),
        ("(1.).twice()", "`real` has no function `twice`"),
        ("hidden()", "cannot find function `hidden`"),
    ],
)
def test_a_name_from_an_unread_library_suggests_its_import(tmp_path, line, hint):
    library = "package Timers\npublic function later()\npublic class Queue\npublic real speed\n"
    library += "public function integer.twice()\nfunction hidden()\n"
    changes = {"_build/dependencies/std/Timers.wurst": library, "wurst/B.wurst": f"package B\ninit\n\t{line}"}
    with pytest.raises(CompileError, match=hint):
        compile_program([write(tmp_path, PROJECT | changes)])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {
                "wurst.build": "dependencies:\n- https://example.org/a/other",
                "wurst/B.wurst": "package B\nimport Gone",
            },
            r"(?s)wurst.build:2:3: .*other is not installed\n.*--lib DIR",
        ),
        ({"wurst.build": "a: b\n c: d"}, r"wurst.build:2:3: error: this is not valid YAML"),
        ({"wurst/B.wurst": "package B\nimport Unusde"}, "did you mean `Unused`"),
        ({"_build/common.j": None, "_build/blizzard.j": None}, r"needs the Jass API\n.*--jass-api"),
        ({"wurst.build": "dependencies: {a: b}"}, "an entry of 'dependencies' must be text"),
        ({"_build/common.j": None}, r"common.j of the Jass API is not in this folder\n.*--jass-api"),
        ({"wurst/B.wurst": "package B".encode("utf-16")}, "this file is UTF-16"),
        ({"wurst/A.wurst": "package", "wurst/B.wurst": "package"}, r"(?s)A.wurst:1:8.*B.wurst:1:8"),
    ],
)
def test_faulty_projects(tmp_path, changes, message):
    with pytest.raises(CompileError, match=message):
        compile_program([write(tmp_path, PROJECT | changes)])


def test_missing_inputs(tmp_path):
    with pytest.raises(CompileError, match=r"nowhere.wurst: error: cannot read this file"):
        load_program([tmp_path / "nowhere.wurst"])
    with pytest.raises(CompileError, match=r"no \.wurst files here"):
        load_program([tmp_path])
    with pytest.raises(CompileError, match="a map is no source"):
        load_program([tmp_path / "Map.w3x"])


CLEAN = 'package P\nnative say(string s)\ninit\n\tif true\n\t\tsay("grüß 世界") // é\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\t", "  "),
        CLEAN.replace("\t\t", "\t    "),
        CLEAN.replace("\n", " \t\n\n"),
        CLEAN.rstrip(),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    write(tmp_path, {"clean.wurst": CLEAN, "a b/saved.wurst": saved})
    assert str(compile_program([tmp_path / "a b"])) == str(compile_program([tmp_path / "clean.wurst"]))


def test_a_librarys_table_of_constants_is_parsed_by_the_line(tmp_path):
    table = """package Used
public class Paths
	static constant first = "one" // a remark
	/*
	static constant hidden = "no"
	is gone */
	static constant broken = "\\q"
	static constant id\t= 'abcd'
"""

    def compiled(name):
        game = f"package Game\nimport Used\ninit\n\tif Paths.id > 0\n\t\tSay(Paths.{name})\n"
        changes = {"_build/dependencies/std/wurst/Used.wurst": table, "wurst/my code/Game.wurst": game}
        return str(compile_program([write(tmp_path, PROJECT | changes)]))

    assert '"one"' in compiled("first") and "1633837924" in compiled("first")
    for name, problem in [("hidden", "hidden"), ("firts", "first"), ("broken", "unknown escape")]:
        with pytest.raises(CompileError) as raised:
            compiled(name)
        assert problem in raised.value.diagnostics[0].render()


def test_only_the_chosen_tests_are_translated(tmp_path):
    text = "package Sums\n@Test function adds()\n\tskip\n@Test function other()\n\tskip\n"
    (tmp_path / "Sums.wurst").write_text(text)
    module = compile_program([tmp_path], tests=True, test_filter="sums.ADD")
    assert set(Program(module).functions) == {"adds", "main", "config"}
