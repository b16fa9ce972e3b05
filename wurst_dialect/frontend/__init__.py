"""The Wurst frontend: source files to syntax trees, to names and types, to the wurst dialect."""
