#include "search/substitution.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "support/text.h"

namespace assay {
namespace {

constexpr std::size_t most_places = 8;

bool fits(Integer number, std::size_t width) {
    return number >= -(Integer{1} << ((8 * width) - 1)) && number < Integer{1} << (8 * width);
}

void add_words(const Slot& slot, const std::string& bytes, Integer seen, Integer wanted,
               std::vector<Change>& changes) {
    std::size_t widths_tried = 0;
    for (const std::size_t width : {1UL, 2UL, 3UL, 4UL, 8UL}) {
        if (!fits(seen, width) || !fits(wanted, width)) continue;
        std::string word(width, '\0');
        for (std::size_t index = 0; index < width; ++index)
            word[index] = static_cast<char>(seen >> (8 * index));
        for (const Dial::Kind order : {Dial::Kind::LittleEndian, Dial::Kind::BigEndian}) {
            std::size_t places = 0;
            for (std::size_t at = bytes.find(word); at != std::string::npos && places++ < most_places;
                 at = bytes.find(word, at + 1)) {
                changes.emplace_back(Turn{{slot, order, at, width}, static_cast<long double>(wanted)});
            }
            if (width == 1) break;
            std::ranges::reverse(word);
        }
        if (width == 1 && seen == 0 && slot.shape->form == Form::Text) {
            changes.emplace_back(
                Splice{slot.path, bytes.size(), 0, std::string(1, static_cast<char>(wanted))});
        }
        // A word that is found at all is found at its narrowest width too.
        if (++widths_tried == (width == 1 ? 1 : 2) && !changes.empty()) break;
    }
}

void add_decimal(const Slot& slot, const std::string& bytes, Integer seen, Integer wanted,
                 std::vector<Change>& changes) {
    const fmt::format_int digits(static_cast<std::int64_t>(seen));
    const std::size_t at = bytes.find(digits.c_str());
    if (at != std::string::npos)
        changes.emplace_back(Splice{slot.path, at, digits.size(), fmt::to_string(wanted)});
}

/// A check that is written as text mostly comes last, and keeps its width by leading zeros.
void add_padded(const Slot& slot, const std::string& bytes, const std::string& seen, std::string wanted,
                std::vector<Change>& changes) {
    std::size_t at = bytes.rfind(seen);
    if (at == std::string::npos) return;
    std::size_t width = seen.size();
    for (; width < wanted.size() && at > 0 && bytes[at - 1] == '0'; --at) ++width;
    if (wanted.size() < width) wanted.insert(0, width - wanted.size(), '0');
    changes.emplace_back(Splice{slot.path, at, width, std::move(wanted)});
}

void add_numerals(const Slot& slot, const std::string& bytes, Integer seen, Integer wanted,
                  std::vector<Change>& changes) {
    const auto is_hex_digit = [](char byte) { return std::isxdigit(static_cast<unsigned char>(byte)) != 0; };
    if (seen < 0 || wanted < 0 || std::ranges::search_n(bytes, 2, true, {}, is_hex_digit).empty()) return;
    const auto from = static_cast<std::uint64_t>(seen);
    const auto to = static_cast<std::uint64_t>(wanted);
    add_padded(slot, bytes, fmt::format("{:02}", from), fmt::to_string(to), changes);
    add_padded(slot, bytes, fmt::format("{:02X}", from), fmt::format("{:X}", to), changes);
    add_padded(slot, bytes, fmt::format("{:02x}", from), fmt::format("{:x}", to), changes);
}

void add_numbers(const Site& site, long double seen, long double wanted, const std::vector<Slot>& slots,
                 const Value& point, std::vector<Change>& changes) {
    const bool is_whole = std::abs(seen) < 2e19L && std::abs(wanted) < 2e19L && seen == std::floor(seen);
    const Integer whole_seen = is_whole ? static_cast<Integer>(seen) : 0;
    const long double rounded = wanted < seen ? std::floor(wanted) : std::ceil(wanted);
    const Integer whole_wanted = is_whole ? static_cast<Integer>(rounded) : 0;
    for (const Slot& slot : slots) {
        const Value* value = slot.path.in(point);
        const Shape& shape = *slot.shape;
        if (value == nullptr) continue;
        if (shape.is_real() && value->real == seen) changes.emplace_back(Turn{{slot}, wanted});
        if (!is_whole) continue;
        if (shape.type->is_integral() && shape.range.wrap(whole_seen) == value->integer &&
            (shape.range.bits >= 32 || value->integer == whole_seen || shape.range.bits == 8)) {
            changes.emplace_back(Turn{{slot}, static_cast<long double>(shape.range.wrap(whole_wanted))});
        }
        if (shape.is_resizable() && value->is_block() && !value->is(ValueKind::Steps) && !shape.is_measured &&
            Integer{count_of(*value)} == whole_seen && wanted <= longest_block) {
            changes.emplace_back(Turn{{slot, Dial::Kind::Count}, wanted});
        }
        if (!value->is(ValueKind::Bytes)) continue;
        if (site.operands != Operands::Real) add_words(slot, value->bytes, whole_seen, whole_wanted, changes);
        add_decimal(slot, value->bytes, whole_seen, whole_wanted, changes);
        if (tests_equality(site)) add_numerals(slot, value->bytes, whole_seen, whole_wanted, changes);
    }
}

void add_texts(const std::string& seen, const std::string& wanted, const std::vector<Slot>& slots,
               const Value& point, std::vector<Change>& changes) {
    for (const Slot& slot : slots) {
        const Value* value = slot.path.in(point);
        if (value == nullptr || !value->is(ValueKind::Bytes)) continue;
        const std::string& bytes = value->bytes;
        if (seen.empty() || seen == std::string_view("\0", 1)) {
            changes.emplace_back(Splice{
                slot.path,
                slot.shape->form == Form::Array ? std::min(bytes.size(), bytes.find('\0')) : bytes.size(), 0,
                wanted});
            continue;
        }
        // The code may have changed the case of a copy.
        const bool is_exact = bytes.contains(seen);
        const std::string text = is_exact ? bytes : lower_case(bytes);
        const std::string needle = is_exact ? seen : lower_case(seen);
        std::size_t places = 0;
        for (std::size_t at = text.find(needle); at != std::string::npos && places++ < most_places;
             at = text.find(needle, at + 1)) {
            changes.emplace_back(Splice{slot.path, at, seen.size(), wanted});
        }
    }
}

}  // namespace

void apply_change(const Change& change, Value& point) {
    if (const auto* turn = std::get_if<Turn>(&change)) return turn->dial.set(point, turn->number);
    if (const auto* toggle = std::get_if<Toggle>(&change)) {
        Value* pointer = toggle->slot.path.in(point);
        if (pointer != nullptr)
            *pointer =
                pointer->is_block() ? Value{} : typical_value(*toggle->slot.shape, toggle->slot.ordinal);
        return;
    }
    const auto& splice = std::get<Splice>(change);
    Value* value = splice.path.in(point);
    if (value != nullptr && value->is(ValueKind::Bytes) && splice.offset <= value->bytes.size()) {
        value->bytes.replace(splice.offset, splice.erased, splice.inserted);
    }
}

std::optional<Dial> dial_of(const Change& change) {
    if (const auto* turn = std::get_if<Turn>(&change)) return turn->dial;
    const auto* splice = std::get_if<Splice>(&change);
    if (splice == nullptr) return std::nullopt;
    return Dial{{.path = splice->path}, Dial::Kind::BigEndian, splice->offset, splice->inserted.size()};
}

bool overlaps_any(const Dial& dial, const std::vector<Dial>& others) {
    return std::ranges::any_of(others, [&](const Dial& other) { return other.overlaps(dial); });
}

void add_substitutions(const Site& site, const Distance& distance, const std::vector<Slot>& slots,
                       const Value& point, std::vector<Change>& changes) {
    if (site.operands == Operands::Pointer) return;
    add_numbers(site, distance.left, distance.right + distance.margin, slots, point, changes);
    if (site.kind != SiteKind::Switch && distance.right != 0) {
        add_numbers(site, distance.right, distance.left - distance.margin, slots, point, changes);
    }
}

void add_substitutions(const TextEvent& event, std::size_t pick, const std::vector<Slot>& slots,
                       const Value& point, std::vector<Change>& changes) {
    if (event.is_choice) {
        if (!event.right.empty())
            add_texts(event.left, event.right.substr(pick % event.right.size(), 1), slots, point, changes);
        return;
    }
    add_texts(event.left, event.right, slots, point, changes);
    add_texts(event.right, event.left, slots, point, changes);
}

}  // namespace assay
