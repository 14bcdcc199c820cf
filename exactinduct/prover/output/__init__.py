"""Finished proofs, for the kernel and for people."""
