"""Ways to make progress on a goal."""
