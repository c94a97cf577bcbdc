#include "source/callables.h"

#include <map>

#include "source/syntax.h"

namespace assay {
namespace {

bool is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod || cursor.kind == CXCursor_FunctionTemplate ||
           cursor.kind == CXCursor_Constructor;
}

bool is_scope(CXCursor cursor) {
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
}

std::string qualified_name(CXCursor cursor) {
    if (cursor.kind == CXCursor_TranslationUnit || clang().Cursor_isNull(cursor) != 0) return {};
    const std::string outer = qualified_name(clang().getCursorSemanticParent(cursor));
    const std::string own = cursor.kind == CXCursor_LinkageSpec ? "" : name_of(cursor);
    return outer + (outer.empty() || own.empty() ? "" : "::") + own;
}

unsigned begin_of(CXCursor cursor) { return offset_of(clang().getRangeStart(clang().getCursorExtent(cursor))); }
unsigned end_of(CXCursor cursor) { return offset_of(clang().getRangeEnd(clang().getCursorExtent(cursor))); }

class Finder {
public:
    Finder(const Parse& parse, const std::set<std::string>& names, unsigned end_of_references)
        : is_cpp_(parse.language() == Language::Cpp), names_(names), end_of_references_(end_of_references) {
        visit(parse.root(), 0);
    }

    std::vector<Callable> take() && { return std::move(found_); }

private:
    /// `callee` is where the function of the nearest call is named.
    void visit(CXCursor cursor, unsigned callee) {
        if (is_function(cursor) && names_.contains(name_of(cursor))) add_declaration(cursor);
        if (is_in_system_header(cursor) && !is_scope(cursor) && (clang().isExpression(cursor.kind) == 0 && clang().isStatement(cursor.kind) == 0)) return;
        if (cursor.kind == CXCursor_DeclRefExpr) add_reference(cursor, callee);
        const std::vector<CXCursor> children = children_of(cursor);
        if (cursor.kind == CXCursor_CallExpr && !children.empty()) callee = end_of(children.front());
        for (const CXCursor& child : children) visit(child, callee);
    }

    void add_reference(CXCursor expression, unsigned callee) {
        if (begin_of(expression) >= end_of_references_) return;
        CXCursor target = clang().getCursorReferenced(expression);
        // In a template, a call whose arguments depend on a parameter is not yet resolved.
        if (target.kind == CXCursor_OverloadedDeclRef && clang().getNumOverloadedDecls(target) == 1) target = clang().getOverloadedDecl(target, 0);
        if (target.kind != CXCursor_FunctionDecl || !names_.contains(name_of(target))) return;
        const unsigned end = end_of(expression);
        if (seen_references_.insert(end).second) entry_for(target).references.push_back({begin_of(expression), end, end == callee});
    }

    void add_declaration(CXCursor cursor) {
        Callable& callable = entry_for(cursor);
        if (!callable.has_prototype) describe(cursor, callable);
        if (clang().isCursorDefinition(cursor) == 0 || is_in_system_header(cursor)) return;
        describe(cursor, callable);
        const std::vector<CXCursor> children = children_of(cursor);
        if (!children.empty() && children.back().kind == CXCursor_CompoundStmt) {
            callable.body = begin_of(children.back()) + 1;
        } else if (callable.obstacle.empty()) {
            callable.obstacle = "it has no plain body";
        }
    }

    Callable& entry_for(CXCursor cursor) {
        const auto [entry, is_new] = indexes_.emplace(clang().getCanonicalCursor(cursor).data[0], found_.size());
        if (is_new) describe(cursor, found_.emplace_back());
        return found_[entry->second];
    }

    std::string spelling(CXType type) const {
        const CXType canonical = clang().getCanonicalType(type);
        if (is_array(canonical) && is_array(type)) return "__typeof__(" + spelling(clang().getElementType(type)) + ") *";
        // A typedef may be the only name that a type of C has. In C++ it may need a scope that is not written.
        const bool is_as_written = !is_cpp_ || is_array(canonical);
        return replace_all(assay::take(clang().getTypeSpelling(is_as_written ? type : canonical)), "(anonymous namespace)::", "");
    }

    void describe(CXCursor cursor, Callable& callable) const {
        const CXType type = clang().getCursorType(cursor);
        callable.name = qualified_name(cursor);
        callable.obstacle = obstacle_of(cursor);
        if (!callable.obstacle.empty()) return;
        callable.symbol = assay::take(clang().Cursor_getMangling(cursor));
        callable.result = spelling(clang().getResultType(type));
        callable.has_prototype = clang().getCanonicalType(type).kind == CXType_FunctionProto || clang().isCursorDefinition(cursor) != 0;
        callable.is_variadic = clang().getCanonicalType(type).kind == CXType_FunctionProto && clang().isFunctionTypeVariadic(type) != 0;
        callable.is_noexcept = clang().getCursorExceptionSpecificationType(cursor) > CXCursor_ExceptionSpecificationKind_None;
        const std::vector<Callable::Parameter> earlier = std::exchange(callable.parameters, {});
        for (int index = 0; index < clang().Cursor_getNumArguments(cursor); ++index) {
            const CXCursor parameter = clang().Cursor_getArgument(cursor, static_cast<unsigned>(index));
            const CXType declared = clang().getCursorType(parameter);
            const CXType passed = clang().getArgType(type, static_cast<unsigned>(index));
            const unsigned place = name_of(parameter).empty() ? offset_of(clang().getCursorLocation(parameter)) : 0;
            callable.parameters.push_back({name_of(parameter), spelling(declared), assay::take(clang().getTypeSpelling(declared)),
                                           spelling(passed.kind != CXType_Invalid ? passed : declared), place});
            if (place != 0 && callable.parameters.size() <= earlier.size()) callable.parameters.back().name = earlier[callable.parameters.size() - 1].name;
            callable.has_defaults = callable.has_defaults || clang().Cursor_isNull(clang().Cursor_getVarDeclInitializer(parameter)) == 0;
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
        if (cursor.kind == CXCursor_FunctionTemplate || owner == CXCursor_ClassTemplate || owner == CXCursor_ClassTemplatePartialSpecialization) return "it is a template";
        if (cursor.kind == CXCursor_Constructor) return "it is a constructor";
        if (clang().isInvalidDeclaration(cursor) != 0) return "libclang cannot read its declaration";
        if (cursor.kind == CXCursor_CXXMethod && clang().CXXMethod_isPureVirtual(cursor) != 0) return "it is pure virtual; stub the function that overrides it";
        return {};
    }

    bool is_cpp_;
    const std::set<std::string>& names_;
    unsigned end_of_references_;
    std::vector<Callable> found_;
    std::map<const void*, std::size_t> indexes_;
    std::set<unsigned> seen_references_;
};

}  // namespace

std::vector<Callable> find_callables(const Parse& parse, const std::set<std::string>& names, unsigned end_of_references) {
    return Finder(parse, names, end_of_references).take();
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
