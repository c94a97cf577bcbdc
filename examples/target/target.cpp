// assay cc c++ target.cpp postage.cpp -o target
// assay cocotestengine -e target -t prices --discover
#include "assay_test.h"
#include "postage.hpp"

ASSAY_TEST(prices) {
    ASSAY_FETCH(std::string, country);
    ASSAY_FETCH(int, grams);
    ASSAY_FETCH(bool, is_express);
    const int cents = postage(country, grams, is_express);
    ASSAY_RECORD(cents);
}
