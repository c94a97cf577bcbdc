#include "source/counting.h"

#include <set>

#include "source/condition_text.h"
#include "source/probe_planner.h"

namespace assay {
namespace {

class Counting {
public:
    Counting(const Parse& parse, std::string_view text, Stretch sources, const std::vector<Stretch>& extras,
             Unit& unit)
        : text_(text),
          sources_(std::move(sources)),
          extras_(extras),
          errors_(parse.errors()),
          unit_(unit),
          planner_(text, unit.sites, edits_, ProbeStyle::Counting, parse.language()) {
        visit(parse.root());
    }

    std::vector<Edit> take() && { return std::move(edits_); }

private:
    void visit(CXCursor scope) {
        for (const CXCursor& cursor : children_of(scope)) {
            if (is_in_system_header(cursor)) continue;
            const std::vector<CXCursor> parts = children_of(cursor);
            if (!parts.empty() && parts.back().kind == CXCursor_CompoundStmt) {
                add_function(Node::of(cursor));
            } else if (clang().isDeclaration(cursor.kind) != 0 && cursor.kind != CXCursor_VarDecl &&
                       cursor.kind != CXCursor_TypedefDecl) {
                visit(cursor);
            }
        }
    }

    void add_function(const Node& function) {
        if (function.begin < sources_.first) return;
        const Node& body = function.children.back();
        // libclang gives a defaulted member a body that is not in the text.
        if (body.end == 0 || text_[body.end - 1] != '}') return;
        const auto is_inside = [&](const ParseError& error) {
            return error.offset >= function.begin && error.offset < function.end;
        };
        const std::string_view head = text_.substr(function.begin, body.begin - function.begin);
        if (std::ranges::any_of(errors_, is_inside) || head.contains("constexpr") ||
            head.contains("consteval") || !planned_.insert(body.begin).second)
            return;
        if (function.begin < sources_.second) {
            planner_.plan(function, add_name(name_of(function.cursor)), name_of(function.cursor));
        } else {
            add_extras(body);
        }
    }

    void add_extras(const Node& node) {
        for (const auto& [begin, end] : extras_) {
            if (node.begin >= begin && node.end <= end)
                return planner_.plan_statement(node, add_name("a refinement"));
        }
        for (const Node& child : node.children) add_extras(child);
    }

    std::uint32_t add_name(const std::string& name) {
        unit_.functions.push_back({.name = name});
        return static_cast<std::uint32_t>(unit_.functions.size() - 1);
    }

    std::string_view text_;
    Stretch sources_;
    const std::vector<Stretch>& extras_;
    std::vector<ParseError> errors_;
    Unit& unit_;
    std::vector<Edit> edits_;
    std::set<unsigned> planned_;
    ProbePlanner planner_;
};

}  // namespace

std::vector<Edit> plan_counting(const Parse& parse, std::string_view text, Stretch sources,
                                const std::vector<Stretch>& extras, Unit& unit) {
    std::vector<Edit> edits = Counting(parse, text, sources, extras, unit).take();
    restore_written_text(unit.sites);
    return edits;
}

}  // namespace assay
