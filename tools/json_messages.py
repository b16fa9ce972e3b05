"""`--message-format json`: each line of stderr is one JSON object."""

import io
import json
from typing import TextIO

from wurst_dialect.diagnostics import Diagnostic


class JsonMessages(io.TextIOBase):
    """Stands in for stderr. Plain text, such as what compile-time code prints, becomes a note a line."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._unfinished = ""

    def send(self, diagnostic: Diagnostic) -> None:
        print(json.dumps(_fields(diagnostic)), file=self._stream, flush=True)

    def write(self, text: str, /) -> int:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        for line in lines:
            self.send(Diagnostic(line, severity="note"))
        return len(text)

    def close(self) -> None:
        if self._unfinished:
            self.write("\n")
        super().close()


def _fields(diagnostic: Diagnostic) -> dict[str, object]:
    notes = (
        Diagnostic(note, severity="note") if isinstance(note, str) else note for note in diagnostic.notes
    )
    return {
        "severity": diagnostic.severity,
        "name": diagnostic.name,
        "message": diagnostic.message,
        "file": diagnostic.file,
        "line": diagnostic.line or None,
        "column": diagnostic.column or None,
        "notes": [_fields(note) for note in notes],
    }
