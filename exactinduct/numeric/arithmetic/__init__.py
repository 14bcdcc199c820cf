"""The arithmetics that give a term its value."""
