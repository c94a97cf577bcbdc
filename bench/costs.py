"""What the search costs: its tries a CPU-second beside libFuzzer's, and its memory on code that leaks."""

import statistics
import tempfile
from pathlib import Path

from choices import Choices
from measuring import BENCH, CommandError, sample_megabytes
from subjects import JSMN, Subject
from with_assay import discover_command, search
from with_libfuzzer import VALUE_PROFILE, fuzzer_for

SECONDS = 3
# A search that keeps what its subject leaks would fill the machine within a minute.
MOST_MEGABYTES = 3000
LEAKY = Subject(BENCH / "programs/leaky.c", libraries=["-lz"])


def tries(choices: Choices) -> None:
    print(f"Tries a CPU-second on jsmn.h, over {SECONDS} s (target: 2x libFuzzer with value profile)")
    with fuzzer_for(JSMN) as fuzzer:
        for seed in choices.seeds or [0]:
            plain = fuzzer.tries_a_second(seed, SECONDS, [])
            profiled = fuzzer.tries_a_second(seed, SECONDS, [VALUE_PROFILE])
            print(f"  seed {seed}: libFuzzer {plain:,.0f}, with value profile {profiled:,.0f}")
            options = ["-t", "jsmn_parse", f"--seed={seed}", "-j", "1", "--patience=1e9", f"--max-time={SECONDS}"]
            try:
                with tempfile.TemporaryDirectory() as name:
                    found = search(JSMN, options, Path(name))
            except CommandError as error:
                print(f"          Assay FAILED: {error.summary()}")
                continue
            rate = found.tries / max(found.seconds, 0.01)
            print(f"          Assay {rate:,.0f} over {found.seconds:.2f} s of search: {rate / plain:.1f}x libFuzzer, "
                  f"{rate / profiled:.1f}x with value profile")


def leaks(choices: Choices) -> None:
    print(f"Resident memory of all of Assay's processes in {choices.leak_seconds:g} s of search on code that leaks")
    command = discover_command(LEAKY, [f"--max-time={choices.leak_seconds}", "--patience=1e9"])
    with tempfile.TemporaryDirectory() as name:
        samples = list(sample_megabytes(command, Path(name), 0.05, MOST_MEGABYTES))
    end, final_size = samples[-1]
    if final_size > MOST_MEGABYTES:
        print(f"  FAILED: stopped at {final_size:.0f} MB after {end:.0f} s")
        return
    window = min(60, end / 2)
    first = [size for moment, size in samples if moment <= window]
    last = [size for moment, size in samples if moment >= end - window]
    for title, sizes in ("first", first), ("last", last):
        print(f"  the {title} {window:.0f} s: peak {max(sizes):.0f} MB, median {statistics.median(sizes):.0f} MB")
    print(f"  all {end:.0f} s: peak {max(size for _, size in samples):.0f} MB")
    if end < 0.9 * choices.leak_seconds:
        print("  Assay stopped early, so this does not show a long search.")
