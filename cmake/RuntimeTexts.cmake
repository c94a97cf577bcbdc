# Each file in runtime/ becomes a string in runtime_texts.h, so that the one binary needs no files beside it.
file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/runtime/*)
list(REMOVE_ITEM runtime_files spec/worker.c .clang-tidy)

set(definitions "")
foreach(name IN LISTS runtime_files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime/${name})
    string(MAKE_C_IDENTIFIER ${name} identifier)
    file(READ ${PROJECT_SOURCE_DIR}/runtime/${name} text)
    # Preprocessed text and C89 take no such comments.
    string(REGEX REPLACE " *//( [^\n]*)?\n" "" text "${text}")
    string(APPEND definitions "constexpr std::string_view ${identifier} = R\"text(${text})text\";\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runtime_texts.h @ONLY CONTENT [[
#pragma once

#include <string_view>

namespace assay::runtime {
@definitions@
}
]])

# The main program of specs is compiled once, here, and embedded as an object file.
set(spec_worker_object ${PROJECT_BINARY_DIR}/generated/spec_worker.o)
file(GLOB spec_worker_parts ${PROJECT_SOURCE_DIR}/runtime/spec/*.[ch])
add_custom_command(OUTPUT ${spec_worker_object} DEPENDS ${spec_worker_parts}
    COMMAND ${CMAKE_C_COMPILER} -O1 -fPIC -U_FORTIFY_SOURCE -Wall -Wextra -Wconversion -Werror
        -c ${PROJECT_SOURCE_DIR}/runtime/spec/worker.c -o ${spec_worker_object})
set_source_files_properties(src/spec/worker_object.cpp PROPERTIES OBJECT_DEPENDS ${spec_worker_object}
    COMPILE_DEFINITIONS ASSAY_SPEC_WORKER="${spec_worker_object}")
