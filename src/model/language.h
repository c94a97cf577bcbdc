#pragma once

#include <cstdint>

namespace assay {

enum class Language : std::uint8_t { C, Cpp };

}  // namespace assay
