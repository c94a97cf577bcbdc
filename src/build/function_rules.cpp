#include "build/function_rules.h"

namespace assay {

Result<const Rules*> project_rules() {
    static const Rules none;
    return &none;
}

}  // namespace assay
