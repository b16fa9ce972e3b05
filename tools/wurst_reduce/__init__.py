"""The command `wurst-reduce`."""
