#include "support/properties.h"

#include <bit>
#include <cmath>

namespace {

class Properties : public Project {
protected:
    static std::string expression(int depth) {
        if (depth == 0) return one_of({"a", "b", "c", "x", "s[0]", "g", "7", "-1", "300u", "2.5"});
        const std::string left = expression(depth - 1);
        const std::string right = expression(below(depth));
        if (below(6) == 0) return "(" + expression(depth - 1) + " ? " + left + " : " + right + ")";
        return one_of({"(", "(", "!("}) + left + " " +
               one_of({"+", "-", "<", "<=", ">", "==", "!=", "&&", "||", ","}) + " " + right + ")";
    }

    static std::string statement(int depth) {
        switch (depth == 0 ? below(2) : 2 + below(4)) {
        case 0: return "g = g * 3 + !!" + expression(2) + ";";
        case 1: return "return " + expression(2) + ";";
        case 2: return "for (int i = 0; i < 3 && " + expression(1) + "; i++) " + statement(depth - 1);
        case 3:
            return "switch (b) { case 'x': " + statement(depth - 1) + " case 3 ... 5: " + statement(0) + " }";
        default:
            return "if (" + expression(2) + ") {" + statement(depth - 1) + "} else " + statement(depth - 1);
        }
    }
};

TEST_F(Properties, WhatIsDiscoveredPassesHereAndExported) {
    check(8, [&] {
        std::string source = "static unsigned g;\n";
        for (const char* name : {"one", "two", "three"}) {
            source += std::string("double ") + name +
                      "(int a, unsigned char b, long c, float x, const char *s) {\n" + statement(2) + "\n" +
                      statement(2) + "\nreturn 0; }\n";
        }
        write("f.c", source);
        RC_LOG(source);
        RC_ASSERT(
            shell("rm -rf tests out; assay discover f.c --max-tries 2000 && assay run && assay run -- -O2")
                .status == 0);
        RC_ASSERT(shell("assay list -k ::one/ && assay list -k ::two/ && assay list -k ::three/").status ==
                  0);
        RC_ASSERT(run_exported("f").status == 0);
    });
}

TEST_F(Properties, ValuesAreStoredExactly) {
    write("f.c", R"(#include <string.h>
struct all { unsigned char bytes[200]; long whole; unsigned long natural; double real; float small; };
int flipped = -1;
void f(const struct all *from, struct all *to) { *to = *from; if (flipped >= 0) ((char *)to)[flipped] ^= 1; })");
    const std::string source = read("f.c");
    check(6, [&] {
        std::string rows;
        for (int count = 0; count < 20; ++count) {
            std::string hex = "ff";
            for (const unsigned char byte : any<std::vector<unsigned char>>())
                hex += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
            const auto real = std::bit_cast<double>(any<std::uint64_t>());
            const auto small = std::bit_cast<float>(any<std::uint32_t>());
            const json from = {{"bytes", {{"$hex", hex}}},
                               {"whole", any<std::int64_t>()},
                               {"natural", any<std::uint64_t>()},
                               {"real", std::isfinite(real) ? real : 0},
                               {"small", std::isfinite(small) ? small : 0}};
            rows += (count == 0 ? "" : ",\n") + json{{"in", {{"from", from}, {"to", json::object()}}}}.dump();
        }
        write("f.c", source);
        write_table("void (const struct all *, struct all *)", R"("from", "to")", rows);
        RC_ASSERT(shell("rm -rf out; assay learn && assay run").status == 0);
        RC_ASSERT(run_exported("f").status == 0);
        replace("f.c", "flipped = -1", "flipped = " + one_of({"0", "199", "200", "208", "216", "224"}));
        RC_ASSERT(shell("assay run").output.ends_with("\n0 passed, 20 failed, 0 skipped\n"));
    });
}

TEST_F(Properties, WhatASpecLearnsPassesAndIsExact) {
    check(4, [&] {
        std::string globals = "int off;\n";
        std::string tests;
        for (int count = 0; count < 15; ++count) {
            const std::string name = std::to_string(count);
            const auto real = std::bit_cast<double>(any<std::uint64_t>());
            std::string bytes;
            for (const unsigned char byte : any<std::vector<unsigned char>>())
                bytes += std::to_string(byte | 1) + ", ";
            globals.append("char text" + name + "[] = {1, 1, ").append(bytes).append("0};\n");
            tests += "TEST: CHECK {(long)" + std::to_string(any<std::uint64_t>()) + "u ^ off} IS {?} END\n";
            tests += "TEST: CHECK {" + json(std::isnormal(real) ? real : 1.0).dump() +
                     " * (1 - off * 1e-15)} IS {?} END\n";
            tests += "TEST: CHECK {text" + name + " + 1 + off} IS {?} END\n";
        }
        write("x.c", globals);
        write("tests/x.tst", "SOURCE \"../x.c\"\n" + tests);
        RC_ASSERT(shell("assay learn && assay run").status == 0);
        replace("x.c", "int off;", "int off = 1;");
        RC_ASSERT(shell("assay run").output.ends_with("\n0 passed, 45 failed, 0 skipped\n"));
    });
}

TEST_F(Properties, ADamagedSpecIsReadOrRefusedWithItsPlace) {
    copy("examples/logger");
    const std::string whole = read("logger.tst");
    check(200, [&] {
        std::string damaged = whole;
        damaged.replace(
            static_cast<std::size_t>(below(static_cast<int>(whole.size()))),
            static_cast<std::size_t>(below(40)),
            one_of({"", "\"", "{", "}", "\\", ":", " END ", " LIKE ", "'", "\xff", std::string(1, '\0')}));
        write("logger.tst", damaged);
        RC_LOG(damaged);
        const Ran ran = shell("assay list logger.tst");
        RC_ASSERT(ran.status == 0 ||
                  (ran.status == 2 && ran.output.starts_with("logger.tst:") && ran.output.ends_with("^\n")));
    });
}

TEST_F(Properties, NoDamageToATableHidesAFault) {
    write("f.c", "int f(int a, const char *s) { return a > 5 && *s == 'x' ? 111 : 222; }\n");
    expect(0, "assay discover f.c");
    const std::string whole = read(table("f.c", "f"));
    replace("f.c", "111 : 222", "-777 : -888");
    check(150, [&] {
        std::string damaged = whole;
        const auto at = static_cast<std::size_t>(below(static_cast<int>(whole.size())));
        damaged.replace(
            at, static_cast<std::size_t>(below(12)),
            one_of({"", "\"", "{", "}", "[", "]", ",", "null", "\xff", "1e999", std::string(1, '\0')}));
        write(table("f.c", "f"), damaged);
        RC_LOG(damaged);
        const Ran ran = shell("assay run");
        RC_ASSERT(ran.status == 1 || ran.status == 2);
        RC_ASSERT(ran.output.contains("\n0 passed"));
    });
}

}  // namespace
