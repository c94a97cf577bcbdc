#include "source/probe_planner.h"

#include <fmt/core.h>

#include <span>

#include "source/condition_text.h"
#include "source/type_reader.h"
#include "support/text.h"

namespace assay {
namespace {

/// How operands of a type reach a probe, and the C type that holds one meanwhile.
struct Carrier {
    Operands operands;
    std::string type;
};

std::optional<Carrier> carrier_for(CXType type) {
    if (type.kind == CXType_Pointer || is_array(type)) return Carrier{Operands::Pointer, "unsigned long"};
    if (is_real(type)) return Carrier{Operands::Real, "long double"};
    const std::optional<bool> is_signed = is_signed_integer(type);
    if (!is_signed || clang().Type_getSizeOf(type) > 8) return std::nullopt;
    // An operand that is converted for the comparison must be converted here in the same way.
    const std::string width = clang().Type_getSizeOf(type) > 4 ? "long" : "int";
    return *is_signed ? Carrier{Operands::Signed, width} : Carrier{Operands::Unsigned, "unsigned " + width};
}

bool has_constant_labels(const Node& node) {
    if (node.is(CXCursor_SwitchStmt) || node.is_expression()) return true;
    return (!node.is(CXCursor_CaseStmt) || node.children.front().constant()) &&
           std::ranges::all_of(node.children, has_constant_labels);
}

bool calls(const Node& node, std::string_view names) {
    const std::optional<CXCursor> callee = node.callee();
    return callee && is_among(name_of(*callee), names);
}

}  // namespace

std::pair<Relation, std::string_view> relation_of(CXBinaryOperatorKind operation) {
    switch (operation) {
    case CXBinaryOperator_LT: return {Relation::Less, "<"};
    case CXBinaryOperator_GT: return {Relation::Greater, ">"};
    case CXBinaryOperator_LE: return {Relation::LessOrEqual, "<="};
    case CXBinaryOperator_GE: return {Relation::GreaterOrEqual, ">="};
    case CXBinaryOperator_EQ: return {Relation::Equal, "=="};
    default: return {Relation::NotEqual, "!="};
    }
}

bool is_logical(const Node& node) {
    return node.is(CXCursor_BinaryOperator) && (node.binary_operator() == CXBinaryOperator_LAnd ||
                                                node.binary_operator() == CXBinaryOperator_LOr);
}

void ProbePlanner::plan(const Node& definition, std::uint32_t function, const std::string& name) {
    const Node& last = definition.children.back();
    // The whole body of a function can be a try block.
    const Node& body = last.is(CXCursor_CXXTryStmt) ? last.children.front() : last;
    const std::string_view head = text_.substr(definition.begin, body.begin - definition.begin);
    if (!body.is(CXCursor_CompoundStmt) || head.contains("consteval")) return;
    function_ = function;
    is_constexpr_ = is_cpp_ && head.contains("constexpr");
    insert(body.begin, "{ assay_step(" + add_site(body, {.kind = SiteKind::Entry, .text = name}) + "); ");
    visit(body);
    insert(body.end, " }");
    for (const Node& handler : std::span(last.children).subspan(&body == &last ? last.children.size() : 1))
        visit(handler);
}

void ProbePlanner::plan_statement(const Node& statement, std::uint32_t function) {
    function_ = function;
    visit(statement);
}

void ProbePlanner::visit(const Node& node) {
    if (node.is(CXCursor_GotoStmt) || node.is(CXCursor_IndirectGotoStmt)) {
        return insert(node.begin, " if (!" + step_call(node) + ") {} else ");
    }
    if (node.children.empty() || (is_cpp_ && visit_cpp_form(node))) return;
    switch (node.kind()) {
    // Not evaluated when the program runs, or bound to stay a constant.
    case CXCursor_UnaryExpr:
    case CXCursor_StaticAssert:
    case CXCursor_TypedefDecl:
    case CXCursor_EnumDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_FunctionDecl:
    case CXCursor_GCCAsmStmt:
    case CXCursor_GenericSelectionExpr: return;
    case CXCursor_VarDecl:
        if (clang().Cursor_hasVarDeclGlobalStorage(node.cursor) != 0 ||
            clang().Cursor_isNull(clang().Cursor_getVarDeclInitializer(node.cursor)) != 0) {
            return;
        }
        [[fallthrough]];
    case CXCursor_CaseStmt:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr: return visit(node.children.back());
    case CXCursor_IfStmt:
    case CXCursor_ConditionalOperator: return visit_choice(node, std::nullopt);
    case CXCursor_ForStmt: return visit_for(node);
    case CXCursor_SwitchStmt: return probe_switch(node);
    case CXCursor_WhileStmt: visit_loop_condition(node.children.front()); return visit(node.children.back());
    case CXCursor_DoStmt: visit(node.children.front()); return visit_loop_condition(node.children.back());
    default: break;
    }
    if (is_logical(node)) return visit_condition(node, SiteKind::Condition);
    if (calls(node, "__builtin_constant_p __builtin_object_size")) return;
    if (node.is_comparison() && (node.constant() || probe_comparison(node, SiteKind::Comparison))) return;
    for (const Node& child : node.children) visit(child);
}

void ProbePlanner::visit_choice(const Node& node, std::optional<SiteKind> arms) {
    const std::optional<std::int64_t> decided = node.children.front().constant();
    visit_condition(node.children.front(), SiteKind::Condition);
    for (std::size_t arm = 1; arm < node.children.size(); ++arm) {
        if (decided && (*decided != 0) != (arm == 1)) continue;
        arms ? visit_condition(node.children[arm], *arms) : visit(node.children[arm]);
    }
}

void ProbePlanner::visit_for(const Node& node) {
    // libclang leaves out the parts that are empty, so the text has to say which part each child is.
    const Node& first = node.children.front();
    unsigned at = next_code(text_, next_code(text_, node.begin + 3) + 1);
    if (text_[at] != ';') at = first.is(CXCursor_DeclStmt) ? first.end - 1 : next_code(text_, first.end);
    const unsigned condition = next_code(text_, at + 1);
    for (const Node& child : node.children) {
        child.begin == condition ? visit_loop_condition(child) : visit(child);
    }
    if (text_[condition] == ';') insert(condition, step_call(node));
}

void ProbePlanner::visit_loop_condition(const Node& node) {
    if (node.constant().value_or(0) == 0) return visit_condition(node, SiteKind::Loop);
    insert(node.begin, step_call(node) + " && (");
    insert(node.end, ")");
}

void ProbePlanner::visit_condition(const Node& node, SiteKind kind) {
    const bool is_of_a_stub = text_.substr(node.begin).starts_with("assay_body");
    if (node.constant() || is_of_a_stub) return;
    const Node& inner = node.bare();
    if (is_logical(inner)) {
        for (const Node& operand : inner.children) visit_condition(operand, kind);
    } else if (inner.is(CXCursor_UnaryOperator) && inner.unary_operator() == CXUnaryOperator_LNot) {
        visit_condition(inner.children.front(), kind);
    } else if (inner.is(CXCursor_BinaryOperator) && inner.binary_operator() == CXBinaryOperator_Comma) {
        visit(inner.children.front());
        visit_condition(inner.children.back(), kind);
    } else if (inner.is(CXCursor_ConditionalOperator)) {
        visit_choice(inner, kind);
    } else if (calls(inner, "__builtin_expect")) {
        visit_condition(inner.children[1], kind);
    } else if ((!inner.is_comparison() || !probe_comparison(inner, kind)) &&
               !probe_open_comparison(inner, kind)) {
        probe_truth(node, kind);
    }
}

bool ProbePlanner::probe_comparison(const Node& node, SiteKind kind) {
    if (style_ != ProbeStyle::Measuring) return false;
    const Node& left = node.children.front();
    const Node& right = node.children.back();
    std::optional<Carrier> carrier = carrier_for(left.type());
    const auto [relation, symbol] = relation_of(node.binary_operator());
    const unsigned symbol_offset = next_code(text_, left.end);
    if (!carrier || !carrier_for(right.type()) || !text_.substr(symbol_offset).starts_with(symbol))
        return false;
    if (is_constexpr_ && carrier->operands == Operands::Pointer) return false;
    const bool is_real = carrier->operands == Operands::Real;
    if (is_real) carrier->type = take(clang().getTypeSpelling(left.type()));

    const std::size_t id = sites_.size();
    const std::string goal =
        add_site(node, {.kind = kind, .relation = relation, .operands = carrier->operands});
    insert(node.begin, fmt::format("({{ {0} assay_left{1} = ({0})(", carrier->type, id));
    visit(left);
    edits_.push_back({symbol_offset, static_cast<unsigned>(symbol.size()),
                      fmt::format("), assay_right{1} = ({0})(", carrier->type, id)});
    visit(right);
    insert(
        node.end,
        fmt::format(
            "); assay_compare{0}({1}, assay_left{2} {3} assay_right{2}, assay_left{2}, assay_right{2}); }})",
            is_real ? "_reals" : "", goal, id, symbol));
    return true;
}

void ProbePlanner::probe_truth(const Node& node, SiteKind kind) {
    // An object can be a condition by a conversion that no cast would find.
    const bool is_converted = is_cpp_ && name_of(node.bare().cursor).starts_with("operator ");
    const std::optional<Carrier> carrier =
        is_converted ? std::nullopt : carrier_for(is_cpp_ ? node.bare().type() : node.type());
    const bool is_carried = style_ == ProbeStyle::Measuring && carrier &&
                            carrier->operands != Operands::Real &&
                            (!is_constexpr_ || carrier->operands != Operands::Pointer);
    const std::string goal =
        add_site(node.bare(), {.kind = kind, .operands = is_carried ? carrier->operands : Operands::Signed});
    insert(node.begin, " assay_test(" + goal + (is_carried ? ", (unsigned long)(" : ", ("));
    if (!node.bare().is_comparison()) visit(node);
    for (std::size_t index = 0; node.bare().is_comparison() && index < node.bare().children.size(); ++index)
        visit(node.bare().children[index]);
    insert(node.end, is_carried ? "))" : ") ? 1 : 0)");
}

void ProbePlanner::probe_switch(const Node& node) {
    const Node& subject = node.children.front();
    const std::optional<Carrier> carrier = carrier_for(subject.type());
    // A template can leave the type open, or the values of the labels.
    if ((is_cpp_ ? has_constant_labels(node.children.back()) : carrier.has_value()) && !subject.constant()) {
        Site site{.kind = SiteKind::Switch,
                  .relation = Relation::Equal,
                  .operands = carrier ? carrier->operands : Operands::Signed};
        collect_cases(node.children.back(), site.cases);
        std::string bounds = fmt::format(", {}", site.cases.size());
        for (const Case& label : site.cases)
            bounds += fmt::format(", {}UL, {}UL", static_cast<std::uint64_t>(label.low),
                                  static_cast<std::uint64_t>(label.high));
        const std::string goal = add_site(subject, std::move(site));
        // An enum class has to keep its type.
        const bool keeps_type = is_cpp_;
        const std::string_view probe = style_ == ProbeStyle::Measuring ? "assay_switch" : "assay_choose";
        insert(subject.begin, keeps_type ? "({ auto assay_subject = ("
                                         : fmt::format("({}){}({}, (", carrier->type, probe, goal));
        visit(subject);
        if (style_ == ProbeStyle::Measuring) bounds.clear();
        insert(subject.end, keeps_type
                                ? fmt::format("); {}({}, (unsigned long)assay_subject{}); assay_subject; }})",
                                              probe, goal, bounds)
                                : ")" + bounds + ")");
    }
    visit(node.children.back());
}

void ProbePlanner::collect_cases(const Node& node, std::vector<Case>& cases) const {
    if (node.is(CXCursor_SwitchStmt) || node.is_expression()) return;
    if (node.is(CXCursor_CaseStmt)) {
        const Node& low = node.children.front();
        const Node& high = node.children[node.children.size() > 2 ? 1 : 0];
        cases.push_back({.low = low.constant().value_or(0),
                         .high = high.constant().value_or(0),
                         .line = place_of(clang().getCursorLocation(node.cursor)).line,
                         .text = text_of(low) + (&low == &high ? "" : " ... " + text_of(high))});
    }
    for (const Node& child : node.children) collect_cases(child, cases);
}

std::string ProbePlanner::add_site(const Node& node, Site site) {
    site.first_goal = sites_.empty() ? 0 : sites_.back().first_goal + sites_.back().goal_count();
    site.function = function_;
    site.place = place_of(clang().getRangeStart(clang().getCursorExtent(node.cursor)));
    if (site.text.empty() && site.kind != SiteKind::Step) site.text = text_of(node);
    sites_.push_back(std::move(site));
    return (style_ == ProbeStyle::Measuring && !is_cpp_ ? "assay_first_goal + " : "") +
           std::to_string(sites_.back().first_goal);
}

std::string ProbePlanner::step_call(const Node& node) {
    return " assay_step(" + add_site(node, {.kind = SiteKind::Step}) + ")";
}

std::string ProbePlanner::text_of(const Node& node) const {
    return tidy_code(text_.substr(node.begin, node.end - node.begin));
}

}  // namespace assay
