"""Runs the benchmarks that the arguments name, or all but `leaks`."""

import argparse

from choices import Choices
from costs import leaks, tries
from hard import WITHOUT_PEER, hard
from oracles import search, tablix
from real import real
from running import edits, isolation, memory, scaling
from subjects import HARD, REAL
from suites import large, matrix, suites, traces

DISCOVERY_PARTS = {"hard": hard, "real": real, "tries": tries, "leaks": leaks}
OTHER_PARTS = {"edits": edits, "scaling": scaling, "isolation": isolation, "memory": memory, "suites": suites,
               "matrix": matrix, "traces": traces, "large": large, "tablix": tablix, "search": search}
PARTS = [*DISCOVERY_PARTS, *OTHER_PARTS]
FILES = {"hard": {subject.name for subjects in (HARD, *WITHOUT_PEER.values()) for subject in subjects},
         "real": {subject.name for subject in REAL}}


def seed_list(text: str) -> list[int]:
    return [int(seed) for seed in text.split(",")]


def read_arguments() -> tuple[list[str], Choices]:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="PART|FILE",
                        help=f"a part ({', '.join(PARTS)}), or the name of a file of hard or real")
    parser.add_argument("--seeds", type=seed_list, default=[], metavar="N,N", help="default: 0,1,2 for hard, else 0")
    parser.add_argument("--short-functions", action="store_true",
                        help="real: name the functions in which Assay takes less than half of the branches")
    parser.add_argument("--leak-seconds", type=float, default=600, metavar="S", help="leaks: default 600")
    arguments = parser.parse_intermixed_args()

    files = [word for word in arguments.words if word not in PARTS]
    names = [word for word in arguments.words if word in PARTS]
    if not names:
        names = list(FILES) if files else [name for name in PARTS if name != "leaks"]
    for file in files:
        if not any(file in FILES.get(name, ()) for name in names):
            parser.error(f"{file} is neither a part nor a file of {' or '.join(names)}")
    choices = Choices(files, arguments.seeds, arguments.short_functions, arguments.leak_seconds)
    return names, choices


def main() -> None:
    names, choices = read_arguments()
    for name in names:
        if name in DISCOVERY_PARTS:
            DISCOVERY_PARTS[name](choices)
        else:
            OTHER_PARTS[name]()


if __name__ == "__main__":
    main()
