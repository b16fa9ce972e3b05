"""The lua dialect: Lua 5.3 as IR, with a reader from text and a printer to text."""
