#include "scheme/heap.h"

#include <algorithm>
#include <ranges>

namespace assay::scheme {

Heap::~Heap() {
    while (newest_ != nullptr) delete std::exchange(newest_, newest_->older_);
}

void Heap::run_out_of_memory() {
    stop("it needs more than the limit of 256 MiB of memory", Stop::Cause::Limit);
}

void Heap::run_out_of_steps() {
    stop("it is still running after its limit of steps; if it does not loop, raise the time limit",
         Stop::Cause::Limit);
}

Symbol* Heap::symbol(std::string_view name) {
    if (const auto found = symbols_.find(name); found != symbols_.end()) return found->second;
    reserve(sizeof(Symbol) + name.size());
    auto* symbol = make<Symbol>();
    symbol->name = name;
    symbols_.emplace(symbol->name, symbol);
    return symbol;
}

Datum Heap::string(std::string text) {
    reserve(text.capacity());
    auto* string = make<String>();
    string->text = std::move(text);
    return Datum::of(string);
}

Datum Heap::vector(std::vector<Datum> items) {
    reserve(items.capacity() * sizeof(Datum));
    auto* vector = make<Vector>();
    vector->items = std::move(items);
    return Datum::of(vector);
}

Datum Heap::pair(Datum car, Datum cdr, Span span) {
    auto* pair = make<Pair>();
    pair->car = car;
    pair->cdr = cdr;
    pair->span = span;
    return Datum::of(pair);
}

Datum Heap::list(std::span<const Datum> items, Datum tail) {
    spend(items.size());
    for (const Datum item : std::views::reverse(items)) tail = pair(item, tail);
    return tail;
}

void Heap::collect(Objects roots) {
    for (const auto& [name, symbol] : symbols_) roots.push_back(symbol);
    bytes_ = 0;
    while (!roots.empty()) {
        Object* object = roots.back();
        roots.pop_back();
        if (object == nullptr || std::exchange(object->is_marked_, true)) continue;
        bytes_ += bytes_per_object + object->extra_bytes();
        object->list_parts(roots);
    }
    for (Object** link = &newest_; *link != nullptr;) {
        if (std::exchange((*link)->is_marked_, false)) {
            link = &(*link)->older_;
        } else {
            delete std::exchange(*link, (*link)->older_);
        }
    }
    if (bytes_ > most_bytes) run_out_of_memory();
    threshold_ = std::clamp(2 * bytes_, least_threshold, most_bytes + (most_bytes / 4));
}

}  // namespace assay::scheme
