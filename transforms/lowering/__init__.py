"""The steps of `wurst-to-lua`: objects to storage, expressions, variables, statements, and the script."""
