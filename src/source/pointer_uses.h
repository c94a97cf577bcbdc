#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "model/type.h"
#include "source/syntax.h"

namespace assay {

/// Learns what the code does with each pointer parameter, field and global. C's types do not say whether a
/// pointer is to one value, an array or a string; its uses mostly do.
class PointerUses {
public:
    void study(const Node& node);
    /// Lets each pointer inherit the uses of those that it is copied to. Call it after the last `study`.
    void propagate();
    Uses of(CXCursor declaration) const;
    /// The struct or the pointer that a parameter is cast to point at, if it is always the same.
    std::optional<CXType> cast_of(CXCursor declaration) const;

private:
    /// A declaration, by its offset in the text.
    using Key = unsigned;

    static Key key_of(CXCursor declaration);
    /// The declaration that a pointer's value comes from.
    static std::optional<Key> origin(const Node& pointer);
    /// The pointer that an element or a field is reached through.
    static const Node* pointer_under(const Node& object);

    void note(const Node* pointer, Use use);
    void note_zero_test(const Node& tested);
    void note_copy(const Node& from, Key to);
    void note_cast(const Node& cast);
    void study_initialisers(const Node& constructor);
    void study_unary(const Node& node);
    void study_binary(const Node& node);
    void study_call(const Node& call);
    void study_library_argument(const std::string& function, CXType parameter, const Node& argument);

    std::map<Key, Uses> uses_;
    std::vector<std::pair<Key, Key>> copies_;
    std::map<Key, std::optional<CXType>> casts_;
    bool is_asserting_ = false;
    std::set<Key> fields_;
    std::set<Key> overwritten_parameters_;
};

}  // namespace assay
