"""A project's map as it would be built. Nothing is read until it is asked for."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wurst_map import lua_mode
from wurst_map.archive import MAP_SUFFIXES, open_map, was_built_here
from wurst_map.binary import decode
from wurst_map.config import jass_function, read_config, without_config, write_config
from wurst_map.errors import MapError, Place
from wurst_map.files import File, Files, check_limits, files_below
from wurst_map.info import INFO_FILE, MapInfo, read_info
from wurst_map.map_data import applies, idle_settings, missing_slots, with_map_data
from wurst_map.objects import Definition, ObjectData, define, editor_objects
from wurst_map.settings import BUILD_FILE, Settings
from wurst_map.strings import STRINGS_FILE, Strings

JASS_SCRIPT, LUA_SCRIPT = "war3map.j", "war3map.lua"
JASS_SCRIPTS = (JASS_SCRIPT, f"scripts\\{JASS_SCRIPT}")
LUA_SCRIPTS = (LUA_SCRIPT, f"scripts\\{LUA_SCRIPT}")

JASS_API_FILES = ("common.j", "blizzard.j")

_COMPILED = re.compile(r"\A// this script was compiled with wurst|\b__wurst_\w")


class Source(NamedTuple):
    """Jass or Lua, with `\\n` line ends."""

    name: str
    text: str
    is_declarations: bool = False
    """It only declares what other code defines, as `common.j` does."""


class Project:
    """`root` has a `wurst.build`. With None the sources are loose files, which may still have a map."""

    def __init__(
        self,
        root: Path | None,
        base_map: Path | None = None,
        *,
        libraries: Sequence[Path] = (),
        extracts_script: bool | None = None,
    ) -> None:
        self.root = root
        self.settings = Settings(root)
        self._libraries = libraries
        self._extracts_script = self.settings.extracts_script if extracts_script is None else extracts_script
        self.maps = [base_map] if base_map else _maps_in(root)
        """The candidates for the base map."""
        self.base_map = self.maps[0] if len(self.maps) == 1 else None

    @staticmethod
    def root_of(path: Path) -> Path | None:
        """The project's folder, if `path` is that or its `wurst.build`."""
        folder = path.parent if path.name == BUILD_FILE and path.is_file() else path
        return folder if (folder / BUILD_FILE).is_file() else None

    @property
    def source_folder(self) -> Path | None:
        return self.root / "wurst" if self.root and (self.root / "wurst").is_dir() else self.root

    @property
    def playtest_folder(self) -> Path | None:
        """Its sources are in no build. It need not exist."""
        return self.root and self.root / "playtests"

    @cached_property
    def dependency_folders(self) -> list[Path]:
        found = self.root.glob("_build/dependencies/*") if self.root else ()
        return sorted((p for p in found if p.is_dir() and p.name[0] != "."), key=lambda path: path.name)

    @property
    def installed_jass_api(self) -> Path | None:
        found = self.root.glob("_build/*.j") if self.root else ()
        return next((path.parent for path in found if path.name.lower() in JASS_API_FILES), None)

    def no_base_map(self) -> MapError:
        found = ", ".join(path.name for path in self.maps)
        problem = f"there are several maps to build on: {found}" if found else "there is no map to build on"
        return MapError(self.root or Place(), problem, "help: give the base map with --map")

    def remarks(self) -> list[MapError]:
        """What deserves a warning."""
        is_ambiguous = len(self.maps) > 1 and self._extracts_script
        found = [*([self.no_base_map()] if is_ambiguous else []), *idle_settings(self.settings.map_data)]
        if self.base_map is not None and applies(self.settings.map_data):
            found += missing_slots(self.settings.map_data, self._base_info)
        return found

    # Files

    @cached_property
    def base_files(self) -> Files:
        return Files() if self.base_map is None else open_map(self.base_map)

    @cached_property
    def imports(self) -> Files:
        """The project's own hide those of a dependency."""
        libraries = [folder.parent if folder.name == "wurst" else folder for folder in self._libraries]
        layers = [
            files_below(folder / "imports", folder) for folder in (*self.dependency_folders, *libraries)
        ]
        imports = Files(*layers, files_below(self.root / "imports") if self.root else Files())
        if script := next(filter(None, map(imports.find, (*JASS_SCRIPTS, *LUA_SCRIPTS))), None):
            raise MapError(script.origin, "an import cannot be the map's script", "help: move Lua into lua/")
        return imports

    @cached_property
    def files(self) -> Files:
        """The base map's files and the imports."""
        files = Files(self.base_files, self.imports)
        check_limits(self.root or self.base_map, len(files), sum(file.size for file in files))
        return files

    @cached_property
    def strings(self) -> Strings:
        return Strings(self.files.read(STRINGS_FILE) or b"")

    # Map info and object data

    @cached_property
    def info(self) -> MapInfo:
        """After `buildMapData`. With no base map it is what the editor's script tells, or else empty."""
        if self.base_map is not None:
            info = self._base_info
        else:
            script = self._saved_script
            info = MapInfo() if script is None else read_config(script.text, script.name)
        return with_map_data(info, self.settings.map_data) if applies(self.settings.map_data) else info

    @cached_property
    def _base_info(self) -> MapInfo:
        file = self.base_files.find(INFO_FILE)
        return MapInfo() if file is None else read_info(file.read(), file.origin)

    def objects(self, definitions: Sequence[Definition] = ()) -> ObjectData:
        """The base map's object data, with what compile-time code defined."""
        data = editor_objects(self.files, self.strings)
        define(data, definitions)
        return data

    # Scripts

    @cached_property
    def editor_script(self) -> Source | None:
        """The base map's, unless that was compiled or is not wanted. Otherwise `wurst/war3map.j`."""
        if self.base_map is not None and self._extracts_script and not was_built_here(self.base_map):
            names = (*LUA_SCRIPTS, *JASS_SCRIPTS) if self._base_info.is_lua else (*JASS_SCRIPTS, *LUA_SCRIPTS)
            script = next(map(_source, filter(None, map(self.base_files.find, names))), None)
            if script is not None and not _COMPILED.search(script.text):
                return script
        return self._saved_script

    def require_editor_script(self) -> None:
        """Without it the game would never call `InitBlizzard`, nor make what was placed in the editor."""
        if self.editor_script is not None or not (self.root or self.base_map):
            return
        if self.base_map is None:
            cause, remedy = self.no_base_map().message, "give the base map with --map"
        elif self._extracts_script:
            cause, remedy = f"{self.base_map} has none, or a compiled one", "save that map in the editor"
        else:
            cause, remedy = "it is not to be taken from the base map", "pass --extract-map-script"
        notes = (f"note: {cause}", f"help: {remedy}, or put the script into wurst/{JASS_SCRIPT}")
        raise MapError(self.root or self.base_map, f"the editor's script, {JASS_SCRIPT}, is missing", *notes)

    @cached_property
    def _saved_script(self) -> Source | None:
        folder = self.source_folder
        found = (
            sorted(folder.glob("[wW]ar3[mM]ap.j")) + sorted(folder.glob("[!._]*/**/war3map.j"))
            if folder
            else []
        )
        paths = [path for path in found if not any(map(path.is_relative_to, self.maps))]
        return _source(File(JASS_SCRIPT, 0, paths[0].read_bytes, str(paths[0]))) if paths else None

    @property
    def _editor_lua(self) -> Source | None:
        script = self.editor_script
        return script if script and script.name.lower().endswith(".lua") else None

    def jass_sources(self, has_jass_api: bool) -> list[Source]:
        """What is compiled in place of `wurst/war3map.j`."""
        if (script := self.editor_script) is None:
            return []
        config: list[Source] = []
        is_lua, rest = self._editor_lua is not None, script.text
        if has_jass_api and applies(self.settings.map_data):
            rest = without_config(script.text)
            if is_lua or rest != script.text:
                config = [Source(f"{self.root}/{BUILD_FILE}/config.j", write_config(self.info))]
        if not is_lua:
            return [script._replace(text=rest), *config]
        triggers = self.base_files.read("war3map.wtg") or b""
        entries = jass_function("main", [f"{lua_mode.EDITOR_MAIN}()"])
        entries += "" if config else jass_function("config", [f"{lua_mode.EDITOR_CONFIG}()"])
        declarations = Source(f"{script.name}/globals.j", lua_mode.declarations(script.text, triggers), True)
        return [declarations, Source(f"{script.name}/main.j", entries), *config]

    @cached_property
    def lua_sources(self) -> tuple[list[Source], list[Source]]:
        """The Lua that goes before the compiled script, and that which goes after it."""
        found = files_below(self.root / "lua") if self.root else ()
        before: list[Source] = []
        after: list[Source] = []
        for file in sorted(found, key=lambda file: file.name.replace("\\", "/").lower()):
            if (name := file.name.rpartition("\\")[2].lower()).endswith(".lua") and name[0] != ".":
                (before if name.startswith("pre_") else after).append(_source(file))
        if editor := self._editor_lua:
            before += [editor, Source("", lua_mode.HANDOVER)]
        return before, after


def _maps_in(root: Path | None) -> list[Path]:
    found = sorted(root.iterdir()) if root else []
    maps = [path for path in found if path.suffix.lower() in MAP_SUFFIXES and not path.name.startswith(".")]
    return [path for path in maps if not was_built_here(path)]


def _source(file: File) -> Source:
    text = decode(file.read()).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Source(file.origin, text if text.endswith("\n") else text + "\n")
