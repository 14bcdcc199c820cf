"""Exact arithmetic in which irrational and very long parts are kept whole, so that they cancel."""
