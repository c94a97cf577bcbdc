#include "spec/linking.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <set>

#include "build/cache.h"
#include "runtime_objects.h"
#include "source/callables.h"
#include "spec/stub_target.h"
#include "support/hash.h"

namespace assay {
namespace {

std::string demangled(const std::string& symbol) {
    int status = 0;
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status), std::free);
    return symbol.starts_with("_Z") && name ? name.get() : symbol;
}

std::set<std::string> undefined_in(std::string_view errors) {
    constexpr std::string_view phrase = "undefined reference to ";
    std::set<std::string> symbols;
    for (const std::string_view line : split(errors, '\n')) {
        const std::size_t at = line.find(phrase);
        if (at != std::string::npos)
            symbols.emplace(line.substr(at + phrase.size() + 1, line.size() - at - phrase.size() - 2));
    }
    return symbols;
}

class Linker {
public:
    Linker(const Spec& spec, const Assembly& assembly, const std::vector<Part>& parts)
        : spec_(spec), assembly_(assembly), parts_(parts) {
        const auto cpp = std::ranges::find(parts, Language::Cpp,
                                           [](const Part& part) { return part.compiler->language(); });
        leader_ = cpp != parts.end() ? &*cpp : &parts.front();
    }

    Result<fs::path> link(Strings inputs) {
        inputs.push_back(TRY(cached_copy(runtime::spec_worker_o(), ".o")));
        append(inputs, leader_->flags.language);
        append(inputs, leader_->flags.tuning);
        append(inputs, with_run_paths(assembly_.linking));
        // gold links in half the time.
        if (path_exists("/usr/bin/ld.gold")) inputs.insert(inputs.begin(), "-fuse-ld=gold");
        const std::string name = digest({join(inputs, "\n"), leader_->compiler->identity(),
                                         spec_.scope == Scope::Unit ? "unit" : ""}) +
                                 ".run";
        const auto produce = [&](const fs::path& output) { return link_to(output, inputs); };
        // Only the linker knows which files a library stands for, and whether they have changed.
        return are_system_libraries(assembly_.linking) ? cached_file(name, produce)
                                                       : renewed_file(name, produce);
    }

private:
    Result<> link_to(const fs::path& output, Strings arguments) {
        if (leader_->compiler->language() == Language::C) append(arguments, {"-Wl,--as-needed", "-lm"});
        append(arguments, {"-o", output, "-Wl,-z,now,--wrap=main"});
        Strings probing = arguments;
        probing.emplace_back("-Wl,--no-demangle");
        const Finished first = TRY(leader_->compiler->invoke(probing, {"LC_ALL=C"}));
        if (first.status.is_clean()) return {};
        const std::string stand_ins = TRY(stand_ins_for(undefined_in(first.errors)));
        arguments.insert(arguments.begin(), TRY(TRY(Compiler::find())
                                                    ->compile_cached(stand_ins, {"-c", "-fPIC"}, ".o",
                                                                     "a stand-in does not compile")));
        TRY(leader_->compiler->run(arguments, shown_path(spec_.path) + " does not link"));
        return {};
    }

    Result<std::string> stand_ins_for(const std::set<std::string>& symbols) const {
        std::set<std::string> variables;
        for (const Part& part : parts_) {
            if (!symbols.empty()) variables.merge(external_variables(*TRY(parse_part(part))));
        }
        std::string text = "void assay_missing(const char *name);\n";
        std::size_t count = 0;
        for (const std::string& symbol : symbols) {
            const std::string name = demangled(symbol);
            const auto is_its_stub = [&](const StubbedFunction& function) {
                return ("::" + name.substr(0, name.find_first_of("([")))
                    .ends_with("::" + StubTarget::parse(function.target.text).name);
            };
            const bool is_function = name != symbol ? name.contains('(') : !variables.contains(symbol);
            if (!is_function ||
                (spec_.scope != Scope::Unit && std::ranges::none_of(assembly_.driver.functions, is_its_stub)))
                continue;
            text += fmt::format(
                "void missing_{0}(void) __asm__({1});\nvoid missing_{0}(void) {{ assay_missing({2}); }}\n",
                ++count, c_literal(symbol), c_literal(name));
        }
        return text;
    }

    const Spec& spec_;
    const Assembly& assembly_;
    const std::vector<Part>& parts_;
    const Part* leader_;  ///< Its compiler links.
};

}  // namespace

Result<fs::path> link_spec(const Spec& spec, const Assembly& assembly, const std::vector<Part>& parts,
                           const Strings& objects) {
    return Linker(spec, assembly, parts).link(objects);
}

}  // namespace assay
