"""Two categories: R of N items conform."""
