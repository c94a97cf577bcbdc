#pragma once

#include <string>
#include <vector>

#include "build/compiler.h"
#include "spec/spec.h"

namespace assay {

/// One thing that a test verifies. The runtime reports it by its index in the test.
struct Claim {
    Place place;
    std::string subject;   ///< An expression, a stream or an action.
    std::string expected;  ///< As written; empty for a condition.
    const Check* check = nullptr;
};

/// A function that some STUB names, however it is spelled there.
struct StubbedFunction {
    Phrase target;
    unsigned usual_choice = 0;  ///< The index in `Driver::bodies` that holds unless a test says otherwise.
};

struct StubBody {
    std::size_t function = 0;
    const Stub* stub = nullptr;
};

struct DriverInputs {
    Language language = Language::Cpp;
    std::string source;  ///< The first SOURCE as `#include` is to name it; empty if there is none.
    std::vector<fs::path> refinements;  ///< For each test that executes one, in order.
    fs::path folder;  ///< Of a standalone driver, which names files relative to it. Empty under `assay run`.
};

/// The C or C++ that the tests of a spec come to.
struct Driver {
    std::string text;
    std::vector<std::vector<Claim>> claims;  ///< For each test.
    std::vector<StubbedFunction> functions;
    std::vector<StubBody> bodies;  ///< The first is none.
};

/// Words in the text of a driver that later steps look for, after preprocessing.
namespace marker {
constexpr std::string_view start_of_sources = "assay_start_of_sources";
constexpr std::string_view end_of_sources = "assay_end_of_sources";
constexpr std::string_view end_of_globals = "assay_end_of_globals";
constexpr std::string_view stub_head = "assay_stub_head";  ///< Followed by the index of the body.
constexpr std::string_view stub_tables = "assay_stub_tables";
constexpr std::string_view result_check = "assay_result_check";
constexpr std::string_view result = "assay_result";
constexpr std::string_view refinement = "assay_refinement_starts";
constexpr std::string_view end_of_refinement = "assay_refinement_ends";
}  // namespace marker

Result<Driver> write_driver(const Spec& spec, const DriverInputs& inputs);

/// The function that runs a test.
std::string function_name(std::size_t test);

}  // namespace assay
