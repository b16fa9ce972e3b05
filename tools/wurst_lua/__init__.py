"""The command `wurst-lua`."""
