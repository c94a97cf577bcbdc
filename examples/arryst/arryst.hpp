// The least, the greatest and the mean of an array of numbers.
#ifndef ARRYST_HPP
#define ARRYST_HPP

class ArrayStatistics {
public:
    ArrayStatistics(const double* array, int count) { Reset(array, count); }

    // Returns the new status: 1 if there are statistics, 0 if the array is null or empty.
    int Reset(const double* array, int count);

    double Minimum() const { return minimum_; }
    double Maximum() const { return maximum_; }
    double Mean() const { return mean_; }
    int MinOccurredAt() const { return minimum_at_; }
    int MaxOccurredAt() const { return maximum_at_; }
    int Status() const { return status_; }

private:
    double minimum_;
    double maximum_;
    double mean_;
    int minimum_at_;
    int maximum_at_;
    int status_;
};

#endif
