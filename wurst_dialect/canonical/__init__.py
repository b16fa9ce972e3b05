"""The patterns of `wurst-canonicalize`, and its removal of dead code."""
