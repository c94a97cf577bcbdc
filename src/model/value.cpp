#include "model/value.h"

#include <algorithm>

namespace assay {

Value Value::of_bytes(std::string_view content, std::size_t padding) {
    const std::size_t length = content.find_last_not_of('\0') + 1;
    return {.kind = ValueKind::Bytes,
            .padding = static_cast<std::uint32_t>(padding + content.size() - length),
            .bytes = std::string(content.substr(0, length))};
}

Value Value::marked(std::string_view mark, Value content) {
    Value value = record();
    value.add(mark, std::move(content));
    return value;
}

const Value* Value::find(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? nullptr : &items[static_cast<std::size_t>(found - names.begin())];
}

void Value::add(std::string_view name, Value item) {
    names.emplace_back(name);
    items.push_back(std::move(item));
}

}  // namespace assay
