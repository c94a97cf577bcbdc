"""The files that discovery is measured on, and what libFuzzer needs for each."""

from dataclasses import dataclass, field
from pathlib import Path

from measuring import BENCH

HARNESSES = BENCH / "harnesses"
INCLUDE = Path("/usr/include")
GNULIB = Path("/usr/share/gnulib/lib")
GNULIB_FLAGS = ["-I", str(BENCH / "corpus/gnulib"), "-idirafter", str(GNULIB)]
ZLIB_EXAMPLES = Path("/usr/share/doc/zlib1g-dev/examples")
FILE_CALLS = ["open", "close", "read", "write", "lseek", "ftruncate", "fsync", "stat", "utimes", "unlink", "rename",
              "fopen", "fprintf", "fclose", "time", "ctime", "sleep"]


@dataclass
class Harness:
    # In bench/harnesses.
    files: list[str]
    flags: list[str] = field(default_factory=list)
    # The subject calls mock_NAME in the place of each of these.
    mocks: list[str] = field(default_factory=list)
    # ASan slows libFuzzer down. It pays only where inputs with memory errors would crowd clean ones out of the corpus.
    needs_asan: bool = False


@dataclass
class Subject:
    source: Path
    flags: list[str] = field(default_factory=list)
    harness: Harness | None = None
    libraries: list[str] = field(default_factory=list)
    # The file whose branches count, where that is one which the source includes.
    included: Path | None = None

    @property
    def measured(self) -> Path:
        return self.included or self.source

    @property
    def name(self) -> str:
        return self.measured.name

    @property
    def is_cpp(self) -> bool:
        return self.source.suffix == ".cpp" or "c++" in self.flags


def corpus(folder: str) -> list[Subject]:
    return [Subject(source, libraries=["-lm"]) for source in sorted((BENCH / "corpus" / folder).glob("*.c"))]


HARD = [Subject(one.source, harness=Harness(["hard.c"], [f"-DHARD_{one.source.stem}"])) for one in corpus("hard")]
JSMN = Subject(INCLUDE / "jsmn.h", [], Harness(["jsmn.c"]))
REAL = [
    Subject(INCLUDE / "stb/stb_divide.h", ["-DSTB_DIVIDE_IMPLEMENTATION"], Harness(["stb_divide.c"])),
    Subject(GNULIB / "filevercmp.c", GNULIB_FLAGS, Harness(["filevercmp.c"])),
    Subject(GNULIB / "parse-duration.c", GNULIB_FLAGS, Harness(["parse-duration.c"])),
    JSMN,
    Subject(INCLUDE / "stb/stb_rect_pack.h", ["-DSTB_RECT_PACK_IMPLEMENTATION"], Harness(["stb_rect_pack.c"])),
    Subject(INCLUDE / "stb/stb_c_lexer.h", ["-DSTB_C_LEXER_IMPLEMENTATION"],
            Harness(["stb_c_lexer.c"], needs_asan=True)),
    Subject(GNULIB / "hash.c", GNULIB_FLAGS,
            Harness(["hash.c", "failures.c"], GNULIB_FLAGS, ["malloc", "calloc", "fprintf"])),
    Subject(GNULIB / "getopt.c", GNULIB_FLAGS,
            Harness(["getopt.c", "failures.c"], GNULIB_FLAGS, ["malloc", "getenv", "fprintf"])),
    Subject(ZLIB_EXAMPLES / "gzlog.c", [],
            Harness(["gzlog.c", "memory_files.c", "failures.c"], ["-idirafter", str(ZLIB_EXAMPLES)],
                    ["malloc", "deflateInit2_", *FILE_CALLS]), ["-lz"]),
    Subject(INCLUDE / "stb/stb_image.h", ["-DSTB_IMAGE_IMPLEMENTATION", "-DSTBI_NO_STDIO", "-DSTBI_NO_SIMD"],
            Harness(["stb_image.c", "failures.c"], mocks=["malloc", "realloc"], needs_asan=True)),
    Subject(BENCH / "programs/picojson_user.cpp", [], Harness(["picojson_user.cpp"]), included=INCLUDE / "picojson.h"),
    Subject(INCLUDE / "tiny_obj_loader.h", ["-x", "c++", "-DTINYOBJLOADER_IMPLEMENTATION"],
            Harness(["tiny_obj_loader.cpp"], needs_asan=True))]
