#pragma once

#include <string_view>
#include <vector>

#include "model/language.h"
#include "model/site.h"
#include "source/rewriter.h"
#include "source/syntax.h"

namespace assay {

enum class ProbeStyle : std::uint8_t {
    Measuring,  ///< For a search: runtime/probes.h, which also gets the operands.
    Counting,   ///< For coverage: runtime/spec/hooks.h.
};

/// Finds the sites of functions, and plans the edits that call a probe at each.
class ProbePlanner {
public:
    ProbePlanner(std::string_view text, std::vector<Site>& sites, std::vector<Edit>& edits, ProbeStyle style,
                 Language language)
        : text_(text), sites_(sites), edits_(edits), style_(style), is_cpp_(language == Language::Cpp) {}

    void plan(const Node& definition, std::uint32_t function, const std::string& name);
    void plan_statement(const Node& statement, std::uint32_t function);

private:
    void visit(const Node& node);
    void visit_choice(const Node& node, std::optional<SiteKind> arms);
    void visit_for(const Node& node);
    void visit_loop_condition(const Node& node);
    /// `node` is used only as true or false.
    void visit_condition(const Node& node, SiteKind kind);

    bool probe_comparison(const Node& node, SiteKind kind);
    void probe_truth(const Node& node, SiteKind kind);
    void probe_switch(const Node& node);
    void collect_cases(const Node& node, std::vector<Case>& cases) const;

    // probe_planner_cpp.cpp
    /// Whether it has a form that only C++ has. If so, it has been dealt with.
    bool visit_cpp_form(const Node& node);
    bool visit_cpp_control(const Node& node);
    void probe_block(const Node& block, const std::string& text);
    /// A comparison of strings, or of operands whose types a template leaves open.
    bool probe_open_comparison(const Node& node, SiteKind kind);

    /// Gives the expression for the site's first goal.
    std::string add_site(const Node& node, Site site);
    std::string step_call(const Node& node);
    void insert(unsigned offset, std::string text) { edits_.push_back({offset, 0, std::move(text)}); }
    std::string text_of(const Node& node) const;

    std::string_view text_;
    std::vector<Site>& sites_;
    std::vector<Edit>& edits_;
    ProbeStyle style_;
    bool is_cpp_;
    bool is_constexpr_ = false;
    std::uint32_t function_ = 0;
};

std::pair<Relation, std::string_view> relation_of(CXBinaryOperatorKind operation);
bool is_logical(const Node& node);

}  // namespace assay
