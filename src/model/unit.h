#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/site.h"
#include "model/type.h"

namespace assay {

struct Function {
    std::string name;
    Place place;
    std::string signature;  ///< Types only, without typedef names: what a table must agree with.
    TypeId result = 0;
    std::vector<Member> parameters;
    bool is_static = false;
    bool is_subject = false;  ///< It belongs to the source that the user named, not to a header's helpers.
    bool is_inline_only = false;  ///< A C99 inline definition, which gives the linker no symbol.
    bool is_address_taken = false;
    bool reads_errno = false;
    std::string obstacle;                 ///< Why no harness can call it; empty if one can.
    std::vector<std::string> references;  ///< The functions and globals that it names.
    std::uint64_t digest = 0;             ///< Of its code, wherever in the file that stands.

    void serialize(auto& archive) {
        archive(name, place, signature, result, parameters, is_static, is_subject, is_inline_only,
                is_address_taken, reads_errno, obstacle, references, digest);
    }
};

struct Global {
    Member member;
    bool is_static = false;
    bool is_const = false;
    bool is_defined = false;
    bool is_lookup_table = false;         ///< An initialised array that the unit never writes.
    std::vector<std::string> references;  ///< What its initialiser names.

    void serialize(auto& archive) {
        archive(member, is_static, is_const, is_defined, is_lookup_table, references);
    }
};

/// Something that the unit uses and does not define.
struct External {
    std::string name;
    std::string symbol;  ///< The linker's name for it, which an `asm` label can change.
    bool is_function = false;

    void serialize(auto& archive) { archive(name, symbol, is_function); }
};

/// What is known about one translation unit.
struct Unit {
    Types types;
    std::vector<Function> functions;
    std::vector<Global> globals;
    std::vector<External> externals;
    std::uint64_t data_digest = 0;  ///< Of the definitions of its globals.
    std::vector<Site> sites;        ///< In the order of their goals.

    Goal goal_count() const {
        return sites.empty() ? 0 : sites.back().first_goal + sites.back().goal_count();
    }
    const Site& site_of(Goal goal) const;
    std::optional<std::uint32_t> find_function(std::string_view name) const;
    std::optional<std::uint32_t> find_global(std::string_view name) const;

    void serialize(auto& archive) { archive(types, functions, globals, externals, data_digest, sites); }
};

}  // namespace assay
