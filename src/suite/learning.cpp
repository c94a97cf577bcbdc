#include "suite/learning.h"

#include "run/watch.h"
#include "support/archive.h"
#include "support/interrupt.h"

namespace assay {

Result<> Lesson::check_folder() const {
    if (!group_.expectations().is_from_a_script()) return {};
    return fail(
        "Assay did not make this folder of outputs, and will not write into it; give --expected a new folder",
        {group_.expectations().folder()});
}

void Lesson::propose(std::size_t test, const Outputs& outputs) {
    const Result<Extent> extent = spool_.add(pack(outputs));
    if (extent) proposals_[test] = *extent;
    if (!extent) spooled_ = std::unexpected(extent.error());
}

Outputs Lesson::proposal(std::size_t test) const {
    return unpack<Outputs>(spool_.read(proposals_[test])).value();
}

Result<> Lesson::prepare(const RunOptions& options, const Failure& failed) {
    TRY(check_folder());
    TRY(group_.build());
    std::vector<std::size_t> tests(group_.size());
    std::iota(tests.begin(), tests.end(), 0);
    is_independent_ = group_.run(group_.program(), group_.indexes_of(tests), options,
                                 [&](std::size_t test, Observation observation) {
                                     if (!observation.completed())
                                         return failed(test, judge_unfinished(observation));
                                     const Outputs outputs = group_.outputs_of(std::move(observation));
                                     if (group_.judge(test, outputs).verdict != Verdict::Passed)
                                         propose(test, outputs);
                                 },
                                 {});
    // A whole run can find that a new program ties the tests together, and then all have to run again.
    const bool is_whole = group_.size() == group_.suite().universe.size();
    const auto is_settled = [&](std::size_t test) { return proposals_[test].size == 0; };
    if (interrupted() || std::ranges::all_of(tests, is_settled)) tests.clear();
    if (is_independent_ || !is_whole) std::erase_if(tests, is_settled);
    if (!is_whole) is_independent_ = is_independent_ || group_.expectations().is_independent();

    group_.run(group_.program(), group_.indexes_of(tests), options,
               [&](std::size_t turn, Observation observation) {
                   const std::size_t test = tests[turn];
                   if (is_settled(test)) return;
                   Strings reasons = observation.completed()
                                         ? group_.comparer().differences(
                                               proposal(test), group_.outputs_of(std::move(observation)))
                                         : judge_unfinished(observation).reasons;
                   if (reasons.empty()) return;
                   proposals_[test] = {};
                   reasons.insert(
                       reasons.begin(),
                       "a second run gave another result, so none is stored; --scrub removes what varies");
                   failed(test, {Verdict::Flaky, std::move(reasons)});
               },
               {});
    return spooled_;
}

Result<> Lesson::prepare_reference(const RunOptions& options) {
    TRY(group_.build());
    std::vector<std::size_t> tests(group_.size());
    std::iota(tests.begin(), tests.end(), 0);
    Result<> ran;
    is_independent_ = group_.run(group_.program(), group_.indexes_of(tests), options,
                                 [&](std::size_t test, Observation observation) {
                                     if (observation.ending == Ending::Invalid && ran)
                                         ran = fail(observation.detail,
                                                    group_.suite().universe.place(group_.index_of(test)));
                                     propose(test, group_.outputs_of(std::move(observation)));
                                 },
                                 {});
    return ran ? spooled_ : ran;
}

void Lesson::decide(const std::function<bool(std::size_t test, const Judgement&, bool is_new)>& accepts) {
    for (std::size_t test = 0; test < group_.size() && !interrupted(); ++test) {
        if (proposals_[test].size == 0) continue;
        const Outputs outputs = proposal(test);
        const bool is_new = !group_.expectations().line_for(group_.index_of(test));
        Outputs nothing{.status = "0", .errors = ""};
        for (const OutputFile& file : outputs.files) nothing.files.push_back({file.name});
        const Judgement judgement =
            is_new ? Judgement{Verdict::Error, group_.comparer().differences(nothing, outputs)}
                   : group_.judge(test, outputs);
        if (!accepts(test, judgement, is_new)) proposals_[test] = {};
    }
}

Result<> Lesson::save(bool prunes, Changes& changes) const {
    const Expectations& old = group_.expectations();
    const Suite& suite = group_.suite();
    if (old.is_empty() && std::ranges::all_of(proposals_, [](Extent extent) { return extent.size == 0; }))
        return {};
    ExpectationWriter writer =
        TRY(ExpectationWriter::start(old.folder(), {group_.merges_errors(), is_independent_}, changes));
    std::size_t test = 0;
    for (std::size_t index = 0; index < suite.universe.size(); ++index) {
        const bool is_selected = test < group_.size() && group_.index_of(test) == index;
        if (is_selected && proposals_[test].size != 0) {
            TRY(writer.add(label_of(suite, index), proposal(test)));
        } else if (const std::optional<std::string> line = old.line_for(index)) {
            TRY(writer.keep(*line, label_of(suite, index)));
        }
        if (is_selected) ++test;
    }
    for (const Extent line : prunes ? std::vector<Extent>{} : old.unused())
        TRY(writer.keep(old.line_at(line), std::nullopt));
    return std::move(writer).finish();
}

}  // namespace assay
