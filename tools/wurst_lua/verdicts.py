"""The results of `wurst-lua test`, as text and as JUnit XML."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from tools.command import report
from tools.outputs import write_output
from transforms.headless.testing import Verdict

_NOT_IN_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def print_verdicts(verdicts: Iterable[Verdict], is_verbose: bool) -> list[Verdict]:
    """Prints each failure as it comes, then the skipped tests by reason, then the counts."""
    seen: list[Verdict] = []
    for verdict in verdicts:
        seen.append(verdict)
        if is_verbose or verdict.outcome == "failed":
            output = "".join(f"    {line}\n" for line in verdict.output.splitlines())
            write_output(None, f"{verdict.outcome.upper()} {verdict.name}\n{output}")
            sys.stdout.flush()
        if verdict.outcome == "failed" and verdict.reason:
            report([verdict.reason])
    skipped = Counter(each.reason.message for each in seen if each.outcome == "skipped" and each.reason)
    for reason, count in skipped.items():
        print(f"{count} skipped: {reason}")
    counts = Counter(verdict.outcome for verdict in seen)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return seen


def junit_xml(verdicts: Sequence[Verdict]) -> str:
    """One suite for each package."""
    packages: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        packages.setdefault(verdict.name.partition(".")[0], []).append(verdict)
    root = ElementTree.Element("testsuites", _totals(verdicts))
    for package, members in packages.items():
        suite = ElementTree.SubElement(root, "testsuite", {"name": package, **_totals(members)})
        for name, outcome, reason, output, seconds in members:
            facts = {"classname": package, "name": name.partition(".")[2], "time": f"{seconds:.3f}"}
            case = ElementTree.SubElement(suite, "testcase", facts)
            if reason is not None:
                tag = "failure" if outcome == "failed" else "skipped"
                ElementTree.SubElement(case, tag, message=reason.message).text = reason.render()
            if output:
                ElementTree.SubElement(case, "system-out").text = output
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_IN_XML.sub("\ufffd", text) + "\n"


def _totals(verdicts: Sequence[Verdict]) -> dict[str, str]:
    counts = Counter(verdict.outcome for verdict in verdicts)
    return {
        "tests": str(len(verdicts)),
        "failures": str(counts["failed"]),
        "skipped": str(counts["skipped"]),
        "time": f"{sum(verdict.seconds for verdict in verdicts):.3f}",
    }
