// The part of Executor that tells what a call has changed.
#include "model/comparison.h"
#include "model/json.h"
#include "model/numbers.h"
#include "worker/executor.h"
#include "worker/hand_written.h"
#include "worker/stand_ins.h"
#include "worker/streams.h"

namespace assay {

Value Executor::read_block(Capture& capture, const InputBlock& input, std::size_t index,
                           std::string_view bytes) const {
    const Type& pointer = subject_.unit.types[input.pointer];
    const Type& element = subject_.unit.types[pointer.element];
    if (element.kind == TypeKind::Stream) return capture.stream(pointer, layout_.blocks()[index].data());
    if (input.content->is(ValueKind::Steps) && element.kind != TypeKind::Record)
        return capture.raw(address_of(layout_.blocks()[index].data()));
    return capture.block(pointer, bytes, std::string(channel::block_prefix) + input.path);
}

void Executor::remember(const Call& call) {
    const Types& types = subject_.unit.types;
    const std::vector<InputBlock> inputs = blocks_of(subject_.unit, call);
    // What a row spells out has a block for each pointer. What the code has allocated has not.
    const auto is_deep = [&](const Type& type) {
        const bool has_allocated = !layout_.preliminaries().empty() || !loader_memory().empty();
        return type.kind == TypeKind::Stream || has_part(types, type, TypeKind::Container) ||
               (has_allocated && has_part(types, type, TypeKind::Pointer));
    };
    Capture capture(subject_.unit, code_, world_, current_memory, inputs);
    before_.clear();
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const std::span<char> block = layout_.blocks()[index];
        const Block* home = current_memory.find(address_of(block.data()));
        const bool is_gone = block.data() == nullptr || (home != nullptr && home->is_freed);
        const bool is_made = inputs[index].content->is(ValueKind::Steps);
        Earlier& earlier = before_.emplace_back();
        if (is_gone) {
            earlier.value = Value::marked(mark::freed);
            continue;
        }
        earlier.bytes =
            is_made ? peek(address_of(block.data()), block.size()) : std::string(block.data(), block.size());
        if (is_made || is_deep(types[types[inputs[index].pointer].element]))
            earlier.value = read_block(capture, inputs[index], index, earlier.bytes);
    }
    for (const std::uint32_t index : subject_.globals) {
        const Member& global = subject_.unit.globals[index].member;
        Earlier& earlier = before_.emplace_back(std::string(global_bytes(index)));
        if (is_deep(types[global.type]))
            earlier.value = capture.object(global.type, earlier.bytes.data(),
                                           std::string(channel::global_prefix) + global.name);
    }
}

std::optional<Value> Executor::change_of_block(Capture& capture, const std::vector<InputBlock>& inputs,
                                               std::size_t index) const {
    const std::span<char> block = layout_.blocks()[index];
    const InputBlock& input = inputs[index];
    const Type& pointer = subject_.unit.types[input.pointer];
    const Earlier& before = before_[index];
    const bool is_by_value = pointer.passing == Passing::Moved && !pointer.spelling.ends_with('&');
    const bool is_destroyed = subject_.function().calling == Calling::Destructor && index == 0;
    if (is_by_value || is_destroyed || (before.value && before.value->find(mark::freed) != nullptr))
        return std::nullopt;
    const bool is_made = input.content->is(ValueKind::Steps);
    const bool is_ours = !is_made && subject_.unit.types[pointer.element].kind != TypeKind::Stream;
    const Block* now = current_memory.find(address_of(block.data()));
    if (now != nullptr ? now->is_freed || (is_ours && now->input != index) : is_ours)
        return Value::marked(mark::freed);
    const std::string after =
        is_made ? peek(address_of(block.data()), block.size()) : std::string(block.data(), block.size());
    if (!before.value && before.bytes == after) return std::nullopt;
    // Bytes can differ where values do not, as in the padding of a struct.
    Capture earlier(subject_.unit, code_, world_, current_memory, inputs);
    const Value old = before.value ? *before.value : read_block(earlier, input, index, before.bytes);
    Value value = read_block(capture, input, index, after);
    if (to_json(old) == to_json(value)) return std::nullopt;
    return is_made ? changes_between(old, std::move(value)) : value;
}

void Executor::add_changed_globals(Capture& capture, const std::vector<InputBlock>& inputs,
                                   Value& outputs) const {
    for (std::size_t index = 0; index < subject_.globals.size(); ++index) {
        const Member& global = subject_.unit.globals[subject_.globals[index]].member;
        const Earlier& before = before_[inputs.size() + index];
        const std::string_view after = global_bytes(subject_.globals[index]);
        if (!before.value && before.bytes == after) continue;
        const std::string name = std::string(channel::global_prefix) + global.name;
        Capture earlier(subject_.unit, code_, world_, current_memory, inputs);
        Value value = capture.object(global.type, after.data(), name);
        if (to_json(value) !=
            to_json(before.value ? *before.value : earlier.object(global.type, before.bytes.data(), name)))
            outputs.add(name, std::move(value));
    }
}

std::optional<Value> Executor::outputs(const Call& call) {
    const Function& function = subject_.function();
    const std::vector<InputBlock> inputs = blocks_of(subject_.unit, call);
    Capture capture(subject_.unit, code_, world_, current_memory, inputs);
    Value outputs = function.is_hand_written ? hand_written_outputs() : Value::record();
    if (!thrown_.empty()) outputs.add(channel::thrown, Value::of_text(thrown_));
    if (function.is_hand_written) return outputs.items.empty() ? Value::marked(mark::any) : outputs;
    if (thrown_.empty() && subject_.unit.types[function.result].kind != TypeKind::Void) {
        // It has a reader of its own, or what it points at would read differently in the inputs than it did
        // before.
        Capture own(subject_.unit, code_, world_, current_memory, inputs);
        Capture& reader = layout_.preliminaries().empty() ? capture : own;
        outputs.add(channel::result,
                    reader.object(function.result, static_cast<const char*>(arguments_.back()),
                                  std::string(channel::result)));
        if (own.is_cut()) return std::nullopt;
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (std::optional<Value> change = change_of_block(capture, inputs, index))
            outputs.add(std::string(channel::block_prefix) + inputs[index].path, std::move(*change));
    }
    add_changed_globals(capture, inputs, outputs);
    Value calls = Value::list();
    for (const std::string& line : world_.recorded_calls()) calls.items.push_back(Value::of_text(line));
    if (!calls.items.empty()) outputs.add(channel::calls, std::move(calls));
    if (error_number_ != error_number_before_)
        outputs.add(channel::error_number, stored_error_number(error_number_));
    if (!printed().output.empty()) outputs.add(channel::standard_output, Value::of_text(printed().output));
    if (!printed().errors.empty()) outputs.add(channel::standard_error, Value::of_text(printed().errors));
    return capture.is_cut() ? std::nullopt : std::optional(std::move(outputs));
}

}  // namespace assay
