#pragma once

namespace assay {

/// From here on Ctrl-C and SIGTERM only set a flag, so that work can be saved. A second one ends the program.
void catch_interrupts();

bool interrupted();

}  // namespace assay
