#pragma once

#include "discover/work.h"

namespace assay {

/// Makes the builds that each source needs: all for a search, one to run old rows, or none.
std::vector<Result<>> build_sources(const std::vector<SourceWork>& sources, unsigned jobs,
                                    const ShowProgress& show);

/// The files to blame for a program that does not build or load: its subject, or some that it links.
std::vector<Setback> culprits_of(const Program& program, const Diagnostic& cause);

}  // namespace assay
