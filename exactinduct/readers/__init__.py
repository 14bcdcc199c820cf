"""Reading tables and printed numbers as people save them."""
