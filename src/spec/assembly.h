#pragma once

#include "build/settings.h"
#include "spec/driver.h"
#include "spec/part.h"

namespace assay {

/// A spec's program, preprocessed and ready to be rewritten and compiled.
struct Assembly {
    Driver driver;
    std::vector<Part> parts;
    Strings linking;  ///< Libraries, objects and options for the linker.
};

Result<Assembly> assemble(const Spec& spec, const Settings& settings);

/// The files that SOURCE names, in order; for a web, the web first.
std::vector<fs::path> sources_of(const Spec& spec);

/// What LINK names: options as they are, and files with absolute paths.
Strings links_of(const Spec& spec);

/// C++ unless the first SOURCE is C.
Language language_of(const Spec& spec);

}  // namespace assay
