"""Where two runs of a program part."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from transforms.headless.play import Behaviour

# The text of a Lua error holds line numbers and names of variables, which any pass may change.
_LUA_ERROR = re.compile(r"\b(script|library):\d+:.*", re.DOTALL)


def differences(before: Behaviour, after: Behaviour) -> list[str]:
    """The first difference in each of the output, the native calls and the faults."""
    notes: list[str] = []
    for what, old, new in zip(
        ("output line", "native call", "fault"), _events(before), _events(after), strict=True
    ):
        for number, (was, now) in enumerate(zip_longest(old, new, fillvalue="nothing"), 1):
            if was != now:
                notes.append(f"{what} {number} was {was}, and is now {now}")
                break
    return notes


def _events(behaviour: Behaviour) -> Iterator[Sequence[str]]:
    def shown(value: object) -> str:
        return repr(_LUA_ERROR.sub("<Lua error>", value) if isinstance(value, str) else value)

    yield [shown(line) for line in behaviour.output.splitlines()]
    yield [f"{call.name}({', '.join(map(shown, call.arguments))})" for call in behaviour.calls]
    yield [fault.kind for fault in behaviour.faults]
