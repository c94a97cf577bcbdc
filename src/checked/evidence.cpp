#include "checked/evidence.h"

#include <fmt/core.h>

#include "build/cache.h"
#include "model/json.h"
#include "support/text.h"

namespace assay {

Result<> Evidence::save() const {
    TRY(replace_file(folder / "stdout", observation.printed, Durability::Disposable));
    TRY(replace_file(folder / "stderr", observation.log, Durability::Disposable));
    return replace_file(folder / "run.json",
                        fmt::format("{{\"seed\": {}, \"status\": {}, \"ending\": {}, \"detail\": {}}}\n",
                                    seed, observation.exit_code.value_or(0),
                                    static_cast<int>(observation.ending), json_string(observation.detail)),
                        Durability::Disposable);
}

Result<Evidence> Evidence::load(const fs::path& folder) {
    const Result<Value> run = parse_value(read_file(folder / "run.json").value_or(""));
    if (!run || run->names != Strings{"seed", "status", "ending", "detail"})
        return fail("this is not the folder of a run that Assay has kept", {folder});
    Evidence evidence{resolved(folder), static_cast<std::uint32_t>(run->items[0].integer)};
    Observation& observation = evidence.observation;
    observation.exit_code = static_cast<int>(run->items[1].integer);
    observation.ending = static_cast<Ending>(run->items[2].integer);
    observation.detail = run->items[3].bytes;
    observation.printed = TRY(read_file(folder / "stdout"));
    observation.log = TRY(read_file(folder / "stderr"));
    return evidence;
}

Result<fs::path> Evidence::keep(const std::string& name) const {
    TRY(save());
    const fs::path kept = TRY(state_folder()) / "kept" / fmt::format("{}-{}", name, seed);
    remove_tree(kept);
    std::error_code error;
    fs::create_directories(kept.parent_path(), error);
    TRY(move_tree(folder, kept));
    return kept;
}

}  // namespace assay
