#include "build/compile_commands.h"

#include "model/json.h"
#include "support/memo.h"

namespace assay {
namespace {

Strings with_response_files(const Strings& words, const fs::path& folder) {
    Strings all;
    for (const std::string& word : words) {
        if (word.starts_with('@')) {
            append(all,
                   shell_words(replace_all(read_text_file(folder / word.substr(1)).value_or(""), "\n", " ")));
        } else {
            all.push_back(word);
        }
    }
    return all;
}

/// A precompiled header fits only the build that made it. CMake also names its text, which stays.
Strings without_precompiled_header(Strings words) {
    for (auto word = words.begin(); words.end() - word >= 4;) {
        if (word[0] == "-Xclang" && word[1] == "-include-pch") {
            word = words.erase(word, word + 4);
        } else if (word[0] == "-Xclang" && word[1] == "-include") {
            word = words.erase(words.erase(word) + 1);
        } else {
            ++word;
        }
    }
    return words;
}

/// Without the compiler's name, a launcher before it, the source, and whatever else concerns only that one
/// compilation.
Strings flags_in(const Strings& words, const fs::path& folder) {
    const Flags flags = Flags::sort(without_precompiled_header(with_response_files(words, folder)));
    return with_absolute_paths(flags.compiling(), folder);
}

Result<CompileCommands> read_compile_commands(const fs::path& file) {
    const std::string text = TRY(read_text_file(file));
    const Result<Value> entries = parse_value(text);
    if (!entries)
        return std::unexpected(
            json_syntax_error(file, text).value_or(Diagnostic{entries.error().message, {file}}));
    CompileCommands flags;
    for (const Value& entry : entries->items) {
        const Value* directory = entry.find("directory");
        const Value* source = entry.find("file");
        const Value* command = entry.find("command");
        const Value* arguments = entry.find("arguments");
        if (directory == nullptr || source == nullptr || (command == nullptr && arguments == nullptr)) {
            return fail(R"(each entry needs "directory", "file", and "arguments" or "command")", {file});
        }
        Strings words;
        if (arguments == nullptr) {
            words = shell_words(command->bytes);
        } else {
            for (const Value& argument : arguments->items) words.push_back(argument.bytes);
        }
        // Bear also records how Clang calls itself.
        if (contains(words, "-cc1")) continue;
        const fs::path folder = file.parent_path() / directory->bytes;
        flags.emplace(resolved(folder / source->bytes), flags_in(words, folder));
    }
    return flags;
}

Result<std::vector<CompileCommands>> read_all_in(const fs::path& folder) {
    std::vector<fs::path> places = {folder};
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (name.starts_with("build") || name.starts_with("cmake-build")) places.push_back(entry->path());
    }
    std::ranges::sort(places);
    std::vector<CompileCommands> all;
    for (const fs::path& place : places) {
        const fs::path file = place / "compile_commands.json";
        if (fs::is_regular_file(file, error)) all.push_back(TRY(read_compile_commands(resolved(file))));
    }
    return all;
}

}  // namespace

const Result<std::vector<CompileCommands>>& compile_commands_in(const fs::path& folder) {
    static Memo<fs::path, Result<std::vector<CompileCommands>>> folders;
    return folders.get(folder, [&] { return read_all_in(folder); });
}

}  // namespace assay
