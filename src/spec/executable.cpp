#include "spec/executable.h"

#include <fmt/core.h>

#include "build/cache.h"
#include "runtime_texts.h"
#include "source/counting.h"
#include "spec/linking.h"
#include "spec/stubs.h"
#include "support/archive.h"
#include "support/hash.h"
#include "support/parallel.h"

namespace assay {
namespace {

std::string with_hooks(const Part& part) {
    const bool is_cpp = part.compiler->language() == Language::Cpp;
    return replace_all(runtime::spec_hooks_h, "ASSAY_LINKAGE", is_cpp ? "extern \"C\"" : "") + part.text;
}

/// The result is cached, so that a run of unchanged code does not load libclang.
Result<> add_stubs(const Driver& driver, std::vector<Part>& parts) {
    if (driver.functions.empty()) {
        apply_stubs(driver, {}, parts);
        return {};
    }
    std::string key = own_identity() + driver.text;
    for (const StubbedFunction& function : driver.functions) key += function.target.text + "\n";
    for (const StubBody& body : driver.bodies)
        key += body.stub != nullptr ? body.stub->target.text + "\n" : "";
    for (const Part& part : parts)
        key = digest({key, part.text, join(part.flags.language, "\n"), part.compiler->identity(),
                      part.is_source ? "source" : "link"});
    const auto produce = [&](const fs::path& draft) -> Result<> {
        std::vector<Part> rewritten = parts;
        apply_stubs(driver, TRY(plan_stubs(driver, parts)), rewritten);
        Strings texts;
        for (const Part& part : rewritten) texts.push_back(part.text);
        return replace_file(draft, pack(texts), Durability::Disposable);
    };
    const fs::path stored = TRY(cached_file(key + ".stubbed", produce));
    std::optional<Strings> texts = unpack<Strings>(TRY(read_file(stored)));
    if (!texts) return fail("the build cache is damaged; delete the folder .assay", {stored});
    for (std::size_t index = 0; index < parts.size(); ++index)
        parts[index].text = std::move(texts->at(index));
    return {};
}

Result<> add_counters(std::vector<Part>& parts, Unit& unit) {
    for (Part& part : parts) {
        if (!part.is_source) continue;
        const std::vector<Stretch> code = code_under_test(part);
        const auto parse = TRY(parse_part(part));
        part.text = rewrite(
            part.text, plan_counting(*parse, part.text, code.front(), {code.begin() + 1, code.end()}, unit));
    }
    return {};
}

Result<fs::path> compile(const Part& part, const fs::path& name, SpecBuild build) {
    Strings arguments = {"-c", "-pipe"};
    append(arguments, part.flags.language);
    append(arguments, build == SpecBuild::Debuggable ? Strings{"-g"} : part.flags.tuning);
    return part.compiler->compile_cached(part.text, arguments, ".o", shown_path(name) + " does not compile");
}

}  // namespace

Result<Executable> build_executable(const Spec& spec, const Assembly& assembly, SpecBuild build) {
    Executable executable;
    std::vector<Part> parts = assembly.parts;
    TRY(add_stubs(assembly.driver, parts));
    for (Part& part : parts) {
        if (!assembly.driver.functions.empty() || build == SpecBuild::Counting) part.text = with_hooks(part);
    }
    if (build == SpecBuild::Counting) TRY(add_counters(parts, executable.unit));
    std::vector<Result<fs::path>> compiled(parts.size());
    in_parallel(parts.size(), available_cores(), [&](std::size_t index) {
        compiled[index] = compile(parts[index], index == 0 ? spec.path : parts[index].path, build);
    });
    Strings objects;
    for (const Result<fs::path>& object : compiled) objects.push_back(TRY(object));
    executable.path = TRY(link_spec(spec, assembly, parts, objects));
    return executable;
}

}  // namespace assay
