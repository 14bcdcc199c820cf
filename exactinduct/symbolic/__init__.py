"""Formulas for people: tidy trees, their conditions, and SymPy."""
