"""Analyses that the passes on the lua dialect share."""
