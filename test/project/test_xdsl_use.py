"""One module uses xDSL's private names, none patches xDSL, and the dialects' modules import in no circle."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import xdsl

from wurst_dialect.facts import FACTS

ROOT = Path(__file__).parents[2]
PACKAGES = ("ir_support", "lua_dialect", "tools", "transforms", "wurst_dialect")
TREES = {
    file.relative_to(ROOT).as_posix(): ast.parse(file.read_bytes())
    for package in PACKAGES
    for file in (ROOT / package).rglob("*.py")
}


def private_names_of_xdsl():
    files = ("ir/core.py", "parser/core.py", "parser/generic_parser.py", "utils/mlir_lexer.py", "printer.py")
    text = "".join((Path(xdsl.__file__).parent / file).read_text("utf-8") for file in files)
    return set(re.findall(r"\.(_[a-z]\w*)", text))


def test_private_names_are_used_in_one_module():
    private = private_names_of_xdsl()

    def uses_one(node):
        if isinstance(node, ast.Attribute):
            return node.attr in private and ast.unparse(node.value) != "self"
        return isinstance(node, ast.Constant) and node.value in private

    assert [name for name, tree in TREES.items() if any(map(uses_one, ast.walk(tree)))] == [
        "ir_support/core.py"
    ]


def test_nothing_is_assigned_to_a_name_from_xdsl():
    for name, tree in TREES.items():
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        theirs = {each.name for node in imports if node.module.startswith("xdsl") for each in node.names}
        stores = [n for n in ast.walk(tree) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
        assert theirs.isdisjoint(ast.unparse(node.value) for node in stores), name


def test_the_ops_and_their_verifiers_import_in_no_circle():
    modules = {
        name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): tree
        for name, tree in TREES.items()
        if name.startswith(("ir_support", "lua_dialect", "wurst_dialect")) and "frontend" not in name
    }

    def imported(tree):
        for node in ast.walk(tree):
            for each in node.names if isinstance(node, ast.ImportFrom) else ():
                yield submodule if (submodule := f"{node.module}.{each.name}") in modules else node.module

    TopologicalSorter({name: set(imported(tree)) for name, tree in modules.items()}).prepare()


def test_the_verifier_knows_each_documented_attribute():
    rows = re.findall(
        r"^\| (`.*?`) \| (`.*?`) \| ", (ROOT / "docs/ir.md").read_text("utf-8").partition("## Facts")[2], re.M
    )
    documented = {
        (f"wurst.{op}", fact)
        for on, facts in rows
        for op in re.findall(r"`(\w+)", on)
        for fact in re.findall(r"(?:^| )`(\w+)", facts)
    }
    assert documented == {(op.name, fact) for op, facts in FACTS.items() for fact in facts}
