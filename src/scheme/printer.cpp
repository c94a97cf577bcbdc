#include "scheme/printer.h"

#include <fmt/core.h>

#include <cmath>

#include "scheme/element.h"
#include "support/text.h"

namespace assay::scheme {
namespace {

class Printer {
public:
    Printer(Form form, std::size_t limit) : form_(form), limit_(limit) {}

    std::string take() && {
        return text_.size() > limit_ ? text_.substr(0, limit_) + "..." : std::move(text_);
    }

    void print(Datum datum, std::size_t depth) {
        constexpr std::size_t deepest = 1000;
        if (depth > deepest) limit_ = std::min(limit_, text_.size() - 1);
        if (is_full()) return;
        switch (datum.kind) {
        case Kind::Pair: return print_list(datum, depth);
        case Kind::Vector: return print_vector(*datum.as<Vector>(), depth);
        case Kind::Table: return print_table(*datum.as<Table>(), depth);
        default: text_ += atom(datum);
        }
    }

private:
    bool is_full() const { return text_.size() > limit_; }

    std::string atom(Datum datum) const {
        const bool is_written = form_ <= Form::Key;
        switch (datum.kind) {
        case Kind::Nil: return "()";
        case Kind::Nothing: return "no value";
        case Kind::Boolean: return datum.is_false() ? "#f" : "#t";
        case Kind::Integer: return fmt::format("{}", __int128{datum.integer});
        case Kind::Real:
            return form_ == Form::Tablix ? fmt::format("{:.10g}", datum.real) : real_text(datum.real);
        case Kind::Character: {
            const auto byte = static_cast<char>(datum.integer);
            if (!is_written) return {byte};
            return byte > ' ' && byte <= '~' ? std::string("#\\") + byte
                                             : fmt::format("#\\x{:02x}", static_cast<int>(datum.integer));
        }
        case Kind::Symbol: return datum.as<Symbol>()->name;
        case Kind::String: {
            const std::string_view text = std::string_view(datum.as<String>()->text).substr(0, limit_ + 1);
            return is_written ? visible_string(text) : std::string(text);
        }
        case Kind::Element: return fmt::format("<{}>", datum.as<Element>()->node.name());
        default: return "a procedure";
        }
    }

    std::string real_text(double real) const {
        if (form_ == Form::Key && real == std::trunc(real)) return fmt::format("{:.0f}", real + 0.0);
        const std::string digits = fmt::format("{}", real);
        return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
    }

    void print_list(Datum list, std::size_t depth) {
        for (char before = '('; list.is(Kind::Pair) && !is_full(); before = ' ') {
            text_ += before;
            print(list.as<Pair>()->car, depth + 1);
            list = list.as<Pair>()->cdr;
        }
        if (!list.is(Kind::Nil) && !is_full()) {
            text_ += " . ";
            print(list, depth + 1);
        }
        text_ += ')';
    }

    void print_vector(const Vector& vector, std::size_t depth) {
        text_ += "#(";
        for (std::size_t index = 0; index < vector.items.size() && !is_full(); ++index) {
            if (index != 0 || form_ == Form::Tablix) text_ += ' ';
            print(vector.items[index], depth + 1);
        }
        text_ += ')';
    }

    void print_table(const Table& table, std::size_t depth) {
        std::string_view before;
        text_ += '{';
        for (auto entry = table.entries.begin(); entry != table.entries.end() && !is_full(); ++entry) {
            text_.append(std::exchange(before, ", ")).append(entry->first).append(": ");
            print(entry->second.second, depth + 1);
        }
        text_ += '}';
    }

    Form form_;
    std::size_t limit_;
    std::string text_;
};

}  // namespace

std::string to_text(Datum datum, Form form, std::size_t limit) {
    Printer printer(form, limit);
    printer.print(datum, 0);
    return std::move(printer).take();
}

}  // namespace assay::scheme
