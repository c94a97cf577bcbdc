#include "worker/streams.h"

#include <stdio_ext.h>

#include <cstdio>
#include <ext/stdio_sync_filebuf.h>
#include <iostream>
#include <sstream>
#include <tuple>

#include "worker/containment.h"
#include "worker/stand_ins.h"
#include "worker/trace.h"

namespace assay {
namespace {

FILE* stream_into(std::string& text) {
    const auto write = [](void* cookie, const char* bytes, std::size_t size) {
        print_to(*static_cast<std::string*>(cookie), {bytes, size});
        return static_cast<ssize_t>(size);
    };
    FILE* stream = fopencookie(&text, "w", {.write = write});
    std::ignore = std::setvbuf(stream, nullptr, _IONBF, 0);
    __fsetlocking(stream, FSETLOCKING_BYCALLER);
    return stream;
}

}  // namespace

Printed& printed() {
    static Printed streams;
    return streams;
}

void capture_streams() {
    stdout = stream_into(printed().output);
    stderr = stream_into(printed().errors);
}

void reset_cpp_streams(const std::string& input) {
    static __gnu_cxx::stdio_sync_filebuf<char> output(stdout);
    static __gnu_cxx::stdio_sync_filebuf<char> errors(stderr);
    static std::stringbuf given;
    given.str(input);
    const auto reset = [](std::ios& stream, std::streambuf* buffer) {
        stream.exceptions(std::ios::goodbit);
        stream.rdbuf(buffer);
        stream.flags(std::ios::dec | std::ios::skipws);
        stream.width(0);
        stream.precision(6);
        stream.fill(' ');
    };
    reset(std::cin, &given);
    reset(std::cout, &output);
    reset(std::cerr, &errors);
    reset(std::clog, &errors);
}

void print_to(std::string& stream, std::string_view text) {
    constexpr std::size_t most_printed = std::size_t{1} << 20;
    constexpr std::size_t steps_per_write = 20;
    if (text.size() > most_printed - stream.size())
        leave(Ending::TooLarge, "prints more than 1 MiB", nullptr);
    const Allocating own(Allocator::Worker);
    stream += text;
    current_trace.steps += steps_per_write;
}

}  // namespace assay
