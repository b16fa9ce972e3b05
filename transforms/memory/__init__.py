"""Passes on slots, globals, arrays and objects."""
