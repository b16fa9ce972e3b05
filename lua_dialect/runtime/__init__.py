"""Runs Lua on lupa: a sandbox with limits, and a headless game with a virtual clock."""

ABORT = "__wurst_abort"
"""The error value with which a script ends a callback silently."""
