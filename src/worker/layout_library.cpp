// The part of Layout that builds the objects of libstdc++, whose layouts are fixed by its ABI.
#include <map>
#include <memory>
#include <sstream>

#include "worker/layout.h"
#include "worker/stand_ins.h"

namespace assay {

void Layout::write_container(const Type& type, const Value& value, char* object) {
    constexpr std::size_t word = sizeof(void*);
    constexpr std::size_t longest_short_string = 15;
    const Type& element = types_[type.element];
    const std::size_t count = value.element_count();
    const std::size_t size = count * element.size;
    if (type.is(Container::Map) || type.is(Container::Set)) return write_tree(type, value, object);
    if (type.is(Container::Optional)) {
        object[element.size] = static_cast<char>(count);
        return write_elements(element, value, object);
    }
    const bool is_string = type.is(Container::String);
    char* start = is_string && count <= longest_short_string ? object + (2 * word) : nullptr;
    if (type.is_answer) start = scratch(size);
    if (start == nullptr && (count != 0 || type.is(Container::StringView))) {
        start = obtain(size + (is_string ? 1 : 0), 1, Origin::New, false);
        if (is_string) std::memcpy(object + (2 * word), &count, word);
    }
    if (start == nullptr) return;
    write_elements(element, value, start);
    put_pointer(object + (type.is(Container::StringView) ? word : 0), start);
    if (type.is(Container::Vector)) {
        put_pointer(object + word, start + size);
        put_pointer(object + (2 * word), start + size);
    } else {
        std::memcpy(object + (type.is(Container::StringView) ? 0 : word), &count, word);
    }
}

void Layout::write_tree(const Type& type, const Value& value, char* object) {
    const Type& element = types_[type.element];
    const std::size_t offset = offset_in_node(sizeof(std::_Rb_tree_node_base), element);
    auto* tree = std::construct_at(reinterpret_cast<std::_Rb_tree_header*>(object + sizeof(void*)));
    std::_Rb_tree_node_base& header = tree->_M_header;
    for (const Value* item : held_elements(type, value)) {
        char* node = obtain(offset + ((element.size + 7) / 8 * 8), 1, Origin::New, false);
        if (node == nullptr) return;
        write_part(element, *item, node + offset);
        std::_Rb_tree_insert_and_rebalance(tree->_M_node_count == 0,
                                           reinterpret_cast<std::_Rb_tree_node_base*>(node), header._M_right,
                                           header);
        ++tree->_M_node_count;
    }
}

void* Layout::make_stream(const Type& type, const std::string& content) {
    if (type.stream == Stream::File) return world_.open_file(content);
    char* room = obtain(sizeof(std::stringstream), alignof(std::stringstream), Origin::New, true);
    if (room == nullptr) return nullptr;
    const Allocating for_call(Allocator::Call);
    if (type.stream == Stream::Input) return new (room) std::istringstream(content);
    if (type.stream == Stream::Output) return new (room) std::ostringstream(content, std::ios::ate);
    return new (room) std::stringstream(content);
}

/// The block is the row's, so the last owner leaves it alone.
void Layout::share(char* pointer) {
    const Allocating for_call(Allocator::Call);
    std::construct_at(reinterpret_cast<std::shared_ptr<void>*>(pointer), nullptr, [](void*) {});
}

}  // namespace assay
