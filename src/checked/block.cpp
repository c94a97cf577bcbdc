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

class BlockReader {
public:
    BlockReader(const std::string& file, std::string_view text, std::size_t begin, std::size_t marker)
        : file_(file),
          text_(text),
          marker_(marker),
          prefix_(trimmed(text.substr(begin, marker - begin))),
          block_{.begin = begin} {}

    /// Nothing if the marker is only mentioned.
    std::optional<OracleBlock> read() {
        const std::string_view first = line_at(text_, block_.begin);
        const std::string_view after = trimmed(first.substr(marker_ - block_.begin + first_marker.size()));
        const bool is_in_prose = prefix_.find_first_of("\"`") != std::string::npos ||
                                 (prefix_.contains(' ') && std::ranges::any_of(prefix_, isalpha));
        if (is_in_prose || (!after.empty() && !is_among(after, "*/ --> *) -}"))) return std::nullopt;
        block_.code.assign(first.size(), ' ');
        for (std::size_t at = block_.begin + first.size() + 1; at < text_.size(); at = block_.end + 1) {
            const std::string_view line = line_at(text_, at);
            block_.end = at + line.size();
            const std::size_t lead = std::min(line.find_first_not_of(" \t\r"), line.size());
            const bool has_prefix = line.substr(lead).starts_with(prefix_) || lead == line.size();
            const std::string_view rest =
                line.substr(std::min(line.size(), lead + (has_prefix ? prefix_.size() : 0)));
            if (!has_code_ && !trimmed(rest).empty() && !starts_code(rest) &&
                find_marker(line, last_marker) == std::string::npos)
                return std::nullopt;
            has_code_ = has_code_ || !trimmed(rest).empty();
            if (!after.empty())
                return flawed(marker_,
                              "this marker has to stand alone on its line; open the comment on an earlier "
                              "line, and close it on a later one");
            if (!has_prefix) return flawed(at + lead, missing_prefix());
            if (find_marker(trimmed(rest), last_marker) == 0) return std::move(block_);
            block_.code.append("\n").append(line.size() - rest.size(), ' ').append(rest);
        }
        return has_code_ ? flawed(marker_, "this block has no END ASSAY BLOCK") : std::nullopt;
    }

private:
    /// Perhaps behind the star of a comment that the marker's line has opened.
    static bool starts_code(std::string_view rest) {
        rest = rest.substr(std::min(rest.size(), rest.find_first_not_of(" \t*#/")));
        return rest.starts_with('(') || rest.starts_with(';');
    }

    std::string missing_prefix() const {
        const bool opens_comment = is_among(prefix_, "/* /** <!-- (* {-");
        return "each line of this block has to start with " + visible_string(prefix_) +
               ", as its first does" +
               (opens_comment ? "; open the comment on an earlier line" : "; is END ASSAY BLOCK missing?");
    }

    std::optional<OracleBlock> flawed(std::size_t offset, std::string message) {
        block_.flaw = error_at(file_, text_, offset, std::move(message));
        return std::move(block_);
    }

    const std::string& file_;
    std::string_view text_;
    std::size_t marker_;
    std::string_view prefix_;
    OracleBlock block_;
    bool has_code_ = false;
};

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
        if (mentions_marker(piece)) break;
        if (piece.size() < buffer.size() || piece.contains('\0')) return false;
    }
    // A file that cannot be read whole is reported when it is opened.
    const Result<std::string> text = read_text_file(path);
    return !text || !find_blocks(path, *text).empty();
}

}  // namespace assay
