#include "program/outside.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <gnu/lib-names.h>

#include "build/cache.h"
#include "support/hash.h"

namespace assay {
namespace {

/// Their results depend on their arguments alone. Each stream is one of the standard ones, or in memory.
constexpr std::string_view pure =
    "memcpy memmove memset memcmp memchr memrchr rawmemchr memmem mempcpy memccpy bcopy bzero bcmp "
    "explicit_bzero "
    "strlen strnlen strcpy strncpy stpcpy stpncpy strcat strncat strlcpy strlcat strcmp strncmp strcasecmp "
    "strncasecmp strcoll strxfrm strverscmp strchr strrchr strchrnul index rindex strstr strcasestr strpbrk "
    "strspn "
    "strcspn strtok strtok_r strsep strerror strerror_r basename __xpg_basename dirname fnmatch swab "
    "atoi atol atoll atof strtol strtoul strtoll strtoull strtod strtof strtold strtoimax strtoumax "
    "abs labs llabs imaxabs div ldiv lldiv imaxdiv ffs ffsl ffsll qsort qsort_r bsearch lfind rand_r "
    "isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
    "isxdigit "
    "tolower toupper toascii __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __ctype_get_mb_cur_max "
    "wcslen wcsnlen wcscpy wcsncpy wcscat wcsncat wcscmp wcsncmp wcschr wcsrchr wcsstr wcsspn wcscspn wcstol "
    "wcstoul "
    "wmemcpy wmemmove wmemset wmemcmp wmemchr iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower "
    "iswprint iswpunct iswspace iswupper iswxdigit towlower towupper wcwidth btowc wctob mblen mbtowc wctomb "
    "mbrlen mbrtowc wcrtomb mbsinit mbstowcs wcstombs localeconv nl_langinfo gettext dgettext dcgettext "
    "sprintf snprintf vsprintf vsnprintf sscanf vsscanf printf vprintf fprintf vfprintf puts fputs putchar "
    "putc "
    "fputc fwrite fflush perror ferror flockfile funlockfile fputs_unlocked fputc_unlocked putc_unlocked "
    "putchar_unlocked fwrite_unlocked __errno_location "
    "htonl htons ntohl ntohs inet_pton inet_ntop inet_addr inet_aton inet_ntoa difftime "
    "setjmp _setjmp longjmp _longjmp __sigsetjmp siglongjmp pthread_mutex_init pthread_mutex_destroy "
    "pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock "
    "frexp frexpf frexpl ldexp ldexpf ldexpl modf modff modfl scalbn scalbnf scalbnl copysign copysignf "
    "copysignl "
    "isnan isnanf isnanl isinf isinff isinfl finite __isnan __isnanf __isinf __isinff __finite __signbit "
    "fread fgetc getc getchar fgets ungetc fscanf scanf vfscanf feof clearerr fseek fseeko ftell ftello "
    "rewind fgetpos fsetpos "
    "getc_unlocked fgetc_unlocked getchar_unlocked fread_unlocked fgets_unlocked feof_unlocked "
    "ferror_unlocked fflush_unlocked __uflow __overflow "
    "getopt getopt_long getopt_long_only strtoq pthread_self pthread_equal pthread_once alloca";

/// glibc links these in statically, so no shared library has them.
constexpr std::string_view linked_statically = "atexit at_quick_exit pthread_atfork alloca";

bool library_defines(const char* library, const std::string& symbol) {
    void* handle = dlopen(library, RTLD_LAZY);
    return handle != nullptr && dlsym(handle, symbol.c_str()) != nullptr;
}

}  // namespace

bool is_in_c_library(const std::string& symbol) {
    return library_defines(LIBM_SO, symbol) || is_among(symbol, linked_statically);
}

Treatment treatment_in_c_library(const External& external) {
    if (is_among(external.symbol, intercepted)) return Treatment::Intercepted;
    if (external.symbol.starts_with("assay_")) return Treatment::Allowed;
    if (external.symbol.starts_with("_Z") && library_defines("libstdc++.so.6", external.symbol))
        return external.is_function ? Treatment::Stubbed : Treatment::Allowed;
    if (!is_in_c_library(external.symbol)) return Treatment::Unresolved;
    const bool is_mathematics = !library_defines(LIBC_SO, external.symbol) &&
                                !is_among(external.symbol, linked_statically) &&
                                !external.symbol.starts_with("fe");
    return !external.is_function || is_mathematics || is_among(external.name, pure) ? Treatment::Allowed
                                                                                    : Treatment::Stubbed;
}

Result<Libraries> survey_libraries(const Source& source, const Strings& symbols) {
    Libraries libraries{.missing = symbols};
    if (are_system_libraries(source.flags.linking)) return libraries;

    // Only the linker knows which files the flags stand for. It lists them, and where each symbol is defined.
    const fs::path output = temporary_beside(TRY(state_folder()) / "cache" / "link");
    Strings arguments = {"-shared", "-o", output, "-Wl,--trace,-Bsymbolic"};
    for (const std::string& symbol : symbols) arguments.push_back(fmt::format("-Wl,-u,{0},-y,{0}", symbol));
    append(arguments, source.flags.linking);
    const Finished linked = TRY(source.compiler->invoke(arguments, {"LC_ALL=C"}));
    std::error_code error;
    fs::remove(output, error);
    if (!linked.status.is_clean()) {
        return std::unexpected(
            Diagnostic{.message = "the libraries for " + shown_path(source.file.path) + " do not link",
                       .detail = linked.errors,
                       .cause = Cause::Build});
    }
    const std::string trace = linked.output + linked.errors;
    std::erase_if(libraries.missing, [&](const std::string& symbol) {
        return trace.contains("definition of " + symbol + "\n");
    });
    Strings inputs = source.flags.linking;
    for (const std::string_view line : split(linked.output, '\n')) {
        const std::size_t member = line.find(".a(");
        inputs.emplace_back(member == std::string::npos ? line : line.substr(0, member + 2));
    }
    for (const std::string& input : inputs) {
        // A shared library is read anew each time that it is loaded.
        if (!input.contains(".so"))
            libraries.stamp = digest({libraries.stamp, read_file(input).value_or("")});
    }
    return libraries;
}

}  // namespace assay
