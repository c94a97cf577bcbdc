#include "source/reader.h"

#include <deque>

#include "source/condition_text.h"
#include "source/parse.h"
#include "source/probe_planner.h"
#include "source/references.h"
#include "source/type_reader.h"
#include "support/hash.h"

namespace assay {
namespace {

bool is_static(CXCursor declaration) {
    return clang().getCursorLinkage(declaration) == CXLinkage_Internal;
}

bool has_initializer(CXCursor variable) {
    return clang().Cursor_isNull(clang().Cursor_getVarDeclInitializer(variable)) == 0;
}

bool is_compiler_builtin(std::string_view name) {
    return name.starts_with("__builtin_") || name.starts_with("__sync_") || name.starts_with("__atomic_") ||
           name.starts_with("__c11_atomic");
}

struct Definition {
    Node node;
    References references;
};

class Reader {
public:
    Reader(const Parse& parse, std::string_view text, const fs::path& source)
        : text_(text),
          errors_(parse.errors()),
          source_(source),
          planner_(text, reading_.unit.sites, reading_.probes) {
        reading_.has_errors = !std::ranges::all_of(errors_, &ParseError::is_in_system_header);
        for (const CXCursor& cursor : children_of(parse.root())) index(cursor);
    }

    Reading read() && {
        gather();
        uses_.propagate();
        for (const Definition& definition : gathered_) {
            definition.node.is(CXCursor_FunctionDecl) ? add_function(definition) : add_global(definition);
        }
        choose_subjects();
        restore_written_text(reading_.unit.sites);
        return std::move(reading_);
    }

private:
    void index(CXCursor cursor) {
        const bool is_extern = clang().Cursor_getStorageClass(cursor) == CX_SC_Extern;
        if (cursor.kind == CXCursor_FunctionDecl) {
            // An `extern inline` body in a system header only stands in for the library's own function.
            if (clang().isCursorDefinition(cursor) == 0 || (is_extern && is_in_system_header(cursor))) return;
        } else if (cursor.kind != CXCursor_VarDecl || (is_extern && !has_initializer(cursor))) {
            return;
        }
        const auto [entry, is_new] = defined_.emplace(name_of(cursor), cursor);
        if (!is_new && has_initializer(cursor)) entry->second = cursor;
        if (is_new && (!is_in_system_header(cursor) || !is_static(cursor))) want(entry->first, cursor);
    }

    void want(const std::string& name, CXCursor declaration) {
        if (!is_compiler_builtin(name) && wanted_.insert(name).second) queue_.emplace_back(name, declaration);
    }

    /// Collects the user's definitions, and only as much of the system's headers as they use.
    void gather() {
        for (; !queue_.empty(); queue_.pop_front()) {
            const auto [name, declaration] = queue_.front();
            const bool is_defined = defined_.contains(name);
            const bool is_function = declaration.kind == CXCursor_FunctionDecl;
            if (!is_defined) {
                const std::string symbol = take(clang().Cursor_getMangling(declaration));
                reading_.unit.externals.push_back({name, symbol.empty() ? name : symbol, is_function});
                const bool is_file_level =
                    clang().getCursorSemanticParent(declaration).kind == CXCursor_TranslationUnit;
                if (is_function || is_in_system_header(declaration) || !is_file_level) continue;
            }
            Node node = Node::of(is_defined ? defined_.at(name) : declaration);
            References references = References::in(node);
            if (error_in(node) == nullptr) uses_.study(node);
            for (const auto& [other, cursor] : references.named) {
                want(other, cursor);
                if (!references.read_only.contains(other)) changeable_.insert(other);
            }
            address_taken_.insert(references.address_taken.begin(), references.address_taken.end());
            gathered_.push_back({std::move(node), std::move(references)});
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
        for (unsigned at = next_code(text_, node.begin); at < node.end; at = next_code(text_, at + 1))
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
        const CXType type = clang().getCursorType(cursor);
        Unit& unit = reading_.unit;
        Function function{.name = name_of(cursor), .place = place_of(clang().getCursorLocation(cursor))};
        function.result = types_.read(clang().getResultType(type));
        function.is_static = is_static(cursor);
        function.is_inline_only = !function.is_static && clang().Cursor_isFunctionInlined(cursor) != 0;
        function.is_address_taken = address_taken_.contains(function.name);
        function.digest = digest_of(definition.node);
        function.reads_errno = definition.references.reads_errno;
        function.references = names_in(definition.references);
        Strings spellings;
        for (int index = 0; index < clang().Cursor_getNumArguments(cursor); ++index) {
            Member parameter =
                types_.read_parameter(clang().Cursor_getArgument(cursor, static_cast<unsigned>(index)));
            if (parameter.name.empty()) parameter.name = "argument" + std::to_string(index + 1);
            spellings.push_back(unit.types[parameter.type].spelling);
            function.parameters.push_back(std::move(parameter));
        }
        if (type.kind == CXType_FunctionProto && clang().isFunctionTypeVariadic(type) != 0) {
            function.obstacle = "it takes a variable number of arguments";
            spellings.emplace_back("...");
        }
        function.signature = unit.types[function.result].spelling + " (" + join(spellings, ", ") + ")";
        if (const ParseError* error = error_in(definition.node)) {
            function.obstacle = "libclang cannot read it: " + error->message;
        } else if (clang().isInvalidDeclaration(cursor) != 0) {
            function.obstacle = "libclang cannot read its declaration";
        } else if (!is_in_system_header(cursor) || !function.is_static) {
            planner_.plan(definition.node.children.back(), static_cast<std::uint32_t>(unit.functions.size()),
                          function.name);
        }
        // Until `choose_subjects`: whether it is more than a header's helper.
        function.is_subject = clang().Cursor_isFunctionInlined(cursor) == 0 && !is_in_system_header(cursor);
        unit.functions.push_back(std::move(function));
    }

    void add_global(const Definition& definition) {
        const CXCursor cursor = definition.node.cursor;
        const CXType type = definition.node.type();
        Global global{.member = types_.read_member(cursor), .is_static = is_static(cursor)};
        global.is_const =
            clang().isConstQualifiedType(type) != 0 || clang().isInvalidDeclaration(cursor) != 0;
        global.is_defined = defined_.contains(global.member.name);
        global.is_lookup_table =
            is_array(type) && has_initializer(cursor) && !changeable_.contains(global.member.name);
        global.references = names_in(definition.references);
        reading_.unit.data_digest = digest_of(definition.node, reading_.unit.data_digest);
        reading_.unit.globals.push_back(std::move(global));
    }

    /// A source's own functions, and what it includes in order to compile it: `#include "part.c"`, or a
    /// single-header library. A file that only includes headers stands for all that they define.
    void choose_subjects() {
        std::vector<Function>& functions = reading_.unit.functions;
        const auto is_own = [&](const Function& function) { return function.place.file == source_; };
        const auto is_in_header = [](const Function& function) {
            return function.place.file.ends_with(".h");
        };
        const bool has_own = std::ranges::any_of(
            functions, [&](const Function& function) { return is_own(function) && function.name != "main"; });
        for (Function& function : functions) {
            const bool is_helper = !function.is_subject || (function.is_static && is_in_header(function));
            function.is_subject =
                is_own(function) || !is_helper || (!has_own && !function.name.starts_with("__"));
        }
    }

    std::string_view text_;
    Reading reading_;
    std::vector<ParseError> errors_;
    const fs::path& source_;
    PointerUses uses_;
    TypeReader types_{reading_.unit.types, uses_};
    ProbePlanner planner_;
    std::map<std::string, CXCursor> defined_;
    std::set<std::string> wanted_;
    std::deque<std::pair<std::string, CXCursor>> queue_;
    std::vector<Definition> gathered_;
    std::set<std::string> changeable_;
    std::set<std::string> address_taken_;
};

}  // namespace

Result<Reading> read_unit(std::string_view text, const fs::path& source, const Strings& language,
                          bool is_from_clang) {
    TRY(load_libclang());
    const Parse parse(text, language, is_from_clang);
    if (!parse)
        return std::unexpected(
            Diagnostic{.message = "libclang cannot read it", .place = {source}, .cause = Cause::Build});
    return Reader(parse, text, source).read();
}

}  // namespace assay
