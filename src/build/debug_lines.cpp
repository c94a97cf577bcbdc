#include "build/debug_lines.h"

#include <fmt/core.h>

#include "run/process.h"

namespace assay {

std::vector<Place> source_lines(const fs::path& library, const std::vector<std::uint64_t>& offsets) {
    std::vector<Place> places;
    Command command{.arguments = {"addr2line", "-e", library}};
    for (const std::uint64_t offset : offsets) command.arguments.push_back(fmt::format("{:#x}", offset));
    if (const auto finished = offsets.empty() ? Finished{} : run_tool(command)) {
        for (const std::string_view line : split(finished->output, '\n')) {
            const std::size_t colon = line.rfind(':');
            const std::size_t number = std::strtoul(std::string(line.substr(colon + 1)).c_str(), nullptr, 10);
            places.push_back(number == 0 ? Place{} : Place{std::string(line.substr(0, colon)), number});
        }
    }
    places.resize(offsets.size());
    return places;
}

}  // namespace assay
