#pragma once

#include <cstdint>
#include <optional>

#include "support/text.h"

// As much of the shell's language as most tests need, with the meaning that dash gives it.
namespace assay {

struct Word {
    std::string text;
    std::string pattern;  ///< For `glob`; empty unless the word has a wildcard outside quotes.
};

struct Redirection {
    enum class Kind : std::uint8_t { Read, Write, Append, CopyOutput, CopyErrors };

    int descriptor = 0;
    Kind kind = Kind::Read;
    std::string file;
};

struct SimpleCommand {
    std::vector<Word> words;
    std::vector<Redirection> redirections;
};

/// Nothing if the text needs a real shell.
std::optional<SimpleCommand> parse_simple_command(std::string_view text);

/// Real universes have `"\"`, which only csh takes for a whole word.
enum class Shell : std::uint8_t { Sh, Csh };

/// The offset of a quote that is never closed, if it is sure that there is one.
std::optional<std::size_t> find_open_quote(std::string_view text, Shell shell);
/// One that neither shell would see closed.
std::optional<std::size_t> find_open_quote(std::string_view text);

/// The offset of the last `wanted` that is neither quoted nor escaped.
std::optional<std::size_t> find_last_bare(std::string_view text, char wanted);

/// The words, with patterns matched from `folder`.
Strings expand(const std::vector<Word>& words, const std::string& folder);

/// A file's name in a universe is shell text where it is one word, and is taken to the letter otherwise.
std::string name_for_shell(const std::string& name);
Word name_as_word(const std::string& name);

bool is_variable_name(std::string_view text);

}  // namespace assay
