// The part of ProbePlanner that is about forms which only C++ has.
#include <fmt/core.h>

#include "source/condition_text.h"
#include "source/probe_planner.h"
#include "source/type_reader.h"
#include "support/text.h"

namespace assay {
namespace {

bool is_string(const Node& node) {
    return library_class_of(plain(node.type())).starts_with("basic_string");
}

/// Handing anything else on by reference could need a definition that the program lacks, or hide a null.
bool can_be_handed_on(const Node& operand) {
    const Node& node = operand.bare();
    if (!node.is(CXCursor_DeclRefExpr)) {
        return node.is(CXCursor_CallExpr) || node.is(CXCursor_ArraySubscriptExpr) ||
               node.is(CXCursor_StringLiteral) || node.is(CXCursor_CharacterLiteral) ||
               node.is(CXCursor_UnaryOperator) || is_string(node) || node.constant().value_or(0) != 0;
    }
    const CXCursor declaration = clang().getCursorReferenced(node.cursor);
    return is_string(node) || declaration.kind == CXCursor_ParmDecl ||
           (declaration.kind == CXCursor_VarDecl && !is_const(clang().getCursorType(declaration)));
}

}  // namespace

bool ProbePlanner::visit_cpp_form(const Node& node) {
    const bool measures = style_ == ProbeStyle::Measuring;
    if (node.is(CXCursor_ClassDecl) || node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_TypeAliasDecl) ||
        node.is(CXCursor_RequiresExpr))
        return true;
    if (node.is(CXCursor_LambdaExpr)) {
        if (measures && node.children.back().is(CXCursor_CompoundStmt)) visit(node.children.back());
        return true;
    }
    // Only as the argument of a template can such an expression stand next to an angle bracket.
    const bool is_in_angles =
        node.begin != 0 && (text_[text_.find_last_not_of(" \n", node.begin - 1)] == '<' ||
                            text_[next_code(text_, node.end)] == '>');
    if (is_in_angles && (is_logical(node) || node.is_comparison() || node.is(CXCursor_ConditionalOperator)))
        return true;
    if (node.is(CXCursor_VarDecl))
        return text_.substr(node.begin, node.children.back().begin - node.begin).contains("constexpr") ||
               (is_const(node.type()) && node.children.back().constant());
    if (node.is_cast()) {
        if (node.children.back().is_expression()) visit(node.children.back());
        return true;
    }
    if (node.is(CXCursor_CXXCatchStmt) || node.is(CXCursor_CXXForRangeStmt)) {
        const Node& body = node.children.back();
        const std::string head = tidy_code(text_.substr(node.begin, body.begin - node.begin));
        measures ? probe_block(body, head) : visit(body);
        return true;
    }
    return (node.is(CXCursor_IfStmt) || node.is(CXCursor_WhileStmt) || node.is(CXCursor_SwitchStmt)) &&
           visit_cpp_control(node);
}

/// A condition can follow a statement, be a declaration, or be bound to stay a constant.
bool ProbePlanner::visit_cpp_control(const Node& node) {
    const Node& first = node.children.front();
    const bool is_constant = text_.substr(node.begin, first.begin - node.begin).contains("const");
    if (!is_constant && first.is_expression() && text_[next_code(text_, first.end)] == ')') return false;
    const auto last_in_head = std::ranges::find_if(
        node.children, [&](const Node& child) { return text_[next_code(text_, child.end)] == ')'; });
    if (last_in_head == node.children.end()) return true;
    if (node.is(CXCursor_IfStmt) && !is_constant) {
        if (last_in_head->is_expression()) visit_condition(*last_in_head, SiteKind::Condition);
        if (last_in_head->is(CXCursor_VarDecl) && last_in_head == node.children.begin() &&
            style_ == ProbeStyle::Measuring) {
            const std::string name = name_of(first.cursor);
            insert(first.end,
                   fmt::format("; assay_test({}, {} ? 1 : 0)",
                               add_site(first, {.kind = SiteKind::Condition, .text = name}), name));
        }
    }
    for (const Node& child : node.children) {
        if (child.begin > last_in_head->end) visit(child);
    }
    return true;
}

void ProbePlanner::probe_block(const Node& block, const std::string& text) {
    const std::string step = "assay_step(" + add_site(block, {.kind = SiteKind::Block, .text = text}) + ")";
    block.is(CXCursor_CompoundStmt) ? insert(block.begin + 1, " " + step + "; ")
                                    : insert(block.begin, " if (!" + step + ") {} else ");
    visit(block);
}

bool ProbePlanner::probe_open_comparison(const Node& node, SiteKind kind) {
    if (!is_cpp_ || style_ != ProbeStyle::Measuring || node.children.size() < 2) return false;
    const Node& left = node.children.front();
    const Node& right = node.children.back();
    const std::string_view symbol =
        trimmed(text_.substr(left.end, std::max(right.begin, left.end) - left.end));
    const bool is_of_strings =
        node.is(CXCursor_CallExpr) && is_among(symbol, "== !=") && (is_string(left) || is_string(right));
    const bool is_open =
        (node.is_comparison() || (node.is(CXCursor_CallExpr) && node.type().kind == CXType_Dependent)) &&
        is_among(symbol, "== != < > <= >=");
    if (!is_of_strings && !is_open) return false;
    Relation relation = Relation::NotEqual;
    for (int operation = CXBinaryOperator_LT; operation <= CXBinaryOperator_NE; ++operation) {
        const auto [other, its_symbol] = relation_of(static_cast<CXBinaryOperatorKind>(operation));
        if (its_symbol == symbol) relation = other;
    }
    const std::string goal = add_site(node, {.kind = kind, .relation = relation});
    insert(node.begin, " assay_conclude(" + goal + ", (");
    for (const Node* operand : {&left, &right}) {
        const bool is_noted = can_be_handed_on(*operand);
        if (is_noted)
            insert(operand->begin, fmt::format(" assay_operand({}, {}, ", goal, operand == &left ? 0 : 1));
        visit(*operand);
        if (is_noted) insert(operand->end, ")");
    }
    insert(node.end, ") ? 1 : 0)");
    return true;
}

}  // namespace assay
