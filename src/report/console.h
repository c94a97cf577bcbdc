#pragma once

#include <chrono>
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
void print_warning(const Diagnostic& diagnostic);

/// A line on the terminal that the next one, or any other output, overwrites. Nothing if there is no
/// terminal.
void show_status(std::string_view line);

/// The progress of a long job: a status on a terminal, and a line now and then in a log.
class Progress {
public:
    enum class Where : std::uint8_t { Terminal, AlsoLog };

    explicit Progress(Where where) : where_(where) {}
    bool is_due() const { return std::chrono::steady_clock::now() >= next_; }
    void show(const std::string& line);

private:
    Where where_;
    std::chrono::steady_clock::time_point next_;
};

}  // namespace assay
