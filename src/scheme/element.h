#pragma once

#include <pugixml.hpp>

#include "scheme/datum.h"

namespace assay::scheme {

struct XmlDocument : Object {
    pugi::xml_document tree;
    std::size_t bytes = 0;

    std::size_t extra_bytes() const override { return bytes; }
};

struct Element : Object {
    static constexpr Kind kind = Kind::Element;
    XmlDocument* document = nullptr;
    pugi::xml_node node;

    void list_parts(Objects& parts) const override { parts.push_back(document); }
};

}  // namespace assay::scheme
