#include "target/target_group.h"

#include <fmt/core.h>

#include "model/display.h"
#include "model/json.h"

namespace assay {
namespace {

Recipe recipe_in(const Workshop& workshop) {
    Recipe recipe;
    for (const auto& source : workshop.program().sources()) recipe.push_back(source->file);
    return recipe;
}

}  // namespace

TargetGroup::TargetGroup(Table table, const Workshop& workshop)
    : TableGroup(std::move(table), recipe_in(workshop)) {}

Judgement TargetGroup::judge(std::size_t test, const Observation& observation) const {
    const Result<Value> actual = parse_value(observation.values);
    if (observation.completed() && actual && !has_checked_part(*actual))
        return {Verdict::Error, {"the test recorded no output, so the row checks nothing"}};
    Judgement judgement = TableGroup::judge(test, observation);
    if (!observation.completed() || !actual) return judgement;
    if (row(test).outputs.empty()) {
        judgement.reasons = {outputs_line(*actual, *actual),
                             "the row has no expected outputs yet; --learn stores them"};
    } else if (judgement.verdict != Verdict::Error) {
        judgement.reasons = {outputs_line(expectation(test), *actual)};
    }
    return judgement;
}

Strings TargetGroup::report(std::size_t test, const Judgement& judgement) const {
    const Value inputs = parse_value(row(test).inputs).value();
    Strings parts;
    for (std::size_t index = 0; index < inputs.names.size(); ++index)
        parts.push_back(inputs.names[index] + "=" + display(inputs.items[index]));
    Strings lines = {fmt::format("Row {}:", index_of(test) + 1), "In:  " + join(parts, ", ")};
    append(lines, judgement.reasons);
    return lines;
}

std::string outputs_line(const Value& expected, const Value& actual, std::string_view old_words) {
    constexpr std::size_t most_unchanged = 20;
    Strings parts;
    std::size_t unchanged = 0;
    for (std::size_t index = 0; index < actual.names.size(); ++index) {
        const Value* old = expected.find(actual.names[index]);
        const bool is_same = old != nullptr && matches(*old, actual.items[index]);
        if (is_same && ++unchanged > most_unchanged) continue;
        parts.push_back(actual.names[index] + "=" + display(actual.items[index]));
        if (!is_same)
            parts.back() += fmt::format(" ({} {})", old_words, old != nullptr ? display(*old) : "absent");
    }
    for (std::size_t index = 0; index < expected.names.size(); ++index) {
        if (actual.find(expected.names[index]) == nullptr)
            parts.push_back(fmt::format("{} absent ({} {})", expected.names[index], old_words,
                                        display(expected.items[index])));
    }
    if (unchanged > most_unchanged) parts.push_back(fmt::format("and {} more", unchanged - most_unchanged));
    return "Out: " + join(parts, ", ");
}

}  // namespace assay
