"""Terms, the arithmetics that evaluate them, and correct rounding."""
