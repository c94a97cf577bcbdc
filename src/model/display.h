#pragma once

#include <string>
#include <string_view>

#include "model/comparison.h"
#include "model/value.h"
#include "support/text.h"

// Stored values as people read them.
namespace assay {

std::string display(const Value& value);

/// `f(a = 1, s = "x") with counter = 2`
std::string display_call(std::string_view function, const Value& inputs);

/// One line for each output: `returned 29`.
Strings display_outputs(const Value& outputs);

/// One line for each difference: `returned 29, expected 28`. `old_word` stands in place of "expected".
Strings display_differences(const Value& expected, const Value& actual,
                            std::string_view old_word = "expected");

}  // namespace assay
