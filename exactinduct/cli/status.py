"""Exit statuses."""

DONE = 0
WRONG = 1
BAD_INPUT = 2
UNDECIDED = 3
