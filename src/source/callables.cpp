#include "source/callables.h"

#include <map>

#include "source/names.h"
#include "source/syntax.h"

namespace assay {
namespace {

unsigned begin_of(CXCursor cursor) {
    return offset_of(clang().getRangeStart(clang().getCursorExtent(cursor)));
}
unsigned end_of(CXCursor cursor) {
    return offset_of(clang().getRangeEnd(clang().getCursorExtent(cursor)));
}

class Finder {
public:
    Finder(const Parse& parse, const std::set<std::string>& names, const std::vector<Stretch>& sources)
        : is_cpp_(parse.language() == Language::Cpp), names_(names), sources_(sources) {
        visit(parse.root(), 0);
    }

    std::vector<Callable> take() && {
        for (Callable& callable : found_) {
            const std::string name = callable.name.substr(callable.name.rfind(':') + 1);
            const bool is_operator =
                name.starts_with("operator") && name.find_first_of("+-*/%^&|~!=<>,([") != std::string::npos;
            callable.needs_its_name =
                callable.needs_its_name || is_operator || unresolved_names_.contains(name);
        }
        return std::move(found_);
    }

private:
    /// `callee` is where the function of the nearest call is named.
    void visit(CXCursor cursor, unsigned callee) {
        if (is_function(cursor) && cursor.kind != CXCursor_Destructor && names_.contains(name_of(cursor)))
            add_declaration(cursor);
        if (is_in_system_header(cursor) && !is_scope(cursor) &&
            (clang().isExpression(cursor.kind) == 0 && clang().isStatement(cursor.kind) == 0))
            return;
        if (cursor.kind == CXCursor_DeclRefExpr) add_reference(cursor, callee);
        const std::vector<CXCursor> children = children_of(cursor);
        if (cursor.kind == CXCursor_CallExpr && !children.empty()) callee = end_of(children.front());
        for (const CXCursor& child : children) visit(child, callee);
    }

    void add_reference(CXCursor expression, unsigned callee) {
        const unsigned begin = begin_of(expression);
        if (std::ranges::none_of(sources_, [&](const Stretch& source) {
                return begin >= source.first && begin < source.second;
            }))
            return;
        CXCursor target = clang().getCursorReferenced(expression);
        // In a template, a call whose arguments depend on a parameter is not yet resolved.
        if (target.kind == CXCursor_OverloadedDeclRef && clang().getNumOverloadedDecls(target) == 1)
            target = clang().getOverloadedDecl(target, 0);
        if (target.kind == CXCursor_OverloadedDeclRef) unresolved_names_.insert(name_of(target));
        if (target.kind != CXCursor_FunctionDecl || !names_.contains(name_of(target))) return;
        const unsigned end = end_of(expression);
        if (seen_references_.insert(end).second)
            entry_for(target).references.push_back({begin_of(expression), end, end == callee});
    }

    void add_declaration(CXCursor cursor) {
        Callable& callable = entry_for(cursor);
        if (!callable.has_prototype) describe(cursor, callable);
        callable.is_from_system = callable.is_from_system || is_in_system_header(cursor);
        if (is_in_system_header(cursor)) return;
        callable.heads.emplace_back(begin_of(cursor), end_of(cursor));
        if (clang().isCursorDefinition(cursor) == 0) return;
        describe(cursor, callable);
        const std::vector<CXCursor> children = children_of(cursor);
        if (!children.empty() && children.back().kind == CXCursor_CompoundStmt) {
            callable.heads.back().second = begin_of(children.back());
            callable.body = begin_of(children.back()) + 1;
        } else if (callable.obstacle.empty()) {
            callable.obstacle = "it has no plain body";
        }
    }

    Callable& entry_for(CXCursor cursor) {
        const auto [entry, is_new] =
            indexes_.emplace(clang().getCanonicalCursor(cursor).data[0], found_.size());
        if (is_new) describe(cursor, found_.emplace_back());
        return found_[entry->second];
    }

    std::string spelling(CXType type) const {
        const CXType canonical = clang().getCanonicalType(type);
        if (is_array(canonical) && is_array(type))
            return "__typeof__(" + spelling(clang().getElementType(type)) + ") *";
        // A typedef may be the only name that a type of C has. In C++ it may need a scope that is not
        // written.
        const bool is_as_written = !is_cpp_ || is_array(canonical);
        return replace_all(assay::take(clang().getTypeSpelling(is_as_written ? type : canonical)),
                           "(anonymous namespace)::", "");
    }

    void describe(CXCursor cursor, Callable& callable) const {
        const CXType type = clang().getCursorType(cursor);
        callable.name = qualified_name(cursor);
        callable.obstacle = obstacle_of(cursor);
        if (!callable.obstacle.empty()) return;
        callable.symbol = assay::take(clang().Cursor_getMangling(cursor));
        callable.result = spelling(clang().getResultType(type));
        callable.has_prototype = clang().getCanonicalType(type).kind == CXType_FunctionProto ||
                                 clang().isCursorDefinition(cursor) != 0;
        callable.is_variadic = clang().getCanonicalType(type).kind == CXType_FunctionProto &&
                               clang().isFunctionTypeVariadic(type) != 0;
        callable.is_noexcept =
            clang().getCursorExceptionSpecificationType(cursor) > CXCursor_ExceptionSpecificationKind_None;
        const std::vector<Callable::Parameter> earlier = std::exchange(callable.parameters, {});
        for (int index = 0; index < clang().Cursor_getNumArguments(cursor); ++index) {
            const CXCursor parameter = clang().Cursor_getArgument(cursor, static_cast<unsigned>(index));
            const CXType declared = clang().getCursorType(parameter);
            const CXType passed = clang().getArgType(type, static_cast<unsigned>(index));
            const unsigned place =
                name_of(parameter).empty() ? offset_of(clang().getCursorLocation(parameter)) : 0;
            callable.parameters.push_back(
                {name_of(parameter), spelling(declared), assay::take(clang().getTypeSpelling(declared)),
                 spelling(passed.kind != CXType_Invalid ? passed : declared), place});
            if (place != 0 && callable.parameters.size() <= earlier.size())
                callable.parameters.back().name = earlier[callable.parameters.size() - 1].name;
            callable.needs_its_name =
                callable.needs_its_name ||
                clang().Cursor_isNull(clang().Cursor_getVarDeclInitializer(parameter)) == 0;
        }
        if (cursor.kind != CXCursor_CXXMethod) return;
        const CXCursor owner = clang().getCursorSemanticParent(cursor);
        callable.class_name = qualified_name(owner);
        callable.class_end = end_of(owner) - 1;
        callable.is_const = clang().CXXMethod_isConst(cursor) != 0;
        callable.is_static_member = clang().CXXMethod_isStatic(cursor) != 0;
    }

    static std::string obstacle_of(CXCursor cursor) {
        const CXCursorKind owner = clang().getCursorSemanticParent(cursor).kind;
        if (cursor.kind == CXCursor_FunctionTemplate || owner == CXCursor_ClassTemplate ||
            owner == CXCursor_ClassTemplatePartialSpecialization)
            return "it is a template";
        if (clang().getResultType(clang().getCursorType(cursor)).kind == CXType_Auto)
            return "its result is declared auto";
        for (int index = 0; index < clang().Cursor_getNumArguments(cursor); ++index) {
            const CXType type = clang().getCanonicalType(
                clang().getCursorType(clang().Cursor_getArgument(cursor, static_cast<unsigned>(index))));
            if ((is_array(type) ? clang().getElementType(type) : clang().getPointeeType(type)).kind ==
                CXType_VariableArray)
                return "it takes an array whose rows have a variable length";
        }
        if (cursor.kind == CXCursor_Constructor) return "it is a constructor";
        if (clang().isInvalidDeclaration(cursor) != 0) return "libclang cannot read its declaration";
        if (cursor.kind == CXCursor_CXXMethod && clang().CXXMethod_isPureVirtual(cursor) != 0)
            return "it is pure virtual; stub the function that overrides it";
        return {};
    }

    bool is_cpp_;
    const std::set<std::string>& names_;
    const std::vector<Stretch>& sources_;
    std::set<std::string> unresolved_names_;
    std::vector<Callable> found_;
    std::map<const void*, std::size_t> indexes_;
    std::set<unsigned> seen_references_;
};

}  // namespace

std::vector<Callable> find_callables(const Parse& parse, const std::set<std::string>& names,
                                     const std::vector<Stretch>& sources) {
    return Finder(parse, names, sources).take();
}

std::set<std::string> external_variables(const Parse& parse) {
    std::set<std::string> names;
    const auto collect = [](CXCursor cursor, CXCursor, CXClientData found) {
        if (cursor.kind == CXCursor_VarDecl && clang().getCursorLinkage(cursor) == CXLinkage_External) {
            static_cast<std::set<std::string>*>(found)->insert(name_of(cursor));
        }
        return CXChildVisit_Recurse;
    };
    clang().visitChildren(parse.root(), collect, &names);
    return names;
}

}  // namespace assay
