"""Recurrences of sums, by creative telescoping."""
