#include "spec/records.h"

#include <cstring>

#include "run/supervisor.h"

namespace assay {
namespace {

std::string_view take(std::string_view& bytes, std::size_t size) {
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(taken.size());
    return taken;
}

int take_number(std::string_view& bytes) {
    int number = 0;
    const std::string_view taken = take(bytes, sizeof number);
    std::memcpy(&number, taken.data(), taken.size());
    return number;
}

}  // namespace

std::vector<SpecEvent> events_in(std::string_view message) {
    std::vector<SpecEvent> events;
    while (!message.empty()) {
        SpecEvent& event = events.emplace_back();
        event.kind = static_cast<SpecEvent::Kind>(take(message, 1).front());
        event.number = take_number(message);
        event.first = take(message, static_cast<std::size_t>(take_number(message)));
        event.second = take(message, static_cast<std::size_t>(take_number(message)));
    }
    return events;
}

Observation decode_spec_message(std::string_view message) {
    Observation observation{.ending = Ending::Crashed, .detail = "the worker's memory was damaged"};
    std::optional<Status> death;
    for (const SpecEvent& event : events_in(message)) {
        if (event.kind == SpecEvent::Kind::Printed)
            (event.number == 1 ? observation.printed : observation.log) = event.first;
        if (event.kind == SpecEvent::Kind::Death) death = Status::of(event.number);
        if (event.kind != SpecEvent::Kind::Finish) continue;
        observation.ending = Ending::Completed;
        for (Goal goal = 0; goal < event.first.size(); ++goal) {
            if (event.first[goal] != 0) observation.goals.push_back(goal);
        }
    }
    if (death) observation = observe_death(*death, observation.log, observation.printed);
    observation.values = message;
    return observation;
}

}  // namespace assay
