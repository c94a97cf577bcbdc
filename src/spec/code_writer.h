#pragma once

#include <map>
#include <set>
#include <string>

#include "spec/driver.h"

namespace assay {

/// Joins generated code and the user's, so that the compiler's messages point into the spec.
class CodeWriter {
public:
    explicit CodeWriter(const DriverInputs& inputs) : inputs_(inputs) {}

    void add(std::string_view generated) { text_ += generated; }
    /// What follows is put down to this line.
    void move_to(const Place& place);
    /// After an `#include`, the next line has to name its file again.
    void forget_file() { file_.clear(); }
    /// Gives the indexes of the stubbed functions that `CALLS(name)` may name here.
    void allow_counts(std::map<std::string, std::size_t> functions) { counted_ = std::move(functions); }
    Result<> add(const Code& code);
    /// The user's expression, in parentheses.
    Result<std::string> expression(const Phrase& phrase);

    /// The standard headers that the user's code so far seems to need.
    std::string needed_headers() const;
    std::string take() { return std::exchange(text_, {}); }

private:
    Result<std::string> with_counts(const Phrase& phrase);

    const DriverInputs& inputs_;
    std::string text_;
    std::string file_;
    std::set<std::string, std::less<>> words_;
    std::map<std::string, std::size_t> counted_;
};

/// Writes the function for one test, and lists what it verifies.
Result<std::vector<Claim>> write_test(CodeWriter& writer, const Test& test, std::size_t index,
                                      const std::string& preparation, const fs::path& refinement,
                                      Language language);

}  // namespace assay
