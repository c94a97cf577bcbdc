#include "tablix/ttf_oracle.h"

#include <fmt/core.h>

#include "checked/oracle_source.h"
#include "runtime_texts.h"
#include "scheme/primitives.h"
#include "scheme/printer.h"
#include "scheme/reader.h"

namespace assay {
namespace {

using scheme::Datum;
using scheme::Kind;
using scheme::stop;
using In = const scheme::Arguments&;

constexpr std::string_view first_marker = "BEGIN TTF BLOCK";
constexpr std::string_view last_marker = "END TTF BLOCK";

class TtfOracle {
public:
    TtfOracle(const OracleSource& source, const Timetable& timetable, std::uint64_t steps)
        : source_(source), timetable_(timetable), machine_(scheme::Dialect::Tablix, steps) {}

    Judgement run(std::size_t start) && {
        try {
            define_procedures();
            scheme::Reader reader(machine_.heap(), scheme::Dialect::Tablix, source_.code, start);
            scheme::Pair* cell = reader.next();
            for (; cell != nullptr && !source_.code.substr(cell->span.begin).starts_with(last_marker);
                 cell = reader.next())
                machine_.evaluate(cell);
            throw scheme::Stop{.message = "the block ends without a call of test-ttf",
                               .offset = cell != nullptr ? cell->span.begin : start};
        } catch (const scheme::Stop& stopped) {
            if (stopped.cause != scheme::Stop::Cause::Finished)
                judgement_ = {Verdict::Error, source_.explain(stopped)};
        }
        judgement_.printed = machine_.displayed();
        return std::move(judgement_);
    }

private:
    void define_procedures() {
        machine_.define_check(
            "test-ttf", [this](const scheme::Check& check) { hear(check); },
            []() -> Datum { stop("", scheme::Stop::Cause::Finished); });
        machine_.define("get", 2, scheme::any_number,
                        [this](In in) { return Datum::of_integer(assigned(in)); });
        machine_.define("check", 3, scheme::any_number, [this](In in) {
            const std::size_t id = assigned(in);
            const std::size_t low = resource(in, 2);
            const std::size_t high = in.size() > 3 ? resource(in, 3) : low;
            return Datum::of(low <= id && id <= high);
        });
        machine_.define("debug", 0, scheme::any_number, [this](In in) {
            for (const Datum value : in.all()) machine_.display("debug: " + scheme::to_text(value) + "\n");
            return Datum::of(true);
        });
        // The original's test-ttf ends with (quit 2) if all is well, and with (quit 1) if not.
        machine_.define("quit", 0, 1, [this](In in) -> Datum {
            if (in.size() == 0 || in.integer(0) < 1 || in.integer(0) > 2)
                stop("the block quits without a verdict");
            if (in.integer(0) == 1)
                judgement_ = {Verdict::Failed, {"the block quits with 1, which means that a test failed"}};
            stop("", scheme::Stop::Cause::Finished);
        });
        define_shorthands();
    }

    /// They go through the global `get` and `check`, which a block may replace.
    void define_shorthands() {
        scheme::Heap& heap = machine_.heap();
        const Datum makers = machine_.evaluate(
            scheme::Reader(heap, scheme::Dialect::Tablix, runtime::scheme_tablix_scm, 0, false).next());
        machine_.keep_alive(makers.object);
        for (const Timetable::ResourceType& type : timetable_.types) {
            for (const auto& [prefix, maker] :
                 {std::pair{"get-", makers.as<scheme::Pair>()->car}, {"", makers.as<scheme::Pair>()->cdr}}) {
                const Datum call = heap.list(std::array{maker, heap.string(type.name)});
                heap.symbol(prefix + lower_case(type.name))->value =
                    machine_.evaluate(heap.pair(call, {}).as<scheme::Pair>());
            }
        }
    }

    void hear(const scheme::Check& check) {
        constexpr std::size_t most_explained = 10;
        ++checks_;
        if (!check.value.is_false()) return;
        judgement_.verdict = Verdict::Failed;
        judgement_.reasons.push_back(fmt::format("test-ttf: test number {} failed", checks_));
        if (++failures_ > most_explained) return;
        for (const std::string& line : source_.explain(check)) judgement_.reasons.push_back("  " + line);
    }

    const Timetable::ResourceType& type_in(In in) const {
        const auto found =
            std::ranges::find(timetable_.types, in.string(0).text, &Timetable::ResourceType::name);
        if (found == timetable_.types.end()) stop("there is no type of resource " + scheme::to_text(in[0]));
        return *found;
    }

    /// By its name or its id. The original drops a fraction.
    static std::size_t identify(Datum given, const std::map<std::string, std::size_t, std::less<>>& ids,
                                std::size_t count, std::string_view what) {
        if (const auto* name = given.as<scheme::String>()) {
            if (const auto found = ids.find(name->text); found != ids.end()) return found->second;
        } else if (!given.is_number()) {
            stop(fmt::format("name the {} by a number or a string, and not by {}", what,
                             scheme::to_text(given)));
        } else if (const double id = given.is(Kind::Real) ? given.real : static_cast<double>(given.integer);
                   id > -1 && id < static_cast<double>(count)) {
            return static_cast<std::size_t>(id);
        }
        stop(fmt::format("there is no {} {}", what, scheme::to_text(given)));
    }

    std::size_t resource(In in, std::size_t index) const {
        const Timetable::ResourceType& type = type_in(in);
        return identify(in[index], type.ids, type.count, type.name);
    }

    std::size_t assigned(In in) const {
        const Timetable::ResourceType& type = type_in(in);
        const std::size_t event = identify(in[1], timetable_.events, timetable_.event_count, "event");
        if (!type.assigned[event]) stop(fmt::format("event {} has no {}", event, type.name));
        return *type.assigned[event];
    }

    const OracleSource& source_;
    const Timetable& timetable_;
    scheme::Machine machine_;
    Judgement judgement_;
    std::size_t checks_ = 0;
    std::size_t failures_ = 0;
};

}  // namespace

Judgement judge_timetable(const fs::path& file, std::string_view text, const Timetable& timetable,
                          std::uint64_t steps) {
    const std::size_t marker = text.find(first_marker);
    if (marker == std::string::npos)
        return {Verdict::Error,
                {fmt::format("{}: it has no {}, in capitals", shown_path(file), first_marker)}};
    const OracleSource source{file, text, text};
    return TtfOracle(source, timetable, steps).run(std::min(text.find('\n', marker), text.size()));
}

}  // namespace assay
