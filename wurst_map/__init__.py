"""Map files: archives, map info, object data and terrain. It knows no IR."""
