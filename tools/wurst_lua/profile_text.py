"""The tables of a profile, and their form on the terminal."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from transforms.headless.profile import Cost, Function, Line, Profile
from wurst_dialect.diagnostics import SourceFile, printable

MAX_CELL = 70
"""A row has to fit a terminal."""

_Key = TypeVar("_Key")


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    numbers: int
    """How many columns, from the left, hold numbers."""


_source = cache(SourceFile.for_display)


def source_text(line: Line) -> str:
    return printable(_source(line.file).line_text(line.number) or "")


def place(file: str, line: int) -> str:
    return f"{Path(file).name}:{line}" if file else ""


def share(count: int, profile: Profile) -> str:
    return f"{count / max(profile.instructions, 1):.1%}"


def hottest(costs: Mapping[_Key, Cost]) -> list[tuple[_Key, Cost]]:
    return sorted(costs.items(), key=lambda item: (-item[1].instructions, -item[1].with_callees))


def summary(profile: Profile) -> str:
    counts = {
        "VM instruction": profile.instructions,
        "native call": profile.natives.total(),
        "allocation": sum(finding.count for finding in profile.allocations),
    }
    return ", ".join(f"{count:,} {what}{'s' * (count != 1)}" for what, count in counts.items())


def _shares(counts: Sequence[tuple[Function, int]]) -> str:
    total = sum(count for _, count in counts)
    return ", ".join(f"{function.name} {count / total:.0%}" for function, count in counts[:3])


def tables(profile: Profile, top: int) -> list[Table]:
    """The tables that have any rows."""

    def figures(cost: Cost) -> list[str]:
        own, total = share(cost.instructions, profile), share(cost.with_callees, profile)
        return [f"{cost.instructions:,}", own, total, f"{cost.native_calls:,}", f"{cost.allocations:,}"]

    costs = ["instructions", "own", "with callees", "natives", "allocations"]
    functions = [[*figures(cost), f.name, Path(f.file).name] for f, cost in hottest(profile.functions)[:top]]
    lines = [
        [*figures(cost), place(*line), source_text(line).strip()]
        for line, cost in hottest(profile.lines)[:top]
        if line.file
    ]
    calls = [
        [share(count, profile), place(site.place.file, site.place.line), site.subject, reason]
        for site, count, reason in profile.calls[:top]
    ]
    allocations = [
        [f"{count:,}", place(site.place.file, site.place.line), site.subject, reason]
        for site, count, reason in profile.allocations[:top]
    ]
    natives = [
        [f"{count:,}", name, _shares(profile.native_callers[name].most_common())]
        for name, count in profile.natives.most_common(top)
    ]
    ticks = [
        [f"{tick.time:.2f}", f"{tick.instructions:,}", f"{tick.native_calls:,}", _shares(tick.functions)]
        for tick in sorted(profile.ticks, key=lambda tick: -tick.instructions)[:top]
    ]
    found = [
        Table("Hottest functions", [*costs, "function", "file"], functions, len(costs)),
        Table("Hottest lines", [*costs, "line", "source"], lines, len(costs)),
        Table("Hot calls that were not inlined", ["its line", "at", "callee", "why"], calls, 1),
        Table("Allocations", ["count", "at", "of", "why it is not made of locals"], allocations, 1),
        Table("Native calls", ["count", "native", "from"], natives, 1),
        Table("Worst ticks", ["second", "instructions", "natives", "what ran"], ticks, 3),
    ]
    return [table for table in found if table.rows]


def profile_text(profile: Profile, top: int) -> str:
    return "\n\n".join([summary(profile), *map(_table_text, tables(profile, top))]) + "\n"


def _table_text(table: Table) -> str:
    rows = [list(map(_shortened, row)) for row in (table.headings, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [table.title]
    for row in rows:
        cells = [
            cell.rjust(widths[column]) if column < table.numbers else cell.ljust(widths[column])
            for column, cell in enumerate(row)
        ]
        lines.append(("  " + "  ".join(cells)).rstrip())
    return "\n".join(lines)


def _shortened(cell: str) -> str:
    return cell if len(cell) <= MAX_CELL else f"{cell[: MAX_CELL - 3]}..."
