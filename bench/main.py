"""Runs the benchmarks that the arguments name, or all of them."""

import sys

from discovery import hard, real
from oracles import search, tablix
from running import edits, isolation, memory, scaling
from suites import large, matrix, suites, traces

PARTS = {"hard": hard, "real": real, "edits": edits, "scaling": scaling, "isolation": isolation, "memory": memory,
         "suites": suites, "matrix": matrix, "traces": traces, "large": large, "tablix": tablix, "search": search}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"usage: scripts/bench [{' | '.join(PARTS)}]...")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
