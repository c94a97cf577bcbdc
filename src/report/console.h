#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/diagnostic.h"

namespace assay {

enum class Tone : std::uint8_t { Good, Bad, Caution, Quiet, Strong };

/// Coloured, if standard output is a terminal and NO_COLOR is not set.
std::string toned(Tone tone, std::string_view text);

void print_line(std::string_view line);
void print_error(const Diagnostic& diagnostic);

/// A line on the terminal that the next one, or any other output, overwrites. Nothing if there is no
/// terminal.
void show_status(std::string_view line);

}  // namespace assay
