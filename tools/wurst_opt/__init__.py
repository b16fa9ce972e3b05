"""The command `wurst-opt`."""
