#include "support/project.h"

namespace {

class Solving : public Project {
protected:
    /// Discovers the tests of one file of the arithmetic corpus, and expects every branch.
    void expect_every_branch(const std::string& file, const std::string& options = "") const {
        copy("bench/corpus/arithmetic/" + file);
        const std::string summary = expect(0, "assay discover " + file + " " + options);
        EXPECT_THAT(summary, Not(HasSubstr("open:")));
        EXPECT_THAT(summary, HasSubstr("; 0 findings, 0 functions skipped"));
    }
};

TEST_F(Solving, TakesEveryHardBranchWhateverTheSeed) {
    copy("bench/corpus/hard");
    for (const std::string seed : {"1", "2", "3"}) {
        EXPECT_THAT(expect(0, "assay discover *.c -d " + seed + " --seed " + seed),
                    HasSubstr("cover 284 of 284 branches"));
    }
}

TEST_F(Solving, SolvesRemaindersAloneAndTogether) {
    expect_every_branch("remainders.c");
}

TEST_F(Solving, SolvesProductsAndSquares) {
    expect_every_branch("products.c");
}

TEST_F(Solving, UndoesWrappingProductsAndShifts) {
    expect_every_branch("mixers.c");
}

TEST_F(Solving, GoesBehindCheckDigits) {
    expect_every_branch("check_digits.c");
}

TEST_F(Solving, GoesBehindSums) {
    expect_every_branch("sums.c");
}

TEST_F(Solving, GoesBehindCyclicRedundancyChecks) {
    expect_every_branch("crcs.c");
}

TEST_F(Solving, GoesBehindChecksThatAreWrittenAsText) {
    expect_every_branch("hex_text.c");
}

TEST_F(Solving, GoesBehindChecksThatAHelperMakes) {
    expect_every_branch("indirect.c", "-t by_helper -t by_status -t by_memcmp");
}

TEST_F(Solving, StoresTheOnlyFactorsOfALargeProduct) {
    write("f.c",
          "int f(unsigned a, unsigned b) {\n"
          "    if (a < b && (unsigned long long)a * b == 4294967279ULL * 4294967291ULL) return 1;\n"
          "    return 0;\n"
          "}\n");
    expect(0, "assay discover f.c");
    EXPECT_THAT(rows("f.c", "f").dump(), HasSubstr(R"({"a":4294967279,"b":4294967291})"));
}

TEST_F(Solving, GivesUpOnEquationsWithoutASolution) {
    write("f.c",
          "int f(unsigned long x, unsigned long y) {\n"
          "    if (x * 6 == 0x8000000000000001) return 1;\n"
          "    if (x * x + y * y == 0xFFFFFFFFFFFFFFFF) return 2;\n"
          "    if ((x ^ x << 1) << 1 == 12345) return 3;\n"
          "    return 0;\n"
          "}\n");
    EXPECT_THAT(expect(0, "assay discover f.c"), HasSubstr("cover 3 of 6 branches; 0 findings"));
}

TEST_F(Solving, GivesTheSameTablesEveryTime) {
    copy("bench/corpus/arithmetic/crcs.c");
    copy("bench/corpus/arithmetic/products.c");
    expect(0, "assay discover *.c -j 1 -d one && assay discover *.c -j 2 -d two && diff -r one two");
}

}  // namespace
