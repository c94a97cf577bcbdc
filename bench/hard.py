"""Branch coverage of small functions that are hard to search. gcov judges, and undefined behaviour does not count."""

from branches import Coverage
from choices import Choices
from measuring import Command
from subjects import HARD, Subject, corpus
from with_assay import Discovery, Failure, discover
from with_libfuzzer import Fuzzing, fuzzer_for

TRIES = 10_000
WITHOUT_PEER = {folder: corpus(folder) for folder in ("arithmetic", "held-out")}


def print_totals(title: str, runs: list[list[tuple[Coverage, int]]]) -> None:
    """A run has the coverage and the number of inputs of each file, for one seed."""
    taken = [sum(len(coverage.taken) for coverage, _ in files) for files in runs]
    branches = max(sum(len(coverage.branches) for coverage, _ in files) for files in runs)
    inputs = [sum(count for _, count in files) for files in runs]
    print(f"  {title:34} {taken} of {branches} branches, inputs kept {inputs}")


def measure_assay(title: str, subjects: list[Subject], seeds: list[int], options: Command) -> None:
    runs: list[list[Discovery]] = [[] for _ in seeds]
    notes = []
    for subject in subjects:
        for seed, files in zip(seeds, runs):
            found = discover(subject, seed, options)
            if isinstance(found, Failure):
                notes.append(f"{subject.name}, seed {seed}: FAILED, and left out: {found.reason}")
                continue
            files.append(found)
            if left := found.coverage.branches - found.coverage.taken:
                notes.append(f"{subject.name}, seed {seed}: {len(left)} of {len(found.coverage.branches)} open")
    print_totals(title, [[(found.coverage, found.rows) for found in files] for files in runs])
    longest = max((found.search.total_cpu for files in runs for found in files), default=0)
    for note in f"at most {longest:.2f} CPU s a file", *notes:
        print(f"  {'':34} {note}")


def measure_both_limits(subjects: list[Subject], seeds: list[int]) -> None:
    measure_assay(f"Assay, {TRIES:,} tries a function", subjects, seeds, [f"--max-tries={TRIES}"])
    measure_assay("Assay, until it stops", subjects, seeds, [])


def measure_libfuzzer(subjects: list[Subject], seeds: list[int]) -> None:
    runs: list[list[Fuzzing]] = [[] for _ in seeds]
    for subject in subjects:
        with fuzzer_for(subject) as fuzzer:
            for seed, files in zip(seeds, runs):
                files.append(fuzzer.fuzz_tries(seed, TRIES))
    print_totals(f"libFuzzer, {TRIES:,} tries", [[(one.coverage, one.inputs) for one in files] for files in runs])


def hard(choices: Choices) -> None:
    seeds = choices.seeds or [0, 1, 2]
    if subjects := choices.among(HARD):
        print(f"The hard functions, seeds {seeds} (target: 270 within {TRIES:,} tries, at most 150 rows)")
        measure_both_limits(subjects, seeds)
        measure_libfuzzer(subjects, seeds)
    for folder, held in WITHOUT_PEER.items():
        if subjects := choices.among(held):
            print(f"bench/corpus/{folder}, seeds {seeds}")
            measure_both_limits(subjects, seeds)
