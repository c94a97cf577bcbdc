#pragma once

#include <string_view>
#include <vector>

#include "model/site.h"
#include "source/rewriter.h"
#include "source/syntax.h"

namespace assay {

/// Finds the sites of functions, and plans the edits that call runtime/probes.h at each.
class ProbePlanner {
public:
    ProbePlanner(std::string_view text, std::vector<Site>& sites, std::vector<Edit>& edits)
        : text_(text), sites_(sites), edits_(edits) {}

    void plan(const Node& body, std::uint32_t function, const std::string& name);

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

    /// Gives the expression for the site's first goal.
    std::string add_site(const Node& node, Site site);
    std::string step_call(const Node& node);
    void insert(unsigned offset, std::string text) { edits_.push_back({offset, 0, std::move(text)}); }
    std::string text_of(const Node& node) const;

    std::string_view text_;
    std::vector<Site>& sites_;
    std::vector<Edit>& edits_;
    std::uint32_t function_ = 0;
};

}  // namespace assay
