#include "arryst.hpp"

int ArrayStatistics::Reset(const double* array, int count) {
    minimum_ = maximum_ = mean_ = 0;
    minimum_at_ = maximum_at_ = -1;
    status_ = array != nullptr && count > 0 ? 1 : 0;
    if (status_ == 0) return status_;

// With -DENABLEBUGS the search starts from zero, as if every array had numbers of both signs.
#ifndef ENABLEBUGS
    minimum_ = maximum_ = array[0];
    minimum_at_ = maximum_at_ = 0;
#endif
    for (int index = 0; index < count; ++index) {
        if (array[index] < minimum_) {
            minimum_ = array[index];
            minimum_at_ = index;
        }
        if (array[index] > maximum_) {
            maximum_ = array[index];
            maximum_at_ = index;
        }
        mean_ += array[index] / count;
    }
    return status_;
}
