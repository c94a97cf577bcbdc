#pragma once

#include <cstdint>
#include <string_view>

#include "program/source.h"

// What becomes of a call that leaves the user's sources.
namespace assay {

enum class Treatment : std::uint8_t {
    Allowed,      ///< It is pure, or belongs to a library that the user links.
    Intercepted,  ///< The worker stands in for it: allocation, `exit` and the like.
    Stubbed,  ///< It could reach or depend on the outside world, or nothing defines it. A row answers for it.
    Blocked,  ///< No stub can stand in for it. Calling it ends the test.
    Supplied,  ///< A variable that nothing defines. It starts as zeros.
    Unresolved,
};

/// Unresolved for anything that is not in the C library.
Treatment treatment_in_c_library(const External& external);

/// The comparisons of strings and memory that the worker listens to during a search.
constexpr std::string_view observed_comparisons =
    "strcmp strncmp strcasecmp strncasecmp memcmp strstr strcasestr strchr strrchr memchr strpbrk strspn "
    "strcspn";

/// What the worker stands in for. A compiler can call these where the source does not.
constexpr std::string_view intercepted =
    "malloc calloc realloc reallocarray free aligned_alloc posix_memalign strdup strndup getline getdelim "
    "__getdelim "
    "asprintf vasprintf exit _exit _Exit quick_exit abort __assert_fail __cxa_atexit __cxa_thread_atexit "
    "_ZNSt8ios_base15sync_with_stdioEb";

/// A row can make these fail.
constexpr std::string_view fallible_allocations = "malloc calloc realloc strdup";

constexpr std::string_view standard_input_readers =
    "stdin getchar getchar_unlocked scanf __isoc99_scanf __isoc23_scanf _ZSt3cin";

bool is_in_c_library(const std::string& symbol);

/// What the libraries and objects in the user's flags come to.
struct Libraries {
    Strings missing;    ///< The symbols asked for that they do not define.
    std::string stamp;  ///< Changes when the content of any that is linked in does.
};

Result<Libraries> survey_libraries(const Source& source, const Strings& symbols);

}  // namespace assay
