"""Text to syntax trees, for Wurst and Jass."""
