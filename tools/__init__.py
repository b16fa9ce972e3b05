"""The commands: arguments and output, no compiler logic."""
