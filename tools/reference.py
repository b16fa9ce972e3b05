"""Writes docs/dialects.md and docs/passes.md from the definitions: `python -m tools.reference docs`."""

import argparse
import inspect
import sys
from pathlib import Path

from xdsl.ir import Dialect, Operation
from xdsl.passes import ModulePass

from lua_dialect.ops import Lua
from tools.outputs import write_output
from transforms import PASSES, load_pass
from transforms.pass_lists import options_text, summary
from transforms.pipelines import Pipeline
from wurst_dialect.dialect import Wurst
from wurst_dialect.ops import WurstOp

_NOTICE = "<!-- Written by `python -m tools.reference docs`. Edit the docstrings, not this file. -->"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _effect(op: type[Operation]) -> str:
    return f" {op.EFFECT.name.lower().replace('_', ' ')} |" if issubclass(op, WurstOp) else ""


def _dialect_section(dialect: Dialect, introduction: str) -> list[str]:
    lines = [f"## {dialect.name}", "", introduction, "", "| type or attribute | meaning |", "|---|---|"]
    lines += [f"| `{cls.name}` | {_cell(cls.__doc__ or '')} |" for cls in dialect.attributes]
    columns = ["op", "class", *(["effect"] if dialect is Wurst else []), "syntax and meaning"]
    lines += ["", f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
    for op in sorted(dialect.operations, key=lambda op: op.name):
        lines.append(f"| `{op.name}` | `{op.__name__}` |{_effect(op)} {_cell(op.__doc__ or '')} |")
    return [*lines, ""]


def dialects_page() -> str:
    wurst = "The classes are in `wurst_dialect.ops`. [The wurst dialect](ir.md) gives the rules between ops."
    lua = f"The classes are in `lua_dialect.ops`. {inspect.getdoc(sys.modules['lua_dialect.ops'])}"
    lines = [
        "# Dialect reference",
        "",
        _NOTICE,
        "",
        *_dialect_section(Wurst, wurst),
        *_dialect_section(Lua, lua),
    ]
    return "\n".join(lines)


def _link(name: str) -> str:
    return f"[`{name}`](#{name})"


def _pass_section(cls: type[ModulePass]) -> list[str]:
    lines = [f"## {cls.name}", ""]
    if issubclass(cls, Pipeline):
        steps = [f"{number}. [`{step}`](#{step.name})" for number, step in enumerate(cls().passes(), 1)]
        return [*lines, summary(cls), "", *steps, ""]
    source = cls.__module__.replace(".", "/") + ".py"
    options = f" Options: `{options_text(cls)}`." if options_text(cls) else ""
    lines += [f"`{cls.__name__}` in [{source}](../{source}).{options}", ""]
    return [*lines, (sys.modules[cls.__module__].__doc__ or "").strip(), ""]


def passes_page() -> str:
    passes = sorted(map(load_pass, PASSES), key=lambda cls: (not issubclass(cls, Pipeline), cls.name))
    lines = ["# Pass reference", "", _NOTICE, "", "| pass | what it does |", "|---|---|"]
    lines += [f"| {_link(cls.name)} | {_cell(summary(cls))} |" for cls in passes]
    return "\n".join([*lines, "", *(line for cls in passes for line in _pass_section(cls))])


PAGES = {"dialects.md": dialects_page, "passes.md": passes_page}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    for name, page in PAGES.items():
        write_output(folder / name, page())
