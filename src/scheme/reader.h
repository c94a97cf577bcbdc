#pragma once

#include "scheme/heap.h"

namespace assay::scheme {

/// Reads one form after another. What it cannot read throws a Stop with the place.
class Reader {
public:
    /// Without `keeps_spans`, errors in this code are blamed on the code that called it.
    Reader(Heap& heap, Dialect dialect, std::string_view text, std::size_t start = 0, bool keeps_spans = true)
        : heap_(heap), dialect_(dialect), text_(text), at_(start), keeps_spans_(keeps_spans) {}

    /// A pair whose car is the next form; null at the end of the text.
    Pair* next();

private:
    [[noreturn]] static void refuse(std::size_t offset, std::string message);
    void skip_blanks();
    std::string_view token() const;
    Pair* read_cell(std::size_t depth);
    Datum read(std::size_t depth);
    Datum read_list(std::size_t depth);
    Datum read_string();
    char read_escape();
    Datum read_sharp(std::size_t depth);

    Heap& heap_;
    Dialect dialect_;
    std::string_view text_;
    std::size_t at_;
    bool keeps_spans_;
};

std::optional<Datum> parse_number(std::string_view text, int base = 10);

}  // namespace assay::scheme
