"""Certified values of limits, infinite sums and products, and integrals."""
