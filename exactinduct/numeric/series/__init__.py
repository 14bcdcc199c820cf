"""Long products and sums, taken without forming each term."""
