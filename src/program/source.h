#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "build/compiler.h"
#include "model/rules.h"
#include "source/reader.h"

namespace assay {

/// A source file and how to compile it. Paths are absolute.
struct SourceFile {
    fs::path path;
    Strings flags;
    fs::path
        snapshot;  ///< If not empty, a file with its preprocessed text as it was when a program was built.

    auto operator<=>(const SourceFile&) const = default;
};

/// The source under test, then the other sources that it calls into.
using Recipe = std::vector<SourceFile>;

/// A source as it is now.
struct Source {
    SourceFile file;
    Flags flags;
    const Compiler* compiler = nullptr;
    std::string text;  ///< Preprocessed.
    Reading reading;
    const Rules* rules = nullptr;
    /// By their keys.
    std::map<std::string, std::uint32_t, std::less<>> functions;
    std::map<std::string, std::uint32_t, std::less<>> globals;
    std::map<std::string, std::uint32_t, std::less<>> externals;

    const Unit& unit() const { return reading.unit; }
    /// Whether other sources can link to `name` in this one.
    bool exports(const std::string& name) const;
};

/// Preprocesses anew in every process, and looks everything else up by the text that this gives. No change to
/// a header, to the include path or to the environment can then be missed.
Result<std::shared_ptr<const Source>> load_source(const SourceFile& file);

}  // namespace assay
