#pragma once

#include <memory>
#include <string>

#include "build/compiler.h"
#include "source/parse.h"
#include "source/rewriter.h"

namespace assay {

/// One translation unit of a spec's program. The first is the driver, with the first SOURCE in it.
struct Part {
    fs::path path;  ///< What messages call it.
    const Compiler* compiler = nullptr;
    Flags flags;
    bool is_source = false;  ///< Stubs catch its calls, and coverage counts it. A LINK is not.
    std::string text;        ///< Preprocessed.

    /// The offset of a word of `marker`; the end of the text if it has none.
    unsigned offset_of(std::string_view word) const {
        return static_cast<unsigned>(std::min(text.find(word), text.size()));
    }
};

/// Where the part holds the code under test: its sources, then each refinement that a test executes.
std::vector<Stretch> code_under_test(const Part& part);

Result<std::unique_ptr<Parse>> parse_part(const Part& part);

}  // namespace assay
