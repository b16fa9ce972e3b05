"""A profile as one HTML page: a flame graph, the tables, and Wurst source beside its Lua.

Everything from the program goes through `escape`, and the page's own script reads only the DOM.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template

from tools.wurst_lua.profile_text import Table, place, share, source_text, summary, tables
from transforms.headless.profile import Flame, Function, Line, Profile

MIN_FLAME_SHARE = 0.001
"""A narrower box is a pixel wide, and a real map has tens of thousands."""

MAX_FLAME_DEPTH = 100
"""A browser flattens elements that nest much deeper."""

MAX_SOURCE_GAP = 6
"""A longer stretch of a function that gave no code here is left out."""

_HUES = range(12, 52)  # From red to yellow.
_LUA_FUNCTION = re.compile(r"(\t?)function ([\w.]+)\(")


def profile_page(profile: Profile, title: str, top: int) -> str:
    template = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))
    return template.substitute(
        title=escape(title),
        summary=summary(profile),
        flame=_flame(Function("the whole run", ""), profile.flame, profile.instructions, profile, 0),
        listings="".join(_Listings(profile).hottest(top)),
        tables="".join(map(_table, tables(profile, top))),
    )


def _flame(function: Function, node: Flame, whole: int, profile: Profile, depth: int) -> str:
    callees = sorted(node.callees.items(), key=lambda item: -item[1].instructions)
    inside = "".join(
        _flame(callee, child, node.instructions, profile, depth + 1)
        for callee, child in callees
        if child.instructions >= MIN_FLAME_SHARE * profile.instructions and depth < MAX_FLAME_DEPTH
    )
    name = escape(function.name)
    hue = _HUES[zlib.crc32(function.name.encode("utf-8", "replace")) % len(_HUES)]
    tip = f"{name}: {node.instructions:,} instructions, {share(node.instructions, profile)}"
    return (
        f'<div class="node" style="width:{node.instructions / max(whole, 1):.3%}">'
        f'<button style="--hue:{hue}" title="{tip}">{name}</button><div>{inside}</div></div>'
    )


def _table(table: Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        kinds = ["number"] * table.numbers + ["text"] * (len(cells) - table.numbers)
        return "".join(f'<{tag} class="{k}">{escape(c)}</{tag}>' for k, c in zip(kinds, cells, strict=True))

    body = "".join(f"<tr>{row('td', cells)}</tr>\n" for cells in table.rows)
    head = f"<tr>{row('th', table.headings)}</tr>\n"
    return f'<h2>{table.title}</h2><div class="wide"><table>{head}{body}</table></div>'


class _Listings:
    """One pair of panes for each hot Lua function. Rows with the same `data-line` belong together."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.ids: dict[Line, int] = {}
        self.notes: dict[Line, list[str]] = defaultdict(list)
        for site, _, reason in profile.calls:
            line = Line(site.place.file, site.place.line)
            self.notes[line].append(f"{site.subject} is not inlined: {reason}")

    def hottest(self, top: int) -> Iterator[str]:
        counts = self.profile.lua_instructions
        functions = [
            (sum(counts[index] for index in body), name, body) for name, body in self._lua_functions()
        ]
        functions.sort(key=lambda function: -function[0])
        for rank, (count, name, body) in enumerate(functions[:top]):
            if count:
                yield (
                    f"<details{' open' if rank == 0 else ''}><summary><b>{share(count, self.profile)}</b> "
                    f'<code>{escape(name)}</code></summary><div class="panes">'
                    f'<div class="pane">{"".join(self._wurst_rows(body))}</div>'
                    f'<div class="pane">{"".join(self._lua_rows(body))}</div></div></details>\n'
                )

    def _lua_functions(self) -> Iterator[tuple[str, list[int]]]:
        lua = self.profile.lua
        for start, text in enumerate(lua):
            if match := _LUA_FUNCTION.match(text):
                lines = range(start, lua.index(f"{match[1]}end", start) + 1)
                yield match[2], [index for index in lines if not self.profile.is_probe(index)]

    def _lua_rows(self, body: list[int]) -> Iterator[str]:
        profile = self.profile
        most = max(profile.lua_instructions[index] for index in body)
        for index in body:
            lines = list({Line(f.file, f.line): None for part in profile.parts[index] for f in part})
            yield self._row(lines, profile.lua_instructions[index], most, "", profile.lua[index])

    def _wurst_rows(self, body: list[int]) -> Iterator[str]:
        """The Wurst functions that this Lua was made of, hottest first."""
        profile = self.profile
        functions: dict[Function, Counter[int]] = defaultdict(Counter)
        for index in body:
            parts = profile.parts[index]
            for part in parts:
                for depth, frame in enumerate(part):
                    count = 0 if depth else profile.lua_instructions[index] // len(parts)
                    functions[Function(frame.function, frame.file)][frame.line] += count
        most = max((count for counts in functions.values() for count in counts.values()), default=0)
        for (name, file), counts in sorted(functions.items(), key=lambda item: -item[1].total()):
            numbers = sorted(counts)
            yield f"<h3>{escape(name)} <span>{escape(place(file, numbers[0]))}</span></h3>"
            for before, number in zip([max(numbers[0] - 2, 0), *numbers], numbers, strict=False):
                if number - before > MAX_SOURCE_GAP:
                    yield self._row([], 0, most, "", "…")
                    before = number - 1
                for line in (Line(file, shown) for shown in range(before + 1, number + 1)):
                    yield self._row([line], counts[line.number], most, str(line.number), source_text(line))
                    yield from (f'<div class="note">{escape(note)}</div>' for note in self.notes[line])

    def _row(self, lines: list[Line], count: int, most: int, number: str, text: str) -> str:
        ids = " ".join(str(self.ids.setdefault(line, len(self.ids))) for line in lines)
        figure = share(count, self.profile) if count else ""
        return (
            f'<div class="row" data-line="{ids}" style="--heat:{count / max(most, 1):.2f}">'
            f"<i>{figure}</i><u>{number}</u><code>{escape(text)}</code></div>\n"
        )
