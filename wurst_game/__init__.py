"""The headless game: natives, rules and a virtual clock, on a sandboxed Lua. It knows no IR."""
