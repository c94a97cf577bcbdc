"""Checked files: judging saved timetables beside tablix2_output, Tablix's suite beside its script, and the search."""

import os
import statistics
import tempfile
from pathlib import Path

from measuring import ASSAY, BENCH, Command, run

TTF = (Path(os.environ.get("ASSAY_CORPUS", BENCH / "../../shared/corpus")) / "ttf").resolve()
WITH_PVM = BENCH.parent / "scripts/with-pvm"


def median_wall(command: Command, folder: Path, rounds: int, verdict: str = "") -> float:
    runs = [run(command, folder, (0, 1)) for _ in range(rounds)]
    if not all(verdict in one.output for one in runs):
        raise RuntimeError(f"{command} gave another verdict")
    return statistics.median(one.wall for one in runs)


def judging(folder: Path) -> None:
    many = 200
    original = single = batched = 0.0
    results = [path for path in sorted(TTF.glob("results/*.result0.xml")) if not path.name.startswith("error")]
    for result in results:
        test = TTF / "tests" / result.name.replace(".result0", "")
        judge: list[str | Path] = [ASSAY, "tablix2_test", "-j", "1", "--judge", test]
        original += median_wall(["tablix2_output", "-s", f"script={test}", "ttf", result], folder, 9)
        single += median_wall([*judge, result], folder, 9, "passed  : 1\n")
        batched += median_wall([*judge, *[result] * many], folder, 3, f"passed  : {many}\n") / many
    idle = median_wall(["true"], folder, 99)
    print(f"judging a saved result, mean of {len(results)}: tablix2_output {1000 * original / len(results):.2f} ms; "
          f"Assay {original / batched:.1f}x faster for each of {many} in one call on one core, "
          f"{original / single:.1f}x with a process for each (true takes {1000 * idle:.2f} ms)", flush=True)


def whole_suite(folder: Path) -> None:
    solve = f"for test in '{TTF}'/tests/*.xml; do tablix2 -o solved_ \"$test\"; done; true"
    walls: dict[str, list[float]] = {"original": [], "assay": [], "solver": []}
    for _ in range(5):
        for name, command in (("original", ["tablix2_test"]), ("assay", [str(ASSAY), "tablix2_test"])):
            walls[name].append(median_wall([WITH_PVM, *command, "--dir", "", TTF / "tests"], folder, 1, "passed  : 52"))
        # The daemon waits for the solver's nodes, so their time is among that of this process's children.
        walls["solver"].append(run([WITH_PVM, "sh", "-c", solve], folder).cpu)
    original, assay, solver = (statistics.median(times) for times in walls.values())
    cores = len(os.sched_getaffinity(0))
    print(f"the 55 tests: original {original:.1f} s, Assay {assay:.1f} s ({original / assay:.1f}x); "
          f"the solver alone takes {solver:.1f} CPU s, so {solver / cores:.1f} s on {cores} cores", flush=True)


def tablix() -> None:
    if not TTF.is_dir():
        print("tablix: skipped, because ASSAY_CORPUS names no folder with ttf")
        return
    with tempfile.TemporaryDirectory() as name:
        judging(Path(name))
        whole_suite(Path(name))


def search() -> None:
    files = 50_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for index in range(files):
            path = folder / f"tests/{index // 100}/{index}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"line {index} of a file that is no test\n" * 100)
        (folder / "tests/in.txt").write_text((BENCH.parent / "examples/checked/cards.txt").read_text())
        grep = median_wall(["grep", "-rl", "ASSAY BLOCK", "tests"], folder, 5, "in.txt")
        assay = median_wall([ASSAY, "list"], folder, 5, "in.txt")
        print(f"finding one test among {files} files: Assay {assay:.2f} s, {grep / assay:.1f}x the speed of grep -r")
