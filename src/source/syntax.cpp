#include "source/syntax.h"

namespace assay {

Node Node::of(CXCursor cursor) {
    const CXSourceRange extent = clang().getCursorExtent(cursor);
    Node node{cursor, offset_of(clang().getRangeStart(extent)), offset_of(clang().getRangeEnd(extent))};
    for (const CXCursor& child_cursor : children_of(cursor)) {
        Node child = of(child_cursor);
        // libclang repeats the first operand of GNU's `a ?: b`.
        const bool is_repeat = node.is(CXCursor_UnexposedExpr) && !node.children.empty() &&
                               child.begin < node.children.back().end;
        // A default argument has the place of its declaration, or none.
        const bool is_elsewhere =
            node.is(CXCursor_CallExpr) && (child.begin < node.begin || child.end > node.end);
        if (is_elsewhere) child = {child_cursor, node.end, node.end};
        if (!is_repeat) node.children.push_back(std::move(child));
    }
    return node;
}

bool Node::is_comparison() const {
    if (!is(CXCursor_BinaryOperator)) return false;
    const CXBinaryOperatorKind operation = binary_operator();
    return operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_NE;
}

bool Node::is_cast() const {
    return is(CXCursor_CStyleCastExpr) ||
           (kind() >= CXCursor_CXXStaticCastExpr && kind() <= CXCursor_CXXFunctionalCastExpr);
}

const Node& Node::bare() const {
    if (children.size() != 1) return *this;
    const Node& inner = children.front();
    const bool is_conversion = is(CXCursor_UnexposedExpr) && inner.begin == begin && inner.end == end;
    return is(CXCursor_ParenExpr) || is_conversion ? inner.bare() : *this;
}

const Node& Node::uncast() const {
    const Node& inner = bare();
    return inner.is_cast() && !inner.children.empty() ? inner.children.back().uncast() : inner;
}

std::optional<CXCursor> Node::callee() const {
    if (!is(CXCursor_CallExpr) || children.empty()) return std::nullopt;
    const Node& target = children.front().bare();
    if (!target.is(CXCursor_DeclRefExpr)) return std::nullopt;
    const CXCursor declaration = clang().getCursorReferenced(target.cursor);
    return declaration.kind == CXCursor_FunctionDecl ? std::optional(declaration) : std::nullopt;
}

std::optional<std::int64_t> Node::constant() const {
    CXEvalResult result = clang().Cursor_Evaluate(cursor);
    if (result == nullptr) return std::nullopt;
    std::optional<std::int64_t> value;
    if (clang().EvalResult_getKind(result) == CXEval_Int) value = clang().EvalResult_getAsLongLong(result);
    clang().EvalResult_dispose(result);
    return value;
}

std::vector<CXCursor> children_of(CXCursor cursor) {
    std::vector<CXCursor> children;
    const auto collect = [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
    };
    clang().visitChildren(cursor, collect, &children);
    return children;
}

std::string name_of(CXCursor cursor) {
    return take(clang().getCursorSpelling(cursor));
}

unsigned offset_of(CXSourceLocation location) {
    unsigned offset = 0;
    clang().getExpansionLocation(location, nullptr, nullptr, nullptr, &offset);
    return offset;
}

Place place_of(CXSourceLocation location) {
    CXString file{};
    unsigned line = 0;
    clang().getPresumedLocation(location, &file, &line, nullptr);
    return {take(file), line};
}

bool is_in_system_header(CXCursor cursor) {
    return clang().Location_isInSystemHeader(clang().getCursorLocation(cursor)) != 0;
}

bool is_array(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

}  // namespace assay
