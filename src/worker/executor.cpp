#include "worker/executor.h"

#include <cmath>

#include "model/comparison.h"
#include "model/numbers.h"
#include "worker/capture.h"
#include "worker/confinement.h"
#include "worker/stand_ins.h"
#include "worker/streams.h"
#include "worker/trace.h"

/// A debugger stops here to set its breakpoint in the code under test.
extern "C" [[gnu::noinline]] void assay_before_call() {
    asm volatile("");
}

namespace assay {

Executor::Executor(const Subject& subject) : subject_(subject), layout_(subject.unit.types, current_memory) {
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
    TRY(confine());
    TRY(code_.load(subject_, purpose != Purpose::Debug));
    // A sanitizer reads the process's maps for its report.
    return is_sanitized() ? Result<>{} : forbid_opening_files();
}

std::string_view Executor::global_bytes(std::uint32_t index) const {
    return {code_.global(index), subject_.unit.types[subject_.unit.globals[index].member.type].size};
}

Stop Executor::run(const Call& call, const Conditions& conditions) {
    // Preparing a call counts towards the cost of a search too.
    constexpr std::size_t restored_per_step = 128;
    constexpr std::size_t steps_per_value = 10;
    const std::size_t restored = code_.restore();
    current_memory.reset(conditions.side, conditions.fill);
    current_trace.reset(conditions.step_limit);
    printed().output.clear();
    printed().errors.clear();
    error_number_ = 0;
    layout_.begin();
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
        const Input& input = call.inputs[index];
        const Value& value = call.values.items[index];
        if (input.role == Role::ErrorNumber) {
            error_number_ = static_cast<int>(value.integer);
        } else {
            layout_.write(input.type, value,
                          input.role == Role::Global ? code_.global(input.index)
                                                     : static_cast<char*>(arguments_[input.index]));
        }
    }
    if (!layout_.finish()) return {.ending = Ending::TooLarge, .cause = "has inputs that are too large"};
    error_number_before_ = error_number_;
    if (conditions.is_observed) {
        before_.clear();
        for (const std::span<char> block : layout_.blocks()) before_.emplace_back(block.data(), block.size());
        for (const std::uint32_t global : subject_.globals) before_.emplace_back(global_bytes(global));
    }
    if (purpose_ == Purpose::Debug) assay_before_call();
    const std::optional<char> stack_fill =
        purpose_ == Purpose::Search ? std::nullopt : std::optional(conditions.fill);
    Stop stop =
        call_contained(code_.caller(), arguments_.data(), arguments_.back(), error_number_, stack_fill);
    current_trace.conclude();
    current_trace.steps += (restored / restored_per_step) + (steps_per_value * layout_.effort());
    if (stop.completed() && purpose_ != Purpose::Search && current_memory.first_broken_canary() != nullptr) {
        return {.ending = Ending::Crashed, .cause = "writes past the end of a block"};
    }
    return stop;
}

std::optional<Stop> Executor::leak() {
    std::vector<std::span<const char>> roots = code_.variables();
    roots.emplace_back(static_cast<const char*>(arguments_.back()),
                       subject_.unit.types[subject_.function().result].size);
    const Block* lost = current_memory.first_leak(std::move(roots));
    if (lost == nullptr) return std::nullopt;
    return Stop{
        .ending = Ending::Crashed, .cause = "leaks memory", .instruction = address_of(lost->allocator) - 1};
}

bool Executor::has_dull_result() const {
    constexpr Integer lowest_error_code = -9;
    const Type& type = subject_.unit.types[subject_.function().result];
    const auto* result = static_cast<const char*>(arguments_.back());
    if (type.kind == TypeKind::Real) return !std::isnormal(read_number(type, result).real);
    if (!type.is_integral() && type.kind != TypeKind::Pointer) return false;
    const Integer number =
        IntegerRange{static_cast<unsigned>(type.size * 8), true}.wrap(read_number(type, result).integer);
    return number <= 0 && number >= lowest_error_code;
}

const Block* Executor::overrun_block(const Stop& stop) {
    return current_memory.overrun_at(stop.accessed);
}

std::optional<Value> Executor::outputs(const Call& call) {
    const Types& types = subject_.unit.types;
    const std::vector<InputBlock> inputs = blocks_of(types, call);
    Capture capture(subject_.unit, code_, current_memory, inputs);
    Value outputs = Value::record();
    if (const TypeId result = subject_.function().result; types[result].kind != TypeKind::Void) {
        outputs.add(channel::result, capture.object(result, static_cast<const char*>(arguments_.back()),
                                                    std::string(channel::result)));
    }
    // Bytes can differ where values do not, as in the padding of a struct.
    const auto add_if_changed = [&](const std::string& name, std::string_view before, std::string_view after,
                                    const auto& read) {
        if (before == after) return;
        Capture earlier(subject_.unit, code_, current_memory, inputs);
        Value value = read(capture, after);
        if (!matches(read(earlier, before), value)) outputs.add(name, std::move(value));
    };
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const std::span<char> block = layout_.blocks()[index];
        const InputBlock& input = inputs[index];
        const std::string name = std::string(channel::block_prefix) + input.path;
        const Block* now = current_memory.find(address_of(block.data()));
        if (now == nullptr || now->is_freed || now->input != index) {
            outputs.add(name, Value::marked(mark::freed));
            continue;
        }
        add_if_changed(name, before_[index], {block.data(), block.size()},
                       [&](Capture& reader, std::string_view content) {
                           return reader.block(types[input.pointer], content, name);
                       });
    }
    for (std::size_t index = 0; index < subject_.globals.size(); ++index) {
        const Member& global = subject_.unit.globals[subject_.globals[index]].member;
        const std::string name = std::string(channel::global_prefix) + global.name;
        add_if_changed(name, before_[inputs.size() + index], global_bytes(subject_.globals[index]),
                       [&](Capture& reader, std::string_view content) {
                           return reader.object(global.type, content.data(), name);
                       });
    }
    if (error_number_ != error_number_before_)
        outputs.add(channel::error_number, stored_error_number(error_number_));
    if (!printed().output.empty()) outputs.add(channel::standard_output, Value::of_text(printed().output));
    if (!printed().errors.empty()) outputs.add(channel::standard_error, Value::of_text(printed().errors));
    return capture.is_cut() ? std::nullopt : std::optional(std::move(outputs));
}

}  // namespace assay
