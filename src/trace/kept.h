#pragma once

#include <map>

#include "model/language.h"
#include "support/files.h"

// What `assay cc` leaves in a section of all that it builds, so that the very same code can be built again
// for a worker. The linker joins the records of the objects. Each has a mark of 8 bytes that gives its kind
// and version, the size of its packed form in 8 more, and that form, filled with zeros to a multiple of 8.
namespace assay {

constexpr std::string_view kept_section = ".assay";

struct KeptSource {
    std::string path;    ///< Absolute.
    std::string folder;  ///< Where it was compiled. The paths in its text start there.
    Strings compiler;
    Strings flags;
    Language language = Language::C;
    Strings tests;  ///< The hand-written ones that it defines.
    std::size_t text_size = 0;
    std::string compressed_text;

    void set_text(std::string_view preprocessed);
    Result<std::string> text() const;
    void serialize(auto& archive) {
        archive(path, folder, compiler, flags, language, tests, text_size, compressed_text);
    }
};

struct KeptLink {
    Strings flags;                               ///< For all that the program has beside its kept sources.
    std::map<std::string, std::string> digests;  ///< Of the objects and static libraries among that.
    Strings kept_libraries;                      ///< The shared ones that have kept sources of their own.

    void serialize(auto& archive) { archive(flags, digests, kept_libraries); }
};

struct KeptBuild {
    std::vector<KeptSource> sources;
    std::optional<KeptLink> link;
    std::size_t linked_tests = 0;  ///< The hand-written ones in the program, whoever compiled them.
};

std::string record_of(const KeptSource& source);
std::string record_of(const KeptLink& link);

/// Empty for a program that was not built by `assay cc`.
Result<KeptBuild> read_kept_build(const fs::path& program);

}  // namespace assay
