#pragma once

#include <memory>

#include "build/settings.h"
#include "suite/outputs.h"

namespace re2 {
class RE2;
}

namespace assay {

/// The one comparison of a suite's outputs, for `run`, `learn` and `matrix`.
class Comparer {
public:
    /// Fails on a scrubber that is no regular expression.
    static Result<Comparer> create(const SuiteSettings& settings);

    bool are_same(const Outputs& expected, const Outputs& actual) const;
    /// A line each; empty if they are the same.
    Strings differences(const Outputs& expected, const Outputs& actual) const;

private:
    /// Gives a heading, and the two texts if there are two.
    using Report =
        std::function<void(const std::string& heading, std::string_view expected, std::string_view actual)>;

    void compare(const Outputs& expected, const Outputs& actual, const Report& report) const;
    std::string scrubbed(std::string text) const;

    std::vector<std::shared_ptr<const re2::RE2>> scrubbers_;
    Strings ignored_;
};

}  // namespace assay
