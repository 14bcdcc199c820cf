"""Refereeing a LaTeX manuscript by the marks in its comments."""
