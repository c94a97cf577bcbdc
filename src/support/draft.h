#pragma once

#include "support/files.h"

namespace assay {

/// The new content of a file, written beside it. The file itself changes only at `commit`, and then at once.
class Draft {
public:
    /// Makes missing folders and follows links.
    static Result<Draft> of(const fs::path& path);

    Draft(Draft&& other) noexcept;
    Draft& operator=(Draft&&) = delete;
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    /// A failure is reported by `close`.
    void write(std::string_view bytes);
    Result<> close(Durability durability = Durability::Synced);
    Result<> commit();

    const fs::path& target() const { return target_; }
    /// Holds the content between `close` and `commit`.
    const fs::path& own_path() const { return own_path_; }

private:
    Draft() = default;
    void put(std::string_view bytes);

    fs::path target_;
    fs::path own_path_;
    Descriptor file_;
    std::string buffer_;
    std::string trouble_;
};

}  // namespace assay
