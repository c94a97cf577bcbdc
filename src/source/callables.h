#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "source/parse.h"
#include "source/rewriter.h"

namespace assay {

/// A function as one translation unit knows it: what it takes to stand in for it.
struct Callable {
    struct Parameter {
        std::string name;
        std::string type;          ///< Valid at the level of the file.
        std::string written_type;  ///< With typedef names.
        std::string passed_type;   ///< Differs from `type` only in a definition in the old style.
        unsigned place_for_name = 0;
    };

    struct Reference {
        unsigned begin = 0;
        unsigned end = 0;
        bool is_call = false;
    };

    std::string name;  ///< Qualified.
    std::string symbol;
    std::string result;
    std::vector<Parameter> parameters;  ///< Those of its definition, if it has one.
    bool has_prototype = true;
    bool is_variadic = false;
    bool is_from_system = false;
    /// Default arguments, an operator or an unresolved overload make its name matter to its callers.
    bool needs_its_name = false;
    bool is_noexcept = false;
    bool is_const = false;
    bool is_static_member = false;
    std::string class_name;        ///< Empty unless it is a member.
    unsigned class_end = 0;        ///< The offset of the closing brace of that class.
    std::string obstacle;          ///< Why nothing can stand in for it.
    std::optional<unsigned> body;  ///< The offset after its opening brace.
    std::vector<Stretch> heads;    ///< Of its declarations outside the system's headers, without the body.
    std::vector<Reference> references;  ///< Outside the system's headers.
};

/// The functions with one of these unqualified names. Only references in `sources` count.
std::vector<Callable> find_callables(const Parse& parse, const std::set<std::string>& names,
                                     const std::vector<Stretch>& sources);

/// The names of all variables with external linkage.
std::set<std::string> external_variables(const Parse& parse);

}  // namespace assay
