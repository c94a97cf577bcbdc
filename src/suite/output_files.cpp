#include "suite/output_files.h"

#include <set>

#include "run/watch.h"

namespace assay {
namespace {

Result<> read_tree(const fs::path& path, const std::string& name, std::vector<OutputFile>& files,
                   std::size_t& room) {
    constexpr std::size_t cost_of_a_name = 256;
    std::error_code error;
    const fs::file_status own = fs::symlink_status(path, error);
    if (!fs::exists(own)) return {};
    const bool is_file = fs::is_regular_file(path, error);
    const std::size_t size = cost_of_a_name + (is_file ? fs::file_size(path, error) : 0);
    if (size > room) return fail("the files that it leaves are larger than the limit of 64 MiB");
    room -= size;
    if (!fs::is_directory(own)) {
        const Result<std::string> content =
            is_file ? read_file(path) : "(no file) " + fs::read_symlink(path, error).native();
        if (!content) return fail(name + ": " + content.error().message);
        files.push_back({name, *content});
        return {};
    }
    files.push_back({name + "/"});
    std::set<std::string> inner;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error))
        inner.insert(entry.path().filename());
    if (error) return fail(name + ": cannot list it: " + error.message());
    for (const std::string& own_name : inner)
        TRY(read_tree(path / own_name, name + "/" + own_name, files, room));
    return {};
}

}  // namespace

Result<bool> move_output(const Strings& names, const fs::path& folder, const fs::path& to) {
    bool has_moved = false;
    for (const std::string& name : names) {
        fs::path from = folder / name;
        if (!from.has_filename()) from = from.parent_path();
        std::error_code error;
        if (!fs::exists(fs::symlink_status(from, error))) continue;
        TRY(move_tree(from, fs::is_directory(to, error) ? to / from.filename() : to));
        has_moved = true;
    }
    return has_moved;
}

Result<> read_output_files(const fs::path& path, const std::string& name, std::vector<OutputFile>& files) {
    std::size_t room = largest_output;
    return read_tree(path, name, files, room);
}

}  // namespace assay
