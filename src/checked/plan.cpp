#include "checked/plan.h"

#include <set>

#include "scheme/expansion.h"
#include "scheme/reader.h"
#include "suite/shell_text.h"

namespace assay {
namespace {

using scheme::Pair;
using scheme::stop;

class PlanReader {
public:
    void read(const Pair& form) {
        name_ = form.car.as<scheme::Symbol>()->name;
        if (!is_among(name_, "env requires") &&
            !seen_.insert(name_.starts_with("stdin") ? "stdin" : name_).second)
            stop("a block has only one (" + name_ + " ...)");
        if (name_ == "expect-failure") {
            scheme::parts_of(form, 0, 1);  // Refuses more than one part.
            plan_.should_fail = true;
        } else if (name_ == "env") {
            const std::vector<Pair*> parts = scheme::parts_of(form, 2, 2);
            if (!is_variable_name(text_in(parts[0])))
                stop("env takes the name of a variable, and then its value");
            plan_.environment.push_back(text_in(parts[0]) + "=" + text_in(parts[1]));
        } else if (name_ == "requires") {
            for (const Pair* part : scheme::parts_of(form, 1)) plan_.required.push_back(text_in(part));
        } else {
            read_single(scheme::parts_of(form, 1, 1).front());
        }
    }

    Plan take() && { return std::move(plan_); }

private:
    void read_single(const Pair* part) {
        constexpr std::int64_t most_repeats = 1'000'000;
        const scheme::Datum value = part->car;
        if (name_ == "repeat") {
            if (!value.is(scheme::Kind::Integer) || value.integer < 1 || value.integer > most_repeats)
                stop("repeat takes a whole number from 1 to 1000000");
            plan_.repeats = static_cast<unsigned>(value.integer);
        } else if (name_ == "timeout") {
            plan_.timeout =
                Seconds(value.is(scheme::Kind::Real) ? value.real : static_cast<double>(value.integer));
            if (!value.is_number() || plan_.timeout->count() <= 0)
                stop("timeout takes a number of seconds above 0");
        } else if (name_.starts_with("stdin")) {
            (name_ == "stdin" ? plan_.input : plan_.input_file) = text_in(part);
        } else {
            (name_ == "run" ? plan_.command : plan_.checker) = words_of(text_in(part));
        }
    }

    const std::string& text_in(const Pair* part) const {
        if (!part->car.is(scheme::Kind::String))
            stop(name_ + " takes text in quotes, since it is read before anything runs");
        return part->car.as<scheme::String>()->text;
    }

    Strings words_of(const std::string& command) const {
        if (find_open_quote(command, Shell::Sh)) stop("a quote in this command is never closed");
        for (const char sign : std::string_view("<>|")) {
            if (!find_last_bare(command, sign)) continue;
            stop(std::string("no shell runs this command, so ") + sign +
                 " means nothing; use (stdin-file \"{file}\") or sh -c '...', or put it in quotes");
        }
        Strings words = shell_words(command);
        if (words.empty()) stop(name_ + " needs a command");
        return words;
    }

    Plan plan_;
    std::string name_;
    std::set<std::string> seen_;
};

}  // namespace

bool is_directive(const Pair& cell) {
    const Pair* form = cell.car.as<Pair>();
    return form != nullptr && form->car.is(scheme::Kind::Symbol) &&
           is_among(form->car.as<scheme::Symbol>()->name, directives);
}

std::expected<Plan, Strings> read_plan(const OracleSource& source) {
    scheme::Heap heap(UINT64_MAX);
    scheme::Reader reader(heap, scheme::Dialect::Strict, source.code);
    PlanReader plan;
    std::uint32_t offset = 0;
    try {
        while (const Pair* cell = reader.next()) {
            offset = cell->span.begin;
            if (!cell->car.is(scheme::Kind::Pair))
                stop("each thing in a block is a form in ( ); a comment starts with ;");
            if (is_directive(*cell)) plan.read(*cell->car.as<Pair>());
        }
        Plan whole = std::move(plan).take();
        offset = 0;
        if (whole.command.empty()) stop("this block has no (run \"command\")");
        return whole;
    } catch (scheme::Stop& stopped) {
        stopped.offset = stopped.offset.value_or(offset);
        return std::unexpected(source.explain(stopped));
    }
}

}  // namespace assay
