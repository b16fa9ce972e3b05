"""A built map whose script is Lua, and the same map with another script."""

from pathlib import Path

from wurst_map.archive import Header, Packer, open_map
from wurst_map.errors import MapError
from wurst_map.info import INFO_FILE, read_info
from wurst_map.project import LUA_SCRIPTS
from wurst_map.strings import STRINGS_FILE, Strings


class LuaMap:
    def __init__(self, path: Path) -> None:
        self._files = open_map(path)
        self._info = read_info(self._files.read(INFO_FILE) or b"")
        names = [name for name in LUA_SCRIPTS if name in self._files]
        if not names or not self._info.is_lua:
            raise MapError(path, "this map's script is not Lua")
        self.script_name = names[0]
        self.script = self._files.read(self.script_name) or b""

    def with_script(self, script: str) -> bytes:
        files, info = self._files, self._info
        files.put(self.script_name, script.encode())
        name = Strings(files.read(STRINGS_FILE) or b"").resolve(info.name)
        with Packer(len(files)) as packer:
            packer.add(files)
            return packer.finish(Header(name, info.flags, len(info.players)))
