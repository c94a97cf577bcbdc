#include "checked/block.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "support/text.h"

namespace assay {
namespace {

constexpr std::string_view first_marker = "begin assay block";
constexpr std::string_view last_marker = "end assay block";

std::string_view line_at(std::string_view text, std::size_t offset) {
    return text.substr(offset, text.find('\n', offset) - offset);
}

std::size_t find_marker(std::string_view line, std::string_view marker) {
    const auto is_alike = [](char left, char right) {
        return std::tolower(static_cast<unsigned char>(left)) == right;
    };
    const auto found = std::ranges::search(line, marker, is_alike);
    return found.empty() ? std::string::npos : static_cast<std::size_t>(found.begin() - line.begin());
}

bool is_decoration(std::string_view text) {
    return std::ranges::none_of(text, [](unsigned char byte) {
        return std::isalnum(byte) != 0 || std::string_view("\"'`\\").contains(static_cast<char>(byte));
    });
}

class BlockReader {
public:
    BlockReader(const std::string& file, std::string_view text, std::size_t begin, std::size_t marker)
        : file_(file),
          text_(text),
          first_(line_at(text, begin)),
          marker_(marker),
          prefix_(trimmed(text.substr(begin, marker - begin))),
          block_{.begin = begin} {}

    /// Nothing if the marker is only mentioned.
    std::optional<OracleBlock> read() {
        const std::string_view after = trimmed(first_.substr(marker_ - block_.begin + first_marker.size()));
        if (!is_decoration(after) || !is_meant()) return std::nullopt;
        if (!after.empty())
            return flawed(marker_,
                          "this marker has to stand alone on its line; open a comment on an earlier line, "
                          "and close it on a later one");
        block_.code.assign(first_.size(), ' ');
        for (std::size_t at = block_.begin + first_.size() + 1; at < text_.size(); at = block_.end + 1) {
            const std::string_view line = line_at(text_, at);
            block_.end = at + line.size();
            const std::optional<std::string_view> rest = without_prefix(line);
            if (!rest) return flawed(at + line.find_first_not_of(" \t"), missing_prefix());
            if (find_marker(trimmed(*rest), last_marker) == 0) return std::move(block_);
            block_.code.append("\n").append(line.size() - rest->size(), ' ').append(*rest);
        }
        return flawed(marker_, "this block has no END ASSAY BLOCK");
    }

private:
    std::optional<std::string_view> without_prefix(std::string_view line) const {
        line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
        if (line.empty()) return line;
        return line.starts_with(prefix_) ? std::optional(line.substr(prefix_.size())) : std::nullopt;
    }

    /// A test with a slip in it must not pass for prose. So it is meant if there is code below it, and either
    /// the prefix is a single word, or the last marker has it too.
    bool is_meant() const {
        const bool has_plain_prefix =
            !prefix_.contains(' ') &&
            (!prefix_.contains('"') || prefix_.size() == 1 || prefix_.ends_with(R"(""")"));
        bool has_code = false;
        bool is_first = true;
        for (std::size_t at = block_.begin + first_.size() + 1; at < text_.size();) {
            const std::string_view line = line_at(text_, at);
            const std::optional<std::string_view> rest = without_prefix(line);
            if (find_marker(line, first_marker) != std::string::npos) break;
            if (find_marker(line, last_marker) != std::string::npos)
                return has_code && (has_plain_prefix || is_decoration(prefix_) ||
                                    (rest && find_marker(trimmed(*rest), last_marker) == 0));
            const std::string_view code = trimmed(rest.value_or(line));
            has_code = has_code || line.contains("(run ") || line.contains("(test ") ||
                       (is_first && code.starts_with('('));
            is_first = is_first && (code.empty() || code.starts_with(';'));
            at += line.size() + 1;
        }
        return has_code && has_plain_prefix;
    }

    std::string missing_prefix() const {
        const bool opens_comment = is_among(prefix_, R"(/* /** <!-- (* {- """)");
        return "each line of this block has to start with " + visible_string(prefix_) +
               ", as its first does" +
               (opens_comment ? "; open the comment on an earlier line" : "; is END ASSAY BLOCK missing?");
    }

    std::optional<OracleBlock> flawed(std::size_t offset, std::string message) {
        block_.end = block_.begin + first_.size();
        block_.flaw = error_at(file_, text_, offset, std::move(message));
        return std::move(block_);
    }

    const std::string& file_;
    std::string_view text_;
    std::string_view first_;
    std::size_t marker_;
    std::string_view prefix_;
    OracleBlock block_;
};

bool is_utf16(std::string_view text) {
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

bool mentions_marker(std::string_view text) {
    return std::ranges::any_of(
        std::array<std::string_view, 2>{"SSAY BLOCK", "ssay "}, [&](std::string_view part) {
            for (std::string_view rest = text;
                 const void* found = memmem(rest.data(), rest.size(), part.data(), part.size());) {
                rest.remove_prefix(static_cast<std::size_t>(static_cast<const char*>(found) - rest.data()) +
                                   5);
                if (lower_case(rest.substr(0, 5)) == "block") return true;
            }
            return false;
        });
}

}  // namespace

std::vector<OracleBlock> find_blocks(const std::string& file, std::string_view text) {
    const bool has_old_mac_lines = !text.contains('\n') && text.contains('\r');
    if (is_utf16(text) || has_old_mac_lines) {
        const std::string plain = replace_all(
            replace_all(text.substr(has_old_mac_lines ? 0 : 2), std::string(1, '\0'), ""), "\r", "\n");
        if (find_blocks(file, "\n" + plain).empty()) return {};
        return {{.line = 1,
                 .flaw = Diagnostic{has_old_mac_lines ? "its lines end in a bare CR; save it with LF or CRLF"
                                                      : "it is UTF-16; save it as UTF-8",
                                    {file}}}};
    }
    std::vector<OracleBlock> blocks;
    std::size_t number = 1;
    for (std::size_t at = 0; at < text.size(); ++number) {
        const std::string_view line = line_at(text, at);
        const std::size_t marker =
            blocks.empty() || at > blocks.back().end ? find_marker(line, first_marker) : std::string::npos;
        if (std::optional<OracleBlock> block = marker != std::string::npos
                                                   ? BlockReader(file, text, at, at + marker).read()
                                                   : std::nullopt) {
            block->line = number;
            blocks.push_back(std::move(*block));
        }
        at += line.size() + 1;
    }
    return blocks;
}

bool has_block(const fs::path& path) {
    thread_local std::string buffer(std::size_t{1} << 16, '\0');
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    for (off_t at = 0;; at += static_cast<off_t>(buffer.size() - first_marker.size())) {
        const ssize_t size = pread(file.number(), buffer.data(), buffer.size(), at);
        const std::string_view piece(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
        if (mentions_marker(piece) || (at == 0 && is_utf16(piece))) break;
        if (piece.size() < buffer.size() || piece.contains('\0')) return false;
    }
    // A file that cannot be read whole is reported when it is opened.
    const Result<std::string> text = read_text_file(path);
    return !text || !find_blocks(path, *text).empty();
}

}  // namespace assay
