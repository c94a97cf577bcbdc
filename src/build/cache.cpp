#include "build/cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>

#include "support/hash.h"

namespace assay {
namespace {

Result<fs::path> make_state_folder() {
    const fs::path folder = resolved(".assay");
    if (!path_exists(folder / ".gitignore"))
        TRY(replace_file(folder / ".gitignore", "*\n", Durability::Disposable));
    std::error_code error;
    fs::create_directory(folder / "cache", error);
    if (error) return fail("cannot make the build cache: " + error.message(), {folder});
    return folder;
}

}  // namespace

Result<fs::path> state_folder() {
    static const Result<fs::path> folder = make_state_folder();
    return folder;
}

Result<fs::path> cached_file(const std::string& name,
                             const std::function<Result<>(const fs::path&)>& produce) {
    const fs::path path = TRY(state_folder()) / "cache" / name;
    if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0) return path;
    return renewed_file(name, produce);
}

Result<fs::path> cached_copy(std::string_view content, std::string_view extension) {
    return cached_file(digest({content}).append(extension), [&](const fs::path& draft) {
        return replace_file(draft, content, Durability::Disposable);
    });
}

Result<fs::path> renewed_file(const std::string& name,
                              const std::function<Result<>(const fs::path&)>& produce) {
    const fs::path path = TRY(state_folder()) / "cache" / name;
    const fs::path draft = temporary_beside(path);
    const Result<> produced = produce(draft);
    std::error_code error;
    if (!produced) {
        fs::remove_all(draft, error);
        return std::unexpected(produced.error());
    }
    fs::rename(draft, path, error);
    // Another process has made the same folder meanwhile.
    if (error == std::errc::directory_not_empty) fs::remove_all(draft, error);
    if (error) return fail("cannot write to the build cache: " + error.message(), {path});
    return path;
}

std::string own_identity() {
    std::error_code error;
    return std::to_string(fs::last_write_time("/proc/self/exe", error).time_since_epoch().count());
}

void trim_cache() {
    const fs::path stamp = ".assay/trimmed";
    const auto now = fs::file_time_type::clock::now();
    std::error_code error;
    if (!path_exists(".assay/cache") || fs::last_write_time(stamp, error) > now - std::chrono::days(1))
        return;
    std::ignore = replace_file(stamp, "", Durability::Disposable);
    for (const char* folder : {".assay/cache", ".assay/kept"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
            if (entry.last_write_time(error) < now - std::chrono::weeks(1)) remove_tree(entry.path());
        }
    }
}

}  // namespace assay
