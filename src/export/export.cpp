#include "export/export.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "export/literals.h"
#include "export/row_code.h"
#include "program/harness.h"
#include "runtime_texts.h"

namespace assay {
namespace {

/// The file-level names of a source that another could have too.
Strings private_names(const Source& source) {
    Strings names;
    for (const Function& function : source.unit().functions) {
        if ((function.is_static && function.place.file == source.file.path) || function.name == "main")
            names.push_back(function.name);
    }
    for (const Global& global : source.unit().globals) {
        if (global.is_static) names.push_back(global.member.name);
    }
    return names;
}

/// The macros that a source defines itself, which the next one must not see.
Strings macros_in(std::string_view text) {
    Strings names;
    for (std::string_view line : split(text, '\n')) {
        if (!trimmed(line).starts_with('#')) continue;
        line = trimmed(trimmed(line).substr(1));
        if (!line.starts_with("define ") && !line.starts_with("define\t")) continue;
        line = trimmed(line.substr(line.find_first_of(" \t")));
        if (!line.starts_with('_')) names.emplace_back(line.substr(0, line.find_first_of(" \t(\\/")));
    }
    return names;
}

Result<std::string> includes_for(const Program& program, const fs::path& folder) {
    std::string text;
    for (const auto& [symbol, treatment] : program.outside()) {
        if (treatment == Treatment::Unresolved)
            text += fmt::format("__asm__(\".weak {}\"); /* No row reaches it. */\n", symbol);
    }
    std::set<std::string> taken = {"main"};
    for (std::size_t index = 0; index < program.sources().size(); ++index) {
        const Source& source = *program.sources()[index];
        const std::string path = portable_path(source.file.path, folder);
        if (path.find_first_of("\"\n") != std::string::npos)
            return fail("C cannot include a file with a quote or a line break in its path",
                        {source.file.path});
        Strings renamed = private_names(source);
        std::erase_if(renamed, [&](const std::string& name) { return taken.insert(name).second; });
        for (const std::string& name : renamed)
            text += fmt::format("#define {0} assay_{1}_{0}\n", name, index);
        if (contains(renamed, "main"))
            text +=
                "#pragma GCC diagnostic ignored \"-Wmissing-prototypes\"\n#pragma GCC diagnostic ignored "
                "\"-Wreturn-type\"\n";
        text += fmt::format("#include \"{}\"\n", path);
        if (index + 1 < program.sources().size())
            append(renamed, macros_in(TRY(read_text_file(source.file.path))));
        for (const std::string& name : renamed) text += fmt::format("#undef {}\n", name);
        text += inline_definitions(source.unit()).substr(1);
    }
    return text;
}

Result<std::string> program_text(const std::vector<TableGroup*>& groups, const fs::path& path) {
    const Program& program = groups.front()->workshop().program();
    std::string rows;
    std::string index;
    for (const TableGroup* group : groups) {
        for (std::size_t test = 0; test < group->size(); ++test) {
            const RowCode code = TRY(code_for_row(*group, test));
            rows += code.function;
            index += code.index_entry;
        }
    }
    std::string command = "cc " + shell_word(path.filename().native());
    for (const std::string& flag : with_relative_paths(program.subject().file.flags, path.parent_path()))
        command += " " + shell_word(flag);
    return fill_template(runtime::exported_test_c_in,
                         {{"COMMAND", c_comment_text(command + " -lm && ./a.out")},
                          {"INCLUDES", TRY(includes_for(program, path.parent_path()))},
                          {"ROWS", rows},
                          {"INDEX", index}});
}

}  // namespace

Result<std::vector<ExportedFile>> export_tables(const std::vector<TableGroup*>& groups,
                                                const fs::path& folder) {
    std::map<Recipe, std::vector<TableGroup*>> by_recipe;
    for (TableGroup* group : groups) {
        TRY(group->resolve());
        if (const auto obstacle = group->judge_unrunnable(0))
            return fail(obstacle->reasons.front(), {group->table().path});
        by_recipe[group->recipe()].push_back(group);
    }
    std::vector<ExportedFile> files;
    Strings texts;
    std::set<std::string> names;
    for (const auto& [recipe, tables] : by_recipe) {
        const std::string stem = recipe.front().path.stem();
        std::string name = stem;
        for (unsigned count = 2; !names.insert(lower_case(name)).second; ++count)
            name = fmt::format("{}_{}", stem, count);
        ExportedFile& file = files.emplace_back(ExportedFile{resolved(folder) / (name + "_test.c")});
        const std::string_view heading =
            runtime::exported_test_c_in.substr(0, runtime::exported_test_c_in.find('.'));
        TRY(check_replaceable(file.path, heading));
        for (const TableGroup* table : tables) file.rows += table->size();
        texts.push_back(TRY(program_text(tables, file.path)));
    }
    for (std::size_t index = 0; index < files.size(); ++index)
        TRY(replace_file(files[index].path, texts[index]));
    return files;
}

}  // namespace assay
