"""Tables and specs: the time from an edit to the verdict beside doctest, isolation beside Check, and memory."""

import json
import tempfile
import time
from pathlib import Path

from measuring import ASSAY, BENCH, Command, Run, peak_megabytes, run

SOURCE = """struct parts { int sum, difference, quotient, remainder; };
struct parts combine(int a, int b) { struct parts parts = {a + b, a - b, a / b, a % b}; return parts; }
"""


def cases(count: int) -> list[tuple[int, int, dict[str, int]]]:
    pairs = ((7 * index, index % 97 + 1) for index in range(count))
    return [(a, b, {"sum": a + b, "difference": a - b, "quotient": a // b, "remainder": a % b}) for a, b in pairs]


def write_table(folder: Path, count: int) -> None:
    rows = [{"in": {"a": a, "b": b}, "out": {"return": parts}} for a, b, parts in cases(count)]
    table = {"version": 1, "function": "combine", "signature": "struct parts (int, int)",
             "parameters": ["a", "b"], "source": "../combine.c", "rows": rows}
    (folder / "tests").mkdir(exist_ok=True)
    (folder / "tests/combine.rows.json").write_text(json.dumps(table).replace('{"in"', '\n{"in"'))


def write_doctest(folder: Path, count: int) -> None:
    tests = ['#include <doctest/doctest.h>\n#include "combine.c"']
    for index, (a, b, parts) in enumerate(cases(count)):
        checks = " ".join(f"CHECK(found.{name} == {value});" for name, value in parts.items())
        tests.append(f'TEST_CASE("{index}") {{ parts found = combine({a}, {b}); {checks} }}')
    (folder / "cases.cpp").write_text("\n".join(tests))


def write_spec(folder: Path, count: int, source: str) -> None:
    tests = [f'SOURCE "{source}"']
    for index, (a, b, parts) in enumerate(cases(count)):
        checks = " ".join(f'CHECK "found.{name}" IS {{{value}}}' for name, value in parts.items())
        tests.append(f'TEST t{index}: DO "struct parts found = combine({a}, {b});" {checks} END')
    (folder / "combine.tst").write_text("\n".join(tests))


def write_check(folder: Path, count: int) -> None:
    tests = ['#include <check.h>\n#include "combine.c"']
    for index, (a, b, parts) in enumerate(cases(count)):
        checks = " ".join(f"ck_assert_int_eq(found.{name}, {value});" for name, value in parts.items())
        tests.append(f"START_TEST(t{index}) {{ struct parts found = combine({a}, {b}); {checks} }} END_TEST")
    additions = " ".join(f"tcase_add_test(cases, t{index});" for index in range(count))
    (folder / "checks.c").write_text("\n".join([*tests, f"void add_tests(TCase *cases) {{ {additions} }}"]))


def median_run(command: Command, folder: Path, verdict: str, is_edited: bool = True, least: int = 3) -> Run:
    runs: list[Run] = []
    while len(runs) < least or (len(runs) < 15 and sum(one.wall for one in runs) < 3):
        for name in ("combine.c", "combine.cpp") if is_edited else ():
            # A change that no cache has seen.
            (folder / name).write_text(f"{SOURCE}long edit = {time.time_ns()};\n")
        runs.append(run(command, folder))
        if verdict not in runs[-1].output:
            raise RuntimeError(f"{command} did not say {verdict}")
    return sorted(runs, key=lambda one: one.wall)[len(runs) // 2]


def ratio(theirs: Run, ours: Run) -> str:
    return f"{ours.wall:.3f} s, {theirs.wall / ours.wall:.1f}x ({theirs.cpu / ours.cpu:.1f}x in CPU time)"


def spec_run(folder: Path, count: int, source: str, least: int = 3) -> Run:
    write_spec(folder, count, source)
    return median_run([ASSAY, "run", "combine.tst"], folder, f"{count} passed, 0 failed", least=least)


def edits() -> None:
    print("Edit to verdict, 4 checks a test, median wall time of 3 to 15 runs")
    print("(targets: specs 1.5x, 5x and 8x; a table of 2,000 rows 30x)")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.cpp").write_text("#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
        run(["g++", "-O2", "-c", "main.cpp"], folder)
        for count in 1, 100, 2000:
            write_doctest(folder, count)
            write_table(folder, count)
            doctest = median_run(["sh", "-c", "g++ cases.cpp main.o -o cases && ./cases"], folder, f"{count} passed")
            table = median_run([ASSAY, "run", "tests"], folder, f"{count} passed, 0 failed")
            specs = {source: spec_run(folder, count, source) for source in ("combine.c", "combine.cpp")}
            print(f"  {count:5} tests: doctest {doctest.wall:.3f} s\n        table {ratio(doctest, table)}")
            for source, spec in specs.items():
                print(f"        spec of {source} {ratio(doctest, spec)}")


def scaling() -> None:
    print("Edit to verdict for 20,000 tests of a spec over that for 2,000 (target: at most 12)")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source in "combine.c", "combine.cpp":
            # In turns, since the speed of a machine drifts over a minute.
            times = [spec_run(folder, count, source, least=1).wall for count in (2000, 20_000) * 3]
            ratios = sorted(large / small for small, large in zip(times[::2], times[1::2]))
            print(f"  {source}: median {ratios[1]:.1f}, from {ratios[0]:.1f} to {ratios[2]:.1f}")


def isolation() -> None:
    count = 2000
    print(f"A process for each of {count} tests, both already built (target: 2x Check's fork mode in wall time)")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        spec_run(folder, count, "combine.c")
        write_check(folder, count)
        libraries = run(["pkg-config", "--libs", "check"], folder).output.split()
        run(["gcc", "checks.c", BENCH / "harnesses/check_main.c", *libraries, "-o", "checks"], folder)
        check = median_run(["./checks"], folder, f"100%: Checks: {count}", is_edited=False)
        ours = median_run([ASSAY, "run", "combine.tst", "--isolate"], folder, f"{count} passed", is_edited=False)
        print(f"  Check {check.wall:.3f} s, Assay {ratio(check, ours)}")


def memory() -> None:
    print("100,000 rows, all processes together (target: under 200 MB)")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "combine.c").write_text(SOURCE)
        write_table(folder, 100_000)
        cold, warm = (peak_megabytes([ASSAY, "run"], folder) for _ in range(2))
        print(f"  {cold:.0f} MB with the build, {warm:.0f} MB without; {run([ASSAY, 'run'], folder).wall:.2f} s")
