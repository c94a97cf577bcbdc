#pragma once

#include <string>
#include <string_view>

namespace assay {

/// What the current call has printed.
struct Printed {
    std::string output;
    std::string errors;
};

Printed& printed();

/// Makes `stdout` and `stderr` write to `printed()`.
void capture_streams();

/// Undoes what a call has done to the streams of C++, and gives `std::cin` this to read.
void reset_cpp_streams(const std::string& input);

/// Ends the call if it prints more than can be kept: cut output must never pass.
void print_to(std::string& stream, std::string_view text);

}  // namespace assay
