#include "discover/source_pool.h"

#include "discover/skimming.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {
namespace {

Result<std::string> preprocessed_text(const fs::path& path, const Strings& flags) {
    const Compiler* compiler = TRY(Compiler::find(language_of(path).value_or(Language::C)));
    return compiler->preprocess(path, Flags::sort(flags));
}

}  // namespace

SourcePool::Entry& SourcePool::add(const SourceFile& file) {
    const auto [entry, is_new] = entries_.try_emplace(file.path);
    if (is_new) {
        entry->second.source = load_source(file);
        order_.push_back(&*entry);
    }
    return entry->second;
}

const SourcePool::Index& SourcePool::index_of(const CompileCommands& commands, Look look) {
    const auto [index, is_new] = indexes_.try_emplace({&commands, look});
    if (!is_new) return index->second;
    std::vector<fs::path> paths;
    for (const auto& [path, flags] : commands) {
        if (is_source(path) && !entries_.contains(path)) paths.push_back(path);
    }
    std::vector<std::set<std::string>> names(paths.size());
    in_parallel(paths.size(), jobs_, [&](std::size_t turn) {
        if (interrupted()) return;
        const fs::path& path = paths[turn];
        const Result<std::string> text =
            look == Look::AtText ? read_text_file(path)
                                 : preprocessed_text(path, settings_.flags_for(path).value_or({}));
        if (text) names[turn] = names_seemingly_defined(*text);
    });
    for (std::size_t turn = 0; turn < paths.size(); ++turn) {
        for (const std::string& name : names[turn]) index->second[name].push_back(paths[turn]);
    }
    return index->second;
}

std::vector<fs::path> SourcePool::known_definers(const External& wanted) {
    Definers& known = definers_[wanted.name];
    for (; known.sources_asked < order_.size(); ++known.sources_asked) {
        const auto& [path, entry] = *order_[known.sources_asked];
        if (!entry.source && !names_in_broken_.contains(path))
            names_in_broken_[path] = names_seemingly_defined(read_text_file(path).value_or(""));
        if (entry.source ? (*entry.source)->exports(wanted.name)
                         : names_in_broken_[path].contains(unqualified(wanted.shown_name)))
            known.paths.push_back(path);
    }
    return known.paths;
}

std::vector<fs::path> SourcePool::definers(const External& wanted, const fs::path& user, Look look) {
    const std::vector<fs::path> known = known_definers(wanted);
    const auto is_sound = [&](const fs::path& path) { return entries_.at(path).source.has_value(); };
    if (look == Look::NotAtAll || std::ranges::any_of(known, is_sound)) return known;
    const auto all = settings_.compile_commands_for(user.parent_path());
    for (const CompileCommands* commands : all.value_or(std::vector<const CompileCommands*>{})) {
        // Preprocessing a whole build takes long, and is in vain for a source that is no part of it.
        if (look == Look::AtPreprocessedText && !commands->contains(user)) continue;
        const Index& index = index_of(*commands, look);
        const auto found = index.find(unqualified(wanted.shown_name));
        if (found == index.end()) continue;
        for (const fs::path& path : found->second) {
            // What macros define cannot be seen again in the text of a file that turns out to be broken.
            if (!add({path, settings_.flags_for(path).value_or({})}).source &&
                look == Look::AtPreprocessedText && !contains(known_definers(wanted), path))
                definers_[wanted.name].paths.push_back(path);
        }
    }
    return known_definers(wanted);
}

std::vector<fs::path> SourcePool::definers_beside(const External& wanted, const SourceFile& user) {
    const fs::path folder = user.path.parent_path();
    const auto builds =
        settings_.compile_commands_for(folder).value_or(std::vector<const CompileCommands*>{});
    if (std::ranges::any_of(builds,
                            [&](const CompileCommands* commands) { return commands->contains(user.path); }))
        return {};
    const auto [neighbours, is_new] = folders_.try_emplace(folder);
    std::error_code error;
    for (const fs::directory_entry& entry :
         is_new ? fs::directory_iterator(folder, error) : fs::directory_iterator())
        neighbours->second[entry.path()];
    const Index& index = index_of(neighbours->second, Look::AtText);
    if (const auto found = index.find(unqualified(wanted.shown_name)); found != index.end()) {
        for (const fs::path& path : found->second) {
            // One that does not compile here, as the driver of a device may not, leaves its functions to
            // stubs.
            const SourceFile file{path, Flags::sort(user.flags).compiling()};
            if (load_source(file)) add(file);
        }
    }
    std::vector<fs::path> paths = known_definers(wanted);
    std::erase_if(paths, [&](const fs::path& path) { return !entries_.at(path).source; });
    return paths;
}

}  // namespace assay
