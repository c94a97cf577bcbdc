#include "program/means.h"

namespace assay {
namespace {

/// The keys of the functions that the subject's callers call too, and their callers in turn.
std::set<std::string> neighbours_of(const Unit& unit, const Function& subject) {
    std::set<std::string> neighbours = {subject.key};
    std::set<std::string> called = {subject.key};
    for (int level = 0; level < 2; ++level) {
        std::set<std::string> callers;
        for (const Function& function : unit.functions) {
            if (std::ranges::none_of(function.references,
                                     [&](const std::string& key) { return called.contains(key); }))
                continue;
            callers.insert(function.key);
            neighbours.insert(function.references.begin(), function.references.end());
        }
        std::erase_if(neighbours,
                      [&](const std::string& key) { return callers.contains(key) && key != subject.key; });
        called = std::move(callers);
    }
    return neighbours;
}

class Means {
public:
    Means(const Program& program, const std::set<std::uint32_t>& uncallable, Subject& subject)
        : program_(program),
          unit_(program.unit()),
          uncallable_(uncallable),
          subject_(subject),
          function_(unit_.functions[subject.function_index]),
          reach_(program.reach(subject.function_index)),
          neighbours_(function_.is_static ? neighbours_of(unit_, function_) : std::set<std::string>{}) {}

    void add() {
        subject_.unit.sites = unit_.sites;
        subject_.words = mentioned_by(reach_, &Function::literals);
        subject_.fields = mentioned_by(reach_, &Function::fields);
        if (function_.is_hand_written) return;
        std::ranges::copy_if(
            subject_.globals, std::back_inserter(subject_.read_globals),
            [&](std::uint32_t index) { return reach_.read.contains(unit_.globals[index].member.name); });
        add_preparers();
        std::vector<std::uint32_t> called = subject_.preparers;
        called.push_back(subject_.function_index);
        subject_.lifecycles = lifecycles_for(unit_, program_.lifecycles(), called);
        for (auto& [handle, operations] : subject_.lifecycles) {
            std::erase_if(operations, [&](const Operation& operation) {
                return !may_precede(operation.function, operation.can_come_first() || operation.is_named_so);
            });
            for (const Operation& operation : operations) {
                called.push_back(operation.function);
                if (operation.effect == Effect::Initialises)
                    append(subject_.fields,
                           mentioned_by(program_.reach(operation.function), &Function::fields));
            }
        }
        add_outside(called);
    }

private:
    Strings mentioned_by(const Reach& reach, Strings Function::* list) const {
        std::set<std::string> all;
        for (std::size_t index = 0; index < unit_.functions.size(); ++index) {
            if (reach.functions[index])
                all.insert((unit_.functions[index].*list).begin(), (unit_.functions[index].*list).end());
        }
        return {all.begin(), all.end()};
    }

    /// A function that anyone can call is prepared for only by others of that kind. A static one also is by
    /// the static ones that the code calls near it.
    bool may_precede(std::uint32_t index, bool is_maker) const {
        const Function& step = unit_.functions[index];
        if (uncallable_.contains(index)) return false;
        return !step.is_static || (function_.is_static &&
                                   (is_maker || neighbours_.size() == 1 || neighbours_.contains(step.key)));
    }

    void add_preparers() {
        constexpr std::size_t most_preparers = 16;
        std::vector<std::uint32_t>& preparers = subject_.preparers;
        Strings state;
        std::ranges::set_intersection(reach_.read, reach_.variables, std::back_inserter(state));
        for (std::uint32_t index = 0; !state.empty() && index < unit_.functions.size(); ++index) {
            const Function& other = unit_.functions[index];
            if (!other.is_subject || other.is_hand_written || other.calling == Calling::Destructor ||
                !program_.obstacle(index).empty() || !may_precede(index, false))
                continue;
            if (std::ranges::any_of(state, [&](const std::string& name) {
                    return program_.reach(index).written.contains(name);
                }))
                preparers.push_back(index);
        }
        // What changes the state itself is of more use than all that call it.
        const auto size = [&](std::uint32_t index) {
            return index == subject_.function_index
                       ? 0
                       : std::ranges::count(program_.reach(index).functions, true);
        };
        std::ranges::stable_sort(preparers, {}, size);
        preparers.resize(std::min(preparers.size(), most_preparers));
    }

    void add_outside(const std::vector<std::uint32_t>& called) {
        std::set<std::string> outside;
        for (const std::uint32_t function : called)
            outside.insert(program_.reach(function).outside.begin(), program_.reach(function).outside.end());
        for (std::uint32_t index = 0; index < unit_.stubs.size(); ++index) {
            if (unit_.stubs[index].callback || outside.contains(unit_.stubs[index].symbol))
                subject_.stubs.push_back(index);
        }
        subject_.allocates = std::ranges::any_of(
            reach_.outside, [](const std::string& symbol) { return is_among(symbol, fallible_allocations); });
        subject_.reads_input = std::ranges::any_of(
            outside, [](const std::string& symbol) { return is_among(symbol, standard_input_readers); });
    }

    const Program& program_;
    const Unit& unit_;
    const std::set<std::uint32_t>& uncallable_;
    Subject& subject_;
    const Function& function_;
    const Reach& reach_;
    std::set<std::string> neighbours_;
};

}  // namespace

void add_means_of_search(const Program& program, const std::set<std::uint32_t>& uncallable,
                         Subject& subject) {
    Means(program, uncallable, subject).add();
}

}  // namespace assay
