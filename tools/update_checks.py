"""`wurst-update-checks`: rewrites the CHECK lines of lit files from what their RUN lines print now."""

import argparse
import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.command import DONE, run_command
from tools.outputs import write_output
from tools.readers import decode
from wurst_dialect.diagnostics import CompileError, Diagnostic

_RUN = re.compile(r"^[ \t]*(//|--) *RUN:(.*)$", re.MULTILINE)
_CHECKED = re.compile(r"(.*)\|\s*filecheck\s+%s\b([^|]*)", re.IGNORECASE)
_PREFIX = re.compile(r"--?check-prefix[= ]([\w-]+)")
_SPECIAL = re.compile(r"\{\{|\[\[")


def run_lines(text: str) -> Iterator[tuple[str, str]]:
    """The comment mark and command of each RUN line, with continued lines joined."""
    command = ""
    for mark, part in _RUN.findall(text):
        command += part.rstrip()
        if command.endswith("\\"):
            command = command[:-1]
        else:
            yield mark, command.strip()
            command = ""


def _output(command: str, file: Path, scratch: str) -> str:
    paths = {"%s": file.resolve(), "%S": file.resolve().parent, "%t": Path(scratch, "output")}
    # As variables, so that the shell reads nothing in a path as syntax.
    environment = os.environ | {f"LIT_PATH{n}": str(path) for n, path in enumerate(paths.values())}
    environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    variables = {
        key: f'"%LIT_PATH{n}%"' if os.name == "nt" else f'"$LIT_PATH{n}"' for n, key in enumerate(paths)
    }
    line = re.sub("%[sSt]", lambda match: variables[match[0]], command)
    run = subprocess.run(line, shell=True, env=environment, capture_output=True, stdin=subprocess.DEVNULL)
    if run.returncode != 0:
        notes = run.stderr.decode("utf-8", "replace").splitlines()
        raise CompileError(Diagnostic(f"this command failed: {command}", str(file), notes=tuple(notes)))
    return decode(run.stdout, command)


def _check_lines(output: str, mark: str, prefix: str) -> str:
    lines: list[str] = []
    suffix = ""
    for line in output.rstrip().split("\n"):
        pattern = _SPECIAL.sub(lambda match: "{{" + re.escape(match[0]) + "}}", line.rstrip().expandtabs(2))
        if pattern or lines:
            directive = f"{prefix}{suffix if pattern else '-EMPTY'}:".ljust(len(prefix) + len("-NEXT:"))
            lines.append(f"{mark} {directive} {pattern}".rstrip())
            suffix = "-NEXT"
    return "\n".join(lines)


def updated(file: Path) -> str:
    """The file's text without its old CHECK lines, and with the new ones at its end."""
    text, checks = decode(file.read_bytes(), str(file)), dict[str, str]()
    with TemporaryDirectory() as scratch:
        for mark, command in run_lines(text):
            checked = _CHECKED.fullmatch(command)
            output = _output(checked[1] if checked else command, file, scratch)
            if checked:
                prefix = named[1] if (named := _PREFIX.search(checked[2])) else "CHECK"
                lines = _check_lines(output, mark, prefix)
                if checks.setdefault(prefix, lines) != lines:
                    raise CompileError(
                        Diagnostic(f"two RUN lines share {prefix} but differ in output", str(file))
                    )
                directive = rf"{re.escape(prefix)}(-(NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+))?:"
                text = re.sub(rf"(?m)^[ \t]*{mark} *{directive}.*\n?", "", text)
    if not checks:
        raise CompileError(Diagnostic("no RUN line ends in `| filecheck %s`", str(file)))
    return "\n\n".join([text.rstrip("\n"), *checks.values()]) + "\n"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "wurst-update-checks",
        description="Runs the RUN lines of lit files, and replaces their CHECK lines by the whole output.",
    )
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    files: list[Path] = parser.parse_args(argv).files

    def body() -> int:
        for file in files:
            write_output(file, updated(file))
        return DONE

    return run_command(body)


if __name__ == "__main__":
    sys.exit(main())
