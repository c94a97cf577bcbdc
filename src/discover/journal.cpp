#include "discover/journal.h"

#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>

#include "build/cache.h"
#include "discover/anchors.h"
#include "support/archive.h"
#include "support/hash.h"

namespace assay {
namespace {

struct PastFinding {
    Finding finding;
    LineAnchor anchor;

    void serialize(auto& archive) { archive(finding, anchor); }
};

struct PastSearch {
    std::string key;
    std::string table_digest;
    bool is_finished = false;
    std::uint64_t tries = 0;
    std::string skip_reason;
    std::set<std::string> notes;
    std::vector<PastFinding> findings;
    std::vector<std::vector<GoalAnchor>> row_goals;
    std::vector<GoalAnchor> exhausted;

    void serialize(auto& archive) {
        archive(key, table_digest, is_finished, tries, skip_reason, notes, findings, row_goals, exhausted);
    }
};

/// By the name of the function. Its file is the digest of the packed form, then that form.
using Journal = std::map<std::string, PastSearch>;

std::string journal_name(const SourceWork& source, const DiscoveryOptions& options) {
    return digest({source.path().native(), resolved(options.folder).native(), own_identity()}) + ".searches";
}

Journal read_journal(const std::string& name) {
    const Result<fs::path> folder = state_folder();
    const std::string bytes = folder ? read_file(*folder / "cache" / name).value_or("") : "";
    const std::string_view packed = std::string_view(bytes).substr(std::min(digest({}).size(), bytes.size()));
    if (!bytes.starts_with(digest({packed}))) return {};
    return unpack<Journal>(packed).value_or(Journal{});
}

void recall(FunctionWork& work, const PastSearch& past, Anchors& anchors) {
    if (past.key != work.search_key || past.table_digest != work.table.digest ||
        past.row_goals.size() != work.table.rows.size())
        return;
    std::vector<Finding> findings;
    for (const auto& [finding, anchor] : past.findings) {
        const std::optional<std::size_t> line = anchors.line_of(anchor, finding.place.file);
        if (!line) return;
        findings.push_back(finding);
        findings.back().place.line = *line;
    }
    std::vector<std::vector<Goal>> row_goals;
    for (const std::vector<GoalAnchor>& row : past.row_goals) {
        std::optional<std::vector<Goal>> goals = anchors.goals_of(row);
        if (!goals) return;
        row_goals.push_back(std::move(*goals));
    }
    const std::optional<std::vector<Goal>> exhausted = anchors.goals_of(past.exhausted);
    if (!exhausted) return;

    work.is_recalled = true;
    work.is_finished = past.is_finished;
    work.earlier_tries = past.tries;
    work.skip_reason = past.skip_reason;
    work.notes = past.notes;
    work.findings = std::move(findings);
    work.row_goals = std::move(row_goals);
    work.exhausted = {exhausted->begin(), exhausted->end()};
}

PastSearch past_search(const SourceWork& source, const FunctionWork& work, Anchors& anchors) {
    PastSearch past{.key = work.search_key,
                    .table_digest = work.table.digest,
                    .is_finished = work.is_finished,
                    .tries = work.earlier_tries + work.tries,
                    .skip_reason = work.skip_reason,
                    .notes = work.notes};
    std::set<std::string> seen;
    for (const Finding& finding : work.findings) {
        if (!seen.insert(pack(finding)).second) continue;
        std::error_code error;
        const bool is_edited = fs::last_write_time(finding.place.file, error) > source.read_at;
        past.findings.push_back({finding, is_edited ? LineAnchor{} : anchors.anchor_of(finding.place)});
    }
    for (const std::vector<Goal>& goals : work.row_goals) past.row_goals.push_back(anchors.anchors_of(goals));
    // A callee's goal that another table covers is due again if that table loses it.
    std::vector<Goal> exhausted;
    std::ranges::copy_if(work.exhausted, std::back_inserter(exhausted), [&](Goal goal) {
        return source.unit().site_of(goal).function == source.unit().owner_of(work.index) ||
               !source.covered.contains(goal);
    });
    past.exhausted = anchors.anchors_of(exhausted);
    return past;
}

}  // namespace

void recall_searches(SourceWork& source, const DiscoveryOptions& options) {
    const Journal journal = read_journal(journal_name(source, options));
    const std::string manner = pack(options.seed, options.patience, options.most_tries,
                                    options.is_public_only, options.timeout.count());
    Anchors anchors(source.unit());
    for (FunctionWork& work : source.functions) {
        if (!work.is_searched) continue;
        work.search_key = digest({source.workshop->program().fingerprint(work.index), manner});
        if (const auto past = journal.find(work.table.function); past != journal.end())
            recall(work, past->second, anchors);
    }
}

void remember_searches(const SourceWork& source, const DiscoveryOptions& options) {
    const std::string name = journal_name(source, options);
    Journal journal = read_journal(name);
    Anchors anchors(source.unit());
    for (const FunctionWork& work : source.functions) {
        if (!work.is_searched) continue;
        journal.erase(work.table.function);
        if (!work.search_key.empty()) journal[work.table.function] = past_search(source, work, anchors);
    }
    if (journal.empty() && source.functions.empty()) return;
    const std::string packed = pack(journal);
    std::ignore = renewed_file(name, [&](const fs::path& draft) {
        return replace_file(draft, digest({packed}) + packed, Durability::Disposable);
    });
}

}  // namespace assay
