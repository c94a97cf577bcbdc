#include <nlohmann/json.hpp>

#include "model/json.h"

namespace assay {

// simdjson reads fast but cannot say where it failed, so a file that it refused is read again here.
std::optional<Diagnostic> json_syntax_error(const std::string& file, std::string_view text) {
    if (const std::size_t conflict = text.find("\n<<<<<<< "); conflict != std::string::npos) {
        return error_at(file, text, conflict + 1, "this is an unresolved merge conflict");
    }
    try {
        const auto discard = [](int, nlohmann::json::parse_event_t, nlohmann::json&) { return false; };
        std::ignore = nlohmann::json::parse(text, discard);
    } catch (const nlohmann::json::parse_error& error) {
        std::string cause = error.what();
        cause = cause.substr(cause.find(": ") + 2);
        return error_at(file, text, error.byte - 1, cause.substr(0, cause.find("; last read")));
    } catch (const nlohmann::json::exception& error) {
        return Diagnostic{.message = error.what(), .place = {file}};
    }
    return std::nullopt;
}

}  // namespace assay
