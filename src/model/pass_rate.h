#pragma once

namespace assay {

struct Interval {
    double low = 0;
    double high = 1;
};

/// Where the true chance of passing lies, with 95% confidence. It is Clopper and Pearson's exact interval.
Interval pass_rate_interval(unsigned passes, unsigned runs);

}  // namespace assay
