#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/language.h"
#include "model/site.h"
#include "model/type.h"

namespace assay {

/// The name of an overload without the types that tell it from the others.
std::string_view without_parameters(std::string_view name);

enum class Calling : std::uint8_t {
    Plain,
    Method,       ///< Its first parameter is `this`.
    Constructor,  ///< Its result is the object.
    Destructor,
};

struct Function {
    std::string name;    ///< In C++ it is qualified, and an overload has its parameters' types too.
    std::string key;     ///< The same in every unit that means this function. In C it is the name.
    std::string callee;  ///< What a call says before its arguments, and after the object.
    std::string home;    ///< Its namespace.
    Place place;
    std::string signature;  ///< Types only, without typedef names: what a table must agree with.
    TypeId type = 0;
    TypeId result = 0;
    std::string declared_result;
    std::vector<Member> parameters;
    Calling calling = Calling::Plain;
    bool is_static = false;   ///< Only its own source, or its own class, can call it.
    bool is_hidden = false;   ///< It, or its class, is not public.
    bool is_defined = true;   ///< If not, a header declares it and another source may have it.
    bool is_subject = false;  ///< It belongs to the source that the user named, not to a header's helpers.
    bool is_inline_only = false;  ///< An inline definition, which gives the linker no symbol.
    bool is_hand_written =
        false;  ///< A test of the user's. Its parameters are the variables that it fetches.
    bool is_address_taken = false;
    bool has_statics = false;  ///< It keeps state in static variables of its own.
    bool reads_errno = false;
    std::string obstacle;                 ///< Why no harness can call it; empty if one can.
    std::vector<std::string> references;  ///< The keys of the functions and globals that it names.
    std::vector<std::string> read;        ///< The globals whose values it can depend on,
    std::vector<std::string> written;     ///< and those that it can change.
    std::vector<std::string> fields;      ///< The names of those that it mentions.
    std::vector<std::string> literals;    ///< The short strings in it.
    std::uint64_t digest = 0;             ///< Of its code, wherever in the file that stands.
    std::pair<unsigned, unsigned> body;   ///< In the preprocessed text.
    std::optional<std::uint32_t> twin;    ///< An instantiation of the same template, whose sites it shares.
    std::optional<std::uint32_t>
        precondition;  ///< A function of the same parameters that the user's rules make.

    /// Whether the user can mean it by this name, which may lack scopes, template arguments and parameters.
    bool answers_to(std::string_view given) const;
    /// The name without any of those.
    std::string_view plain_name() const;

    void serialize(auto& archive) {
        archive(name, key, callee, home, place, signature, type, result, declared_result, parameters, calling,
                is_static, is_hidden, is_defined, is_subject, is_inline_only, is_hand_written,
                is_address_taken, has_statics, reads_errno, obstacle, references, read, written, fields,
                literals, digest, body, twin, precondition);
    }
};

struct Global {
    Member member;
    std::string file;
    bool is_hidden = false;  ///< It can change, but only its class can name it. It then counts as const.
    bool is_static = false;
    bool is_const = false;
    bool is_defined = false;
    bool is_lookup_table = false;         ///< An initialised array that the unit never writes.
    std::vector<std::string> references;  ///< What its initialiser names.

    void serialize(auto& archive) {
        archive(member, file, is_hidden, is_static, is_const, is_defined, is_lookup_table, references);
    }
};

/// Something that the unit uses and does not define.
struct External {
    std::string name;    ///< Its key.
    std::string symbol;  ///< The linker's name for it, which an `asm` label can change.
    bool is_function = false;
    bool is_installed = false;  ///< A system header declares it.
    bool never_returns = false;
    std::string shown_name;
    Prototype signature;  ///< Of a variable, the result is its type.

    void serialize(auto& archive) {
        archive(name, symbol, is_function, is_installed, never_returns, shown_name, signature);
    }
};

/// What stands in for a function outside the user's sources, or for a callback.
struct StandIn {
    std::string name;
    std::string symbol;              ///< Empty for a callback,
    std::optional<TypeId> callback;  ///< which has this type.
    std::optional<TypeId>
        answers;  ///< A container with one element for each call; nothing if there is nothing to choose.
    bool is_loose = false;  ///< It can be made to answer as the real function never would.

    void serialize(auto& archive) { archive(name, symbol, callback, answers, is_loose); }
};

/// What is known about one translation unit.
struct Unit {
    Language language = Language::C;
    Types types;
    std::vector<Function> functions;
    std::vector<Global> globals;
    std::vector<External> externals;
    std::vector<StandIn> stubs;     ///< Only a program's unit has them,
    TypeId file_pointer = 0;        ///< and this type.
    std::uint64_t data_digest = 0;  ///< Of the definitions of its globals.
    std::vector<Site> sites;        ///< In the order of their goals.

    Goal goal_count() const {
        return sites.empty() ? 0 : sites.back().first_goal + sites.back().goal_count();
    }
    const Site& site_of(Goal goal) const;
    std::optional<std::uint32_t> find_function(std::string_view name) const;
    /// Also finds a function whose name has changed because it gained or lost an overload.
    std::optional<std::uint32_t> find_function(std::string_view name,
                                               const std::function<bool(const Function&)>& fits) const;
    /// The function whose sites a call of this one passes.
    std::uint32_t owner_of(std::uint32_t function) const {
        return functions[function].twin.value_or(function);
    }
    std::optional<std::uint32_t> find_global(std::string_view name) const;

    void serialize(auto& archive) {
        archive(language, types, functions, globals, externals, stubs, file_pointer, data_digest, sites);
    }
};

}  // namespace assay
