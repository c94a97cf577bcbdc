#include "report/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <tuple>

#include "support/descriptor.h"

namespace assay {
namespace {

bool is_status_shown = false;

void clear_status() {
    if (std::exchange(is_status_shown, false)) write_all(STDERR_FILENO, "\r\x1b[K");
}

}  // namespace

std::string toned(Tone tone, std::string_view text) {
    static const char* const refusal = std::getenv("NO_COLOR");
    static const bool is_coloured = isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0');
    constexpr std::array<std::string_view, 5> codes = {"32", "1;31", "33", "2", "1"};
    return is_coloured ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text)
                       : std::string(text);
}

void print_line(std::string_view line) {
    clear_status();
    std::ignore = std::fwrite(line.data(), 1, line.size(), stdout);
    std::ignore = std::fputc('\n', stdout);
}

void print_error(const Diagnostic& diagnostic) {
    clear_status();
    std::ignore = std::fflush(stdout);
    write_all(STDERR_FILENO, to_text(diagnostic));
}

void print_warning(const Diagnostic& diagnostic) {
    clear_status();
    write_all(STDERR_FILENO, to_text(diagnostic, "warning"));
}

void Progress::show(const std::string& line) {
    const bool is_terminal = isatty(STDERR_FILENO) != 0;
    is_terminal || where_ == Where::Terminal ? show_status(line)
                                             : void(write_all(STDERR_FILENO, line + "\n"));
    next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(is_terminal ? 100 : 5000);
}

void show_status(std::string_view line) {
    winsize window{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
    const std::size_t width = window.ws_col != 0 ? window.ws_col : 80;
    write_all(STDERR_FILENO, fmt::format("\r{}\x1b[K", line.substr(0, width - 1)));
    is_status_shown = true;
}

}  // namespace assay
