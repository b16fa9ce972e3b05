"""The order of packages at start-up and at compile time. Object ids depend on the latter."""

from support import run

from wurst_dialect.frontend import compile_program

BASE = """package Base
public native println(string s)
public function say(string s) returns int
    println(s)
    return 0
public function compiletime<T:>(T value) returns T
    return value
public string log = ""
public function note(string s) returns string
    log += s + " "
    return log
"""


def package(name, *imports):
    """It says its name at start-up, and notes it at compile time."""
    lines = "".join(f"import {imported}\n" for imported in ("Base", *imports))
    return f'package {name}\n{lines}@compiletime function f()\n\tnote("{name}")\ninit\n\tsay("{name}")\n'


def orders(root, files):
    """That of start-up, and that of compile time."""
    last = "package Zz\nimport Base\ninit\n\tsay(compiletime(log))\n"
    for name, text in (files | {"Base": BASE, "Zz": last}).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / f"{name}.wurst").write_text(text)
    *at_start, at_compile_time = run(compile_program([root]), "minimal").output.splitlines()
    return " ".join(at_start), at_compile_time.strip()


def test_files_load_as_windows_lists_them(tmp_path):
    files = {"A": package("A"), "b/D": package("D"), "c": package("C"), "E": package("E")}
    assert orders(tmp_path, files) == ("A C D E", "A D C E")


def test_a_config_package_goes_first(tmp_path):
    files = {"A": package("A"), "X_config": package("X_config"), "B": package("B", "X"), "X": package("X")}
    assert orders(tmp_path, files) == ("A X_config X B",) * 2


def test_a_config_package_waits_for_what_a_waiting_import_needs(tmp_path):
    files = {
        "A": package("A", "X", "Y"),
        "X": package("X"),
        "X_config": package("X_config", "A"),
        "Y": package("Y"),
    }
    assert orders(tmp_path, files) == ("Y X_config X A",) * 2


def test_a_package_with_nothing_to_initialise_pulls_nothing_forward(tmp_path):
    files = {"A": "package A\nimport Y\nimport X", "X": package("X"), "Y": package("Y")}
    assert orders(tmp_path, files) == ("X Y", "Y X")


def test_statics_of_superclasses_come_first_and_those_of_nested_classes_last():
    classes = """
class Low extends High
    static class Nested
        static int n = say("nested")
    static int l = say("low")
class High
    static int h = say("high")
"""
    assert run(BASE + classes, "minimal").output.split() == ["high", "low", "nested"]


def test_annotated_functions_follow_an_import_with_initlater_too(tmp_path):
    def marked(name, *imports):
        lines = "".join(f"import {imported}\n" for imported in ("Base", *imports))
        return f'package {name}\n{lines}@mark function f()\n\tsay("{name}")\n'

    base = "@annotation public function annotation()\n@annotation public function mark()\n"
    base += (
        'function callFunctionsWithAnnotation(string _name)\ninit\n\tcallFunctionsWithAnnotation("@mark")\n'
    )
    files = {"A": marked("A", "initlater C"), "B": marked("B"), "C": marked("C", "A"), "Base": BASE + base}
    for name, text in files.items():
        (tmp_path / f"{name}.wurst").write_text(text)
    assert run(compile_program([tmp_path]), "minimal").output.split() == ["C", "A", "B"]
