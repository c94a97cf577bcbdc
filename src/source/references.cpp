#include "source/references.h"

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
        if (const auto callee = node.callee(); callee && name_of(*callee) == "__errno_location") {
            found_.reads_errno = found_.reads_errno || access != Access::Assignment;
        }
        for (const Node& child : node.children) {
            visit(child,
                  &child == &node.children.front() ? access_of_first_child(node, access) : Access::Other);
        }
    }

private:
    static Access access_of_first_child(const Node& node, Access access) {
        switch (node.kind()) {
        case CXCursor_CallExpr: return Access::Call;
        case CXCursor_BinaryOperator:
            return node.binary_operator() == CXBinaryOperator_Assign ? Access::Assignment : Access::Other;
        case CXCursor_UnexposedExpr:
            return access == Access::Other && !is_array(node.children.front().type()) ? Access::Load : access;
        case CXCursor_ArraySubscriptExpr: return access == Access::Load ? Access::ElementLoad : access;
        case CXCursor_UnaryOperator:
            return node.unary_operator() == CXUnaryOperator_Deref ? access : Access::Other;
        case CXCursor_MemberRefExpr:
        case CXCursor_ParenExpr: return access;
        default: return Access::Other;
        }
    }

    void note(CXCursor declaration, Access access) {
        const bool is_function = declaration.kind == CXCursor_FunctionDecl;
        const bool is_global = declaration.kind == CXCursor_VarDecl &&
                               clang().getCursorLinkage(declaration) != CXLinkage_NoLinkage;
        if (!is_function && !is_global) return;
        const std::string name = name_of(declaration);
        found_.named.emplace(name, declaration);
        if (is_function && access != Access::Call) found_.address_taken.insert(name);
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
