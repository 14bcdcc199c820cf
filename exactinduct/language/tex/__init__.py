"""Reading LaTeX mathematics: macros, then groups, formulas and the statements of a display."""
