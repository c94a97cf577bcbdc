"""Runs commands, and measures their time and memory."""

import math
import os
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

BENCH = Path(__file__).resolve().parent
ASSAY = BENCH.parent / "build/bin/assay"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

Command = Sequence[str | Path]


@dataclass
class Run:
    output: str
    wall: float
    cpu: float
    errors: str = ""


class CommandError(RuntimeError):
    def __init__(self, what: str, output: str) -> None:
        super().__init__(f"{what}:\n{output}")
        self.what, self.output = what, output

    def summary(self) -> str:
        """On one line, with the most telling line of the output."""
        lines = [line.strip() for line in self.output.splitlines() if line.strip()]
        telling = [line for line in lines if "error" in line.lower() or "FAIL" in line] or lines[-1:]
        return ": ".join([self.what, *telling[:1]])[:300]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command, folder: Path, statuses: Sequence[int] = (0,)) -> Run:
    cpu, start = children_cpu(), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode not in statuses:
        name = " ".join(Path(word).name for word in command[:2])
        raise CommandError(f"{name} ended with {done.returncode}",
                           f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return Run(done.stdout, time.perf_counter() - start, children_cpu() - cpu, done.stderr)


def process_cpu(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def run_for(command: Command, folder: Path, cpu_seconds: float) -> float:
    """Until it ends, has used that CPU time, or has stood still for two seconds. Returns the CPU time used."""
    before = children_cpu()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        used, last_moved = 0.0, time.monotonic()
        while process.poll() is None and used < cpu_seconds and time.monotonic() - last_moved < 2:
            time.sleep(0.01)
            if (now := process_cpu(process.pid)) > used:
                used, last_moved = now, time.monotonic()
        process.kill()
    return children_cpu() - before


def resident_megabytes(process: int, parent: str = "") -> float:
    """Of a process and all below it. Pages that they share count for each."""
    try:
        sizes = Path(f"/proc/{process}/statm").read_text()
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
    except OSError:
        return 0
    # Between vfork and exec a child has no memory of its own, and shows its parent's.
    pages = 0 if sizes.split()[0] == parent else int(sizes.split()[1])
    return pages * resource.getpagesize() / 1e6 + sum(resident_megabytes(one, sizes.split()[0]) for one in children)


def sample_megabytes(command: Command, folder: Path, interval: float,
                     limit: float = math.inf) -> Iterator[tuple[float, float]]:
    """Pairs of the seconds since the start and the resident size, until the command ends or outgrows the limit."""
    start = time.monotonic()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            size = resident_megabytes(process.pid)
            yield time.monotonic() - start, size
            if size > limit:
                process.terminate()
                return
            time.sleep(interval)
    if process.returncode != 0:
        raise RuntimeError(f"{command} ended with {process.returncode}")


def peak_megabytes(command: Command, folder: Path, interval: float = 0.002) -> float:
    return max((size for _, size in sample_megabytes(command, folder, interval)), default=0.0)
