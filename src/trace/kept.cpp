#include "trace/kept.h"

#include <target.h>
#include <zlib.h>

#include "support/archive.h"
#include "trace/elf.h"

namespace assay {
namespace {

constexpr std::string_view source_mark = "assay:s1";
constexpr std::string_view link_mark = "assay:l1";
constexpr std::size_t record_word = 8;
constexpr std::string_view unreadable_record =
    "what `assay cc` kept in it is damaged, or is from another version of Assay; build it again";

std::size_t in_whole_words(std::size_t size) {
    return (size + record_word - 1) / record_word * record_word;
}

std::string framed(std::string_view mark, std::string packed) {
    const std::string size = pack(std::uint64_t{packed.size()});
    packed.resize(in_whole_words(packed.size()));
    return std::string(mark) + size + packed;
}

}  // namespace

void KeptSource::set_text(std::string_view preprocessed) {
    text_size = preprocessed.size();
    uLongf size = compressBound(text_size);
    compressed_text.resize(size);
    compress2(reinterpret_cast<Bytef*>(compressed_text.data()), &size,
              reinterpret_cast<const Bytef*>(preprocessed.data()), text_size, Z_BEST_SPEED);
    compressed_text.resize(size);
}

Result<std::string> KeptSource::text() const {
    constexpr std::size_t best_ratio = 1032;
    std::string preprocessed(std::min(text_size, best_ratio * compressed_text.size()), '\0');
    uLongf size = preprocessed.size();
    if (uncompress(reinterpret_cast<Bytef*>(preprocessed.data()), &size,
                   reinterpret_cast<const Bytef*>(compressed_text.data()), compressed_text.size()) != Z_OK ||
        size != text_size)
        return fail(std::string(unreadable_record));
    return preprocessed;
}

std::string record_of(const KeptSource& source) {
    return framed(source_mark, pack(source));
}

std::string record_of(const KeptLink& link) {
    return framed(link_mark, pack(link));
}

Result<KeptBuild> read_kept_build(const fs::path& program) {
    const std::string file = TRY(read_file(program));
    KeptBuild build{.linked_tests =
                        section_of(file, "assay_entries").value_or("").size() / sizeof(assay_entry)};
    for (std::string_view rest = section_of(file, kept_section).value_or(""); !rest.empty();) {
        const auto size = unpack<std::uint64_t>(rest.substr(std::min(record_word, rest.size())));
        if (!size || *size > rest.size() - (2 * record_word))
            return fail(std::string(unreadable_record), {program});
        const std::string_view packed = rest.substr(2 * record_word, *size);
        auto source = rest.starts_with(source_mark) ? unpack<KeptSource>(packed) : std::nullopt;
        auto link = rest.starts_with(link_mark) ? unpack<KeptLink>(packed) : std::nullopt;
        if (!source && !link) return fail(std::string(unreadable_record), {program});
        if (source) build.sources.push_back(std::move(*source));
        if (link) build.link = std::move(link);
        rest.remove_prefix(std::min(rest.size(), (2 * record_word) + in_whole_words(*size)));
    }
    return build;
}

}  // namespace assay
