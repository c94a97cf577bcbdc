#include "worker/replay.h"

#include <array>

#include "model/json.h"
#include "run/worker_link.h"
#include "support/archive.h"
#include "worker/executor.h"
#include "worker/streams.h"
#include "worker/trace.h"

namespace assay {
namespace {

struct Request {
    Subject subject;
    ReplayOptions options;
    Strings inputs;

    void serialize(auto& archive) { archive(subject, options, inputs); }
};

Observation observe(Executor& executor, const std::string& inputs, const Conditions& conditions) {
    const Subject& subject = executor.subject();
    const Result<Call> call = typed_call(subject.unit, subject.function(), subject.parameter_names, inputs);
    if (!call) return {.ending = Ending::Invalid, .detail = call.error().message};
    if (const std::string missing = executor.missing_means(call->values); !missing.empty())
        return {.ending = Ending::Invalid, .detail = missing};
    Stop stop = executor.run(*call, conditions);
    // To free is all that a destructor does, so there a leak counts in every build.
    if (stop.completed() && (is_sanitized() || is_named_as_destructor(subject.function())))
        stop = executor.leak().value_or(stop);
    Observation observation{.ending = stop.ending,
                            .detail = stop.describe(),
                            .address = executor.code().offset_of(stop.instruction),
                            .goals = current_trace.reached_by_call()};
    if (!stop.completed()) {
        observation.log = printed().errors;
    } else if (const std::optional<Value> outputs = executor.outputs(*call)) {
        observation.values = to_json(*outputs);
    } else {
        observation.ending = Ending::TooLarge;
        observation.detail = "gives outputs that are too large or too deeply nested to compare";
    }
    return observation;
}

}  // namespace

Batch replay_batch(Command worker, const Subject& subject, std::vector<std::string_view> inputs,
                   ReplayOptions options) {
    worker.arguments.emplace_back(replay_job);
    const std::size_t size = inputs.size();
    const auto request = [&subject, options, all = std::move(inputs)](std::size_t first, std::size_t end) {
        const auto part = std::span(all).subspan(first, end - first);
        return pack(subject, options, Strings(part.begin(), part.end()));
    };
    return {std::move(worker), size, request};
}

Result<> serve_replay() {
    // Bytes that results rarely end in, and that differ in every bit from the one before.
    constexpr std::array<char, 4> fills = {'\xe9', '\x16', '\x9b', '\x1d'};
    constexpr std::uint64_t most_traced_steps = 200'000'000;
    const std::optional<Request> request = unpack<Request>(receive_request());
    if (!request) return fail("the request is damaged");
    Conditions conditions{.fill = fills[request->options.variation % fills.size()]};
    if (request->options.is_traced) conditions.step_limit = most_traced_steps;
    Executor executor(request->subject);
    TRY(executor.start(request->options.is_debugged ? Purpose::Debug : Purpose::Replay, conditions.fill));
    send_message("");
    for (const std::string& inputs : request->inputs) {
        const Observation observation = observe(executor, inputs, conditions);
        send_message(pack(observation));
        // A crash may have damaged this process, so a fresh one takes the rest.
        if (observation.ending == Ending::Crashed) break;
    }
    return {};
}

}  // namespace assay
