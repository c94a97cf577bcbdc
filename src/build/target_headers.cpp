#include "build/target_headers.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "build/cache.h"
#include "runtime_texts.h"
#include "support/hash.h"

namespace assay {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> target_headers = {
    {{"assay_test.h", runtime::target_assay_test_h},
     {"assay_gtest.h", runtime::target_assay_gtest_h},
     {"CocoTestEngine.h", runtime::target_CocoTestEngine_h},
     {"assay/recording.h", runtime::target_assay_recording_h},
     {"assay/target.h", runtime::target_h},
     {"assay/thrown.h", runtime::thrown_h}}};

std::string headers_folder_name() {
    std::vector<std::string_view> texts;
    for (const auto& [name, text] : target_headers) texts.push_back(text);
    return "include-" + digest(texts).substr(0, 16);
}

Result<fs::path> headers_under(const fs::path& cache) {
    const fs::path folder = cache / headers_folder_name();
    // Writing one again would have make build all that includes it.
    for (const auto& [name, text] : target_headers) {
        if (!path_exists(folder / name)) TRY(replace_file(folder / name, text, Durability::Disposable));
    }
    return folder;
}

}  // namespace

Result<> write_target_headers(const fs::path& folder) {
    for (const auto& [name, text] : target_headers) {
        const std::string content = "/* Written by `assay cc --write-headers`. */\n" + std::string(text);
        TRY(check_replaceable(folder / name, "assay cc --write-headers"));
        if (read_file(folder / name).value_or("") != content) TRY(replace_file(folder / name, content));
    }
    return {};
}

Result<fs::path> project_target_headers() {
    static const Result<fs::path> folder = cached_file(headers_folder_name(), write_target_headers);
    return folder;
}

Result<fs::path> user_target_headers() {
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "assay"}, {"HOME", ".cache/assay"}}) {
        const char* base = std::getenv(variable);
        if (base == nullptr || *base != '/') continue;
        if (Result<fs::path> folder = headers_under(fs::path(base) / below)) return folder;
    }
    // Anyone can make a folder there, and so must not be the one to say what gets compiled.
    std::error_code error;
    const fs::path cache =
        resolved(fs::temp_directory_path(error)) / ("assay-headers-" + std::to_string(getuid()));
    mkdir(cache.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(cache.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != getuid())
        return fail("there is no folder to keep the headers in", {cache});
    return headers_under(cache);
}

}  // namespace assay
