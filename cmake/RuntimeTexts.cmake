# What is in runtime/ is embedded, so that the one binary needs no files beside it.

# These are compiled once, here, and are linked into users' programs. Each becomes a function in runtime_objects.h.
set(runtime_objects spec/worker cc/trace cc/fork_point target/rows)
set(spec_worker_flags -O1)
set(target_rows_flags -O1)
set(cc_trace_flags -O1 -ffreestanding -fno-stack-protector)
set(cc_fork_point_flags ${cc_trace_flags})

file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/runtime/*)
file(GLOB_RECURSE runtime_code CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/*.[ch])
set(generated ${PROJECT_BINARY_DIR}/generated)

set(declarations "")
set(definitions "")
set(objects "")
foreach(name IN LISTS runtime_objects)
    string(MAKE_C_IDENTIFIER ${name} identifier)
    list(REMOVE_ITEM runtime_files ${name}.c)
    list(APPEND objects ${generated}/${identifier}.o)
    add_custom_command(OUTPUT ${generated}/${identifier}.o DEPENDS ${runtime_code}
        COMMAND ${CMAKE_C_COMPILER} ${${identifier}_flags} -fPIC -U_FORTIFY_SOURCE -Wall -Wextra -Wconversion -Werror
            -c ${PROJECT_SOURCE_DIR}/runtime/${name}.c -o ${generated}/${identifier}.o)
    string(APPEND declarations "std::string_view ${identifier}_o();\n")
    string(CONFIGURE [[
asm(".pushsection .rodata\n@identifier@_first: .incbin \"@generated@/@identifier@.o\"\n@identifier@_end:\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char @identifier@_first, @identifier@_end;
std::string_view @identifier@_o() { return {&@identifier@_first, &@identifier@_end}; }
]] definition @ONLY)
    string(APPEND definitions "${definition}")
endforeach()
file(CONFIGURE OUTPUT ${generated}/runtime_objects.h @ONLY
    CONTENT "#pragma once\n\n#include <string_view>\n\nnamespace assay::runtime {\n@declarations@}\n")
file(CONFIGURE OUTPUT ${generated}/runtime_objects.cpp @ONLY
    CONTENT "#include \"runtime_objects.h\"\n\nnamespace assay::runtime {\n@definitions@}\n")
set_source_files_properties(${generated}/runtime_objects.cpp PROPERTIES OBJECT_DEPENDS "${objects}")

# Each other file becomes a string in runtime_texts.h.
list(REMOVE_ITEM runtime_files .clang-tidy cc/bare.h cc/protocol.h target/link.h target/protocol.h)
set(definitions "")
foreach(name IN LISTS runtime_files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime/${name})
    string(MAKE_C_IDENTIFIER ${name} identifier)
    file(READ ${PROJECT_SOURCE_DIR}/runtime/${name} text)
    # Preprocessed text and C89 take no such comments.
    string(REGEX REPLACE " *//( [^\n]*)?\n" "" text "${text}")
    string(APPEND definitions "constexpr std::string_view ${identifier} = R\"text(${text})text\";\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/runtime_texts.h @ONLY
    CONTENT "#pragma once\n\n#include <string_view>\n\nnamespace assay::runtime {\n@definitions@}\n")
