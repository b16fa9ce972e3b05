"""Running wurst IR ourselves, in the headless game: at compile time, and for `run` and `test`."""
