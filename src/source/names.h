#pragma once

#include <string>

#include "source/syntax.h"

namespace assay {

// What declarations and types are called, in C and in C++.

bool is_function(CXCursor declaration);
bool is_class(CXCursor declaration);
/// A namespace, or a block such as `extern "C"`.
bool is_scope(CXCursor declaration);
/// A template, or a member of one, as opposed to an instantiation.
bool is_pattern(CXCursor declaration);
/// It, or a class around it, is not public.
bool is_hidden(CXCursor declaration);
bool is_in_standard_library(CXCursor declaration);

/// Valid at the level of the file. libclang calls an unnamed type after its place, which an edit would
/// change.
std::string spelling_of(CXType type);
std::string qualified_name(CXCursor declaration);
/// The namespace that it is in, however many classes lie between.
std::string home_of(CXCursor declaration);
/// Such as `<int>`, for an instantiation of a function template.
std::string template_arguments(CXCursor function);
/// Equal in every unit that means the same function or variable.
std::string key_of(CXCursor declaration);

}  // namespace assay
