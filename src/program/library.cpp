#include "program/library.h"

#include <fmt/core.h>
#include <unistd.h>

#include "build/debug_lines.h"
#include "program/harness.h"
#include "run/sanitizer_report.h"
#include "runtime_texts.h"

namespace assay {
namespace {

Strings variant_flags(const Source& source, Variant variant) {
    const Compiler& compiler = *source.compiler;
    Strings flags = {"-w",    "-fPIC",     "-fno-semantic-interposition",
                     "-pipe", "-gdwarf-4", compiler.is_clang() ? "-gline-tables-only" : "-g1"};
    append(flags, source.flags.language);
    flags.emplace_back(variant == Variant::Optimised ? "-O2" : "-O0");
    if (variant == Variant::AsGiven) append(flags, source.flags.tuning);
    if (variant == Variant::Debuggable) append(flags, {"-g2", "-g"});
    if (variant != Variant::Sanitized && variant != Variant::Probed) return flags;

    append(flags, {"-fsanitize=undefined,float-cast-overflow", "-fno-builtin", "-fno-omit-frame-pointer"});
    if (compiler.is_clang()) flags.emplace_back("-fno-sanitize=function");
    // A variable that is read before it is set then has one value here, and others in the plain builds.
    if (compiler.is_clang() || compiler.major_version() >= 12)
        flags.emplace_back("-ftrivial-auto-var-init=pattern");
    if (variant == Variant::Sanitized) append(flags, {"-fsanitize=address", "-fno-sanitize-recover=all"});
    if (variant == Variant::Probed)
        append(flags, {"-fsanitize-undefined-trap-on-error", "-fno-sanitize=alignment",
                       "-fstack-protector-strong", "-fno-plt"});
    return flags;
}

bool asks_for(const Strings& flags, std::string_view sanitizer) {
    return std::ranges::any_of(flags, [&](const std::string& flag) {
        return flag.starts_with("-fsanitize=") && flag.contains(sanitizer);
    });
}

std::string text_for(const Source& source, Variant variant) {
    const std::string tail = inline_definitions(source.unit());
    if (variant != Variant::Probed) return source.text + tail;
    const std::string symbol = first_goal_symbol(source);
    std::vector<Edit> edits = source.reading.probes;
    for (Edit& edit : edits) edit.text = replace_all(edit.text, "assay_first_goal", symbol);
    return fmt::format("{}extern const unsigned {} __attribute__((visibility(\"hidden\")));\n",
                       runtime::probes_h, symbol) +
           rewrite(source.text, std::move(edits)) + tail;
}

/// If it fails, the original file is compiled too, so that the message quotes the user's own lines and
/// macros.
Result<fs::path> compile(const Source& source, const std::string& text, const Strings& arguments,
                         std::string_view extension, std::string_view salt = {}) {
    const std::string failure = "cannot build " + shown_path(source.file.path) + " for testing";
    Result<fs::path> compiled = source.compiler->compile_cached(text, arguments, extension, failure, salt);
    if (!compiled) TRY(source.compiler->check(source.file.path, source.flags));
    return compiled;
}

Strings link_flags(const Program& program, Variant variant) {
    // Each of several sources may have its own `main`. The subject comes first, so its definitions win.
    Strings flags = {"-shared", "-Wl,-Bsymbolic,-z,muldefs,-z,relro,-z,now,--as-needed"};
    for (const auto& [symbol, treatment] : program.outside()) {
        const bool is_observed = variant == Variant::Probed && is_among(symbol, observed_comparisons);
        if (treatment != Treatment::Allowed || is_observed) flags.push_back("-Wl,--wrap=" + symbol);
    }
    if (variant == Variant::Probed) flags.emplace_back("-Wl,--wrap=__stack_chk_fail");
    append(flags, with_run_paths(program.subject().flags.linking));
    flags.emplace_back("-lm");
    return flags;
}

Result<Command> worker_for(const Compiler& compiler, const Strings& flags) {
    Command worker{.arguments = {fmt::format("/proc/{}/exe", getpid()), "__worker"}};
    if (!asks_for(flags, "address") && !asks_for(flags, "undefined")) return worker;
    // The worker finds leaks itself, since LeakSanitizer would need system calls that it is denied.
    worker.environment = {
        "ASAN_OPTIONS=detect_leaks=0:symbolize=0:allocator_may_return_null=1:detect_stack_use_after_return=1:"
        "detect_odr_violation=0:print_legend=0:malloc_context_size=0:handle_sigill=1",
        "UBSAN_OPTIONS=halt_on_error=1:symbolize=0"};
    if (asks_for(flags, "address") || compiler.is_clang()) {
        static const Result<std::string> runtime = compiler.sanitizer_runtime();
        worker.environment.push_back("LD_PRELOAD=" + TRY(Result<std::string>(runtime)));
    }
    return worker;
}

}  // namespace

Result<Library> build_library(const Program& program, Variant variant) {
    const Source& subject = program.subject();
    Strings arguments = variant_flags(subject, variant);
    const Command worker =
        TRY(worker_for(*subject.compiler, variant == Variant::Probed ? Strings{} : arguments));
    for (std::size_t index = 1; index < program.sources().size(); ++index) {
        const Source& other = *program.sources()[index];
        Strings flags = variant_flags(other, variant);
        flags.emplace_back("-c");
        arguments.push_back(TRY(compile(other, text_for(other, variant), flags, ".o")));
    }
    append(arguments, link_flags(program, variant));
    const std::string text = text_for(subject, variant) + harness_for(program);
    return Library{TRY(compile(subject, text, arguments, ".so", program.libraries_stamp())), worker};
}

Place Library::place_of(const Observation& observation) const {
    std::vector<std::uint64_t> offsets;
    if (observation.address != 0) offsets.push_back(observation.address);
    if (const auto report = parse_sanitizer_report(observation.log)) {
        if (!report->place.file.empty()) return {report->place.file, report->place.line};
        for (const StackFrame& frame : report->stack) {
            if (frame.module == path && offsets.size() < 4) offsets.push_back(frame.offset);
        }
    }
    for (const Place& place : source_lines(path, offsets)) {
        if (!place.file.empty() && !place.file.ends_with("<assay harness>")) return place;
    }
    return {};
}

}  // namespace assay
