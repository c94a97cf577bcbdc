#include "table/table_group.h"

#include <fmt/core.h>

#include "model/display.h"
#include "model/json.h"
#include "run/worker_link.h"

namespace assay {

TableGroup::TableGroup(Table table, Recipe recipe)
    : WorkerGroup(table.rows.size()),
      table_(std::move(table)),
      recipe_(std::move(recipe)),
      shown_path_(shown_path(table_.path)) {}

std::string TableGroup::id(std::size_t test) const {
    return fmt::format("{}::{}/{:08x}", shown_path_, table_.function, row(test).key);
}

Description TableGroup::describe(std::size_t test) const {
    const std::string title = recipe_.front().path.filename().string() + ": " + table_.function;
    if (!obstacle_.empty() || workshop_ == nullptr) {
        return {.title = title,
                .place = {table_.path},
                .advice = is_obsolete_ ? "the rows are kept; to drop them: assay learn --prune " +
                                             shell_word(shown_path_)
                                       : ""};
    }
    const std::string selection = fmt::format("{} --row {}", shell_word(shown_path_), index_of(test) + 1);
    return {.title = fmt::format("{}, row {}{}", title, index_of(test) + 1,
                                 row(test).is_validated ? " (validated)" : ""),
            .place = {table_.path, row(test).line},
            .action = display_call(table_.function, parse_value(row(test).inputs).value()),
            .advice = "debug: assay run " + selection + " --debug",
            .advice_if_different = "accept: assay learn " + selection};
}

Result<> TableGroup::resolve() {
    const std::string source = shown_path(recipe_.front().path);
    is_obsolete_ = true;
    if (recipe_.front().snapshot.empty() && !path_exists(recipe_.front().path)) {
        obstacle_ = fmt::format("the source of {}, {}, is gone", table_.function, source);
        return {};
    }
    is_obsolete_ = false;
    workshop_ = TRY(Workshop::of(recipe_));
    const Program& program = workshop_->program();
    const std::optional<std::uint32_t> found = program.subject().unit().find_function(
        table_.function, [&](const Function& other) { return other.signature == table_.signature; });
    const Function* function = found ? &program.unit().functions[*found] : nullptr;
    if (!found || !function->is_subject) {
        obstacle_ = fmt::format("{} no longer defines {}", source, table_.function);
    } else if (function->signature != table_.signature) {
        obstacle_ = fmt::format("the signature of {} has changed from {} to {}", table_.function,
                                table_.signature, function->signature);
    }
    is_obsolete_ = !obstacle_.empty();
    if (is_obsolete_) return {};
    if (function->parameters.size() != table_.parameters.size()) {
        return fail("\"parameters\" must name the " + counted(function->parameters.size(), "parameter") +
                        " of " + table_.function,
                    {table_.path});
    }
    function_ = *found;
    if (const std::string reason = program.obstacle(function_); !reason.empty())
        obstacle_ = table_.function + " cannot be called: " + reason;
    return {};
}

Result<> TableGroup::build() {
    TRY(resolve());
    if (obstacle_.empty()) callee_ = TRY(workshop_->callee(Variant::AsGiven, function_, table_.parameters));
    return {};
}

std::optional<Judgement> TableGroup::judge_unrunnable(std::size_t /*test*/) const {
    if (obstacle_.empty()) return std::nullopt;
    return Judgement{Verdict::Error, {obstacle_}, true};
}

std::vector<std::string_view> TableGroup::inputs_of(const std::vector<std::size_t>& tests) const {
    std::vector<std::string_view> inputs;
    inputs.reserve(tests.size());
    for (const std::size_t test : tests) inputs.emplace_back(row(test).inputs);
    return inputs;
}

Batch TableGroup::batch(std::vector<std::size_t> tests, unsigned repeat) const {
    return callee_.batch(inputs_of(tests), {.variation = repeat});
}

Result<TracedBatch> TableGroup::traced_batch(std::vector<std::size_t> tests) {
    traced_callee_ = TRY(workshop_->callee(Variant::Probed, function_, table_.parameters));
    return TracedBatch{traced_callee_.batch(inputs_of(tests), {.is_traced = true}),
                       &workshop_->program().unit()};
}

Value TableGroup::expectation(std::size_t test) const {
    const Program& program = workshop_->program();
    return with_allowances(parse_value(row(test).outputs).value(), program.unit().functions[function_],
                           *program.subject().rules);
}

Judgement TableGroup::judge(std::size_t test, const Observation& observation) const {
    if (!observation.completed()) return judge_ending(observation, callee_.library);
    const std::string& expectation = row(test).outputs;
    if (expectation == observation.values) return {};
    if (expectation.empty())
        return {Verdict::Error, {"the row has no expectation yet; assay learn gives it one"}};
    const Value expected = this->expectation(test);
    const Result<Value> actual = parse_value(observation.values);
    if (!actual) return {Verdict::Error, {"the outputs cannot be read: " + actual.error().message}};
    if (!has_checked_part(expected)) return {Verdict::Error, {"the row checks nothing"}};
    if (matches(expected, *actual)) return {};
    return {
        .verdict = Verdict::Failed, .reasons = display_differences(expected, *actual), .is_difference = true};
}

Result<Status> TableGroup::debug(std::size_t test) {
    TRY(resolve());
    if (!obstacle_.empty()) return fail(obstacle_, {table_.path});
    const Callee callee = TRY(workshop_->callee(Variant::Debuggable, function_, table_.parameters));
    const Batch batch = callee.batch({row(test).inputs}, {.is_debugged = true});
    const Place& place = callee.subject.function().place;
    return debug_worker(batch.worker, batch.request(0, 1),
                        fmt::format("-source '{}' -function {}", fs::path(place.file).filename().string(),
                                    without_parameters(table_.function)));
}

Judgement judge_ending(const Observation& observation, const Library& library) {
    const Place place = library.place_of(observation);
    const std::string what = observation.detail + (place.file.empty() ? "" : " at " + to_text(place));
    Judgement judgement{verdict_of(observation.ending), {what}};
    switch (observation.ending) {
    case Ending::Crashed: judgement.reasons = {"crashed: " + what}; break;
    case Ending::Exited: judgement.reasons = {"did not return: " + what}; break;
    case Ending::Blocked: judgement.reasons = {"was stopped: it " + what + ", which a row may not"}; break;
    case Ending::Unfit: judgement.reasons = {"the call " + observation.detail}; break;
    case Ending::Invalid: return judgement;
    default: break;
    }
    append(judgement.reasons, excerpt_of_errors(observation.log));
    return judgement;
}

}  // namespace assay
