#include <fmt/format.h>

#include "runtime_texts.h"
#include "source/rewriter.h"
#include "spec/c_text.h"
#include "spec/promises.h"
#include "spec/stub_target.h"
#include "spec/stubs.h"

namespace assay {
namespace {

using Way = StubPlan::Way;

std::string declarable(const std::string& type) {
    return type.find_first_of("([") == std::string::npos ? type : "__typeof__(" + type + ")";
}

/// Spells the parts of one function's declaration.
class Signature {
public:
    Signature(const Callable& callable, bool is_cpp) : callable_(callable), is_cpp_(is_cpp) {
        for (std::size_t index = 0; index < callable.parameters.size(); ++index)
            names_.push_back(fmt::format("assay_{}", index + 1));
    }

    void rename(std::size_t parameter, const std::string& name) {
        if (!name.empty()) names_[parameter] = name;
    }

    bool has_object() const { return !callable_.class_name.empty() && !callable_.is_static_member; }
    std::string result() const { return declarable(callable_.result); }
    std::string object() const {
        return (callable_.is_const ? "const " : "") + callable_.class_name + " *assay_object";
    }
    std::string qualifier() const { return callable_.is_const ? " const" : ""; }

    std::string parameters(bool with_object = false,
                           std::string Callable::Parameter::* type = &Callable::Parameter::type) const {
        Strings list;
        if (with_object && has_object()) list.push_back(object());
        for (std::size_t index = 0; index < names_.size(); ++index)
            list.push_back(declarable(callable_.parameters[index].*type) + " " + names_[index]);
        if (callable_.is_variadic) list.emplace_back("...");
        return "(" + (list.empty() ? "void" : join(list, ", ")) + ")";
    }

    std::string arguments(bool with_object = false) const {
        Strings list;
        if (with_object && has_object()) list.emplace_back("this");
        for (const std::string& name : names_)
            list.push_back(is_cpp_ ? fmt::format("static_cast<__decltype({0}) &&>({0})", name) : name);
        return "(" + join(list, ", ") + ")";
    }

    /// A pointer of any function type, as one to this function or to a body for it.
    std::string cast(const std::string& pointer,
                     std::string Callable::Parameter::* type = &Callable::Parameter::type) const {
        return fmt::format("(*({} (*){})(void (*)(void)){})", result(), parameters(true, type), pointer);
    }

    /// The statement that hands a call to the stub in force.
    std::string entry(std::size_t stub, const std::string& real) const {
        return fmt::format(
            "{{ void (*assay_body)(void) = assay_enter({}, (void (*)(void)){}); if (assay_body) return {}{}; "
            "}}",
            stub, real, cast("assay_body"), arguments(true));
    }

private:
    const Callable& callable_;
    bool is_cpp_;
    Strings names_;
};

class StubWriter {
public:
    StubWriter(const Driver& driver, const std::vector<StubPlan>& plans, std::vector<Part>& parts)
        : driver_(driver), plans_(plans), parts_(parts), edits_(parts.size()), is_cpp_(is_cpp(0)) {}

    void run() {
        std::string definitions;
        for (std::size_t stub = 0; stub < plans_.size(); ++stub) {
            for (std::size_t part = 0; part < parts_.size(); ++part) {
                if (plans_[stub].by_part[part])
                    plans_[stub].way == Way::AtCallers ? redirect(stub, part) : guard_entry(stub, part);
            }
            definitions += stand_in(stub);
        }
        Strings bodies = {"0"};
        for (std::size_t index = 1; index < driver_.bodies.size(); ++index)
            bodies.push_back("(assay_function)" + add_head(index));
        std::vector<unsigned> usual;
        for (const StubbedFunction& function : driver_.functions) usual.push_back(function.usual_choice);
        usual.push_back(0);
        const std::string tables = fill_template(runtime::spec_stub_tables_c_in,
                                                 {{"CONSTANT", is_cpp_ ? "extern const" : "const"},
                                                  {"COUNT", std::to_string(plans_.size())},
                                                  {"CHOICES", fmt::to_string(fmt::join(usual, ", "))},
                                                  {"BODIES", join(bodies, ", ")}});
        replace(marker::stub_tables, definitions + (is_cpp_ ? "extern \"C\" { " + tables + " }" : tables));
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            if (!edits_[part].empty())
                parts_[part].text = rewrite(parts_[part].text, std::move(edits_[part]));
        }
    }

private:
    bool is_cpp(std::size_t part) const { return parts_[part].compiler->language() == Language::Cpp; }

    void replace(std::string_view word, std::string text) {
        edits_.front().push_back(
            {parts_.front().offset_of(word), static_cast<unsigned>(word.size()), std::move(text)});
    }

    void guard_entry(std::size_t stub, std::size_t part) {
        const Callable& own = *plans_[stub].by_part[part];
        for (const Stretch& head : own.heads) append(edits_[part], without_promises(parts_[part].text, head));
        if (!own.body) return;
        Signature signature(own, is_cpp(part));
        for (std::size_t index = 0; index < own.parameters.size(); ++index) {
            const Callable::Parameter& parameter = own.parameters[index];
            if (parameter.place_for_name == 0) signature.rename(index, parameter.name);
            if (parameter.place_for_name != 0)
                edits_[part].push_back({parameter.place_for_name, 0, fmt::format(" assay_{}", index + 1)});
        }
        const std::string self =
            is_cpp(part) ? fmt::format("({} (*){})::{}", signature.result(), signature.parameters(), own.name)
                         : own.name;
        edits_[part].push_back({*own.body, 0, signature.entry(stub, own.class_name.empty() ? self : "0")});
    }

    void redirect(std::size_t stub, std::size_t part) {
        const Callable& callable = plans_[stub].callable;
        if (!parts_[part].is_source) return;
        const Signature signature(callable, is_cpp(part));
        for (const Callable::Reference& reference : plans_[stub].by_part[part]->references) {
            const std::string written =
                parts_[part].text.substr(reference.begin, reference.end - reference.begin);
            const std::string original =
                plans_[stub].by_part[part]->body ? written : fmt::format("assay_original_{}", stub);
            const std::string pointer =
                callable.is_variadic ? fmt::format("assay_pick({}, (void (*)(void)){})", stub, original)
                                     : fmt::format("assay_via_{}", stub);
            edits_[part].push_back(
                {reference.begin, reference.end - reference.begin, signature.cast(pointer)});
        }
        edits_[part].push_back({0, 0, declarations(stub, is_cpp(part))});
    }

    /// Under names of their own, so that they need none of the source's types.
    std::string declarations(std::size_t stub, bool is_cpp) const {
        return fmt::format("{0}void assay_via_{1}(void); {0}void assay_original_{1}(void) __asm__({2});\n",
                           is_cpp ? "extern \"C\" " : "", stub, c_literal(plans_[stub].callable.symbol));
    }

    /// What callers get to in place of the function.
    std::string stand_in(std::size_t stub) const {
        const StubPlan& plan = plans_[stub];
        const Callable& callable = plan.callable;
        const Signature signature(callable, is_cpp_);
        if (plan.way == Way::AtEntry || callable.is_variadic) return {};
        if (plan.way == Way::InItsPlace) {
            const std::string self =
                callable.class_name.empty()
                    ? fmt::format("({} (*){})::{}", signature.result(), signature.parameters(), callable.name)
                    : "0";
            return fmt::format("auto {}{}{}{} -> {} {{ {} assay_missing({}); }} ", callable.name,
                               signature.parameters(), signature.qualifier(),
                               callable.is_noexcept ? " noexcept" : "", signature.result(),
                               signature.entry(stub, self), c_literal(callable.name));
        }
        const std::string original = fmt::format("assay_original_{}", stub);
        return fmt::format(
            "{0}{1} assay_stand_in_{2}{3} __asm__(\"assay_via_{2}\"); {1} assay_stand_in_{2}{3} {{ {4} "
            "return {5}{6}; }} ",
            plan.by_part.front() ? "" : replace_all(declarations(stub, is_cpp_), "\n", " "),
            signature.result(), stub, signature.parameters(), signature.entry(stub, original),
            signature.cast(fmt::format("assay_real({}, 0)", stub)), signature.arguments());
    }

    /// A parameter keeps its declared name. The C library's may be used without their underscores.
    Signature named_signature(const StubBody& body) const {
        const Callable& callable = plans_[body.function].callable;
        const StubTarget target = StubTarget::parse(body.stub->target.text);
        Signature signature(callable, is_cpp_);
        for (std::size_t index = 0; index < callable.parameters.size(); ++index) {
            const std::string& name = callable.parameters[index].name;
            const auto uses_it = [&](const Phrase& phrase) { return contains(c_tokens(phrase.text), name); };
            signature.rename(index, name.starts_with("__") && !std::ranges::any_of(body.stub->body, uses_it)
                                        ? without_reserved_prefix(name)
                                        : name);
            if (target.parameters) signature.rename(index, (*target.parameters)[index].name);
        }
        return signature;
    }

    static std::string without_reserved_prefix(const std::string& name) {
        return is_among(name.substr(2), "new template class errno signed") ? name : name.substr(2);
    }

    /// Writes the head of a body, and its REAL. Gives the function that a call is handed to.
    std::string add_head(std::size_t index) {
        const StubBody& body = driver_.bodies[index];
        const StubPlan& plan = plans_[body.function];
        const Callable& callable = plan.callable;
        const Signature signature = named_signature(body);
        const std::string word = fmt::format("{} {} ", marker::stub_head, index);
        const std::string real =
            fmt::format("assay_real({}, {})", body.function, plan.way != Way::AtCallers ? 1 : 0);
        if (callable.class_name.empty()) {
            const std::string call = signature.cast(real, &Callable::Parameter::passed_type);
            if (callable.is_variadic) replace_reals(index, call);
            const std::string helper =
                callable.is_variadic
                    ? ""
                    : fmt::format("static {} assay_real_{}{} {{ return {}{}; }} ", signature.result(), index,
                                  signature.parameters(), call, signature.arguments());
            replace(word, fmt::format("{}static {} assay_body_{}{}", helper, signature.result(), index,
                                      signature.parameters()));
            return fmt::format("assay_body_{}", index);
        }
        // As members, the body and REAL see `this` and what is private.
        const std::string storage = callable.is_static_member ? "static " : "";
        edits_.front().push_back(
            {plan.by_part.front()->class_end, 0,
             fmt::format(" public: {0}{1} assay_body_{2}{3}{4}; {0}{1} assay_real_{2}{3}{4} {{ {5}; return "
                         "{6}{7}; }} "
                         "static {1} assay_call_{2}{8} {{ return {9}assay_body_{2}{7}; }} ",
                         storage, signature.result(), index, signature.parameters(), signature.qualifier(),
                         real, callable.name, signature.arguments(), signature.parameters(true),
                         signature.has_object() ? "assay_object->" : "")});
        replace(word, fmt::format("auto {}::assay_body_{}{}{} -> {}", callable.class_name, index,
                                  signature.parameters(), signature.qualifier(), signature.result()));
        return fmt::format("{}::assay_call_{}", callable.class_name, index);
    }

    /// No function can pass variable arguments on, so REAL is the function itself.
    void replace_reals(std::size_t index, const std::string& callee) {
        const std::string word = fmt::format("assay_real_{}", index);
        const std::string& text = parts_.front().text;
        for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
            if (!is_word_byte(text[at + word.size()]))
                edits_.front().push_back(
                    {static_cast<unsigned>(at), static_cast<unsigned>(word.size()), callee});
        }
    }

    const Driver& driver_;
    const std::vector<StubPlan>& plans_;
    std::vector<Part>& parts_;
    std::vector<std::vector<Edit>> edits_;
    bool is_cpp_;
};

}  // namespace

void apply_stubs(const Driver& driver, const std::vector<StubPlan>& plans, std::vector<Part>& parts) {
    StubWriter(driver, plans, parts).run();
}

}  // namespace assay
