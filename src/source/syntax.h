#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "source/libclang.h"

namespace assay {

/// A statement, expression or declaration, with its extent in the preprocessed text.
struct Node {
    CXCursor cursor{};
    unsigned begin = 0;
    unsigned end = 0;
    std::vector<Node> children;  ///< In the order of the text.

    static Node of(CXCursor cursor);

    CXCursorKind kind() const { return cursor.kind; }
    bool is(CXCursorKind other) const { return cursor.kind == other; }
    bool is_expression() const { return clang().isExpression(cursor.kind) != 0; }
    CXType type() const { return clang().getCanonicalType(clang().getCursorType(cursor)); }
    CXBinaryOperatorKind binary_operator() const { return clang().getCursorBinaryOperatorKind(cursor); }
    CXUnaryOperatorKind unary_operator() const { return clang().getCursorUnaryOperatorKind(cursor); }
    bool is_comparison() const;
    bool is_cast() const;

    /// Inside any parentheses and implicit conversions.
    const Node& bare() const;
    /// The same, inside written casts too.
    const Node& uncast() const;
    /// The function that a call names, if it names one.
    std::optional<CXCursor> callee() const;
    /// The value, if the compiler can work it out.
    std::optional<std::int64_t> constant() const;
};

std::vector<CXCursor> children_of(CXCursor cursor);
std::string name_of(CXCursor cursor);
unsigned offset_of(CXSourceLocation location);
/// The user's file and line, as the preprocessor's line markers give them.
Place place_of(CXSourceLocation location);
bool is_in_system_header(CXCursor cursor);
bool is_array(CXType type);

}  // namespace assay
