#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "model/numbers.h"
#include "model/unit.h"

namespace assay {

enum class Form : std::uint8_t {
    Number,
    Length,  ///< A number that counts the elements of its partner.
    Record,
    Array,
    Text,    ///< A pointer to a C string.
    Buffer,  ///< A pointer to any number of elements.
    Single,  ///< A pointer to one element.
    End,     ///< A pointer to the end of its partner.
    Cursor,  ///< A pointer into its partner.
    Null,    ///< A pointer to something that cannot be made.
};

/// Which values of a type make sense in one place. C does not say, so it is guessed from names and from use.
struct Shape {
    Form form = Form::Number;
    const Type* type = nullptr;
    IntegerRange range;
    std::vector<const Shape*> parts;  ///< The fields, or the element. None if it holds bytes.
    std::optional<std::size_t>
        partner;  ///< A sibling. A Buffer has at least as many elements as its partner.
    std::size_t least_count = 0;
    bool is_measured = false;  ///< A sibling gives its length or its end.
    bool is_guessed = false;   ///< Its size is a guess, so running past its end shows no fault in the code.
    bool is_written = false;
    bool ends_in_zero = false;
    bool may_be_null = false;
    bool must_be_set = false;  ///< The code follows it without a check.

    bool is_block() const { return form == Form::Text || form == Form::Buffer || form == Form::Single; }
    bool is_sequence() const { return form == Form::Text || form == Form::Buffer || form == Form::Array; }
    bool holds_bytes() const { return is_sequence() && parts.empty(); }
    bool is_output_buffer() const {
        return form == Form::Buffer && is_written && is_guessed && !is_measured && !partner;
    }
    bool is_real() const { return type->kind == TypeKind::Real; }
    const Shape& part(std::size_t index) const { return *parts[form == Form::Record ? index : 0]; }
};

/// Owns the shapes of one unit. Those of records are shared, and may form cycles.
class Shapes {
public:
    explicit Shapes(const Types& types) : types_(types) {}

    std::vector<const Shape*> of_parameters(const std::vector<Member>& parameters) {
        return of_group(parameters, true);
    }
    std::vector<const Shape*> of_state(const std::vector<Member>& variables) {
        return of_group(variables, false);
    }

private:
    std::vector<const Shape*> of_group(const std::vector<Member>& members, bool are_parameters);
    Shape& of_member(const Member& member);
    const Shape* of_element(TypeId id, const Member& owner);
    void describe_pointer(const Member& member, Shape& shape);

    const Types& types_;
    std::deque<Shape> shapes_;
    std::map<TypeId, std::vector<const Shape*>> fields_;
    std::vector<Shape*> unfinished_records_;
    std::size_t depth_ = 0;
};

/// Why no input can be made for the function; empty if one can.
std::string input_obstacle(const Unit& unit, const Function& function);

}  // namespace assay
