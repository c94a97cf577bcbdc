"""Reads from gcov which branches of a file were taken, in a form in which two programs can be compared."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable

from measuring import run

# A line, and a place among its branches. All instantiations of a template share them.
Branch = tuple[int, int]


@dataclass
class Function:
    name: str
    last_line: int


@dataclass
class Coverage:
    branches: set[Branch] = field(default_factory=set)
    taken: set[Branch] = field(default_factory=set)
    # Functions go by their first line.
    functions: dict[int, Function] = field(default_factory=dict)
    called: set[int] = field(default_factory=set)


def short_name(demangled: str) -> str:
    name, count = demangled.replace("operator()", "operator call"), 1
    while count > 0:
        name, count = re.subn(r"(?<!operator)(?<!operator<)<[^<>]*>|\[abi:\w+\]", "", name)
    # The name of a template begins with its return type.
    return re.sub(r".*(?<!operator) ", "", name.split("(")[0])


def read_coverage(source: Path, folder: Path) -> Coverage:
    """Of all the programs that have run in the folder. The edges that an exception takes are left out."""
    reports = run(["gcov", "--branch-probabilities", "--json-format", "--stdout", *folder.glob("*.gcda")], folder)
    files = [file for report in reports.output.splitlines() for file in json.loads(report)["files"]
             if (folder / file["file"]).resolve() == source.resolve()]
    coverage = Coverage()
    for file in files:
        for function in file["functions"]:
            name = short_name(function["demangled_name"])
            coverage.functions[function["start_line"]] = Function(name, function["end_line"])
            if function["execution_count"] > 0:
                coverage.called.add(function["start_line"])
        for line in file["lines"]:
            for place, branch in enumerate(one for one in line["branches"] if not one["throw"]):
                coverage.branches.add((line["line_number"], place))
                if branch["count"] > 0:
                    coverage.taken.add((line["line_number"], place))
    return coverage


def unite(coverages: Iterable[Coverage]) -> Coverage:
    whole = Coverage()
    for coverage in coverages:
        whole.branches |= coverage.branches
        whole.taken |= coverage.taken
        whole.functions |= coverage.functions
        whole.called |= coverage.called
    return whole


def functions_under_half(coverage: Coverage, whole: Coverage) -> list[str]:
    """Those of the whole that were not called, or have less than half of their branches taken."""
    owned: dict[int, set[Branch]] = {first: set() for first in sorted(whole.functions)}
    for branch in whole.branches:
        around = [first for first in owned if first <= branch[0] <= whole.functions[first].last_line]
        if around:
            owned[around[-1]].add(branch)
    return [f"{whole.functions[first].name} (line {first}, {len(own & coverage.taken)} of {len(own)})"
            for first, own in owned.items()
            if first not in coverage.called or 2 * len(own & coverage.taken) < len(own)]
