"""What the two inliners are made of: measuring bodies, splicing them, and the heuristics of `release`."""
