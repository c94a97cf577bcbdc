// Turning the size of a block fills it with letters, which a record of digits does not accept. Repeating or
// dropping some of what it holds keeps its syntax.

#include <algorithm>
#include <cmath>

#include "search/solver.h"

namespace assay {
namespace {

/// Repeats the `unit` bytes before `end`, or with a negative count drops as many such runs.
std::optional<Change> repetition(const Path& path, const std::string& bytes, std::size_t end,
                                 std::size_t unit, Integer count) {
    const Integer size = magnitude_of(count) * unit;
    if (count == 0 || size > (count < 0 ? end : longest_block)) return std::nullopt;
    const auto changed = static_cast<std::size_t>(size);
    if (count < 0) return Splice{path, end - changed, changed, ""};
    std::string added;
    while (added.size() < changed) added.append(bytes, end - unit, unit);
    return Splice{path, end, 0, added};
}

}  // namespace

bool Solver::solve_by_length(Position& position, Target target, const std::vector<Slot>& slots) {
    constexpr std::size_t longest_unit = 4;
    constexpr std::size_t longest_trailer = 4;
    if (!compares_integers(target.site()) || std::abs(position.gap()) > longest_block) return false;
    std::vector<Slot> blocks = slots;
    std::erase_if(blocks, [&](const Slot& slot) {
        const Value* value = slot.path.in(position.point);
        return !slot.shape->is_block() || slot.shape->is_output_buffer() || value->bytes.empty() ||
               is_frozen({slot, Dial::Kind::Count});
    });
    if (blocks.empty()) return false;
    const Path path = random_.among(blocks).path;
    const std::string bytes = path.in(position.point)->bytes;
    const std::size_t end = bytes.size() - std::min(bytes.size(), random_.below(longest_trailer + 1));
    for (std::size_t unit = 1; unit <= std::min(end, longest_unit) && has_budget(); ++unit) {
        const auto rise_at = [&](Integer count) -> Integer {
            const Position next =
                step(position, *repetition(path, bytes, end, unit, count), target, Repair::None);
            return next.event ? next.distance.whole_gap() - position.distance.whole_gap() : 0;
        };
        const StraightLine line{.slope = rise_at(1)};
        // Only a count moves this little, and evenly.
        if (line.slope == 0 || magnitude_of(line.slope) > 8 || rise_at(2) != 2 * line.slope) continue;
        return std::ranges::any_of(line.counts_to_close(position.distance.whole_gap()), [&](Integer count) {
            const std::optional<Change> change = repetition(path, bytes, end, unit, count);
            return change && try_changes(position, std::span(&*change, 1), target);
        });
    }
    return false;
}

}  // namespace assay
