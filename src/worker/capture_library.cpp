// The part of Capture that reads the objects of libstdc++, whose layouts are fixed by its ABI.
#include <cxxabi.h>

#include <memory>
#include <sstream>

#include "model/json.h"
#include "worker/capture.h"
#include "worker/layout.h"

namespace assay {
namespace {

constexpr std::size_t word_size = sizeof(void*);
constexpr std::size_t most_nodes = 100'000;

/// The bytes of the elements, one after another. Nothing if they cannot all be read: the object is not in
/// use.
class ElementReader {
public:
    ElementReader(const Type& element, Memory& memory) : element_(element), memory_(memory) {}

    std::optional<std::string> read(Container container, const char* object) && {
        const auto field = [&](std::size_t index) { return pointer_at(object + (index * word_size)); };
        switch (container) {
        case Container::StringView: take(field(1), field(0) * element_.size); break;
        case Container::Vector: take(field(0), field(1) - field(0)); break;
        case Container::Optional: return std::string(object, object[element_.size] != 0 ? element_.size : 0);
        case Container::Map:
        case Container::Set: walk_tree(field(2), 0); break;
        case Container::List: walk_list(field(0), field(2), 2 * word_size); break;
        case Container::Hashed: walk_list(field(2), field(3), word_size); break;
        case Container::Deque: walk_deque(field(2), field(4), field(5), field(6), field(9)); break;
        default: take(field(0), field(1) * element_.size);
        }
        return is_whole_ ? std::optional(std::move(bytes_)) : std::nullopt;
    }

private:
    std::string bytes_at(std::uintptr_t address, std::size_t size) {
        constexpr std::size_t largest = std::size_t{64} << 20;
        const Block* home = memory_.find(address);
        const bool is_plain = home != nullptr && !home->is_freed && !is_sanitized() &&
                              size <= address_of(home->start) + home->size - address;
        std::string bytes = is_plain ? std::string(reinterpret_cast<const char*>(address), size)
                                     : peek(address, size <= largest ? size : 0);
        is_whole_ = is_whole_ && bytes.size() == size && ++reads_ < 4 * most_nodes;
        return bytes;
    }

    void take(std::uintptr_t address, std::size_t size) {
        if (size != 0) bytes_ += bytes_at(address, size);
    }

    std::uintptr_t link(std::uintptr_t node, std::size_t index) {
        const std::string bytes = bytes_at(node + (index * word_size), word_size);
        return is_whole_ ? pointer_at(bytes.data()) : 0;
    }

    void walk_tree(std::uintptr_t node, std::size_t depth) {
        constexpr std::size_t deepest_tree = 64;
        is_whole_ = is_whole_ && depth < deepest_tree;
        if (node == 0 || !is_whole_) return;
        walk_tree(link(node, 2), depth + 1);
        take(node + offset_in_node(4 * word_size, element_), element_.size);
        walk_tree(link(node, 3), depth + 1);
    }

    void walk_list(std::uintptr_t node, std::size_t count, std::size_t links) {
        for (; count > 0 && is_whole_; --count, node = link(node, 0))
            take(node + offset_in_node(links, element_), element_.size);
    }

    void walk_deque(std::uintptr_t first, std::uintptr_t chunk_end, std::uintptr_t chunk, std::uintptr_t end,
                    std::uintptr_t last_chunk) {
        const std::size_t chunk_size = std::max<std::size_t>(512 / element_.size, 1) * element_.size;
        for (; chunk != last_chunk && is_whole_; chunk_end = first + chunk_size) {
            take(first, chunk_end - first);
            chunk += word_size;
            first = link(chunk, 0);
        }
        take(first, end - first);
    }

    const Type& element_;
    Memory& memory_;
    std::string bytes_;
    std::size_t reads_ = 0;
    bool is_whole_ = true;
};

}  // namespace

Value Capture::container(const Type& type, const char* object, const std::string& path) {
    const Type& element = unit_.types[type.element];
    const std::optional<std::string> bytes =
        element.size != 0 ? ElementReader(element, memory_).read(type.container, object) : std::nullopt;
    if (!bytes) return Value::marked(mark::set);
    if (holds_bytes(unit_.types, type)) return stored_container(type, Value::of_bytes(*bytes));
    Value list = Value::list();
    ++depth_;
    for (std::size_t index = 0; index < bytes->size() / element.size && !is_cut_; ++index)
        list.items.push_back(
            this->object(type.element, &(*bytes)[index * element.size],
                         element.is_number() ? path : element_path(path, element, index, 0)));
    --depth_;
    // The order of a hash table is no part of its value.
    if (type.is(Container::Hashed)) std::ranges::sort(list.items, {}, to_json);
    return stored_container(type, std::move(list));
}

Value Capture::stream(const Type& pointer, const void* object) const {
    std::string content;
    switch (unit_.types[pointer.element].stream) {
    case Stream::File: content = world_.content_of(object).value_or(""); break;
    case Stream::Input: content = static_cast<const std::istringstream*>(object)->str(); break;
    case Stream::Output: content = static_cast<const std::ostringstream*>(object)->str(); break;
    default: content = static_cast<const std::stringstream*>(object)->str();
    }
    return stored_block(unit_.types, pointer, Value::of_bytes(content));
}

std::optional<Value> Capture::derived(const Type& declared, std::string_view content,
                                      const std::string& path) {
    const auto follow = [](std::uintptr_t address) {
        const std::string word = peek(address, word_size);
        return word.size() == word_size ? pointer_at(word.data()) : 0;
    };
    const std::uintptr_t table =
        declared.has_virtuals && content.size() >= word_size ? pointer_at(content.data()) : 0;
    if (!code_.contains(table) || !code_.contains(follow(table - word_size))) return std::nullopt;
    const auto* identity = reinterpret_cast<const std::type_info*>(follow(table - word_size));
    const std::unique_ptr<char, decltype(&std::free)> plain(
        abi::__cxa_demangle(identity->name(), nullptr, nullptr, nullptr), std::free);
    const std::string name =
        replace_all(plain ? plain.get() : identity->name(), "(anonymous namespace)::", "");
    const auto known = std::ranges::find_if(unit_.types, [&](const Type& type) {
        return type.kind == TypeKind::Record && type.spelling == name;
    });
    if (name == declared.spelling) return std::nullopt;
    const Type& type =
        known != unit_.types.end() && known->base && known->size <= content.size() ? *known : declared;
    Value whole = object(static_cast<TypeId>(&type - unit_.types.data()), content.data(), path);
    if (whole.is(ValueKind::Record)) whole.add(channel::dynamic_type, Value::of_text(name));
    return whole;
}

}  // namespace assay
