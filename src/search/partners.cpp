#include "search/partners.h"

#include <algorithm>
#include <span>

#include "support/text.h"

namespace assay {
namespace {

bool mentions(const std::string& name, std::string_view fragments) {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(split(fragments, ' '),
                               [&](std::string_view fragment) { return lower.contains(fragment); });
}

bool names_capacity(const Member& member) {
    return mentions(member.name, "cap max alloc");
}

bool names_length(const Member& member) {
    const std::string name = lower_case(member.name);
    if (mentions(name, "index idx pos off start elem_size item_size")) return false;
    return mentions(name, "len siz count cnt cap num_ bytes nmemb nelem nitems") || name.ends_with("sz") ||
           name.ends_with("_n") || name.starts_with("n_") ||
           is_among(name, "n num argc ac na nb n1 n2 nr cb") ||
           (member.declared_type.ends_with("size_t") &&
            !is_among(name, "i j k at lo hi low high from to end align alignment"));
}

class Pairing {
public:
    Pairing(const Types& types, const std::vector<Member>& members, const std::vector<Shape*>& shapes)
        : types_(types), members_(members), shapes_(shapes) {}

    void run() {
        for (std::size_t index = 0; index < members_.size(); ++index) pair_as_stated(index);
        for (std::size_t index = 0; index < members_.size(); ++index) pair_pointer(index);
        for (std::size_t index = 0; index + 1 < members_.size(); ++index) widen_token(index);
        for (const bool capacities : {true, false}) {
            for (std::size_t index = 0; index < members_.size(); ++index) {
                if (can_be_length(index) && names_capacity(members_[index]) == capacities) pair_length(index);
            }
        }
        for (std::size_t index = 0; index < members_.size(); ++index) share_length(index);
    }

private:
    void pair_as_stated(std::size_t block) {
        const auto length = std::ranges::find(members_, members_[block].length, &Member::name);
        if (members_[block].length.empty() || length == members_.end() || !shapes_[block]->is_sequence())
            return;
        Shape& shape = *shapes_[static_cast<std::size_t>(length - members_.begin())];
        if (shape.partner) {
            shapes_[block]->partner = shape.partner;
        } else if (shape.type->is_integral() ||
                   (shape.form == Form::Single && types_[shape.type->element].is_integral())) {
            if (shape.form == Form::Number) shape.form = Form::Length;
            shape.partner = block;
            measure(block);
        }
        shapes_[block]->is_guessed = false;
    }

    /// The element of a block, or of the block behind a pointer such as `const char **cursor`.
    bool holds_same_elements(std::size_t block, std::size_t pointer) const {
        const Shape& shape = *shapes_[block];
        const TypeId wanted = shapes_[pointer]->type->element;
        return shape.is_block() && shape.steps == nullptr &&
               (shape.type->element == wanted ||
                (shape.form == Form::Single && !shape.is_made_only && shape.part(0).is_sequence() &&
                 shape.part(0).is_block() && shape.part(0).type->element == wanted));
    }

    void pair_pointer(std::size_t index) {
        const Member& member = members_[index];
        if (!shapes_[index]->is_block() || shapes_[index]->type->is_single || shapes_[index]->is_made_only ||
            shapes_[index]->is_measured)
            return;
        const bool is_compared = member.uses.has(Use::Compared);
        const bool is_end = is_compared && (mentions(member.name, "end last lim stop eof") ||
                                            !member.uses.has(Use::Dereferenced));
        const bool is_cursor = is_compared && mentions(member.name, "cur pos ptr point mid top head tail");
        for (std::size_t block = index; (is_end || is_cursor) && block-- > 0;) {
            if (!holds_same_elements(block, index) || shapes_[block]->partner) continue;
            const bool is_walked =
                members_[block].uses.has(Use::Indexed) || shapes_[block]->form != Form::Single;
            const bool is_direct = shapes_[block]->type->element == shapes_[index]->type->element;
            if (is_direct && !is_walked) continue;
            *shapes_[index] = {
                .form = is_end ? Form::End : Form::Cursor, .type = shapes_[index]->type, .partner = block};
            if (is_end && is_direct) measure(block);
            return;
        }
    }

    /// A `void *` with a size after it is a buffer, even if the code only passes it on.
    void widen_token(std::size_t index) {
        Shape& shape = *shapes_[index];
        if (shape.form == Form::Choice && types_[shape.type->element].kind == TypeKind::Void &&
            can_be_length(index + 1) && mentions(members_[index + 1].name, "len siz bytes"))
            shape.form = Form::Buffer;
    }

    bool can_be_length(std::size_t index) const {
        const Shape& shape = *shapes_[index];
        const Type& type = shape.form == Form::Single ? types_[shape.type->element] : *shape.type;
        return type.kind == TypeKind::Integer && !type.is_plain_char && !shape.partner &&
               (names_length(members_[index]) ||
                (names_capacity(members_[index]) && shape.form == Form::Number));
    }

    bool wants_length(std::size_t index) const {
        const Shape& shape = *shapes_[index];
        return shape.is_block() && shape.is_sequence() && !shape.is_measured && shape.least_count == 0 &&
               !shape.partner && types_[shape.type->element].kind != TypeKind::Stream &&
               shape.steps == nullptr;
    }

    /// How likely it is that `length` counts the elements of `block`; 0 if it cannot.
    int affinity(std::size_t length, std::size_t block) const {
        if (!wants_length(block)) return 0;
        const std::string name = lower_case(members_[length].name);
        const std::string block_name = lower_case(members_[block].name);
        const bool is_buffer = shapes_[block]->form == Form::Buffer;
        if (shapes_[block]->is_argument_vector) return name.ends_with("c") ? 10 : 0;
        if (name.size() > block_name.size() &&
            (name.starts_with(block_name) || name.ends_with("_" + block_name)) &&
            (block_name.size() > 1 || block + 1 == length)) {
            return 10;
        }
        // In `copy(destination, source, size)` with a string for a source, the size is the destination's.
        if (block + 1 == length) return is_buffer || !members_[block].uses.has(Use::Terminated) ? 8 : 4;
        if (names_capacity(members_[length]) && !mentions(name, "cap alloc")) return 0;
        if (block == length + 1) return is_buffer ? 5 : 0;
        return is_buffer
                   ? 6 - std::min(static_cast<int>(std::max(block, length) - std::min(block, length)) / 2, 5)
                   : 0;
    }

    void pair_length(std::size_t length) {
        std::size_t best = 0;
        for (std::size_t block = 0; block < members_.size(); ++block) {
            if (affinity(length, block) > affinity(length, best)) best = block;
        }
        if (affinity(length, best) == 0) return;
        if (shapes_[length]->form == Form::Number) shapes_[length]->form = Form::Length;
        shapes_[length]->partner = best;
        measure(best);
        // A length that is written can as well be an output alone, and an `n` that comes first can be
        // anything.
        const bool is_doubtful =
            shapes_[length]->is_written || (length < best && members_[length].name == "n");
        shapes_[best]->is_guessed = shapes_[best]->is_guessed || is_doubtful;
    }

    void measure(std::size_t block) {
        Shape& shape = *shapes_[block];
        const bool is_terminated = shape.form == Form::Text && members_[block].uses.has(Use::Terminated);
        shape.is_measured = true;
        shape.ends_in_zero = false;
        shape.is_guessed = (is_terminated && shape.is_written) || members_[block].uses.has(Use::Tabular);
        if (!is_terminated || shape.is_written) shape.form = Form::Buffer;
    }

    /// One length often serves several blocks, as in `dot(a, b, n)`.
    void share_length(std::size_t index) {
        Shape& shape = *shapes_[index];
        if (!wants_length(index) || (shape.form == Form::Text && members_[index].uses.has(Use::Terminated)))
            return;
        const auto leader = std::ranges::find_if(shapes_, &Shape::is_measured);
        if (leader == shapes_.end()) return;
        shape.partner = static_cast<std::size_t>(leader - shapes_.begin());
        shape.ends_in_zero = false;
        shape.is_guessed = true;
    }

    const Types& types_;
    const std::vector<Member>& members_;
    const std::vector<Shape*>& shapes_;
};

}  // namespace

void pair_up(const Types& types, const std::vector<Member>& members, const std::vector<Shape*>& shapes) {
    Pairing(types, members, shapes).run();
}

}  // namespace assay
