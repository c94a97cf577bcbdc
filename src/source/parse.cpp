#include "source/parse.h"

#include <array>

#include "source/syntax.h"

namespace assay {
namespace {

/// Whether old C is acceptable is for the user's compiler to say.
constexpr std::string_view lenient =
    "-undef -nostdinc -w -ferror-limit=0 -fno-spell-checking -fbracket-depth=1024 -Wno-implicit-int "
    "-Wno-implicit-function-declaration -Wno-int-conversion -Wno-incompatible-function-pointer-types "
    "-Wno-return-type -Wno-register -Wno-invalid-constexpr";

/// What glibc's headers say to GCC, in words that Clang knows.
constexpr std::string_view gcc_dialect =
    "-D__malloc__(...)=__malloc__ -D_Float32=float -D_Float64=double -D_Float32x=double "
    "-D_Float128=__float128 -D__builtin_va_arg_pack()=0 -D__builtin_va_arg_pack_len()=0";

/// libstdc++ counts with a builtin of GCC's. Each use gives way to a macro no longer than it, so offsets
/// hold.
constexpr std::array<std::array<std::string_view, 3>, 2> integer_packs = {
    {{"integer_sequence<_Tp, __integer_pack(_Num)...>", "__assay_sequence",
      "__make_integer_seq<integer_sequence, _Tp, _Num>"},
     {"using __type = _Index_tuple<__integer_pack(_Num)...>", "__assay_indexes",
      "template <class _Up, _Up... _Is> using __list = _Index_tuple<_Is...>; using __type = "
      "__make_integer_seq<__list, size_t, _Num>"}}};

bool affects_meaning(std::string_view flag) {
    return flag.starts_with("-std=") || flag.starts_with("-fpack-struct") ||
           is_among(flag,
                    "-ansi -fshort-enums -fshort-wchar -funsigned-char -fsigned-char -fno-signed-char "
                    "-fno-unsigned-char -fms-extensions -mms-bitfields -fgnu89-inline");
}

}  // namespace

Parse::Parse(std::string_view text, const Strings& language, bool is_from_clang, Language dialect)
    : dialect_(dialect), index_(clang().createIndex(0, 0)) {
    Strings flags = {dialect == Language::C ? "-xc" : "-xc++"};
    for (const std::string_view flag : split(lenient, ' ')) flags.emplace_back(flag);
    if (!is_from_clang) {
        for (const std::string_view flag : split(gcc_dialect, ' ')) flags.emplace_back(flag);
        flags.emplace_back("-D_Float64x=long double");
        // For C++, glibc declares these types itself.
        if (dialect == Language::Cpp)
            std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-D_Float"); });
    }
    std::string readable(text);
    for (const auto& [use, macro, meaning] : integer_packs) {
        const std::size_t at = dialect == Language::Cpp ? readable.find(use) : std::string::npos;
        if (at == std::string::npos) continue;
        readable.replace(at, use.size(), std::string(macro).append(use.size() - macro.size(), ' '));
        flags.push_back("-D" + std::string(macro) + "=" + std::string(meaning));
    }
    std::ranges::copy_if(language, std::back_inserter(flags), affects_meaning);
    std::vector<const char*> arguments;
    for (const std::string& flag : flags) arguments.push_back(flag.c_str());
    CXUnsavedFile file{"preprocessed.c", readable.data(), readable.size()};
    clang().parseTranslationUnit2(index_, file.Filename, arguments.data(), static_cast<int>(arguments.size()),
                                  &file, 1, CXTranslationUnit_KeepGoing, &unit_);
}

Parse::~Parse() {
    clang().disposeTranslationUnit(unit_);
    clang().disposeIndex(index_);
}

std::vector<ParseError> Parse::errors() const {
    std::vector<ParseError> errors;
    for (unsigned index = 0; index < clang().getNumDiagnostics(unit_); ++index) {
        CXDiagnostic diagnostic = clang().getDiagnostic(unit_, index);
        if (clang().getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            const CXSourceLocation location = clang().getDiagnosticLocation(diagnostic);
            errors.push_back({offset_of(location), clang().Location_isInSystemHeader(location) != 0,
                              take(clang().getDiagnosticSpelling(diagnostic))});
        }
        clang().disposeDiagnostic(diagnostic);
    }
    return errors;
}

}  // namespace assay
