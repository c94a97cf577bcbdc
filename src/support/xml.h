#pragma once

#include <pugixml.hpp>

#include "support/diagnostic.h"

namespace assay {

/// Gives the root element. Bytes are taken as they are, and nothing that a DOCTYPE names is fetched.
Result<pugi::xml_node> parse_xml(pugi::xml_document& document, const std::string& file,
                                 std::string_view text);

/// Finds what `parse_xml` lets pass: a bare & or <, an unknown entity, and an attribute that is given twice.
Result<> check_xml_closely(const std::string& file, std::string_view text);

}  // namespace assay
