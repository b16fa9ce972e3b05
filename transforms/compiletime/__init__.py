"""Running compile-time code, and carrying its results over into the program."""
