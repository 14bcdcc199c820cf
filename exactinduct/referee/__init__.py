"""Checking other people's numbers, and our own by independent routes."""
