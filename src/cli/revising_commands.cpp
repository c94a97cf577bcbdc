// `learn` and `review`: the only commands that change an expectation.

#include <fmt/core.h>

#include <csignal>
#include <iostream>

#include "build/undo.h"
#include "cli/commands.h"
#include "cli/selection.h"
#include "model/display.h"
#include "model/json.h"
#include "report/console.h"
#include "report/terminal.h"
#include "spec/filling.h"
#include "support/interrupt.h"
#include "table/revision.h"

namespace assay {
namespace {

/// The selected rows as they stand, and what has been decided about them.
class Sitting {
public:
    explicit Sitting(const Arguments& arguments)
        : tests_(arguments, conclusion_),
          standings_(examine(tests_.groups<TableGroup>(), arguments.running,
                             [this](const Diagnostic& error) { conclusion_.add(error); })) {}

    const std::vector<Standing>& standings() const { return standings_; }
    /// Nothing is pruned unless everything could be read and built.
    bool is_whole() const { return !conclusion_.has_errors(); }

    static void show(std::string_view label, const Standing& standing) {
        print_entry(label, standing.group->describe(standing.test), standing.judgement.reasons);
    }

    void accept(const Standing& standing) {
        revision_.accept(standing);
        ++accepted_;
    }

    void validate(const Standing& standing) {
        revision_.validate(standing);
        ++validated_;
    }

    void prune(const Standing& standing) {
        if (!standing.judgement.is_shared || standing.test == 0) show("PRUNE", standing);
        revision_.prune(standing);
        ++pruned_;
    }

    void leave_failing(const Standing& standing) {
        failures_.report(
            {standing.group->id(standing.test), standing.judgement, standing.group->describe(standing.test)});
        ++failing_;
    }

    /// Gives each `IS {?}` of the selected specs its value.
    void fill_specs(Seconds timeout) {
        for (SpecGroup* group : tests_.groups<SpecGroup>()) {
            if (const Result<> filled = fill(*group, timeout); !filled) conclusion_.add(filled.error());
        }
    }

    void count_failing() { ++failing_; }

    ExitStatus finish(std::string_view accepted_word) {
        failures_.finish();
        if (interrupted()) {
            print_line("interrupted; nothing was changed");
        } else if (const Result<> saved = save(); !saved) {
            conclusion_.add(saved.error());
        } else {
            Strings counts = {fmt::format("{} {}", accepted_, accepted_word)};
            if (validated_ != 0) counts.push_back(fmt::format("{} validated", validated_));
            if (pruned_ != 0) counts.push_back(fmt::format("{} pruned", pruned_));
            counts.push_back(fmt::format("{} still failing", failing_));
            print_line(join(counts, ", ") + (accepted_ + validated_ + pruned_ != 0
                                                 ? "; to take it back: assay learn --undo"
                                                 : ""));
        }
        return conclusion_.status(failing_ != 0, !standings_.empty() || has_run_specs_);
    }

private:
    Result<> fill(SpecGroup& group, Seconds timeout) {
        TRY(group.build());
        has_run_specs_ = true;
        const Fillings fillings = find_fillings(group, timeout);
        for (const Outcome& failure : fillings.failures) failures_.report(failure);
        failing_ += fillings.failures.size();
        filled_files_.merge(TRY(filled_files(fillings.found, group.spec().web.has_value())));
        for (const auto& [check, test, value] : fillings.found) {
            print_entry("LEARN",
                        {.title = group.describe(test).title,
                         .place = {check->expected.place.file, check->expected.place.line}},
                        {check->expression.text + " is " + value});
        }
        accepted_ += fillings.found.size();
        return {};
    }

    Result<> save() {
        filled_files_.merge(TRY(revision_.changed_files()));
        return replace_undoably(filled_files_);
    }

    std::map<fs::path, std::string> filled_files_;
    bool has_run_specs_ = false;
    Conclusion conclusion_;
    SelectedTests tests_;
    std::vector<Standing> standings_;
    Revision revision_;
    TerminalReporter failures_;
    std::size_t accepted_ = 0;
    std::size_t validated_ = 0;
    std::size_t pruned_ = 0;
    std::size_t failing_ = 0;
};

ExitStatus undo() {
    const Result<std::vector<fs::path>> restored = undo_replacement();
    if (!restored) return give_up(restored.error());
    for (const fs::path& path : *restored) print_line("restored " + shown_path(path));
    return ExitStatus::Success;
}

/// Asks on standard input, until the user quits or it ends.
class Questions {
public:
    bool is_over() const { return is_over_; }

    bool ask(std::string_view question) {
        std::string answer;
        while (!is_over_ && !is_among(answer, "y yes n no")) {
            std::cout << "      " << question << " [y]es, [n]o, [q]uit: " << std::flush;
            is_over_ = !std::getline(std::cin, answer);
            answer = lower_case(trimmed(answer));
            is_over_ = is_over_ || is_among(answer, "q quit");
        }
        print_line("");
        return !is_over_ && answer.starts_with('y');
    }

private:
    bool is_over_ = false;
};

void review_in_dialogue(Sitting& sitting) {
    std::ignore =
        std::signal(SIGINT, SIG_DFL);  // Nothing is running, and Ctrl-C should not wait for an answer.
    Questions questions;
    for (const Standing& standing : sitting.standings()) {
        if (standing.kind == Standing::Kind::Passes) continue;
        if (standing.kind != Standing::Kind::Differs || questions.is_over()) {
            sitting.leave_failing(standing);
            continue;
        }
        Sitting::show("ROW", standing);
        if (questions.ask("Is the new result right?")) {
            sitting.accept(standing);
            sitting.validate(standing);
        } else {
            sitting.count_failing();
        }
    }
    for (const Standing& standing : sitting.standings()) {
        const Row& row = standing.group->row(standing.test);
        if (standing.kind != Standing::Kind::Passes || row.is_validated || questions.is_over()) continue;
        print_entry("ROW", standing.group->describe(standing.test),
                    display_outputs(parse_value(row.outputs).value()));
        if (questions.ask("Is this right?")) sitting.validate(standing);
    }
}

}  // namespace

ExitStatus learn_command(const Arguments& arguments) {
    if (arguments.undoes) return undo();
    Sitting sitting(arguments);
    for (const Standing& standing : sitting.standings()) {
        if (standing.kind == Standing::Kind::Differs) {
            Sitting::show("LEARN", standing);
            sitting.accept(standing);
        } else if (standing.kind == Standing::Kind::Obsolete && arguments.prunes && sitting.is_whole()) {
            sitting.prune(standing);
        } else if (standing.kind != Standing::Kind::Passes) {
            sitting.leave_failing(standing);
        }
    }
    sitting.fill_specs(arguments.running.timeout);
    return sitting.finish("learned");
}

ExitStatus review_command(const Arguments& arguments) {
    Sitting sitting(arguments);
    if (!arguments.accepts && !arguments.validates) {
        if (!interrupted()) review_in_dialogue(sitting);
        return sitting.finish("accepted");
    }
    for (const Standing& standing : sitting.standings()) {
        const bool is_accepted = standing.kind == Standing::Kind::Differs && arguments.accepts;
        if (is_accepted) {
            Sitting::show("LEARN", standing);
            sitting.accept(standing);
        }
        if (!is_accepted && standing.kind != Standing::Kind::Passes) {
            sitting.leave_failing(standing);
        } else if (arguments.validates && !standing.group->row(standing.test).is_validated) {
            sitting.validate(standing);
        }
    }
    return sitting.finish("accepted");
}

}  // namespace assay
