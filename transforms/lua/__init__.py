"""Passes on the lua dialect."""
