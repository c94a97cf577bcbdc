#include "spec/part.h"

#include "spec/driver.h"

namespace assay {

std::vector<Stretch> code_under_test(const Part& part) {
    const std::string& text = part.text;
    const unsigned start =
        text.contains(marker::start_of_sources) ? part.offset_of(marker::start_of_sources) : 0;
    std::vector<Stretch> stretches = {{start, part.offset_of(marker::end_of_sources)}};
    for (std::size_t at = text.find(marker::refinement); at != std::string::npos;
         at = text.find(marker::refinement, at + 1)) {
        stretches.emplace_back(text.find(';', at) + 1, text.find(marker::end_of_refinement, at));
    }
    return stretches;
}

Result<std::unique_ptr<Parse>> parse_part(const Part& part) {
    TRY(load_libclang());
    auto parse = std::make_unique<Parse>(part.text, part.flags.language, part.compiler->is_clang(),
                                         part.compiler->language());
    if (!*parse)
        return std::unexpected(
            Diagnostic{.message = "libclang cannot read it", .place = {part.path}, .cause = Cause::Build});
    return parse;
}

}  // namespace assay
