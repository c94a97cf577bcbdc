#include "model/pass_rate.h"

#include <cmath>

namespace assay {
namespace {

double chance_of_at_least(unsigned count, unsigned runs, double rate) {
    double log_of_ways = 0;
    double sum = 0;
    for (unsigned hits = runs; hits >= count; --hits) {
        sum += std::exp(log_of_ways + (hits * std::log(rate)) + ((runs - hits) * std::log1p(-rate)));
        log_of_ways += std::log(static_cast<double>(hits) / (runs - hits + 1));
    }
    return sum;
}

/// The least rate at which so many hits would not be a surprise.
double lower_bound(unsigned count, unsigned runs) {
    constexpr double each_tail = 0.025;
    Interval rates;
    for (int halving = 0; halving < 24 && count != 0; ++halving) {
        const double middle = (rates.low + rates.high) / 2;
        (chance_of_at_least(count, runs, middle) < each_tail ? rates.low : rates.high) = middle;
    }
    return rates.low;
}

}  // namespace

Interval pass_rate_interval(unsigned passes, unsigned runs) {
    return {lower_bound(passes, runs), 1 - lower_bound(runs - passes, runs)};
}

}  // namespace assay
