#pragma once

#include <vector>

#include "search/number_theory.h"

namespace assay {

/// An equation of the second degree in x and y, with zero on the other side. Each coefficient is named for
/// what it multiplies.
struct Conic {
    struct Point {
        Integer x = 0;
        Integer y = 0;
    };

    Integer xx = 0;
    Integer xy = 0;
    Integer yy = 0;
    Integer x = 0;
    Integer y = 0;
    Integer constant = 0;

    Integer at(Point point) const;

    /// Whole solutions. A plain product is factored; otherwise x is tried near zero and near `other_centre`.
    /// Adds the steps that it took to `cost`.
    std::vector<Point> roots(Integer other_centre, std::uint64_t& cost) const;
};

}  // namespace assay
