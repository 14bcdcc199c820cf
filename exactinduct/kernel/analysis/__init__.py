"""The trusted rules for limits, infinite sums and integrals."""
