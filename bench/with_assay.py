"""Assay's side of a comparison: discover with nothing configured, export, and let gcov judge the exported tests."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from branches import Coverage, read_coverage
from measuring import ASSAY, SANITIZERS, Command, CommandError, run
from subjects import Subject


@dataclass
class Search:
    tries: int
    seconds: float
    total_cpu: float


@dataclass
class Discovery:
    search: Search
    coverage: Coverage
    rows: int


@dataclass
class Failure:
    reason: str


def discover_command(subject: Subject, options: Command) -> Command:
    sources = [subject.source, *([subject.included] if subject.included else [])]
    return [ASSAY, "discover", *sources, *options, "--", *subject.flags, *subject.libraries]


def search(subject: Subject, options: Command, folder: Path) -> Search:
    found = run(discover_command(subject, options), folder)
    summaries = re.findall(r"([\d,]+) tr(?:y|ies) in ([\d.]+) s of search", found.output)
    if not summaries:
        raise CommandError("assay discover printed no summary", found.output + found.errors)
    tries, seconds = summaries[-1]
    return Search(int(tries.replace(",", "")), float(seconds), found.cpu)


def run_exported(subject: Subject, flags: list[str], folder: Path) -> int:
    """Returns the number of rows."""
    tests = [*folder.glob("*_test.c"), *folder.glob("*_test.cpp")]
    if not tests:
        raise CommandError("assay export wrote no tests", "")
    compiler = "g++" if subject.is_cpp else "gcc"
    rows = 0
    for test in tests:
        run([compiler, "-w", "-O0", *flags, *subject.flags, test, *subject.libraries, "-lm", "-o", test.stem], folder)
        rows += int(re.findall(r"^(\d+) passed", run([folder / test.stem], folder).output, re.MULTILINE)[-1])
    return rows


def discover(subject: Subject, seed: int, options: Command = ()) -> Discovery | Failure:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            found = search(subject, [f"--seed={seed}", *options], folder)
            run([ASSAY, "export", "-o", "."], folder)
            run_exported(subject, SANITIZERS, folder)
            rows = run_exported(subject, ["--coverage"], folder)
            return Discovery(found, read_coverage(subject.measured, folder), rows)
        except CommandError as error:
            return Failure(error.summary())
