#pragma once

#include <map>
#include <set>

#include "support/files.h"
#include "support/text.h"

// Quick looks at the text of a source, for what is not worth parsing it.
namespace assay {

/// What the text seems to define for other sources, without qualifiers. It need not be preprocessed, or
/// compile. This only says where to look.
std::set<std::string> names_seemingly_defined(std::string_view text);

/// The sources, as opposed to headers, that preprocessed text has included.
std::set<fs::path> included_sources(std::string_view preprocessed);

/// For each of the names that a system header is the first to mention: that header, then the system headers
/// through which it was included.
std::map<std::string, std::vector<fs::path>> system_headers_of(std::string_view preprocessed,
                                                               std::set<std::string, std::less<>> names);

/// `name` for `space::name(int)`.
std::string unqualified(std::string_view name);

}  // namespace assay
