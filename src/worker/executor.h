#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "model/call.h"
#include "worker/capture.h"
#include "worker/containment.h"
#include "worker/layout.h"
#include "worker/subject.h"

namespace assay {

/// What surrounds a call. A result that is true does not depend on any of it.
struct Conditions {
    Guarded side = Guarded::End;
    char fill = '\xa7';       ///< What memory holds before it is written.
    bool is_observed = true;  ///< Whether `outputs` will be asked for.
    std::uint64_t step_limit = std::numeric_limits<std::uint64_t>::max();
};

enum class Purpose : std::uint8_t { Replay, Search, Debug };

/// Calls the subject in this process, each time from the state that it had after loading. One to a process.
class Executor {
public:
    explicit Executor(const Subject& subject);

    /// Confines the process for good, and loads the code.
    Result<> start(Purpose purpose, char variation);

    Stop run(const Call& call, const Conditions& conditions);

    /// Why these typed inputs cannot be given in this build; empty if they can.
    std::string missing_means(const Value& values) const;

    // These are about the last call.
    std::optional<Stop> leak();
    /// Whether it returned zero, null or what looks like an error code. Those hide what was computed on the
    /// way.
    bool has_dull_result() const;
    /// Nothing if they are too large or too deep to keep whole.
    std::optional<Value> outputs(const Call& call);
    /// The block that it ran out of, if any.
    static const Block* overrun_block(const Stop& stop);

    const Subject& subject() const { return subject_; }
    const LoadedCode& code() const { return code_; }
    /// Where the blocks of the last call are.
    const std::vector<std::span<char>>& blocks() const { return layout_.blocks(); }
    const OutsideWorld& world() const { return world_; }

private:
    /// Room for an argument or a result.
    struct alignas(64) Cell {
        std::array<char, 64> bytes;
    };

    /// An input block or a global as it was when the row's own call began.
    struct Earlier {
        std::string bytes;
        std::optional<Value> value;  ///< If the bytes do not tell all.
    };

    void lay_out(const Call& call);
    Stop invoke(std::uint32_t function, void** arguments, void* result, const Conditions& conditions);
    Stop take_step(const Preliminary& step, const Conditions& conditions);
    Stop call_subject(const Call& call, const Conditions& conditions);
    std::string_view global_bytes(std::uint32_t index) const;

    // executor_outputs.cpp
    void remember(const Call& call);
    std::optional<Value> change_of_block(Capture& capture, const std::vector<InputBlock>& inputs,
                                         std::size_t index) const;
    void add_changed_globals(Capture& capture, const std::vector<InputBlock>& inputs, Value& outputs) const;
    Value read_block(Capture& capture, const InputBlock& input, std::size_t index,
                     std::string_view bytes) const;

    const Subject& subject_;
    LoadedCode code_;
    OutsideWorld world_;
    Layout layout_;
    Purpose purpose_ = Purpose::Replay;
    std::vector<std::vector<Cell>> cells_;  ///< For each parameter, then for the result.
    std::vector<void*> arguments_;
    std::vector<Earlier> before_;  ///< Each block, then each global.
    std::map<std::uint32_t, Integer> usual_statuses_;
    std::string thrown_;
    std::uint64_t failing_allocation_ = 0;
    int error_number_before_ = 0;
    int error_number_ = 0;
};

}  // namespace assay
