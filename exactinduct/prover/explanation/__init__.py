"""Proofs in words, for people. Nothing here is trusted."""
