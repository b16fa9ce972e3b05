"""Passes on calls, and on which functions a program has."""
