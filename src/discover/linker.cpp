#include "discover/linker.h"

#include "discover/installed.h"
#include "discover/skimming.h"
#include "program/outside.h"
#include "program/program.h"
#include "support/memo.h"

namespace assay {
namespace {

using HeadersByName = std::map<std::string, std::vector<fs::path>>;

const HeadersByName& declaring_headers(const Source& source) {
    static Memo<const Source*, HeadersByName> sources;
    return sources.get(&source, [&] {
        std::set<std::string, std::less<>> names;
        for (const External& external : source.unit().externals)
            names.insert(unqualified(external.shown_name));
        return system_headers_of(source.text, std::move(names));
    });
}

class Linker {
public:
    Linker(const Source& subject, const Recipe& remembered, SourcePool& pool)
        : subject_(subject), pool_(pool), flags_(subject.file.flags), libraries_(subject.flags.linking) {
        for (const SourceFile& file : remembered) {
            pool.add(file).is_needed = true;
            remembered_.insert(file.path);
        }
    }

    Result<Linkage> run() && {
        for (const std::uint32_t index : declared_makers(subject_.unit())) {
            const Function& maker = subject_.unit().functions[index];
            find_source({.name = maker.key, .shown_name = maker.name}, Look::AtText, true);
        }
        // Each step costs more than the one before, and is taken only for what is still missing.
        while (followed_ < linked_.size()) {
            while (followed_ < linked_.size()) follow(*linked_[followed_++]);
            TRY(drop_what_libraries_define());
            for (std::size_t index = 0; index < missing_.size();) {
                if (!find_library(missing_[index]))
                    ++index;
                else
                    TRY(drop_what_libraries_define());
            }
            for (const Need& need : std::exchange(missing_, {}))
                find_source(*need.external, Look::AtPreprocessedText);
        }
        linkage_.recipe = {{subject_.file.path, flags_}};
        for (const Source* source : linked_) {
            if (source == &subject_) continue;
            // The subject names the libraries for all, so a link does not change with those that it is given.
            const bool has_libraries = !source->flags.linking.empty();
            linkage_.recipe.push_back(
                {source->file.path, has_libraries ? source->flags.compiling() : source->file.flags});
        }
        std::sort(linkage_.recipe.begin() + 1, linkage_.recipe.end());
        return std::move(linkage_);
    }

private:
    struct Need {
        const External* external;
        std::vector<fs::path> headers;  ///< The installed ones that declare it.
    };

    void follow(const Source& source) {
        add_libraries(source.flags.linking);
        for (const External& external : source.unit().externals) {
            if (!seen_.insert(external.name).second || subject_.exports(external.name)) continue;
            const HeadersByName& all = declaring_headers(source);
            const auto headers = all.find(unqualified(external.shown_name));
            const bool is_standard = treatment_in_c_library(external) != Treatment::Unresolved;
            // A project may have its own `error` or `index`, but then it declares that itself.
            const Look look = is_standard && headers != all.end() ? Look::NotAtAll : Look::AtText;
            if (find_source(external, look, is_standard) || is_standard) continue;
            missing_.push_back({&external, headers != all.end() ? headers->second : std::vector<fs::path>{}});
        }
    }

    /// The lower the better.
    auto rank(const fs::path& path) const {
        const auto& source = pool_.entries().at(path).source;
        const bool is_linked = source && contains(linked_, source->get());
        const bool is_program = source && (*source)->unit().find_function("main");
        const fs::path way = path.lexically_relative(subject_.file.path.parent_path());
        return std::tuple(!is_linked, !remembered_.contains(path), !source, is_program,
                          std::distance(way.begin(), way.end()), path);
    }

    bool find_source(const External& external, Look look, bool is_standard = false) {
        std::vector<fs::path> paths = pool_.definers(external, subject_.file.path, look);
        // A stub for the project's own code would hide its regressions, so the last look is also at the
        // neighbours.
        if (paths.empty() && look == Look::AtPreprocessedText)
            paths = pool_.definers_beside(external, subject_.file);
        if (paths.empty()) return false;
        const fs::path best = std::ranges::min(paths, {}, [&](const fs::path& path) { return rank(path); });
        SourcePool::Entry& entry = pool_.add({best});
        if (entry.source) {
            if (!contains(linked_, entry.source->get())) linked_.push_back(entry.source->get());
        } else if (!is_standard) {
            entry.is_needed = true;
            linkage_.lost.emplace(external.symbol, best);
        }
        return true;
    }

    bool add_libraries(const Strings& libraries) {
        if (std::ranges::all_of(libraries,
                                [&](const std::string& flag) { return contains(libraries_, flag); }))
            return false;
        append(libraries_, libraries);
        append(flags_, libraries);
        return true;
    }

    Result<> drop_what_libraries_define() {
        Strings symbols;
        for (const Need& need : missing_) symbols.push_back(need.external->symbol);
        const Strings left = TRY(undefined_by(libraries_, subject_, symbols));
        std::erase_if(missing_, [&](const Need& need) { return !contains(left, need.external->symbol); });
        return {};
    }

    bool find_library(const Need& need) {
        const Strings library = installed_library(subject_, need.external->symbol, need.headers);
        if (!add_libraries(library)) return false;
        linkage_.notes.push_back("linked " + join(library, " ") + " for " + need.external->shown_name +
                                 ", which " + need.headers.front().filename().string() + " declares");
        return true;
    }

    const Source& subject_;
    SourcePool& pool_;
    Strings flags_;
    Strings libraries_;
    std::set<fs::path> remembered_;
    std::vector<const Source*> linked_ = {&subject_};
    std::size_t followed_ = 0;
    std::set<std::string> seen_;
    std::vector<Need> missing_;
    Linkage linkage_;
};

}  // namespace

Result<Linkage> link_source(const Source& subject, const Recipe& remembered, SourcePool& pool) {
    return Linker(subject, remembered, pool).run();
}

}  // namespace assay
