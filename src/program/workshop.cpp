#include "program/workshop.h"

#include "program/means.h"

namespace assay {

Batch Callee::batch(std::vector<std::string_view> inputs, ReplayOptions options) const {
    return replay_batch(library.worker, subject, std::move(inputs), options);
}

std::vector<Observation> Callee::call(const std::vector<std::string_view>& inputs, Seconds timeout,
                                      ReplayOptions options) const {
    std::vector<Observation> observations;
    supervise(batch(inputs, options), timeout,
              [&](std::size_t, Observation observation) { observations.push_back(std::move(observation)); });
    return observations;
}

Result<Workshop*> Workshop::of(const Recipe& recipe) {
    using Opened = Result<std::unique_ptr<Workshop>>;
    static Memo<Recipe, Opened> workshops;
    const Opened& opened = workshops.get(
        recipe, [&]() -> Opened { return std::make_unique<Workshop>(TRY(Program::load(recipe))); });
    if (!opened) return std::unexpected(opened.error());
    return opened->get();
}

const Result<Library>& Workshop::library(Variant variant) {
    // Without flags of the user's own these are one build, which two threads should not both make.
    if (variant == Variant::Unoptimised && std::ranges::all_of(program_.sources(), [](const auto& source) {
            return source->flags.tuning.empty();
        })) {
        variant = Variant::AsGiven;
    }
    return libraries_.get(variant, [&] { return build_library(program_, variant); });
}

Result<Callee> Workshop::callee(Variant variant, std::uint32_t function, const Strings& parameter_names) {
    Callee callee{.library = TRY(library(variant))};
    const Unit& unit = program_.unit();
    const Reach& reach = program_.reach(function);
    callee.subject = {.library = callee.library.path,
                      .unit = {.language = unit.language,
                               .types = unit.types,
                               .functions = unit.functions,
                               .globals = unit.globals,
                               .stubs = unit.stubs,
                               .file_pointer = unit.file_pointer},
                      .function_index = function,
                      .parameter_names = parameter_names,
                      .globals = reach.globals,
                      .reads_errno = reach.reads_errno,
                      .uses_getopt = std::ranges::any_of(
                          program_.outside(), [](const auto& use) { return use.first.contains("getopt"); })};
    for (Function& other : callee.subject.unit.functions)
        other.references = other.read = other.written = other.fields = other.literals = {};
    // Its rows also run in the user's own program, where only what it fetches can be set.
    if (unit.functions[function].is_hand_written) {
        callee.subject.globals.clear();
        callee.subject.reads_errno = false;
    }
    if (variant == Variant::Probed) add_means_of_search(program_, callee.library.uncallable, callee.subject);
    return callee;
}

}  // namespace assay
