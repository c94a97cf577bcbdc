#include "model/comparison.h"

#include <algorithm>
#include <cmath>

#include "model/json.h"
#include "support/hash.h"

namespace assay {
namespace {

int sign_of(Integer number) {
    return static_cast<int>(number > 0) - static_cast<int>(number < 0);
}

bool is_marked(const Value& value) {
    return !value.names.empty() && value.names.front().starts_with('$');
}

/// Whether two values can be compared part by part.
bool have_same_parts(const Value& left, const Value& right) {
    if (left.kind != right.kind || is_marked(left) || is_marked(right)) return false;
    return left.is(ValueKind::Record) ||
           (left.is(ValueKind::List) && left.items.size() == right.items.size());
}

std::optional<long double> number_in(const Value& value) {
    if (value.is(ValueKind::Real)) return value.real;
    if (value.is(ValueKind::Integer) || value.is(ValueKind::Bool))
        return static_cast<long double>(value.integer);
    return std::nullopt;
}

bool entries_match(const Value& expected, const Value& actual) {
    for (std::size_t index = 0; index < expected.items.size(); ++index) {
        const Value* other = actual.find(expected.names[index]);
        const Value& item = expected.items[index];
        if (other != nullptr ? !matches(item, *other) : item.find(mark::any) == nullptr) return false;
    }
    return std::ranges::all_of(actual.names,
                               [&](const std::string& name) { return expected.find(name) != nullptr; });
}

void collect(const Value* expected, const Value* actual, const std::string& path,
             std::vector<Difference>& found) {
    if (expected != nullptr && expected->find(mark::any) != nullptr) return;
    if (expected != nullptr && actual != nullptr && matches(*expected, *actual)) return;
    if (expected == nullptr || actual == nullptr || !have_same_parts(*expected, *actual)) {
        Difference& difference = found.emplace_back(Difference{.path = path});
        if (expected != nullptr) difference.expected = *expected;
        if (actual != nullptr) difference.actual = *actual;
        return;
    }
    const std::string prefix = path.empty() ? "" : path + ".";
    for (std::size_t index = 0; index < expected->items.size(); ++index) {
        if (expected->is(ValueKind::List)) {
            collect(&expected->items[index], &actual->items[index], path + "[" + std::to_string(index) + "]",
                    found);
        } else {
            const std::string& name = expected->names[index];
            collect(&expected->items[index], actual->find(name), prefix + name, found);
        }
    }
    for (const std::string& name : actual->names) {
        if (expected->find(name) == nullptr) collect(nullptr, actual->find(name), prefix + name, found);
    }
}

const Value* counterpart(const Value& first, std::size_t index, const Value& second) {
    return first.is(ValueKind::List) ? &second.items[index] : second.find(first.names[index]);
}

}  // namespace

bool matches(const Value& expected, const Value& actual) {
    if (expected.find(mark::any) != nullptr) return true;
    if (const Value* sign = expected.find(mark::sign); sign != nullptr && actual.is(ValueKind::Integer)) {
        return sign->integer == sign_of(actual.integer);
    }
    if (const Value* sum = expected.find(mark::digest);
        sum != nullptr && actual.find(mark::digest) == nullptr)
        return sum->bytes == digest_value(actual).items.front().bytes;
    if (const Value* near = expected.find(mark::near);
        near != nullptr && expected.find(mark::within) != nullptr && number_in(actual))
        return std::abs(number_in(*near).value_or(NAN) - *number_in(actual)) <=
               number_in(*expected.find(mark::within)).value_or(0);
    // A long double holds every 64-bit integer and every double exactly. NaN is stored as text.
    if (const auto left = number_in(expected), right = number_in(actual); left && right) {
        return *left == *right && std::signbit(*left) == std::signbit(*right);
    }
    if (expected.kind != actual.kind) return false;
    if (expected.is(ValueKind::Record)) return entries_match(expected, actual);
    return expected.bytes == actual.bytes && expected.padding == actual.padding &&
           std::ranges::equal(expected.items, actual.items, matches);
}

std::vector<Difference> differences(const Value& expected, const Value& actual) {
    std::vector<Difference> found;
    collect(&expected, &actual, "", found);
    return found;
}

Value without_varying_parts(const Value& first, const Value& second) {
    if (matches(first, second)) return first;
    if (!have_same_parts(first, second)) return Value::marked(mark::any);
    Value common = first;
    for (std::size_t index = 0; index < first.items.size(); ++index) {
        const Value* other = counterpart(first, index, second);
        common.items[index] =
            other != nullptr ? without_varying_parts(first.items[index], *other) : Value::marked(mark::any);
    }
    for (const std::string& name : second.names) {
        if (first.find(name) == nullptr) common.add(name, Value::marked(mark::any));
    }
    return common;
}

Value without_varying_magnitudes(const Value& first, const Value& second) {
    if (first.is(ValueKind::Integer) && second.is(ValueKind::Integer) && first.integer != second.integer &&
        sign_of(first.integer) == sign_of(second.integer)) {
        return Value::marked(mark::sign, Value::of_integer(sign_of(first.integer)));
    }
    Value common = first;
    for (std::size_t index = 0; have_same_parts(first, second) && index < first.items.size(); ++index) {
        if (const Value* other = counterpart(first, index, second)) {
            common.items[index] = without_varying_magnitudes(first.items[index], *other);
        }
    }
    return common;
}

Value with_marks_of(const Value& old, const Value& fresh) {
    if (matches(old, fresh)) return old;
    Value marked = fresh;
    for (std::size_t index = 0; have_same_parts(old, fresh) && index < fresh.items.size(); ++index) {
        if (const Value* other = counterpart(fresh, index, old))
            marked.items[index] = with_marks_of(*other, fresh.items[index]);
    }
    return marked;
}

std::size_t unchecked_parts(const Value& value) {
    std::size_t count = value.find(mark::any) != nullptr ? 1 : 0;
    for (const Value& item : value.items) count += unchecked_parts(item);
    return count;
}

bool has_checked_part(const Value& value) {
    if (value.find(mark::any) != nullptr) return false;
    return value.items.empty() || std::ranges::any_of(value.items, has_checked_part);
}

Value digest_value(const Value& value) {
    return Value::marked(mark::digest, Value::of_text(digest({to_json(value)})));
}

Value abridged(Value value, std::size_t longest) {
    if (to_json(value).size() <= longest) return value;
    if (!value.is(ValueKind::Record) && unchecked_parts(value) == 0) return digest_value(value);
    for (Value& item : value.items) item = abridged(std::move(item), longest);
    return value;
}

Value changes_between(const Value& before, Value after) {
    if (!after.is(ValueKind::Record) || !have_same_parts(before, after)) return after;
    Value changes = Value::record();
    for (std::size_t index = 0; index < after.items.size(); ++index) {
        const Value* old = before.find(after.names[index]);
        if (old == nullptr) {
            changes.add(after.names[index], std::move(after.items[index]));
        } else if (!matches(*old, after.items[index])) {
            changes.add(after.names[index], changes_between(*old, std::move(after.items[index])));
        }
    }
    return changes;
}

}  // namespace assay
