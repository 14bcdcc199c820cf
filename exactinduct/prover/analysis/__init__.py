"""The search for proofs about limits, infinite sums and integrals."""
