#include "build/configuration.h"

namespace assay {

fs::path project_root() {
    for (fs::path folder = resolved("."); folder.has_relative_path(); folder = folder.parent_path()) {
        if (path_exists(folder / "assay.toml")) return folder;
        if (path_exists(folder / ".git")) break;
    }
    return resolved(".");
}

Result<toml::table> read_toml(const fs::path& file) {
    const std::string text = TRY(read_text_file(file));
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        return fail(std::string(error.description()),
                    {file, error.source().begin.line, error.source().begin.column});
    }
}

}  // namespace assay
