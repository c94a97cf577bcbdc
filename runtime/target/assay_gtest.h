/* Runs the rows of a program's hand-written tests as GoogleTest tests, named TEST.row_N. In one source:
 *
 *     ASSAY_GOOGLE_TESTS("tests/data");
 *
 * A relative folder starts at the working folder of the program.
 */
#pragma once
#pragma GCC system_header

#include <gtest/gtest.h>

#include <string>

#include "assay_test.h"

namespace assay_own {

class assay_row : public testing::Test {
public:
    assay_row(std::string folder, std::string test, unsigned long row, std::string file, int line)
        : folder_(folder), test_(test), row_(row), file_(file), line_(line) {}

    void TestBody() override {
        if (const char* report = assay_check_row(folder_.c_str(), test_.c_str(), row_))
            ADD_FAILURE_AT(file_.c_str(), line_) << report;
    }

private:
    std::string folder_;
    std::string test_;
    unsigned long row_;
    std::string file_;
    int line_;
};

inline void assay_register_row(const char* folder, const char* test, unsigned long row, const char* file,
                               int line) {
    const std::string name = row != 0 ? "row_" + std::to_string(row) : "table";
    const std::string kept_folder = folder, kept_test = test, kept_file = file;
    /* As a plain Test, it can share a suite with the user's own TESTs. */
    testing::RegisterTest(test, name.c_str(), nullptr, nullptr, file, line, [=]() -> testing::Test* {
        return new assay_row(kept_folder, kept_test, row, kept_file, line);
    });
}

}  // namespace assay_own

/* What the runtime's `main` does in a program that has none of its own. */
extern "C" __attribute__((weak)) int assay_google_main(int count, char** words) {
    testing::InitGoogleTest(&count, words);
    return RUN_ALL_TESTS();
}

#define ASSAY_GOOGLE_TESTS(folder)                           \
    static const bool assay_has_rows __attribute__((used)) = \
        (assay_list_rows(folder, ::assay_own::assay_register_row), true)
