#include "suite/performance.h"

#include <cereal/types/map.hpp>

#include "cc/protocol.h"
#include "support/archive.h"
#include "support/interrupt.h"

namespace assay {
namespace {

/// Stands for a private root's prefix in the state that goes from lane to lane.
constexpr std::string_view any_prefix = "\x01root\x01";

class SuitePerformer : public Performer {
public:
    SuitePerformer(const Production& production, const Cast& cast, Stage stage)
        : production_(production), cast_(cast), stage_(std::move(stage)) {
        if (cast.branches != nullptr) trace_.emplace(stage_.side / "trace", *cast.branches);
    }

    Performance perform(std::size_t test, const std::string& legacy) override {
        ShellState state = legacy.empty() ? ShellState{} : unpack<ShellState>(legacy).value();
        state.move(any_prefix, stage_.prefix);
        const Strings settings = trace_ ? Strings{ASSAY_TRACE_VARIABLE + trace_->path().native()} : Strings{};
        auto enactment =
            std::make_unique<Enactment>(production_, stage_, servers_, cast_.tests[test], state, settings);
        enactment->run();
        Performance performance;
        if (enactment->state() != state) {
            state = enactment->state();
            state.move(stage_.prefix, any_prefix);
            if (stage_.prefix.empty() && is_within(state.folder, production_.suite.root.native()))
                state.folder.insert(0, any_prefix);
            performance.legacy = pack(state);
        }
        if (enactment->is_in_background()) {
            background_.emplace_back(test, std::move(enactment));
        } else {
            performance.observation = observation_of(*enactment);
        }
        return performance;
    }

    std::map<std::size_t, Observation> finish() override {
        std::map<std::size_t, Observation> observations;
        for (const auto& [test, enactment] : background_) {
            enactment->end_background(!cast_.is_endless(cast_.tests[test]));
            if (!interrupted()) observations.emplace(test, observation_of(*enactment));
        }
        return observations;
    }

private:
    Observation observation_of(Enactment& enactment) {
        Observation observation = enactment.observe();
        if (trace_) observation.goals = trace_->take();
        return observation;
    }

    const Production& production_;
    const Cast& cast_;
    Stage stage_;
    ForkServers servers_;
    std::optional<TraceFile> trace_;
    std::vector<std::pair<std::size_t, std::unique_ptr<Enactment>>> background_;
};

/// The scripts expect the folders in `outputs` to be there.
void add_output_folders(const std::string& outputs, const std::string& name, std::set<std::string>& folders) {
    if (!name.contains('/')) return;
    const fs::path file = fs::path(outputs + "/" + name_as_word(name).text).lexically_normal();
    for (fs::path folder = file.parent_path(); folder.native().starts_with(outputs + "/");
         folder = folder.parent_path())
        folders.insert(folder);
}

}  // namespace

bool perform(const Production& production, const Cast& cast, const Observer& observe) {
    const Suite& suite = production.suite;
    const std::string outputs = suite.root / "outputs";
    Series series{.size = cast.tests.size(), .root = suite.root, .jobs = cast.jobs};
    std::set<std::string> folders = {outputs};
    std::error_code error;
    for (fs::recursive_directory_iterator entry(outputs, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        if (std::error_code unreadable; entry->is_directory(unreadable)) folders.insert(entry->path());
    }
    const auto names_outputs = [](const Setting& setting) { return setting.value.contains("outputs"); };
    if (std::ranges::any_of(suite.universe.settings(), names_outputs)) series.manner = Manner::Speculating;
    for (const std::size_t index : cast.tests) {
        const Invocation test = suite.universe.test(index);
        // Outputs are files only for a suite that can look at them.
        if (test.has_hooks() || !test.moves.empty() || test.output.contains("..") ||
            suite.universe.line(index).contains("outputs"))
            series.manner = std::max(series.manner, Manner::Speculating);
        if (test.is_in_background) series.manner = Manner::InOrder;
        add_output_folders(outputs, test.output, folders);
        for (const Move& move : test.moves) add_output_folders(outputs, move.to, folders);
    }
    series.empty_folders.assign(folders.begin(), folders.end());
    series.make_performer = [&](const Stage& stage) {
        return std::make_unique<SuitePerformer>(production, cast, stage);
    };
    return run_series(series, observe);
}

}  // namespace assay
