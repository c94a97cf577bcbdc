#include "spec/filling.h"

#include <numeric>

#include "spec/records.h"
#include "support/interrupt.h"

namespace assay {
namespace {

/// Nothing for a value that code cannot state.
std::optional<std::string> code_for(std::string_view value) {
    const char kind = value.front();
    const std::string text(value.substr(1));
    if (kind == 't') return c_literal(text);
    if (kind == 'n' && text == "-9223372036854775808") return "-9223372036854775807 - 1";
    if (kind == 'n') return text + (text.size() >= 19 && !text.starts_with('-') ? "u" : "");
    if (kind == 'p') return std::nullopt;
    if (text.contains("nan")) return "NAN";
    if (text.contains("inf")) return text.starts_with('-') ? "-INFINITY" : "INFINITY";
    return "EXACTLY(" + text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") +
           (kind == 'l' ? "L)" : ")");
}

/// By the index of their claim.
std::map<int, std::string_view> values_in(const Observation& observation) {
    std::map<int, std::string_view> values;
    for (const SpecEvent& event : events_in(observation.values)) {
        if (event.kind == SpecEvent::Kind::Value) values[event.number] = event.first;
    }
    return values;
}

class Finder {
public:
    explicit Finder(const SpecGroup& group) : group_(group) {}

    void add(std::size_t test, const Observation& first, const Observation& second) {
        Judgement judgement = group_.judge(test, first);
        std::erase_if(judgement.reasons,
                      [](const std::string& reason) { return reason.ends_with("assay learn fills it in"); });
        if (judgement.verdict == Verdict::Error && first.completed()) judgement.verdict = Verdict::Passed;
        const std::map<int, std::string_view> again = values_in(second);
        for (const auto& [index, value] : values_in(first)) {
            const Claim& claim = group_.claims(test)[static_cast<std::size_t>(index)];
            const bool is_steady = second.completed() && again.contains(index) && again.at(index) == value;
            const bool is_sound =
                first.completed() && (!first.is_after_restart || group_.scheduling() != Scheduling::Sequence);
            const std::string objection =
                is_sound ? fill(test, claim, value, is_steady) : "is not learned after a crash";
            if (objection.empty()) continue;
            judgement.reasons.push_back(to_text(Place{claim.place.file, claim.place.line}) + ": " +
                                        claim.subject + " " + objection);
            if (judgement.verdict == Verdict::Passed)
                judgement.verdict = is_steady ? Verdict::Error : Verdict::Flaky;
        }
        if (judgement.verdict != Verdict::Passed)
            fillings_.failures.push_back({group_.id(test), std::move(judgement), group_.describe(test)});
    }

    Fillings take() && { return std::move(fillings_); }

private:
    /// Gives the reason if the value is not to be stored.
    std::string fill(std::size_t test, const Claim& claim, std::string_view value, bool is_steady) {
        const std::optional<std::string> code = code_for(value);
        if (!code) return "is no number or string, and cannot be learned";
        if (!is_steady) return "varies from run to run";
        const auto [earlier, is_new] = by_place_.emplace(claim.check->expected.place, *code);
        if (is_new) fillings_.found.push_back({claim.check, test, *code});
        return earlier->second == *code
                   ? ""
                   : "is " + *code + " here, but the check is inherited; give this test its own";
    }

    const SpecGroup& group_;
    Fillings fillings_;
    std::map<Place, std::string> by_place_;
};

}  // namespace

Fillings find_fillings(const SpecGroup& group, Seconds timeout) {
    std::vector<std::size_t> tests(group.size());
    std::iota(tests.begin(), tests.end(), 0);
    std::array<std::vector<Observation>, 2> runs;
    for (std::vector<Observation>& run : runs) {
        supervise(
            group.batch(tests, 0), timeout,
            [&](std::size_t, Observation observation) { run.push_back(std::move(observation)); },
            interrupted);
    }
    Finder finder(group);
    for (std::size_t test = 0; test < std::min(runs[0].size(), runs[1].size()); ++test)
        finder.add(test, runs[0][test], runs[1][test]);
    return std::move(finder).take();
}

Result<std::map<fs::path, std::string>> filled_files(const std::vector<Filling>& fillings, bool is_web) {
    std::map<Place, const Filling*> in_order;
    for (const Filling& filling : fillings) in_order[filling.check->expected.place] = &filling;
    std::map<fs::path, std::string> files;
    std::string original;
    std::vector<std::string_view> lines;
    std::size_t copied = 0;
    for (auto entry = in_order.begin(); entry != in_order.end(); ++entry) {
        const auto& [place, filling] = *entry;
        if (!files.contains(place.file)) {
            original = TRY(read_file(place.file));
            lines = split(original, original.contains('\n') ? '\n' : '\r');
            copied = 0;
        }
        const std::string_view line = place.line <= lines.size() ? lines[place.line - 1] : "";
        std::size_t mark = line.find('?');
        for (std::size_t count = 0; count < filling->check->earlier_marks && mark != std::string::npos;
             ++count)
            mark = line.find('?', mark + 1);
        if (mark == std::string::npos)
            return fail("the file was changed while Assay was at work; run the command again", place);
        const std::size_t offset = static_cast<std::size_t>(line.data() - original.data()) + mark;
        std::string& text = files[place.file];
        text.append(original, copied, offset - copied)
            .append(is_web ? replace_all(replace_all(filling->value, "@", "@@"), "|", "\\vb{}")
                           : filling->value);
        copied = offset + 1;
        if (std::next(entry) == in_order.end() || std::next(entry)->first.file != place.file)
            text.append(original, copied);
    }
    return files;
}

}  // namespace assay
