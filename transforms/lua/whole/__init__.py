"""The passes that take a script to be the only Lua in its VM. They work on `transforms.lua.script`."""
