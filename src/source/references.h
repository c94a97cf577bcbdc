#pragma once

#include <map>
#include <set>
#include <string>

#include "source/syntax.h"

namespace assay {

/// The functions and file-level variables that a body or an initialiser names.
struct References {
    std::map<std::string, CXCursor> named;
    std::set<std::string> read_only;      ///< Arrays whose elements are only read here.
    std::set<std::string> address_taken;  ///< Functions that are named without being called.
    std::set<std::string> read;           ///< Variables that are used other than by an assignment to them,
    std::set<std::string> written;        ///< and other than for their value.
    std::set<std::string> fields;
    std::set<std::string> literals;
    bool has_statics = false;
    bool reads_errno = false;

    static References in(const Node& node);
};

}  // namespace assay
