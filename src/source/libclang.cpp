#include "source/libclang.h"

#include <dlfcn.h>

#include <cstdlib>

namespace assay {
namespace {

Libclang functions;

Result<> open_library() {
    void* library = dlopen(ASSAY_LIBCLANG, RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) {
        return std::unexpected(Diagnostic{.message = "reading C needs libclang 19; install libclang1-19",
                                          .detail = dlerror(),
                                          .cause = Cause::Build});
    }
#define ASSAY_BIND(name)                                                                         \
    functions.name = reinterpret_cast<decltype(functions.name)>(dlsym(library, "clang_" #name)); \
    if (functions.name == nullptr) return fail("this libclang lacks clang_" #name);
    ASSAY_LIBCLANG_FUNCTIONS(ASSAY_BIND)
#undef ASSAY_BIND
    return {};
}

}  // namespace

Result<> load_libclang() {
    static const Result<> loaded = open_library();
    return loaded;
}

const Libclang& clang() {
    return functions;
}

std::string take(CXString text) {
    const char* letters = clang().getCString(text);
    std::string copy = letters != nullptr ? letters : "";
    clang().disposeString(text);
    return copy;
}

}  // namespace assay
