#pragma once

#include <string_view>
#include <vector>

#include "model/site.h"
#include "source/rewriter.h"
#include "source/syntax.h"

namespace assay {

enum class ProbeStyle : std::uint8_t {
    Measuring,  ///< For a search: runtime/probes.h, which also gets the operands.
    Counting,   ///< For coverage: runtime/spec/hooks.h.
    CountingCpp,
};

/// Finds the sites of functions, and plans the edits that call a probe at each.
class ProbePlanner {
public:
    ProbePlanner(std::string_view text, std::vector<Site>& sites, std::vector<Edit>& edits,
                 ProbeStyle style = ProbeStyle::Measuring)
        : text_(text), sites_(sites), edits_(edits), style_(style) {}

    void plan(const Node& body, std::uint32_t function, const std::string& name);
    void plan_statement(const Node& statement, std::uint32_t function);

private:
    void visit(const Node& node);
    /// Whether it has a form of C++ whose condition cannot take a probe. If so, its other parts are visited.
    bool visit_cpp_statement(const Node& node);
    void visit_choice(const Node& node, std::optional<SiteKind> arms);
    void visit_for(const Node& node);
    void visit_loop_condition(const Node& node);
    /// `node` is used only as true or false.
    void visit_condition(const Node& node, SiteKind kind);

    bool probe_comparison(const Node& node, SiteKind kind);
    void probe_truth(const Node& node, SiteKind kind);
    void probe_switch(const Node& node);
    void collect_cases(const Node& node, std::vector<Case>& cases) const;

    /// Gives the expression for the site's first goal.
    std::string add_site(const Node& node, Site site);
    std::string step_call(const Node& node);
    void insert(unsigned offset, std::string text) { edits_.push_back({offset, 0, std::move(text)}); }
    std::string text_of(const Node& node) const;

    std::string_view text_;
    std::vector<Site>& sites_;
    std::vector<Edit>& edits_;
    ProbeStyle style_;
    std::uint32_t function_ = 0;
};

}  // namespace assay
