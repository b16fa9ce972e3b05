"""`--verify-diagnostics`: compares the messages of a run with the `expected-error {{text}}` comments."""

import re
from collections.abc import Iterable, Mapping, Sequence

from wurst_dialect.diagnostics import Diagnostic

_EXPECTATION = re.compile(
    r"(?://|--)\s*expected-(?P<severity>error|warning|remark)(?P<regex>-re)?\s*"
    r"(?:@(?P<where>[+-]\d+|above|below))?\s*\{\{(?P<text>.*)\}\}"
)


def unmet_expectations(name: str, text: str, found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """An error for each comment that no message meets, and for each message that no comment expects."""
    lines = text.split("\n")
    comments = {number: match for number, line in enumerate(lines, 1) if (match := _EXPECTATION.search(line))}
    left, faults = list(found), list[Diagnostic]()
    for number, comment in comments.items():
        line = _line_meant(number, comments, lines)
        pattern = _pattern(comment["text"], bool(comment["regex"]))
        for message in left:
            in_place = (message.file, message.line, message.severity) == (name, line, comment["severity"])
            if in_place and re.search(pattern, message.message):
                left.remove(message)
                break
        else:
            missing = f"no {comment['severity']} on line {line} says '{comment['text']}'"
            faults.append(Diagnostic(missing, name, number, comment.start() + 1, lines[number - 1]))
    for extra in left:
        said = f"unexpected {extra.severity}: {extra.message}"
        faults.append(Diagnostic(said, extra.file, extra.line, extra.column, extra.source_line))
    return faults


def _line_meant(number: int, comments: Mapping[int, re.Match[str]], lines: Sequence[str]) -> int:
    """`@above` and `@below` pass over the lines that hold only another expectation."""
    where = comments[number]["where"] or "0"
    if where not in ("above", "below"):
        return number + int(where)
    step = -1 if where == "above" else 1
    line = number + step
    while line in comments and not lines[line - 1][: comments[line].start()].strip():
        line += step
    return line


def _pattern(text: str, has_regexes: bool) -> str:
    """As in MLIR, the text of an `expected-error-re` is literal but for its `{{regex}}` parts."""
    parts = re.split(r"\{\{(.*?)\}\}", text) if has_regexes else [text]
    return "".join(f"(?:{part})" if index % 2 else re.escape(part) for index, part in enumerate(parts))
