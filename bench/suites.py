"""Command suites beside the shell script of mts, cram and gcov; the fault matrix; and memory."""

import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Mapping

from measuring import ASSAY, BENCH, Command, peak_megabytes, run

TESTS = 2000
SMALL_C = BENCH / "programs/triangle.c"
SMALL_CPP = BENCH / "programs/triangle.cpp"


def triangle_lines(count: int) -> list[str]:
    return [f"{index % 13} {index // 13 % 11} {index // 143}" for index in range(count)]


def grep_lines(count: int) -> list[str]:
    options = ["-c", "-n", "-i", "-w", "-o", "-E -n", "-F"]
    return [f"{options[index % 7]} 'word{index % 389}' ../inputs/text" for index in range(count)]


def make_root(root: Path, lines: list[str], flags: str = "") -> None:
    for name in ("inputs", "outputs", "scripts", "source"):
        (root / name).mkdir()
    (root / "inputs/text").write_text("".join(f"line {index} has word{index * 7 % 500}\n" for index in range(500)))
    (root / "universe").write_text("".join(f"-P[{line}] {flags.format(index)}\n" for index, line in enumerate(lines)))


def median_walls(commands: Mapping[str, tuple[Command, Path, str]], rounds: int = 5) -> dict[str, float]:
    """The commands take turns, so that a drift of the machine hits all alike."""
    walls: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, (command, folder, verdict) in commands.items():
            done = run(command, folder, (0, 1))
            if verdict not in done.output or "different results" in done.output:
                raise RuntimeError(f"{command} gave another verdict:\n{done.output[-500:]}")
            walls[name].append(done.wall)
    return {name: statistics.median(times) for name, times in walls.items()}


def write_cram(root: Path, program: str, lines: list[str]) -> None:
    tests = [f"  $ cd {root}/scripts\n"]
    for index, line in enumerate(lines):
        output = (root / f"old/t{index + 1}").read_text()
        status = "  [1]\n" if program == "grep" and output in ("", "0\n") else ""
        tests.append(f"  $ {program} {line}\n" + "".join(f"  {one}\n" for one in output.splitlines()) + status)
    (root / "suite.t").write_text("".join(tests))


def race(title: str, lines: list[str], build: Command, program: str = "../source/prog", flags: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        make_root(root, lines, flags)
        scripts = root / "scripts"
        if build:
            run([*build, "-O2", "-o", "source/prog"], root)
        for kind in "RD":
            run([ASSAY, "mts", "..", program, "../universe", kind, f"../{kind}.sh", "NULL", "../old"], scripts)
        run(["dash", "../R.sh"], scripts, (0, 1))
        shutil.copytree(root / "outputs", root / "old")
        native: Command = [ASSAY, "run", "universe", "--exe", program]
        run([ASSAY, "learn", *native[2:]], root)
        passed = f"{len(lines)} passed, 0 failed"
        commands: dict[str, tuple[Command, Path, str]] = {
            "script": (["dash", "../D.sh"], scripts, f"test {len(lines)}"),
            "learned": (native, root, passed),
            "saved": ([*native, "--expected", "old"], root, passed)}
        if not flags:
            write_cram(root, program, lines)
            commands["cram"] = (["cram3", "suite.t"], root, "0 failed")
        walls = median_walls(commands)
        cram = f"{walls['cram'] / walls['learned']:.1f}x cram" if "cram" in walls else ""
        print(f"{title:<22} script {walls['script']:.2f} s, Assay {walls['learned']:.3f} s: "
              f"{walls['script'] / walls['learned']:.1f}x ({walls['script'] / walls['saved']:.1f}x on saved outputs) "
              f"{cram}", flush=True)


def suites() -> None:
    print(f"{TESTS} tests, wall time, beside the D script under dash")
    lines = triangle_lines(TESTS)
    race("small C program", lines, ["gcc", SMALL_C])
    race("built with assay cc", lines, [ASSAY, "cc", "gcc", SMALL_C])
    race("static", lines, ["gcc", "-static", SMALL_C])
    race("C++", lines, ["g++", SMALL_CPP])
    race("C++ with assay cc", lines, [ASSAY, "cc", "g++", SMALL_CPP])
    race("grep", grep_lines(TESTS), [], "grep")
    writing = [f"-n '/word{index % 389}/w found' ../inputs/text" for index in range(TESTS)]
    race("sed, one fixed file", writing, [], "sed", "-F[found|found{}]")


def matrix() -> None:
    versions = 8
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        make_root(root, triangle_lines(TESTS))
        for version in range(versions + 1):
            run(["gcc", "-O2", f"-DLEAST={1 + version}", SMALL_C, "-o", f"source/v{version}"], root)
        run([ASSAY, "learn", "universe", "--exe", "source/v0"], root)
        surveying: Command = [ASSAY, "matrix", "universe", *(f"source/v{one + 1}" for one in range(versions))]
        walls = median_walls({
            "run": ([ASSAY, "run", "universe", "--exe", "source/v0"], root, "0 failed"),
            "matrix": (surveying, root, f"{versions} of {versions} versions")}, 5)
        print(f"matrix of {versions} versions: a cell costs {walls['matrix'] / versions / walls['run']:.2f} of a test")


def traces() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        lines = triangle_lines(TESTS)
        make_root(root, lines)
        run([ASSAY, "cc", "gcc", SMALL_C, "-o", "source/prog"], root)
        run(["gcc", "--coverage", SMALL_C, "-o", "counted"], root)
        run([ASSAY, "learn", "universe", "--exe", "source/prog"], root)
        counts = "counted-triangle.gcda"
        (root / "gcov.sh").write_text("".join(
            f"./counted {line} >outputs/t\ngcov -b -t {counts} >outputs/{index}\nrm {counts}\n"
            for index, line in enumerate(lines)) + "grep -c taken outputs/0 && echo done\n")
        tracing = f"rm -f taken; {ASSAY} run universe --exe source/prog --coverage taken"
        walls = median_walls({"gcov": (["dash", "gcov.sh"], root, "done"),
                              "assay": (["dash", "-c", tracing], root, "0 failed")}, 3)
        print(f"per-test coverage: gcov {walls['gcov']:.2f} s, Assay {walls['assay']:.2f} s: "
              f"{walls['gcov'] / walls['assay']:.1f}x")


def large() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        make_root(root, triangle_lines(200_000))
        run(["gcc", "-O2", "-static", SMALL_C, "-o", "source/prog"], root)
        for command in (["learn"], ["run", "--json", "report.json"]):
            peak = peak_megabytes([ASSAY, *command, "universe", "--exe", "source/prog"], root, 0.05)
            print(f"200,000 tests, {' '.join(command)}: {peak:.0f} MB", flush=True)
