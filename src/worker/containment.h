#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/observation.h"
#include "worker/loaded_code.h"

// Gets control back from a call that crashes, exits or will not end.
namespace assay {

/// How a call ended.
struct Stop {
    Ending ending = Ending::Completed;
    std::string cause;   ///< Empty if `signal` says it all.
    std::string thrown;  ///< The exception that a call which completed ended in.
    int signal = 0;
    std::uintptr_t instruction = 0;
    std::uintptr_t accessed = 0;  ///< The address of a bad access,
    bool is_on_stack = false;     ///< and whether it is just outside the stack.

    bool may_be_misuse = false;  ///< The calls of the row may be in an order that the code does not allow.

    bool completed() const { return ending == Ending::Completed; }
    std::string describe() const;
};

void catch_faults(LoadedCode& code);

/// Ends a call that uses seconds of processor time without passing a probe. Must precede confinement.
void start_watchdog();

/// Calls the code on a stack that holds `fill`, if one is given. `error_number` goes in as errno and comes
/// back.
Stop call_contained(LoadedCode::Caller caller, void** arguments, void* result, int& error_number,
                    std::optional<char> fill);

bool is_inside_call();

/// Abandons the current call. No destructor runs, so callers must own nothing.
[[noreturn]] void leave(Ending ending, std::string_view cause, const void* instruction,
                        std::string_view more = {});

}  // namespace assay
