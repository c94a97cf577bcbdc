#include "worker/hand_written.h"

#include <map>

#include "model/numbers.h"
#include "target.h"
#include "worker/containment.h"
#include "worker/stand_ins.h"

namespace assay {
namespace {

struct RunningTest {
    const Function* function = nullptr;
    void* const* arguments = nullptr;
    bool is_observed = false;
    Value outputs;
    std::map<std::string, std::size_t> counts;
};

RunningTest running_test;

void record_output(const char* name, const auto& make_value) {
    if (!running_test.is_observed) return;
    if (running_test.outputs.items.size() == most_recorded_outputs)
        leave(Ending::TooLarge, "records too many outputs", nullptr);
    const Allocating own(Allocator::Worker);
    const std::size_t count = ++running_test.counts[name];
    running_test.outputs.add(name + (count > 1 ? "#" + std::to_string(count) : ""), make_value());
}

}  // namespace

void begin_hand_written(const Function& test, void* const* arguments, bool is_observed) {
    running_test = {&test, arguments, is_observed, Value::record()};
}

const Value& hand_written_outputs() {
    return running_test.outputs;
}

extern "C" {

void* assay_fetch(const char* name) {
    for (std::size_t index = 0;
         running_test.function != nullptr && index < running_test.function->parameters.size(); ++index) {
        if (running_test.function->parameters[index].name == name) return running_test.arguments[index];
    }
    leave(Ending::Unfit, "fetches, outside the body of its test, ", nullptr, name);
}

void assay_output_bool(const char* name, int value) {
    record_output(name, [&] { return Value::of_bool(value != 0); });
}
void assay_output_signed(const char* name, long value) {
    record_output(name, [&] { return Value::of_integer(value); });
}
void assay_output_unsigned(const char* name, unsigned long value) {
    record_output(name, [&] { return Value::of_integer(value); });
}

void assay_output_real(const char* name, double value) {
    record_output(name, [&] {
        return stored_number({.kind = TypeKind::Real, .size = sizeof value}, Value::of_real(value));
    });
}

void assay_output_text(const char* name, const char* text, unsigned long size) {
    record_output(name, [&] { return text != nullptr ? Value::of_text({text, size}) : Value{}; });
}

// A source that also has the rows run as GoogleTest tests calls this as it is loaded.
void assay_list_rows(const char* /*folder*/, assay_row_visitor* /*visit*/) {}

const char* assay_check_row(const char* /*folder*/, const char* /*test*/, unsigned long /*row*/) {
    return "rows cannot be run from within a row";
}

}  // extern "C"

}  // namespace assay
