#pragma once

#include <optional>
#include <string>

#include "support/text.h"

namespace assay {

/// What follows STUB: a name, or a declaration such as `int A::f(int n) const`.
struct StubTarget {
    struct Parameter {
        std::string type;  ///< As written.
        std::string name;
    };

    std::string name;  ///< Qualified as far as it was written, without blanks.
    std::string result;
    std::optional<std::vector<Parameter>> parameters;
    bool is_variadic = false;
    bool is_const = false;

    static StubTarget parse(std::string_view text);
    /// Such as `A::f(int)const`.
    std::string key() const;
};

}  // namespace assay
