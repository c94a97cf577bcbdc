// A gap such as `(a * x + b) % m - r` leaves a straight line only by multiples of m, so a few samples give
// both a and m. Wrapping arithmetic is the case in which m is a power of two.

#include <algorithm>

#include "search/solver.h"

namespace assay {
namespace {

/// Whether so many strides are no more than any unknown spans.
bool is_within_reach(Integer count, Integer stride) {
    return magnitude_of(count) <= (Integer{1} << 64) / stride;
}

}  // namespace

bool Solver::solve_by_congruence(Position& position, Target target, const Unknowns& unknowns) {
    constexpr std::size_t most_unknowns = 4;
    for (const Unknown& unknown : std::span(unknowns).first(std::min(unknowns.size(), most_unknowns))) {
        const Integer stride = unknown.is_number() ? stride_past_guards(position, target, unknown) : 1;
        const std::optional<StraightLine> line = fit_line(position, target, unknown, stride, Repair::Checks);
        if (!line) continue;
        for (const Integer count : line->counts_to_close(position.distance.whole_gap())) {
            if (!is_within_reach(count, stride)) continue;
            Position next = shift(position, unknown, count * stride, target, Repair::Checks);
            if (!next.is_met) continue;
            if (stride == 1) remedies_[target.goal].rule = Rule{{unknown}, *line};
            position = std::move(next);
            return true;
        }
    }
    return false;
}

/// The least step that keeps the remainders which earlier decisions ask for.
Integer Solver::stride_past_guards(const Position& position, Target target, const Unknown& unknown) {
    constexpr unsigned most_remainders = 6;
    const Integer direction = unknown.get(position.point) > unknown.highest() / 2 ? -1 : 1;
    Integer stride = 1;
    for (unsigned count = 0; count < most_remainders; ++count) {
        const Position next = shift(position, unknown, direction * stride, target, Repair::None);
        if (next.event) break;
        const std::optional<Target> guard = last_broken_guard(position, next);
        if (!guard || !tests_equality(guard->site())) break;
        Position at_guard = position;
        assess(at_guard, *guard);
        const std::optional<StraightLine> line = fit_line(at_guard, *guard, unknown, stride, Repair::None);
        if (!line || line->modulus == 0) break;
        const Integer period = line->modulus / common_divisor(line->slope, line->modulus);
        if (period > unknown.highest() / 2 / stride) break;
        stride *= period;
    }
    return stride;
}

std::optional<StraightLine> Solver::fit_line(const Position& position, Target target, const Unknown& unknown,
                                             Integer stride, Repair repair) {
    constexpr unsigned most_samples = 20;
    constexpr Integer farthest = Integer{1} << 61;  // Times a slope, it fits an Integer.
    struct Sample {
        Integer count = 0;
        Integer rise = 0;
    };
    const auto sample_at = [&](Integer count) -> std::optional<Sample> {
        if (count > farthest || !is_within_reach(count, stride)) return std::nullopt;
        for (const Integer signed_count : {count, -count}) {
            const Position next = shift(position, unknown, signed_count * stride, target, repair);
            if (next.event)
                return Sample{signed_count, next.distance.whole_gap() - position.distance.whole_gap()};
        }
        return std::nullopt;
    };
    const std::optional<Sample> first = sample_at(1);
    if (!first || first->rise == 0) return std::nullopt;

    StraightLine line{.slope = first->rise * first->count};
    Integer widest_rise = magnitude_of(first->rise);
    Integer reach = 1;
    unsigned confirmations = 0;
    // Samples go ever further out until the gap wraps, and draw back where they miss the site.
    for (unsigned count = 0, misses = 0; count < most_samples && misses < 3 && confirmations < 2; ++count) {
        const Integer growth = misses == 0 ? random_.between(8, 40) : 2;
        const Integer distance = (reach * growth) + (random_.bits() % (reach + 1));
        const std::optional<Sample> sample = sample_at(distance);
        if (!sample) {
            if (++misses == 2) reach = std::max<Integer>(reach / 4, 1);
            continue;
        }
        const Integer modulus = common_divisor(line.modulus, sample->rise - (line.slope * sample->count));
        widest_rise = std::max(widest_rise, magnitude_of(sample->rise));
        // Two remainders differ by less than their modulus.
        if (modulus != 0 && modulus <= widest_rise) return std::nullopt;
        confirmations += modulus != 0 && modulus == line.modulus ? 1 : 0;
        line.modulus = modulus;
        if (modulus == 0 || distance < 1000) reach = distance;
    }
    return line.modulus <= Integer{1} << 64 ? std::optional(line) : std::nullopt;
}

}  // namespace assay
