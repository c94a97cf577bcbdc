#include "web/lines.h"

#include <cstdlib>

#include "support/text.h"

namespace assay {
namespace {

bool starts_with_code(const Line& line, char letter) {
    return line.text.size() > 1 && line.text[0] == '@' &&
           std::tolower(static_cast<unsigned char>(line.text[1])) == letter;
}

std::string_view without_trailing_blanks(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

struct Change {
    Lines before;
    Lines after;
};

Result<std::vector<Change>> read_changes(const fs::path& path) {
    std::vector<Change> changes;
    char awaited = 'x';
    Place start;
    for (const Line& line : TRY(read_lines(path))) {
        const bool is_mark =
            starts_with_code(line, 'x') || starts_with_code(line, 'y') || starts_with_code(line, 'z');
        if (is_mark && !starts_with_code(line, awaited))
            return fail(std::string("@") + awaited + " has to come before this", line.place);
        if (is_mark && awaited == 'x') {
            changes.emplace_back();
            start = line.place;
        }
        if (is_mark && awaited == 'y' && changes.back().before.empty())
            return fail("this change has no line to match", start);
        if (is_mark) {
            awaited = awaited == 'z' ? 'x' : static_cast<char>(awaited + 1);
        } else if (awaited == 'z') {
            changes.back().after.push_back(line);
        } else if (awaited == 'y' && (!changes.back().before.empty() || !trimmed(line.text).empty())) {
            changes.back().before.push_back(line);
        }
    }
    if (awaited != 'x') return fail("this change has no @z", start);
    return changes;
}

class WebReader {
public:
    WebReader(fs::path folder, std::vector<Change> changes)
        : folder_(std::move(folder)), changes_(std::move(changes)) {}

    Result<Lines> read(const fs::path& web) && {
        TRY(add(TRY(read_lines(web)), true, 0));
        if (next_change_ < changes_.size())
            return fail("this change matches nothing in the web",
                        changes_[next_change_].before.front().place);
        return std::move(lines_);
    }

private:
    Result<> add(const Lines& lines, bool may_change, std::size_t depth) {
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const auto matches = [&](const Line& wanted) {
                return index < lines.size() &&
                       without_trailing_blanks(wanted.text) == without_trailing_blanks(lines[index].text);
            };
            if (may_change && next_change_ < changes_.size() &&
                matches(changes_[next_change_].before.front())) {
                const Change& change = changes_[next_change_++];
                for (const Line& wanted : change.before) {
                    if (!matches(wanted))
                        return fail("this line of the change does not match the web", wanted.place);
                    ++index;
                }
                --index;
                TRY(add(change.after, false, depth));
            } else if (starts_with_code(lines[index], 'i')) {
                TRY(include(lines[index], may_change, depth));
            } else {
                lines_.push_back(lines[index]);
            }
        }
        return {};
    }

    Result<> include(const Line& line, bool may_change, std::size_t depth) {
        constexpr std::size_t deepest = 10;  // As in ctangle.
        if (depth == deepest) return fail("files include each other more than 10 deep", line.place);
        std::string_view name = trimmed(std::string_view(line.text).substr(2));
        name = name.starts_with('"') ? name.substr(1, name.find('"', 1) - 1)
                                     : name.substr(0, name.find_first_of(" \t"));
        std::vector<fs::path> folders = {folder_, fs::path(line.place.file).parent_path(), "."};
        const char* more = std::getenv("CWEBINPUTS");
        for (const std::string_view folder : split(more != nullptr ? more : "", ':'))
            folders.emplace_back(folder);
        for (const fs::path& folder : folders) {
            const fs::path path = find_written_path(folder, name);
            if (!name.empty() && path_exists(path)) return add(TRY(read_lines(path)), may_change, depth + 1);
        }
        return fail("there is no file " + visible_string(name) + " to include", line.place);
    }

    fs::path folder_;
    std::vector<Change> changes_;
    std::size_t next_change_ = 0;
    Lines lines_;
};

}  // namespace

Result<Lines> read_lines(const fs::path& path) {
    std::string text = TRY(read_text_file(path));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        return fail("the file is saved as UTF-16; save it as UTF-8", {path});
    text.resize(text.find_last_not_of('\x1a') + 1);
    Lines lines;
    const std::string file = resolved(path);
    for (std::string_view line : split(text, text.contains('\n') ? '\n' : '\r')) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        lines.push_back({std::string(line), {file, lines.size() + 1}});
    }
    if (!lines.empty() && lines.back().text == "\x1a") lines.pop_back();
    return lines;
}

fs::path find_written_path(const fs::path& folder, std::string_view written) {
    const fs::path relative = replace_all(written, "\\", "/");
    if (path_exists(folder / relative)) return resolved(folder / relative);
    fs::path found = folder;
    for (const fs::path& part : relative) {
        fs::path next = found / part;
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(found, error)) {
            if (!path_exists(next) &&
                lower_case(entry.path().filename().native()) == lower_case(part.native()))
                next = entry.path();
        }
        found = next;
    }
    return resolved(path_exists(found) ? found : folder / relative);
}

Result<Lines> read_web(const fs::path& web, const std::optional<fs::path>& changes) {
    return WebReader(resolved(web).parent_path(),
                     changes ? TRY(read_changes(*changes)) : std::vector<Change>{})
        .read(web);
}

}  // namespace assay
