#include "support/project.h"

namespace {

/// Files from Debian's libstb-dev and gnulib.
class RealFiles : public Project {
protected:
    void check(const std::string& path, const std::string& flags, const std::string& coverage,
               const std::string& from, const std::string& to) {
        const std::filesystem::path source = std::filesystem::path(path).filename();
        EXPECT_THAT(expect(0, "cp " + path + " . && assay discover " + source.string() + " -- " + flags),
                    HasSubstr(coverage));
        expect(0, "assay run");
        const Ran exported = run_exported(source.stem(), flags);
        EXPECT_EQ(exported.status, 0) << exported.output;
        replace(source, from, to);
        EXPECT_THAT(expect(1, "assay run"), HasSubstr(", expected "));
        EXPECT_EQ(run_exported(source.stem(), flags).status, 1);
    }
};

const char* const gnulib_flags =
    "-I " ASSAY_PROJECT_FOLDER "/bench/corpus/gnulib -idirafter /usr/share/gnulib/lib";

TEST_F(RealFiles, StbDivide) {
    check("/usr/include/stb/stb_divide.h", "-DSTB_DIVIDE_IMPLEMENTATION", "cover 64 of 70", "return r + v2;",
          "return r - v2;");
}

TEST_F(RealFiles, Filevercmp) {
    check("/usr/share/gnulib/lib/filevercmp.c", gnulib_flags, "cover 120 of 120", "return -2;", "return 2;");
}

TEST_F(RealFiles, ParseDuration) {
    check("/usr/share/gnulib/lib/parse-duration.c", gnulib_flags, "cover 130 of 130", "(SEC_PER_DAY * 7)",
          "(SEC_PER_DAY * 6)");
}

}  // namespace
