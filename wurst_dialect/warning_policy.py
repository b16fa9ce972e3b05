"""The names of the warnings, and what a user wants done with each: allowed, shown, or made an error."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias, cast

from wurst_dialect.diagnostics import CompileError, Diagnostic, SourceFile

Level: TypeAlias = Literal["allow", "warn", "deny"]

ALL = "all"
TERRAIN_HEIGHT = "desync-terrain-height"

SLIPS = (
    "captured-assignment",
    "changed-loop-variable",
    "destroy-in-constructor",
    "self-assignment",
    "unused-import",
    "unused-parameter",
    "unused-private",
    "unused-value",
    "unused-variable",
)
"""The warnings about code that is valid, but probably not what was meant."""

NAMES = (
    *SLIPS,
    "deprecated",
    "desync",
    TERRAIN_HEIGHT,
    "empty-block",
    "hidden-package",
    "ignored-modifier",
    "missing-dependency",
    "not-configurable",
    "null-argument",
    "private-access",
    "project",
    "replaced-object",
    "unknown-annotation",
    "unreachable-code",
    "unset-variable",
    "variable-event",
)

_NAME = re.compile(r"[^\s,]+")
_ALLOWED_IN_COMMENT = re.compile(r"//.*\ballow\(([^)]*)\)")
_SETTING = re.compile(r"^[ \t]*(allow|warn|deny)\((.*)\)", re.MULTILINE)


def unknown_name(name: str) -> tuple[str, str] | None:
    """The error and its hint, unless a level can be set for this name."""
    if name == ALL or name in NAMES:
        return None
    return f"no warning is named `{name}`", f"there are {', '.join((ALL, *sorted(NAMES)))}"


def levels_in(source: SourceFile) -> dict[str, Level]:
    """From the lines such as `allow(unused-import, deprecated)`."""
    levels: dict[str, Level] = {}
    for setting in _SETTING.finditer(source.text):
        for name in _NAME.finditer(source.text, *setting.span(2)):
            if error := unknown_name(name[0]):
                raise CompileError.at((source, name.start()), *error)
            levels[name[0]] = cast(Level, setting[1])
    return levels


@dataclass(frozen=True)
class WarningPolicy:
    """A comment on a warning's line counts first, and any level for its own name before one for `all`."""

    levels: Mapping[str, Level] = field(default_factory=dict[str, Level])
    counts_only: bool = False
    """Whether one note stands for the warnings that `warn` does not ask for."""

    def _level(self, warning: Diagnostic) -> Level | None:
        comment = _ALLOWED_IN_COMMENT.search(warning.source_line or "")
        if comment and {warning.name, ALL} & {*_NAME.findall(comment[1])}:
            return "allow"
        return self.levels.get(warning.name or ALL) or self.levels.get(ALL)

    def apply(self, messages: Iterable[Diagnostic], *, has_errors: bool = False) -> list[Diagnostic]:
        """The messages to show. Beside errors, a hidden package is always among them: it may be the cause."""
        shown: list[Diagnostic] = []
        folded: list[Diagnostic] = []
        for message in messages:
            level = self._level(message) if message.severity == "warning" else "warn"
            if has_errors and message.name == "hidden-package":
                shown.append(message)
            elif level == "deny":
                shown.append(replace(message, severity="error"))
            elif level is None and (self.counts_only or message.name == TERRAIN_HEIGHT):
                folded.append(message)
            elif level != "allow":
                shown.append(message)
        return [*shown, self._summary(folded)] if folded else shown

    def _summary(self, folded: Sequence[Diagnostic]) -> Diagnostic:
        count = f"{len(folded)} warning{'s' * (len(folded) > 1)}"
        if self.counts_only:
            return Diagnostic(f"{count}, which `wurst-lua check` shows", severity="note")
        cause = "the terrain's height, which can differ between clients"
        text = f"desync: {count} about {cause}; `--warn {TERRAIN_HEIGHT}` shows each"
        return replace(folded[0], message=text, source_line=None, notes=())
