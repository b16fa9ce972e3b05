"""wurst-opt's command line: inputs, pipelines, messages, exit statuses, and what it shows of each pass."""

import io
import json
import subprocess
import sys
import textwrap

import pytest

from tools.wurst_opt import main as wurst_opt
from transforms import PASSES

HALVE = """\
wurst.func @halve(%a: int) -> int {
  %two = wurst.constant 2 : int
  %half = wurst.div %a, %two : int
  wurst.return %half
}
wurst.func @other() {
  wurst.return
}
"""
PLUGIN = """\
from dataclasses import dataclass
from xdsl.passes import ModulePass
from wurst_dialect import editing, ops

@dataclass(frozen=True)
class Mine(ModulePass):
    '''Does as the test says.'''
    name = "mine"
    loud: bool = False

    def apply(self, ctx, module):
        {}
"""


@pytest.fixture
def opt(tmp_path, monkeypatch, capsys):
    """Runs wurst-opt in a scratch folder with these files, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", **files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = wurst_opt.main(arguments)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "pipeline",
    [
        "wurst-lower-div-mod{percent=true},wurst-canonicalize",
        "builtin.module(wurst-lower-div-mod{percent},wurst-canonicalize)",
        " builtin.module(\n  wurst-lower-div-mod {percent=true} ,\n  wurst-canonicalize\n) ",
    ],
)
def test_spellings_of_a_pipeline(opt, pipeline):
    printed = "builtin.module(wurst-lower-div-mod{percent=true},wurst-canonicalize)\n"
    assert opt(f"--pass-pipeline={pipeline}", "--print-pipeline") == (0, printed, "")


def test_a_printed_pipeline_runs_as_the_named_one(opt):
    printed = opt("-p", "wurst-release", "--print-pipeline")[1]
    assert "wurst-release" not in printed
    source = HALVE.replace("-> int {", "-> int attributes {export} {")
    assert opt("-p", printed, stdin=source) == opt("-p", "wurst-release", stdin=source)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nothing.mlir"], 1, "nothing.mlir: error: No such file or directory"),
        (["nothing.wurst"], 1, "nothing.wurst: error: No such file or directory"),
        (["a.mlir", "--load", "nothing.py"], 1, "nothing.py: error: No such file or directory"),
        (["a.mlir", "-o", "no/folder"], 1, "no/folder: error: cannot write this file"),
        (["-p", "wurst-inlin"], 2, "error: unknown pass 'wurst-inlin'\n   = did you mean 'wurst-inline'?"),
        (["--print-ir-after", "inline"], 2, "error: unknown pass 'inline'"),
        (["-p", "wurst-lower-div-mod{fast}"], 2, "has no option 'fast'\n   = its options: percent=false"),
        (["-p", "wurst-lower-div-mod{percent=3}"], 2, "wrong options in 'wurst-lower-div-mod{percent=3}'"),
        (["-p", "wurst-cse wurst-cse"], 2, "error: pass pipeline, column 10: Expected a comma"),
        (["-p", "builtin.module(wurst-cse"], 2, "error: pass pipeline, column"),
        (["-t", "jass"], 2, "invalid choice: 'jass'"),
        ([], 1, "<stdin>: error: the input is empty"),
        (["a.mlir", "-o", "A.wurst"], 2, "would replace a source file"),
        (["--fast"], 2, "unrecognized arguments: --fast"),
    ],
)
def test_wrong_command_lines(opt, arguments, status, message):
    found, output, errors = opt(*arguments, a_mlir=HALVE)
    assert (found, output) == (status, "")
    assert message in errors


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a_mlir", HALVE.replace("%a, %two", "%a, %three"), "a.mlir:3:25: error: %three is not defined"),
        ("a_mlir", HALVE.replace("2 : int", "2 : real"), "a.mlir:3:3: error: wurst.div: operand 'rhs'"),
        (
            "a_mlir",
            HALVE.replace("return %half", "return"),
            "a.mlir:4:3: error: wurst.return: expected values",
        ),
        ("a_mlir", HALVE.replace("  wurst.return\n", ""), "a.mlir:6:1: error: wurst.func: "),
        (
            "a_mlir",
            HALVE.replace("wurst.div", "wurst.divide"),
            "a.mlir:3:11: error: there is no op named wurst.divide",
        ),
        ("a_mlir", HALVE.replace("@other", "@halve"), "error: wurst.func: @halve is declared twice"),
        ("a_mlir", HALVE.encode("utf-16"), "a.mlir:1: error: this file is not UTF-8 text"),
        ("a_mlir", "lua.chunk {\n  lua.break\n}", "a.mlir:2:3: error: "),
        ("a_lua", "x = 1\nx = = 2", "a.lua:2:5: error: "),
        ("a_wurst", "package A\ninit\n\tint x = true\n", "a.wurst:3:10: error: "),
    ],
)
def test_faulty_input_gets_one_short_message_and_keeps_the_output(opt, tmp_path, name, content, message):
    status, _, errors = opt(name.replace("_", "."), "-o", "out.txt", out_txt="old", **{name: content})
    assert (status, errors.count("error:")) == (1, 1)
    assert message in errors
    assert len(errors.splitlines()) <= 4
    assert (tmp_path / "out.txt").read_text() == "old"


def test_a_file_saved_on_windows_reads_the_same(opt):
    assert opt("a.mlir", a_mlir="\ufeff" + HALVE.replace("\n", "\r\n")) == opt(stdin=HALVE)


def test_deep_nesting(opt):
    source = "wurst.func @f(%c: bool) {\n" + "wurst.if %c {\n" * 500 + "}\n" * 500 + "wurst.return }"
    status, output, _ = opt(stdin=source)
    assert (status, output.count("wurst.if")) == (0, 500)


def test_lua_in_and_out(opt):
    assert opt("a.lua", "-t", "lua", a_lua="print( 1+2 )") == (0, "print((1 + 2))\n", "")
    assert opt("-t", "lua", stdin=opt("a.lua")[1]) == (0, "print((1 + 2))\n", "")


def test_each_part_of_a_split_file_stands_alone_and_keeps_its_lines(opt):
    source = f"{HALVE}// -----\nwurst.oops\n// -----\n{HALVE}"
    status, output, errors = opt("a.mlir", "--split-input-file", "--print-debuginfo", a_mlir=source)
    assert (status, output.count("// -----\n"), output.count("@halve")) == (1, 2, 2)
    assert 'wurst.return %half loc("a.mlir":15:3)' in output
    assert errors.startswith("a.mlir:10:")


@pytest.mark.parametrize(
    ("above", "beside", "complaint"),
    [
        ("", "// expected-error {{expected values (int)}}", None),
        ("// expected-error @+1 {{expected values}}", "", None),
        ("// expected-error-re @below {{values ({{i.t}})}}", "", None),
        ("", "", "a.mlir:3:3: error: unexpected error: wurst.return"),
        ("", "// expected-error {{another text}}", "error: no error on line 3 says 'another text'"),
        ("// expected-error {{expected values}}", "", "a.mlir:2:3: error: no error on line 2"),
        ("", "// expected-warning {{expected values}}", "error: no warning on line 3"),
    ],
)
def test_verify_diagnostics(opt, above, beside, complaint):
    source = f"wurst.func @f() -> int {{\n  {above}\n  wurst.return {beside}\n}}"
    status, _, errors = opt("a.mlir", "--verify-diagnostics", a_mlir=source)
    assert (status, errors) == (0, "") if complaint is None else (status, complaint in errors) == (1, True)


def test_an_expected_error_that_does_not_come_fails(opt):
    assert opt("--verify-diagnostics", stdin=HALVE + "// expected-error @-2 {{x}}")[0] == 1


def test_printing_ir_around_passes(opt):
    def titles(*flags):
        errors = opt("-p", "wurst-elide-ensures,wurst-lower-div-mod", *flags, stdin=HALVE)[2]
        return [line.removeprefix("// IR ") for line in errors.splitlines() if line.startswith("// IR")]

    assert titles("--print-ir-before=wurst-lower-div-mod") == ["before wurst-lower-div-mod"]
    assert titles("--print-ir-after-all") == ["after wurst-elide-ensures", "after wurst-lower-div-mod"]
    assert titles("--print-ir-after-change") == ["after wurst-lower-div-mod"]
    assert titles("--print-ir-after-change", "--print-ir-function=other") == []
    errors = opt("-p", "wurst-cse", "--print-ir-after-all", "--print-ir-function=@other", stdin=HALVE)[2]
    assert errors == "// IR after wurst-cse\nwurst.func @other() {\n  wurst.return\n}\n\n"


def test_remarks_and_counts(opt, tmp_path):
    flags = ("--remarks", "--remarks-json", "remarks.json", "--time-passes")
    errors = opt("a.mlir", "-p", "wurst-lower-div-mod", *flags, a_mlir=HALVE)[2]
    assert "a.mlir:3:3: remark: [wurst-lower-div-mod] done: wurst.div is spelled in place\n" in errors
    assert errors.splitlines()[-2].split()[1:] == ["14", "+8", "1", "0", "wurst-lower-div-mod"]
    assert json.loads((tmp_path / "remarks.json").read_text()) == [
        {
            "pass": "wurst-lower-div-mod",
            "kind": "done",
            "message": "wurst.div is spelled in place",
            "symbol": "halve",
            "at": [{"file": "a.mlir", "line": 3, "column": 3}],
        }
    ]
    assert opt("a.mlir", "-p", "wurst-lower-div-mod", "--remarks-from", "wurst-cse")[2] == ""


def test_call_graph(opt):
    source = """
        wurst.class @C(1) methods {m = @"a\\"b"}
        wurst.func @"a\\"b"(%this: object) { wurst.return }
        wurst.func @main() attributes {export} {
          %c = wurst.new @C
          wurst.invoke @C m(%c)
          wurst.call @main()
          wurst.call @main()
          %code = wurst.func_ref @main
          wurst.return
        }"""
    graph = """\
        digraph calls {
          "a\\"b";
          "main" [style=bold];
          "main" -> "a\\"b" [style=dashed];
          "main" -> "main";
          "main" -> "main" [style=dotted];
        }
        """
    assert opt("-t", "dot", stdin=source) == (0, textwrap.dedent(graph), "")


def test_list_passes(opt):
    lines = opt("--list-passes", "--load", "p.py", p_py=PLUGIN.format("pass"))[1].splitlines()
    assert {line.partition("{")[0] for line in lines[::2]} == {*PASSES, "mine"}
    assert all(line.strip() for line in lines[1::2])
    assert lines[lines.index("mine{loud=false}") + 1] == "    Does as the test says."


@pytest.mark.parametrize(
    ("plugin", "status", "message"),
    [
        (PLUGIN.format("print(self.loud)"), 0, ""),
        (
            PLUGIN.format("1 / 0"),
            3,
            "mine crashed: ZeroDivisionError: division by zero\n   = raised at p.py:12",
        ),
        (
            PLUGIN.format("editing.erase(editing.walk(module)[1])"),
            3,
            "a.mlir:3:3: error: mine left invalid IR",
        ),
        (PLUGIN.format("if"), 1, "p.py:12:11: error: invalid syntax"),
        (PLUGIN.format("pass").replace('"mine"', '"cse"'), 1, "there is already a pass named 'cse'"),
        ("import no_such_module", 1, "cannot load p.py: ModuleNotFoundError"),
        ("", 1, "p.py: error: this file defines no ModulePass"),
    ],
)
def test_plugins(opt, plugin, status, message):
    found, output, errors = opt("a.mlir", "--load", "p.py", "-p", "mine{loud}", a_mlir=HALVE, p_py=plugin)
    assert (found, output.startswith("True\n")) == (status, status == 0)
    assert message in errors


def test_a_pipeline_can_be_cut_and_run_by_xdsl_opt(opt):
    source = 'package A\n@extern native println(string s)\nfunction f(int a) returns string\n\treturn a div 2 == 3 ? "yes" : "no"\ninit\n\tprintln(f(7))\n'  # noqa: E501
    ir = opt("a.wurst", a_wurst=source)[1]
    command = [sys.executable, "-m", "xdsl.tools.xdsl_opt", "-p", "wurst-release"]
    optimised = subprocess.run(command, input=ir, capture_output=True, text=True, check=True).stdout
    assert "@f(" not in optimised
    assert opt("-t", "run", stdin=optimised) == (0, "yes\n", "")


def test_an_installed_pass_reaches_every_tool(tmp_path):
    """A package needs only an `xdsl.universe` entry point."""
    universe = "from xdsl.universe import Universe\nUNIVERSE = Universe(all_passes={'mine': lambda: Mine})\n"
    (tmp_path / "my_passes.py").write_text(PLUGIN.format("print('mine ran')") + universe)
    (info := tmp_path / "my_passes-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-passes\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[xdsl.universe]\nmy_passes = my_passes:UNIVERSE\n")
    (tmp_path / "a.wurst").write_text("package A\n")
    for command in (["wurst_opt", "-p", "mine"], ["wurst_lua", "build", "--pipeline", "wurst-release,mine"]):
        words = [sys.executable, "-m", f"tools.{command[0]}", *command[1:], "a.wurst"]
        assert subprocess.check_output(words, cwd=tmp_path, text=True).startswith("mine ran\n")
