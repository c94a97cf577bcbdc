#include "source/definitions.h"

#include <fmt/core.h>

#include "source/names.h"
#include "source/type_reader.h"

namespace assay {
namespace {

constexpr std::string_view naming_class = "assay_instantiation_";

bool is_compiler_builtin(std::string_view name) {
    return name.starts_with("__builtin_") || name.starts_with("__sync_") || name.starts_with("__atomic_") ||
           name.starts_with("__c11_atomic");
}

bool is_instantiation(CXCursor declaration) {
    return clang().Cursor_isNull(clang().getSpecializedCursorTemplate(declaration)) == 0;
}

/// Whether a function that has no body here needs none from anywhere else.
bool needs_no_definition(CXCursor function) {
    return clang().CXXMethod_isDefaulted(function) != 0 || clang().CXXMethod_isPureVirtual(function) != 0 ||
           is_instantiation(function) ||
           clang().getCursorAvailability(function) == CXAvailability_NotAvailable;
}

std::optional<CXCursor> member_named(CXCursor scope, std::string_view name) {
    const std::vector<CXCursor> members = children_of(scope);
    const auto found = std::ranges::find(members, name, name_of);
    return found != members.end() ? std::optional(*found) : std::nullopt;
}

bool is_derived_class(CXCursor cursor) {
    if (!is_class(cursor) || is_pattern(cursor) || name_of(cursor).starts_with(naming_class)) return false;
    return std::ranges::count(children_of(cursor), CXCursor_CXXBaseSpecifier, &CXCursor::kind) != 0;
}

void name_instantiations(CXCursor scope, std::string& text) {
    for (const CXCursor& cursor : children_of(scope)) {
        if (is_in_system_header(cursor)) continue;
        if (is_scope(cursor)) name_instantiations(cursor, text);
        const auto is_declaration = [](CXCursor child) { return clang().isDeclaration(child.kind) != 0; };
        if (!is_class(cursor) || !is_instantiation(cursor) ||
            std::ranges::any_of(children_of(cursor), is_declaration))
            continue;
        std::set<std::string> names;
        for (const CXCursor& member :
             children_of(clang().getCursorDefinition(clang().getSpecializedCursorTemplate(cursor)))) {
            if (clang().getCXXAccessSpecifier(member) != CX_CXXPublic) continue;
            if (member.kind == CXCursor_CXXMethod) names.insert(name_of(member));
            if (member.kind == CXCursor_Constructor) names.insert(name_of(cursor));
        }
        const std::string type = qualified_name(cursor);
        text += fmt::format("\nstruct {}{} : {} {{", naming_class, text.size(), type);
        for (const std::string& name : names) text += fmt::format(" using {}::{};", type, name);
        text += " };";
    }
}

/// Whether a function of the standard library is given something of the user's that it may call.
bool is_given_users_code(CXCursor function) {
    const CXType type = clang().getCursorType(function);
    bool is_given = is_among(name_of(function), "make_unique");
    for (int index = 0; index < clang().getNumArgTypes(type) && !is_given; ++index) {
        const CXType argument = plain(clang().getArgType(type, static_cast<unsigned>(index)));
        is_given =
            argument.kind == CXType_Record && (!is_in_system_header(clang().getTypeDeclaration(argument)) ||
                                               library_class_of(argument).contains("_comp_"));
    }
    return is_given || name_of(function) == "operator()";
}

/// Adds the user's functions that it calls, such as the `operator()` that `std::for_each` does.
void add_callees_of_library(CXCursor function, std::size_t depth, References& references) {
    constexpr std::size_t deepest = 5;
    const CXCursor definition = clang().getCursorDefinition(function);
    if (depth == deepest || clang().Cursor_isNull(definition) != 0 || !is_given_users_code(function)) return;
    for (const auto& [key, callee] : References::in(Node::of(definition)).named) {
        if (!is_function(callee) || !key.contains('#') || !references.named.emplace(key, callee).second)
            continue;
        if (is_in_system_header(callee)) add_callees_of_library(callee, depth + 1, references);
    }
}

}  // namespace

bool is_static(CXCursor declaration) {
    const CXLinkageKind linkage = clang().getCursorLinkage(declaration);
    return linkage == CXLinkage_Internal || linkage == CXLinkage_UniqueExternal;
}

bool has_initializer(CXCursor variable) {
    return clang().Cursor_isNull(clang().Cursor_getVarDeclInitializer(variable)) == 0;
}

std::string text_naming_instantiations(const Parse& parse) {
    std::string text;
    if (parse.language() == Language::Cpp) name_instantiations(parse.root(), text);
    return text;
}

Definitions::Definitions(const Parse& parse) : language_(parse.language()) {
    for (const CXCursor& cursor : children_of(parse.root())) index(cursor);
    for (; !queue_.empty(); queue_.pop_front()) {
        const auto [key, declaration] = queue_.front();
        gather(key, declaration);
    }
}

void Definitions::index(CXCursor cursor) {
    const bool is_cpp = language_ == Language::Cpp;
    // GCC counts a name that a system header's macro has pasted together as that header's.
    const bool is_test = cursor.kind == CXCursor_FunctionDecl && name_of(cursor).starts_with("assay_target_");
    if (is_cpp && is_in_system_header(cursor) && !is_test) {
        if (cursor.kind == CXCursor_LinkageSpec && !fopen_) fopen_ = member_named(cursor, "fopen");
        return;
    }
    if (is_function(cursor)) return index_function(cursor);
    if (is_derived_class(cursor)) derived_classes_.push_back(cursor);
    if (cursor.kind == CXCursor_OverloadedDeclRef) {
        for (unsigned index = 0; index < clang().getNumOverloadedDecls(cursor); ++index) {
            const CXCursor member = clang().getOverloadedDecl(cursor, index);
            if (is_function(member) && !is_pattern(member)) want(key_of(member), member);
        }
    }
    const bool is_naming = cursor.kind == CXCursor_UsingDeclaration &&
                           name_of(clang().getCursorSemanticParent(cursor)).starts_with(naming_class);
    const bool has_members = is_scope(cursor) || is_class(cursor) || is_naming ||
                             cursor.kind == CXCursor_FriendDecl || cursor.kind == CXCursor_ClassTemplate ||
                             cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
    for (const CXCursor& member : is_cpp&& has_members ? children_of(cursor) : std::vector<CXCursor>{})
        index(member);
    if (cursor.kind == CXCursor_VarDecl && !is_pattern(cursor)) index_variable(cursor);
}

void Definitions::index_variable(CXCursor cursor) {
    const bool is_cpp = language_ == Language::Cpp;
    const bool is_only_declared = is_cpp ? clang().isCursorDefinition(cursor) == 0
                                         : clang().Cursor_getStorageClass(cursor) == CX_SC_Extern;
    if (is_only_declared && !has_initializer(cursor)) return;
    const auto [entry, is_new] = defined_.emplace(key_of(cursor), cursor);
    if (!is_new && has_initializer(cursor)) entry->second = cursor;
    if (is_new && (!is_in_system_header(cursor) || !is_static(cursor))) want(entry->first, cursor);
}

void Definitions::index_function(CXCursor cursor) {
    const bool is_installed = is_in_system_header(cursor);
    const bool has_body = clang().isCursorDefinition(cursor) != 0;
    if (is_pattern(cursor)) {
        if (has_body)
            patterns_.emplace(offset_of(clang().getRangeEnd(clang().getCursorExtent(cursor))), cursor);
        return;
    }
    if (clang().getCursorAvailability(cursor) == CXAvailability_NotAvailable) return;
    if (!has_body && !needs_no_definition(cursor)) {
        if (!is_installed) declared_.emplace(key_of(cursor), cursor);
        return;
    }
    // An `extern inline` body in a system header only stands in for the library's own function.
    if (is_installed && clang().Cursor_getStorageClass(cursor) == CX_SC_Extern) return;
    const auto [entry, is_new] = defined_.insert_or_assign(key_of(cursor), cursor);
    if (!is_installed || !is_static(cursor)) want(entry->first, cursor);
}

void Definitions::want(const std::string& key, CXCursor declaration) {
    if (!is_compiler_builtin(key) && wanted_.insert(key).second) queue_.emplace_back(key, declaration);
}

/// Nothing in the tree shows where a destructor is called.
void Definitions::want_destructor(CXCursor member, References& references) {
    for (const CXCursor& other : children_of(clang().getCursorSemanticParent(member))) {
        if (other.kind == CXCursor_Destructor) references.named.emplace(key_of(other), other);
    }
}

void Definitions::add_unnamed_callees(References& references) {
    for (const auto& [other, cursor] : std::map(references.named)) {
        if (cursor.kind == CXCursor_Constructor && !is_in_system_header(cursor))
            want_destructor(cursor, references);
        if (is_function(cursor) && is_in_system_header(cursor)) add_callees_of_library(cursor, 0, references);
        // That is how libstdc++ opens them, and so the stub that answers.
        if (!fopen_ || !is_among(name_of(clang().getCursorSemanticParent(cursor)),
                                 "basic_ifstream basic_ofstream basic_fstream basic_filebuf"))
            continue;
        references.named.emplace("fopen", *fopen_);
        uses_file_streams_ = true;
    }
}

void Definitions::gather(const std::string& key, CXCursor declaration) {
    const bool is_variable = !is_function(declaration);
    if (language_ == Language::Cpp && !defined_.contains(key)) {
        const CXCursor definition = clang().getCursorDefinition(declaration);
        const bool has_body = clang().Cursor_isNull(definition) == 0;
        if (is_pattern(declaration) || name_of(declaration).starts_with("operator new") ||
            name_of(declaration).starts_with("operator delete"))
            return;
        if (is_in_system_header(declaration)) {
            const bool is_clock = name_of(declaration) == "now";
            const bool is_of_c = !is_variable && !key.contains('#') && !is_static(declaration);
            if (!is_of_c &&
                (has_body || (!is_variable && !is_clock &&
                              (is_in_standard_library(declaration) || needs_no_definition(declaration)))))
                return;
        } else if (has_body &&
                   patterns_.contains(offset_of(clang().getRangeEnd(clang().getCursorExtent(definition))))) {
            defined_.emplace(key, definition);
        } else if (has_body || (!is_variable && needs_no_definition(declaration))) {
            return;
        }
    }
    const bool is_here = defined_.contains(key);
    if (!is_here) {
        undefined_.emplace_back(key, declaration);
        if (!is_variable || is_in_system_header(declaration) ||
            is_function(clang().getCursorSemanticParent(declaration)))
            return;
    }
    Node node = Node::of(is_here ? defined_.at(key) : declaration);
    References references = References::in(node);
    if (language_ == Language::Cpp) add_unnamed_callees(references);
    for (const auto& [other, cursor] : references.named) {
        want(other, cursor);
        if (!references.read_only.contains(other)) changeable_.insert(other);
    }
    address_taken_.insert(references.address_taken.begin(), references.address_taken.end());
    gathered_.push_back({key, std::move(node), std::move(references)});
}

std::vector<CXCursor> Definitions::only_declared() const {
    std::vector<CXCursor> functions;
    for (const auto& [key, cursor] : declared_) {
        if (!defined_.contains(key) && !is_static(cursor)) functions.push_back(cursor);
    }
    return functions;
}

std::optional<CXCursor> Definitions::pattern_of(const Node& function) const {
    const auto found = patterns_.find(function.end);
    return found != patterns_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace assay
