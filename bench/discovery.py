"""Branch coverage beside libFuzzer. gcov judges both, and inputs with undefined behaviour count for neither."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measuring import ASSAY, BENCH, Command, run

HARNESSES = BENCH / "harnesses"
GNULIB = Path("/usr/share/gnulib/lib")
GNULIB_FLAGS = ["-I", str(BENCH / "corpus/gnulib"), "-idirafter", str(GNULIB)]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
SEEDS = range(3)
FUZZER_MODES: list[list[str]] = [[], ["-use_value_profile=1"]]


@dataclass
class Subject:
    source: Path
    flags: list[str]
    harness: Path
    harness_flags: list[str]


@dataclass
class Score:
    taken: int
    branches: int
    inputs: int
    search_cpu: float = 0
    total_cpu: float = 0


HARD = [Subject(source, [], HARNESSES / "hard.c", [f"-DHARD_{source.stem}"])
        for source in sorted((BENCH / "corpus/hard").glob("*.c"))]
REAL = [Subject(source, flags, HARNESSES / f"{source.stem}.c", []) for source, flags in [
    (Path("/usr/include/stb/stb_divide.h"), ["-DSTB_DIVIDE_IMPLEMENTATION"]),
    (GNULIB / "filevercmp.c", GNULIB_FLAGS),
    (GNULIB / "parse-duration.c", GNULIB_FLAGS)]]


def gcov_score(source: Path, folder: Path, inputs: int) -> Score:
    reports = run(["gcov", "--branch-probabilities", "--json-format", "--stdout", *folder.glob("*.gcda")], folder)
    counts = [branch["count"] for report in reports.output.splitlines()
              for file in json.loads(report)["files"] if (folder / file["file"]).resolve() == source.resolve()
              for line in file["lines"] for branch in line["branches"]]
    return Score(sum(count > 0 for count in counts), len(counts), inputs)


def with_assay(subject: Subject, seed: int, options: Command = ()) -> Score:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        found = run([ASSAY, "discover", subject.source, f"--seed={seed}", *options, "--", *subject.flags], folder)
        run([ASSAY, "export", "-o", "."], folder)
        for flags in SANITIZERS, ["--coverage"]:
            run(["gcc", "-w", "-O0", *flags, *subject.flags, *folder.glob("*_test.c"), "-o", "test"], folder)
            rows = int(run(["./test"], folder).output.split()[0])
        score = gcov_score(subject.source, folder, rows)
    score.search_cpu = float(re.findall(r"([\d.]+) s of search", found.output)[0])
    score.total_cpu = found.cpu
    return score


def with_libfuzzer(subject: Subject, seed: int, options: Command, seconds: float = 600) -> Score:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def build(compiler: str, flags: list[str], driver: str) -> None:
            run([compiler, "-w", *flags, *subject.flags, "-c", "-x", "c", subject.source, "-o", "unit.o"], folder)
            run([compiler, "-w", *flags, *subject.harness_flags, subject.harness, HARNESSES / driver, "unit.o"],
                folder)

        (folder / "corpus").mkdir()
        build("clang-19", ["-O1", "-fsanitize=fuzzer,undefined", "-fsanitize-trap=undefined"], "fuzz.c")
        run(["timeout", "--foreground", f"{seconds:.3f}", "./a.out", "corpus", f"-seed={seed + 1}", *options],
            folder, statuses=(0, 124))
        build("gcc", SANITIZERS, "replay.c")
        clean = run(["./a.out", *(folder / "corpus").iterdir()], folder).output.split()
        build("gcc", ["-O0", "--coverage"], "replay.c")
        run(["./a.out", *clean], folder)
        return gcov_score(subject.source, folder, len(clean))


def print_totals(title: str, runs: list[list[Score]]) -> None:
    taken = [sum(score.taken for score in scores) for scores in runs]
    inputs = [sum(score.inputs for score in scores) for scores in runs]
    print(f"  {title:34} {taken} of {sum(score.branches for score in runs[0])} branches, inputs kept {inputs}")


def hard() -> None:
    print(f"The hard functions, seeds {list(SEEDS)} (target: 270 within 10,000 tries, at most 150 rows)")
    print_totals("Assay, 10,000 tries a function",
                 [[with_assay(subject, seed, ["--max-tries=10000"]) for subject in HARD] for seed in SEEDS])
    print_totals("libFuzzer, 10,000 tries",
                 [[with_libfuzzer(subject, seed, ["-runs=10000"]) for subject in HARD] for seed in SEEDS])
    unbounded = [[with_assay(subject, seed) for subject in HARD] for seed in SEEDS]
    print_totals("Assay, until it stops", unbounded)
    print(f"  {'':34} at most {max(score.total_cpu for scores in unbounded for score in scores):.2f} CPU s a file")


def real() -> None:
    print(f"Real files, seeds {list(SEEDS)} (target: libFuzzer's branches in the same CPU time)")
    print("  libFuzzer searches for as long as Assay takes in all, compiling included.")
    for subject in REAL:
        ours = [with_assay(subject, seed) for seed in SEEDS]
        plain, profiled = ([with_libfuzzer(subject, seed, options, ours[seed].total_cpu).taken for seed in SEEDS]
                           for options in FUZZER_MODES)
        search = sum(score.search_cpu for score in ours) / len(ours)
        total = sum(score.total_cpu for score in ours) / len(ours)
        print(f"  {subject.source.name:17} of {ours[0].branches:3}: Assay {[score.taken for score in ours]}, "
              f"libFuzzer {plain}, with value profile {profiled}; search {search:.2f} s, in all {total:.2f} s")
