"""Proofs under construction, and the search that builds them."""
