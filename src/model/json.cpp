#include "model/json.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>

#include "support/text.h"

namespace assay {
namespace {

constexpr std::string_view bytes_key = "$bytes";
constexpr std::string_view hex_key = "$hex";
constexpr std::string_view size_key = "$size";
constexpr Integer largest_block = Integer{64} << 20;

bool is_readable(std::string_view bytes) {
    // One zero is the end of a string inside a larger buffer.
    const auto is_control = [](unsigned char byte) {
        return (byte != 0 && byte < ' ' && std::isspace(byte) == 0) || byte == 127;
    };
    return std::ranges::none_of(bytes, is_control) && std::ranges::count(bytes, '\0') <= 1 &&
           simdjson::validate_utf8(bytes);
}

void write_bytes(const Value& value, std::string& out) {
    const bool readable = is_readable(value.bytes);
    if (readable && value.is_text()) {
        out += json_string(value.bytes);
        return;
    }
    if (readable) {
        out += fmt::format(R"({{"{}": {})", bytes_key, json_string(value.bytes));
    } else {
        const std::vector<unsigned char> codes(value.bytes.begin(), value.bytes.end());
        out += fmt::format(R"({{"{}": "{:02x}")", hex_key, fmt::join(codes, " "));
    }
    if (value.padding != 0) out += fmt::format(R"(, "{}": {})", size_key, value.element_count());
    out += '}';
}

void write(const Value& value, std::string& out) {
    switch (value.kind) {
    case ValueKind::Bool: out += value.integer != 0 ? "true" : "false"; break;
    case ValueKind::Integer: out += fmt::to_string(value.integer); break;
    case ValueKind::Real: {
        const std::string digits = fmt::to_string(static_cast<double>(value.real));
        out += digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
        break;
    }
    case ValueKind::Bytes: write_bytes(value, out); break;
    case ValueKind::List:
    case ValueKind::Record:
        out += value.is(ValueKind::List) ? '[' : '{';
        for (std::size_t index = 0; index < value.items.size(); ++index) {
            if (index != 0) out += ", ";
            if (value.is(ValueKind::Record)) out.append(json_string(value.names[index])).append(": ");
            write(value.items[index], out);
        }
        out += value.is(ValueKind::List) ? ']' : '}';
        break;
    default: out += "null";
    }
}

Result<std::string> decode_hex(std::string_view text) {
    const std::string digits = replace_all(text, " ", "");
    std::string bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        unsigned char byte = 0;
        const char* pair = &digits[at];
        if (at + 1 == digits.size() || std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
            return fail("\"$hex\" needs pairs of hexadecimal digits");
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

Result<Value> decode_bytes(const Value& record) {
    const Value* hex = record.find(hex_key);
    const Value* content = hex != nullptr ? hex : record.find(bytes_key);
    const Value* size = record.find(size_key);
    if (!content->is(ValueKind::Bytes) || record.items.size() != (size != nullptr ? 2U : 1U)) {
        return fail(R"(a block of bytes is one string, "$bytes" or "$hex", and perhaps a "$size")");
    }
    const std::string bytes = hex != nullptr ? TRY(decode_hex(hex->bytes))
                                             : content->bytes + std::string(content->padding - 1, '\0');
    if (size == nullptr) return Value::of_bytes(bytes);
    if (!size->is(ValueKind::Integer) || size->integer < Integer{bytes.size()} ||
        size->integer > largest_block) {
        return fail("\"$size\" must be a whole number between the length of the bytes and 64 MiB");
    }
    return Value::of_bytes(bytes, static_cast<std::size_t>(size->integer) - bytes.size());
}

Result<Value> convert(simdjson::dom::element element);

Result<Value> convert_object(simdjson::dom::object object) {
    Value record = Value::record();
    record.items.reserve(object.size());
    record.names.reserve(object.size());
    for (const auto [key, item] : object) {
        if (record.find(key) != nullptr) return fail(json_string(key) + " is given twice");
        record.add(key, TRY(convert(item)));
    }
    if (record.find(bytes_key) != nullptr || record.find(hex_key) != nullptr) return decode_bytes(record);
    return record;
}

Result<Value> convert(simdjson::dom::element element) {
    using Kind = simdjson::dom::element_type;
    switch (element.type()) {
    case Kind::BOOL: return Value::of_bool(element.get_bool().value_unsafe());
    case Kind::INT64: return Value::of_integer(element.get_int64().value_unsafe());
    case Kind::UINT64: return Value::of_integer(element.get_uint64().value_unsafe());
    case Kind::DOUBLE: return Value::of_real(element.get_double().value_unsafe());
    case Kind::STRING: return Value::of_text(element.get_string().value_unsafe());
    case Kind::OBJECT: return convert_object(element.get_object().value_unsafe());
    case Kind::ARRAY: {
        Value list = Value::list();
        const simdjson::dom::array array = element.get_array().value_unsafe();
        for (const simdjson::dom::element item : array) list.items.push_back(TRY(convert(item)));
        return list;
    }
    default: return Value{};
    }
}

}  // namespace

std::string to_json(const Value& value) {
    std::string out;
    write(value, out);
    return out;
}

std::string json_string(std::string_view text) {
    const bool is_valid = simdjson::validate_utf8(text);
    std::string out = "\"";
    for (const char byte : text) {
        const auto code = static_cast<unsigned char>(byte);
        if (code >= ' ' && byte != '"' && byte != '\\' && (is_valid || code < 128)) {
            out += byte;
        } else if (const std::size_t at = std::string_view("\"\\\n\t\r").find(byte);
                   at != std::string::npos) {
            out += {'\\', "\"\\ntr"[at]};
        } else {
            out += code < ' ' ? fmt::format("\\u{:04x}", code) : fmt::format("\\\\x{:02x}", code);
        }
    }
    return out += '"';
}

Result<Value> parse_value(std::string_view json) {
    thread_local simdjson::dom::parser parser;
    simdjson::dom::element root;
    simdjson::error_code error = simdjson::SUCCESS;
    if (parser.max_depth() != deepest_json) error = parser.allocate(json.size(), deepest_json);
    if (error == simdjson::SUCCESS) error = parser.parse(json.data(), json.size()).get(root);
    if (error == simdjson::DEPTH_ERROR)
        return fail(fmt::format("values nest deeper than the limit of {}", deepest_json));
    if (error != simdjson::SUCCESS) return fail(simdjson::error_message(error));
    return convert(root);
}

Result<> check_heading(const Result<Value>& heading, std::string_view format, int version,
                       std::string_view kind, const std::string& file) {
    const Value* its_format = heading ? heading->find("format") : nullptr;
    const Value* its_version = heading ? heading->find("version") : nullptr;
    if (its_format == nullptr || its_format->bytes != format || its_version == nullptr)
        return fail(fmt::format("this is not {} of Assay's", kind), {file, 1});
    if (its_version->integer == version) return {};
    return fail(
        fmt::format("its version is {}, and this Assay reads version {}", to_json(*its_version), version),
        {file, 1});
}

}  // namespace assay
