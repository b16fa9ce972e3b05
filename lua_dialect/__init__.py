"""The lua dialect: any Lua 5.3 program."""
