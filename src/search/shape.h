#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "model/numbers.h"
#include "model/unit.h"
#include "worker/subject.h"

namespace assay {

/// The most elements that the search gives a block. A greater length is a lie about a shorter one.
constexpr std::size_t longest_block = 4096;

enum class Form : std::uint8_t {
    Number,
    Length,  ///< A number that counts the elements of its partner.
    Record,
    Array,
    Text,      ///< A pointer to a C string.
    Buffer,    ///< A pointer to any number of elements.
    Single,    ///< A pointer to one element.
    End,       ///< A pointer to the end of its partner.
    Cursor,    ///< A pointer into its partner.
    Null,      ///< A pointer to something that cannot be made.
    Sequence,  ///< A container.
    Choice,    ///< A pointer to a function, or a token.
    Calls,     ///< Steps that have no object.
    Self,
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
    std::size_t most_count = longest_block;
    std::optional<Bounds> bounds;
    std::vector<Integer> choices;
    const std::vector<const Shape*>* steps =
        nullptr;          ///< The calls that can make and change it: a Record each.
    Operation operation;  ///< Of such a Record.
    bool is_made_only = false;
    bool is_meant_to_be_made = false;  ///< Spelling it out can give an object that the code never would.
    bool is_unused = false;  ///< A field of a large record that the code does not mention. It stays zero.
    bool is_flat = false;    ///< A number, or a record of numbers, that is free to have any value.
    bool is_answers = false;
    bool is_argument_vector = false;
    bool is_measured = false;  ///< A sibling gives its length or its end.
    bool is_guessed = false;   ///< Its size is a guess, so running past its end shows no fault in the code.
    bool is_written = false;
    bool ends_in_zero = false;
    bool may_be_null = false;
    bool must_be_set = false;  ///< The code follows it without a check.

    bool is_block() const { return form == Form::Text || form == Form::Buffer || form == Form::Single; }
    bool is_sequence() const {
        return form == Form::Text || form == Form::Buffer || form == Form::Array || form == Form::Sequence;
    }
    bool is_resizable() const {
        return is_sequence() && form != Form::Array && !is_answers && most_count != 0;
    }
    bool holds_bytes() const { return is_sequence() && parts.empty(); }
    bool is_output_buffer() const {
        return form == Form::Buffer && is_written && is_guessed && !is_measured && !partner;
    }
    bool is_real() const { return type->kind == TypeKind::Real; }
    const Shape& part(std::size_t index) const { return *parts[form == Form::Record ? index : 0]; }
    /// That of an item of a value. A Step's `block` field says which of `steps` it is.
    const Shape& part(const Value& value, std::size_t index) const {
        return value.items[index].is(ValueKind::Step) ? *(*steps)[value.items[index].block] : part(index);
    }
};

/// Owns the shapes of one unit. Those of records are shared, and may form cycles.
class Shapes {
public:
    explicit Shapes(const Subject& subject) : subject_(subject), types_(subject.unit.types) {}

    std::vector<const Shape*> of_parameters(const std::vector<Member>& parameters) {
        return of_group(parameters, true);
    }
    std::vector<const Shape*> of_state(const std::vector<Member>& variables) {
        return of_group(variables, false);
    }
    std::vector<const Shape*> of_subject();
    /// Null if no function shares state with the subject.
    const Shape* of_preparation();
    /// Whether some pointer among the shapes so far can be to this stub.
    bool offers(std::size_t stub) const;

private:
    std::vector<const Shape*> of_group(const std::vector<Member>& members, bool are_parameters,
                                       std::optional<std::size_t> self = {}, bool is_large = false);
    Shape& of_member(const Member& member);
    const Shape* of_element(TypeId id, const Member& owner);
    void describe_pointer(const Member& member, Shape& shape);

    void describe_container(const Member& member, Shape& shape);
    void describe_callback(const Member& member, Shape& shape) const;
    void add_steps(const Member& member, Shape& shape);
    const Shape* of_step(const Operation& operation);

    const Subject& subject_;
    const Types& types_;
    Type step_type_{.kind = TypeKind::Record};
    std::map<std::string, std::vector<const Shape*>> steps_;
    std::deque<Shape> shapes_;
    std::map<TypeId, std::vector<const Shape*>> fields_;
    std::vector<Shape*> unfinished_records_;
    std::size_t depth_ = 0;
};

/// Why no input can be made for the function; empty if one can.
std::string input_obstacle(const Unit& unit, const Function& function, const Lifecycles& lifecycles);

}  // namespace assay
