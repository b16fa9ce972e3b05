"""Fills a project's `_build` with its dependencies and the Jass API, laid out as upstream's `grill` does."""

import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from wurst_map.errors import MapError
from wurst_map.project import JASS_API_FILES, Project
from wurst_map.settings import Dependency, is_file_name
from wurst_map.setup.repositories import clone, pristine_commit

JASS_API_SOURCE = "https://github.com/wurstscript/WurstSetup"

_API_FOLDERS = "src/main/resources/core-jass"
_PROVENANCE = "core-jass.provenance"
"""It says which patch the Jass API is of. Without it, the files are the project's own."""
_DEFAULT_PATCH = "v2.0"
_PATCH_NAMES = {"": _DEFAULT_PATCH, "latest": _DEFAULT_PATCH, "reforged": _DEFAULT_PATCH}
_REFORGED_PATCHES = tuple(f"v1.{minor}" for minor in range(32, 37))


def install(
    project: Project,
    say: Callable[[str], object],
    sources: Mapping[str, str] | None = None,
    jass_api_source: str | None = None,
) -> list[MapError]:
    """Changes nothing unless it has got everything, and gives warnings.

    `sources` has other repositories for some dependencies, by their names in lower case.
    """
    assert project.root is not None
    build = project.root / "_build"
    dependencies = _dependencies(project, project.root, sources or {})
    is_new = not build.exists()
    build.mkdir(exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".install-", dir=build) as stage:
            installation = _Installation(project, build, Path(stage), say)
            for name, dependency in dependencies.items():
                installation.get_dependency(name, dependency)
            installation.get_jass_api(jass_api_source)
            installation.finish()
            return installation.warnings
    finally:
        if is_new:
            with suppress(OSError):  # It stays unless it is empty.
                build.rmdir()


def _dependencies(project: Project, root: Path, sources: Mapping[str, str]) -> dict[str, Dependency]:
    found: dict[str, Dependency] = {}
    for dependency in dict.fromkeys(project.settings.dependencies):
        name, url = dependency.name, dependency.url
        if not is_file_name(name):
            raise MapError(dependency.place, f"'{name}' cannot be the name of a dependency's folder")
        if name.lower() in map(str.lower, found):
            raise MapError(dependency.place, f"two dependencies have the name {name}")
        if name.lower() in sources:
            other = Dependency.parse(sources[name.lower()])
            found[name] = dependency._replace(url=other.url, revision=other.revision or dependency.revision)
        else:
            found[name] = dependency._replace(url=url if ":" in url else str((root / url).resolve()))
    if unknown := sources.keys() - map(str.lower, found):
        raise MapError(
            root, f"no dependency has the name {min(unknown)}", f"note: there are {', '.join(found)}"
        )
    return found


class _Installation:
    def __init__(self, project: Project, build: Path, stage: Path, say: Callable[[str], object]) -> None:
        self.project, self.build, self.stage, self.say = project, build, stage, say
        self.moves: dict[Path, Path] = {}
        """The staged file or folder for each place."""
        self.warnings: list[MapError] = []

    def get_dependency(self, name: str, dependency: Dependency) -> None:
        existing = (path for path in self.project.dependency_folders if path.name.lower() == name.lower())
        folder = next(existing, self.build / "dependencies" / name)
        commit = None
        if folder.exists() and any(folder.iterdir()) and (commit := pristine_commit(folder)) is None:
            message = "this is no unchanged clone, so it is left as it is"
            self.warnings.append(MapError(folder, message, "help: to install it anew, delete it"))
            return
        is_pinned = re.fullmatch("[0-9a-f]{7,}", dependency.revision)
        if not (commit and is_pinned and commit.startswith(dependency.revision)):
            self.moves[folder] = staged = self.stage / str(len(self.moves))
            commit = clone(dependency, staged)
        self.say(f"{name} at {commit[:7]}")

    def get_jass_api(self, source: str | None) -> None:
        wanted = self.project.settings.values["wc3Patch"]
        number = re.search(r"\d+\.\d+", wanted.text())
        patch = f"v{number[0]}" if number else _PATCH_NAMES.get(wanted.text().lower(), wanted.text())
        provenance, record = self.build / _PROVENANCE, f"wc3Patch: {patch}\n".encode()
        if all((self.build / name).is_file() for name in JASS_API_FILES):
            if not provenance.exists() or (source is None and provenance.read_bytes().startswith(record)):
                return
        elif not provenance.exists() and (
            own := [name for name in JASS_API_FILES if (self.build / name).exists()]
        ):
            raise MapError(
                self.build / own[0], "this is half of the Jass API", "help: add the rest, or delete it"
            )
        repository = self.stage / "api"
        clone(Dependency.parse(source or JASS_API_SOURCE), repository)
        names = [patch] * is_file_name(patch) + ["reforged"] * (patch in _REFORGED_PATCHES)
        for folder in (*(repository / _API_FOLDERS / name for name in names), repository):
            if all((folder / name).is_file() for name in JASS_API_FILES):
                (self.stage / _PROVENANCE).write_bytes(record)
                self.moves |= {self.build / name: folder / name for name in JASS_API_FILES}
                self.moves[provenance] = self.stage / _PROVENANCE
                self.say(f"the Jass API of {patch}")
                return
        hint = f"help: put {' and '.join(JASS_API_FILES)} into {self.build} yourself"
        raise MapError(wanted.place, f"{source or JASS_API_SOURCE} has no Jass API for {patch}", hint)

    def finish(self) -> None:
        done: list[tuple[Path, Path]] = []
        try:
            for number, (place, staged) in enumerate(self.moves.items()):
                place.parent.mkdir(exist_ok=True)
                for move in [(place, self.stage / f"old{number}")] * place.exists() + [(staged, place)]:
                    move[0].rename(move[1])
                    done.append(move)
        except BaseException:
            for origin, destination in reversed(done):
                destination.rename(origin)
            raise
