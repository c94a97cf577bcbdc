#include "source/references.h"

#include "source/names.h"
#include "source/type_reader.h"

namespace assay {
namespace {

enum class Access : std::uint8_t { Other, Call, Assignment, Load, ElementLoad };

class Walk {
public:
    References finish() {
        for (const auto& [name, cursor] : found_.named) {
            if (!changeable_.contains(name)) found_.read_only.insert(name);
        }
        return std::move(found_);
    }

    void visit(const Node& node, Access access) {
        if (node.is(CXCursor_UnaryExpr)) return;
        if (node.is(CXCursor_DeclRefExpr)) return note(clang().getCursorReferenced(node.cursor), access);
        if (node.is(CXCursor_StringLiteral)) return note_literal(node);
        const CXCursor referenced = node.is(CXCursor_CallExpr) || node.is(CXCursor_MemberRefExpr)
                                        ? clang().getCursorReferenced(node.cursor)
                                        : CXCursor{};
        if (referenced.kind == CXCursor_FieldDecl) found_.fields.insert(name_of(referenced));
        if (is_function(referenced) && referenced.kind != CXCursor_FunctionDecl)
            note(referenced, Access::Call);
        if (const auto callee = node.callee(); callee && name_of(*callee) == "__errno_location") {
            found_.reads_errno = found_.reads_errno || access != Access::Assignment;
        }
        for (const Node& child : node.children) {
            // An operator of C++ is named between its operands.
            const bool is_operator =
                node.is(CXCursor_CallExpr) && name_of(child.cursor).starts_with("operator");
            const Access first =
                &child == &node.children.front() ? access_of_first_child(node, access) : Access::Other;
            visit(child, is_operator ? Access::Call : first);
        }
    }

private:
    static Access access_of_first_child(const Node& node, Access access) {
        switch (node.kind()) {
        case CXCursor_CallExpr: return Access::Call;
        case CXCursor_BinaryOperator:
            return node.binary_operator() == CXBinaryOperator_Assign ? Access::Assignment : Access::Other;
        case CXCursor_UnexposedExpr:
            return (access == Access::Other || access == Access::Assignment) &&
                           !is_array(node.children.front().type())
                       ? Access::Load
                       : access;
        case CXCursor_ArraySubscriptExpr: return access == Access::Load ? Access::ElementLoad : access;
        case CXCursor_UnaryOperator:
            return node.unary_operator() == CXUnaryOperator_Deref ? access : Access::Other;
        case CXCursor_MemberRefExpr:
        case CXCursor_ParenExpr: return access;
        default: return Access::Other;
        }
    }

    void note_literal(const Node& literal) {
        constexpr std::size_t longest = 26;
        const std::string text = name_of(literal.cursor);
        if (text.size() > 2 && text.size() <= longest && text.starts_with('"') && !text.contains('\\') &&
            !text.contains('%'))
            found_.literals.insert(text.substr(1, text.size() - 2));
    }

    void note(CXCursor declaration, Access access) {
        const bool is_function = assay::is_function(declaration);
        const bool is_global = declaration.kind == CXCursor_VarDecl &&
                               clang().getCursorLinkage(declaration) != CXLinkage_NoLinkage;
        if (declaration.kind == CXCursor_VarDecl && !is_global &&
            clang().Cursor_hasVarDeclGlobalStorage(declaration) == 1)
            found_.has_statics = found_.has_statics || !is_const(clang().getCursorType(declaration));
        if (!is_function && !is_global) return;
        const std::string name = key_of(declaration);
        found_.named.emplace(name, declaration);
        if (is_function && access != Access::Call) found_.address_taken.insert(name);
        if (is_global && access != Access::Assignment) found_.read.insert(name);
        // A pointer that is loaded can be written through.
        const bool is_load =
            access == Access::ElementLoad ||
            (access == Access::Load && plain(clang().getCursorType(declaration)).kind != CXType_Pointer &&
             plain(clang().getCursorType(declaration)).kind != CXType_Record);
        if (is_global && !is_load) found_.written.insert(name);
        if (access != Access::ElementLoad) changeable_.insert(name);
    }

    References found_;
    std::set<std::string> changeable_;
};

}  // namespace

References References::in(const Node& node) {
    Walk walk;
    walk.visit(node, Access::Other);
    return walk.finish();
}

}  // namespace assay
