"""libFuzzer's side of a comparison: fuzz from an empty corpus, and let gcov judge the inputs that are clean."""

import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from branches import Coverage, read_coverage
from measuring import SANITIZERS, Command, run, run_for
from subjects import HARNESSES, Subject

VALUE_PROFILE = "-use_value_profile=1"
# Without the checks that GCC's UBSan, the judge, lacks or applies less strictly.
FUZZING = ["-O1", "-fsanitize=fuzzer,undefined", "-fsanitize-trap=undefined",
           "-fno-sanitize=function,float-cast-overflow,pointer-overflow"]
ASAN_REPORTS = [f"__asan_report_{access}{size}" for access in ("load", "store") for size in (1, 2, 4, 8, 16, "_n")]
ABANDON_ON_ASAN_REPORT = [f"-Wl,--wrap={name},--defsym=__wrap_{name}=abandon_try" for name in ASAN_REPORTS]
FUZZER: Command = ["env", "ASAN_OPTIONS=detect_leaks=0:symbolize=0:malloc_context_size=0:allocator_may_return_null=1",
                   "./fuzzer", "-detect_leaks=0", "-reload=0", "-timeout=2", "-rss_limit_mb=1024"]


@dataclass
class Fuzzing:
    coverage: Coverage
    inputs: int
    restarts: int


class Fuzzer:
    """The programs of one subject, built once in a folder."""

    def __init__(self, subject: Subject, folder: Path) -> None:
        if subject.harness is None:
            raise ValueError(f"{subject.name} has no harness")
        self.subject, self.harness, self.folder = subject, subject.harness, folder
        clang = ("clang-19", "clang++-19")
        if self.harness.needs_asan:
            self.build("fuzzer", clang, [*FUZZING, "-fsanitize=address", *ABANDON_ON_ASAN_REPORT], "fuzz.c")
        else:
            self.build("fuzzer", clang, FUZZING, "fuzz.c")
        self.build("sanitized", ("gcc", "g++"), SANITIZERS, "replay.c")
        # Inline functions that the harness never calls still count.
        kept = ["-fkeep-inline-functions"] if subject.is_cpp else []
        self.build("counted", ("gcc", "g++"), ["-O0", "--coverage"], "replay.c", kept)

    def build(self, name: str, compilers: tuple[str, str], flags: Command, driver: str,
              subject_flags: Command = ()) -> None:
        c_compiler, compiler = compilers[0], compilers[self.subject.is_cpp]
        mocks = [f"-D{function}=mock_{function}" for function in self.harness.mocks]
        unit, main = f"{name}_unit.o", f"{name}_main.o"
        run([compiler, "-w", *flags, *subject_flags, *self.subject.flags, *mocks, "-c",
             "-x", "c++" if self.subject.is_cpp else "c", self.subject.source, "-o", unit], self.folder)
        run([c_compiler, "-w", *flags, "-c", HARNESSES / driver, "-o", main], self.folder)
        run([compiler, "-w", *flags, *self.harness.flags, *(HARNESSES / file for file in self.harness.files),
             unit, main, *self.subject.libraries, "-lm", "-o", name], self.folder)

    def new_corpus(self) -> str:
        return Path(tempfile.mkdtemp(dir=self.folder)).name

    def judge(self, corpus: str, restarts: int = 0) -> Fuzzing:
        inputs = sorted(path.name for path in (self.folder / corpus).iterdir())
        clean = run(["../sanitized", *inputs], self.folder / corpus).output.split()
        for counts in self.folder.glob("*.gcda"):
            counts.unlink()
        run(["../counted", *clean], self.folder / corpus)
        return Fuzzing(read_coverage(self.subject.measured, self.folder), len(clean), restarts)

    def fuzz_tries(self, seed: int, tries: int) -> Fuzzing:
        corpus = self.new_corpus()
        run([*FUZZER, corpus, f"-seed={seed + 1}", f"-runs={tries}"], self.folder)
        return self.judge(corpus)

    def fuzz_seconds(self, seed: int, cpu_seconds: float) -> Fuzzing:
        """With value profile. When libFuzzer dies, it starts again on its corpus for the time that is left."""
        corpus = self.new_corpus()
        starts = 0
        while cpu_seconds > 0:
            command = [*FUZZER, corpus, VALUE_PROFILE, f"-seed={seed + 1 + 1000 * starts}"]
            cpu_seconds -= run_for(command, self.folder, cpu_seconds)
            starts += 1
        return self.judge(corpus, starts - 1)

    def tries_a_second(self, seed: int, seconds: int, options: Command) -> float:
        done = run([*FUZZER, f"-seed={seed + 1}", f"-max_total_time={seconds}", *options], self.folder)
        return int(re.findall(r"Done (\d+) runs", done.errors)[-1]) / done.cpu


@contextmanager
def fuzzer_for(subject: Subject) -> Iterator[Fuzzer]:
    with tempfile.TemporaryDirectory() as name:
        yield Fuzzer(subject, Path(name))
