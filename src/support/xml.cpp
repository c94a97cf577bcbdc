#include "support/xml.h"

#include "support/text.h"

namespace assay {

Result<pugi::xml_node> parse_xml(pugi::xml_document& document, const std::string& file,
                                 std::string_view text) {
    // As a fragment, text beside the root is kept, and so can be refused.
    const pugi::xml_parse_result parsed = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_fragment, pugi::encoding_utf8);
    const auto refuse = [&](std::ptrdiff_t offset, std::string_view cause) {
        const auto place =
            std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)), text.size());
        return std::unexpected(error_at(file, text, place, "malformed XML: " + std::string(cause)));
    };
    if (!parsed) return refuse(parsed.offset, lower_case(parsed.description()));
    const pugi::xml_node root = document.document_element();
    if (root.empty()) return refuse(0, "there is no element");
    for (const pugi::xml_node node : document.children()) {
        if (node != root) return refuse(node.offset_debug(), "this stands outside the root element");
    }
    return root;
}

}  // namespace assay
