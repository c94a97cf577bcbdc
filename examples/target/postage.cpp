#include "postage.hpp"

#include <stdexcept>

int postage(const std::string& country, int grams, bool is_express) {
    if (grams <= 0 || grams > 31500) throw std::out_of_range("no parcel has that weight");
    int cents = grams <= 2000 ? 450 : 450 + ((grams - 2000) / 1000 * 90);
    if (country != "NO") cents *= 3;
    return is_express ? cents + 1200 : cents;
}
