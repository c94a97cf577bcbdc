#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <optional>
#include <spanstream>
#include <sstream>
#include <string>

// Binary form for messages to workers and for the cache. Only the program that wrote it reads it.
namespace assay {

template <class... Parts>
std::string pack(const Parts&... parts) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(parts...);
    return std::move(stream).str();
}

template <class Message>
std::optional<Message> unpack(std::string_view bytes) {
    std::ispanstream stream(bytes);
    try {
        Message message;
        cereal::BinaryInputArchive archive(stream);
        archive(message);
        return message;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace assay
