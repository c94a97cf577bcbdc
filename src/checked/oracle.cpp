#include "checked/oracle.h"

#include <fmt/core.h>

#include <set>

#include "checked/plan.h"
#include "isolation/access.h"
#include "run/watch.h"
#include "scheme/primitives.h"
#include "scheme/printer.h"
#include "scheme/reader.h"

namespace assay {
namespace {

using scheme::Datum;
using scheme::stop;
using In = const scheme::Arguments&;
using Cause = scheme::Stop::Cause;

constexpr std::size_t most_explained = 10;

class Consultation {
public:
    Consultation(const OracleSource& source, const Evidence& evidence, std::uint64_t steps)
        : source_(source), evidence_(evidence), machine_(scheme::Dialect::Strict, steps) {}

    Opinion run(const std::function<std::string()>& input) && {
        try {
            define_evidence(input);
            scheme::Reader reader(machine_.heap(), scheme::Dialect::Strict, source_.code);
            while (scheme::Pair* cell = reader.next()) {
                if (!is_directive(*cell)) machine_.evaluate(cell);
            }
        } catch (const scheme::Stop& stopped) {
            append(stopped.cause == Cause::WrongAnswer ? opinion_.objections : opinion_.breakage,
                   source_.explain(stopped));
            opinion_.has_hit_limit = stopped.cause == Cause::Limit;
        }
        if (failures_ > most_explained)
            opinion_.objections.push_back(fmt::format("and {} more failed", failures_ - most_explained));
        opinion_.displayed = machine_.displayed();
        return std::move(opinion_);
    }

private:
    void define_evidence(const std::function<std::string()>& input) {
        const Observation& observation = evidence_.observation;
        machine_.define_check(
            "test", [this](const scheme::Check& check) { hear(check); }, [] { return scheme::nothing; });
        machine_.define("exit-code", 0, 0, [&](In) {
            opinion_.has_read_status = true;
            return Datum::of_integer(observation.exit_code.value_or(0));
        });
        machine_.define("seed", 0, 0, [&](In) { return Datum::of_integer(evidence_.seed); });
        machine_.define("stdout", 0, 0,
                        [&](In) { return whole("stdout", [&] { return observation.printed; }); });
        machine_.define("stderr", 0, 0, [&](In) { return whole("stderr", [&] { return observation.log; }); });
        machine_.define("input", 0, 0, [&](In) {
            const Datum text = whole(source_.file, input);
            text.as<scheme::String>()->is_of_the_test = true;
            return text;
        });
        machine_.define("output", 1, 1,
                        [&](In in) { return whole("./" + in.text(0), [&] { return read_output(in); }); });
        machine_.define("output?", 1, 1, [&](In in) { return Datum::of(path_exists(output_path(in))); });
        machine_.define("outputs", 0, 0, [&](In in) { return output_names(in.heap()); });
        for (const std::string_view name : split(directives, ' '))
            machine_.define(name, 0, scheme::any_number, [name](In) -> Datum {
                stop(fmt::format("({} ...) has to stand at the top of the block", name));
            });
    }

    void hear(const scheme::Check& check) {
        if (!check.value.is(scheme::Kind::Boolean))
            stop("a check has to give #t or #f, and this gave " + scheme::to_text(check.value));
        ++opinion_.checks;
        if (check.value.is_false() && ++failures_ <= most_explained)
            append(opinion_.objections, source_.explain(check));
    }

    /// Each text is made once, however often it is asked for.
    Datum whole(const std::string& name, const std::function<std::string()>& read) {
        if (const auto found = texts_.find(name); found != texts_.end()) return found->second;
        const Datum text = machine_.heap().string(read());
        text.as<scheme::String>()->origin = machine_.heap().symbol(name);
        machine_.keep_alive(text.object);
        return texts_[name] = text;
    }

    fs::path output_path(In in) const {
        in.heap().spend(1000);
        const fs::path name = fs::path(in.text(0)).lexically_normal();
        if (name.empty() || name.is_absolute() || *name.begin() == "..")
            in.refuse(0, "the name of a file in the run's own folder");
        const fs::path path = resolved(evidence_.work() / name);
        if (!is_within(path.native(), evidence_.work().native()))
            stop(name.native() + " is a link that leads out of the run's folder", Cause::WrongAnswer);
        return path;
    }

    std::string read_output(In in) const {
        const fs::path path = output_path(in);
        std::error_code error;
        if (!fs::is_regular_file(path, error))
            stop("the program made no file " + visible_string(in.text(0)), Cause::WrongAnswer);
        if (fs::file_size(path, error) > largest_output)
            stop(visible_string(in.text(0)) + " is larger than the limit of 64 MiB", Cause::WrongAnswer);
        Result<std::string> text = read_file(path);
        if (!text) stop(visible_string(in.text(0)) + ": " + text.error().message, Cause::WrongAnswer);
        return std::move(*text);
    }

    Datum output_names(scheme::Heap& heap) const {
        std::set<std::string> names;
        std::error_code error;
        for (fs::recursive_directory_iterator entry(evidence_.work(), error);
             !error && entry != fs::end(entry); entry.increment(error)) {
            if (std::error_code unreadable; !entry->is_directory(unreadable))
                names.insert(entry->path().lexically_relative(evidence_.work()));
        }
        heap.spend(1000 + (100 * names.size()));
        std::vector<Datum> items;
        for (const std::string& name : names) items.push_back(heap.string(name));
        return heap.list(items);
    }

    const OracleSource& source_;
    const Evidence& evidence_;
    scheme::Machine machine_;
    std::map<std::string, Datum> texts_;
    Opinion opinion_;
    std::size_t failures_ = 0;
};

}  // namespace

Opinion consult_oracle(const OracleSource& source, const std::function<std::string()>& input,
                       const Evidence& evidence, std::uint64_t steps) {
    return Consultation(source, evidence, steps).run(input);
}

}  // namespace assay
