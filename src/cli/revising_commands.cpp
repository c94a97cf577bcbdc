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
#include "suite/learning.h"
#include "support/interrupt.h"
#include "table/revision.h"

namespace assay {
namespace {

/// The selected rows as they stand, and what has been decided about them.
class Sitting {
public:
    using Decision = std::function<bool(const SuiteGroup&, std::size_t test, const Judgement&, bool is_new)>;

    explicit Sitting(const Arguments& arguments)
        : prunes_(arguments.prunes),
          tests_(arguments, conclusion_),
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

    /// Runs the selected suites. `accepts` is asked about each result that could be stored.
    void revise_suites(const RunOptions& options, const Decision& accepts) {
        for (SuiteGroup* group : tests_.groups<SuiteGroup>()) {
            if (const Result<> revised = revise(*group, options, accepts); !revised)
                conclusion_.add(revised.error());
        }
    }

    /// The first few of a suite's first expectations are enough to show what is being stored.
    bool show_learned(const SuiteGroup& group, std::size_t test, const Judgement& judgement, bool is_new) {
        constexpr std::size_t most_new_shown = 5;
        if (!is_new || !group.expectations().is_empty() || ++first_expectations_ <= most_new_shown)
            print_entry(is_new ? "NEW" : "LEARN", group.describe(test), judgement.reasons);
        else
            ++unshown_;
        return true;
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
        return conclusion_.status(failing_ != 0, !standings_.empty() || has_run_others_);
    }

private:
    Result<> revise(SuiteGroup& group, const RunOptions& options, const Decision& accepts) {
        const auto report = [&](std::size_t test, Judgement judgement) {
            failures_.report({group.id(test), std::move(judgement), group.describe(test)});
            ++failing_;
        };
        Lesson lesson(group);
        show_status("running " + counted(group.size(), "test"));
        TRY(lesson.prepare(options, report));
        has_run_others_ = true;
        lesson.decide([&](std::size_t test, const Judgement& judgement, bool is_new) {
            const bool is_accepted = accepts(group, test, judgement, is_new);
            ++(is_accepted ? accepted_ : failing_);
            return is_accepted;
        });
        if (unshown_ != 0)
            print_line(fmt::format("and {} more in {}", std::exchange(unshown_, 0),
                                   shown_path(group.expectations().folder())));
        const bool prunes = prunes_ && is_whole() && group.size() == group.suite().universe.size();
        if (prunes) pruned_ += group.expectations().unused().size();
        return interrupted() ? Result<>{} : lesson.save(prunes, changes_);
    }

    Result<> fill(SpecGroup& group, Seconds timeout) {
        TRY(group.build());
        has_run_others_ = true;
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
        for (const auto& [path, text] : filled_files_) TRY(changes_.add(path, text));
        return apply_undoably(std::move(changes_));
    }

    bool prunes_;
    std::map<fs::path, std::string> filled_files_;
    Changes changes_;
    bool has_run_others_ = false;
    Conclusion conclusion_;
    SelectedTests tests_;
    std::vector<Standing> standings_;
    Revision revision_;
    TerminalReporter failures_;
    std::size_t accepted_ = 0;
    std::size_t validated_ = 0;
    std::size_t pruned_ = 0;
    std::size_t failing_ = 0;
    std::size_t first_expectations_ = 0;
    std::size_t unshown_ = 0;
};

ExitStatus undo() {
    const Result<std::vector<fs::path>> restored = undo_changes();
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
        // Nothing is running, and Ctrl-C should not wait for an answer.
        std::ignore = std::signal(SIGINT, SIG_DFL);
        while (!is_over_ && !is_among(answer, "y yes n no")) {
            std::cout << "      " << question << " [y]es, [n]o, [q]uit: " << std::flush;
            is_over_ = !std::getline(std::cin, answer);
            answer = lower_case(trimmed(answer));
            is_over_ = is_over_ || is_among(answer, "q quit");
        }
        catch_interrupts();
        print_line("");
        return !is_over_ && answer.starts_with('y');
    }

private:
    bool is_over_ = false;
};

void review_in_dialogue(Sitting& sitting, const RunOptions& options) {
    Questions questions;
    sitting.revise_suites(options,
                          [&](const SuiteGroup& group, std::size_t test, const Judgement& judgement, bool) {
                              if (!questions.is_over())
                                  print_entry("TEST", group.describe(test), judgement.reasons);
                              return !questions.is_over() && questions.ask("Is the new result right?");
                          });
    if (interrupted()) return;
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
    sitting.revise_suites(arguments.running, std::bind_front(&Sitting::show_learned, &sitting));
    return sitting.finish("learned");
}

ExitStatus review_command(const Arguments& arguments) {
    Sitting sitting(arguments);
    if (!arguments.accepts && !arguments.validates) {
        if (!interrupted()) review_in_dialogue(sitting, arguments.running);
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
    sitting.revise_suites(arguments.running, [&](const SuiteGroup& group, std::size_t test,
                                                 const Judgement& judgement, bool is_new) {
        if (!arguments.accepts) print_entry("FAIL", group.describe(test), judgement.reasons);
        return arguments.accepts && sitting.show_learned(group, test, judgement, is_new);
    });
    return sitting.finish("accepted");
}

}  // namespace assay
