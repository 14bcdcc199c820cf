"""Export proofs to Coq, for a second opinion. Only the printed statement is trusted."""
