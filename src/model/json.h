#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/value.h"
#include "support/diagnostic.h"

// The stored form of a value as JSON, described in docs/tables.md.
namespace assay {

constexpr std::size_t deepest_json = 200;

/// One line. Equal values give equal text.
std::string to_json(const Value& value);

/// A JSON string. A byte that is not part of valid UTF-8 is written as the text `\xNN`.
std::string json_string(std::string_view text);

Result<Value> parse_value(std::string_view json);

/// Fails unless the first line of a file of JSON lines names this format and version. `kind` is what people
/// call it.
Result<> check_heading(const Result<Value>& heading, std::string_view format, int version,
                       std::string_view kind, const std::string& file);

/// The place and cause of the first syntax error in a file that failed to parse.
std::optional<Diagnostic> json_syntax_error(const std::string& file, std::string_view text);

}  // namespace assay
