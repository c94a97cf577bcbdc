find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(system_libraries REQUIRED IMPORTED_TARGET libxxhash libseccomp)
# Every worker and every run would pay for loading one more shared library.
find_library(RE2_LIBRARY NAMES libre2.a re2 REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_library(ZLIB_LIBRARY NAMES libz.a z REQUIRED)

# libclang is opened at run time, so only its header is needed to link.
find_path(LIBCLANG_INCLUDE clang-c/Index.h HINTS /usr/lib/llvm-19/include REQUIRED)
find_library(LIBCLANG_LIBRARY NAMES libclang-19.so.19 clang-19 clang HINTS /usr/lib/llvm-19/lib REQUIRED)

add_library(assay_dependencies INTERFACE)
target_include_directories(assay_dependencies SYSTEM INTERFACE ${LIBCLANG_INCLUDE})
target_compile_definitions(assay_dependencies INTERFACE ASSAY_LIBCLANG="${LIBCLANG_LIBRARY}")
target_link_libraries(assay_dependencies INTERFACE
    cereal::cereal fmt::fmt nlohmann_json::nlohmann_json simdjson::simdjson tomlplusplus::tomlplusplus
    PkgConfig::system_libraries ${RE2_LIBRARY} ${PUGIXML_LIBRARY} ${ZLIB_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
