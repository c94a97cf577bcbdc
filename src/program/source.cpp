#include "program/source.h"

#include "build/cache.h"
#include "support/archive.h"
#include "support/hash.h"
#include "support/memo.h"

namespace assay {
namespace {

Result<std::shared_ptr<const Source>> load(const SourceFile& file) {
    std::error_code error;
    if (!fs::is_regular_file(file.path, error)) return fail("there is no such source file", {file.path});
    Source source{.file = file, .flags = Flags::sort(file.flags), .compiler = TRY(Compiler::find())};
    source.text = TRY(source.compiler->preprocess(file.path, source.flags));

    const std::string key =
        digest({source.text, join(source.flags.language, "\n"), source.compiler->identity(), own_identity()});
    const auto read = [&](const fs::path& draft) -> Result<> {
        const Reading reading =
            TRY(read_unit(source.text, file.path, source.flags.language, source.compiler->is_clang()));
        if (reading.has_errors) TRY(source.compiler->check(file.path, source.flags));
        return replace_file(draft, pack(reading), Durability::Disposable);
    };
    const fs::path stored = TRY(cached_file(key + ".unit", read));
    std::optional<Reading> reading = unpack<Reading>(TRY(read_file(stored)));
    if (!reading) return fail("the build cache is damaged; delete the folder .assay", {stored});
    source.reading = std::move(*reading);
    return std::make_shared<const Source>(std::move(source));
}

}  // namespace

bool Source::exports(const std::string& name) const {
    if (const auto index = unit().find_function(name))
        return !unit().functions[*index].is_static && name != "main";
    const auto index = unit().find_global(name);
    return index && unit().globals[*index].is_defined && !unit().globals[*index].is_static;
}

Result<std::shared_ptr<const Source>> load_source(const SourceFile& file) {
    static Memo<SourceFile, Result<std::shared_ptr<const Source>>> loaded;
    return loaded.get(file, [&] { return load(file); });
}

}  // namespace assay
