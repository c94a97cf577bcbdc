"""Runs commands, and measures their time and memory."""

import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

BENCH = Path(__file__).resolve().parent
ASSAY = BENCH.parent / "build/bin/assay"

Command = Sequence[str | Path]


@dataclass
class Run:
    output: str
    wall: float
    cpu: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command, folder: Path, statuses: Sequence[int] = (0,)) -> Run:
    cpu, start = children_cpu(), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode not in statuses:
        raise RuntimeError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return Run(done.stdout, time.perf_counter() - start, children_cpu() - cpu)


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


def peak_megabytes(command: Command, folder: Path, interval: float = 0.002) -> float:
    peak = 0.0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(interval)
    if process.returncode != 0:
        raise RuntimeError(f"{command} ended with {process.returncode}")
    return peak
