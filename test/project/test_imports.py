"""Imports point one way: tools, then transforms, then the two dialects, which do not know each other."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MAY_IMPORT = {
    "tools": {"transforms", "wurst_dialect", "lua_dialect", "wurst_game", "wurst_map", "ir_support"},
    "transforms": {"wurst_dialect", "lua_dialect", "wurst_game", "wurst_map", "ir_support"},
    "wurst_game": {"lua_dialect", "wurst_map"},
    "wurst_map": set(),
    "wurst_dialect": {"wurst_map", "ir_support"},
    "lua_dialect": {"ir_support"},
    "ir_support": set(),
}


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    files = sorted((ROOT / package).rglob("*.py"))
    forbidden = MAY_IMPORT.keys() - MAY_IMPORT[package] - {package}
    assert files
    assert [(file, name) for file in files for name in imported_packages(file) if name in forbidden] == []


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_each_file_opens_by_saying_what_it_is(package):
    files = (ROOT / package).rglob("*.py")
    assert [file for file in files if not ast.get_docstring(ast.parse(file.read_bytes()))] == []


def test_only_the_declarations_of_the_checker_refer_to_each_other_in_a_circle():
    """A type names its class, whose members have types, which a scope resolves. Annotations count too."""
    prefix = "wurst_dialect.frontend.semantics."
    folder = ROOT / prefix.replace(".", "/")
    files = {".".join(p.relative_to(folder).with_suffix("").parts): p for p in folder.rglob("*.py")}
    reaches = {
        module: {
            name.removeprefix(prefix)
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        }
        & files.keys()
        for module, path in files.items()
    }
    for middle in files:
        for reached in reaches.values():
            if middle in reached:
                reached |= reaches[middle]
    in_circles = {module for module, reached in reaches.items() if module in reached}
    assert in_circles == {"types", "relations", "symbols", "members", "scopes", "namespaces", "declared"}
    above = [module for module, reached in reaches.items() if "checks.state" in reached]
    assert all(module == "program" or module.startswith("checks.") for module in above)
