"""What both dialects build on. Nothing here knows an op of either."""
