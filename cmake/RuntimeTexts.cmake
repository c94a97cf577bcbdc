# Each file in runtime/ becomes a string in runtime_texts.h, so that the one binary needs no files beside it.
file(GLOB runtime_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime_files})

set(definitions "")
foreach(file IN LISTS runtime_files)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} identifier)
    file(READ ${file} text)
    # Preprocessed text and C89 take no such comments.
    string(REGEX REPLACE "// [^\n]*\n" "" text "${text}")
    string(APPEND definitions "constexpr std::string_view ${identifier} = R\"text(${text})text\";\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runtime_texts.h @ONLY CONTENT [[
#pragma once

#include <string_view>

namespace assay::runtime {
@definitions@
}
]])
