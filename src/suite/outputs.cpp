#include "suite/outputs.h"

#include <algorithm>

namespace assay {

Outputs Outputs::of(Observation observation, const std::string& program) {
    Outputs outputs{.printed = std::move(observation.printed),
                    .errors = std::move(observation.log),
                    .files = std::move(observation.files)};
    switch (observation.ending) {
    case Ending::Completed:
        outputs.status =
            observation.exit_code ? std::to_string(*observation.exit_code) : std::string(still_running);
        break;
    case Ending::Crashed: outputs.status = observation.detail; break;
    // How far it had come is a matter of chance.
    default:
        return {.status = observation.ending == Ending::TimedOut ? "out of time" : "too much output",
                .errors = ""};
    }
    const std::string name = program.substr(program.rfind('/') + 1);
    const auto names_it = [&](const OutputFile& file) { return file.content.contains(name); };
    if (outputs.printed.contains(name) || outputs.errors->contains(name) ||
        std::ranges::any_of(outputs.files, names_it))
        outputs.program = program;
    return outputs;
}

}  // namespace assay
