#pragma once

#include <map>
#include <mutex>

#include "checked/evidence.h"
#include "run/group.h"

namespace assay {

struct OracleOptions {
    std::optional<std::uint32_t> seed;  ///< Of the first repeat; otherwise it is random.
    fs::path kept_run;                  ///< If given, this is judged, and nothing runs.
};

/// Tests that each run a program in a fresh folder, and have an oracle judge what it leaves.
class OracleGroup : public Group {
public:
    OracleGroup(std::size_t size, fs::path file, OracleOptions options);

    Scheduling scheduling() const final { return Scheduling::Separate; }
    std::string build_name() const final { return file_; }
    Result<> build() override;
    void execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                 const Observer& observe) final;
    /// Oracles take time, so `execute` has done the work, on all its threads.
    Judgement judge(std::size_t test, const Observation& observation) const final;
    Result<Tracing> trace(std::vector<std::size_t> tests, const RunOptions& options) final;
    Result<Status> debug(std::size_t test) final;

protected:
    struct Launch {
        Command command;
        std::string input;  ///< For its standard input.
        std::optional<Seconds> timeout;
    };

    struct Ruling {
        Judgement judgement;
        /// No other repeat could end better, so none is run.
        bool is_final = false;
    };

    virtual Result<Launch> launch(std::size_t test, const Evidence& evidence) const = 0;
    virtual Ruling rule(std::size_t test, const Evidence& evidence, Seconds timeout) const = 0;
    /// What to do with a kept run that failed.
    virtual Strings advice(std::size_t test, const Evidence& evidence, const fs::path& kept) const = 0;

    const fs::path& file() const { return file_; }
    bool judges_kept_run() const { return kept_.has_value(); }

private:
    Seconds observe_run(std::size_t test, Evidence& evidence, Seconds timeout,
                        const Strings& environment = {}) const;
    Judgement run_and_judge(std::size_t test, unsigned repeat, Seconds timeout);
    bool is_worth_keeping(std::size_t test, unsigned repeat);

    fs::path file_;
    OracleOptions options_;
    std::optional<Evidence> kept_;
    std::mutex guard_;
    std::map<std::size_t, Judgement> final_judgements_;
    std::map<std::size_t, unsigned> first_kept_repeats_;
};

/// How long an oracle may go on, for a test with this time limit.
std::uint64_t steps_for(Seconds timeout);

}  // namespace assay
