#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/text.h"
#include "web/web.h"

// A file of hand-written tests. The language is described in docs/specs.md.
namespace assay {

/// A piece of the user's text, and where it starts.
struct Phrase {
    std::string text;
    Place place;
};

using Code = std::vector<Phrase>;

struct Declaration {
    std::string name;
    Code code;
};

struct Check {
    enum class Form : std::uint8_t { Truth, Value, Exact, Text, Unknown, Removed };

    Form form = Form::Truth;
    Phrase expression;
    Phrase expected;                ///< Code; for Text the bytes; for Unknown the `?`.
    std::size_t earlier_marks = 0;  ///< Unknown: the question marks before its own on that line.
};

struct Stub {
    Phrase target;  ///< A name, or a declaration.
    Code body;      ///< Empty if it only counts calls.
    bool is_removed = false;
};

/// How EXECUTE is to end.
struct Expectation {
    enum class Form : std::uint8_t { Exit, Abort, Throw, Return, Break, Continue, Goto, FallThrough };

    Form form = Form::FallThrough;
    Place place;
    std::optional<Phrase> detail;  ///< The status, type, value or label.
};

struct Refinement {
    Place place;
    std::string name;                ///< Empty for the code of the test's own section.
    std::optional<Phrase> selector;  ///< What to switch on, if the refinement is a list of cases.
};

struct Test {
    std::string name;
    Place place;
    std::string purpose;
    std::vector<Stub> stubs;
    std::vector<Declaration> declarations;
    Code assignment;
    Code after_assignment;  ///< Shell.
    Code execution;
    std::optional<Refinement> refinement;
    std::optional<Expectation> expectation;
    Code after_execution;  ///< Shell.
    std::vector<Check> checks;
    Code cleanup;
    std::array<std::optional<Phrase>, 3> streams;  ///< By descriptor.

    /// Whether EXECUTE is to exit or abort, which the runtime catches by a jump.
    bool expects_process_end() const {
        return expectation && (expectation->form == Expectation::Form::Exit ||
                               expectation->form == Expectation::Form::Abort);
    }
};

enum class Scope : std::uint8_t { Unstated, Unit, Integration };

struct Spec {
    fs::path path;
    std::optional<Web> web;
    std::optional<Phrase> title;
    std::optional<Phrase> driver_name;
    bool uses_mfc = false;
    std::string delta = "0.001";
    Scope scope = Scope::Unstated;
    std::vector<Phrase> sources;
    std::vector<Phrase> links;
    std::vector<Phrase> headers;
    Code globals;
    std::vector<Stub> stubs;
    std::vector<Test> tests;  ///< With all that they inherit.
};

/// A `.tst` file, or a web with its change file.
Result<Spec> read_spec(const fs::path& path, const std::optional<fs::path>& changes = {});

/// `own`, completed from the test that it is LIKE.
Result<Test> inherit(const Test& parent, Test own);

/// Equal for targets and expressions that differ only in blanks.
std::string without_blanks(std::string_view code);

/// Whether the name is that of a web.
bool is_web(const fs::path& path);

}  // namespace assay
