"""Finds the objects and handles whose live count keeps growing, by the line that made them."""

from dataclasses import replace
from functools import cache

from transforms.headless.session import Session
from wurst_dialect.attributes import Frame
from wurst_dialect.diagnostics import Diagnostic
from wurst_game.watcher import Growth

CALLERS_SHOWN = 3


class Leaks:
    """Make it before the game is played. The script needs the checks for slips, counting objects."""

    def __init__(self, session: Session, seconds: float) -> None:
        self._session, self._is_own = session, cache(session.scenario.is_own)
        chains = map(session.script.frames_at, range(1, len(session.script.locations) + 1))
        is_own = {
            line: any(self._is_own(at.file) for at in chain) for line, chain in enumerate(chains, 1) if chain
        }
        session.game.count_live(is_own, seconds)

    def warnings(self) -> list[Diagnostic]:
        """One for each line, the largest first."""
        by_line: dict[tuple[str, int], list[tuple[Growth, list[Frame]]]] = {}
        for growth in sorted(self._session.game.growing(), key=lambda growth: -growth.live):
            chain = [frame for line in growth.lines for frame in self._session.script.frames_at(line)]
            chain = [frame for frame in chain if self._is_own(frame.file)] or chain
            by_line.setdefault((chain[0].file, chain[0].line), []).append((growth, chain))
        return [_warning(found) for found in by_line.values()]


def _warning(found: list[tuple[Growth, list[Frame]]]) -> Diagnostic:
    kinds = list(dict.fromkeys(growth.kind for growth, _ in found))
    notes: list[str] = []
    for kind in kinds:
        counts = [(growth.live, growth.made, growth.early) for growth, _ in found if growth.kind == kind]
        live, made, early = map(sum, zip(*counts, strict=True))
        notes.append(
            f"{kind}: {live:,} of the {made:,} made here are live; in the first half at most {early:,} were"
        )
    callers = list(dict.fromkeys(chain[1].note for _, chain in found if len(chain) > 1))
    message = f"leak: this line makes ever more of {', '.join(kinds)}"
    _, chain = found[0]
    warning = Diagnostic.at_location(chain[0].location, message, *notes, *callers[:CALLERS_SHOWN])
    return replace(warning, severity="warning")
