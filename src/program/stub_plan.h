#pragma once

#include "model/unit.h"

namespace assay {

/// What a stub does with an argument.
enum class Handling : std::uint8_t {
    Shown,  ///< A number, or what can be said of a pointer without following it.
    ShownText,
    ShownBytes,   ///< As many as another argument says.
    ShownTarget,  ///< The numbers that it points at.
    Formatted,    ///< It is a format for the arguments after it.
    Filled,       ///< With bytes of the answer, up to what another argument says.
    Set,          ///< To a value of the answer.
    Echoed,       ///< It is set to the result.
};

/// Where a stub's result comes from, unless the answer has an error.
enum class Yield : std::uint8_t {
    Nothing,
    Zero,
    Chosen,  ///< From the answer.
    Descriptor,
    Filled,    ///< The count of bytes that it filled in.
    Written,   ///< The count of bytes that it was given, or fewer if the answer says so.
    Argument,  ///< The pointer that it wrote through.
    File,
    Allocation,
    Release,
};

struct StubArgument {
    Handling handling = Handling::Shown;
    std::optional<std::size_t> size;  ///< The argument that counts its bytes.
    std::size_t offset = 0;           ///< In the answer.
    std::size_t stride = 1;           ///< The bytes of each thing that `size` counts.
};

/// How a stub behaves. C's types say little of that, so it comes from a list for the C library, and otherwise
/// from names.
struct StandInPlan {
    StandIn stub;
    Prototype signature;
    std::vector<StubArgument> arguments;
    Yield yield = Yield::Chosen;
    std::size_t result_offset = 0;
    std::optional<std::size_t> error_offset;
    std::size_t answer_size = 0;
};

/// Adds the type of the answers to `types`. Nothing if no stub can stand in for such a function.
std::optional<StandInPlan> plan_stub(StandIn stub, const Prototype& signature, bool is_of_c_library,
                                     Types& types);

}  // namespace assay
