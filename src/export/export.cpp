#include "export/export.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "export/includes.h"
#include "export/literals.h"
#include "export/row_code.h"
#include "program/harness.h"
#include "program/stub_text.h"
#include "runtime_texts.h"

namespace assay {
namespace {

/// Within this one file, the assembler sends every use of the symbol to its stand-in.
std::string redirection(std::string_view symbol) {
    return fmt::format("__asm__(\".set {0}, __wrap_{0}\");\n", symbol);
}

std::string support_for(const Program& program, const RowNeeds& needs) {
    std::string text;
    if (program.unit().language == Language::Cpp) {
        text = fmt::format("#include <iostream>\n#include <sstream>\n{}{}\n{}", runtime::thrown_h,
                           runtime::calling_hpp_in, runtime::exported_test_hpp_in);
        for (std::size_t index = 0; index < needs.private_fields.size(); ++index)
            text += fmt::format("ASSAY_EXPOSE({}, &{})\n", index, needs.private_fields[index]);
    }
    if (const std::string outside = outside_text(program); !outside.empty())
        text += fill_template(runtime::exported_outside_c_in, {{"OUTSIDE", outside}});
    for (const auto& [symbol, use] : program.outside()) {
        if (use.treatment == Treatment::Stubbed || use.treatment == Treatment::Blocked)
            text += redirection(symbol);
    }
    if (needs.fails_allocations) {
        text += runtime::exported_allocation_c_in;
        for (const std::string_view symbol : split(fallible_allocations, ' ')) text += redirection(symbol);
    }
    return text.empty() ? text : text + "\n";
}

Result<std::string> program_text(const std::vector<TableGroup*>& groups, const fs::path& path) {
    const Program& program = groups.front()->workshop().program();
    RowNeeds needs{
        .can_see_private = std::ranges::none_of(
            program.subject().flags.language,
            [](const std::string& flag) { return flag.ends_with("++11") || flag.ends_with("++0x"); }),
        .has_outside = !outside_text(program).empty()};
    std::string rows;
    std::string index;
    for (const TableGroup* group : groups) {
        for (std::size_t test = 0; test < group->size(); ++test) {
            const RowCode code = TRY(code_for_row(*group, test, needs));
            rows += code.function;
            index += code.index_entry;
        }
    }
    std::string command =
        (program.unit().language == Language::C ? "cc " : "c++ ") + shell_word(path.filename().native());
    for (const std::string& flag : with_relative_paths(flags_for_export(program), path.parent_path()))
        command += " " + shell_word(flag);
    return fill_template(runtime::exported_test_c_in,
                         {{"COMMAND", c_comment_text(command + " -lm && ./a.out")},
                          {"INCLUDES", TRY(includes_for(program, path.parent_path(), needs.calls_main))},
                          {"SUPPORT", support_for(program, needs)},
                          {"ROWS", needs.helpers + rows},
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
        // Its own program runs its rows without Assay's engine.
        if (group->workshop().program().unit().functions[group->function()].is_hand_written) continue;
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
        ExportedFile& file = files.emplace_back(ExportedFile{
            resolved(folder) /
            (name + (tables.front()->workshop().program().unit().language == Language::C ? "_test.c"
                                                                                         : "_test.cpp"))});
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
