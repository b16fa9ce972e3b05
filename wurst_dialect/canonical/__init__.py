"""The canonical patterns. `wurst_dialect/dialect.py` gives each op its own as a trait."""
