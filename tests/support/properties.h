#pragma once

#include <rapidcheck.h>

#include "project.h"

/// Checks a property on seeded cases.
inline void check(int cases, const std::function<void()>& property) {
    rc::detail::TestParams parameters;
    parameters.seed = 1;
    parameters.maxSuccess = cases;
    parameters.disableShrinking = true;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

template <class Item>
Item any() {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Item>());
}

inline int below(int bound) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, bound));
}

inline std::string one_of(const std::vector<std::string>& words) {
    return *rc::gen::elementOf(words);
}
