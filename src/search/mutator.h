#pragma once

#include <vector>

#include "search/archive.h"
#include "search/random.h"
#include "search/slot.h"

namespace assay {

/// Makes random changes that suit the shape of what is changed.
class Mutator {
public:
    Mutator(Random& random, const Archive& archive) : random_(random), archive_(archive) {}

    /// `slots` are those of the point, or of one that it was made from.
    void mutate(Value& point, const std::vector<Slot>& slots);
    /// From now on, objects that are meant to be made are also spelled out.
    void allow_invention() { may_invent_ = true; }
    bool may_invent() const { return may_invent_; }

private:
    const Slot* choose_slot(const std::vector<Slot>& slots);
    void mutate_pointer(const Slot& slot, Value& value);
    void mutate_list(const Slot& slot, Value& list);
    void round_all_numbers(Value& point, const std::vector<Slot>& slots);
    /// The value in a slot like this one, of this point or of another.
    const Value* relative(const Slot& slot, const Value& point, const std::vector<Slot>& slots);

    Integer integer_for(const Shape& shape, Integer old, const Value* other);
    long double real_for(long double old, const Value* other);
    long double known_number();
    Integer any_magnitude(unsigned bits);

    void mutate_bytes(const Shape& shape, std::string& bytes, const Value* other);
    char any_byte(const Shape& shape);
    std::string any_word(const Shape& shape);

    // mutator_steps.cpp
    void mutate_steps(const Slot& slot, Value& value);
    void change_later_steps(const Shape& shape, std::vector<Value>& steps);
    /// One that can come first, or later, with arguments of any kind.
    std::optional<Value> any_step(const Shape& shape, bool is_first);
    void vary(const Shape& shape, Value& step);

    bool may_invent_ = false;
    std::size_t nesting_ = 0;
    Random& random_;
    const Archive& archive_;
};

}  // namespace assay
