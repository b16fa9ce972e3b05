"""From the typed tree to the wurst dialect, on demand: only what the roots reach is checked and built."""
