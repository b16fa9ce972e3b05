"""A project's `wurst.build` and `wurst_run.args`."""

import re
from pathlib import Path
from typing import NamedTuple

from wurst_map.errors import MapError, Place
from wurst_map.yaml_values import Value, read_text, read_yaml

BUILD_FILE = "wurst.build"
ARGUMENTS_FILE = "wurst_run.args"

_NO_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|\.$')


class Dependency(NamedTuple):
    url: str
    revision: str
    """A branch, a tag or a commit. Empty for the repository's default branch."""
    place: Place = Place()

    @staticmethod
    def parse(text: str, place: Place | None = None) -> "Dependency":
        """From `URL` or `URL:revision`. A colon before the path belongs to the host, or to a drive."""
        found = re.fullmatch(r"((?:\w+://[^/]*|[^/\\:]+:)?[^:]*[/\\][^:]*):([^:]*)", text)
        url, revision = (
            found.groups() if found and not re.fullmatch(r"\w+://[^/]*:\d+/[^:]*", text) else (text, "")
        )
        return Dependency(url, revision, place or Place())

    @property
    def name(self) -> str:
        """Its folder in `_build/dependencies`."""
        return re.split(r"[/\\:]", self.url.rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1]


class Settings:
    """Those of a project's folder. With None there are none."""

    def __init__(self, root: Path | None) -> None:
        self._root = root
        self.values = Value(None, "", BUILD_FILE) if root is None else read_yaml(root / BUILD_FILE)
        self.map_data = self.values["buildMapData"]
        self.dependencies = [
            Dependency.parse(entry.text(), entry.place)
            for entry in self.values["dependencies"].items()
            if entry.text()
        ]
        has_arguments = root is not None and (root / ARGUMENTS_FILE).is_file()
        lines = read_text(root / ARGUMENTS_FILE).splitlines() if root and has_arguments else []
        self._flags = {word for line in lines if line.lstrip().startswith("-") for word in line.split()}

    @property
    def stack_traces(self) -> bool:
        return "-stacktraces" in self._flags and "-nodebug" not in self._flags

    @property
    def extracts_script(self) -> bool:
        return "-noExtractMapScript" not in self._flags

    def jass_request(self) -> Place | None:
        """Where the project asks for a map in Jass, if it does."""
        mode = self.values["scriptMode"]
        return mode.place if mode.text() and mode.choice({"LUA": False, "JASS": True}) else None

    def file_name(self) -> str:
        """Of the built map."""
        for value in (self.map_data["fileName"], self.values["projectName"]):
            if name := value.text():
                if not is_file_name(name):
                    raise MapError(
                        value.place, f"'{name}' cannot be the name of a file", "help: use -o NAME.w3x"
                    )
                return name if name.lower().endswith(".w3x") else f"{name}.w3x"
        return f"{self._root.resolve().name if self._root else 'map'}.w3x"


def is_file_name(name: str) -> bool:
    """On every system, and for a file that is right in its folder."""
    return bool(name) and not _NO_FILE_NAME.search(name)
