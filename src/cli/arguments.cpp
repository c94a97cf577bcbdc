#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <charconv>

#include "cli/adapters.h"
#include "cli/commands.h"
#include "support/parallel.h"

namespace assay {
namespace {

constexpr std::string_view flags_help = "Compiler flags and libraries go last, after --.";

/// CLI11 would read "-1" as a large number.
CLI::Validator whole_number(std::uint64_t least,
                            std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
    const auto check = [=](const std::string& text) {
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        const bool is_good = error == std::errc{} && *end == '\0' && number >= least && number <= most;
        const std::string limit =
            most == std::numeric_limits<std::uint64_t>::max() ? "" : " to " + std::to_string(most);
        return is_good ? std::string()
                       : text + " is not a whole number from " + std::to_string(least) + limit;
    };
    return {check, ""};
}

CLI::Validator above_zero() {
    const auto check = [](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? std::string() : text + " is not a number above 0";
    };
    return {check, ""};
}

class Parser {
public:
    Parser() {
        app_.set_version_flag("--version", "assay " ASSAY_VERSION);
        app_.require_subcommand(1);
        arguments_.running.jobs = available_cores();
        add_discover();
        add_run();
        add_learn_and_review();
        add_matrix();
        for (const Adapter& adapter : adapters)
            add_command(std::string(adapter.name), std::string(adapter.purpose), nullptr);
        add_command("testman", "Write the standalone driver that a spec's CREATE names", testman_command)
            .add_option("SPEC", arguments_.selection.paths, "A .tst file")
            ->required()
            ->type_name("");
        add_command("macros", "Write assaymac.tex, which typesets the tests in a web", macros_command)
            .add_option("-o,--output", arguments_.output_folder, "The folder to write it to (default: .)")
            ->type_name("DIR");
        add_selection(add_command("list", "Name the tests", list_command));
        CLI::App& exporting = add_selection(
            add_command("export", "Write standalone test programs, one for each source", export_command));
        exporting.add_option("-o,--output", arguments_.output_folder, "The folder to write them to")
            ->required()
            ->type_name("DIR");
    }

    std::variant<Arguments, ExitStatus> parse(Strings words) {
        if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
            arguments_.flags.emplace(dashes + 1, words.end());
            words.erase(dashes, words.end());
        }
        if (words.empty() || words.front() == "help") words = {"--help"};
        if (!words.front().starts_with('-') && !contains(names_, words.front())) {
            return give_up(
                {"there is no command " + visible_string(words.front()) + suggestion(words.front(), names_)});
        }
        std::ranges::reverse(words);
        try {
            app_.parse(words);
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() != 0)
                return give_up({.message = error.what(), .detail = "See --help. " + std::string(flags_help)});
            app_.exit(error);
            return ExitStatus::Success;
        }
        arguments_.discovery.jobs = arguments_.running.jobs;
        arguments_.discovery.timeout = arguments_.running.timeout = Seconds(timeout_);
        arguments_.discovery.sources.assign(sources_.begin(), sources_.end());
        arguments_.discovery.folder = folder_;
        return arguments_;
    }

private:
    CLI::App& add_command(const std::string& name, const std::string& purpose,
                          ExitStatus (*command)(const Arguments&)) {
        names_.push_back(name);
        return *app_.add_subcommand(name, purpose)
                    ->footer(std::string(flags_help))
                    ->callback([this, command] { arguments_.command = command; });
    }

    CLI::App& add_selection(CLI::App& command) {
        Selection& selection = arguments_.selection;
        command
            .add_option("PATH", selection.paths,
                        "Folders, tables, specs, webs, universes, checked files, sources or test ids "
                        "(default: tests)")
            ->type_name("");
        command.add_option("-k", selection.patterns, "Only the tests whose id contains this")
            ->type_name("PATTERN")
            ->allow_extra_args(false);
        command.add_option("--row", selection.row, "Only this row or test of each file")
            ->type_name("N")
            ->check(whole_number(1));
        return add_suite_options(command);
    }

    CLI::App& add_suite_options(CLI::App& command) {
        SuiteSettings& suite = arguments_.suite;
        const auto add = [&](const std::string& name, auto& value, const std::string& type,
                             const std::string& help) {
            const auto note = [&suite, name](const std::string& word) {
                append(suite.options_given, {name, word});
            };
            return command.add_option(name, value, help)
                ->type_name(type)
                ->allow_extra_args(false)
                ->each(note)
                ->group("Command suites");
        };
        const auto add_flag = [&](const std::string& name, bool& value, const std::string& help) {
            const auto note = [&suite, name](const std::string&) { suite.options_given.push_back(name); };
            command.add_flag(name, value, help)->each(note)->group("Command suites");
        };
        add("--exe", suite.program, "PROGRAM", "The program that a universe's lines are for");
        add("--root", suite.root, "DIR", "Holds inputs/; tests run as if from DIR/scripts (default: .)");
        add("--expected", suite.expected, "DIR",
            "Expectations, or outputs that a script saved (default: UNIVERSE.expected)");
        add_flag("--merge-stderr", suite.merges_errors,
                 "Standard error goes with the output, as in the Java mts's scripts");
        add("--scrub", suite.scrubbers, "WHAT",
            "Leave out of comparisons: dates, addresses, or a regular expression");
        add("--ignore", suite.ignored, "WHAT", "Do not compare this")
            ->check(CLI::IsMember({"stderr", "status"}));
        add("--format", suite.format, "FORMAT", "What the universe is, if its lines mislead")
            ->check(CLI::IsMember({"stimpl", "bare"}));
        add_flag("--escapes", suite.decodes_escapes,
                 "Decode all of the Java mts's escapes, and not only \\]");
        return command;
    }

    void add_matrix() {
        MatrixOptions& options = arguments_.matrix;
        CLI::App& command = add_command(
            "matrix", "Find which tests of a universe tell which versions from the original", matrix_command);
        command
            .add_option("UNIVERSE", options.universe,
                        "The tests; the original is --exe, else its expectations")
            ->type_name("");
        command.add_option("VERSION", options.versions, "The programs to compare with it")->type_name("");
        CLI::Option* seeds = command
                                 .add_option("--seeds", options.seeding.header,
                                             "Build a version for each macro in this FaultSeeds.h")
                                 ->type_name("FILE");
        command
            .add_option("--source", options.seeding.sources,
                        "A source to build them from (default: those beside it)")
            ->type_name("FILE")
            ->needs(seeds);
        command.add_option("--build", options.seeding.recipe, "Or a command that builds {exe} with {flags}")
            ->type_name("COMMAND")
            ->needs(seeds);
        command.add_option("--read", options.read_file, "Take a matrix from this file, and run nothing")
            ->type_name("FILE");
        command
            .add_option("-o,--output", options.sir_file, "Write it in SIR's format (default: fault-matrix)")
            ->type_name("FILE");
        command.add_option("--csv", options.csv_file, "Write it as CSV")->type_name("FILE");
        add_suite_options(add_running(command));
    }

    CLI::App& add_running(CLI::App& command) {
        command.add_option("-j,--jobs", arguments_.running.jobs, "Processes at once (default: all cores)")
            ->type_name("N")
            ->check(whole_number(1, 1024));
        command.add_option("--timeout", timeout_, "Seconds that one test may take (default: 10)")
            ->type_name("S")
            ->check(above_zero());
        return command;
    }

    void add_spec_options(CLI::App& command) {
        command.add_flag("--isolate", arguments_.specs.isolates, "Give each test of a spec a fresh process");
        command
            .add_option("--testflags", arguments_.specs.test_flags,
                        "The value of TESTFLAGS in specs (default: 0)")
            ->type_name("N");
    }

    void add_discover() {
        DiscoveryOptions& options = arguments_.discovery;
        CLI::App& command =
            add_command("discover", "Search for inputs that take every branch, and store them as tables",
                        discover_command);
        command.add_option("SOURCE", sources_, "Sources, folders of them, or single-header libraries")
            ->required()
            ->type_name("");
        command.add_option("-t,--function", options.functions, "Only this function; can be repeated")
            ->type_name("FUNCTION")
            ->allow_extra_args(false);
        command.add_option("-d,--dir", folder_, "Where the tables go (default: tests/assay)")
            ->type_name("DIR");
        command.add_flag("--public-only", options.is_public_only,
                         "Cover static functions through their callers only");
        command.add_option("--max-time", options.most_seconds, "Seconds of search for the whole command")
            ->type_name("S")
            ->check(above_zero());
        command.add_option("--max-tries", options.most_tries, "Inputs to try for each function")
            ->type_name("N")
            ->check(whole_number(1));
        command
            .add_option("--patience", options.patience,
                        "Search this many times longer without progress (default: 1)")
            ->type_name("X")
            ->check(above_zero());
        command.add_option("--seed", options.seed, "The same seed gives the same tables (default: 0)")
            ->type_name("N")
            ->check(whole_number(0));
        command.add_flag("--fail-on-findings", arguments_.fails_on_findings,
                         "End with status 1 after a crash, undefined behaviour or a hang");
        command.add_flag("-v,--verbose", options.is_verbose,
                         "List every function and open branch, also for several sources");
        add_running(command);
    }

    void add_run() {
        CLI::App& command = add_running(add_selection(add_command("run", "Run the tests", run_command)));
        command
            .add_option("--repeat", arguments_.running.repeat, "Run each test this often; all runs must pass")
            ->type_name("N")
            ->check(whole_number(1, 1'000'000));
        CLI::Option* seed = command
                                .add_option("--seed", arguments_.oracles.seed,
                                            "The seed of a checked file's first repeat (default: random)")
                                ->type_name("N")
                                ->check(whole_number(0, INT32_MAX));
        command
            .add_option("--judge", arguments_.oracles.kept_run,
                        "Judge this kept run of a checked file again, and run nothing")
            ->type_name("DIR")
            ->excludes(seed);
        command.add_option("--json", arguments_.json_file, "Write the verdicts to this file")
            ->type_name("FILE");
        command
            .add_option("--coverage", arguments_.coverage_file,
                        "Append the branches that each test takes to this file")
            ->type_name("FILE");
        command
            .add_option("--log", arguments_.log_file,
                        "Write each verdict, and what specs printed, to this file")
            ->type_name("FILE");
        command.add_flag("--debug", arguments_.debugs, "Run one test under gdb");
        add_spec_options(command);
    }

    void add_learn_and_review() {
        CLI::App& learn = add_running(
            add_selection(add_command("learn", "Store today's outputs as the expectations", learn_command)));
        add_spec_options(learn);
        CLI::Option* prune = learn.add_flag("--prune", arguments_.prunes,
                                            "Also drop the rows that no longer fit their function, and the "
                                            "expectations of lines that are gone");
        learn.add_flag("--undo", arguments_.undoes, "Take back the last learn or review")->excludes(prune);
        CLI::App& review = add_running(add_selection(
            add_command("review", "Accept changed outputs and validate rows, one by one", review_command)));
        review.add_flag("--accept", arguments_.accepts, "Accept every change without asking");
        review.add_flag("--validate", arguments_.validates,
                        "Mark every passing row as validated without asking");
    }

    CLI::App app_{"Assay puts C and C++ code under test.", "assay"};
    Arguments arguments_;
    Strings names_;
    Strings sources_;
    std::string folder_ = DiscoveryOptions().folder;
    double timeout_ = RunOptions().timeout.count();
};

}  // namespace

std::variant<Arguments, ExitStatus> parse_arguments(Strings words) {
    return Parser().parse(std::move(words));
}

}  // namespace assay
