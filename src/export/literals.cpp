#include "export/literals.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "model/numbers.h"
#include "support/text.h"

namespace assay {
namespace {

std::string c_real(const Type& type, long double number) {
    std::string_view suffix = type.size == sizeof(float) ? "f" : "";
    if (type.size > sizeof(double)) suffix = "l";
    if (std::isnan(number)) return fmt::format("__builtin_nan{}(\"\")", suffix);
    if (std::isinf(number)) return fmt::format("{}__builtin_inf{}()", number < 0 ? "-" : "", suffix);
    std::string digits = type.size == sizeof(float) ? fmt::to_string(static_cast<float>(number))
                                                    : fmt::to_string(static_cast<double>(number));
    if (type.size > sizeof(double) && std::strtold(digits.c_str(), nullptr) != number)
        digits = fmt::format("{:.21g}", number);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + std::string(suffix);
}

}  // namespace

std::string c_number(const Type& type, const Value& typed) {
    if (type.kind == TypeKind::Real) return c_real(type, typed.real);
    const Integer number = typed.integer;
    if (const Value name = stored_number(type, typed); type.kind == TypeKind::Enum && name.is_text())
        return name.bytes;
    if (number > std::numeric_limits<std::int64_t>::min() &&
        number <= std::numeric_limits<std::int64_t>::max())
        return fmt::to_string(number);
    if (type.size <= sizeof(std::uint64_t))
        return number < 0 ? fmt::format("({} - 1)", number + 1) : fmt::format("{}u", number);
    return fmt::format("({})((unsigned __int128){:#x}u << 64 | {:#x}u)", type.spelling,
                       static_cast<std::uint64_t>(number >> 64), static_cast<std::uint64_t>(number));
}

}  // namespace assay
