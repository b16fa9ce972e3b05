"""Runs Lua on lupa: a sandbox with limits, and a headless game with a virtual clock."""
