#pragma once

#include "model/rules.h"
#include "support/diagnostic.h"

namespace assay {

/// The `[[function]]` tables of the project's `assay.toml`, read once.
Result<const Rules*> project_rules();

}  // namespace assay
