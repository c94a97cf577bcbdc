#pragma once

#include <map>
#include <optional>
#include <vector>

#include "support/files.h"

namespace assay {

/// A result of Tablix 0.2 or later. Events, and the resources of each type, count from 0 in the order of the
/// file.
struct Timetable {
    struct ResourceType {
        std::string name;
        std::size_t count = 0;
        std::map<std::string, std::size_t, std::less<>> ids;
        /// For each event.
        std::vector<std::optional<std::size_t>> assigned;
    };

    std::vector<ResourceType> types;
    std::size_t event_count = 0;
    /// The first event of each name.
    std::map<std::string, std::size_t, std::less<>> events;

    static Result<Timetable> read(const fs::path& path);
};

}  // namespace assay
