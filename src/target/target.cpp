#include "target/target.h"

#include <fmt/core.h>

#include <ranges>

#include "build/cache.h"
#include "support/hash.h"
#include "support/parallel.h"

namespace assay {
namespace {

/// The text, with a full path in each line marker.
std::string with_full_paths(std::string_view text, const fs::path& folder) {
    std::string changed;
    changed.reserve(text.size());
    std::map<std::string_view, std::string> paths;
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t first = line.starts_with("# ") ? line.find('"') + 1 : 0;
        const std::size_t end = first != 0 ? line.rfind('"') : 0;
        if (end <= first || line[first] == '<' || line.substr(first).starts_with("/usr/")) {
            changed.append(line).push_back('\n');
            continue;
        }
        const auto [path, is_new] = paths.try_emplace(line.substr(first, end - first));
        if (is_new) path->second = resolved(folder / path->first);
        changed.append(line.substr(0, first)).append(path->second).append(line.substr(end)).push_back('\n');
    }
    return changed;
}

Result<SourceFile> snapshot_of(const KeptSource& source) {
    SourceFile file{source.path, source.flags};
    if (language_of(source.path) != source.language)
        append(file.flags, {"-x", source.language == Language::C ? "c" : "c++"});
    const auto write = [&](const fs::path& draft) -> Result<> {
        return replace_file(draft, with_full_paths(TRY(source.text()), source.folder),
                            Durability::Disposable);
    };
    file.snapshot = TRY(cached_file(digest({source.compressed_text, source.folder}) + ".kept", write));
    return file;
}

/// GoogleTest's own tests register themselves as they are loaded, and are nothing to a row.
bool has_google_tests(const KeptSource& source) {
    return source.text().value_or("").contains("/gtest/gtest.h\"");
}

bool is_needed_by(const Recipe& recipe, const SourceFile& file) {
    const auto source = load_source(file);
    const auto is_exported = [&](const External& external) { return (*source)->exports(external.name); };
    return source && std::ranges::any_of(recipe, [&](const SourceFile& other) {
               const auto user = load_source(other);
               return user && std::ranges::any_of((*user)->unit().externals, is_exported);
           });
}

/// Of what the test can come to use, and nothing defines. Empty if there is none.
Result<std::string> first_lacking_name(const Program& program, const std::string& test) {
    const std::optional<std::uint32_t> index = program.subject().unit().find_function(test);
    if (!index || !program.unit().functions[*index].is_hand_written ||
        !program.unit().functions[*index].is_subject)
        return fail("the test " + test + " cannot be read", {program.subject().file.path});
    for (const std::string& symbol : program.reach(*index).outside) {
        const auto use = program.outside().find(symbol);
        if (use != program.outside().end() && use->second.is_undefined) return use->second.name;
    }
    return "";
}

}  // namespace

Result<Target> Target::open(const fs::path& program) {
    Target target;
    target.program_ = program;
    KeptBuild build = TRY(read_kept_build(program));
    if (!build.link) {
        return fail(build.sources.empty()
                        ? "this is not a target; build it with `assay cc` in front of the compiler"
                        : "this was not linked by `assay cc`; use that for linking too",
                    {program});
    }
    target.sources_ = std::move(build.sources);
    target.link_ = std::move(*build.link);
    std::size_t kept_tests = 0;
    for (const KeptSource& source : target.sources_) kept_tests += source.tests.size();
    if (kept_tests < build.linked_tests)
        return fail("some of its tests were not compiled by `assay cc`, and could not be run", {program});
    TRY(target.add_libraries());
    for (const KeptSource& source : target.sources_) append(target.tests_, source.tests);
    if (target.tests_.empty()) return fail("it has no COCOTEST or ASSAY_TEST", {program});
    for (const KeptSource& source : target.sources_ | std::views::reverse) {
        Strings words;
        std::ranges::transform(source.compiler, std::back_inserter(words), shell_word);
        setenv(source.language == Language::C ? "CC" : "CXX", join(words, " ").c_str(), 1);
    }
    return target;
}

/// The program would load them as they are now, and so they are read now.
Result<> Target::add_libraries() {
    // The list grows with the libraries of each.
    for (std::size_t index = 0; index != link_.kept_libraries.size(); ++index) {
        const fs::path path = link_.kept_libraries[index];
        const KeptBuild library = TRY(read_kept_build(path));
        if (!library.link) return fail("this library was not linked by `assay cc`", {path});
        for (const KeptSource& source : library.sources) {
            const auto is_same = [&](const KeptSource& other) {
                return other.compressed_text == source.compressed_text;
            };
            if (std::ranges::none_of(sources_, is_same)) sources_.push_back(source);
        }
        append(link_.flags, library.link->flags);
        link_.digests.insert(library.link->digests.begin(), library.link->digests.end());
        for (const std::string& other : library.link->kept_libraries) {
            if (!contains(link_.kept_libraries, other)) link_.kept_libraries.push_back(other);
        }
    }
    return {};
}

Result<> Target::check_libraries() const {
    for (const auto& [path, sum] : link_.digests) {
        const Result<std::string> content = read_file(path);
        if (content && digest({*content}) == sum) continue;
        return fail(fmt::format("{} {} since this was linked; link it again", shown_path(path),
                                content ? "has changed" : "has gone"),
                    {program_});
    }
    return {};
}

Result<> Target::check_name(const std::string& test) const {
    if (contains(tests_, test)) return {};
    return fail("it has no test " + visible_string(test) + suggestion(test, tests_), {program_});
}

const KeptSource& Target::source_of(const std::string& test) const {
    return *std::ranges::find_if(sources_,
                                 [&](const KeptSource& source) { return contains(source.tests, test); });
}

Result<Table> Target::table_of(const std::string& test, const fs::path& folder) const {
    const std::string name = test + std::string(table_extension);
    const fs::path own = resolved(folder) / name;
    const fs::path shelved = resolved(folder) / fs::path(source_of(test).path).filename() / name;
    if (!path_exists(own) && !path_exists(shelved)) return Table{.path = own, .function = test};
    Table table = TRY(read_table(path_exists(own) ? own : shelved));
    if (table.function != test)
        return fail("this is the table of " + table.function + ", not of " + test, {table.path});
    return table;
}

Result<Table> Target::rows_of(const std::string& test, const fs::path& folder) const {
    Table table = TRY(table_of(test, folder));
    if (!table.rows.empty()) return table;
    return fail(fmt::format("{}; to find rows: assay cocotestengine -e {} -d {} -t {} --discover",
                            table.digest.empty() ? "there is no such data file" : "the data file has no rows",
                            shell_word(shown_path(program_)), shell_word(folder.native()), test),
                {table.path});
}

Result<Recipe> Target::source_alone(const std::string& test) const {
    return Recipe{TRY(snapshot_of(source_of(test)))};
}

Result<Recipe> Target::recipe_of(const std::string& test, bool looks_among_tests) const {
    // A source that nothing calls may still have a constructor that matters. One of tests has to be needed.
    Recipe recipe = TRY(source_alone(test));
    append(recipe.front().flags, link_.flags);
    Recipe others;
    for (const KeptSource& source : sources_) {
        if (&source == &source_of(test)) continue;
        const bool has_tests = !source.tests.empty() || has_google_tests(source);
        if (!has_tests || looks_among_tests)
            (has_tests ? others : recipe).push_back(TRY(snapshot_of(source)));
    }
    in_parallel(recipe.size(), available_cores(),
                [&](std::size_t index) { std::ignore = load_source(recipe[index]); });
    const auto is_needed = [&](const SourceFile& file) { return is_needed_by(recipe, file); };
    for (auto next = std::ranges::find_if(others, is_needed); next != others.end();
         next = std::ranges::find_if(others, is_needed)) {
        recipe.push_back(*next);
        others.erase(next);
    }
    return recipe;
}

Result<Workshop*> Target::workshop_of(const std::string& test) const {
    TRY(check_libraries());
    std::string lacking;
    // Reading the other sources of tests takes long, and is seldom of use.
    for (const bool looks_among_tests : {false, true}) {
        Workshop* workshop = TRY(Workshop::of(TRY(recipe_of(test, looks_among_tests))));
        lacking = TRY(first_lacking_name(workshop->program(), test));
        if (lacking.empty()) return workshop;
    }
    return fail(fmt::format("{} needs {}, which is in no source or library that `assay cc` has kept track of",
                            test, lacking),
                {program_});
}

}  // namespace assay
