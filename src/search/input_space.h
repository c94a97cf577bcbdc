#pragma once

#include <optional>
#include <string>

#include "search/slot.h"
#include "worker/executor.h"

namespace assay {

/// All that one function can be given: its parameters, the calls before it, the globals that it reaches,
/// errno, and what the outside world answers.
/// A point in the space is a List with a typed value for each of these.
class InputSpace {
public:
    explicit InputSpace(const Executor& executor);

    const std::vector<Input>& inputs() const { return inputs_; }
    const Shape& shape() const { return root_; }
    std::size_t parameter_count() const { return subject_.function().parameters.size(); }
    /// What an input that is no parameter holds unless a row sets it.
    const Value& initial(std::size_t input) const { return initial_[input - parameter_count()]; }

    bool is_initial(const Value& point, std::size_t input) const;
    /// Whether it has an object or private state that no calls have made.
    bool is_invented(const Value& point) const;
    bool has_tokens(const Value& point) const;
    bool sets_globals(const Value& point) const;
    /// Gives each stub as many answers as the last call took. Those that it adds are the usual, so the call
    /// stays the same, but the search then has something to change.
    void fit_to_last_call(Value& point) const;

    /// Puts the fields that they had after the last call in place of made objects which hold no pointers. A
    /// sound object with one field changed is often sound too. False if there are none.
    bool spell_out_last_objects(Value& point) const;

    /// Typical parameters, and the state as it is after loading.
    Value plain_point() const;
    /// The inputs of a row, if they lie in the space.
    std::optional<Value> point_of(const std::string& stored) const;
    /// The inputs of a row for this point.
    std::string stored(const Value& point) const;
    /// Whether the size of this block of the point, counted as by `blocks_of`, is a guess.
    /// With no block: whether that of any is.
    bool is_guessed(const Value& point, std::optional<std::uint32_t> block) const;

private:
    void add_globals(const LoadedCode& code);
    void add_state(Input input, const Shape* shape, Value initial);

    const Subject& subject_;
    const Executor& executor_;
    std::size_t first_of_outside_ = 0;
    bool can_be_invented_ = false;
    Shapes shapes_;
    Type root_type_{.kind = TypeKind::Record};
    Type error_number_type_{.kind = TypeKind::Integer, .size = sizeof(int)};
    Shape error_number_{.type = &error_number_type_, .range = {7, false}};
    Shape failing_allocation_{.type = &error_number_type_, .range = {8, false}};
    Shape root_{.form = Form::Record, .type = &root_type_};
    std::vector<Input> inputs_;
    std::vector<Value> initial_;
};

}  // namespace assay
