#pragma once

#include <link.h>

#include <vector>

namespace assay {

/// The objects that this process has loaded.
std::vector<dl_phdr_info> loaded_objects();

/// Makes a shared library allocate as the code under test does, so that what it leaks is found and is
/// forgotten.
/// `--wrap` does not reach a library that is already linked, so its table of addresses is changed.
void take_over_allocations(const dl_phdr_info& library);

}  // namespace assay
