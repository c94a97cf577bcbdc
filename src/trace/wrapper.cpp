#include "trace/wrapper.h"

#include "build/target_headers.h"
#include "run/scratch.h"
#include "runtime_objects.h"
#include "target/protocol.h"
#include "trace/elf.h"
#include "trace/instrumenting.h"
#include "trace/keeping.h"

namespace assay {
namespace {

Result<Status> run_openly(Strings words) {
    return TRY(Process::start_interactive({std::move(words)}, {})).wait();
}

/// Only a program with hand-written tests takes its member. `main` is not in the index, so that any other
/// program which lacks one still fails to link.
std::string archive_for_targets() {
    std::string object(runtime::target_rows_o());
    std::error_code error;
    const std::string own_path = fs::read_symlink("/proc/self/exe", error);
    if (!own_path.empty() && own_path.size() < assay_path_room)
        object.replace(object.find(ASSAY_PATH_MARK), own_path.size() + 1, own_path + '\0');
    return archive_of("rows.o", object, {"assay_fetch", "assay_list_rows"});
}

/// What a line that links needs at its end.
Result<Strings> runtime_for(const CompilerLine& line, const fs::path& folder) {
    if (!line.links()) return {};
    Strings words = {"-x", "none", folder / "link.o", folder / "targets.a"};
    TRY(replace_file(folder / "link.o", object_keeping_link(line), Durability::Disposable));
    TRY(replace_file(folder / "targets.a", archive_for_targets(), Durability::Disposable));
    // A sanitizer has to start before anything else, and keeps threads and process ids of its own.
    if (!line.has("-shared -nostdlib -nostartfiles") && !line.has_prefix("-fsanitize=")) {
        words.push_back(folder / "fork_point.o");
        TRY(replace_file(words.back(), runtime::cc_fork_point_o(), Durability::Disposable));
    }
    words.push_back(folder / "trace.o");
    TRY(replace_file(words.back(), runtime::cc_trace_o(), Durability::Disposable));
    return words;
}

/// The preprocessed files of a line's sources. Both kinds keep their text in the object.
struct PreparedSources {
    Strings probed;
    Strings unprobed;
    std::vector<Diagnostic> warnings;
};

Result<PreparedSources> instrument_sources(const CompilerLine& line, const fs::path& folder) {
    PreparedSources prepared;
    for (const CompilerLine::Source& source : line.sources()) {
        const Finished preprocessed = TRY(run_tool({line.for_preprocessing(source)}));
        if (!preprocessed.status.is_clean())
            return std::unexpected(
                Diagnostic{"it cannot be preprocessed", {source.path}, preprocessed.errors});
        const std::string& text = preprocessed.output;
        const std::string kept = TRY(text_keeping_source(line, source, text));
        const Result<std::string> probed = instrument(text, source.path, source.language, line.words());
        if (!probed && probed.error().cause == Cause::Build) return std::unexpected(probed.error());
        if (!probed) prepared.warnings.push_back(probed.error());
        // Without -o, the object is named after this file.
        const fs::path name =
            std::to_string(prepared.probed.size()) / fs::path(source.path).filename().replace_extension(".i");
        prepared.probed.push_back(folder / "probed" / name);
        prepared.unprobed.push_back(folder / "unprobed" / name);
        TRY(replace_file(prepared.probed.back(), probed.value_or(text) + kept, Durability::Disposable));
        TRY(replace_file(prepared.unprobed.back(), text + kept, Durability::Disposable));
    }
    return prepared;
}

}  // namespace

Result<Status> compile_with_probes(const Strings& words, const std::function<void(const Diagnostic&)>& warn) {
    CompilerLine line(words);
    if (const Result<fs::path> headers = user_target_headers()) line.add_header_folder(*headers);
    if (line.has("-") && !line.has("-E -M -MM -fsyntax-only"))
        warn({"a source on standard input cannot be read twice"});
    if (line.sources().empty() && !line.links()) return run_openly(line.words());
    if (line.has("-m32 -mx32 -m16")) return fail("assay cc builds for x86-64 only");
    const ScratchFolder scratch;
    TRY(scratch.check());
    const Strings runtime = TRY(runtime_for(line, scratch.path()));

    // The plain build gives the warnings, the errors and the dependency files, all as the user knows them.
    Strings plain = line.words();
    append(plain, runtime);
    if (line.sources().empty()) return run_openly(plain);
    Process plain_build = TRY(Process::start_interactive({plain}, {}));
    const Result<PreparedSources> files = instrument_sources(line, scratch.path());
    if (const Status status = plain_build.wait(); !status.is_clean()) return status;
    if (!files) {
        if (files.error().cause == Cause::Build) return std::unexpected(files.error());
        warn(files.error());
        return Status{};
    }
    std::ranges::for_each(files->warnings, warn);
    const auto build = [&](const Strings& sources) {
        Strings command = line.with_sources(sources);
        append(command, runtime);
        return run_tool({command});
    };
    const Finished finished = TRY(build(files->probed));
    if (finished.status.is_clean()) return finished.status;
    warn({"it does not compile with probes", {line.sources().front().path}, finished.errors});
    return TRY(build(files->unprobed)).status.is_clean() ? Status{} : run_openly(plain);
}

}  // namespace assay
