"""Branch coverage of real files beside libFuzzer. gcov judges both, and undefined behaviour counts for neither."""

from dataclasses import astuple, dataclass

from branches import Coverage, functions_under_half, unite
from choices import Choices
from subjects import REAL, Subject
from with_assay import Discovery, Failure, discover
from with_libfuzzer import Fuzzing, fuzzer_for

# libFuzzer's CPU seconds where Assay fails, and so sets no time.
FALLBACK_SECONDS = 3.0
HEADING = """\
  A/F: Assay with nothing configured / libFuzzer with value profile, for Assay's CPU time in all.
  Reachable: taken by either side in any run. Half: functions with at least half of their branches taken.
  A fifth: Assay with -j 1 and a fifth of libFuzzer's time as --max-time. Times are CPU seconds."""
COLUMNS = ("  {:17} {:>4} {:>8} {:>9} {:>11} {:>14} {:>11} {:>9} {:>9} {:>7} {:>7} | {:>11} {:>7} {:>7}")
TITLES = ["file", "seed", "branches", "reachable", "taken A/F", "reachable open", "all open", "functions", "half A/F",
          "search", "in all", "a fifth", "search", "in all"]


@dataclass
class Race:
    seed: int
    assay: Discovery | Failure
    hurried: Discovery | Failure
    fuzzing: Fuzzing

    def coverages(self) -> list[Coverage]:
        return [one.coverage for one in (self.assay, self.hurried, self.fuzzing) if not isinstance(one, Failure)]


@dataclass
class Figures:
    """Of one race, or the sum of several. A run of Assay that failed has taken nothing."""
    branches: int
    reachable: int
    functions: int
    fuzzer_taken: int
    fuzzer_half: int
    taken: int = 0
    half: int = 0
    search: float = 0
    total: float = 0
    hurried_taken: int = 0
    hurried_search: float = 0
    hurried_total: float = 0


def run_races(subject: Subject, seeds: list[int]) -> list[Race]:
    races = []
    with fuzzer_for(subject) as fuzzer:
        for seed in seeds:
            found = discover(subject, seed)
            if isinstance(found, Failure):
                races.append(Race(seed, found, found, fuzzer.fuzz_seconds(seed, FALLBACK_SECONDS)))
                continue
            seconds = found.search.total_cpu
            hurried = discover(subject, seed, ["-j", "1", f"--max-time={seconds / 5:.3f}"])
            races.append(Race(seed, found, hurried, fuzzer.fuzz_seconds(seed, seconds)))
    return races


def figures_of(race: Race, whole: Coverage) -> Figures:
    def half(coverage: Coverage) -> int:
        return len(whole.functions) - len(functions_under_half(coverage, whole))

    figures = Figures(len(whole.branches), len(whole.taken), len(whole.functions),
                      len(race.fuzzing.coverage.taken), half(race.fuzzing.coverage))
    if isinstance(race.assay, Discovery):
        figures.taken, figures.half = len(race.assay.coverage.taken), half(race.assay.coverage)
        figures.search, figures.total = race.assay.search.seconds, race.assay.search.total_cpu
    if isinstance(race.hurried, Discovery):
        figures.hurried_taken = len(race.hurried.coverage.taken)
        figures.hurried_search, figures.hurried_total = race.hurried.search.seconds, race.hurried.search.total_cpu
    return figures


def print_row(name: str, seed: int, row: Figures) -> None:
    def open_of(count: int) -> str:
        return f"{count - row.taken}/{count - row.fuzzer_taken}"

    shares = f"{row.half / row.functions:.0%}/{row.fuzzer_half / row.functions:.0%}"
    reaches = "yes" if row.hurried_taken >= row.fuzzer_taken else "no"
    print(COLUMNS.format(name, seed, row.branches, row.reachable, f"{row.taken}/{row.fuzzer_taken}",
                         open_of(row.reachable), open_of(row.branches), row.functions, shares,
                         f"{row.search:.2f}", f"{row.total:.2f}", f"{row.hurried_taken} {reaches:3}",
                         f"{row.hurried_search:.2f}", f"{row.hurried_total:.2f}"))


def print_notes(race: Race, whole: Coverage, choices: Choices) -> None:
    if isinstance(race.assay, Failure):
        print(f"      Assay FAILED, so libFuzzer had {FALLBACK_SECONDS:g} s: {race.assay.reason}")
    elif isinstance(race.hurried, Failure):
        print(f"      Assay FAILED in a fifth of the time: {race.hurried.reason}")
    if race.fuzzing.restarts > 0:
        print(f"      restarts of libFuzzer: {race.fuzzing.restarts}")
    if choices.names_short_functions and isinstance(race.assay, Discovery):
        for function in functions_under_half(race.assay.coverage, whole):
            print(f"      under half: {function}")


def print_target(is_met: bool, text: str) -> None:
    print(f"    {'met   ' if is_met else 'MISSED'} {text}")


def print_targets(seed: int, files: dict[str, Figures]) -> None:
    total = Figures(*(sum(column) for column in zip(*map(astuple, files.values()))))
    behind = [name for name, row in files.items() if row.taken < row.fuzzer_taken]
    slow = [name for name, row in files.items() if row.hurried_taken < row.fuzzer_taken]
    left, fuzzer_left = total.reachable - total.taken, total.reachable - total.fuzzer_taken
    print_row("total", seed, total)
    print_target(total.half >= 0.95 * total.functions,
                 f"95% of functions with half of their branches: {total.half} of {total.functions}, "
                 f"{total.half / total.functions:.1%}")
    print_target(not behind, f"libFuzzer's branches on every file: behind on {', '.join(behind) or 'none'}")
    print_target(2 * left <= fuzzer_left, f"half as many reachable branches open: {left} against {fuzzer_left}")
    print_target(not slow, f"libFuzzer's branches in a fifth of its time: behind on {', '.join(slow) or 'none'}")


def real(choices: Choices) -> None:
    subjects = choices.among(REAL)
    if not subjects:
        return
    seeds = choices.seeds or [0]
    print(f"Real files\n{HEADING}\n{COLUMNS.format(*TITLES)}")
    results: dict[int, dict[str, Figures]] = {}
    for subject in subjects:
        if not subject.measured.exists():
            print(f"  {subject.name:17} left out, because {subject.measured} is missing")
            continue
        races = run_races(subject, seeds)
        whole = unite(coverage for race in races for coverage in race.coverages())
        for race in races:
            figures = figures_of(race, whole)
            results.setdefault(race.seed, {})[subject.name] = figures
            print_row(subject.name, race.seed, figures)
            print_notes(race, whole, choices)
    for seed, files in results.items():
        print_targets(seed, files)
