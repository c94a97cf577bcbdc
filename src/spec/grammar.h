#pragma once

#include "spec/scanner.h"

// The parts of the grammar that a file and a test share.
namespace assay {

constexpr std::string_view file_keywords =
    "TESTING SETTINGS SETTING CREATE INCLUDE HEADER CHECK_DELTA GLOBAL GLOBALS SOURCE LINK UNIT-TEST "
    "INTEGRATION-TEST STUB TEST TESTCASE";
constexpr std::string_view test_keywords =
    "SPEC STUB DECLARE ASSIGN ONASSIGN DO EXECUTE EXPECT ONEXECUTE CHECK CLEANUP IO END";

/// One or more strings or blocks.
Result<Code> parse_code(Scanner& scanner, bool is_shell = false);

/// After `STUB`.
Result<Stub> parse_stub(Scanner& scanner);

/// From after the colon to after `END`.
Result<> parse_test_body(Scanner& scanner, Test& test);

/// An error at the next word, with a suggestion if it is close to one of `keywords`.
std::unexpected<Diagnostic> expected_one_of(Scanner& scanner, std::string_view keywords,
                                            std::string_view what);

}  // namespace assay
