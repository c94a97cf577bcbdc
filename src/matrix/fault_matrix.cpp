#include "matrix/fault_matrix.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

namespace assay {
namespace {

constexpr char unknown = '?';

/// The number between `prefix` and `suffix`, if the line is just that.
std::optional<std::size_t> number_in(std::string_view line, std::string_view prefix,
                                     std::string_view suffix) {
    line = trimmed(line);
    if (line.size() <= prefix.size() + suffix.size() || !line.starts_with(prefix) || !line.ends_with(suffix))
        return std::nullopt;
    line = trimmed(line.substr(prefix.size(), line.size() - prefix.size() - suffix.size()));
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(line.begin(), line.end(), number);
    return error == std::errc{} && end == line.end() ? std::optional(number) : std::nullopt;
}

Result<> read_cells(const std::vector<std::string_view>& lines, std::size_t at, const fs::path& path,
                    FaultMatrix& matrix) {
    std::size_t test = 0;
    std::optional<std::size_t> version;
    for (; at < lines.size(); ++at) {
        const std::string_view line = trimmed(lines[at]);
        const Place place{path, at + 1};
        if (const auto test_label = number_in(line, "unitest", ":")) {
            test = *test_label;
            if (test >= matrix.tests.size())
                return fail(fmt::format("the tests count from 0 to {}", matrix.tests.size() - 1), place);
        } else if (const auto version_label = number_in(line, "v", ":")) {
            version = *version_label - 1;
            if (*version >= matrix.columns.size())
                return fail(fmt::format("the versions count from 1 to {}", matrix.columns.size()), place);
        } else if (is_among(line, "0 1") && version) {
            if (std::exchange(matrix.columns[*std::exchange(version, std::nullopt)][test], line[0]) !=
                unknown)
                return fail("this cell is given twice", place);
        } else if (!line.empty()) {
            return fail("expected unitestK:, or vJ: and then a line with 0 or 1", place);
        }
    }
    for (std::size_t index = 0; index < matrix.columns.size(); ++index) {
        if (const std::size_t gap = matrix.columns[index].find(unknown); gap != std::string::npos)
            return fail(fmt::format("unitest{} has no cell for v{}", gap, index + 1), {path});
    }
    return {};
}

Result<FaultMatrix> parse_sir(std::string_view text, const fs::path& path) {
    std::vector<std::string_view> lines = split(text, '\n');
    lines.resize(std::max<std::size_t>(lines.size(), 2));
    const auto versions = number_in(lines[0], "", "listversions");
    const auto tests = number_in(lines[1], "", "listtests");
    if (!versions || !tests)
        return fail("a fault matrix starts with the lines N listversions and M listtests",
                    {path, versions ? 2U : 1U});
    if (*tests > lines.size() || *versions > lines.size() || *tests * *versions > lines.size())
        return fail(fmt::format("it is too short for {} and {}", counted(*tests, "test"),
                                counted(*versions, "version")),
                    {path});
    FaultMatrix matrix;
    std::size_t at = 2;
    for (; at < lines.size() && !number_in(lines[at], "unitest", ":"); ++at)
        matrix.universe.emplace_back(lines[at].substr(0, lines[at].find_last_not_of('\r') + 1));
    matrix.tests = matrix.universe;
    if (matrix.tests.size() > *tests) {
        std::erase_if(matrix.tests, [](std::string_view line) {
            return trimmed(line).empty() || line.starts_with("CLASSPATH=") || line.starts_with("setenv");
        });
    }
    if (matrix.tests.size() != *tests)
        return fail(fmt::format("it says {} tests, and lists {}", *tests, matrix.tests.size()), {path, 2});
    for (std::size_t number = 1; number <= *versions; ++number)
        matrix.versions.push_back(fmt::format("v{}", number));
    matrix.columns.assign(*versions, std::string(*tests, unknown));
    TRY(read_cells(lines, at, path, matrix));
    return matrix;
}

std::string csv_field(std::string_view text) {
    return text.find_first_of(",\"\n\r") == std::string::npos ? std::string(text)
                                                              : "\"" + replace_all(text, "\"", "\"\"") + "\"";
}

Strings csv_fields(std::string_view line) {
    Strings fields(1);
    bool is_quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '"' && !(is_quoted && line.substr(at).starts_with("\"\""))) {
            is_quoted = !is_quoted;
        } else if (line[at] == ',' && !is_quoted) {
            fields.emplace_back();
        } else if (line[at] != '\r') {
            fields.back() += line[line[at] == '"' ? at++ : at];
        }
    }
    return fields;
}

Result<FaultMatrix> parse_csv(std::string_view text, const fs::path& path) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const Strings heading = csv_fields(lines.front());
    if (heading.size() < 3)
        return fail("the first line is: test,command, and the name of each version", {path, 1});
    FaultMatrix matrix{.versions = {heading.begin() + 2, heading.end()},
                       .columns = Strings(heading.size() - 2)};
    for (std::size_t at = 1; at < lines.size(); ++at) {
        if (trimmed(lines[at]).empty()) continue;
        const Strings fields = csv_fields(lines[at]);
        if (fields.size() != heading.size())
            return fail(fmt::format("this line has {}, and the first has {}", counted(fields.size(), "field"),
                                    heading.size()),
                        {path, at + 1});
        if (number_in(fields[0], "", "") != matrix.tests.size() + 1)
            return fail(fmt::format("test {} has to come here", matrix.tests.size() + 1), {path, at + 1});
        matrix.tests.push_back(fields[1]);
        for (std::size_t version = 0; version < matrix.columns.size(); ++version) {
            if (!is_among(trimmed(fields[version + 2]), "0 1"))
                return fail("a cell is 0 or 1, not " + visible_string(fields[version + 2]), {path, at + 1});
            matrix.columns[version] += trimmed(fields[version + 2]);
        }
    }
    matrix.universe = matrix.tests;
    return matrix;
}

}  // namespace

Result<FaultMatrix> read_matrix(const fs::path& path) {
    const std::string text = TRY(read_text_file(path));
    return text.starts_with("test,") || text.starts_with("\"test\",") ? parse_csv(text, path)
                                                                      : parse_sir(text, path);
}

std::string sir_text(const FaultMatrix& matrix) {
    std::string text =
        fmt::format("{:8} listversions\n{:8} listtests\n", matrix.versions.size(), matrix.tests.size());
    for (const std::string& line : matrix.universe) text.append(line).append("\n");
    for (std::size_t test = 0; test < matrix.tests.size(); ++test) {
        text += fmt::format("unitest{}:\n", test);
        for (std::size_t version = 0; version < matrix.columns.size(); ++version)
            text += fmt::format("v{}:\n{:>8}\n", version + 1, matrix.columns[version][test]);
    }
    return text;
}

std::string csv_text(const FaultMatrix& matrix) {
    std::string text = "test,command";
    for (const std::string& version : matrix.versions) text += "," + csv_field(version);
    for (std::size_t test = 0; test < matrix.tests.size(); ++test) {
        text += fmt::format("\n{},{}", test + 1, csv_field(matrix.tests[test]));
        for (const std::string& column : matrix.columns) text += {',', column[test]};
    }
    return text + "\n";
}

}  // namespace assay
