#pragma once

#include <string>
#include <variant>
#include <vector>

#include "search/distance.h"
#include "search/slot.h"

// What the code compares is often a part of the input as it stands. Then the other operand can be put there.
namespace assay {

struct Turn {
    Dial dial;
    long double number = 0;
};

struct Splice {
    Path path;
    std::size_t offset = 0;
    std::size_t erased = 0;
    std::string inserted;
};

/// Makes a pointer null, or a null pointer point at something.
struct Toggle {
    Slot slot;
};

using Change = std::variant<Turn, Splice, Toggle>;

void apply_change(const Change& change, Value& point);

/// The part of the input that a change writes, good only for asking what it overlaps. A Toggle has none.
std::optional<Dial> dial_of(const Change& change);
bool overlaps_any(const Dial& dial, const std::vector<Dial>& others);

/// Adds the changes that could close the distance.
void add_substitutions(const Site& site, const Distance& distance, const std::vector<Slot>& slots,
                       const Value& point, std::vector<Change>& changes);

/// Adds the changes that could make the texts match. Of a choice of bytes, `pick` selects one.
void add_substitutions(const TextEvent& event, std::size_t pick, const std::vector<Slot>& slots,
                       const Value& point, std::vector<Change>& changes);

}  // namespace assay
