#include "search/conic.h"

#include <algorithm>
#include <cmath>

namespace assay {
namespace {

bool has_at_most_bits(Integer number, unsigned bits) {
    return magnitude_of(number) < Integer{1} << bits;
}

Conic in_lowest_terms(Conic conic) {
    const auto terms = {&conic.xx, &conic.xy, &conic.yy, &conic.x, &conic.y, &conic.constant};
    Integer divisor = 0;
    for (const Integer* term : terms) divisor = common_divisor(divisor, *term);
    for (Integer* term : terms) *term /= std::max<Integer>(divisor, 1);
    return conic;
}

/// Multiplied by `xy`, the equation says that two factors, one in x and one in y, have a known product.
std::vector<Conic::Point> roots_by_factoring(const Conic& conic, std::uint64_t& cost) {
    const Integer product = (conic.x * conic.y) - (conic.xy * conic.constant);
    std::vector<Conic::Point> roots;
    if (!has_at_most_bits(product, 64)) return roots;
    for (const std::uint64_t divisor : divisors_of(static_cast<std::uint64_t>(magnitude_of(product)), cost)) {
        for (const Integer factor : {Integer{divisor}, -Integer{divisor}}) {
            const Conic::Point scaled{factor - conic.y, (product / factor) - conic.x};
            if (scaled.x % conic.xy == 0 && scaled.y % conic.xy == 0)
                roots.push_back({scaled.x / conic.xy, scaled.y / conic.xy});
        }
    }
    return roots;
}

void add_roots_at(const Conic& conic, Integer x, std::vector<Conic::Point>& roots) {
    const Integer linear = (conic.xy * x) + conic.y;
    const Integer constant = conic.at({x, 0});
    if (conic.yy == 0) {
        if (linear != 0 && constant % linear == 0) roots.push_back({x, -constant / linear});
        return;
    }
    const Integer discriminant = (linear * linear) - (4 * conic.yy * constant);
    if (discriminant < 0) return;
    const Integer root = std::llround(std::sqrt(static_cast<long double>(discriminant)));
    if (root * root != discriminant) return;
    for (const Integer scaled : {root - linear, -root - linear}) {
        if (scaled % (2 * conic.yy) == 0) roots.push_back({x, scaled / (2 * conic.yy)});
    }
}

}  // namespace

Integer Conic::at(Point point) const {
    return (((xx * point.x) + (xy * point.y) + x) * point.x) + (((yy * point.y) + y) * point.y) + constant;
}

std::vector<Conic::Point> Conic::roots(Integer other_centre, std::uint64_t& cost) const {
    constexpr int reach = 8192;
    constexpr std::size_t most_roots = 256;
    const Conic conic = in_lowest_terms(*this);
    // Within these bounds nothing below overflows.
    if (!has_at_most_bits(conic.xx, 20) || !has_at_most_bits(conic.xy, 20) ||
        !has_at_most_bits(conic.yy, 20) || !has_at_most_bits(conic.x, 56) || !has_at_most_bits(conic.y, 56))
        return {};
    if (conic.xx == 0 && conic.yy == 0 && conic.xy != 0) return roots_by_factoring(conic, cost);

    std::vector<Integer> centres = {0};
    if (magnitude_of(other_centre) > reach && has_at_most_bits(other_centre, 33))
        centres.push_back(other_centre);
    std::vector<Point> roots;
    for (const Integer centre : centres) {
        for (int distance = 0; distance < reach && roots.size() < most_roots; ++distance) {
            add_roots_at(conic, centre + distance, roots);
            add_roots_at(conic, centre - distance - 1, roots);
            cost += 4;
        }
    }
    return roots;
}

}  // namespace assay
