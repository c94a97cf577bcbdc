// Strings are bytes, and so is each character.

#include <re2/re2.h>

#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include "scheme/primitives.h"
#include "scheme/printer.h"
#include "scheme/reader.h"
#include "support/text.h"

namespace assay::scheme {
namespace {

using In = const Arguments&;

/// Builds a list from its front, so that a long one runs into the limit on memory and not past it.
class ListBuilder {
public:
    explicit ListBuilder(Heap& heap) : heap_(heap) {}

    void add(Datum item) {
        heap_.spend(1);
        *tail_ = heap_.pair(item, {});
        tail_ = &tail_->as<Pair>()->cdr;
    }
    void add(std::string_view text) { add(heap_.string(std::string(text))); }
    Datum list() const { return list_; }

private:
    Heap& heap_;
    Datum list_;
    Datum* tail_ = &list_;
};

Datum make_string(In in) {
    const std::size_t size = in.place(0, any_number);
    auto* string = in.heap().make<String>();
    in.heap().reserve(size);
    string->text.assign(size, in.size() > 1 ? in.character(1) : ' ');
    return Datum::of(string);
}

Datum joined(In in, std::string_view separator) {
    std::size_t size = 0;
    for (std::size_t index = 0; index < in.size(); ++index)
        size += in.string(index).text.size() + separator.size();
    auto* string = in.heap().make<String>();
    in.heap().reserve(size);
    string->text.reserve(size);
    for (std::size_t index = 0; index < in.size(); ++index)
        string->text.append(index != 0 ? separator : "").append(in.string(index).text);
    return Datum::of(string);
}

Datum join_list(In in) {
    const std::vector<Datum> items = in.list(0);
    return joined({in.machine(), "string-join", items}, in.size() > 1 ? in.text(1) : " ");
}

Datum substring(In in) {
    const std::string& text = in.string(0).text;
    const std::size_t end = in.size() > 2 ? in.place(2, text.size() + 1) : text.size();
    const std::size_t begin = in.place(1, end + 1);
    return in.heap().string(text.substr(begin, end - begin));
}

int base_in(In in) {
    const auto base = static_cast<int>(in.size() > 1 ? in.place(1, 37) : 10);
    if (base < 2) in.refuse(1, "from 2 to 36");
    return base;
}

Datum to_number(In in) {
    return parse_number(in.text(0), base_in(in)).value_or(Datum::of(false));
}

Datum from_number(In in) {
    if (base_in(in) == 10) return in.heap().string(to_text(in.number(0)));
    std::array<char, 130> digits{};
    return in.heap().string(
        {digits.begin(),
         std::to_chars(digits.begin(), digits.end(), __int128{in.integer(0)}, base_in(in)).ptr});
}

Datum as_text(In in) {
    return in.heap().string(
        to_text(in[0], in.is_strict() ? Form::Displayed : Form::Tablix, std::size_t{1} << 16));
}

template <class Relation>
Datum compare_strings(In in) {
    bool holds = true;
    for (std::size_t index = 1; index < in.size(); ++index)
        holds = Relation()(in.text(index - 1), in.text(index)) && holds;
    return Datum::of(holds);
}

template <int (*function)(int)>
Datum change_character(In in) {
    return Datum::of_character(static_cast<char>(function(static_cast<unsigned char>(in.character(0)))));
}

template <int (*function)(int)>
Datum test_character(In in) {
    return Datum::of(function(static_cast<unsigned char>(in.character(0))) != 0);
}

template <int (*function)(int)>
Datum change_string(In in) {
    std::string text = in.text(0);
    for (char& byte : text) byte = static_cast<char>(function(static_cast<unsigned char>(byte)));
    return in.heap().string(std::move(text));
}

Datum characters_of(In in) {
    ListBuilder characters(in.heap());
    for (const char byte : in.text(0)) characters.add(Datum::of_character(byte));
    return characters.list();
}

Datum string_of(In in) {
    const std::vector<Datum> items = in.list(0);
    const Arguments characters(in.machine(), "list->string", items);
    std::string text;
    for (std::size_t index = 0; index < items.size(); ++index) text += characters.character(index);
    return in.heap().string(std::move(text));
}

Datum lines_of(In in) {
    ListBuilder lines(in.heap());
    for (std::string_view rest = in.text(0); !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        lines.add(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    }
    return lines.list();
}

Datum split_at(In in) {
    const std::string& separator = in.text(1);
    if (separator.empty()) in.refuse(1, "a string with something in it");
    ListBuilder parts(in.heap());
    std::string_view rest = in.text(0);
    for (std::size_t at = rest.find(separator); at != std::string::npos; at = rest.find(separator)) {
        parts.add(rest.substr(0, at));
        rest.remove_prefix(at + separator.size());
    }
    parts.add(rest);
    return parts.list();
}

/// Gives `add` each match, or its group if it has one.
void for_each_match(In in, const RE2& pattern, std::string_view text,
                    const std::function<void(std::string_view)>& add) {
    std::array<re2::StringPiece, 2> found;
    const int groups = std::min(pattern.NumberOfCapturingGroups(), 1);
    const re2::StringPiece whole(text.data(), text.size());
    for (std::size_t at = 0; at <= text.size() && pattern.Match(whole, at, text.size(), RE2::UNANCHORED,
                                                                found.data(), groups + 1);) {
        in.heap().spend(4);
        const re2::StringPiece part = found.at(static_cast<std::size_t>(groups));
        add({part.data(), part.size()});
        at = static_cast<std::size_t>(found[0].end() - whole.begin()) + (found[0].empty() ? 1 : 0);
    }
}

const RE2& pattern_in(In in) {
    // An oracle tends to try one pattern on line after line.
    thread_local std::unique_ptr<RE2> last;
    const std::string text = "(?m)" + in.text(0);
    if (!last || last->pattern() != text) {
        RE2::Options options(RE2::Latin1);
        options.set_log_errors(false);
        last = std::make_unique<RE2>(text, options);
        in.heap().spend(500 + (20 * static_cast<std::size_t>(std::max(last->ProgramSize(), 0))));
    }
    if (!last->ok()) in.refuse(0, "a regular expression (" + last->error() + ")");
    return *last;
}

std::string subject_in(In in) {
    return replace_all(in.text(1), "\r\n", "\n");
}

Datum all_matches(In in, const RE2& pattern, std::string_view text) {
    ListBuilder matches(in.heap());
    for_each_match(in, pattern, text, [&](std::string_view match) { matches.add(match); });
    return matches.list();
}

Datum words_of(In in) {
    static const RE2 word(R"([^ \t\r\n\f\v]+)", RE2::Latin1);
    return all_matches(in, word, in.text(0));
}

/// It takes nan and inf too, or a check of all numbers would pass over the worst of them.
Datum numbers_in(In in) {
    static const RE2 number(
        R"((?i)-?(?:(?:\d+(?:\.\d+)?|\B\.\d+)(?:e[-+]?\d+|d[-+]\d+)?|\b(?:nan|inf|infinity)\b))",
        RE2::Latin1);
    const std::string& text = in.text(0);
    ListBuilder numbers(in.heap());
    for_each_match(in, number, text, [&](std::string_view digits) {
        const bool is_hyphen = digits[0] == '-' && digits.data() != text.data() &&
                               std::isalnum(static_cast<unsigned char>(*(digits.data() - 1))) != 0;
        if (is_hyphen) digits.remove_prefix(1);
        const std::optional<Datum> plain = parse_number(digits);
        numbers.add(
            plain ? *plain
                  : Datum::of_real(std::strtod(replace_all(lower_case(digits), "d", "e").c_str(), nullptr)));
    });
    return numbers.list();
}

}  // namespace

void define_strings(Machine& machine) {
    define_all(
        machine,
        {{"make-string", 1, 2, make_string},
         {"string-length", 1, 1, [](In in) { return Datum::of_integer(in.string(0).text.size()); }},
         {"string-ref", 2, 2,
          [](In in) {
              return Datum::of_character(in.string(0).text[in.place(1, in.string(0).text.size())]);
          }},
         {"string-set!", 3, 3,
          [](In in) {
              in.string(0).text[in.place(1, in.string(0).text.size())] = in.character(2);
              return in.done(in[0]);
          }},
         {"string-append", 0, any_number, [](In in) { return joined(in, ""); }},
         {"substring", 2, 3, substring},
         {"symbol->string", 1, 1, [](In in) { return in.heap().string(in.symbol(0).name); }},
         {"string->symbol", 1, 1, [](In in) { return Datum::of(in.heap().symbol(in.text(0))); }},
         {"atom->string", 1, 1, as_text},
         {"string->atom", 1, 1,
          [](In in) { return parse_number(in.text(0)).value_or(Datum::of(in.heap().symbol(in.text(0)))); }},
         {"char->integer", 1, 1,
          [](In in) { return Datum::of_integer(static_cast<unsigned char>(in.character(0))); }},
         {"integer->char", 1, 1,
          [](In in) { return Datum::of_character(static_cast<char>(in.place(0, 256))); }},
         {"char-upcase", 1, 1, change_character<std::toupper>},
         {"char-downcase", 1, 1, change_character<std::tolower>}},
        {{"string=?", 2, any_number, compare_strings<std::equal_to<>>},
         {"string<?", 2, any_number, compare_strings<std::less<>>},
         {"string>?", 2, any_number, compare_strings<std::greater<>>},
         {"string<=?", 2, any_number, compare_strings<std::less_equal<>>},
         {"string>=?", 2, any_number, compare_strings<std::greater_equal<>>},
         {"string-contains?", 2, 2, [](In in) { return Datum::of(in.text(0).contains(in.text(1))); }},
         {"string-prefix?", 2, 2, [](In in) { return Datum::of(in.string(1).text.starts_with(in.text(0))); }},
         {"string-suffix?", 2, 2, [](In in) { return Datum::of(in.string(1).text.ends_with(in.text(0))); }},
         {"string-upcase", 1, 1, change_string<std::toupper>},
         {"string-downcase", 1, 1, change_string<std::tolower>},
         {"string-trim", 1, 1, [](In in) { return in.heap().string(std::string(trimmed(in.text(0)))); }},
         {"string-split", 2, 2, split_at},
         {"string-join", 1, 2, join_list},
         {"string->number", 1, 2, to_number},
         {"number->string", 1, 2, from_number},
         {"string->list", 1, 1, characters_of},
         {"list->string", 1, 1, string_of},
         {"char-alphabetic?", 1, 1, test_character<std::isalpha>},
         {"char-numeric?", 1, 1, test_character<std::isdigit>},
         {"char-whitespace?", 1, 1, test_character<std::isspace>},
         {"char-upper-case?", 1, 1, test_character<std::isupper>},
         {"char-lower-case?", 1, 1, test_character<std::islower>},
         {"lines", 1, 1, lines_of},
         {"words", 1, 1, words_of},
         {"numbers", 1, 1, numbers_in},
         {"matches?", 2, 2,
          [](In in) { return Datum::of(RE2::PartialMatch(subject_in(in), pattern_in(in))); }},
         {"match-all", 2, 2, [](In in) { return all_matches(in, pattern_in(in), subject_in(in)); }}});
}

}  // namespace assay::scheme
