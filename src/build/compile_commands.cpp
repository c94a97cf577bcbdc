#include "build/settings.h"
#include "model/json.h"

namespace assay {
namespace {

/// Without the compiler's name, the source, and whatever else concerns only that one compilation.
Strings flags_in(const Strings& words, const fs::path& folder) {
    const Flags flags = Flags::sort(words);
    Strings kept = flags.preprocessing;
    append(kept, flags.language);
    append(kept, flags.tuning);
    return with_absolute_paths(kept, folder);
}

}  // namespace

Result<std::map<fs::path, Strings>> read_compile_commands(const fs::path& file) {
    const std::string text = TRY(read_text_file(file));
    const Result<Value> entries = parse_value(text);
    if (!entries)
        return std::unexpected(
            json_syntax_error(file, text).value_or(Diagnostic{entries.error().message, {file}}));
    std::map<fs::path, Strings> flags;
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
        const fs::path folder = file.parent_path() / directory->bytes;
        flags.emplace(resolved(folder / source->bytes), flags_in(words, folder));
    }
    return flags;
}

}  // namespace assay
