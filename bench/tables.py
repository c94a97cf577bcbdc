"""Large tables: the time from an edit to the verdict beside doctest, and memory."""

import json
import shutil
import tempfile
from pathlib import Path

from measuring import ASSAY, Run, peak_megabytes, run

SOURCE = """struct parts { int sum, difference, quotient, remainder; };
struct parts combine(int a, int b) { struct parts parts = {a + b, a - b, a / b, a % b}; return parts; }
"""
EDITS = 3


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


def edit(folder: Path, number: int) -> None:
    """A change that no cache has seen."""
    (folder / "combine.c").write_text(f"{SOURCE}int edit = {number};\n")


def edit_to_verdict(folder: Path, count: int) -> None:
    write_table(folder, count)
    write_doctest(folder, count)
    ours: list[Run] = []
    theirs: list[Run] = []
    for number in range(EDITS):
        edit(folder, count * EDITS + number)
        ours.append(run([ASSAY, "run"], folder))
        theirs.append(run(["sh", "-c", "g++ -O0 cases.cpp main.o -o cases && ./cases"], folder))
        if f"{count} passed, 0 failed" not in ours[-1].output or f"{count} passed" not in theirs[-1].output:
            raise RuntimeError("the verdicts differ")
    assay, doctest = (sorted(runs, key=lambda one: one.cpu)[EDITS // 2] for runs in (ours, theirs))
    print(f"  {count:6} rows: Assay {assay.cpu:.3f} CPU s, doctest {doctest.cpu:.3f}: "
          f"{doctest.cpu / assay.cpu:.1f}x, and {doctest.wall / assay.wall:.1f}x in wall time")


def tables() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"Edit to verdict, 4 checks a row, median of {EDITS} (target: 30x at 2,000 rows)")
        (folder / "main.cpp").write_text("#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
        run(["g++", "-O2", "-c", "main.cpp"], folder)
        for count in 1, 100, 2000:
            edit_to_verdict(folder, count)

        print("100,000 rows, all processes together (target: under 200 MB)")
        write_table(folder, 100_000)
        shutil.rmtree(folder / ".assay")
        cold, warm = (peak_megabytes([ASSAY, "run"], folder) for _ in range(2))
        print(f"  {cold:.0f} MB with the build, {warm:.0f} MB without; {run([ASSAY, 'run'], folder).wall:.2f} s")
