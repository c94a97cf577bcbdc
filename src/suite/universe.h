#pragma once

#include <map>

#include "suite/invocation.h"
#include "support/files.h"

namespace assay {

/// A `setenv` or `CLASSPATH=` line.
struct Setting {
    std::size_t first_test = 0;
    std::string name;
    std::string value;  ///< One word of shell text.

    /// The scripts unset a variable before they set it, which must not cost `$PATH:x` its old value.
    bool is_built_on_itself() const { return value.contains("$" + name) || value.contains("${" + name); }
};

/// A file of tests, one on each line: STImpL, or the bare lines of the Siemens subjects.
class Universe {
public:
    /// `format` is "stimpl", "bare", or empty to go by the lines. Every line is checked.
    static Result<Universe> read(const fs::path& path, std::string_view format, Escapes escapes);
    static Result<Universe> parse(fs::path path, std::string text, std::string_view format, Escapes escapes);

    const fs::path& path() const { return path_; }
    std::size_t size() const { return tests_.size(); }
    /// Made anew each time, so that a large universe takes little more memory than its text.
    Invocation test(std::size_t index) const { return *parse_test(index); }
    std::string_view line(std::size_t index) const {
        return std::string_view(text_).substr(tests_[index].offset, tests_[index].size);
    }
    Place place(std::size_t index) const { return {path_, tests_[index].number}; }
    const std::vector<Setting>& settings() const { return settings_; }
    /// Without blank lines of STImpL and carriage returns.
    std::vector<std::string_view> lines() const;

private:
    struct Line {
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        std::uint32_t number = 0;
    };

    std::expected<Invocation, Flaw> parse_test(std::size_t index) const;
    std::optional<Flaw> add(std::string_view line, std::uint32_t number);

    fs::path path_;
    std::string text_;
    bool is_stimpl_ = false;
    Escapes escapes_;
    std::vector<Line> tests_;
    std::vector<Setting> settings_;
};

/// The files that `-s` and `-x` name, by name.
class PastedScripts {
public:
    /// `root` holds `testplans.alt`.
    static Result<PastedScripts> read(const Universe& universe, const fs::path& root);

    /// With the hook's assignments, each after `setter`, below the leading comments. It ends in a newline.
    std::string text_of(const std::vector<Hook>& hooks, std::string_view setter = "") const;

private:
    std::map<std::string, std::string> texts_;
};

constexpr std::string_view hooks_folder = "testplans.alt/testscripts/";

}  // namespace assay
