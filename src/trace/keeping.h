#pragma once

#include "trace/compiler_line.h"

// How the records of trace/kept.h get into what is built.
namespace assay {

/// What to add to a source's preprocessed text, so that its object keeps that text.
Result<std::string> text_keeping_source(const CompilerLine& line, const CompilerLine::Source& source,
                                        std::string_view preprocessed);

/// An object to add to a link, so that the program keeps what else it was linked with.
std::string object_keeping_link(const CompilerLine& line);

}  // namespace assay
