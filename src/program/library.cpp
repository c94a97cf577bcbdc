#include "program/library.h"

#include <fmt/core.h>
#include <unistd.h>

#include "build/cache.h"
#include "build/debug_lines.h"
#include "program/harness.h"
#include "program/stub_text.h"
#include "run/sanitizer_report.h"
#include "runtime_texts.h"
#include "support/hash.h"

namespace assay {
namespace {

Strings variant_flags(const Source& source, Variant variant) {
    const Compiler& compiler = *source.compiler;
    Strings flags = {"-w",    "-fPIC",     "-fno-semantic-interposition",
                     "-pipe", "-gdwarf-4", compiler.is_clang() ? "-gline-tables-only" : "-g1"};
    append(flags, source.flags.language);
    // A row can count allocations, so none may be optimised away.
    append(flags, {"-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-realloc",
                   "-fno-builtin-strdup", "-fno-builtin-free"});
    flags.emplace_back(variant == Variant::Optimised ? "-O2" : "-O0");
    if (variant == Variant::AsGiven) append(flags, source.flags.tuning);
    if (variant == Variant::Debuggable) append(flags, {"-g2", "-g"});
    if (variant != Variant::Sanitized && variant != Variant::Probed) return flags;

    append(flags, {"-fsanitize=undefined,float-cast-overflow", "-fno-omit-frame-pointer"});
    if (compiler.is_clang()) flags.emplace_back("-fno-sanitize=function");
    if (compiler.language() == Language::Cpp) flags.emplace_back("-fno-sanitize=vptr");
    // A variable that is read before it is set then has one value here, and others in the plain builds.
    if (compiler.is_clang() || compiler.major_version() >= 12)
        flags.emplace_back("-ftrivial-auto-var-init=pattern");
    if (variant == Variant::Sanitized) append(flags, {"-fsanitize=address", "-fno-sanitize-recover=all"});
    if (variant == Variant::Probed)
        append(flags, {"-fno-builtin", "-fsanitize-undefined-trap-on-error", "-fno-sanitize=alignment",
                       "-fstack-protector-strong", "-fno-plt"});
    return flags;
}

bool asks_for(const Strings& flags, std::string_view sanitizer) {
    return std::ranges::any_of(flags, [&](const std::string& flag) {
        return flag.starts_with("-fsanitize=") && flag.contains(sanitizer);
    });
}

/// `unprobed` are functions whose probes the compiler would not take.
std::string text_for(const Source& source, Variant variant, const std::set<std::uint32_t>& unprobed) {
    const std::string tail = inline_definitions(source.unit());
    const bool is_cpp = source.unit().language == Language::Cpp;
    if (variant != Variant::Probed) return source.text + tail;
    const std::string symbol = first_goal_symbol(source);
    std::vector<Edit> edits = source.reading.probes;
    for (const std::uint32_t function : unprobed) {
        const auto [begin, end] = source.unit().functions[function].body;
        std::erase_if(edits, [&](const Edit& edit) { return edit.offset > begin && edit.offset <= end; });
    }
    for (Edit& edit : edits) edit.text = replace_all(edit.text, "assay_first_goal", symbol);
    const std::string head =
        is_cpp ? fill_template(
                     runtime::probes_hpp_in,
                     {{"FIRST", symbol},
                      {"INLINE",
                       "static inline __attribute__((always_inline, no_sanitize_undefined)) constexpr"}})
               : fmt::format("{}extern const unsigned {} __attribute__((visibility(\"hidden\")));\n",
                             runtime::probes_h, symbol);
    return head + rewrite(source.text, std::move(edits)) + tail;
}

/// The functions on whose lines a compiler's message has an error, or the cause of one in a template.
std::set<std::uint32_t> functions_blamed_in(const Unit& unit, std::string_view message) {
    std::set<std::uint32_t> blamed;
    for (const std::string_view line : split(message, '\n')) {
        const std::size_t colon = line.find(':');
        if (!line.contains(" error: ") && !line.contains("required from here") &&
            !line.contains("requested here"))
            continue;
        const Place place{std::string(line.substr(0, colon)),
                          std::strtoul(line.data() + colon + 1, nullptr, 10)};
        const Function* nearest = nullptr;
        for (const Function& function : unit.functions) {
            const bool is_before =
                function.is_defined && function.place.file == place.file && function.place.line <= place.line;
            if (is_before && (nearest == nullptr || function.place.line > nearest->place.line))
                nearest = &function;
        }
        if (nearest != nullptr) blamed.insert(static_cast<std::uint32_t>(nearest - unit.functions.data()));
    }
    return blamed;
}

using Harness = std::function<std::string(const std::set<std::uint32_t>& left_out)>;

/// One function that takes no probes, or that generated code cannot call, must not cost the others their
/// tests. If that is not the cause of a failure, the original file is compiled too, so that the message
/// quotes the user's own lines and macros.
Result<fs::path> compile(const Source& source, Variant variant, const Harness& harness,
                         std::set<std::uint32_t>& uncallable, std::set<std::uint32_t>& unprobed) {
    const std::string failure = "cannot build " + shown_path(source.file.path) + " for testing";
    Strings arguments = variant_flags(source, variant);
    append(arguments, {"-c", source.compiler->is_clang() ? "-ferror-limit=0" : "-fmax-errors=0"});
    for (bool is_first = true;; is_first = false) {
        Result<fs::path> compiled = source.compiler->compile_cached(
            text_for(source, variant, unprobed) + harness(uncallable), arguments, ".o", failure);
        if (compiled) return compiled;
        if (is_first) TRY(source.compiler->check(source.file.path, source.flags));
        const std::size_t before = uncallable.size() + unprobed.size();
        uncallable.merge(callers_blamed_in(compiled.error().detail));
        if (variant == Variant::Probed && uncallable.size() + unprobed.size() == before)
            unprobed.merge(functions_blamed_in(source.unit(), compiled.error().detail));
        if (uncallable.size() + unprobed.size() == before) return compiled;
    }
}

Strings link_flags(const Program& program, Variant variant) {
    // Each of several sources may have its own `main`. The subject comes first, so its definitions win.
    Strings flags = {"-shared", "-Wl,-Bsymbolic,-z,muldefs,-z,relro,-z,now,--as-needed"};
    std::string wrapped = "-Wl";
    const std::string taken_over =
        fmt::format("{} {}", intercepted, variant == Variant::Probed ? observed_comparisons : "");
    for (const std::string_view symbol : split(taken_over, ' ')) {
        if (!symbol.empty() && !program.exporter_of(std::string(symbol)))
            wrapped.append(",--wrap=").append(symbol);
    }
    for (const auto& [symbol, use] : program.outside()) {
        if (use.treatment == Treatment::Stubbed || use.treatment == Treatment::Blocked)
            wrapped.append(",--wrap=").append(symbol);
    }
    flags.push_back(wrapped);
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
    Library library{
        .worker = TRY(worker_for(*subject.compiler, variant == Variant::Probed ? Strings{} : arguments))};
    const Compiler* linker = subject.compiler;
    for (const auto& source : program.sources()) {
        const Harness harness = [&](const std::set<std::uint32_t>& left_out) {
            return source.get() == &subject ? harness_for(program, left_out) : "";
        };
        std::set<std::uint32_t> unprobed;
        arguments.push_back(TRY(compile(*source, variant, harness, library.uncallable,
                                        source.get() == &subject ? library.unprobed : unprobed)));
        if (source->compiler->language() == Language::Cpp) linker = source->compiler;
    }
    if (const std::string outside = outside_text(program); !outside.empty()) {
        const Compiler* compiler = TRY(Compiler::find(Language::C));
        arguments.push_back(TRY(
            compiler->compile_cached(outside, {"-c", "-w", "-fPIC", "-fno-builtin", "-fno-stack-protector"},
                                     ".o", "cannot build the stubs")));
    }
    append(arguments, link_flags(program, variant));
    const auto link = [&](const fs::path& output) -> Result<> {
        Strings command = {"-o", output};
        append(command, arguments);
        TRY(linker->run(command, "cannot link " + shown_path(subject.file.path) + " for testing"));
        return {};
    };
    library.path = TRY(cached_file(
        digest({join(arguments, "\n"), linker->identity(), program.libraries_stamp()}) + ".so", link));
    return library;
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
        if (!place.file.empty() && !place.file.contains("<assay ")) return place;
    }
    return {};
}

}  // namespace assay
