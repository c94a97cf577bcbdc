#include "source/reader.h"

#include <ranges>
#include <span>

#include "model/lifecycle.h"
#include "source/condition_text.h"
#include "source/definitions.h"
#include "source/function_reader.h"
#include "source/names.h"
#include "source/probe_planner.h"
#include "support/hash.h"

namespace assay {
namespace {

class Reader {
public:
    Reader(const Parse& parse, std::string_view text, const fs::path& source)
        : text_(text),
          errors_(parse.errors()),
          source_(source),
          definitions_(parse),
          types_(unit_.types, uses_, parse.language()),
          planner_(text, unit_.sites, reading_.probes, ProbeStyle::Measuring, parse.language()) {
        unit_.language = parse.language();
        reading_.uses_file_streams = definitions_.uses_file_streams();
        add_local_names(parse.root());
        reading_.has_errors = !std::ranges::all_of(errors_, [&](const ParseError& error) {
            return error.is_in_system_header || error.offset >= text.size();
        });
    }

    Reading read() && {
        for (const Definition& definition : definitions_.gathered()) {
            if (error_in(definition.node) == nullptr) uses_.study(definition.node);
        }
        uses_.propagate();
        for (const Definition& definition : definitions_.gathered())
            is_function(definition.node.cursor) ? add_function(definition) : add_global(definition);
        choose_subjects();
        for (const CXCursor& derived : definitions_.derived_classes())
            types_.read(clang().getCursorType(derived));
        add_declared_functions();
        for (const auto& [key, declaration] : definitions_.undefined())
            unit_.externals.push_back(read_external(key, declaration, text_, types_, unit_.types));
        add_implicit_constructors();
        link_overriders();
        link_parts();
        tell_overloads_apart(unit_);
        restore_written_text(unit_.sites);
        return std::move(reading_);
    }

private:
    void add_local_names(CXCursor scope) {
        for (const CXCursor& cursor : children_of(scope)) {
            if (is_in_system_header(cursor) || place_of(clang().getCursorLocation(cursor)).file != source_)
                continue;
            const bool is_type = ((is_class(cursor) || cursor.kind == CXCursor_EnumDecl) &&
                                  clang().isCursorDefinition(cursor) != 0) ||
                                 cursor.kind == CXCursor_TypedefDecl;
            const std::string name = name_of(cursor);
            const bool is_first =
                place_of(clang().getCursorLocation(clang().getCanonicalCursor(cursor))).file == source_;
            if ((is_type || cursor.kind == CXCursor_EnumConstantDecl) && is_first && !name.empty() &&
                !name.contains('('))
                reading_.local_names.push_back(name);
            if (is_scope(cursor) || cursor.kind == CXCursor_EnumDecl) add_local_names(cursor);
        }
    }

    const ParseError* error_in(const Node& node) const {
        const auto found = std::ranges::find_if(errors_, [&](const ParseError& error) {
            return error.offset >= node.begin && error.offset < node.end;
        });
        return found != errors_.end() ? &*found : nullptr;
    }

    std::uint64_t digest_of(const Node& node, std::uint64_t seed = 0) const {
        std::string code;
        for (unsigned at = next_code(text_, node.begin); at < node.end && at < text_.size();
             at = next_code(text_, at + 1))
            code += text_[at];
        return hash_of(code, seed);
    }

    static Strings names_in(const References& references) {
        Strings names;
        for (const auto& [name, cursor] : references.named) names.push_back(name);
        return names;
    }

    void add_function(const Definition& definition) {
        const CXCursor cursor = definition.node.cursor;
        Function function = read_function(cursor, types_, unit_.types);
        read_hand_written(definition.node, function, types_, unit_.types);
        function.is_address_taken = definitions_.is_address_taken(function.key) &&
                                    function.calling == Calling::Plain && !function.is_hand_written;
        function.digest = digest_of(definition.node);
        function.has_statics = definition.references.has_statics;
        function.reads_errno = definition.references.reads_errno;
        function.references = names_in(definition.references);
        function.read.assign(definition.references.read.begin(), definition.references.read.end());
        function.written.assign(definition.references.written.begin(), definition.references.written.end());
        function.fields.assign(definition.references.fields.begin(), definition.references.fields.end());
        function.literals.assign(definition.references.literals.begin(),
                                 definition.references.literals.end());
        function.body = {definition.node.begin, definition.node.end};
        const std::optional<CXCursor> pattern = definitions_.pattern_of(definition.node);
        const bool has_body = text_[definition.node.end - 1] == '}';
        if (const ParseError* error = error_in(definition.node)) {
            function.obstacle = "libclang cannot read it: " + error->message;
        } else if (has_body && clang().isInvalidDeclaration(cursor) == 0 &&
                   (!is_in_system_header(cursor) || !function.is_static)) {
            const auto [owner, is_new] =
                owners_.emplace(definition.node.end, static_cast<std::uint32_t>(unit_.functions.size()));
            if (is_new)
                planner_.plan(pattern ? Node::of(*pattern) : definition.node, owner->second, function.name);
            if (!is_new) function.twin = owner->second;
        }
        if (pattern) function.is_inline_only = !function.is_static;
        // Until `choose_subjects`: whether it is more than a header's helper.
        function.is_subject =
            (clang().Cursor_isFunctionInlined(cursor) == 0 || pattern) && !is_in_system_header(cursor);
        if (!has_body || function.plain_name().starts_with("assay_")) never_subjects_.insert(function.key);
        note_overriding(cursor, function.key);
        unit_.functions.push_back(std::move(function));
    }

    void add_global(const Definition& definition) {
        const CXCursor cursor = definition.node.cursor;
        const CXType type = definition.node.type();
        Global global{.member = types_.read_member(cursor),
                      .file = place_of(clang().getCursorLocation(cursor)).file,
                      .is_static = is_static(cursor)};
        global.member.name = definition.key;
        global.is_const = clang().isConstQualifiedType(type) != 0 ||
                          clang().isInvalidDeclaration(cursor) != 0 || is_hidden(cursor) ||
                          unit_.types[global.member.type].is_reference();
        global.is_hidden = is_hidden(cursor) && clang().isConstQualifiedType(type) == 0;
        global.is_defined = definitions_.is_defined(definition.key);
        global.is_lookup_table =
            is_array(type) && has_initializer(cursor) && !definitions_.is_changed(definition.key);
        global.references = names_in(definition.references);
        unit_.data_digest = digest_of(definition.node, unit_.data_digest);
        unit_.globals.push_back(std::move(global));
    }

    /// Another source may have the functions that make this one's objects.
    void add_declared_functions() {
        std::vector<CXCursor> chosen = definitions_.only_declared();
        std::set<std::string> handles;
        for (const Function& function : unit_.functions) {
            for (const Member& parameter : function.parameters)
                handles.insert(handle_of(unit_.types, parameter.type, parameter.declared_type));
        }
        const auto is_object = [&](CXType type) {
            return types_.knows_object(type) || handles.contains(replace_all(spelling_of(type), " ", ""));
        };
        std::erase_if(chosen, [&](CXCursor cursor) {
            const CXType type = clang().getCursorType(cursor);
            bool is_about_object =
                is_object(clang().getResultType(type)) || is_class(clang().getCursorSemanticParent(cursor));
            for (int index = 0; index < clang().getNumArgTypes(type); ++index)
                is_about_object =
                    is_about_object || is_object(clang().getArgType(type, static_cast<unsigned>(index)));
            return !is_about_object;
        });
        for (const CXCursor& cursor : chosen) {
            Function& function = unit_.functions.emplace_back(read_function(cursor, types_, unit_.types));
            function.is_defined = false;
            note_overriding(cursor, function.key);
        }
    }

    void add_implicit_constructors() {
        for (const TypeId id : types_.default_constructible()) {
            const auto is_one = [&](const Function& function) {
                return function.calling == Calling::Constructor && function.result == id &&
                       function.parameters.empty();
            };
            const bool has_methods = std::ranges::any_of(unit_.functions, [&](const Function& function) {
                return function.calling == Calling::Method &&
                       unit_.types[function.parameters.front().type].element == id;
            });
            if ((has_methods || !can_be_written(unit_.types, unit_.types[id])) &&
                std::ranges::none_of(unit_.functions, is_one) && !unit_.types[id].spelling.contains('{'))
                unit_.functions.push_back(implicit_constructor(id, unit_.types[id]));
        }
    }

    void note_overriding(CXCursor method, const std::string& key) {
        CXCursor* overridden = nullptr;
        unsigned count = 0;
        clang().getOverriddenCursors(method, &overridden, &count);
        for (const CXCursor& other : std::span(overridden, count)) overriders_[key_of(other)].push_back(key);
        if (overridden != nullptr) clang().disposeOverriddenCursors(overridden);
    }

    /// A call of a virtual function can come to any that overrides it.
    void link_overriders() {
        for (Function& function : unit_.functions) {
            if (const auto found = overriders_.find(function.key); found != overriders_.end())
                append(function.references, found->second);
        }
    }

    /// A constructor or destructor calls those of the bases and fields without naming them.
    void link_parts() {
        std::map<std::pair<TypeId, Calling>, Strings> special;
        const auto owner = [&](const Function& function) {
            return function.calling == Calling::Constructor
                       ? function.result
                       : unit_.types[function.parameters.front().type].element;
        };
        const auto is_special = [](const Function& function) {
            return function.calling == Calling::Constructor || function.calling == Calling::Destructor;
        };
        for (const Function& function : unit_.functions | std::views::filter(is_special))
            special[{owner(function), function.calling}].push_back(function.key);
        for (Function& function : unit_.functions | std::views::filter(is_special)) {
            const Type& type = unit_.types[owner(function)];
            if (type.base) append(function.references, special[{*type.base, function.calling}]);
            for (const Member& field : type.fields)
                append(function.references, special[{field.type, function.calling}]);
        }
    }

    /// A source's own functions, and what it includes in order to compile it: `#include "part.c"`, or a
    /// single-header library. A file that only includes headers stands for all that they define, and one of
    /// C++ for the inline members in the header of its name.
    void choose_subjects() {
        const auto is_own = [&](const Function& function) { return function.place.file == source_; };
        const bool has_own = std::ranges::any_of(unit_.functions, [&](const Function& function) {
            return is_own(function) && function.name != "main";
        });
        for (Function& function : unit_.functions) {
            const fs::path file = function.place.file;
            const bool is_in_header = file.extension().native().starts_with(".h");
            const bool is_helper =
                !function.is_subject || (function.is_static && is_in_header && unit_.language == Language::C);
            const bool is_in_own_header = unit_.language == Language::Cpp && file.stem() == source_.stem();
            function.is_subject = (is_own(function) || !is_helper || is_in_own_header ||
                                   (!has_own && !function.name.starts_with("__"))) &&
                                  !never_subjects_.contains(function.key);
        }
    }

    std::string_view text_;
    Reading reading_;
    Unit& unit_ = reading_.unit;
    std::vector<ParseError> errors_;
    const fs::path& source_;
    Definitions definitions_;
    PointerUses uses_;
    TypeReader types_;
    ProbePlanner planner_;
    std::map<unsigned, std::uint32_t> owners_;  ///< The function that has the sites of each body.
    std::set<std::string> never_subjects_;
    std::map<std::string, Strings> overriders_;
};

}  // namespace

Result<Reading> read_unit(std::string_view text, const fs::path& source, const Strings& flags,
                          bool is_from_clang, Language language) {
    TRY(load_libclang());
    std::optional<Parse> parse(std::in_place, text, flags, is_from_clang, language);
    const std::string naming = *parse ? text_naming_instantiations(*parse) : "";
    if (!naming.empty()) parse.emplace(std::string(text) + naming, flags, is_from_clang, language);
    if (!*parse)
        return std::unexpected(
            Diagnostic{.message = "libclang cannot read it", .place = {source}, .cause = Cause::Build});
    return Reader(*parse, text, source).read();
}

}  // namespace assay
