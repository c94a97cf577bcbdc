#include "spec/driver.h"

#include <fmt/core.h>

#include "runtime_texts.h"
#include "spec/code_writer.h"
#include "spec/stub_target.h"

namespace assay {
namespace {

class DriverWriter {
public:
    DriverWriter(const Spec& spec, const DriverInputs& inputs)
        : spec_(spec), inputs_(inputs), writer_(inputs) {
        driver_.bodies.emplace_back();
    }

    Result<Driver> write() && {
        for (const Stub& stub : spec_.stubs) {
            const std::size_t function = function_of(stub);
            driver_.functions[function].usual_choice = choice_of(stub);
        }
        const std::string tests = TRY(write_tests());
        writer_.allow_counts(counts_of_all());
        TRY(writer_.add(spec_.globals));
        writer_.add(fmt::format("extern int {};\n", marker::end_of_globals));
        const std::string globals = writer_.take();
        const std::string stubs = TRY(write_stubs());
        const bool is_standalone = !inputs_.folder.empty();
        const std::string own_linkage = inputs_.language == Language::Cpp ? "extern \"C\" " : "";
        const std::string linkage = is_standalone ? "static " : own_linkage;
        std::string functions;
        for (std::size_t test = 0; test < spec_.tests.size(); ++test)
            functions += function_name(test) + (test % 6 == 5 ? ",\n" : ", ");
        std::string prelude(is_standalone ? "" : runtime::spec_checks_h);
        if (!is_standalone)
            prelude += fmt::format(
                "{0}const double assay_spec_delta = {1};\n{2} long assay_call_counts[];\n{2} int "
                "assay_choices[];\n",
                linkage, spec_.delta, linkage.empty() ? "extern" : linkage);
        if (spec_.uses_mfc) prelude += runtime::spec_mfc_h;
        driver_.text =
            fill_template(runtime::spec_driver_c_in,
                          {{"PRELUDE", prelude},
                           {"SOURCES", write_sources()},
                           {"GLOBALS", globals},
                           {"STUBS", stubs},
                           {"TESTS", tests},
                           {"GUARD", fill_template(runtime::spec_guard_c_in, {{"LINKAGE", linkage}})},
                           {"LINKAGE", linkage},
                           {"FUNCTIONS", functions}});
        return std::move(driver_);
    }

private:
    std::size_t function_of(const Stub& stub) {
        const std::string key = StubTarget::parse(stub.target.text).key();
        const auto [entry, is_new] = function_indexes_.emplace(key, driver_.functions.size());
        if (is_new) driver_.functions.push_back({stub.target});
        return entry->second;
    }

    /// A stub that many tests inherit has one body.
    unsigned choice_of(const Stub& stub) {
        if (stub.body.empty()) return 0;
        const auto [entry, is_new] = choices_.emplace(stub.target.place, driver_.bodies.size());
        if (is_new) driver_.bodies.push_back({function_of(stub), &stub});
        return entry->second;
    }

    /// `CALLS` takes the name alone, or with the types of its parameters.
    void add_counts(const std::vector<Stub>& stubs, std::map<std::string, std::size_t>& counts) {
        for (const Stub& stub : stubs) {
            const StubTarget target = StubTarget::parse(stub.target.text);
            counts[target.name] = counts[target.key()] = function_of(stub);
        }
    }

    std::map<std::string, std::size_t> counts_of_all() {
        std::map<std::string, std::size_t> counts;
        for (const Test& test : spec_.tests) add_counts(test.stubs, counts);
        add_counts(spec_.stubs, counts);
        return counts;
    }

    Result<std::string> write_tests() {
        auto refinement = inputs_.refinements.begin();
        for (const Test& test : spec_.tests) {
            std::string preparation;
            for (const Stub& stub : test.stubs) {
                const std::size_t function = function_of(stub);
                preparation += fmt::format("assay_choices[{}] = {}; ", function, choice_of(stub));
            }
            std::map<std::string, std::size_t> counts;
            add_counts(spec_.stubs, counts);
            add_counts(test.stubs, counts);
            writer_.allow_counts(std::move(counts));
            driver_.claims.push_back(
                TRY(write_test(writer_, test, driver_.claims.size(), preparation,
                               test.refinement ? *refinement++ : fs::path(), inputs_.language)));
        }
        return writer_.take();
    }

    /// The head of each body is known only once the source has been read.
    Result<std::string> write_stubs() {
        if (!inputs_.folder.empty()) return "";
        writer_.add("#pragma GCC diagnostic push\n#pragma GCC diagnostic error \"-Wreturn-type\"\n");
        for (std::size_t index = 1; index < driver_.bodies.size(); ++index) {
            const auto& [function, stub] = driver_.bodies[index];
            writer_.add(fmt::format("#define REAL assay_real_{}\n", index));
            writer_.move_to(stub->target.place);
            writer_.add(fmt::format("{} {} {{", marker::stub_head, index));
            TRY(writer_.add(stub->body));
            writer_.move_to(stub->target.place);
            writer_.add("}\n#undef REAL\n");
        }
        return writer_.take() + "#pragma GCC diagnostic pop\n" + std::string(marker::stub_tables) + "\n";
    }

    std::string write_sources() {
        writer_.add(fmt::format("extern int {};\n", marker::start_of_sources));
        if (!inputs_.source.empty()) writer_.add("#include \"" + inputs_.source + "\"\n");
        for (const Phrase& header : spec_.headers) {
            const fs::path path = find_written_path(fs::path(header.place.file).parent_path(), header.text);
            std::string name = replace_all(header.text, "\\", "/");
            if (path_exists(path))
                name = inputs_.folder.empty() ? path.native() : portable_path(path, inputs_.folder);
            writer_.move_to(header.place);
            writer_.add("#include " + (name.starts_with('<') ? name : '"' + name + '"') + "\n");
        }
        return fmt::format(
            "{}\nextern int {};\n{}{}", writer_.take(), marker::end_of_sources, writer_.needed_headers(),
            std::ranges::any_of(spec_.tests, &Test::expects_process_end) ? "#include <setjmp.h>\n" : "");
    }

    const Spec& spec_;
    const DriverInputs& inputs_;
    CodeWriter writer_;
    Driver driver_;
    std::map<std::string, std::size_t> function_indexes_;
    std::map<Place, unsigned> choices_;
};

}  // namespace

Result<Driver> write_driver(const Spec& spec, const DriverInputs& inputs) {
    return DriverWriter(spec, inputs).write();
}

}  // namespace assay
