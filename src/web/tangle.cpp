#include "web/tangle.h"

#include <fmt/core.h>

#include "build/cache.h"
#include "run/process.h"
#include "support/hash.h"

namespace assay {
namespace {

constexpr std::string_view input_name = "assay_web.w";

std::string extract_name(std::size_t index) {
    return fmt::format("assay_extract_{}.inc", index);
}

/// Keeps each file that the web writes inside the folder where it is tangled, and makes room for it.
std::string with_confined_outputs(std::string line, Strings& outputs) {
    for (std::size_t at = line.find('@'); at != std::string::npos; at = line.find('@', at + 2)) {
        if (!std::string_view(line).substr(at).starts_with("@(")) continue;
        const std::size_t length = std::min(line.find("@>", at), line.size()) - at - 2;
        std::string name = replace_all(trimmed(line.substr(at + 2, length)), "../", "__/");
        if (name.starts_with('/')) name.insert(0, "_");
        line.replace(at + 2, length, name);
        outputs.push_back(name);
    }
    return line;
}

const Place& origin(const Lines& lines, std::string_view digits) {
    return lines[std::clamp<std::size_t>(std::strtoul(std::string(digits).c_str(), nullptr, 10), 1,
                                         lines.size()) -
                 1]
        .place;
}

/// ctangle saw one file. Each line is given back to the file that it came from.
std::string with_own_line_numbers(std::string_view text, const Lines& lines) {
    std::string result;
    std::size_t next = 0;  // The line of the one file that the next line of output stands for.
    Place expected;
    bool is_continued = false;
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with("#line ") && line.contains(input_name)) {
            next = std::strtoul(std::string(line.substr(6)).c_str(), nullptr, 10);
            expected = {};
            continue;
        }
        const Place place = next != 0 ? lines[std::min(next++, lines.size()) - 1].place : expected;
        if (place != expected && !is_continued) {
            result += fmt::format("#line {} {}\n", place.line, c_literal(place.file));
            expected = place;
        }
        if (next != 0) ++expected.line;
        result.append(line) += '\n';
        is_continued = line.ends_with('\\');
    }
    return result;
}

/// `! Message. (l. 12)`, or one that names a section and no line.
Diagnostic error_in(const std::string& output, const Lines& lines, const fs::path& web) {
    Diagnostic error{
        .message = "ctangle rejects the web", .place = {web}, .detail = output, .cause = Cause::Build};
    for (const std::string_view line : split(output, '\n')) {
        if (!line.starts_with("! ")) continue;
        const std::size_t number = line.find("(l. ");
        error.message = "ctangle: " + std::string(trimmed(line.substr(2, number - 2)));
        error.detail.clear();
        const std::size_t open = line.find('<');
        const std::string name =
            open == std::string::npos
                ? ""
                : "@" + std::string(
                            line.substr(open, std::min(line.find("...", open), line.find('>', open)) - open));
        const auto user = std::find_if(lines.rbegin(), lines.rend(),
                                       [&](const Line& other) { return other.text.contains(name); });
        if (!name.empty() && user != lines.rend()) error.place = user->place;
        if (number != std::string::npos) error.place = origin(lines, line.substr(number + 4));
        break;
    }
    return error;
}

Result<> run_ctangle(const fs::path& folder, const std::string& text, const Strings& outputs,
                     const Lines& lines, const fs::path& web) {
    TRY(replace_file(folder / input_name, text, Durability::Disposable));
    std::error_code error;
    for (const std::string& name : outputs) fs::create_directories((folder / name).parent_path(), error);
    const Result<Finished> ran = run_tool(
        {.arguments = {"ctangle", "-bhp", std::string(input_name), "-", "assay_web.c"}, .folder = folder});
    if (!ran) {
        return std::unexpected(Diagnostic{
            .message = "a web needs ctangle, which does not run; install the package texlive-binaries",
            .place = {web},
            .cause = Cause::Build});
    }
    if (!ran->status.is_clean()) return std::unexpected(error_in(ran->output + ran->errors, lines, web));
    const std::vector<fs::path> files(fs::recursive_directory_iterator(folder, error), {});
    for (const fs::path& file : files) {
        if (fs::is_regular_file(file, error))
            TRY(replace_file(file, with_own_line_numbers(TRY(read_file(file)), lines),
                             Durability::Disposable));
    }
    return path_exists(folder / "assay_web.c")
               ? Result<>{}
               : replace_file(folder / "assay_web.c", "", Durability::Disposable);
}

}  // namespace

Result<Tangled> tangle(const Web& web, const std::vector<Lines>& extracts) {
    Lines lines = web.lines;
    for (std::size_t index = 0; index < extracts.size(); ++index) {
        lines.push_back({"@ @(" + extract_name(index) + "@>=", extracts[index].front().place});
        append(lines, extracts[index]);
    }
    std::string text;
    std::string origins;
    Strings outputs;
    for (const Line& line : lines) {
        text.append(with_confined_outputs(line.text, outputs)) += '\n';
        origins += fmt::format("{}:{}\n", line.place.file, line.place.line);
    }
    const auto produce = [&](const fs::path& folder) {
        return run_ctangle(folder, text, outputs, lines, web.path);
    };
    Tangled tangled{.folder = TRY(cached_file(digest({text, origins}) + ".web", produce))};
    tangled.program = tangled.folder / "assay_web.c";
    for (std::size_t index = 0; index < extracts.size(); ++index)
        tangled.extracts.push_back(tangled.folder / extract_name(index));
    return tangled;
}

}  // namespace assay
