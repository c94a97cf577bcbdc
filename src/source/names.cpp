#include "source/names.h"

#include "support/text.h"

namespace assay {
namespace {

CXCursor parent_of(CXCursor declaration) {
    return clang().getCursorSemanticParent(declaration);
}

bool is_top(CXCursor cursor) {
    return cursor.kind == CXCursor_TranslationUnit || clang().Cursor_isNull(cursor) != 0 ||
           clang().isDeclaration(cursor.kind) == 0;
}

}  // namespace

bool is_function(CXCursor declaration) {
    return declaration.kind == CXCursor_FunctionDecl || declaration.kind == CXCursor_CXXMethod ||
           declaration.kind == CXCursor_FunctionTemplate ||
           (declaration.kind >= CXCursor_Constructor && declaration.kind <= CXCursor_ConversionFunction);
}

bool is_class(CXCursor declaration) {
    return declaration.kind >= CXCursor_StructDecl && declaration.kind <= CXCursor_ClassDecl;
}

bool is_scope(CXCursor declaration) {
    return declaration.kind == CXCursor_Namespace || declaration.kind == CXCursor_LinkageSpec ||
           declaration.kind == CXCursor_UnexposedDecl;
}

bool is_pattern(CXCursor declaration) {
    if (is_top(declaration)) return false;
    const bool is_template = declaration.kind >= CXCursor_FunctionTemplate &&
                             declaration.kind <= CXCursor_ClassTemplatePartialSpecialization;
    return is_template || is_pattern(parent_of(declaration)) ||
           is_pattern(clang().getCursorLexicalParent(declaration));
}

bool is_hidden(CXCursor declaration) {
    if (is_top(declaration)) return false;
    const CXCursor parent = parent_of(declaration);
    const bool is_restricted = is_class(parent) && clang().getCXXAccessSpecifier(declaration) > CX_CXXPublic;
    return is_restricted || is_function(parent) || is_hidden(parent);
}

bool is_in_standard_library(CXCursor declaration) {
    const std::string home = home_of(declaration);
    return is_among(home.substr(0, home.find(':')), "std __gnu_cxx __cxxabiv1");
}

std::string spelling_of(CXType type) {
    std::string spelling = replace_all(take(clang().getTypeSpelling(type)), "(anonymous namespace)::", "");
    for (const std::string_view start : {"(unnamed ", "(anonymous ", "(lambda "}) {
        for (std::size_t open = spelling.find(start); open != std::string::npos; open = spelling.find(start))
            spelling.replace(open, spelling.find(')', open) + 1 - open, "{...}");
    }
    return spelling;
}

std::string qualified_name(CXCursor declaration) {
    if (is_top(declaration)) return {};
    if (is_class(declaration))
        return spelling_of(clang().getCanonicalType(clang().getCursorType(declaration)));
    const std::string outer = qualified_name(parent_of(declaration));
    const std::string own = declaration.kind == CXCursor_LinkageSpec ? "" : name_of(declaration);
    return outer + (outer.empty() || own.empty() ? "" : "::") + own;
}

std::string home_of(CXCursor declaration) {
    if (is_top(declaration)) return {};
    const CXCursor parent = parent_of(declaration);
    return parent.kind == CXCursor_Namespace ? qualified_name(parent) : home_of(parent);
}

std::string template_arguments(CXCursor function) {
    const std::string name = name_of(function);
    if (clang().getSpecializedCursorTemplate(function).kind != CXCursor_FunctionTemplate ||
        name.starts_with("operator") || function.kind == CXCursor_Constructor)
        return {};
    CXPrintingPolicy policy = clang().getCursorPrintingPolicy(function);
    clang().PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    clang().PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    const std::string head = take(clang().getCursorPrettyPrinted(function, policy));
    clang().PrintingPolicy_dispose(policy);
    for (std::size_t at = head.find(name + "<"); at != std::string::npos;
         at = head.find(name + "<", at + 1)) {
        const std::size_t open = at + name.size();
        std::size_t end = open;
        for (int depth = 0; end < head.size() && (depth > 0 || end == open); ++end)
            depth += static_cast<int>(head[end] == '<') - static_cast<int>(head[end] == '>');
        if (head[end] == '(')
            return replace_all(head.substr(open, end - open), "(anonymous namespace)::", "");
    }
    return {};
}

std::string key_of(CXCursor declaration) {
    if (!is_function(declaration)) return qualified_name(declaration);
    // Only the identifier of a function of C++ has its parameters, after a `#`.
    const std::string identifier = take(clang().getCursorUSR(declaration));
    return identifier.contains('#') ? identifier : name_of(declaration);
}

}  // namespace assay
