cmake_minimum_required(VERSION 3.25)
project(Assay VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    message(FATAL_ERROR "Assay runs on Linux for x86-64; src/worker/containment.cpp is what a port has to change")
endif()

option(ASSAY_TESTS "Build Assay's own tests" OFF)

include(cmake/Dependencies.cmake)
include(cmake/RuntimeTexts.cmake)

add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers -Werror)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/")
add_library(assay_engine OBJECT ${engine_sources} ${PROJECT_BINARY_DIR}/generated/runtime_objects.cpp)
target_include_directories(assay_engine PUBLIC src runtime ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(assay_engine PUBLIC assay_dependencies)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(assay ${cli_sources})
target_link_libraries(assay PRIVATE assay_engine)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
# The code under test is loaded into this program, and finds its probes and stand-ins here.
target_link_options(assay PRIVATE
    "LINKER:--export-dynamic-symbol=assay_*" "LINKER:--export-dynamic-symbol=__wrap_*"
    "LINKER:--export-dynamic-symbol=_Zn[wa]m*" "LINKER:--export-dynamic-symbol=_Zd[la]Pv*" "LINKER:-z,now")

# Nearly all of clang-tidy's time goes on the same headers, so scripts/lint gives it each folder as one unit.
foreach(source IN LISTS engine_sources cli_sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
endforeach()
set_target_properties(assay_engine assay PROPERTIES UNITY_BUILD_MODE GROUP)

if(ASSAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
