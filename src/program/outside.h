#pragma once

#include <cstdint>
#include <string_view>

#include "program/source.h"

// What becomes of a call that leaves the user's sources.
namespace assay {

enum class Treatment : std::uint8_t {
    Allowed,      ///< It is pure, or belongs to a library that the user links.
    Intercepted,  ///< The worker stands in for it: allocation, `exit` and the like.
    Blocked,      ///< It could reach or depend on the outside world. Calling it ends the test.
    Unresolved,
};

/// Unresolved for anything that is not in the C library.
Treatment treatment_in_c_library(const External& external);

/// The comparisons of strings and memory that the worker listens to during a search.
constexpr std::string_view observed_comparisons =
    "strcmp strncmp strcasecmp strncasecmp memcmp strstr strcasestr strchr strrchr memchr strpbrk strspn "
    "strcspn";

bool is_in_c_library(const std::string& symbol);

/// What the libraries and objects in the user's flags come to.
struct Libraries {
    Strings missing;    ///< The symbols asked for that they do not define.
    std::string stamp;  ///< Changes when the content of any that is linked in does.
};

Result<Libraries> survey_libraries(const Source& source, const Strings& symbols);

}  // namespace assay
