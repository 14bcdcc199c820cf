"""Print every ratio: `python benchmarks/run.py [headlines] [prover] [tables] [queries]`.

It needs the `bench` extra, and Debian's pari-gp, maxima, maxima-share and r-cran-extradistr.
"""

import sys
from importlib import import_module

from harness import show

GROUPS = ("headlines", "prover", "tables", "queries")

if __name__ == "__main__":
    for group in sys.argv[1:] or GROUPS:
        if group not in GROUPS:
            sys.exit(f"the groups are {', '.join(GROUPS)}")
        print(f"\n## {group}\n")
        module = import_module(group)
        module.show() if hasattr(module, "show") else show(module.rows())
