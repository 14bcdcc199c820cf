"""Distributions as values: their summaries, written once, and the ways to compose them."""
