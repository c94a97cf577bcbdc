#include "program/workshop.h"

namespace assay {

namespace {

/// A function that anyone can call is prepared for only by others of that kind.
bool may_precede(const Function& step, const Function& subject) {
    return !step.is_static || subject.is_static;
}

std::vector<std::uint32_t> preparers_of(const Program& program, std::uint32_t function) {
    const Unit& unit = program.unit();
    const std::set<std::string>& state = program.reach(function).state;
    std::vector<std::uint32_t> preparers;
    for (std::uint32_t index = 0; !state.empty() && index < unit.functions.size(); ++index) {
        const Function& other = unit.functions[index];
        if (!other.is_subject || other.is_hand_written || !program.obstacle(index).empty() ||
            !may_precede(other, unit.functions[function]) || other.calling == Calling::Destructor)
            continue;
        if (std::ranges::any_of(program.reach(index).state,
                                [&](const std::string& name) { return state.contains(name); }))
            preparers.push_back(index);
    }
    return preparers;
}

void add_means_of_search(const Program& program, const std::set<std::uint32_t>& uncallable,
                         Subject& subject) {
    const Unit& unit = program.unit();
    subject.unit.sites = unit.sites;
    const Reach& reach = program.reach(subject.function_index);
    std::set<std::string> words;
    for (std::size_t index = 0; index < unit.functions.size(); ++index) {
        if (reach.functions[index])
            words.insert(unit.functions[index].literals.begin(), unit.functions[index].literals.end());
    }
    subject.words.assign(words.begin(), words.end());
    if (subject.function().is_hand_written) return;
    subject.preparers = preparers_of(program, subject.function_index);
    std::erase_if(subject.preparers, [&](std::uint32_t index) { return uncallable.contains(index); });
    std::vector<std::uint32_t> called = subject.preparers;
    called.push_back(subject.function_index);
    subject.lifecycles = lifecycles_for(unit, program.lifecycles(), called);
    for (auto& [handle, operations] : subject.lifecycles) {
        std::erase_if(operations, [&](const Operation& operation) {
            return uncallable.contains(operation.function) ||
                   !may_precede(unit.functions[operation.function], subject.function());
        });
        for (const Operation& operation : operations) called.push_back(operation.function);
    }
    std::set<std::string> outside;
    for (const std::uint32_t function : called)
        outside.insert(program.reach(function).outside.begin(), program.reach(function).outside.end());
    for (std::uint32_t index = 0; index < unit.stubs.size(); ++index) {
        if (unit.stubs[index].callback || outside.contains(unit.stubs[index].symbol))
            subject.stubs.push_back(index);
    }
    subject.allocates = std::ranges::any_of(
        reach.outside, [](const std::string& symbol) { return is_among(symbol, fallible_allocations); });
    subject.reads_input = std::ranges::any_of(
        outside, [](const std::string& symbol) { return is_among(symbol, standard_input_readers); });
}

}  // namespace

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
    for (Function& other : callee.subject.unit.functions) other.references = other.literals = {};
    // Its rows also run in the user's own program, where only what it fetches can be set.
    if (unit.functions[function].is_hand_written) {
        callee.subject.globals.clear();
        callee.subject.reads_errno = false;
    }
    if (variant == Variant::Probed) add_means_of_search(program_, callee.library.uncallable, callee.subject);
    return callee;
}

}  // namespace assay
