#include "worker/executor.h"

#include <cmath>

#include "model/numbers.h"
#include "worker/capture.h"
#include "worker/confinement.h"
#include "worker/hand_written.h"
#include "worker/stand_ins.h"
#include "worker/streams.h"
#include "worker/trace.h"

/// A debugger stops here to set its breakpoint in the code under test.
extern "C" [[gnu::noinline]] void assay_before_call() {
    asm volatile("");
}

namespace assay {

Executor::Executor(const Subject& subject)
    : subject_(subject), layout_(subject.unit, current_memory, code_, world_) {
    const auto add_room = [&](TypeId type) {
        arguments_.push_back(cells_.emplace_back((subject.unit.types[type].size / sizeof(Cell)) + 1).data());
    };
    for (const Member& parameter : subject.function().parameters) add_room(parameter.type);
    add_room(subject.function().result);
}

Result<> Executor::start(Purpose purpose, char variation) {
    purpose_ = purpose;
    current_trace.prepare(subject_.unit);
    current_memory.prepare(purpose == Purpose::Search, static_cast<unsigned char>(variation));
    if (purpose != Purpose::Debug) capture_streams();
    if (purpose == Purpose::Search) start_watchdog();
    catch_faults(code_);
    if (subject_.unit.language == Language::Cpp) reset_cpp_streams("");
    TRY(confine());
    TRY(code_.load(subject_, purpose != Purpose::Debug));
    world_.attach(code_, subject_.uses_getopt);
    // A sanitizer reads the process's maps for its report.
    return is_sanitized() ? Result<>{} : forbid_opening_files();
}

std::string_view Executor::global_bytes(std::uint32_t index) const {
    return {code_.global(index), subject_.unit.types[subject_.unit.globals[index].member.type].size};
}

std::string Executor::missing_means(const Value& values) const {
    if (values.is(ValueKind::Step) && code_.caller(static_cast<std::size_t>(values.integer)) == nullptr)
        return subject_.unit.functions[static_cast<std::size_t>(values.integer)].name +
               " is not among the functions that a row can call first";
    for (const Value& item : values.items) {
        if (std::string missing = missing_means(item); !missing.empty()) return missing;
    }
    return {};
}

void Executor::lay_out(const Call& call) {
    static const std::string no_input;
    const std::string* input_text = &no_input;
    error_number_before_ = 0;
    failing_allocation_ = 0;
    layout_.begin();
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
        const Input& input = call.inputs[index];
        const Value& value = call.values.items[index];
        switch (input.role) {
        case Role::Parameter:
            layout_.write(input.type, value, static_cast<char*>(arguments_[input.index]));
            break;
        case Role::Global: layout_.write(input.type, value, code_.global(input.index)); break;
        case Role::ErrorNumber: error_number_before_ = static_cast<int>(value.integer); break;
        case Role::Before: layout_.write_preparation(value); break;
        case Role::FailingAllocation: failing_allocation_ = static_cast<std::uint64_t>(value.integer); break;
        case Role::Answers:
            if (!value.items.empty()) layout_.write(input.type, value, world_.answers(input.index));
            break;
        case Role::StandardInput:
            if (value.is_block()) layout_.write(input.type, value, reinterpret_cast<char*>(&stdin));
            input_text = &value.bytes;
        }
    }
    if (subject_.unit.language == Language::Cpp) reset_cpp_streams(*input_text);
}

Stop Executor::invoke(std::uint32_t function, void** arguments, void* result, const Conditions& conditions) {
    const std::optional<char> stack_fill =
        purpose_ == Purpose::Search ? std::nullopt : std::optional(conditions.fill);
    if (const std::optional<std::uint32_t> precondition = subject_.unit.functions[function].precondition) {
        int holds = 0;
        int error_number = 0;
        if (!call_contained(code_.caller(*precondition), arguments, &holds, error_number, stack_fill)
                 .completed() ||
            holds == 0)
            return {.ending = Ending::Unfit,
                    .cause = "breaks a precondition of " + subject_.unit.functions[function].name};
    }
    return call_contained(code_.caller(function), arguments, result, error_number_, stack_fill);
}

Stop Executor::take_step(const Preliminary& step, const Conditions& conditions) {
    const Function& function = subject_.unit.functions[step.function];
    const auto unfit = [&](const std::string& what) {
        return Stop{.ending = Ending::Unfit,
                    .cause = "cannot be prepared for: " + function.name + " " + what};
    };
    if (step.self != nullptr)
        put_pointer(step.self, step.effect == Effect::Stores
                                   ? step.pointer
                                   : reinterpret_cast<char*>(pointer_at(step.pointer)));
    Stop stop = invoke(step.function, step.arguments != nullptr ? step.arguments : arguments_.data(),
                       step.result, conditions);
    if (!stop.completed()) return stop;
    if (!stop.thrown.empty()) return unfit("throws " + stop.thrown);
    if (step.pointer == nullptr) return stop;
    if (step.effect == Effect::Returns || step.effect == Effect::Replaces)
        std::memcpy(step.pointer, step.result, sizeof(void*));
    const Type& result = subject_.unit.types[function.result];
    if ((step.effect == Effect::Initialises || step.effect == Effect::Stores) && result.is_integral()) {
        const Integer status = read_number(result, step.result).integer;
        if (result.kind == TypeKind::Bool ? status == 0 : status < 0) return unfit("fails");
        // Where 0 is the failure, only a search can tell, by what typical arguments gave.
        if (purpose_ == Purpose::Search &&
            usual_statuses_.try_emplace(step.function, status).first->second != status &&
            (status == 0 || usual_statuses_[step.function] == 0))
            return unfit("fails");
    }
    if (pointer_at(step.pointer) == 0) return unfit("gives NULL");
    if (const Block* home = current_memory.find(pointer_at(step.pointer)); home != nullptr && home->is_freed)
        return unfit("frees the object");
    layout_.settle(step);
    return stop;
}

Stop Executor::call_subject(const Call& call, const Conditions& conditions) {
    current_trace.shift = current_trace.own_goals;
    error_number_ = 0;
    allocation_count = {};
    for (const Preliminary& step : layout_.preliminaries()) {
        if (Stop stop = take_step(step, conditions); !stop.completed()) return stop;
    }
    current_trace.shift = 0;
    printed().output.clear();
    printed().errors.clear();
    error_number_ = error_number_before_;
    allocation_count = {.failing = failing_allocation_};
    if (conditions.is_observed) {
        const std::uint64_t steps = current_trace.steps;
        remember(call);
        current_trace.step_limit += std::min(current_trace.steps - steps, ~current_trace.step_limit);
        world_.start_recording();
    }
    std::memset(arguments_.back(), conditions.fill, subject_.unit.types[subject_.function().result].size);
    if (purpose_ == Purpose::Debug) assay_before_call();
    if (!subject_.function().is_hand_written)
        return invoke(subject_.function_index, arguments_.data(), arguments_.back(), conditions);
    begin_hand_written(subject_.function(), arguments_.data(), conditions.is_observed);
    Stop stop = invoke(subject_.function_index, arguments_.data(), arguments_.back(), conditions);
    // In the user's own program the real function would answer, and the row would not hold.
    for (std::size_t stub = 0; stub < subject_.unit.stubs.size(); ++stub) {
        if (world_.answered(stub) != 0)
            return {.ending = Ending::Blocked, .cause = "calls " + subject_.unit.stubs[stub].name};
    }
    return stop;
}

Stop Executor::run(const Call& call, const Conditions& conditions) {
    // Preparing a call counts towards the cost of a search too.
    constexpr std::size_t restored_per_step = 128;
    constexpr std::size_t steps_per_value = 10;
    constexpr std::size_t steps_per_exception = 500;
    world_.reset();
    const std::size_t restored = code_.restore();
    current_memory.reset(conditions.side, conditions.fill);
    current_trace.reset(conditions.step_limit);
    printed().output.clear();
    printed().errors.clear();
    lay_out(call);
    if (!layout_.finish()) return {.ending = Ending::TooLarge, .cause = "has inputs that are too large"};
    Stop stop = call_subject(call, conditions);
    thrown_ = stop.thrown;
    stop.may_be_misuse = !layout_.preliminaries().empty() && stop.cause.starts_with("fails the assertion");
    current_trace.conclude();
    current_trace.steps += (restored / restored_per_step) + (steps_per_value * layout_.effort()) +
                           (thrown_.empty() ? 0 : steps_per_exception);
    if (stop.completed() && purpose_ != Purpose::Search && current_memory.first_broken_canary() != nullptr)
        return {.ending = Ending::Crashed, .cause = "writes past the end of a block"};
    return stop;
}

std::optional<Stop> Executor::leak() {
    // What is left of an object after its destructor holds nothing.
    if (subject_.function().calling == Calling::Destructor && !layout_.blocks().empty())
        std::ranges::fill(layout_.blocks().front(), 0);
    std::vector<std::span<const char>> roots = code_.variables();
    roots.push_back(OutsideWorld::kept());
    for (const std::vector<Cell>& cell : cells_)
        roots.emplace_back(cell.front().bytes.data(), cell.size() * sizeof(Cell));
    const Block* lost = current_memory.first_leak(std::move(roots));
    if (lost == nullptr) return std::nullopt;
    return Stop{.ending = Ending::Crashed,
                .cause = "leaks memory",
                .instruction = address_of(lost->allocator) - 1,
                .may_be_misuse = lost->is_from_earlier_call && !is_named_as_destructor(subject_.function())};
}

bool Executor::has_dull_result() const {
    constexpr Integer lowest_error_code = -9;
    const Type& type = subject_.unit.types[subject_.function().result];
    const auto* result = static_cast<const char*>(arguments_.back());
    if (!thrown_.empty()) return true;
    if (type.kind == TypeKind::Real) return !std::isnormal(read_number(type, result).real);
    if (!type.is_integral() && type.kind != TypeKind::Pointer) return false;
    const Integer number =
        IntegerRange{static_cast<unsigned>(std::min<std::size_t>(type.size, 8) * 8), true}.wrap(
            type.kind == TypeKind::Pointer ? Integer{pointer_at(result)} : read_number(type, result).integer);
    return number <= 0 && number >= lowest_error_code;
}

const Block* Executor::overrun_block(const Stop& stop) {
    return current_memory.overrun_at(stop.accessed);
}

}  // namespace assay
