#include "worker/capture.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstring>

#include "model/comparison.h"
#include "model/json.h"
#include "model/numbers.h"
#include "worker/layout.h"
#include "worker/stand_ins.h"
#include "worker/trace.h"

namespace assay {
namespace {

constexpr std::size_t most_objects = 200'000;
constexpr std::size_t most_listed = 16384;
constexpr std::size_t steps_per_object = 12;
constexpr std::size_t deepest = deepest_json - 20;

std::optional<std::string> peek_text(std::uintptr_t address) {
    constexpr std::size_t piece = 256;  // Divides any page size, so that no read is refused for its far end.
    std::string text;
    while (text.size() < most_objects) {
        const std::uintptr_t next = address + text.size();
        const std::string more = peek(next, piece - (next % piece));
        if (more.empty()) break;
        if (more.contains('\0')) return text + more.substr(0, more.find('\0'));
        text += more;
    }
    return std::nullopt;
}

}  // namespace

std::string peek(std::uintptr_t address, std::size_t size) {
    using FirstPoisoned = void* (*)(std::uintptr_t, std::size_t);
    static const auto first_poisoned =
        reinterpret_cast<FirstPoisoned>(dlsym(RTLD_DEFAULT, "__asan_region_is_poisoned"));
    std::string content(size, '\0');
    const iovec here{content.data(), size};
    const iovec there{reinterpret_cast<void*>(address), size};
    content.resize(static_cast<std::size_t>(
        std::max(0L, syscall(SYS_process_vm_readv, getpid(), &here, 1, &there, 1, 0))));
    const void* poisoned = first_poisoned != nullptr ? first_poisoned(address, content.size()) : nullptr;
    if (poisoned != nullptr) content.resize(address_of(poisoned) - address);
    return content;
}

Value Capture::object(TypeId id, const char* start, const std::string& path) {
    const Type& type = unit_.types[id];
    is_cut_ = is_cut_ || ++objects_ > most_objects || depth_ > deepest;
    current_trace.steps += steps_per_object;
    if (is_cut_) return {};
    if (type.is_number()) return stored_number(type, read_number(type, start));
    if (type.kind == TypeKind::Pointer) return pointer(type, pointer_at(start), path);
    if (type.kind == TypeKind::Container) return container(type, start, path);
    if (type.kind == TypeKind::Opaque) return Value::marked(mark::any);
    if (type.kind == TypeKind::Array)
        return stored_array(elements(type.element, {start, type.size}, path, true));
    Value record = Value::record();
    ++depth_;
    for (const auto* members : {&type.fields, &type.overlays}) {
        for (const Member& field : *members) {
            const Type& part = unit_.types[field.type];
            if (field.union_end != 0 && !is_plausible(type, field, start)) continue;
            unions_ += field.union_end != 0 ? 1 : 0;
            record.add(field.name,
                       part.is_number()
                           ? stored_number(part, read_number(part, start, field.bit_offset, field.bit_width))
                           : object(field.type, start + (field.bit_offset / 8), path + "." + field.name));
            unions_ -= field.union_end != 0 ? 1 : 0;
        }
    }
    --depth_;
    return record;
}

/// Nothing says which member of a union is in use. If it holds an address, the member that fits its target
/// best is read. If not, every member is.
bool Capture::is_plausible(const Type& record, const Member& member, const char* start) {
    const Types& types = unit_.types;
    if (!holds_address({start + member.union_start, member.union_end - member.union_start})) {
        const Type& type = types[member.type];
        if (has_part(types, type, TypeKind::Container)) return false;
        const bool is_bad_bool = type.kind == TypeKind::Bool &&
                                 read_number(type, start, member.bit_offset, member.bit_width).integer > 1;
        return !is_bad_bool &&
               (type.kind != TypeKind::Pointer || pointer_at(start + (member.bit_offset / 8)) == 0);
    }
    const auto fit = [&](const Member& other) -> std::size_t {
        const Type& type = types[other.type];
        if (other.union_start != member.union_start || other.union_end == 0 ||
            !has_part(types, type, TypeKind::Pointer))
            return 0;
        if (type.kind != TypeKind::Pointer) return 3;
        const Type& target = types[type.element];
        const Block* home = memory_.find(pointer_at(start + (other.bit_offset / 8)));
        if (home != nullptr && target.size > 1 && home->size == target.size) return 4;
        return target.is_plain_char ? 2 : 1;
    };
    const Member* best = &member;
    for (const auto* members : {&record.overlays, &record.fields}) {
        for (const Member& other : *members) best = fit(other) >= fit(*best) ? &other : best;
    }
    return fit(member) != 0 && best->name == member.name;
}

Value Capture::block(const Type& pointer, std::string_view content, const std::string& path) {
    if (pointer.is_single && !content.empty())
        return object(pointer.element, content.data(),
                      element_path(path, unit_.types[pointer.element], 0, 1));
    return stored_block(unit_.types, pointer, elements(pointer.element, content, path, false));
}

Value Capture::elements(TypeId element, std::string_view content, const std::string& path, bool is_array) {
    const Type& type = unit_.types[element];
    if (type.is_byte()) return Value::of_bytes(content);
    std::size_t count = type.size != 0 ? content.size() / type.size : 0;
    if (is_array && count > (type.is_number() ? 8 : most_objects / 100)) {
        // The stored form drops the zeros at the end anyway, and a large array is mostly those.
        count = std::min(count, ((content.find_last_not_of('\0') + 1) / type.size) + 4);
    }
    if (!is_array && count > most_listed && type.is_number()) return digest_value(Value::of_bytes(content));
    Value list = Value::list();
    ++depth_;
    for (std::size_t index = 0; index < count && !is_cut_; ++index) {
        list.items.push_back(
            object(element, &content[index * type.size],
                   type.is_number() ? path : element_path(path, type, index, is_array ? 0 : count)));
    }
    --depth_;
    return list;
}

Value Capture::pointer(const Type& type, std::uintptr_t address, const std::string& path) {
    const Type& element = unit_.types[type.element];
    if (address == 0) return {};
    // A pointer that was never set holds a fill. It must read differently for each, or a row would rely on
    // it.
    constexpr std::uintptr_t each_byte = UINTPTR_MAX / 0xff;
    if (address % each_byte == 0 && address != UINTPTR_MAX)
        return Value::marked(mark::set, Value::of_integer(address / each_byte));
    if (element.kind == TypeKind::Function) return function_at(address);
    if (address < token_limit) return Value::marked(mark::token, Value::of_integer(address));
    const Block* home = memory_.find(address);
    if (home != nullptr && home->is_freed) return Value::marked(mark::freed);
    // Such a pointer in a union is more likely part of another member, such as a class's table of functions.
    if (home == nullptr && (code_.is_instruction(address) || (unions_ != 0 && !element.is_plain_char)))
        return Value::marked(mark::set);
    const std::size_t offset = home != nullptr ? address - address_of(home->start) : 0;
    if (home != nullptr && home->input) {
        const InputBlock& input = inputs_[*home->input];
        const bool is_made = input.content->is(ValueKind::Steps);
        return stored_reference(
            input.path, is_made ? 1 : unit_.types[unit_.types[input.pointer].element].stride(), offset);
    }
    if (element.stride() == 0 || element.kind == TypeKind::Opaque ||
        (home == nullptr && memory_.surrounds(address)))
        return Value::marked(mark::set);
    if (!element.is_number() && element.kind != TypeKind::Void) {
        const auto [first, is_new] = followed_.emplace(std::pair(address, type.element), path);
        if (!is_new) return stored_reference(first->second, 1, 0);
    }
    return home != nullptr ? allocation(type, {home->start + offset, home->size - offset}, path)
                           : foreign(type, address, path);
}

Value Capture::allocation(const Type& type, std::string_view content, const std::string& path) {
    const Type& element = unit_.types[type.element];
    if (std::optional<Value> whole = element.is_closed ? derived(element, content, path) : std::nullopt)
        return std::move(*whole);
    if (type.is_single || element.is_class)
        return content.size() >= element.size ? block(type, content.substr(0, element.size), path)
                                              : Value::marked(mark::set);
    if (element.tail && content.size() >= element.size) {
        Value record = object(type.element, content.begin(), path);
        const Value tail =
            allocation(unit_.types[element.tail->type], content.substr(element.tail->bit_offset / 8),
                       path + "." + element.tail->name);
        if (tail.find(mark::set) == nullptr) record.add(element.tail->name, tail);
        return record;
    }
    // How much was allocated is no output, so what was never written is left out.
    const std::size_t written = content.find_last_not_of(memory_.fill()) + 1;
    const std::size_t count =
        std::min((written + element.stride() - 1) / element.stride(), content.size() / element.stride());
    content = content.substr(0, count * element.stride());
    if (content.empty() || (element.is_byte() && holds_address(content))) return Value::marked(mark::set);
    if (element.is_plain_char && content.contains('\0'))
        return Value::of_text(content.substr(0, content.find('\0')));
    return block(type, content, path);
}

Value Capture::foreign(const Type& type, std::uintptr_t address, const std::string& path) {
    const Type& element = unit_.types[type.element];
    if (element.is_plain_char && !type.is_single) {
        const std::optional<std::string> text = peek_text(address);
        return text ? Value::of_text(*text) : Value::marked(mark::set);
    }
    const std::string content =
        code_.contains(address) || address - address_of(loader_memory().data()) < loader_memory().size()
            ? peek(address, element.size)
            : "";
    return !content.empty() && content.size() == element.size ? block(type, content, path)
                                                              : Value::marked(mark::set);
}

Value Capture::function_at(std::uintptr_t address) const {
    if (const auto stub = world_.stub_at(address); stub && unit_.stubs[*stub].callback)
        return Value::marked(mark::stub, Value::of_text(unit_.stubs[*stub].name));
    const auto found = std::ranges::find(code_.functions(), address, address_of);
    if (found == code_.functions().end()) return Value::marked(mark::set);
    const auto index = static_cast<std::size_t>(found - code_.functions().begin());
    return Value::marked(mark::function, Value::of_text(unit_.functions[index].name));
}

bool Capture::holds_address(std::string_view content) {
    for (std::size_t at = 0; at + sizeof(void*) <= content.size(); at += sizeof(void*)) {
        const std::uintptr_t word = pointer_at(&content[at]);
        if (code_.contains(word) || memory_.find(word) != nullptr) return true;
    }
    return false;
}

Value Capture::raw(std::uintptr_t address) {
    constexpr std::size_t largest = 4096;
    const Block* home = memory_.find(address);
    if (home == nullptr || home->is_freed || depth_ > deepest ||
        !followed_.emplace(std::pair(address_of(home->start), TypeId{0}), "").second)
        return Value::marked(home != nullptr && home->is_freed ? mark::freed : mark::set);
    std::string bytes(home->start, std::min(home->size, largest));
    bytes.resize((bytes.size() + sizeof(void*) - 1) / sizeof(void*) * sizeof(void*));
    current_trace.steps += bytes.size();
    Value words = Value::record();
    ++depth_;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(void*)) {
        const std::uintptr_t word = pointer_at(&bytes[at]);
        const Block* target = memory_.find(word);
        // Addresses lie above any number that such an object is likely to hold.
        if (target != nullptr || word >> 40 == 0x7f || code_.contains(word)) {
            words.add("+" + std::to_string(at),
                      target != nullptr && !target->input ? raw(word) : Value::marked(mark::set));
            continue;
        }
        for (const std::size_t offset : {at, at + sizeof(int)}) {
            std::string part = bytes.substr(offset, sizeof(int));
            std::ranges::replace(part, memory_.fill(), '\0');
            int number = 0;
            std::memcpy(&number, part.data(), sizeof number);
            words.add("+" + std::to_string(offset), Value::of_integer(number));
        }
    }
    --depth_;
    return words;
}

}  // namespace assay
