#include <fmt/core.h>

#include <charconv>
#include <set>
#include <span>

#include "build/cache.h"
#include "cli/adapters.h"
#include "report/console.h"
#include "run/runner.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "tablix/tablix_group.h"

namespace assay {
namespace {

constexpr std::string_view tablix_usage =
    R"(Runs Tablix on test files, and judges its results by the TTF BLOCK in each.

  assay tablix2_test --file OPTIONS FILE
  assay tablix2_test --dir OPTIONS DIRECTORY
  assay tablix2_test --multi-file N OPTIONS FILE       Each of N runs has to pass
  assay tablix2_test --multi-dir N OPTIONS DIRECTORY
  assay tablix2_test --judge FILE RESULT...            Judge saved results, and run nothing

OPTIONS is one word, such as "-n 2", and goes to the solver. It can be left out. pvmd has to be running.
Before all these: -j N solvers at once (default: all cores), --timeout S for each run (default: none).)";

struct TablixRequest {
    RunOptions running{.jobs = available_cores(), .timeout = std::chrono::years(1)};
    Strings options;
    std::set<fs::path> files;
    Strings results;
};

Result<unsigned> count_in(std::string_view word, std::string_view what) {
    constexpr unsigned most = 1'000'000;
    unsigned count = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), count);
    if (error == std::errc{} && end == word.end() && count >= 1 && count <= most) return count;
    return fail(
        fmt::format("{} has to be a whole number from 1 to {}, not {}", what, most, visible_string(word)));
}

Result<std::set<fs::path>> tablix_files_at(const std::string& path, bool is_folder) {
    std::error_code error;
    if (!(is_folder ? fs::is_directory(path, error) : fs::is_regular_file(path, error)))
        return fail(is_folder ? "there is no such folder" : "there is no such file", {path});
    if (!is_folder) return std::set{resolved(path)};
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(resolved(path), error)) {
        const std::string name = lower_case(entry.path().filename().native());
        // The original leaves the results of a failed test in the working folder.
        if (name.ends_with(".xml") && !name.starts_with('.') && !name.starts_with("_ttf__") &&
            !entry.is_directory(error))
            files.insert(entry.path());
    }
    return files;
}

Result<TablixRequest> parse_tablix_request(std::span<const std::string> words) {
    TablixRequest request;
    for (; words.size() > 2 && is_among(words[0], "-j --timeout"); words = words.subspan(2)) {
        if (words[0] == "-j") request.running.jobs = TRY(count_in(words[1], words[0]));
        if (words[0] != "-j") request.running.timeout = Seconds(std::strtod(words[1].c_str(), nullptr));
        if (!(request.running.timeout > Seconds(0)))
            return fail("--timeout takes a number of seconds above 0");
    }
    const std::string mode = words.front();
    words = words.subspan(1);
    if (mode == "--judge" && words.size() >= 2) {
        request.files = TRY(tablix_files_at(words[0], false));
        request.results.assign(words.begin() + 1, words.end());
        return request;
    }
    const std::size_t counts = mode.starts_with("--multi-") ? 1 : 0;
    if (!is_among(mode, "--file --dir --multi-file --multi-dir") || words.size() < counts + 1 ||
        words.size() > counts + 2)
        return fail("tablix2_test cannot make sense of these arguments; see assay tablix2_test --help");
    if (counts != 0) request.running.repeat = TRY(count_in(words[0], "N"));
    if (words.size() == counts + 2) request.options = shell_words(words[counts]);
    if (std::ranges::any_of(request.options,
                            [](const std::string& option) { return option.starts_with("-o"); }))
        return fail("OPTIONS may not have -o, since Assay names the results");
    request.files = TRY(tablix_files_at(words.back(), mode.ends_with("dir")));
    if (request.files.empty()) print_error({"there is no .xml file in it", {words.back()}});
    return request;
}

void report(const std::string& name, const Judgement& judgement, bool has_old_syntax, Tally& tally) {
    tally.count(judgement.verdict);
    print_line(fmt::format("{:>24} : {}", name, tablix_verdict(judgement, has_old_syntax)));
    if (judgement.verdict == Verdict::Passed) return;
    Strings lines = judgement.reasons;
    if (judgement.repeats.runs > 1)
        lines.push_back(
            fmt::format("in repeat {} of {}", judgement.repeats.first_failure + 1, judgement.repeats.runs));
    for (const std::string_view line : split(judgement.printed, '\n'))
        lines.push_back("printed: " + visible_string(line.substr(0, 200)));
    append(lines, judgement.advice);
    for (const std::string& line : lines) print_line(line);
}

Tally judge_saved(const TablixRequest& request) {
    const TablixGroup group(*request.files.begin(), {});
    std::vector<Judgement> judgements(request.results.size());
    in_parallel(judgements.size(), request.running.jobs, [&](std::size_t index) {
        judgements[index] = group.judge_result(request.results[index], request.running.timeout);
    });
    Tally tally;
    for (std::size_t index = 0; index < judgements.size(); ++index)
        report(fs::path(request.results[index]).stem(), judgements[index], group.has_old_syntax(), tally);
    return tally;
}

Tally solve_and_judge(const TablixRequest& request) {
    trim_cache();
    catch_interrupts();
    std::vector<std::unique_ptr<TablixGroup>> owned;
    std::vector<Group*> groups;
    for (const fs::path& file : request.files)
        groups.push_back(owned.emplace_back(std::make_unique<TablixGroup>(file, request.options)).get());
    Tally tally;
    run_groups(groups, request.running,
               {print_error, [&](Group& group, std::size_t test, const Judgement& judgement) {
                    report(group.id(test), judgement, dynamic_cast<TablixGroup&>(group).has_old_syntax(),
                           tally);
                    std::ignore = std::fflush(stdout);
                }});
    return tally;
}

}  // namespace

ExitStatus tablix_command(const Strings& words) {
    if (words.empty() || is_among(words.front(), "-h --help")) {
        print_line(tablix_usage);
        return words.empty() ? ExitStatus::BadInput : ExitStatus::Success;
    }
    const Result<TablixRequest> request = parse_tablix_request(words);
    if (!request) return give_up(request.error());
    print_line("");
    const Tally tally = request->results.empty() ? solve_and_judge(*request) : judge_saved(*request);
    if (interrupted())
        print_line("interrupted; " + counted(request->files.size() - tally.total(), "test") + " not run");
    print_line(
        fmt::format("\npassed  : {}\nskipped : {}\nfailed  : {}", tally.passed, tally.skipped, tally.failed));
    return Conclusion().status(tally.failed != 0, tally.passed != 0);
}

}  // namespace assay
