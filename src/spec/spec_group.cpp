#include "spec/spec_group.h"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "run/scratch.h"
#include "run/worker_link.h"
#include "spec/judging.h"
#include "spec/records.h"

namespace assay {

SpecGroup::SpecGroup(Spec spec, Settings settings, SpecOptions options)
    : WorkerGroup(spec.tests.size()),
      spec_(std::move(spec)),
      settings_(std::move(settings)),
      options_(options),
      shown_path_(shown_path(spec_.path)) {
    std::set<std::string> taken;
    for (const Test& test : spec_.tests) {
        const bool is_own = !test.name.empty() && taken.insert(test.name).second;
        names_.push_back(
            is_own ? test.name
                   : fmt::format("{}/{}", test.name.empty() ? "test" : test.name, names_.size() + 1));
    }
}

std::string SpecGroup::id(std::size_t test) const {
    return shown_path_ + "::" + names_[index_of(test)];
}

Description SpecGroup::describe(std::size_t test) const {
    const Test& own = spec_.tests[index_of(test)];
    const std::string file = spec_.path.filename();
    if (executable_.path.empty()) return {.title = file, .place = {spec_.path}};
    return {.title = file + ": " + names_[index_of(test)],
            .place = {own.place.file, own.place.line},
            .action = on_one_line(own.purpose),
            .advice = "debug: assay run " + shell_word(id(test)) + " --debug"};
}

Result<> SpecGroup::build() {
    assembly_ = TRY(assemble(spec_, settings_));
    executable_ = TRY(build_executable(spec_, assembly_, SpecBuild::Plain));
    return {};
}

Batch SpecGroup::batch_of(const fs::path& program, const std::vector<std::size_t>& tests, char mode) const {
    Batch batch{.decode = decode_spec_message};
    std::vector<std::size_t> order;
    for (const std::size_t test : tests) order.push_back(index_of(test));
    if (is_sequence()) {
        // A test may rely on what those before it have left.
        batch.observed = order;
        order.resize(order.back() + 1);
        std::iota(order.begin(), order.end(), 0);
    }
    const auto scratch = std::make_shared<ScratchFolder>();
    batch.worker = {
        .arguments = {program, std::to_string(options_.test_flags), scratch->path(), std::string(1, mode)},
        .environment = {"ASSAY_SPEC_FOLDER=" + spec_.path.parent_path().string(),
                        "UBSAN_OPTIONS=halt_on_error=1"}};
    batch.size = order.size();
    batch.request = [scratch, order](std::size_t first, std::size_t end) {
        std::string request;
        for (std::size_t index = first; index < end; ++index) request += fmt::format(" {}", order[index]);
        return request;
    };
    return batch;
}

Batch SpecGroup::batch(std::vector<std::size_t> tests, unsigned /*repeat*/) const {
    return batch_of(executable_.path, tests, is_sequence() ? 's' : 'i');
}

Judgement SpecGroup::judge(std::size_t test, const Observation& observation) const {
    Judgement judgement = judge_claims(claims(test), observation);
    if (observation.is_after_restart && is_sequence())
        judgement.reasons.emplace_back("state was reset, because an earlier test ended the process");
    return judgement;
}

Result<TracedBatch> SpecGroup::traced_batch(std::vector<std::size_t> tests) {
    counting_ = TRY(build_executable(spec_, assembly_, SpecBuild::Counting));
    return TracedBatch{batch_of(counting_.path, tests, is_sequence() ? 's' : 'i'), &counting_.unit};
}

Result<Status> SpecGroup::debug(std::size_t test) {
    assembly_ = TRY(assemble(spec_, settings_));
    const Batch batch =
        batch_of(TRY(build_executable(spec_, assembly_, SpecBuild::Debuggable)).path, {test}, 'd');
    return debug_worker(batch.worker, batch.request(0, batch.size), function_name(index_of(test)));
}

}  // namespace assay
