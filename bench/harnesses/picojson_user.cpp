#include <picojson.h>

#include <utility>

#include "text.hpp"

std::string reformat(const std::string& text, bool is_pretty);
std::string reformat_through_streams(const std::string& text);
size_t length_of_first_value(const char* text, size_t size);
bool is_json(const std::string& text);
bool are_same_json(const std::string& left, const std::string& right);

namespace {

using picojson::array;
using picojson::object;
using picojson::value;

double take_number(Bytes* bytes) {
    double number = 0;
    take(bytes, &number, sizeof number);
    return number;
}

value construct(Bytes* bytes, const value& part) {
    const uint8_t kind = take_byte(bytes) % 13;
    if (kind == 0) return value();
    if (kind == 1) return value(take_byte(bytes) % (picojson::object_type + 1), false);
    if (kind == 2) return value(take_flag(bytes));
    if (kind == 3) return value(take_number(bytes));
    const std::string text = take_string(bytes);
    const array items{part, part};
    const object members{{text, part}};
    switch (kind) {
    case 4: return value(text);
    case 5: return value(std::string(text));
    case 6: return value(text.c_str());
    case 7: return value(text.data(), text.size());
    case 8: return value(items);
    case 9: return value(array(items));
    case 10: return value(members);
    case 11: return value(object(members));
    default: {
        value parsed;
        picojson::parse(parsed, text);
        return parsed;
    }
    }
}

// Without a look at the type first, since the library throws on a mismatch.
template <typename Type>
void get_and_set(value& from, value& to, uint8_t choice) {
    Type content = choice % 2 == 0 ? from.get<Type>() : std::as_const(from).get<Type>();
    if constexpr (std::is_class_v<Type>) {
        if (choice >= 128) return to.set<Type>(std::move(content));
    }
    to.set<Type>(std::as_const(content));
}

template <typename Key>
void look_up(value& container, const Key& key, uint8_t choice) {
    switch (choice % 3) {
    case 0: container.contains(key); break;
    case 1: container.get(key); break;
    default: std::as_const(container).get(key);
    }
}

void operate(Bytes* bytes, value& first, value& second) {
    const uint8_t operation = take_byte(bytes) % 14;
    const uint8_t choice = take_byte(bytes);
    switch (operation) {
    case 0: first = construct(bytes, second); break;
    case 1: first = choice % 2 == 0 ? second : first; break;
    case 2: first.swap(second); break;
    case 3: first.evaluate_as_boolean(); break;
    case 4: first.to_str(); break;
    case 5: first.serialize(choice % 2 == 0); break;
    case 6: static_cast<void>(first != second); break;
    case 7: look_up(first, size_t{take_byte(bytes)}, choice); break;
    case 8: look_up(first, take_string(bytes), choice); break;
    case 9: get_and_set<bool>(first, second, choice); break;
    case 10: get_and_set<double>(first, second, choice); break;
    case 11: get_and_set<std::string>(first, second, choice); break;
    case 12: get_and_set<array>(first, second, choice); break;
    default: get_and_set<object>(first, second, choice);
    }
}

void use_values(Bytes bytes) {
    value first;
    value second;
    for (int count = 0; count < 16 && bytes.size > 0; count++) operate(&bytes, first, second);
}

// What a user's own context inherits.
void use_denying_context() {
    picojson::deny_parse_context context;
    context.set_null();
    context.set_bool(true);
    context.set_number(0);
    context.parse_array_start();
    context.parse_array_stop(0);
    context.parse_object_start();
}

}  // namespace

void exercise(Bytes bytes) {
    const uint8_t entry = take_byte(&bytes) % 8;
    const std::string text(bytes.data, bytes.data + bytes.size);
    try {
        switch (entry) {
        case 0: reformat(text, false); break;
        case 1: reformat(text, true); break;
        case 2: reformat_through_streams(text); break;
        case 3: length_of_first_value(text.data(), text.size()); break;
        case 4: is_json(text); break;
        case 5: {
            const std::string left = take_string(&bytes);
            are_same_json(left, take_string(&bytes));
            break;
        }
        case 6: use_values(bytes); break;
        default: use_denying_context();
        }
    } catch (const std::runtime_error&) {
        return;  // That is how picojson refuses a wrong type or a number that is not finite.
    }
}
