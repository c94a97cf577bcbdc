#include "search/shrinker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace assay {
namespace {

class Shrinker {
public:
    Shrinker(const InputSpace& space, Value point, const Property& holds,
             const std::function<bool()>& is_spent)
        : space_(space), point_(std::move(point)), holds_(holds), is_spent_(is_spent) {}

    Value run() && {
        constexpr unsigned most_passes = 4;
        clear_large_records(space_.shape(), {});
        // Buffers for outputs have room while the other inputs settle.
        slots_ = slots_of(space_.shape(), point_);
        for (const Slot& slot : slots_) {
            if (is_output_bytes(slot))
                accept_at(slot, [&](Value& value) { value = typical_value(*slot.shape, slot.ordinal); });
        }
        for (unsigned pass = 0; pass < most_passes && std::exchange(has_changed_, false); ++pass) {
            slots_ = slots_of(space_.shape(), point_);
            for (const Slot& slot : slots_) simplify(slot);
        }
        for (const Slot& slot : slots_) {
            if (!is_output_bytes(slot)) continue;
            // Some room is left, so that a change which writes a little more is a difference and no crash.
            constexpr std::size_t step = 16;
            for (std::size_t size = step; size < count_of(at(slot)); size *= 2)
                accept_at(slot, [&](Value& value) { value.bytes.resize(size); });
        }
        return std::move(point_);
    }

private:
    /// True also if the change makes no difference.
    bool accept(const auto& change) {
        if (is_spent_()) return false;
        Value changed = point_;
        change(changed);
        normalise(space_.shape(), changed);
        if (are_equal(changed, point_)) return true;
        if (!holds_(changed)) return false;
        point_ = std::move(changed);
        return has_changed_ = true;
    }

    bool accept_at(const Slot& slot, const auto& change) {
        return slot.path.in(point_) != nullptr && accept([&](Value& root) { change(*slot.path.in(root)); });
    }

    /// An accepted change can take a stub's later answers away.
    const Value& at(const Slot& slot) const {
        static const Value gone;
        const Value* value = slot.path.in(point_);
        return value != nullptr ? *value : gone;
    }

    bool is_output_bytes(const Slot& slot) const {
        return slot.shape->is_output_buffer() && slot.path.in(point_) != nullptr &&
               at(slot).is(ValueKind::Bytes);
    }

    void simplify(const Slot& slot) {
        const std::size_t input = slot.path.steps[0];
        const bool is_state = input >= space_.parameter_count();
        if (is_spent_() || slot.path.in(point_) == nullptr || (slot.is_filler && is_blank(at(slot)))) return;
        if ((slot.is_answer || slot.is_in_crowd) && slot.shape->form != Form::Length && !slot.is_argument &&
            accept_at(slot, [&](Value& value) { value = zero_value(*slot.shape); }))
            return;
        if (at(slot).is(ValueKind::Steps) && simplify_steps(slot)) return;
        if (slot.shape->form == Form::Choice) return simplify_choice(slot);
        if (slot.is_number() && slot.shape->form != Form::Length && !slot.is_filler && !slot.is_answer &&
            are_equal(at(slot), typical_value(*slot.shape, slot.ordinal)))
            return;
        if (is_state && space_.is_initial(point_, input)) return;
        if (slot.shape->is_real()) return simplify_real(slot);
        if (slot.is_number()) return simplify_integer(slot);
        const bool is_parameter =
            (slot.is_argument && (!is_state || slot.path.size > 1)) || slot.shape->type->is_reference();
        if (slot.shape->is_block() && !is_parameter &&
            (!at(slot).is_block() || accept_at(slot, [](Value& value) { value = {}; })))
            return;
        if (slot.is_filler && accept_at(slot, [&](Value& value) { value = zero_value(*slot.shape); })) return;
        if (is_parameter && at(slot).is(ValueKind::Null))
            accept_at(slot, [&](Value& value) { value = typical_value(*slot.shape, slot.ordinal); });
        if (at(slot).is_block() && !at(slot).is(ValueKind::Steps) && slot.shape->is_sequence())
            simplify_sequence(slot);
    }

    /// Each step that goes moves those after it, so their slots are left for the next pass.
    bool simplify_steps(const Slot& slot) {
        const std::size_t first = slot.shape->form == Form::Calls ? 0 : 1;
        for (std::size_t span = std::bit_floor(at(slot).items.size()); span > 0; span /= 2) {
            for (std::size_t end = at(slot).items.size(); end >= first + span && !is_spent_(); end -= span) {
                accept_at(slot, [&](Value& value) {
                    const auto last = value.items.begin() + static_cast<std::ptrdiff_t>(end);
                    value.items.erase(last - static_cast<std::ptrdiff_t>(span), last);
                });
            }
        }
        if (first == 0) return true;
        const Value& maker = at(slot).items.front();
        if (!maker.is(ValueKind::Step) && at(slot).items.size() == 1)
            accept_at(slot, [](Value& value) { value.kind = ValueKind::List; });
        if (at(slot).is(ValueKind::Steps) &&
            (!at(slot).items.front().is(ValueKind::Step) || at(slot).items.front().block != 0))
            accept_at(slot, [&](Value& value) {
                value.items.front() = typical_step(*slot.shape, 0, slot.ordinal);
            });
        return slot.is_argument || slot.shape->type->is_reference();
    }

    /// One try can spare hundreds.
    void clear_large_records(const Shape& shape, const Path& path) {
        const Value* value = path.in(point_);
        if (value == nullptr || value->items.empty() || path.size == path.steps.size() || is_spent_()) return;
        const bool is_cleared =
            shape.type->is_large_record() && accept([&](Value& root) { *path.in(root) = zero_value(shape); });
        for (std::size_t index = 0; !is_cleared && !shape.is_answers && index < path.in(point_)->items.size();
             ++index) {
            const Value& parent = *path.in(point_);
            if (!parent.items[index].is(ValueKind::Step))
                clear_large_records(shape.part(parent, index), path.then(parent, index));
        }
    }

    void simplify_choice(const Slot& slot) {
        if (!slot.is_argument && accept_at(slot, [](Value& value) { value = {}; })) return;
        for (const Integer choice :
             std::span(slot.shape->choices).first(std::min<std::size_t>(slot.shape->choices.size(), 3))) {
            if (at(slot).is(ValueKind::Null) ||
                accept_at(slot, [&](Value& value) { value = Value::of_integer(choice); }))
                return;
        }
    }

    void simplify_sequence(const Slot& slot) {
        const Shape& shape = *slot.shape;
        Value typical =
            shape.steps != nullptr ? typical_block(shape, slot.ordinal) : typical_value(shape, slot.ordinal);
        // A container inside something else is mostly beside the point.
        const bool is_bulky = !shape.holds_bytes() && shape.part(0).type->size > 64;
        if (shape.form == Form::Sequence && (slot.path.size > 3 || is_bulky) &&
            accept_at(slot, [&](Value& value) { value = zero_value(shape); }))
            return;
        if (at(slot).block != 0 && !shape.is_argument_vector)
            accept_at(slot, [](Value& value) { value.block = 0; });
        if (at(slot).padding > 1 && !accept_at(slot, [](Value& value) { value.padding = 1; })) {
            accept_at(slot, [&](Value& value) { value.padding = typical.padding; });
        }
        typical.padding = at(slot).padding;
        typical.block = at(slot).block;
        if (shape.form == Form::Array && are_equal(at(slot), typical)) return;
        // A typical block is short, and shows more of what the code does than an empty one.
        const bool is_typical = accept_at(slot, [&](Value& value) { value = typical; });
        if (is_typical && is_output_bytes(slot)) return;
        if (is_typical &&
            (count_of(typical) <= (shape.holds_bytes() ? typical_room : 3) || shape.form == Form::Array))
            return;
        const auto used = [&] {
            return shape.form == Form::Array ? at(slot).bytes.find_last_not_of('\0') + 1 : count_of(at(slot));
        };
        for (std::size_t span = std::bit_floor(used()); span > 0; span /= 2) {
            for (std::size_t end = used(); end >= span && !is_spent_();) {
                // A pair is tried at every place, since two bytes often belong together.
                const bool is_erased = erase(slot, end - span, span);
                end = std::min(end - (is_erased || span > 2 ? span : 1), used());
            }
        }
        if (shape.holds_bytes() && !is_typical) simplify_bytes(slot);
    }

    bool erase(const Slot& slot, std::size_t first, std::size_t count) {
        const auto erase_in = [&](Value& value) {
            if (first + count > count_of(value)) return;
            if (value.is(ValueKind::Bytes)) {
                value.bytes.erase(first, count);
            } else {
                const auto start = value.items.begin() + static_cast<std::ptrdiff_t>(first);
                value.items.erase(start, start + static_cast<std::ptrdiff_t>(count));
            }
        };
        // Blocks that are compared with each other, or share a length, can only shrink together.
        const auto erase_in_all = [&](Value& root) {
            for (const Slot& other : slots_) {
                Value* value = other.path.in(root);
                if (value != nullptr && other.shape->is_resizable() && !value->is(ValueKind::Steps) &&
                    other.depth == slot.depth)
                    erase_in(*value);
            }
        };
        const bool has_peer = std::ranges::count_if(slots_, [&](const Slot& other) {
                                  return other.shape->is_sequence() && other.depth == slot.depth;
                              }) > 1;
        return accept_at(slot, erase_in) ||
               (has_peer && slot.shape->form != Form::Array && accept(erase_in_all));
    }

    void simplify_bytes(const Slot& slot) {
        const Shape& shape = *slot.shape;
        for (std::size_t index = 0; index < at(slot).bytes.size(); ++index) {
            const char old = at(slot).bytes[index];
            if (old == 0 && shape.form == Form::Array) continue;
            const char letter = shape.is_output_buffer() ? '.' : static_cast<char>('a' + (index % 26));
            for (const char simple :
                 {letter, 'a', '1', '0', '2', 'A', ' ', '!', '~', '\n', '\0', '\x01', '\x80'}) {
                const bool is_worse = (simple < ' ' || simple == '!') && old >= ' ' && old <= '~';
                if (simple == old || is_worse) break;
                const auto replace_here = [&](Value& value) { value.bytes[index] = simple; };
                const auto replace_everywhere = [&](Value& root) {
                    for (const Slot& other : slots_) {
                        if (Value* value = other.path.in(root))
                            std::ranges::replace(value->bytes, old, simple);
                    }
                };
                if (accept_at(slot, replace_here) ||
                    (simple == letter && (old < ' ' || old > '~') && accept(replace_everywhere)))
                    break;
            }
        }
    }

    void simplify_integer(const Slot& slot) {
        const Shape& shape = *slot.shape;
        if (shape.form == Form::Length && at(slot).integer >= 0 &&
            at(slot).integer <= Integer{longest_block} && slot.measured.in(point_)->is_block())
            return;
        if (shape.form == Form::Length && accept_at(slot, [](Value& value) { value.integer = 0; })) return;
        const Integer typical = slot.is_filler || slot.is_answer || shape.form == Form::Cursor
                                    ? 0
                                    : typical_value(shape, slot.ordinal).integer;
        std::vector<Integer> favourites = {typical};
        for (const Enumerator& enumerator : shape.type->enumerators)
            if (favourites.size() < 4 || !slot.is_answer)
                favourites.push_back(shape.range.wrap(enumerator.value));
        if (shape.type->spelling == "errno") {
            std::ignore =
                std::ranges::any_of(favourites, [&](Integer number) { return move(slot, number, false); });
            return;
        }
        append(favourites, shape.range.is_signed ? std::vector<Integer>{1, 0, -1, -typical, 2, 3, -2, -3}
                                                 : std::vector<Integer>{1, 0, 2, 3});
        for (const bool with_equals : {false, true}) {
            const auto move_to = [&](Integer number) { return move(slot, number, with_equals); };
            if (std::ranges::any_of(favourites, move_to)) return;
            // Where the property is a range, this ends on its edge.
            for (Integer failing = 0; at(slot).integer - failing > 1 || at(slot).integer - failing < -1;) {
                const Integer middle = failing + ((at(slot).integer - failing) / 2);
                if (!move_to(middle) || at(slot).integer != middle) failing = middle;
            }
        }
    }

    /// Numbers that have to be equal can only move together.
    bool move(const Slot& slot, Integer number, bool with_equals) {
        const Integer old = at(slot).integer;
        const auto is_equal = [&](const Slot& other) {
            const Value* value = other.path.in(point_);
            return other.shape->form == Form::Number && value != nullptr && value->is(ValueKind::Integer) &&
                   value->integer == old;
        };
        if (with_equals && std::ranges::count_if(slots_, is_equal) < 2) return false;
        return accept([&](Value& root) {
            set_integer(slot, root, number);
            for (const Slot& other : slots_) {
                if (with_equals && is_equal(other)) set_integer(other, root, number);
            }
        });
    }

    void simplify_real(const Slot& slot) {
        const auto move_to = [&](long double number) {
            return accept([&](Value& root) { Dial{slot}.set(root, number); });
        };
        const long double typical = slot.is_filler ? 0 : typical_value(*slot.shape, slot.ordinal).real;
        if (std::ranges::any_of(std::array{typical, -typical, 1.0L, 0.0L, -1.0L, 0.5L}, move_to)) return;
        const long double old = at(slot).real;
        if (!std::isfinite(old) || old == 0) return;
        for (int exponent = 1; exponent < std::abs(std::log10(std::abs(old)));
             exponent += 1 + (exponent / 8)) {
            if (move_to(std::copysign(
                    std::pow(10.0L, static_cast<long double>(std::abs(old) < 1 ? -exponent : exponent)),
                    old)))
                return;
        }
        for (int digits = 0; digits < 16; ++digits) {
            const long double unit =
                std::pow(10.0L, std::floor(std::log10(std::abs(old))) - static_cast<long double>(digits));
            const auto rounded = [&](long double number) {
                return std::strtold(fmt::format("{:.{}e}", number, digits).c_str(), nullptr);
            };
            if (move_to(rounded(old)) || move_to(rounded(old + unit)) || move_to(rounded(old - unit))) return;
        }
    }

    const InputSpace& space_;
    Value point_;
    const Property& holds_;
    const std::function<bool()>& is_spent_;
    std::vector<Slot> slots_;
    bool has_changed_ = true;
};

}  // namespace

Value shrink(const InputSpace& space, Value point, const Property& holds,
             const std::function<bool()>& is_spent) {
    return Shrinker(space, std::move(point), holds, is_spent).run();
}

}  // namespace assay
