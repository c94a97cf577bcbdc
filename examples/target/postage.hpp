#pragma once

#include <string>

/// In cents. Throws for a parcel that cannot be sent.
int postage(const std::string& country, int grams, bool is_express);
