#include "cli/coco_arguments.h"

#include <CLI/CLI.hpp>

#include "report/console.h"
#include "target/protocol.h"

namespace assay {
namespace {

constexpr std::string_view coco_footer =
    "Without --learn or --discover, it runs the rows of one test or of all.\n"
    "Exit status: 0 success, 64 bad command line, 65 bad data file, 66 a test failed, 67 a test crashed,\n"
    "68 not implemented, 69 error in the target.";

CLI::Validator number_between(double least, double most, const std::string& wanted) {
    const auto check = [=](const std::string& word) {
        char* end = nullptr;
        const double number = std::strtod(word.c_str(), &end);
        const bool is_fit = !word.empty() && *end == '\0' && number >= least && number <= most;
        return is_fit ? "" : "it takes " + wanted + ", not " + visible_string(word);
    };
    return {check, ""};
}

void add_coco_options(CLI::App& app, CocoArguments& arguments) {
    const CLI::Validator named(
        [](const std::string& word) { return word.empty() ? "it cannot be empty" : ""; }, "");
    app.add_option("-e", arguments.target, "The target: a program that `assay cc` built")
        ->required()
        ->type_name("PATH")
        ->check(named);
    app.add_option("-d,--data-dir", arguments.folder,
                   "The folder of the data files; by default the working folder")
        ->type_name("PATH")
        ->check(named);
    CLI::Option* test =
        app.add_option("-t", arguments.test, "The name of one test")->type_name("TEST")->check(named);
    CLI::Option* list = app.add_flag("-l,--list", arguments.lists, "Name the target's tests");
    app.add_flag("-v,--verbose", arguments.is_verbose, "Show every row");
    CLI::Option* learn =
        app.add_flag("--learn,--cs-learn", arguments.learns, "Store each row's outputs in the data file")
            ->excludes(list);
    app.add_flag("--discover,--cs-discover", arguments.discovers, "Find new rows for the test that -t names")
        ->needs(test)
        ->excludes(learn)
        ->excludes(list);

    const double largest = std::numeric_limits<double>::max();
    const CLI::Validator count = number_between(1, largest, "a whole number above 0");
    const CLI::Validator seconds = number_between(0, largest, "a number of seconds");
    app.option_defaults()->always_capture_default()->group("Discovery");
    app.add_option("--max-tries", arguments.most_tries, "The most rows to try")
        ->check(number_between(0, largest, "a whole number"));
    app.add_option("--max-time", arguments.most_seconds, "Seconds after which to stop; 0 for no limit")
        ->check(seconds);
    app.add_option("--max-coverage", arguments.most_coverage,
                   "The percentage of branches at which to stop; negative for none")
        ->check(number_between(-largest, largest, "a percentage"));
    app.add_option("--update", arguments.update_seconds, "Seconds between status lines; 0 for none")
        ->check(seconds);
    app.add_option("--save-interval", arguments.save_seconds,
                   "Seconds between saves; 0 to save only at the end")
        ->check(seconds);
    app.option_defaults()->group("Fine-tuning");
    app.add_option("--timeout", arguments.timeout_milliseconds, "Milliseconds that a row may take")
        ->check(count);
    app.add_option("--batch-size", arguments.batch_size, "Accepted for old scripts; it changes nothing")
        ->check(count);
}

}  // namespace

std::variant<CocoArguments, ExitStatus> parse_coco_arguments(Strings words) {
    CocoArguments arguments;
    CLI::App app(
        "Drives a target with hand-written tests: finds rows for them, runs the rows, or learns their "
        "outputs.",
        "cocotestengine");
    app.footer(std::string(coco_footer));
    app.option_defaults()->take_last();
    add_coco_options(app, arguments);
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        print_line(trimmed(app.help()));
        return ExitStatus::Success;
    } catch (const CLI::ParseError& error) {
        print_error({error.what() + std::string("; see cocotestengine --help")});
        return static_cast<ExitStatus>(assay_bad_command_line);
    }
    return arguments;
}

}  // namespace assay
