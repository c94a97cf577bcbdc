#include "scheme/reader.h"

#include <charconv>

#include "support/text.h"

namespace assay::scheme {
namespace {

constexpr std::size_t deepest = 1000;
constexpr std::string_view blanks = " \t\r\n\f\v";

template <class Number, class... More>
std::optional<Number> parse_whole(std::string_view text, More... more) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, more...);
    return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<Datum> parse_number(std::string_view text, int base) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    if (const auto integer = parse_whole<__int128>(text, base)) return Datum::of_integer(*integer);
    if (base == 10 && is_among(text, "inf.0 -inf.0 nan.0"))
        return Datum::of_real(std::strtod(std::string(text).c_str(), nullptr));
    if (base != 10 || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
    const auto real = parse_whole<long double>(text);
    return real ? std::optional(Datum::of_real(static_cast<double>(*real))) : std::nullopt;
}

void Reader::refuse(std::size_t offset, std::string message) {
    throw Stop{.message = std::move(message), .offset = offset};
}

void Reader::skip_blanks() {
    for (;;) {
        at_ = std::min(text_.size(), text_.find_first_not_of(blanks, at_));
        if (!text_.substr(at_).starts_with(';')) return;
        at_ = text_.find('\n', at_);
    }
}

std::string_view Reader::token() const {
    const std::string_view rest = text_.substr(at_);
    return rest.substr(0, rest.find_first_of(" \t\r\n\f\v();\""));
}

Pair* Reader::next() {
    skip_blanks();
    return at_ == text_.size() ? nullptr : read_cell(0);
}

Pair* Reader::read_cell(std::size_t depth) {
    skip_blanks();
    const std::size_t begin = at_;
    if (depth > deepest) refuse(at_, "lists nest deeper than the limit of 1000");
    if (at_ == text_.size()) refuse(at_ - 1, "something has to follow this");
    const Datum datum = read(depth);
    const Span span{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
    return heap_.pair(datum, {}, keeps_spans_ ? span : Span{}).as<Pair>();
}

Datum Reader::read(std::size_t depth) {
    switch (text_[at_]) {
    case '(': return read_list(depth);
    case ')': refuse(at_, "this ) closes nothing");
    case '"': return read_string();
    case '#': return read_sharp(depth);
    case '\'': ++at_; return heap_.pair(Datum::of(heap_.symbol("quote")), Datum::of(read_cell(depth + 1)));
    case '`':
    case ',': refuse(at_, "there is no quasiquote here; build the list with cons");
    default: break;
    }
    const std::string_view word = token();
    at_ += word.size();
    if (const auto number = parse_number(word)) return *number;
    return Datum::of(heap_.symbol(dialect_ == Dialect::Tablix ? lower_case(word) : word));
}

Datum Reader::read_list(std::size_t depth) {
    const std::size_t open = at_++;
    Datum list;
    Datum* tail = &list;
    bool is_ended = false;
    for (skip_blanks(); at_ < text_.size() && text_[at_] != ')'; skip_blanks()) {
        if (is_ended) refuse(at_, "only one thing can follow a dot");
        is_ended = token() == "." && tail != &list;
        if (is_ended) ++at_;
        Pair* cell = read_cell(depth + 1);
        *tail = is_ended ? cell->car : Datum::of(cell);
        tail = &cell->cdr;
    }
    if (at_++ == text_.size()) refuse(open, "this ( is never closed");
    return list;
}

Datum Reader::read_string() {
    const std::size_t open = at_++;
    std::string text;
    while (at_ < text_.size() && text_[at_] != '"') {
        const char byte = text_[at_++];
        if (byte == '\r' && text_.substr(at_).starts_with('\n')) continue;
        text += byte == '\\' && at_ < text_.size() ? read_escape() : byte;
    }
    if (at_++ == text_.size()) refuse(open, "this string is never closed");
    const Datum string = heap_.string(std::move(text));
    string.as<String>()->is_of_the_test = true;
    return string;
}

char Reader::read_escape() {
    const std::size_t start = at_ - 1;
    const char letter = text_[at_++];
    if (const std::size_t known = std::string_view("ntr\\\"").find(letter); known != std::string::npos)
        return "\n\t\r\\\""[known];
    if (letter != 'x') {
        if (dialect_ == Dialect::Tablix) return letter;
        refuse(start, R"(a string knows \n \t \r \" \\ and \xNN; so write a backslash as \\)");
    }
    const bool is_closed = dialect_ == Dialect::Strict || text_.substr(at_, 3).ends_with(';');
    const std::string_view digits = text_.substr(at_, is_closed ? text_.find(';', at_) - at_ : 2);
    const auto code = parse_whole<unsigned char>(digits, 16);
    at_ += digits.size() + (is_closed ? 1 : 0);
    if (!code || at_ > text_.size()) refuse(start, R"(write one byte as \x2d; with its semicolon)");
    return static_cast<char>(*code);
}

Datum Reader::read_sharp(std::size_t depth) {
    const std::size_t start = at_++;
    if (text_.substr(at_).starts_with('(')) {
        std::vector<Datum> items;
        for (const Pair* cell = read_list(depth).as<Pair>(); cell != nullptr; cell = cell->next())
            items.push_back(cell->car);
        return heap_.vector(std::move(items));
    }
    const bool is_character = text_.substr(at_).starts_with('\\') && at_ + 1 < text_.size();
    at_ += is_character ? 2 : 0;
    at_ += token().size();
    const std::string word = lower_case(text_.substr(start + 1, at_ - start - 1));
    if (is_character && word.size() == 2) return Datum::of_character(text_[at_ - 1]);
    using Name = std::pair<std::string_view, char>;
    for (const auto& [name, byte] :
         {Name{"\\space", ' '}, {"\\newline", '\n'}, {"\\tab", '\t'}, {"\\return", '\r'}}) {
        if (word == name) return Datum::of_character(byte);
    }
    if (const auto code =
            word.starts_with("\\x") ? parse_whole<unsigned char>(word.substr(2), 16) : std::nullopt)
        return Datum::of_character(static_cast<char>(*code));
    if (is_among(word, "t f true false")) return Datum::of(word[0] == 't');
    for (const auto& [letter, base] : {std::pair{'x', 16}, {'d', 10}, {'o', 8}, {'b', 2}}) {
        if (const auto number = word.starts_with(letter) ? parse_number(word.substr(1), base) : std::nullopt)
            return *number;
    }
    refuse(start, "this # starts no value; a comment starts with ;");
}

}  // namespace assay::scheme
