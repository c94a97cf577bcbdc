// The mutator's changes to strings and other runs of bytes.

#include <fmt/format.h>

#include <algorithm>

#include "search/mutator.h"

namespace assay {

char Mutator::any_byte(const Shape& shape) {
    constexpr std::string_view separators = " \t\n\r.,:;-+_/\\\"'=()[]{}<>#%&*?~";
    switch (random_.below(shape.form == Form::Text ? 9 : 11)) {
    case 0:
    case 1: return static_cast<char>(random_.between('0', '9'));
    case 2: return static_cast<char>(random_.between('a', 'z'));
    case 3: return static_cast<char>(random_.between('A', 'Z'));
    case 4: return random_.one_in(3) ? ' ' : random_.among(separators);
    case 5:
    case 6:
    case 7: {
        const long double number = known_number();
        return number > -129 && number < 256 ? static_cast<char>(static_cast<int>(number)) : '0';
    }
    case 9: return static_cast<char>(random_.between(-1, 8));
    default: return static_cast<char>(random_.bits());
    }
}

std::string Mutator::any_word(const Shape& shape) {
    const Strings& words = archive_.dictionary().words;
    if (!words.empty() && random_.one_in(2)) return random_.among(words);
    std::string word;
    switch (random_.below(5)) {
    case 0: return fmt::to_string(random_.below(100));
    case 1: return fmt::to_string(any_magnitude(70));
    case 2:
        return fmt::to_string(static_cast<Integer>(std::clamp(known_number(), -2e19L, 2e19L)) +
                              random_.between(-1, 1));
    case 3: word.assign(1 + random_.below(random_.one_in(8) ? 300 : 10), any_byte(shape)); break;
    default:
        for (std::size_t count = 2 + random_.below(4); count > 0; --count) word += any_byte(shape);
    }
    return word;
}

void Mutator::mutate_bytes(const Shape& shape, std::string& bytes, const Value* other) {
    // An array is mostly zeros after what matters in it.
    const std::size_t used =
        shape.form == Form::Array && !random_.one_in(4) ? bytes.find_last_not_of('\0') + 1 : bytes.size();
    const std::size_t at = random_.one_in(5) ? used : random_.below(used + 1);
    const std::size_t span = 1 + random_.below(random_.one_in(3) ? bytes.size() + 1 : 3);
    const std::string_view donor =
        other != nullptr ? std::string_view(other->bytes) : std::string_view(bytes);
    switch (random_.below(14)) {
    case 0:
    case 1:
    case 2: bytes.insert(at, 1, any_byte(shape)); break;
    case 3:
    case 4: bytes.replace(at, 1, 1, any_byte(shape)); break;
    case 5:
    case 6: bytes.erase(at, span); break;
    case 7: bytes.insert(at, any_word(shape)); break;
    case 8: {
        const std::string word = any_word(shape);
        bytes.replace(at, random_.one_in(2) ? word.size() : span, word);
        break;
    }
    case 9: bytes.insert(at, bytes.substr(random_.below(used + 1), span)); break;
    case 10: bytes.insert(at, std::string(donor.substr(random_.below(donor.size() + 1), span))); break;
    case 11:
        bytes = random_.one_in(2) ? std::string(donor)
                                  : bytes.substr(0, at).append(donor.substr(random_.below(donor.size() + 1)));
        break;
    case 12:
        if (at < bytes.size())
            bytes[at] = static_cast<char>(random_.one_in(2) ? bytes[at] + random_.between(-2, 2)
                                                            : bytes[at] ^ (1 << random_.below(8)));
        break;
    default: bytes.resize(at);
    }
}

}  // namespace assay
