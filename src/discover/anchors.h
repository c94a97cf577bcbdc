#pragma once

#include <map>
#include <optional>

#include "model/unit.h"
#include "support/text.h"

namespace assay {

/// A goal, counted from the start of its function.
struct GoalAnchor {
    std::uint64_t function = 0;
    std::uint32_t offset = 0;

    void serialize(auto& archive) { archive(function, offset); }
};

/// A line, counted from the start of the function before it.
struct LineAnchor {
    std::uint64_t function = 0;  ///< 0 for the start of the file.
    std::size_t offset = 0;
    std::string text_digest;  ///< Of the lines from there to here.

    void serialize(auto& archive) { archive(function, offset, text_digest); }
};

/// Names goals and lines in a way that outlasts edits to other functions.
class Anchors {
public:
    explicit Anchors(const Unit& unit);

    std::vector<GoalAnchor> anchors_of(const std::vector<Goal>& goals) const;
    /// Nothing if one of them is gone.
    std::optional<std::vector<Goal>> goals_of(const std::vector<GoalAnchor>& anchors) const;

    LineAnchor anchor_of(const Place& place);
    /// Nothing if the text that leads to the line has changed.
    std::optional<std::size_t> line_of(const LineAnchor& anchor, const std::string& file);

private:
    /// Empty if the file has no such lines.
    std::string digest_of_lines(const std::string& file, std::size_t first, std::size_t last);

    const Unit& unit_;
    std::vector<std::uint64_t> keys_;  ///< By function, as is `goals_`.
    std::vector<std::vector<Goal>> goals_;
    std::map<std::uint64_t, std::size_t> functions_;
    std::map<std::string, Strings> lines_;
};

}  // namespace assay
