#pragma once

#include <memory>
#include <vector>

#include "cli/arguments.h"
#include "run/group.h"

namespace assay {

/// What `assay.toml` says of a universe, with the options laid over it.
SuiteSettings suite_settings(const fs::path& universe, const Settings& settings, const Arguments& arguments);

/// The tests that the command line names. What cannot be read goes to `conclusion`, and the rest is kept.
class SelectedTests {
public:
    SelectedTests(const Arguments& arguments, Conclusion& conclusion);

    template <class Kind = Group>
    std::vector<Kind*> groups() const {
        std::vector<Kind*> found;
        for (const auto& group : groups_) {
            if (auto* own = dynamic_cast<Kind*>(group.get())) found.push_back(own);
        }
        return found;
    }

    std::size_t size() const;

private:
    std::vector<std::unique_ptr<Group>> groups_;
};

}  // namespace assay
