#include "support/xml.h"

#include <re2/re2.h>

#include <set>

#include "support/text.h"

namespace assay {

Result<pugi::xml_node> parse_xml(pugi::xml_document& document, const std::string& file,
                                 std::string_view text) {
    // As a fragment, text beside the root is kept, and so can be refused.
    const pugi::xml_parse_result parsed = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata,
        pugi::encoding_utf8);
    const auto refuse = [&](std::ptrdiff_t offset, std::string_view cause) {
        const auto place =
            std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)), text.size());
        return std::unexpected(error_at(file, text, place, "malformed XML: " + std::string(cause)));
    };
    if (!parsed) return refuse(parsed.offset, lower_case(parsed.description()));
    const pugi::xml_node root = document.document_element();
    if (root.empty()) return refuse(0, "there is no element");
    for (const pugi::xml_node node : document.children()) {
        if (node != root && (node.type() == pugi::node_element || !trimmed(node.value()).empty()))
            return refuse(node.offset_debug(), "this stands outside the root element");
    }
    return root;
}

Result<> check_xml_closely(const std::string& file, std::string_view text) {
    static const RE2 plain(R"((?:[^&<]|&(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)*)", RE2::Latin1);
    static const RE2 with_own_entities(R"((?:[^&<]|&#?[\w.:-]+;)*)", RE2::Latin1);
    const RE2& allowed = text.contains("<!DOCTYPE") ? with_own_entities : plain;
    pugi::xml_document raw;
    raw.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);
    std::string cause;
    const pugi::xml_node flawed = raw.find_node([&](pugi::xml_node node) {
        bool is_escaped = RE2::FullMatch(node.value(), allowed);
        std::set<std::string_view> names;
        for (const pugi::xml_attribute attribute : node.attributes()) {
            is_escaped = is_escaped && RE2::FullMatch(attribute.value(), allowed);
            if (!names.insert(attribute.name()).second) cause = "an attribute is given twice";
        }
        if (!is_escaped) cause = "there is a bare & or < here; write &amp; or &lt;";
        return !cause.empty();
    });
    if (flawed.empty()) return {};
    return std::unexpected(
        error_at(file, text, static_cast<std::size_t>(std::max<std::ptrdiff_t>(flawed.offset_debug(), 0)),
                 "malformed XML: " + cause));
}

}  // namespace assay
