#pragma once

#include <map>

#include "model/unit.h"
#include "model/value.h"

namespace assay {

// How objects come to be: which functions make, initialise and change what a pointer points at.

enum class Effect : std::uint8_t {
    Returns,      ///< Its result points at a new object.
    Constructs,   ///< Its result is the object itself.
    Initialises,  ///< It is given zeroed storage.
    Stores,       ///< It is given a pointer to set.
    Changes,
    Replaces,  ///< It is given the object, or null at first, and returns it.
};

struct Operation {
    std::uint32_t function = 0;
    Effect effect = Effect::Changes;
    std::optional<std::size_t> self;  ///< The parameter that is the object.
    bool is_named_so = false;         ///< Its name says that it makes objects, so they are not to be made up.

    bool can_come_first() const { return effect != Effect::Changes; }
    bool can_come_later() const { return effect == Effect::Changes || effect == Effect::Replaces; }

    void serialize(auto& archive) { archive(function, effect, self, is_named_so); }
};

/// What tells objects of one kind from others: their type, or the typedef that hides a `void *`. Empty for
/// anything but a pointer to an object.
std::string handle_of(const Types& types, TypeId pointer, const std::string& declared_type);

/// The operations on each kind of object in a unit, by `handle_of`. The likeliest maker is first, and a kind
/// that nothing makes has none.
using Lifecycles = std::map<std::string, std::vector<Operation>>;
Lifecycles lifecycles_of(const Unit& unit, const std::function<bool(std::uint32_t function)>& is_callable);

/// Those of the objects that these functions take, and that the operations on them take in turn.
Lifecycles lifecycles_for(const Unit& unit, const Lifecycles& all, std::vector<std::uint32_t> functions);

/// What a typed step does to the object that `pointer` is to.
Effect effect_of(const Unit& unit, const Type& pointer, const Value& step, bool is_first);

/// Fails unless the step can stand there. `pointer` is null for one that comes before a call and has no
/// object.
Result<> check_step(const Unit& unit, const Type* pointer, const Value& step, bool is_first);

bool is_named_as_destructor(const Function& function);

/// Whether one of the space-separated `words` is in a name, as `new` is in `listNew` and not in `renew`.
bool has_word(std::string_view name, std::string_view words);

}  // namespace assay
